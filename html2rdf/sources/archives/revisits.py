"""Revisit records: a crawler stores a body once, and later only says that it met it again."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from html2rdf.page import Source
from html2rdf.sources.archives.responses import Capture
from html2rdf.sources.notices import Notices

REPEAT = "a revisit that repeats an earlier capture"


class Revisit(NamedTuple):
    label: str
    key: str
    address: str
    record: str


class Revisits:
    """Those of one archive. No body is held for them: they are found by reading it again."""

    def __init__(self) -> None:
        self._waiting: dict[str, list[Revisit]] = {}
        """By the digest of the body."""
        self._is_resolving = False

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, digest: str, revisit: Revisit) -> None:
        if not self._is_resolving:
            self._waiting.setdefault(digest, []).append(revisit)

    def resolved(
        self, read_again: Callable[[], Iterator[Source]], notices: Notices
    ) -> Iterator[Source]:
        """A page for each address whose body was captured under another one."""
        self._is_resolving = True
        for source in read_again():
            if isinstance(source, Capture) and source.digest in self._waiting:
                for revisit in self._waiting.pop(source.digest):
                    if revisit.address == source.address:
                        notices.pass_over_capture(REPEAT, revisit.address)
                    else:
                        yield source._replace(**revisit._asdict())
                if not self._waiting:
                    return

    def count_unresolved(self, notices: Notices) -> None:
        for revisits in self._waiting.values():
            for revisit in revisits:
                notices.pass_over_capture("a revisit of a body stored elsewhere", revisit.address)
