"""The stored results of pages.

A row never changes but for its stamp and `linked`. A page that has changed gets a new row, and the
old one is removed at the run's end, so until then both runs can be read and compared.
"""

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from html2rdf.options import Location
from html2rdf.runner.results import Findings, Result
from html2rdf.runner.state.databases import as_blob, as_text, open_database

TRIPLES = "triples"
"""The kind of shelf that every RDF format shares. Each format of records has its own."""

_TABLES = [
    "CREATE TABLE last_run (topic PRIMARY KEY, json)",
    # Apart from the contents, so that looking up a page reads little.
    "CREATE TABLE pages (id INTEGER PRIMARY KEY,"
    " key, stamp, recipe, digest, linked, graph, version)",
    # A document of NULL is the same as the N-Triples.
    "CREATE TABLE contents (id INTEGER PRIMARY KEY, facts, keys, provenance, document, ntriples)",
    "CREATE TABLE drafts (id INTEGER PRIMARY KEY, draft)",
]
_ROWS = "SELECT id, key, stamp, recipe, digest, linked FROM pages"
_ROWS_IN_MEMORY = 20_000
"""So many are read at once, which is quicker than a query for each."""

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().raw_decode


class Row(NamedTuple):
    id: int
    key: bytes
    stamp: bytes | None
    recipe: bytes
    """Stands for all but the page's content that its result depends on."""
    digest: bytes
    linked: bytes | None
    """For a page that looks up the keys of others: the version of those that it was linked with."""


class Entry(NamedTuple):
    """What a page of this run is filed under."""

    key: bytes
    stamp: bytes | None
    recipe: bytes
    old: Row | None
    is_stored: bool = False
    """The result is that of the old row, which stays. Else it takes that row's place."""
    linked: bytes | None = None


class Part(NamedTuple):
    """One row's part in a graph."""

    graph: str
    id: int
    was: bool
    """Whether the last good run had it."""
    remains: bool


class Shelf:
    def __init__(self, folder: Location, kind: str) -> None:
        self._database = open_database(folder, kind, _TABLES)
        self._execute = self._database.execute
        self._execute("BEGIN")
        self.last_old: int = self._one("SELECT coalesce(max(id), 0) FROM pages")
        self._last = self.last_old
        rows = self._execute(f"{_ROWS} LIMIT {_ROWS_IN_MEMORY}")
        self._first_rows = {row[1]: row for row in rows}

    def close(self) -> None:
        self._database.close()

    def commit(self) -> None:
        self._execute("COMMIT")

    def last_run(self, topic: str) -> Any:
        """What `conclude` was given under this name. None before the first good run."""
        found = self._execute("SELECT json FROM last_run WHERE topic = ?", (topic,)).fetchone()
        return json.loads(found[0]) if found else None

    def find(self, key: bytes) -> Row | None:
        """The last good run's row for a page."""
        found = self._first_rows.get(key)
        if not found and len(self._first_rows) == _ROWS_IN_MEMORY:
            query = f"{_ROWS} WHERE key = ? AND id <= ?"
            found = self._execute(query, (key, self.last_old)).fetchone()
        return Row._make(found) if found else None

    def old_ids(self) -> Iterator[int]:
        for (id,) in self._execute("SELECT id FROM pages WHERE id <= ?", (self.last_old,)):
            yield id

    def row(self, id: int) -> Row:
        return Row._make(self._execute(f"{_ROWS} WHERE id = ?", (id,)).fetchone())

    def result(self, id: int, label: str | None = None, entry: Entry | None = None) -> Result:
        """With its document as bytes, and without its N-Triples."""
        facts, keys, provenance, document = self._execute(
            "SELECT facts, keys, provenance, coalesce(document, ntriples) FROM contents WHERE id=?",
            (id,),
        ).fetchone()
        stored_label, iri, graph, links, found = _from_json(facts)[0]
        label = label or stored_label
        findings = Findings.from_json(found, label)
        return Result(
            label, findings, iri, graph, document, b"", provenance, links, b"", entry, keys
        )

    def ntriples(self, id: int) -> bytes:
        ntriples: bytes = self._one("SELECT ntriples FROM contents WHERE id = ?", id)
        return ntriples

    def draft(self, id: int) -> bytes:
        return bytes(self._one("SELECT draft FROM drafts WHERE id = ?", id))

    def label(self, id: int) -> str:
        return str(json.loads(self._one("SELECT facts FROM contents WHERE id = ?", id))[0])

    def add(self, pages: list[tuple[Result, bytes]]) -> None:
        """File results, each with the document to store for it."""
        rows, contents, drafts = [], [], []
        for result, document in pages:
            id = self._last = self._last + 1
            entry, ntriples = result.entry, result.ntriples
            graph = as_blob(result.graph) if result.graph and ntriples else None
            row = Row(id, entry.key, entry.stamp, entry.recipe, result.digest, entry.linked)
            rows.append((*row, graph))
            found = result.findings.as_json()
            facts = _to_json([result.label, result.iri, result.graph, result.links, found])
            own_document = None if document == ntriples else document
            contents.append((id, facts, result.keys, result.provenance, own_document, ntriples))
            if result.draft:
                drafts.append((id, result.draft))
        self._database.executemany("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", rows)
        self._database.executemany("INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?)", contents)
        self._database.executemany("INSERT INTO drafts VALUES (?, ?)", drafts)

    def restamp(self, stamps: list[tuple[bytes | None, int]]) -> None:
        self._database.executemany("UPDATE pages SET stamp = ? WHERE id = ?", stamps)

    def relink(self, id: int, linked: bytes) -> None:
        self._execute("UPDATE pages SET linked = ? WHERE id = ?", (linked, id))

    def retire(self, ids: list[int]) -> None:
        """Say which old rows are no part of this run's dataset."""
        # A first run has no use for the indexes before now, and they are quicker to make at once.
        self._execute("CREATE INDEX IF NOT EXISTS pages_by_key ON pages (key)")
        self._execute("CREATE INDEX IF NOT EXISTS pages_by_graph ON pages (graph)")
        self._execute("CREATE TEMP TABLE retired (id INTEGER PRIMARY KEY)")
        self._database.executemany("INSERT INTO retired VALUES (?)", zip(ids))

    def parts_of_touched_graphs(self) -> Iterator[Part]:
        """By graph: all rows of each graph that has a new or a retired one."""
        query = """
            SELECT graph, id, id <= :last, id NOT IN retired FROM pages WHERE graph IN (
                SELECT graph FROM pages WHERE id > :last
                UNION SELECT graph FROM pages WHERE id IN retired
            ) ORDER BY graph, id"""
        for graph, *rest in self._execute(query, {"last": self.last_old}):
            yield Part(as_text(graph), *rest)

    def conclude(self, **topics: object) -> None:
        """Leave only this run on the shelf."""
        for table in ("pages", "contents", "drafts"):
            self._execute(f"DELETE FROM {table} WHERE id IN retired")
        for topic, value in topics.items():
            self._execute("REPLACE INTO last_run VALUES (?, ?)", (topic, json.dumps(value)))

    def versions(self) -> Iterator[tuple[bytes, bytes]]:
        """In order of graph: the graph of each page that has triples, and a digest of those."""
        # Worked out only here, since a run without a store has no use for them.
        query = "SELECT id FROM pages WHERE version IS NULL AND graph IS NOT NULL"
        for (id,) in self._execute(query).fetchall():
            version = sha256(self.ntriples(id)).digest()[:16]
            self._execute("UPDATE pages SET version = ? WHERE id = ?", (version, id))
        yield from self._execute(
            "SELECT graph, version FROM pages WHERE graph IS NOT NULL ORDER BY graph"
        )

    def ids_in(self, graph: bytes) -> Iterator[int]:
        for (id,) in self._execute("SELECT id FROM pages WHERE graph = ? ORDER BY id", (graph,)):
            yield id

    def _one(self, query: str, *values: object) -> Any:
        return self._execute(query, values).fetchone()[0]
