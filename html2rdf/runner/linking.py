"""Lookups across pages (`known_as`), which take two passes.

In the first pass each page is read and declares its keys, and a page that looks keys up is left
`Pending`. In the second pass those pages are finished. Between the two, the outcomes wait in a
file, so that memory holds only the keys.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from hashlib import sha256
from itertools import chain
from typing import TypeAlias, TypeVar

from html2rdf.runner.job import Job
from html2rdf.runner.outcome import Extracted, Failed, Kept, Outcome, Pending
from html2rdf.runner.pool import Pool, RunTasks
from html2rdf.runner.processor import Processor
from html2rdf.runner.sinks.output import temporary_file
from html2rdf.runner.spool import Spool
from html2rdf.runner.tasks import FinishDraft

_Page = TypeVar("_Page")

KeysOfPages: TypeAlias = Sequence[bytes]
"""The keys that the pages of a run declare under `known_as`: one line of JSON for each page."""


def link_pages(
    chunks: Iterable[list[Outcome]], job: Job, stack: ExitStack
) -> Iterator[list[Outcome]]:
    """Yield the outcomes of a whole run in their order, with every `Pending` page finished."""
    spool, keys = first_pass(chunks, declared_keys, stack)
    yield from finish_pending(spool, finishing_pool(job, keys, stack))


def first_pass(
    chunks: Iterable[list[_Page]], keys_of: Callable[[_Page], bytes], stack: ExitStack
) -> tuple[Spool[list[_Page]], KeysOfPages]:
    """Put all pages of a run in a temporary file, and gather the keys that they declare."""
    spool: Spool[list[_Page]] = Spool(temporary_file(stack))
    keys: list[bytes] = []
    for chunk in chunks:
        keys += filter(None, map(keys_of, chunk))
        spool.append(chunk)
    return spool, keys


def declared_keys(outcome: Outcome | Kept) -> bytes:
    """Return the keys that a page declares under `known_as`. They are empty if it has none."""
    if isinstance(outcome, Kept):
        return outcome.last_good.keys
    return outcome.keys if isinstance(outcome, Extracted | Pending) else b""


def keys_version(keys: KeysOfPages) -> bytes:
    """Return a hash of the keys of all pages. If it changes, finished pages must be linked anew."""
    return sha256(b"\n".join(keys)).digest()[:16]


def finishing_pool(job: Job, keys: KeysOfPages, stack: ExitStack) -> RunTasks:
    """Return a function that finishes drafts, with workers that know the keys of all pages."""
    return stack.enter_context(closing(Pool(Processor(replace(job, keys=tuple(keys)))))).run


def finish_pending(spool: Spool[list[Outcome]], run_tasks: RunTasks) -> Iterator[list[Outcome]]:
    """Yield the outcomes in a file in their order, with every `Pending` page finished."""
    # The workers read ahead, so the drafts come from a loop of their own.
    drafts = (
        FinishDraft(page.label, page.draft)
        for page in chain.from_iterable(spool)
        if isinstance(page, Pending)
    )
    answers = chain.from_iterable(run_tasks(drafts))
    for chunk in spool:
        yield [
            finished_page(page, next(answers)) if isinstance(page, Pending) else page
            for page in chunk
        ]


def finished_page(first: Pending | Extracted, answer: Outcome) -> Extracted | Failed:
    """Complete a worker's answer to `FinishDraft` with the fields that only the first pass had."""
    if isinstance(answer, Failed):
        return answer
    assert isinstance(answer, Extracted)
    return answer._replace(
        links=first.links, keys=first.keys, digest=first.digest, evidence=first.evidence
    )
