"""The interface between the driver of a run and the two places where pages can be extracted."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeAlias

from html2rdf.report import Report
from html2rdf.runner.checks.baselines import History

Progress: TypeAlias = Callable[[int, int | None], None]
"""A callback that gets the number of pages that are done, and the total if that is known."""
TakeTriples: TypeAlias = Callable[[str, bytes], None]
"""A callback that gets a page's name in messages, and the page's N-Triples."""


class Execution(Protocol):
    """Extracts the pages of one run, on this machine or on a cluster, and stages the outputs.

    It is made by a context manager. The staged outputs replace the old ones only if the `with`
    block ends without an exception.
    """

    history: History
    """The earlier good runs to compare this run with. It is empty if nothing remembers them."""
    replaces_data: bool
    """True if the run's outputs would replace data that is there already."""
    last_output: str | None
    """The path of the file or the folder of parts that the run would replace, if it holds data."""
    cut_short: str | None
    """After `extract`: a sentence that says so, if a crawl stopped at the default page limit."""

    def extract(
        self, progress: Progress | None, take_triples: TakeTriples | None
    ) -> Iterator[Report]:
        """Extract every page, and yield reports on consecutive pages in the order of the inputs."""

    def check_destination(self) -> None:
        """After `extract`: raise `RunError` if the outputs would erase another pipeline's data."""

    def finish(self) -> None:
        """Complete the staged outputs and update the store. Only a run that passed gets here."""
