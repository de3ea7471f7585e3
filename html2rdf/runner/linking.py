"""Lookups across pages. Each page is read once, and is finished when all have declared their keys.

Meanwhile the results wait in a file, so that memory holds only the keys.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from hashlib import sha256
from typing import IO, TYPE_CHECKING

from html2rdf.runner.job import Job
from html2rdf.runner.pool import Pool
from html2rdf.runner.processor import Processor
from html2rdf.runner.results import Draft, Result
from html2rdf.runner.sinks.output import temporary_file, using_temporary_files

if TYPE_CHECKING:
    from html2rdf.runner.state.recall import Recall

Finish = Callable[[Iterable[Draft]], Iterable[list[Result]]]


def linked(
    extracted: Iterable[list[Result]], job: Job, recall: "Recall | None", stack: ExitStack
) -> Iterator[list[Result]]:
    spool, keys = temporary_file(stack), list[bytes]()
    for results in extracted:
        keys += (result.keys for result in results if result.keys)
        with using_temporary_files():
            pickle.dump(results, spool, pickle.HIGHEST_PROTOCOL)
    pool = stack.enter_context(closing(Pool(Processor(replace(job, keys=tuple(keys))))))
    yield from finished(spool, pool.run, recall, version_of(keys))


def version_of(keys: Iterable[bytes]) -> bytes:
    return sha256(b"\n".join(keys)).digest()[:16]


def finished(
    spool: IO[bytes], finish: Finish, recall: "Recall | None" = None, version: bytes = b""
) -> Iterator[list[Result]]:
    """The spooled results in order. `finish` reads ahead, so it has its own pass over them."""

    def is_due(result: Result) -> bool:
        return bool(result.draft or (recall and recall.has_stale_links(result, version)))

    def drafts() -> Iterator[Draft]:
        for results in spooled(spool):
            for result in filter(is_due, results):
                yield Draft(result.label, recall.draft_of(result) if recall else result.draft)

    done = (result for results in finish(drafts()) for result in results)

    def final(first: Result) -> Result:
        second = next(done)._replace(links=first.links, keys=first.keys)
        return recall.relinked(first, second, version) if recall else second

    for results in spooled(spool):
        yield [final(result) if is_due(result) else result for result in results]


def spooled(spool: IO[bytes]) -> Iterator[list[Result]]:
    at = 0
    while True:
        with using_temporary_files():
            spool.seek(at)
            try:
                results = pickle.load(spool)
            except EOFError:
                return
            at = spool.tell()
        yield results
