"""What can go wrong: faults in a pipeline, problems in a page, and the exceptions for them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

OUT_OF_MEMORY = "memory ran out; try fewer --workers, or a lower --size-limit"


class Position(NamedTuple):
    """A place in a pipeline. A pipeline given as a mapping has no lines."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Fault(NamedTuple):
    """A mistake in a pipeline, found before any page runs."""

    position: Position
    message: str

    def __str__(self) -> str:
        return f"{self.position}: {self.message}"


class Problem(NamedTuple):
    """A page, or a value in one, that gave no output."""

    page: str
    message: str
    rule: str | None = None
    raw: str | None = None

    def __str__(self) -> str:
        where = f"{self.page}: {self.rule}" if self.rule else self.page
        what = self.message if self.raw is None else f"{quoted(self.raw)} {self.message}"
        return f"{where}: {what}"


class Html2RdfError(Exception):
    """The base of every error that this package raises."""


class UsageError(Html2RdfError):
    """The call is wrong, and nothing ran."""


class PipelineError(UsageError):
    """The pipeline is wrong. `faults` holds every mistake."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(faults)
        self.faults = list(faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class PageError(Html2RdfError):
    """One page cannot be read. A run reports it and goes on."""


class InvalidValue(Html2RdfError):
    """A text is not what was asked for.

    The message reads on from the quoted text: `is not a decimal in locale en; set ...`.
    """


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency, so that its absence names the remedy."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(
            f'{purpose} needs the package {error.name}; run: pip install "html2rdf[{extra}]"'
        ) from error


def quoted(text: str, limit: int = 120) -> str:
    """Show untrusted text in a message: on one short line, with no terminal control codes."""
    return f'"{printable(text[:limit])}{"…" if len(text) > limit else ""}"'


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\xa0\u202f" else ascii(c)[1:-1] for c in text)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Give `; did you mean "x"?` for a known word that this one may be a slip for, or nothing."""
    from difflib import get_close_matches

    word, by_folded = word.casefold(), {name.casefold(): name for name in known}
    # Two years, or `available` and `unavailable`, look alike and are no slips of the hand.
    alike = [
        name
        for name in by_folded
        if abs(len(name) - len(word)) <= 1 + len(word) // 12
        and (len(name) > 2 or word.startswith(name))
        and [*filter(str.isdigit, name)] == [*filter(str.isdigit, word)]
    ]
    close = get_close_matches(word, alike, n=1, cutoff=0.75) or [
        name for name in by_folded if len(word) > 3 and name.startswith(word)
    ]
    return f"; did you mean {quoted(by_folded[min(close, key=len)])}?" if close else ""
