"""`diff`: comparing the triples of two RDF files."""

import os

from html2rdf.engine.naming import RESERVED_FRAGMENT
from html2rdf.errors import UsageError
from html2rdf.graphs.blank_nodes import UNPAIRED, compare_blank_nodes
from html2rdf.graphs.database import Database, StageProgress, open_scratch_database, sql_list
from html2rdf.graphs.difference import EXAMPLES, Change, Difference, DifferenceBuilder
from html2rdf.graphs.names import NAME_PREDICATES, Names, is_nameless
from html2rdf.options import Location

_MAX_VALUES_FOR_EXAMPLES = 1000
"""The number of one subject's values among which examples are chosen."""


def diff(
    old: Location,
    new: Location,
    *,
    ignore_generated_names: bool = False,
    progress: StageProgress | None = None,
) -> Difference:
    """Return what was added, removed and changed between two RDF files. It is false if nothing was.

    Order, repeats, syntax, graph names and blank node labels do not count. With
    `ignore_generated_names`, neither do the IRIs that a run gives to resources without an `iri`.
    """
    if os.fspath(old) == os.fspath(new) == "-":
        raise UsageError("only one of the two graphs can come from standard input")
    with open_scratch_database("diff", progress) as database:
        database.load(old, "old")
        database.load(new, "new")
        database.progress("comparing", 0, None)
        database.run(f"""
            CREATE MACRO is_generated(term) AS
                starts_with(term, '<') AND contains(term, '{RESERVED_FRAGMENT}');
            CREATE MACRO is_blank(term) AS
                starts_with(term, '_') OR ({bool(ignore_generated_names)} AND is_generated(term));
            CREATE TABLE differing AS SELECT s, p, o, bool_or(is_new) AS is_new
                FROM (SELECT *, false AS is_new FROM old UNION ALL SELECT *, true FROM new)
                GROUP BY s, p, o HAVING bool_or(is_new) = bool_and(is_new)""")
        compare_blank_nodes(database)
        database.progress("counting", 0, None)
        difference = _summarise(database)
        _add_notes(database, difference)
    return difference


def _summarise(database: Database) -> Difference:
    """Count the rows of `differing`. Only the subjects that give examples pass through Python."""
    database.run("""
        CREATE TABLE counts AS
        SELECT s, p, least(lost, gained) AS changed, gained - changed AS added,
            lost - changed AS removed
        FROM (
            SELECT s, p, count(*) FILTER (is_new) AS gained, count(*) - gained AS lost
            FROM differing GROUP BY s, p)""")
    first_subjects = " UNION ".join(
        f"SELECT p, unnest(min(s, {EXAMPLES})) AS s FROM counts WHERE {kind} > 0 GROUP BY p"
        for kind in ("added", "removed", "changed")
    )
    rows = database.rows(f"""
        SELECT is_new, s, p, o FROM differing SEMI JOIN ({first_subjects}) USING (s, p) QUALIFY
        row_number() OVER (PARTITION BY s, p, is_new ORDER BY o) <= {_MAX_VALUES_FOR_EXAMPLES}""")
    builder = DifferenceBuilder(database.prefixes)
    builder.add((row[1:] for row in rows if not row[0]), (row[1:] for row in rows if row[0]))
    samples = builder.finish().predicates
    difference = Difference(prefixes=database.prefixes)
    for predicate, *counts in database.rows("""
        SELECT p[2:-2], sum(added), sum(removed), sum(changed) FROM counts
        GROUP BY p ORDER BY sum(added + removed + changed) DESC, p"""):
        part = difference.predicates[predicate] = samples[predicate]
        part.added, part.removed, part.changed = counts
        part.examples = [
            Change._make(term and term.removesuffix(UNPAIRED) for term in change)
            for change in part.examples
        ]
    return difference


def _add_notes(database: Database, difference: Difference) -> None:
    """Say which resource an example is about, where its subject's label or IRI does not."""
    names = Names(database.prefixes)
    changes = [change for part in difference.predicates.values() for change in part.examples]
    for table in ("old", "new"):
        subjects = sql_list(
            change.subject
            for change in changes
            if (change.kind == "removed") == (table == "old") and is_nameless(change.subject)
        )
        parents = dict(
            database.rows(f"SELECT o, min([s, p]) FROM {table} WHERE o IN {subjects} GROUP BY o")
        )
        nameless = sql_list(parent for parent, _ in parents.values() if is_nameless(parent))
        titles = dict(
            database.rows(f"""
                SELECT s, min(o) FROM {table} WHERE (s IN {subjects} OR s IN {nameless})
                AND p IN {sql_list(NAME_PREDICATES)} GROUP BY s""")
        )
        for subject, (parent, predicate) in parents.items():
            owner = names.show(titles.get(parent, parent))
            difference.notes[subject] = f"{names.show(predicate)} of {owner}"
        difference.notes |= {subject: names.show(title) for subject, title in titles.items()}
