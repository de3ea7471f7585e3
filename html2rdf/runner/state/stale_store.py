"""Finding out whether a triple store still has what a state sent to it.

A store that was restored from a backup lacks the most recent changes, so a few requests for those
reveal it. The backup also brings back graphs that were deleted since. Another dataset may have
taken such a name in the meantime, so a graph counts as ours only if it has content that we once
sent, and the store has no change that we made together with the deletion or after it.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from html2rdf.runner.sinks.store_contents import MAX_CONTENT_BYTES, answer_digest, graph_digest
from html2rdf.runner.state.databases import blob_text
from html2rdf.runner.state.graph_records import REMOVED, GraphRecord, GraphRecords

if TYPE_CHECKING:
    from html2rdf.runner.sinks.store import Store

MAX_ANSWER_BYTES = 64_000_000
"""The size of the largest graph that is compared. Of a larger graph, only its presence counts."""
LATEST_SENT_COMPARED = 3
"""How many of the most recently sent graphs each run compares."""
_LATEST_REMOVED_COMPARED = 2
_LATEST_SEARCHED = 200
"""How many of the most recently sent graphs are searched for one whose content is new."""


class Comparison(NamedTuple):
    """The result of comparing a store with the records of a state."""

    differing: set[bytes]
    """The names of some graphs that are not as we left them. Empty if the store is up to date."""
    returned: list[GraphRecord]
    """Deleted graphs of ours that are back in the store."""
    taken: list[GraphRecord]
    """Deleted graphs whose names are in use again, and which may be another dataset's."""


def compare(store: "Store", records: GraphRecords) -> Comparison:
    """Compare a few graphs with their records. If one differs, look for all deleted graphs too."""
    sample = {
        *records.latest_answered(LATEST_SENT_COMPARED),
        *records.latest_removed(_LATEST_REMOVED_COMPARED),
        *records.one_of_each_kind(),
    }
    removed = [record for record in sample if record.version == REMOVED]
    present = [record for record in sample if record.version != REMOVED]
    differing = {
        record.name
        for record, answer in zip(present, answers_for(store, present), strict=True)
        if answer is None or (answer and record.answer and answer != record.answer)
    }
    differing |= _with_older_content(store, records)
    if not differing:
        comparison = _look_for_removed(store, records, removed)
        if not comparison.returned:
            return comparison
    comparison = _look_for_removed(store, records, list(records.removed()))
    return comparison._replace(differing=differing | comparison.differing)


def answers_for(store: "Store", graphs: Sequence[GraphRecord]) -> Iterator[bytes | None]:
    """Yield the `answer_digest` of each graph in the store.

    The digest is None if the graph is missing, and empty if the graph cannot be read whole.
    """
    return store.digests(
        (blob_text(graph.name) for graph in graphs), answer_digest, MAX_ANSWER_BYTES
    )


def contents_of(store: "Store", graphs: Sequence[GraphRecord]) -> Iterator[bytes | None]:
    """Yield the `graph_digest` of each graph in the store, in the manner of `answers_for`."""
    return store.digests(
        (blob_text(graph.name) for graph in graphs), graph_digest, MAX_CONTENT_BYTES
    )


def _with_older_content(store: "Store", records: GraphRecords) -> set[bytes]:
    """Of a few graphs that last got new content, return those that are missing or went back.

    The very latest changes may have undone earlier ones, and then look the same in a backup. Only
    a content that we once sent counts as older, so a store that rewrites values raises no alarm.
    """
    changed = [record for record in records.latest_sent(_LATEST_SEARCHED) if record.has_new_content]
    sample = changed[:LATEST_SENT_COMPARED]
    return {
        record.name
        for record, content in zip(sample, contents_of(store, sample), strict=True)
        if content is None or content in record.digests[:-1]
    }


def _look_for_removed(
    store: "Store", records: GraphRecords, removed: list[GraphRecord]
) -> Comparison:
    """Ask the store for some deleted graphs, and decide whose graphs those are that it has."""
    returned, taken, last_run_in_store = [], [], None
    for record, content in zip(removed, contents_of(store, removed), strict=True):
        if content is None:
            continue
        if content in record.digests:
            if last_run_in_store is None:
                last_run_in_store = _last_run_in_store(store, records)
            if record.run > last_run_in_store:
                returned.append(record)
                continue
        taken.append(record)
    return Comparison({record.name for record in returned}, returned, taken)


def _last_run_in_store(store: "Store", records: GraphRecords) -> int:
    """Return the number of the latest run whose changes the store is seen to have, or 0."""
    for record in records.latest_answered(_LATEST_SEARCHED):
        if record.has_new_content and next(answers_for(store, [record])) == record.answer:
            return record.run
    return 0
