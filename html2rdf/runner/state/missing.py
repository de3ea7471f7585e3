"""Finding the pages of the last good run that this run did not reach, but which may not be gone."""

from collections.abc import Iterator
from typing import Any

from html2rdf.page import Unreadable
from html2rdf.runner.state.result_store import ResultStore


class MissingPages:
    """Tracks which stored pages a run has reached, and which failures may have hidden the others.

    A new failure, such as a damaged archive, may hide any page, so then no page counts as gone.
    If a sitemap fails on several runs in a row, only the pages missing since its first failure are
    kept. Otherwise a sitemap that stays broken would stop all removals for ever.
    """

    def __init__(self, results: ResultStore) -> None:
        self._results = results
        self._was_reached = bytearray(results.last_old_id + 1)
        self._last_run = results.last_run("missing") or {"failures": [], "hidden": []}
        self._failures: dict[str, str] = {}
        """The label of each input that failed in this run and may hide pages, by its key."""
        self._hidden: list[int] = []

    def mark_reached(self, id: int) -> None:
        """Record that this run has reached the stored page with this id."""
        self._was_reached[id] = True

    def was_reached(self, id: int) -> bool:
        """Return whether this run has reached the stored page with this id."""
        return bool(self._was_reached[id])

    def add_failure(self, source: Unreadable) -> None:
        """Record the failure of an input that lists pages, such as a folder or a sitemap.

        An input that failed midway has no key, so its failure always counts as a new one.
        """
        self._failures.setdefault(source.row.variant if source.row else source.key, source.label)

    def hidden(self) -> Iterator[tuple[int, str]]:
        """Yield the id of each stored page that may be hidden, with the label of the failure."""
        if not self._failures:
            return
        lasting = set(self._last_run["failures"])
        new = [label for key, label in self._failures.items() if key not in lasting]
        label = (new or list(self._failures.values()))[0]
        ids = self._results.old_ids() if new else self._last_run["hidden"]
        self._hidden = [id for id in ids if not self._was_reached[id]]
        yield from ((id, label) for id in self._hidden)

    def as_json(self) -> Any:
        """Return this run's failures and the pages that they hid, for the next run to read."""
        return {"failures": [key for key in self._failures if key], "hidden": self._hidden}
