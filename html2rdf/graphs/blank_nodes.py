"""Comparing the triples of two graphs that have blank nodes, whose labels mean nothing.

A *group* is a set of blank nodes that are linked to each other, with all of their triples. Groups
that both graphs have are dropped, and that alone decides whether the graphs differ. The remaining
nodes are then paired by their values, so that one new price does not read as a whole new product.

The SQL here needs the macro `is_blank`, and the tables `old`, `new` and `differing`.
"""

from array import array
from itertools import groupby
from operator import itemgetter

from html2rdf.graphs.canonical import connected_digest
from html2rdf.graphs.database import Database

UNPAIRED = " "
"""The mark after the label of an old node without a partner, as a new node may have that label."""
_MAX_PAIRING_ROUNDS = 10
"""Each round pairs the neighbours of the nodes that the last round paired."""


def compare_blank_nodes(database: Database) -> None:
    """Replace the rows of `differing` that have blank nodes by what differs apart from labels."""
    has_blank = "(is_blank(s) OR is_blank(o))"
    if not database.value(f"SELECT count(*) FROM differing WHERE {has_blank}"):
        return
    database.progress("comparing blank nodes", 0, None)
    database.run(f"""
        CREATE VIEW with_blanks AS
            FROM (SELECT false AS is_new, * FROM old UNION ALL SELECT true, * FROM new)
            WHERE {has_blank};
        CREATE TABLE nodes AS SELECT *, row_number() OVER () AS id FROM (
            SELECT is_new, s AS node FROM with_blanks WHERE is_blank(s)
            UNION SELECT is_new, o FROM with_blanks WHERE is_blank(o))""")
    _find_groups(database)
    # A group none of whose labels is in a differing triple is the same in both graphs.
    database.run(f"""
        CREATE TABLE suspects AS FROM nodes JOIN groups USING (id) WHERE root IN (
            SELECT root FROM nodes JOIN groups USING (id)
            WHERE node IN (SELECT s FROM differing UNION ALL SELECT o FROM differing));
        CREATE TABLE grouped AS SELECT DISTINCT root, t.* FROM with_blanks t JOIN suspects n
            ON n.is_new = t.is_new AND node = if(is_blank(s), s, o);
        DELETE FROM differing WHERE {has_blank}""")
    _drop_equal_groups(database)
    _pair_nodes(database)
    database.run("""
        INSERT INTO differing SELECT s, p, o, bool_or(is_new) FROM renamed
        GROUP BY s, p, o HAVING count(*) = 1""")


def _find_groups(database: Database) -> None:
    """Create the table `groups`, which gives the nodes of each group the same `root`."""
    parents = array("I", range(database.value("SELECT count(*) FROM nodes") + 1))

    def root_of(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for one, other in database.stream("""
        SELECT a.id, b.id FROM with_blanks t
        JOIN nodes a ON a.is_new = t.is_new AND a.node = s
        JOIN nodes b ON b.is_new = t.is_new AND b.node = o
        WHERE is_blank(s) AND is_blank(o)"""):
        parents[root_of(other)] = root_of(one)
    path = database.folder / "groups.txt"
    with path.open("w") as file:
        file.writelines(f"{node} {root_of(node)}\n" for node in range(len(parents)))
    database.load_lines("groups", path, {"id": "BIGINT", "root": "BIGINT"})


def _drop_equal_groups(database: Database) -> None:
    """Remove from `grouped` each old group together with a new one that differs only in labels."""
    total = database.value("SELECT count(DISTINCT root) FROM suspects")
    rows = database.stream(
        "SELECT root, is_new, s, p, o, is_blank(s), is_blank(o) FROM grouped ORDER BY root"
    )
    path = database.folder / "digests.txt"
    with path.open("w") as file:
        for done, ((root, is_new), group) in enumerate(groupby(rows, itemgetter(0, 1))):
            triples, blank = [], set()
            for _, _, subject, predicate, value, subject_is_blank, value_is_blank in group:
                triples.append((subject, predicate, value))
                if subject_is_blank:
                    blank.add(subject)
                if value_is_blank:
                    blank.add(value)
            file.write(f"{root} {is_new} {connected_digest(triples, blank)}\n")
            database.progress("comparing blank nodes", done, total)
    database.load_lines("digests", path, {"root": "BIGINT", "is_new": "BOOL", "digest": "TEXT"})
    database.run("""
        CREATE TABLE copies AS
            SELECT *, row_number() OVER (PARTITION BY digest, is_new) AS copy FROM digests;
        CREATE OR REPLACE TABLE grouped AS FROM grouped WHERE root IN (
            SELECT min(root) FROM copies GROUP BY digest, copy HAVING count(*) = 1)""")


def _pair_nodes(database: Database) -> None:
    """Create the view `renamed`: `grouped`, where old nodes have the labels of their partners."""
    database.run(f"""
        CREATE TABLE pairs (old TEXT, new TEXT);
        CREATE MACRO renaming(is_new, term, partner) AS
            if(is_new OR NOT is_blank(term), term, coalesce(partner, term || '{UNPAIRED}'));
        CREATE VIEW renamed AS
            SELECT is_new, renaming(is_new, s, a.new) AS s, p, renaming(is_new, o, b.new) AS o
            FROM grouped LEFT JOIN pairs a ON a.old = s LEFT JOIN pairs b ON b.old = o;
        CREATE VIEW ends AS
            SELECT is_new, s AS node, hash('>', p) AS edge, o AS other FROM renamed
            UNION ALL SELECT is_new, o, hash('<', p), s FROM renamed""")
    for done in range(_MAX_PAIRING_ROUNDS):
        database.progress("pairing blank nodes", done, _MAX_PAIRING_ROUNDS)
        # A node's facts are its links to values, IRIs and paired nodes.
        database.run("""
            CREATE OR REPLACE TABLE facts AS
            SELECT is_new, rtrim(node) AS node, hash(edge, other) AS fact FROM ends
            WHERE is_blank(node) AND node NOT IN (SELECT new FROM pairs)
                AND (NOT is_blank(other) OR other IN (SELECT new FROM pairs))""")
        if not any(database.value(f"INSERT INTO pairs {way}") for way in _WAYS_TO_PAIR):
            break


_WITH_THE_SAME_FACTS = """
    SELECT min(node) FILTER (NOT is_new), min(node) FILTER (is_new) FROM (
        SELECT *, row_number() OVER (PARTITION BY is_new, facts ORDER BY node) AS copy
        FROM (SELECT is_new, node, sum(fact) AS facts FROM facts GROUP BY ALL))
    GROUP BY facts, copy HAVING count(*) = 2"""
_WITH_FACTS_THAT_NO_OTHER_HAS = """
    SELECT old, new FROM (
        SELECT old, new, count(*) AS votes FROM (
            SELECT min(node) FILTER (NOT is_new) AS old, min(node) FILTER (is_new) AS new
            FROM facts GROUP BY fact HAVING count(*) = 2 AND count(*) FILTER (is_new) = 1)
        GROUP BY ALL)
    QUALIFY row_number() OVER (PARTITION BY old ORDER BY votes DESC, new) = 1
        AND row_number() OVER (PARTITION BY new ORDER BY votes DESC, old) = 1"""
_WAYS_TO_PAIR = (_WITH_FACTS_THAT_NO_OTHER_HAS, _WITH_THE_SAME_FACTS)
"""The queries for more pairs. A round uses the first one that finds any."""
