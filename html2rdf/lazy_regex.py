"""Our own regular expressions that most runs never use. Compiling one takes up to 0.3 ms."""

import re
from typing import Any, AnyStr, cast


class _Uncompiled:
    def __init__(self, source: Any, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self._source, self._flags), name))
        return found


def lazy_regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """`re.compile`, put off until one of the pattern's methods is first looked up."""
    return cast(re.Pattern[AnyStr], _Uncompiled(source, flags))
