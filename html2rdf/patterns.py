"""Users' regular expressions, which must not hang on a hostile page."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from html2rdf.errors import Misfit, quoted

if TYPE_CHECKING:
    import regex

SECONDS_PER_TEXT = 1.0
SECONDS_PER_MEGABYTE = 2.0

_ESCAPE = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.S)
_JAVA_CLASSES = {"d": "0-9", "w": "A-Za-z0-9_", "s": r" \t\n\x0b\f\r"}
_JAVA_ESCAPES = {
    **{f"\\{name}": f"[{members}]" for name, members in _JAVA_CLASSES.items()},
    **{f"\\{name.upper()}": f"[^{members}]" for name, members in _JAVA_CLASSES.items()},
}

T = TypeVar("T")
Memo = dict[Any, Any]


class Pattern:
    """A pattern of the `regex` module, plus `\\Q..\\E`.

    `like_java` is for jsoup's selectors: sets nest, and `\\d`, `\\w` and `\\s` are ASCII.
    """

    def __init__(self, source: str, *, like_java: bool = False) -> None:
        import regex

        def translate(escape: re.Match[str]) -> str:
            if escape[1] is not None:
                return regex.escape(escape[1])
            return _JAVA_ESCAPES.get(escape[0], escape[0]) if like_java else escape[0]

        self.source = source
        try:
            self.compiled = regex.compile(
                _ESCAPE.sub(translate, source), regex.V1 if like_java else regex.V0
            )
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            raise Misfit(f"is not a regular expression: {error}") from None

    def check_replacement(self, replacement: str) -> None:
        import regex

        for group in re.findall(r"\$\{?([1-9])", replacement):
            if int(group) <= self.compiled.groups:
                raise Misfit(rf"has a group, so write \{group} for it, or \x24 for a plain $")
        try:
            # A faulty replacement shows only on a hit, and the empty branch always hits.
            regex.compile(f"{self.compiled.pattern}\n|", self.compiled.flags).sub(replacement, "")
        except (regex.error, IndexError) as error:
            raise Misfit(f"cannot be replaced by {quoted(replacement)}: {error}") from None

    def search(self, text: str, memo: Memo) -> "regex.Match[str] | None":
        return self._timed(lambda limit: self.compiled.search(text, timeout=limit), text, memo)

    def find_all(self, text: str, memo: Memo) -> "list[regex.Match[str]]":
        find = self.compiled.finditer
        return self._timed(lambda limit: list(find(text, timeout=limit)), text, memo)

    def replace(self, replacement: str, text: str, memo: Memo) -> str:
        substitute = self.compiled.sub
        return self._timed(lambda limit: substitute(replacement, text, timeout=limit), text, memo)

    def _timed(self, work: Callable[[float], T], text: str, memo: Memo) -> T:
        # The page's memo recalls a timeout, so that a thousand bad texts cost one wait.
        if self not in memo:
            try:
                return work(SECONDS_PER_TEXT + SECONDS_PER_MEGABYTE * len(text) / 1e6)
            except TimeoutError:
                memo[self] = None
        raise Misfit(
            f"the pattern {quoted(self.source)} took too long on this page; "
            "avoid nested repeats, or make them possessive (`a++`)"
        )
