"""The SQLite file in which a state stores the result of every page.

A stored result never changes. A page that has changed gets a new row, and the old row is deleted
at the end of the run, so that until then the two runs can be compared.
"""

import json
from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import chain
from typing import Any, NamedTuple

from html2rdf.options import Location
from html2rdf.runner.outcome import Extracted, Findings
from html2rdf.runner.state.checksums import checksum_of, damage, verified
from html2rdf.runner.state.databases import STATE_FORMAT, as_blob, blob_text, open_database

TRIPLES = "triples"
"""The name of the result store that all RDF formats share."""

_TABLES = [
    "CREATE TABLE last_run (topic PRIMARY KEY, json)",
    # Apart from the contents, so that looking up a page reads little. `recipe` holds
    # `StoredPage.fingerprint`, `linked` holds `keys_version`, and `version` hashes the triples.
    "CREATE TABLE pages (id INTEGER PRIMARY KEY,"
    " key, stamp, recipe, digest, linked, graph, version)",
    # A document of NULL is the same as the N-Triples.
    "CREATE TABLE contents (id INTEGER PRIMARY KEY, facts, keys, provenance, document, ntriples)",
    "CREATE TABLE drafts (id INTEGER PRIMARY KEY, draft)",
]
_TABLES_OF_FORMAT_2 = [
    "CREATE TABLE evidence (id INTEGER PRIMARY KEY, checksum, evidence)",
    "CREATE TABLE checksums (id INTEGER PRIMARY KEY, of_result, of_ntriples, of_draft)",
]
_RESULT = "facts, keys, provenance, coalesce(document, ntriples)"
_SELECT_PAGES = "SELECT id, key, stamp, recipe, digest, linked FROM pages"
_STATIC_KEY = b"\0static"
"""The key of the row that holds the pipeline's `static` triples, which is no page."""
_ROWS_IN_MEMORY = 20_000
"""How many rows are read into memory at the start, which is quicker than a query for each."""

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().raw_decode


class StoredPage(NamedTuple):
    """The facts about a stored page by which a later run tells whether the page has changed."""

    id: int
    key: bytes
    """The name by which the page is known from run to run, such as its URL."""
    stamp: bytes | None
    """A value that changes when the page does, such as a file's size and times, or an ETag."""
    fingerprint: bytes
    """A hash of everything that the result depends on, apart from the page's content."""
    digest: bytes
    """A hash of the page's content."""
    keys_version: bytes | None
    """If the page looks up `known_as` keys: a hash of all keys at the time when it was linked."""


class Entry(NamedTuple):
    """The place of one of this run's pages in the result store. Its fields match `StoredPage`."""

    key: bytes
    stamp: bytes | None
    fingerprint: bytes
    old: StoredPage | None
    """The page's row from the last good run. None if the page is new."""
    keeps_row: bool = False
    """True if the old row stays. Otherwise a new result takes its place, or the row is removed."""
    keys_version: bytes | None = None


class NewRow(NamedTuple):
    """A page's new result, ready to be stored."""

    id: int
    entry: Entry
    result: Extracted
    document: bytes
    draft: bytes


class GraphRow(NamedTuple):
    """A row of the result store that has triples in some named graph."""

    graph_iri: str
    id: int
    is_old: bool
    """True if the last good run had this row."""
    remains: bool
    """True if this run has the row."""


class ResultStore:
    """The stored results of a dataset's pages. All changes are one transaction, until `commit`."""

    def __init__(self, folder: Location, name: str) -> None:
        self._database = open_database(folder, name, [*_TABLES, *_TABLES_OF_FORMAT_2])
        self._execute = self._database.execute
        try:
            self._begin()
        except BaseException:
            self.close()
            raise

    def _begin(self) -> None:
        self._execute("BEGIN")
        if self._value("PRAGMA user_version") < STATE_FORMAT:
            self._upgrade()
        else:
            self._verify()
        self.last_old_id: int = self._value("SELECT coalesce(max(id), 0) FROM pages")
        """The highest id in the last good run. This run's rows get higher ones."""
        self._last_id: int = self.last_old_id
        rows = self._execute(f"{_SELECT_PAGES} LIMIT {_ROWS_IN_MEMORY}")
        self._first_rows = {row[1]: row for row in rows}

    def _upgrade(self) -> None:
        """Bring a file of format 1 to the present format. A run that fails undoes this."""
        for statement in (*_TABLES_OF_FORMAT_2, f"PRAGMA user_version = {STATE_FORMAT}"):
            self._execute(statement)
        rows = self._execute(
            f"SELECT id, ntriples, draft, {_RESULT} FROM contents LEFT JOIN drafts USING (id)"
        )
        checksums = (
            (id, checksum_of(*result), checksum_of(ntriples), checksum_of(draft or b""))
            for id, ntriples, draft, *result in rows
        )
        self._database.executemany("INSERT INTO checksums VALUES (?, ?, ?, ?)", checksums)
        if report := self.last_run("report"):
            self.remember("history", [report])
            self._execute("DELETE FROM last_run WHERE topic = 'report'")

    def _verify(self) -> None:
        """Raise an error if the list of pages or the facts about the last run are damaged.

        The results are verified one by one, when they are read.
        """
        # The indexes hold a second copy of each page's id, key and graph.
        is_sound = self._value("PRAGMA integrity_check(pages)") == "ok" and not self._value(
            "SELECT count(*) FROM pages WHERE typeof(recipe) != 'blob' OR typeof(digest) != 'blob'"
            " OR typeof(stamp) NOT IN ('blob', 'null')"
        )
        stored = self._execute("SELECT json FROM last_run WHERE topic = 'checksum'").fetchone()
        is_new = not stored and not self._value("SELECT count(*) FROM contents")
        if not is_sound or not (is_new or stored == (str(self._checksum_of_last_run()),)):
            raise damage()

    def _checksum_of_last_run(self) -> int:
        query = "SELECT topic, json FROM last_run WHERE topic != 'checksum' ORDER BY topic"
        pages = self._value("SELECT count(*) FROM pages")
        return checksum_of(str(pages), *chain.from_iterable(self._execute(query)))

    def close(self) -> None:
        """Release the file and its lock. Changes that were not committed are dropped."""
        self._database.close()

    def commit(self) -> None:
        """Make this run the last good run."""
        self.remember("checksum", self._checksum_of_last_run())
        self._execute("COMMIT")

    def last_run(self, topic: str) -> Any:
        """Return the value that a good run last passed to `remember` under a name, or None."""
        found = self._execute("SELECT json FROM last_run WHERE topic = ?", (topic,)).fetchone()
        return json.loads(found[0]) if found else None

    def find(self, key: bytes) -> StoredPage | None:
        """Return the last good run's row for the page with this key, if it had one."""
        found = self._first_rows.get(key)
        if not found and len(self._first_rows) == _ROWS_IN_MEMORY:
            query = f"{_SELECT_PAGES} WHERE key = ? AND id <= ?"
            found = self._execute(query, (key, self.last_old_id)).fetchone()
        return StoredPage._make(found) if found else None

    @cached_property
    def old_ids(self) -> Sequence[int]:
        """The id of every page of the last good run, in order."""
        query = "SELECT id FROM pages WHERE id <= ? AND key != ? ORDER BY id"
        rows = self._execute(query, (self.last_old_id, _STATIC_KEY))
        return array("q", chain.from_iterable(rows))

    def old_rows(self) -> Iterator[tuple[int, bool]]:
        """Yield the id of every row of the last good run, even `static`, and whether it remains.

        Call this after `retire`.
        """
        query = "SELECT id, id NOT IN retired FROM pages WHERE id <= ? ORDER BY id"
        yield from self._execute(query, (self.last_old_id,))

    def old_ids_under(self, folder: bytes) -> Iterator[int]:
        """Yield the id of each row of the last good run whose key starts with a folder's IRI."""
        query = "SELECT id FROM pages WHERE key >= ? AND key < ? AND id <= ?"
        for (id,) in self._execute(query, (folder, folder + b"\xff", self.last_old_id)):
            yield id

    def sample_ids(self, count: int) -> list[int]:
        """Return the ids of up to `count` rows that are spread evenly over the last good run."""
        ids = self.old_ids
        count = min(count, len(ids))
        return [ids[number * len(ids) // count] for number in range(count)]

    def row(self, id: int) -> StoredPage:
        """Return the stored page that has this id."""
        return StoredPage._make(self._execute(f"{_SELECT_PAGES} WHERE id = ?", (id,)).fetchone())

    def result(self, id: int, label: str | None = None) -> Extracted:
        """Return a stored result, without its N-Triples. `label` replaces the page's old name."""
        facts, keys, provenance, document = self._verified("of_result", _RESULT, "contents", id)
        stored_label, iri, graph_iri, links, stored_findings = _from_json(facts)[0]
        label = label or stored_label
        findings = Findings.from_json(stored_findings, label)
        return Extracted(label, iri, findings, graph_iri, document, b"", provenance, links, keys)

    def ntriples(self, id: int) -> bytes:
        """Return the triples of a stored page."""
        return bytes(*self._verified("of_ntriples", "ntriples", "contents", id))

    def draft(self, id: int) -> bytes:
        """Return the draft of a stored page that looks up `known_as` keys."""
        return bytes(*self._verified("of_draft", "draft", "drafts", id))

    def evidence(self, id: int) -> bytes:
        """Return a page's encoded `PageEvidence`. It is empty for a page stored in format 1."""
        query = "SELECT checksum, evidence FROM evidence WHERE id = ?"
        row = self._execute(query, (id,)).fetchone()
        return bytes(*verified(row)) if row else b""

    def _verified(self, checksum: str, columns: str, table: str, id: int) -> tuple[Any, ...]:
        query = f"SELECT {checksum}, {columns} FROM {table} JOIN checksums USING (id) WHERE id = ?"
        return verified(self._execute(query, (id,)).fetchone())

    def label(self, id: int) -> str:
        """Return the name that messages used for a page when it was stored."""
        return self.result(id).label

    def new_id(self) -> int:
        """Return an id for a row that this run is about to add."""
        self._last_id += 1
        return self._last_id

    def add(self, new_rows: list[NewRow]) -> None:
        """Store the results of some pages that are new or have changed."""
        pages, contents, drafts, evidence, checksums = [], [], [], [], []
        for id, entry, result, document, draft in new_rows:
            graph = as_blob(result.graph_iri) if result.graph_iri and result.ntriples else None
            page = id, entry.key, entry.stamp, entry.fingerprint, result.digest, entry.keys_version
            pages.append((*page, graph))
            findings = result.findings.as_json()
            facts = _to_json([result.label, result.iri, result.graph_iri, result.links, findings])
            own_document = None if document == result.ntriples else document
            contents.append(
                (id, facts, result.keys, result.provenance, own_document, result.ntriples)
            )
            of_result = checksum_of(facts, result.keys, result.provenance, document)
            checksums.append((id, of_result, checksum_of(result.ntriples), checksum_of(draft)))
            if result.evidence:
                evidence.append((id, checksum_of(result.evidence), result.evidence))
            if draft:
                drafts.append((id, draft))
        insert = self._database.executemany
        insert("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", pages)
        insert("INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?)", contents)
        insert("INSERT INTO drafts VALUES (?, ?)", drafts)
        insert("INSERT INTO evidence VALUES (?, ?, ?)", evidence)
        insert("INSERT INTO checksums VALUES (?, ?, ?, ?)", checksums)

    def set_static(self, result: Extracted | None) -> list[int]:
        """Store the pipeline's static triples. Return the id of the row to retire, if any."""
        old = self.find(_STATIC_KEY)
        if old and result and old.digest == result.digest:
            return []
        if result:
            entry = Entry(_STATIC_KEY, None, b"", old)
            self.add([NewRow(self.new_id(), entry, result, result.ntriples, b"")])
        return [old.id] if old else []

    def set_stamps(self, stamps: list[tuple[bytes | None, int]]) -> None:
        """Update the stamps of pages whose content is unchanged. Each pair is a stamp and an id."""
        self._database.executemany("UPDATE pages SET stamp = ? WHERE id = ?", stamps)

    def set_keys_version(self, id: int, keys_version: bytes) -> None:
        """Record that a stored page is also right for a newer set of `known_as` keys."""
        self._execute("UPDATE pages SET linked = ? WHERE id = ?", (keys_version, id))

    def retire(self, ids: list[int]) -> None:
        """Mark the old rows that this run has replaced or removed."""
        # A first run has no use for the indexes before now, and they are quicker to make at once.
        self._execute("CREATE INDEX IF NOT EXISTS pages_by_key ON pages (key)")
        self._execute("CREATE INDEX IF NOT EXISTS pages_by_graph ON pages (graph)")
        self._execute("CREATE TEMP TABLE retired (id INTEGER PRIMARY KEY)")
        self._database.executemany("INSERT INTO retired VALUES (?)", zip(ids))

    def rows_of_changed_graphs(self) -> Iterator[GraphRow]:
        """Yield all rows of every graph that has a new or a retired row, sorted by graph."""
        query = """
            SELECT graph, id, id <= :last, id NOT IN retired FROM pages WHERE graph IN (
                SELECT graph FROM pages WHERE id > :last
                UNION SELECT graph FROM pages WHERE id IN retired
            ) ORDER BY graph, id"""
        for graph, *rest in self._execute(query, {"last": self.last_old_id}):
            yield GraphRow(blob_text(graph), *rest)

    def delete_retired(self) -> None:
        """Delete the retired rows. After this, the two runs can no longer be compared."""
        for table in ("pages", "contents", "drafts", "evidence", "checksums"):
            self._execute(f"DELETE FROM {table} WHERE id IN retired")

    def remember(self, topic: str, value: object) -> None:
        """Store a JSON value under a name. If this run is good, `last_run` gives it later."""
        self._execute("REPLACE INTO last_run VALUES (?, ?)", (topic, json.dumps(value)))

    def graph_hashes(self) -> Iterator[tuple[bytes, bytes]]:
        """For each page that has triples, yield its graph's name and a hash of those triples.

        The pairs are sorted by graph.
        """
        # The hashes are computed only here, since a run without a triple store has no use for them.
        query = "SELECT id FROM pages WHERE version IS NULL AND graph IS NOT NULL"
        for (id,) in self._execute(query).fetchall():
            version = sha256(self.ntriples(id)).digest()[:16]
            self._execute("UPDATE pages SET version = ? WHERE id = ?", (version, id))
        yield from self._execute(
            "SELECT graph, version FROM pages"
            " WHERE graph IS NOT NULL AND id NOT IN retired ORDER BY graph"
        )

    def ids_in(self, graph: bytes) -> Iterator[int]:
        """Yield the id of every page that has triples in a named graph."""
        query = "SELECT id FROM pages WHERE graph = ? AND id NOT IN retired ORDER BY id"
        for (id,) in self._execute(query, (graph,)):
            yield id

    def _value(self, query: str, *parameters: object) -> Any:
        return self._execute(query, parameters).fetchone()[0]
