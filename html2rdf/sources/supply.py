"""The pages of a run, in order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from html2rdf.page import Page, Source
from html2rdf.sources.notices import Notices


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

    def __init__(self, sources: Iterable[Source], total: int | None, notices: Notices) -> None:
        self.sources = sources
        self.total = total
        """How many pages there are, if that is known beforehand."""
        self.notices = notices
        self.cut_short: str | None = None
        """After the waves: a sentence, if the default page cap left links unvisited."""
        self.from_cache = 0
        """How many pages the cache has answered for."""

    @property
    def warnings(self) -> list[str]:
        """After the waves: what was passed over."""
        return self.notices.warnings()

    @property
    def withheld(self) -> Mapping[str, str]:
        """After the waves, by key: why a page that a state has, and is not gone, was not given."""
        return self.notices.withheld

    def levels(self) -> Iterator[Iterable[Source]]:
        """Each wave is asked for only after every page of the last has been through `found`."""
        yield self.sources

    def found(self, page_iri: str, links: Sequence[str]) -> None:
        """Hear of the links that `follow` found in a page."""

    def close(self) -> None:
        """Let go of connections and browsers."""
