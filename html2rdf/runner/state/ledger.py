"""What each store holds of this dataset, and bringing one up to date.

A store takes no part in the shelf's transaction, so this record commits on its own: a graph is
marked as in doubt before it is sent. However a run ends, the next knows what to send or remove.
"""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import TYPE_CHECKING

from html2rdf.options import Location
from html2rdf.runner.state.databases import as_text, open_database
from html2rdf.runner.state.shelf import Shelf

if TYPE_CHECKING:
    from html2rdf.runner.sinks.store import Store

_TABLES = [
    # A version of NULL is in doubt.
    "CREATE TABLE graphs (store, name, version, PRIMARY KEY (store, name)) WITHOUT ROWID"
]
_GRAPHS_AT_ONCE = 1_000
_BYTES_AT_ONCE = 4_000_000

_Wanted = tuple[bytes, bytes | None]
"""A graph's name and its version, or None if it is to go."""


class Ledger:
    """Every run opens it first, so its lock is also the lock on the whole folder."""

    def __init__(self, folder: Location) -> None:
        self._database = open_database(folder, "stores", _TABLES)
        self._execute = self._database.execute

    def close(self) -> None:
        self._database.close()

    def update(self, store: "Store", shelf: Shelf) -> list[str]:
        """Make the store hold what the shelf does. Gives warnings."""
        identity, warnings = store.client.identity, []
        if self._is_wiped(store):
            warnings.append(f"{store.client.name} has lost graphs, so all were sent again")
            self._execute("UPDATE graphs SET version = NULL WHERE store = ?", (identity,))
        due = self._due(identity, shelf)
        while graphs := list(islice(due, _GRAPHS_AT_ONCE)):
            self._record(identity, [(name, None) for name, _ in graphs], [])
            rejected = _send(graphs, store, shelf)
            store.end_graphs()
            done = [graph for graph in graphs if as_text(graph[0]) not in rejected]
            removed = [name for name, version in done if not version]
            self._record(identity, done, removed)
        return warnings

    def _is_wiped(self, store: "Store") -> bool:
        """By one graph, since asking for each would cost as much as sending it."""
        query = "SELECT name FROM graphs WHERE store = ? AND version IS NOT NULL ORDER BY random()"
        found = self._execute(f"{query} LIMIT 1", (store.client.identity,)).fetchone()
        return bool(found) and not store.client.holds(as_text(found[0]))

    def _due(self, identity: str, shelf: Shelf) -> Iterator[_Wanted]:
        """Removals come last, so that a page that has moved is never missing."""
        query = "SELECT version FROM graphs WHERE store = ? AND name = ?"
        for name, pages in groupby(shelf.versions(), itemgetter(0)):
            # A sum, since the order of a graph's pages does not matter.
            version = (sum(int.from_bytes(page[1]) for page in pages) % 2**128).to_bytes(16)
            if self._execute(query, (identity, name)).fetchone() != (version,):
                yield name, version
        names = self._execute("SELECT name FROM graphs WHERE store = ?", (identity,))
        # Listed first, since the table changes as they are removed.
        yield from [(name, None) for (name,) in names if not any(shelf.ids_in(name))]

    def _record(self, identity: str, graphs: list[_Wanted], removed: list[bytes]) -> None:
        self._execute("BEGIN")
        self._database.executemany(
            "REPLACE INTO graphs VALUES (?, ?, ?)", ((identity, *graph) for graph in graphs)
        )
        self._database.executemany(
            "DELETE FROM graphs WHERE store = ? AND name = ?", ((identity, n) for n in removed)
        )
        self._execute("COMMIT")


def _send(graphs: list[_Wanted], store: "Store", shelf: Shelf) -> set[str]:
    """Gives the names of those that were rejected."""
    from html2rdf.runner.sinks.store import Upload

    rejected: set[str] = set()
    uploads: list[Upload] = []
    weight = 0
    for name, version in graphs:
        graph = as_text(name)
        for label, ntriples in _pieces(name, shelf) if version else [(graph, None)]:
            uploads.append(Upload(graph, label, ntriples))
            if (weight := weight + len(ntriples or b"")) >= _BYTES_AT_ONCE:
                rejected |= store.send(uploads)
                uploads, weight = [], 0
    return rejected | store.send(uploads)


def _pieces(name: bytes, shelf: Shelf) -> Iterator[tuple[str, bytes | None]]:
    """A graph's pages, joined into few requests, each with the label of its first page."""
    label, piece = "", bytearray()
    for id in shelf.ids_in(name):
        label = label if piece else shelf.label(id)
        piece += shelf.ntriples(id)
        if len(piece) >= _BYTES_AT_ONCE:
            yield label, bytes(piece)
            piece.clear()
    if piece:
        yield label, bytes(piece)
