"""The pages of a run, in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from html2rdf.page import Page, Source
from html2rdf.sources.tally import Tally


class Needs(NamedTuple):
    """What the pipeline asks of its sources."""

    follows_links: bool = False
    is_ready: Callable[[Page], bool] = lambda _: True
    """Whether a page that is still being rendered already has all that the rules look for."""
    stamp_of: Callable[[str], str | None] = lambda _: None
    """The stamp that the page with this key had in the last good run."""
    iri_of: Callable[[str], str | None] = lambda _: None
    """The IRI that it had then, even if it must be extracted again."""


class Supply:
    """Pages come in waves, since a crawl knows its next pages only when the last ones have run."""

    def __init__(self, sources: Iterable[Source], total: int | None, tally: Tally) -> None:
        self.sources = sources
        self.total = total
        """How many pages there are, if that is known beforehand."""
        self.tally = tally
        self.cut_short: str | None = None
        """After the waves: a sentence, if the default page cap left links unvisited."""
        self.from_cache = 0
        """How many pages the cache has answered for."""

    @property
    def warnings(self) -> list[str]:
        """After the waves: what was passed over."""
        return self.tally.warnings()

    def waves(self) -> Iterator[Iterable[Source]]:
        """Each wave is asked for only after every page of the last has been through `found`."""
        yield self.sources

    def found(self, page_iri: str, links: Sequence[str]) -> None:
        """Hear of the links that `follow` found in a page."""

    def close(self) -> None:
        """Let go of connections and browsers."""
