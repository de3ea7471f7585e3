"""Finding pages that contradict each other about an IRI, under `single` or through a slug."""

from array import array
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack
from typing import TypeAlias

from html2rdf.engine.claims import Claims
from html2rdf.errors import Problem, printable, quoted
from html2rdf.operations.checks import term_key
from html2rdf.operations.slugs import spelling_of
from html2rdf.runner.sinks.output import temporary_file
from html2rdf.runner.spool import Spool
from html2rdf.terms import split_literal

ClaimsByPage: TypeAlias = Sequence[tuple[str, Sequence[Claims]]]
"""The claims of some pages, each with the page's name in messages."""

_BUCKETS = 64
_LONGEST_VALUE_SHOWN = 40


class ClashFinder:
    """Compares the claims of all pages of a run.

    Memory holds two hashes for each claim. The texts wait in a temporary file, which is read only
    if some hashes disagree.
    """

    def __init__(self, stack: ExitStack) -> None:
        self._spool: Spool[ClaimsByPage] = Spool(temporary_file(stack))
        self._buckets = [array("q") for _ in range(_BUCKETS)]
        """Pairs of a subject's hash and a value's, divided so that each part is small to search."""

    def add(self, pages: ClaimsByPage) -> None:
        """Take the claims of the next few pages."""
        self._spool.append(pages)
        buckets = self._buckets
        for _, of_page in pages:
            for _, group, _, subjects, values in of_page:
                of_group = hash(group)
                for subject, value in zip(subjects, values, strict=True):
                    key = hash(subject) ^ of_group
                    bucket = buckets[key % _BUCKETS]
                    bucket.append(key)
                    bucket.append(hash(value))

    def problems(self) -> list[Problem]:
        """Return a problem for each claim that differs from the first about its IRI.

        Pages count in the order of their names, since a cluster reads them in an order of its own.
        """
        if not (doubtful := self._keys_with_several_values()):
            return []
        first_claims: dict[tuple[str, str], tuple[str, str]] = {}
        for page, claims, subject, value in self._claims_about(doubtful):
            key = claims.group, subject
            first_claims[key] = min(first_claims.get(key, (page, value)), (page, value))
        problems = []
        for page, claims, subject, value in self._claims_about(doubtful):
            first_page, first = first_claims[claims.group, subject]
            if value != first and _meaning(claims, value) != _meaning(claims, first):
                message = _message(claims, subject, value, first, first_page)
                problems.append(Problem(page, message, claims.rule))
        return sorted(problems, key=lambda problem: problem[:2])

    def _keys_with_several_values(self) -> set[int]:
        doubtful: set[int] = set()
        for bucket in self._buckets:
            keys, values = bucket[::2], bucket[1::2]
            last = dict(zip(keys, values, strict=True))
            if len(last) < len(keys):
                doubtful.update(
                    k for k, value in zip(keys, values, strict=True) if last[k] != value
                )
        return doubtful

    def _claims_about(self, keys: set[int]) -> Iterator[tuple[str, Claims, str, str]]:
        for pages in self._spool:
            for page, of_page in pages:
                for claims in map(Claims._make, of_page):
                    of_group = hash(claims.group)
                    for subject, value in zip(claims.subjects, claims.values, strict=True):
                        if hash(subject) ^ of_group in keys:
                            yield page, claims, subject, value


def _meaning(claims: Claims, value: str) -> Hashable:
    """Return what is compared of a value, so that `1.0` equals `1.00` and `Café` equals `cafe`."""
    return spelling_of(value) if claims.kind == "slug" else term_key(value)


def _message(claims: Claims, subject: str, value: str, first: str, first_page: str) -> str:
    iri = printable(subject.partition(" ")[0])
    if claims.kind == "slug":
        return (
            f"{quoted(value)} gets the same IRI as {quoted(first)} in {first_page}, {iri}; "
            "spell out the difference with `replace`"
        )
    return (
        f"has two values for {iri}: {_shown(value)} here, and {_shown(first)} in {first_page}; "
        "both are written; if the pages are about two things, give each its own `iri`"
    )


def _shown(term: str) -> str:
    text = split_literal(term)[0] if term.startswith('"') else term
    return quoted(text, _LONGEST_VALUE_SHOWN)
