"""The exceptions of html2rdf, its records of mistakes, and helpers for writing error messages."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from html2rdf.redaction import redact_message

OUT_OF_MEMORY = "memory ran out; try fewer --workers, or a lower --size-limit"
"""The message shown to the user when a run has no memory left."""

_MIN_TYPO_SIMILARITY = 0.75
"""The lowest `difflib` similarity, from 0 to 1, at which one word may be a typo for another."""
_CHARACTERS_PER_EXTRA_TYPO = 12
"""A typo may change a word's length by one, and by one more for each this many characters."""
_MIN_LENGTH_TO_COMPARE = 3
"""A known word shorter than this is suggested only if the unknown word starts with it."""
_MIN_ABBREVIATION_LENGTH = 4
"""The fewest characters that count as the start of a longer word, as `attr` is of `attribute`."""


class Position(NamedTuple):
    """A place in a pipeline, as a file name and a line number.

    A pipeline given as a Python mapping has no lines: `line` is 0, and `file` is a path of keys.
    """

    file: str
    line: int = 0
    is_included: bool = False
    """Whether `file` is one that the pipeline includes, and not the pipeline's own file."""

    @property
    def own_line(self) -> int:
        """The line in the pipeline's own file, or 0 for a place in an included file."""
        return 0 if self.is_included else self.line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Fault(NamedTuple):
    """A mistake in a pipeline, found before any page runs."""

    position: Position
    message: str

    def __str__(self) -> str:
        return f"{self.position}: {self.message}"


class Problem(NamedTuple):
    """A report that a page, or one value in a page, produced no output, with the reason."""

    page: str
    message: str
    rule: str | None = None
    raw: str | None = None

    def __str__(self) -> str:
        where = f"{self.page}: {self.rule}" if self.rule else self.page
        reason = self.message if self.raw is None else f"{quoted(self.raw)} {self.message}"
        return f"{where}: {reason}"


class Html2RdfError(Exception):
    """The base class of every error that html2rdf raises."""


class UsageError(Html2RdfError):
    """Raised when the arguments of a command or call are wrong, before anything has run.

    A URL may be given in the place of any argument, so the message is cleared of URLs' secrets.
    """

    def __init__(self, *details: object) -> None:
        super().__init__(
            *(redact_message(item) if isinstance(item, str) else item for item in details)
        )


class PipelineError(UsageError):
    """Raised when a pipeline is invalid. The attribute `faults` lists every mistake found."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(faults)
        self.faults = list(faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class PageError(Html2RdfError):
    """Raised when one page cannot be read. A run reports the error and goes on to the next page."""


class InvalidValue(Html2RdfError):
    """Raised when a text is not a valid value of the expected type, such as a number or a link.

    The message has no subject, because the caller puts the quoted text in front of it.
    An example is `is not a decimal in locale en; set ...`.
    """


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional package into a `UsageError` saying how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(
            f'{purpose} needs the package {error.name}; run: pip install "html2rdf[{extra}]"'
        ) from error


def reason_of(error: Exception) -> str:
    """Return why reading or writing failed, without the error number and the file's name."""
    return getattr(error, "strerror", None) or str(error)


def quoted(text: str, limit: int = 120) -> str:
    """Return untrusted text in double quotes, safe to show in a message.

    The text is cut after `limit` characters. Line breaks and terminal control codes are escaped.
    """
    return f'"{printable(text[:limit])}{"…" if len(text) > limit else ""}"'


def printable(text: str) -> str:
    """Return the text with each unprintable character escaped, except for no-break spaces."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\xa0\u202f" else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    """Return a number with its noun in the singular or plural: `1 class` or `1,200 triples`."""
    plural = f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def and_more(count: int) -> str:
    """Return the end of a list that leaves out `count` items: ` and 3 more`, or "" for none."""
    return f" and {count:,} more" if count > 0 else ""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return `; did you mean "x"?` if `word` looks like a typo for a known word x, or else ""."""
    from difflib import get_close_matches

    word = word.casefold()
    spellings = {name.casefold(): name for name in known}
    candidates = [name for name in spellings if _may_be_typo(word, name)]
    matches = get_close_matches(word, candidates, n=1, cutoff=_MIN_TYPO_SIMILARITY)
    if not matches and len(word) >= _MIN_ABBREVIATION_LENGTH:
        matches = [name for name in spellings if name.startswith(word)]
    if not matches:
        return ""
    return f"; did you mean {quoted(spellings[min(matches, key=len)])}?"


def _may_be_typo(word: str, known_word: str) -> bool:
    """Return whether two words have about the same length and the same digits, as with a typo.

    `2023` and `2024`, or `available` and `unavailable`, look alike but are not typos.
    """
    return (
        abs(len(known_word) - len(word)) <= 1 + len(word) // _CHARACTERS_PER_EXTRA_TYPO
        and (len(known_word) >= _MIN_LENGTH_TO_COMPARE or word.startswith(known_word))
        and [*filter(str.isdigit, known_word)] == [*filter(str.isdigit, word)]
    )
