"""Runs the regular expressions that users write, with a time limit so that no page can hang."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from html2rdf.errors import InvalidValue, quoted

if TYPE_CHECKING:
    import regex

SECONDS_PER_TEXT = 1.0
"""The time that a regular expression may spend on any text, however short."""
SECONDS_PER_MEGABYTE = 2.0
"""The extra time that a regular expression may spend for each million characters of text."""

_ESCAPE = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.S)

_T = TypeVar("_T")

SlowPatterns = set["Pattern"]
"""The set of patterns that have timed out on the current page.

These patterns are not run again on that page, so many slow texts cost only one timeout.
"""


class Pattern:
    r"""A user's regular expression, whose methods raise `InvalidValue` if they take too long.

    The syntax is that of the `regex` module, plus `\Q...\E` around literal text. The optional
    function `translate` converts another syntax, such as Java's, to that of the `regex` module.
    """

    def __init__(self, source: str, translate: Callable[[str], str] = str) -> None:
        import regex

        self.source = source
        # Group 1 is the literal text after `\Q`. Every other escape stays as it is.
        expanded = _ESCAPE.sub(
            lambda escape: escape[0] if escape[1] is None else regex.escape(escape[1]), source
        )
        try:
            self.compiled = regex.compile(translate(expanded))
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            raise InvalidValue(f"is not a regular expression: {error}") from None

    def check_replacement(self, replacement: str) -> None:
        r"""Raise `InvalidValue` if the replacement text is invalid, or has `$1` instead of `\1`."""
        import regex

        for group in re.findall(r"\$\{?([1-9])", replacement):
            if int(group) <= self.compiled.groups:
                raise InvalidValue(rf"has a group, so write \{group} for it, or \x24 for a plain $")
        try:
            # A bad replacement fails only on a match, so add an empty branch that always matches.
            regex.compile(f"{self.compiled.pattern}\n|", self.compiled.flags).sub(replacement, "")
        except (regex.error, IndexError) as error:
            raise InvalidValue(f"cannot be replaced by {quoted(replacement)}: {error}") from None

    def search(self, text: str, slow: SlowPatterns) -> "regex.Match[str] | None":
        """Return the first match of the pattern in the text, or None."""
        return self._run_timed(lambda limit: self.compiled.search(text, timeout=limit), text, slow)

    def find_all(self, text: str, slow: SlowPatterns) -> "list[regex.Match[str]]":
        """Return every match of the pattern in the text."""
        find = self.compiled.finditer
        return self._run_timed(lambda limit: list(find(text, timeout=limit)), text, slow)

    def replace(self, replacement: str, text: str, slow: SlowPatterns) -> str:
        """Return the text with every match of the pattern replaced."""
        substitute = self.compiled.sub
        return self._run_timed(
            lambda limit: substitute(replacement, text, timeout=limit), text, slow
        )

    def _run_timed(self, work: Callable[[float], _T], text: str, slow: SlowPatterns) -> _T:
        """Call `work` with a time limit in seconds that grows with the length of the text.

        After a timeout, add this pattern to the set `slow` and raise `InvalidValue`.
        """
        if self not in slow:
            try:
                return work(SECONDS_PER_TEXT + SECONDS_PER_MEGABYTE * len(text) / 1e6)
            except TimeoutError:
                slow.add(self)
        raise InvalidValue(
            f"the pattern {quoted(self.source)} took too long on this page; "
            "avoid nested repeats, or make them possessive (`a++`)"
        )
