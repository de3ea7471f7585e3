"""A table of answers by key, from a file, from Python, or from what a run's pages declare."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from html2rdf.errors import InvalidValue, quoted

_IS_LINK = re.compile(r"[a-z][a-z0-9+.-]*://\S*").fullmatch
_RIVALS_SHOWN = 4
_LONGEST_RIVAL = 500


class Lookup:
    """It pickles. Add every pair before the first `find`, which builds its indexes."""

    def __init__(
        self, *, gives_iris: bool, written: Mapping[str, Any] | None = None, path: str | None = None
    ) -> None:
        self.gives_iris = gives_iris
        self.written, self.path = written or {}, path
        """Its keys in the pipeline, and the file that they name."""
        self.answers: dict[str, str] = {}
        """For the keys that have exactly one."""
        self._rivals: dict[str, set[str]] = {}

    def add(self, pairs: Iterable[tuple[str, str]]) -> None:
        answers, rivals = self.answers, self._rivals
        for key, answer in pairs:
            if key in rivals:
                rivals[key].add(answer)
            elif answers.setdefault(key, answer) != answer:
                rivals[key] = {answers.pop(key), answer}

    def find(self, text: str, resolve: Callable[[str], str] | None = None) -> str | None:
        """The answer for a text as it is, else as the link that `resolve` makes, else loosely.

        Raises `InvalidValue` if there are several.
        """
        answer = self._exactly(text)
        if answer is None and resolve and self._has_links:
            link = None
            with suppress(InvalidValue):
                link = resolve(text)
            answer = self._exactly(link) if link else None
        return self._loose._exactly(_loosely(text)) if answer is None else answer

    def all_answers(self) -> set[str]:
        return set(self.answers.values()).union(*self._rivals.values())

    def _exactly(self, key: str) -> str | None:
        if key in self._rivals:
            raise InvalidValue(self._ambiguities[key])
        return self.answers.get(key)

    @cached_property
    def _ambiguities(self) -> dict[str, str]:
        """Worded once, since a key with thousands of answers may have as many mentions."""
        return {key: _ambiguity(sorted(rivals)) for key, rivals in self._rivals.items()}

    def _pairs(self) -> Iterable[tuple[str, str]]:
        yield from self.answers.items()
        yield from ((key, one) for key, several in self._rivals.items() for one in sorted(several))

    @cached_property
    def _has_links(self) -> bool:
        return any(_IS_LINK(key) for key, _ in self._pairs())

    @cached_property
    def _loose(self) -> "Lookup":
        """By loose keys. Links are left out, since letter case tells two of them apart."""
        loose = Lookup(gives_iris=self.gives_iris)
        loose.add((_loosely(key), answer) for key, answer in self._pairs() if not _IS_LINK(key))
        return loose

    @cached_property
    def digest(self) -> str:
        from hashlib import blake2b

        return blake2b(ascii(sorted(self._pairs())).encode(), digest_size=16).hexdigest()

    def __repr__(self) -> str:
        """A state and a cluster's receipts know a pipeline by its `repr`."""
        return f"Lookup({self.gives_iris}, {self.digest})"


def _ambiguity(rivals: list[str]) -> str:
    # Long IRIs often differ only at their ends.
    shown = [quoted(rival, _LONGEST_RIVAL) for rival in rivals[:_RIVALS_SHOWN]]
    return f"has {len(rivals)} answers ({', '.join(shown + ['…'] * (len(rivals) > len(shown)))})"


def _loosely(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return " ".join(text.casefold().split())
