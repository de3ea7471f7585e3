"""Lookup tables, which map a text (the key) to another text or an IRI (the answer).

A table comes from a file, from Python, or from the keys that the pages of a run declare.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from html2rdf.errors import InvalidValue, did_you_mean, quoted

_IS_LINK = re.compile(r"[a-z][a-z0-9+.-]*://\S*").fullmatch
_ANSWERS_SHOWN = 4
_LONGEST_ANSWER_SHOWN = 500
_LONGEST_KEY_COMPARED = 200
_NEIGHBOURS_COMPARED = 4


class Lookup:
    """A table that maps keys to answers, and detects keys that have more than one answer.

    Add every pair before the first call of `find`, which builds the indexes. A table can be
    pickled.
    """

    def __init__(
        self, *, gives_iris: bool, written: Mapping[str, Any] | None = None, path: str | None = None
    ) -> None:
        self.gives_iris = gives_iris
        self.written = written or {}
        """The table's entry under `lookups`, as written in the pipeline."""
        self.path = path
        """The path of the file that the table was read from, if any."""
        self.is_rdf_file = False
        """Whether that file holds RDF, and not a table."""
        self.answers: dict[str, str] = {}
        """The answer for each key that has exactly one answer."""
        self._ambiguous: dict[str, set[str]] = {}
        """All the answers for each key that has several answers."""

    def add(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Add pairs of a key and its answer to the table."""
        answers, ambiguous = self.answers, self._ambiguous
        for key, answer in pairs:
            if key in ambiguous:
                ambiguous[key].add(answer)
            elif answers.setdefault(key, answer) != answer:
                ambiguous[key] = {answers.pop(key), answer}

    def find(self, text: str, resolve: Callable[[str], str] | None = None) -> str | None:
        """Return the answer for a text, or None if the table has no matching key.

        The text is tried as it is, then as a link made absolute by `resolve`, and then ignoring
        case, spacing and Unicode form. Raises `InvalidValue` if the matching key has several
        answers.
        """
        answer = self._find_exact(text)
        if answer is None and resolve and self._has_links:
            link = None
            with suppress(InvalidValue):
                link = resolve(text)
            answer = self._find_exact(link) if link else None
        return self._normalised._find_exact(_normalise(text)) if answer is None else answer

    def near_key_advice(self, text: str) -> str:
        """Return `; did you mean "x"?` if the table has a key x that is nearly `text`, or else "".

        A typo leaves the start or the end of a key whole. So only the keys that sort next to the
        text, read forwards or backwards, are compared, and a large table costs little more.
        """
        if len(text) > _LONGEST_KEY_COMPARED:
            return ""
        near = []
        for order, keys in self._sorted_keys:
            place = bisect(keys, order(text), key=order)
            near += keys[max(place - _NEIGHBOURS_COMPARED, 0) : place + _NEIGHBOURS_COMPARED]
        return did_you_mean(text, near)

    @cached_property
    def _sorted_keys(self) -> list[tuple[Callable[[str], str], list[str]]]:
        """Two orders of texts, by start and by end, each with the keys that are not links."""
        keys = sorted(key for key in (*self.answers, *self._ambiguous) if not _IS_LINK(key))
        return [(order, sorted(keys, key=order)) for order in (str.casefold, _backwards)]

    def all_answers(self) -> set[str]:
        """Return every answer in the table, including those of keys that have several."""
        return set(self.answers.values()).union(*self._ambiguous.values())

    def _find_exact(self, key: str) -> str | None:
        if key in self._ambiguous:
            raise InvalidValue(self._ambiguity_messages[key])
        return self.answers.get(key)

    @cached_property
    def _ambiguity_messages(self) -> dict[str, str]:
        """The error message for each key that has several answers.

        Each message is built once, since a key with thousands of answers may be looked up as often.
        """
        return {
            key: _ambiguity_message(sorted(answers)) for key, answers in self._ambiguous.items()
        }

    def _pairs(self) -> Iterable[tuple[str, str]]:
        yield from self.answers.items()
        for key, answers in self._ambiguous.items():
            for answer in sorted(answers):
                yield key, answer

    @cached_property
    def _has_links(self) -> bool:
        return any(_IS_LINK(key) for key, _ in self._pairs())

    @cached_property
    def _normalised(self) -> "Lookup":
        """A copy of the table in which keys are normalised in case, spacing and Unicode form.

        Keys that are links are left out, since two different links may differ only in case.
        """
        table = Lookup(gives_iris=self.gives_iris)
        table.add((_normalise(key), answer) for key, answer in self._pairs() if not _IS_LINK(key))
        return table

    @cached_property
    def digest(self) -> str:
        """A hash of all the keys and answers in the table."""
        from hashlib import blake2b

        return blake2b(ascii(sorted(self._pairs())).encode(), digest_size=16).hexdigest()

    def __repr__(self) -> str:
        """Return a text that changes whenever the table's content changes.

        Stored results and a cluster's receipts identify a pipeline by its `repr`, which includes
        this text.
        """
        return f"Lookup({self.gives_iris}, {self.digest})"


def _ambiguity_message(answers: list[str]) -> str:
    # Much of each answer is shown, since long IRIs often differ only at their ends.
    shown = [quoted(answer, _LONGEST_ANSWER_SHOWN) for answer in answers[:_ANSWERS_SHOWN]]
    if len(answers) > len(shown):
        shown.append("…")
    return f"has {len(answers)} answers ({', '.join(shown)})"


def _backwards(text: str) -> str:
    return text.casefold()[::-1]


def _normalise(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return " ".join(text.casefold().split())
