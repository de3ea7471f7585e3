"""Regular expressions that are compiled on first use, to keep start-up fast.

Compiling a pattern takes up to 0.3 ms, and most runs never use most of this package's patterns.
"""

import re
from typing import Any, AnyStr, cast


class _LazyPattern:
    """A stand-in for `re.Pattern` that compiles the pattern when a method is first looked up."""

    def __init__(self, source: Any, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(re.compile(self._source, self._flags), name)
        # Later lookups find the stored attribute, and do not reach `__getattr__`.
        setattr(self, name, attribute)
        return attribute


def lazy_regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Return a pattern like `re.compile` does, but delay compiling it until its first use."""
    return cast(re.Pattern[AnyStr], _LazyPattern(source, flags))
