"""The stream of pages that a run reads from its inputs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from html2rdf.page import HTML_ONLY, Accept, Page, Source
from html2rdf.sources.navigation import BrowseStep, PageValues, Paging
from html2rdf.sources.notices import Notices

_Value = TypeVar("_Value")


class Needs(NamedTuple):
    """The facts about a pipeline and a state that decide how pages are found and fetched."""

    follows_links: bool = False
    is_ready: Callable[[Page], bool] = lambda _: True
    """Says whether a page that a browser is still rendering has all that the rules look for."""
    stamp_of: Callable[[str], str | None] = lambda _: None
    """Takes a page's key, and returns the stamp that the page had in the last good run."""
    iri_of: Callable[[str], str | None] = lambda _: None
    """Takes a page's key, and returns the IRI that the page had in the last good run."""
    accept: Accept = HTML_ONLY
    """The kinds of document to take from folders, archives and links."""
    paging: Paging | None = None
    browse: tuple[BrowseStep, ...] = ()
    values_of: Callable[[Page], PageValues] = lambda _: {}
    """Runs the pipeline on a page, and returns what it finds. It may raise `PageError`."""


class Supply:
    """The pages of a run, in order. Iterate over it, or use `process` to work on many at once.

    Pages come in levels, since a crawl knows its next pages only when the earlier ones have run.
    Without a crawl there is one level.
    """

    def __init__(self, sources: Iterable[Source], total: int | None, notices: Notices) -> None:
        self.sources = sources
        self.total = total
        """How many pages there are, if that is known beforehand."""
        self.notices = notices
        self.cut_short: str | None = None
        """After the last page: a sentence that says so, if the default page limit ended a crawl."""
        self.hit_page_cap = False
        """After the last page: True if the page limit left any link or sitemap entry unread."""
        self.from_cache = 0
        """How many pages have come from the HTTP cache."""

    def process(self, work: Callable[[Iterable[Source]], Iterable[_Value]]) -> Iterator[_Value]:
        """Call `work` with the pages of each level in turn, and yield everything that it yields.

        `work` may read ahead within a level. A page's links are followed if the caller passes them
        to `found` before it asks for the next value.
        """
        for level in self.levels():
            yield from work(level)

    def __iter__(self) -> Iterator[Source]:
        return self.process(iter)

    @property
    def warnings(self) -> list[str]:
        """The warnings about files, captures and links that were skipped so far."""
        return self.notices.warnings()

    @property
    def withheld(self) -> Mapping[str, str]:
        """By page key: why a page that the state knows was skipped, though it is not gone."""
        return self.notices.withheld

    def levels(self) -> Iterator[Iterable[Source]]:
        """Yield the pages of each level. A crawl overrides this, and only `process` calls it."""
        yield self.sources

    def found(self, page_iri: str, links: Sequence[str]) -> None:
        """Take the links that `follow` found in a page. A crawl reads them in its next level."""

    def close(self) -> None:
        """Close any connections and browsers."""
