"""The record of which graphs a state has sent to each triple store, and updating a store from it.

A triple store takes no part in the state's transaction, so this record is committed separately. A
graph is marked as unknown before it is sent. However a run ends, the next run therefore knows which
graphs to send or remove.
"""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import TYPE_CHECKING

from html2rdf.options import Location
from html2rdf.runner.state.databases import blob_text, open_database
from html2rdf.runner.state.result_store import ResultStore

if TYPE_CHECKING:
    from html2rdf.runner.sinks.store import Store

_TABLES = [
    # `version` is a hash of the graph's triples, or NULL if the store's content is unknown.
    "CREATE TABLE graphs (store, name, version, PRIMARY KEY (store, name)) WITHOUT ROWID"
]
_GRAPHS_AT_ONCE = 1_000
_BYTES_AT_ONCE = 4_000_000

_Wanted = tuple[bytes, bytes | None]
"""A graph's name and the hash of its triples. The hash is None for a graph to delete."""


class SentGraphs:
    """The SQLite file that lists the graphs of this dataset in each triple store.

    Every run opens this file first, so its lock is also the lock on the whole state.
    """

    def __init__(self, folder: Location) -> None:
        self._database = open_database(folder, "stores", _TABLES)
        self._execute = self._database.execute

    def close(self) -> None:
        """Release the file and its lock."""
        self._database.close()

    def check(self, store: "Store", results: ResultStore) -> None:
        """Raise `RunError` if `update` would replace graphs that another pipeline wrote."""

    def update(self, store: "Store", results: ResultStore) -> list[str]:
        """Send and delete graphs until the triple store matches the results. Return warnings."""
        identity, warnings = store.client.identity, []
        if self._is_wiped(store):
            warnings.append(f"{store.client.name} has lost graphs, so all were sent again")
            self._execute("UPDATE graphs SET version = NULL WHERE store = ?", (identity,))
        due = self._due(identity, results)
        while graphs := list(islice(due, _GRAPHS_AT_ONCE)):
            self._record(identity, [(name, None) for name, _ in graphs], [])
            rejected = _send(graphs, store, results)
            store.end_graphs()
            done = [graph for graph in graphs if blob_text(graph[0]) not in rejected]
            removed = [name for name, version in done if not version]
            self._record(identity, done, removed)
        return warnings

    def _is_wiped(self, store: "Store") -> bool:
        """Return whether the store has lost a graph that is picked at random."""
        query = "SELECT name FROM graphs WHERE store = ? AND version IS NOT NULL ORDER BY random()"
        found = self._execute(f"{query} LIMIT 1", (store.client.identity,)).fetchone()
        return bool(found) and not store.client.holds(blob_text(found[0]))

    def _due(self, identity: str, results: ResultStore) -> Iterator[_Wanted]:
        """Yield the graphs to send, then those to delete, so that a moved page is never missing."""
        query = "SELECT version FROM graphs WHERE store = ? AND name = ?"
        for name, pages in groupby(results.graph_hashes(), itemgetter(0)):
            # A sum, since the order of a graph's pages does not matter.
            version = (sum(int.from_bytes(page[1]) for page in pages) % 2**128).to_bytes(16)
            if self._execute(query, (identity, name)).fetchone() != (version,):
                yield name, version
        names = self._execute("SELECT name FROM graphs WHERE store = ?", (identity,))
        # Listed first, since the table changes as they are removed.
        yield from [(name, None) for (name,) in names if not any(results.ids_in(name))]

    def _record(self, identity: str, graphs: list[_Wanted], removed: list[bytes]) -> None:
        self._execute("BEGIN")
        self._database.executemany(
            "REPLACE INTO graphs VALUES (?, ?, ?)", ((identity, *graph) for graph in graphs)
        )
        self._database.executemany(
            "DELETE FROM graphs WHERE store = ? AND name = ?", ((identity, n) for n in removed)
        )
        self._execute("COMMIT")


def _send(graphs: list[_Wanted], store: "Store", results: ResultStore) -> set[str]:
    """Send or delete some graphs, and return the names of those that the store rejected."""
    from html2rdf.runner.sinks.store import Upload

    rejected: set[str] = set()
    uploads: list[Upload] = []
    weight = 0
    for name, version in graphs:
        graph = blob_text(name)
        for label, ntriples in _pieces(name, results) if version else [(graph, None)]:
            uploads.append(Upload(graph, label, ntriples))
            if (weight := weight + len(ntriples or b"")) >= _BYTES_AT_ONCE:
                rejected |= store.send(uploads)
                uploads, weight = [], 0
    return rejected | store.send(uploads)


def _pieces(name: bytes, results: ResultStore) -> Iterator[tuple[str, bytes | None]]:
    """Yield a graph's triples in large pieces, each with the label of its first page."""
    label, piece = "", bytearray()
    for id in results.ids_in(name):
        label = label if piece else results.label(id)
        piece += results.ntriples(id)
        if len(piece) >= _BYTES_AT_ONCE:
            yield label, bytes(piece)
            piece.clear()
    if piece:
        yield label, bytes(piece)
