"""Which of the last run's pages are missing from this one without being gone."""

from collections.abc import Iterator
from typing import Any

from html2rdf.page import Unreadable
from html2rdf.runner.state.shelf import Shelf


class Missing:
    """A failure such as a damaged archive may hide any page, so then none counts as gone.

    But one that the last good run met too can hide only the pages that were missing then.
    Otherwise a sitemap that stays broken would stop all removals for good.
    """

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._is_met = bytearray(shelf.last_old + 1)
        self._last = shelf.last_run("missing") or {"failures": [], "hidden": []}
        self._failures: dict[str, str] = {}
        """The label of each, by its name."""
        self._hidden: list[int] = []

    def meet(self, id: int) -> None:
        self._is_met[id] = True

    def is_met(self, id: int) -> bool:
        return bool(self._is_met[id])

    def add_failure(self, source: Unreadable) -> None:
        """What gave some of its pages has no key, since it may give fewer the next time."""
        self._failures.setdefault(source.row.variant if source.row else source.key, source.label)

    def hidden(self) -> Iterator[tuple[int, str]]:
        """Once all pages are met: each row that may be hidden, and the label of a failure."""
        if not self._failures:
            return
        lasting = set(self._last["failures"])
        new = [label for name, label in self._failures.items() if name not in lasting]
        label = (new or list(self._failures.values()))[0]
        ids = self._shelf.old_ids() if new else self._last["hidden"]
        self._hidden = [id for id in ids if not self._is_met[id]]
        yield from ((id, label) for id in self._hidden)

    def as_json(self) -> Any:
        return {"failures": [name for name in self._failures if name], "hidden": self._hidden}
