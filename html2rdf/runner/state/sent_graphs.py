"""Keeping a triple store in step with a state, by a record of the graphs that were sent to it.

A triple store takes no part in the state's transaction, so this record is committed separately. A
graph is marked as unknown before it is sent. However a run ends, the next run therefore knows which
graphs to send or remove.
"""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import TYPE_CHECKING

from html2rdf.errors import printable
from html2rdf.options import Location
from html2rdf.runner.sinks.store_contents import MAX_CONTENT_BYTES, graph_digest
from html2rdf.runner.state.databases import as_blob, blob_text, open_database
from html2rdf.runner.state.graph_records import (
    RECORDS_FORMAT,
    REMOVED,
    GraphRecord,
    GraphRecords,
)
from html2rdf.runner.state.result_store import ResultStore
from html2rdf.runner.state.stale_store import (
    LATEST_SENT_COMPARED,
    answers_for,
    compare,
    contents_of,
)

if TYPE_CHECKING:
    from html2rdf.runner.sinks.store import Store

_GRAPHS_AT_ONCE = 1_000
_BYTES_AT_ONCE = MAX_CONTENT_BYTES


class SentGraphs:
    """The SQLite file that lists the graphs of this dataset in each triple store.

    Every run opens this file first, so its lock is also the lock on the whole state.
    """

    def __init__(self, folder: Location) -> None:
        self._database = open_database(folder, "stores", [], RECORDS_FORMAT)
        self._records: GraphRecords | None = None

    def close(self) -> None:
        """Release the file and its lock. Only `update` changes the file."""
        self._database.close()

    def check(self, store: "Store", results: ResultStore) -> None:
        """Raise `RunError` if `update` would replace graphs that another pipeline wrote."""

        def new_triples() -> Iterator[tuple[str, bytes]]:
            for name, _ in _wanted_versions(results):
                for id in results.ids_in(name):
                    yield blob_text(name), results.ntriples(id)

        records = self._records_of(store)
        unknown = (
            blob_text(name)
            for name, _ in _wanted_versions(results)
            if not (record := records.find(name)) or record.version == REMOVED
        )
        store.check_ownership(unknown, new_triples)

    def update(self, store: "Store", results: ResultStore) -> list[str]:
        """Send and delete graphs until the triple store matches the results. Return warnings.

        The results must still have their retired rows.
        """
        return _Update(store, results, self._records_of(store)).run()

    def _records_of(self, store: "Store") -> GraphRecords:
        """Return the records of the run's one store. The first call reads and checks them all."""
        self._records = self._records or GraphRecords(self._database, store.client.identity)
        return self._records


class _Update:
    """One run's changes to a triple store, and to the records of that store."""

    def __init__(self, store: "Store", results: ResultStore, records: GraphRecords) -> None:
        self._store, self._results, self._records = store, results, records
        self._differing: set[bytes] = set()
        """The names of the graphs which showed that the store is out of date, if it is."""

    def run(self) -> list[str]:
        """Bring the store up to date, and return warnings."""
        warnings = []
        if self._records.is_damaged:
            warnings.append(
                f"the state's list of the graphs in {self._store.client.name} was damaged, and has "
                "been rebuilt from the last good run"
            )
        if self._records.may_lack_graphs:
            self._recover_lost_records()
        warnings += self._compare_with_store()
        # Format 1 did not record which graphs changed last, so no sample would do for it.
        records = self._records
        self._compare_with_results(
            list(records.names()) if records.was_migrated else records.random_name()
        )
        self._records.commit()
        due = self._due(self._records.last_run() + 1)
        while graphs := list(islice(due, _GRAPHS_AT_ONCE)):
            self._records.mark_unknown(graphs)
            self._records.commit()
            done = self._read_back(self._send(self._with_last_contents(graphs)))
            self._store.end_graphs()
            self._records.save(done)
            self._records.commit()
        return warnings

    def _recover_lost_records(self) -> None:
        """Record the graphs that this run removes, if their records are lost.

        Other lost records need no help: their graphs look new, and are sent again.
        """
        rows = self._results.rows_of_changed_graphs()
        names = (as_blob(row.graph_iri) for row in rows if not row.remains)
        self._records.save([GraphRecord(name) for name in names if not self._records.find(name)])

    def _compare_with_store(self) -> list[str]:
        """Mark every graph as unknown if the store is out of date. Return warnings."""
        records, store_name, warnings = self._records, self._store.client.name, []
        self._differing, returned, taken = compare(self._store, records)
        # A graph that this run sends is ours again, whatever the store has under its name.
        taken = [record for record in taken if not self._is_wanted(record.name)]
        records.forget(taken)
        if not self._differing:
            return []
        records.mark_unknown(filter(None, map(records.find, list(records.names()))))
        records.mark_unknown(returned)
        example = printable(blob_text(min(self._differing)))
        warnings.append(
            f"{store_name} differs from what was sent to it, as after a restore from a backup (see "
            f"the graph <{example}>), so all graphs were sent again"
        )
        if taken:
            warnings.append(
                f"{store_name} has {len(taken)} of the graphs that this dataset once deleted, such "
                f"as <{printable(blob_text(taken[0].name))}>; they may be another dataset's now, "
                "so they were left; delete them in the store if they are not"
            )
        return warnings

    def _compare_with_results(self, names: list[bytes]) -> None:
        """Mark as unknown those of some graphs whose content in the store differs from the results.

        The store may only have rewritten a value, so this gives no warning.
        """
        for start in range(0, len(names), _GRAPHS_AT_ONCE):
            found = filter(None, map(self._records.find, names[start : start + _GRAPHS_AT_ONCE]))
            graphs = [graph for graph in found if graph.version and not graph.answer]
            for graph, stored in zip(graphs, contents_of(self._store, graphs), strict=True):
                _, ntriples = next(_pieces(graph.name, self._results), ("", b""))
                if not ntriples or stored == b"" or len(ntriples) >= MAX_CONTENT_BYTES:
                    continue  # The graph is about to be deleted, or is too large to compare.
                if stored != graph_digest(ntriples.splitlines()):
                    self._records.mark_unknown([graph])
                elif not graph.contents:
                    self._records.save([graph.with_content(stored)])

    def _is_wanted(self, name: bytes) -> bool:
        return any(self._results.ids_in(name))

    def _due(self, run: int) -> Iterator[GraphRecord]:
        """Yield the graphs to send, then those to delete, so that a moved page is never missing."""
        for name, version in _wanted_versions(self._results):
            record = self._records.find(name) or GraphRecord(name)
            if record.version != version:
                yield GraphRecord(name, version, record.contents, run=run)
        # Listed first, since the table changes as they are removed.
        for name in [name for name in self._records.names() if not self._is_wanted(name)]:
            record = self._records.find(name) or GraphRecord(name)
            yield GraphRecord(name, REMOVED, record.contents, run=run)

    def _with_last_contents(self, graphs: list[GraphRecord]) -> list[GraphRecord]:
        """Read the content of those graphs to delete for which no content is on record.

        Without it, a graph that html2rdf 0.2 sent could not be recognised in a backup.
        """
        unread = [graph for graph in graphs if graph.version == REMOVED and not graph.contents]
        contents = dict(zip(unread, contents_of(self._store, unread), strict=True))
        return [graph.with_content(contents.get(graph) or b"") for graph in graphs]

    def _send(self, graphs: list[GraphRecord]) -> list[GraphRecord]:
        """Send or delete some graphs, and return the new records of those that the store took."""
        from html2rdf.runner.sinks.store import Upload

        rejected: set[str] = set()
        uploads: list[Upload] = []
        sent, weight = [], 0
        for record in graphs:
            graph, digest = blob_text(record.name), b""
            if record.version == REMOVED:
                uploads.append(Upload(graph, graph, None))
            for number, (label, ntriples) in enumerate(_pieces(record.name, self._results)):
                is_whole = number == 0 and len(ntriples) < MAX_CONTENT_BYTES
                digest = graph_digest(ntriples.splitlines()) if is_whole else b""
                uploads.append(Upload(graph, label, ntriples))
                if (weight := weight + len(ntriples)) >= _BYTES_AT_ONCE:
                    rejected |= self._store.send(uploads)
                    uploads, weight = [], 0
            sent.append(record.with_content(digest))
        rejected |= self._store.send(uploads)
        return [record for record in sent if blob_text(record.name) not in rejected]

    def _read_back(self, graphs: list[GraphRecord]) -> list[GraphRecord]:
        """Add the store's answer to the records of a few graphs, for later runs to compare with."""
        changed = [graph for graph in graphs if graph.version != REMOVED]
        if self._differing:
            # Most graphs were sent again as they were, and would not reveal the same backup again.
            changed = [g for g in changed if g.name in self._differing or g.has_new_content]
        # A graph that has changed back to an earlier content may be the same in a backup.
        changed.sort(key=lambda graph: (graph.name in self._differing, graph.has_new_content))
        chosen = changed[-LATEST_SENT_COMPARED:]
        answers = dict(zip(chosen, answers_for(self._store, chosen), strict=True))
        return [graph._replace(answer=answers.get(graph) or None) for graph in graphs]


def _wanted_versions(results: ResultStore) -> Iterator[tuple[bytes, bytes]]:
    """Yield the name of each graph of the dataset, with a hash of its triples."""
    for name, pages in groupby(results.graph_hashes(), itemgetter(0)):
        # A sum, since the order of a graph's pages does not matter.
        yield name, (sum(int.from_bytes(page[1]) for page in pages) % 2**128).to_bytes(16)


def _pieces(name: bytes, results: ResultStore) -> Iterator[tuple[str, bytes]]:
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
