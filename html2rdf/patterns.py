"""Users' regular expressions, which must not hang on a hostile page."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from html2rdf.errors import InvalidValue, quoted

if TYPE_CHECKING:
    import regex

SECONDS_PER_TEXT = 1.0
SECONDS_PER_MEGABYTE = 2.0

_ESCAPE = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.S)

T = TypeVar("T")
SlowPatterns = set["Pattern"]
"""Those that timed out on a page. They are not tried again, so many bad texts cost one wait."""


class Pattern:
    """A pattern of the `regex` module, plus `\\Q..\\E`.

    `respell` turns another language's syntax into that module's.
    """

    def __init__(self, source: str, respell: Callable[[str], str] = str) -> None:
        import regex

        self.source = source
        plain = _ESCAPE.sub(lambda e: e[0] if e[1] is None else regex.escape(e[1]), source)
        try:
            self.compiled = regex.compile(respell(plain))
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            raise InvalidValue(f"is not a regular expression: {error}") from None

    def check_replacement(self, replacement: str) -> None:
        import regex

        for group in re.findall(r"\$\{?([1-9])", replacement):
            if int(group) <= self.compiled.groups:
                raise InvalidValue(rf"has a group, so write \{group} for it, or \x24 for a plain $")
        try:
            # A faulty replacement shows only on a hit, and the empty branch always hits.
            regex.compile(f"{self.compiled.pattern}\n|", self.compiled.flags).sub(replacement, "")
        except (regex.error, IndexError) as error:
            raise InvalidValue(f"cannot be replaced by {quoted(replacement)}: {error}") from None

    def search(self, text: str, slow: SlowPatterns) -> "regex.Match[str] | None":
        return self._timed(lambda limit: self.compiled.search(text, timeout=limit), text, slow)

    def find_all(self, text: str, slow: SlowPatterns) -> "list[regex.Match[str]]":
        find = self.compiled.finditer
        return self._timed(lambda limit: list(find(text, timeout=limit)), text, slow)

    def replace(self, replacement: str, text: str, slow: SlowPatterns) -> str:
        substitute = self.compiled.sub
        return self._timed(lambda limit: substitute(replacement, text, timeout=limit), text, slow)

    def _timed(self, work: Callable[[float], T], text: str, slow: SlowPatterns) -> T:
        if self not in slow:
            try:
                return work(SECONDS_PER_TEXT + SECONDS_PER_MEGABYTE * len(text) / 1e6)
            except TimeoutError:
                slow.add(self)
        raise InvalidValue(
            f"the pattern {quoted(self.source)} took too long on this page; "
            "avoid nested repeats, or make them possessive (`a++`)"
        )
