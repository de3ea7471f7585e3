"""The SQLite file in which a state records the graphs that it has sent to each triple store.

A damaged name could make a run delete the wrong graph, so each row has a checksum.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from html2rdf.runner.sinks.store_contents import DIGEST_BYTES
from html2rdf.runner.state.databases import blob_text

RECORDS_FORMAT = 2
"""The version of the file's layout. Format 1 had one table, `graphs`, with no checksums."""
REMOVED = b""
"""The `version` of a graph that has been deleted from the store."""

_CONTENTS_REMEMBERED = 32
_STORE_KEY_BYTES = 8
_COLUMNS = "name, version, contents, answer, run"
_TABLE = f"""CREATE TABLE sent
    (store, {_COLUMNS}, checksum, PRIMARY KEY (store, name)) WITHOUT ROWID"""
# The columns are named afresh, since Python fails on a damaged name that is not UTF-8.
_ALL_ROWS = f"WITH t (store, {_COLUMNS}, checksum) AS (SELECT * FROM sent) SELECT * FROM t"
_ALL_ROWS_OF_FIRST_FORMAT = "WITH t (a, b, c) AS (SELECT * FROM graphs) SELECT * FROM t"
_VALUES = "VALUES (?, ?, ?, ?, ?, ?, ?)"
_IS_PRESENT = "length(version) > 0"
_IS_REMOVED = "length(version) = 0"


class GraphRecord(NamedTuple):
    """What a state knows about one named graph in one triple store."""

    name: bytes
    version: bytes | None = None
    """A hash of the triples that were sent, or `REMOVED`. None if it is unknown what arrived."""
    contents: bytes = b""
    """The `graph_digest` of each of the last versions that were sent, joined, oldest first."""
    answer: bytes | None = None
    """The `answer_digest` of what the store gave back after the graph was sent, if it was asked."""
    run: int = 0
    """The number of the run that last sent or deleted the graph. Later runs have higher numbers."""

    @property
    def digests(self) -> list[bytes]:
        """The separate digests in `contents`."""
        starts = range(0, len(self.contents), DIGEST_BYTES)
        return [self.contents[start : start + DIGEST_BYTES] for start in starts]

    @property
    def has_new_content(self) -> bool:
        """True if the graph never had its latest content before, so no older backup has it."""
        digests = self.digests
        return bool(digests) and digests[-1] not in digests[:-1]

    def with_content(self, digest: bytes) -> "GraphRecord":
        """Return the record with one more digest in `contents`."""
        contents = self.contents + digest
        return self._replace(contents=contents[-_CONTENTS_REMEMBERED * DIGEST_BYTES :])


class GraphRecords:
    """The records for one triple store. No change is saved before `commit`.

    A file of format 1 is migrated when it is opened, and damaged rows are dropped.
    """

    def __init__(self, database: sqlite3.Connection, store_identity: str) -> None:
        self._database, self._execute = database, database.execute
        self._store = _store_key(store_identity)
        database.text_factory = bytes  # A damaged row must not fail while it is being decoded.
        self._execute("BEGIN")
        query = "SELECT name, sql FROM sqlite_master"
        tables = dict(self._execute(query).fetchall())
        is_sound = self._execute("PRAGMA integrity_check(1)").fetchall() == [(b"ok",)]
        self.is_damaged = not is_sound
        """True if the file was found damaged when it was opened."""
        self.may_lack_graphs = not is_sound
        """True if damage, seen or not, may have removed the records of some graphs."""
        self.was_migrated = b"graphs" in tables
        """True if the file had format 1 when it was opened."""
        if self.was_migrated:
            self._rebuild("graphs", self._rows_of_first_format())
            self.may_lack_graphs |= any(self.names())
        elif b"sent" not in tables:
            self._execute(_TABLE)
        elif not (is_sound and tables[b"sent"] == _TABLE.encode() and all(self._checks())):
            self.is_damaged = self.may_lack_graphs = True
            self._rebuild("sent", filter(_is_intact, self._execute(_ALL_ROWS)))

    def commit(self) -> None:
        """Save the changes so far."""
        self._execute("COMMIT")
        self._execute("BEGIN")

    def find(self, name: bytes) -> GraphRecord | None:
        """Return the record of a graph, if there is one."""
        return next(self._select("name = ?", name), None)

    def last_run(self) -> int:
        """Return the highest `run` of any record, or 0."""
        return next((record.run for record in self._select("1 ORDER BY run DESC LIMIT 1")), 0)

    def names(self) -> Iterator[bytes]:
        """Yield the name of every graph that the store has, or may have, from this dataset."""
        query = "SELECT name FROM sent WHERE store = ? AND version IS NOT ?"
        for (name,) in self._execute(query, (self._store, REMOVED)):
            yield name

    def removed(self) -> Iterator[GraphRecord]:
        """Yield the record of every graph that has been deleted."""
        return self._select(_IS_REMOVED)

    def latest_removed(self, count: int) -> list[GraphRecord]:
        """Return some of the graphs that were deleted most recently."""
        return list(self._select(f"{_IS_REMOVED} ORDER BY run DESC, random() LIMIT ?", count))

    def latest_answered(self, count: int) -> list[GraphRecord]:
        """Return some graphs that have an `answer`, the most recently sent first."""
        return list(self._select("answer NOT NULL ORDER BY run DESC, random() LIMIT ?", count))

    def latest_sent(self, count: int) -> list[GraphRecord]:
        """Return some of the graphs that were sent most recently, the latest first."""
        return list(self._select(f"{_IS_PRESENT} ORDER BY run DESC, random() LIMIT ?", count))

    def random_name(self) -> list[bytes]:
        """Return a list with the name of one graph that was sent, if there is any."""
        return [record.name for record in self._select(f"{_IS_PRESENT} ORDER BY random() LIMIT 1")]

    def one_of_each_kind(self) -> list[GraphRecord]:
        """Pick three graphs at random: one that was sent, one with an `answer`, and one deleted."""
        return [
            record
            for kind in (_IS_PRESENT, "answer NOT NULL", _IS_REMOVED)
            for record in self._select(f"{kind} ORDER BY random() LIMIT 1")
        ]

    def save(self, records: Iterable[GraphRecord]) -> None:
        """Add or replace some records."""
        rows = (_row(self._store, record) for record in records)
        self._database.executemany(f"REPLACE INTO sent {_VALUES}", rows)

    def mark_unknown(self, records: Iterable[GraphRecord]) -> None:
        """Save some records as those of graphs whose content in the store is unknown."""
        self.save(record._replace(version=None, answer=None) for record in records)

    def forget(self, records: Iterable[GraphRecord]) -> None:
        """Delete some records."""
        keys = ((self._store, record.name) for record in records)
        self._database.executemany("DELETE FROM sent WHERE store = ? AND name = ?", keys)

    def _select(self, condition: str, *parameters: object) -> Iterator[GraphRecord]:
        query = f"SELECT {_COLUMNS} FROM sent WHERE store = ? AND {condition}"
        return map(GraphRecord._make, self._execute(query, (self._store, *parameters)))

    def _checks(self) -> Iterator[bool]:
        """For each row of every store, yield whether the row matches its checksum."""
        return map(_is_intact, self._execute(_ALL_ROWS))

    def _rebuild(self, old_table: str, rows: Iterable[tuple[object, ...]]) -> None:
        """Replace a table by a new table `sent` with these rows.

        Deleting damaged rows would not do, since a row cannot be found by a damaged key.
        """
        self._execute(f"CREATE TEMP TABLE rows (store, {_COLUMNS}, checksum)")
        self._database.executemany(f"INSERT INTO rows {_VALUES}", rows)
        self._execute(f"DROP TABLE {old_table}")
        self._execute(_TABLE)
        self._execute("REPLACE INTO sent SELECT * FROM rows")
        self._execute("DROP TABLE rows")
        self._execute(f"PRAGMA user_version = {RECORDS_FORMAT}")

    def _rows_of_first_format(self) -> Iterator[tuple[object, ...]]:
        """Yield the rows of format 1 in today's layout, apart from visibly damaged ones."""
        for row in self._execute(_ALL_ROWS_OF_FIRST_FORMAT):
            try:
                store, name, version = row
                key, _ = _store_key(store.decode()), blob_text(name)
            except (AttributeError, ValueError):
                self.is_damaged = True
            else:
                yield _row(key, GraphRecord(name, version or None))


def _store_key(identity: str) -> bytes:
    return bytes.fromhex(identity)[:_STORE_KEY_BYTES]


def _row(store: bytes, record: GraphRecord) -> tuple[object, ...]:
    fields = (store, *record)
    return (*fields, _checksum(fields))


def _is_intact(row: tuple[object, ...]) -> bool:
    return row[-1] == _checksum(row[:-1])


def _checksum(fields: tuple[object, ...]) -> int:
    return zlib.crc32(ascii(fields).encode())
