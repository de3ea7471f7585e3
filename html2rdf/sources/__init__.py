"""Turning a run's inputs, such as folders, archives and URLs, into a stream of pages."""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence, Sized
from contextlib import closing
from itertools import chain

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options
from html2rdf.page import Accept, Page, Source
from html2rdf.sources.locations import Input, Inputs, each_input, is_url
from html2rdf.sources.notices import Notices
from html2rdf.sources.opening import Opener
from html2rdf.sources.supply import Needs, Supply

__all__ = ["Input", "Inputs", "Needs", "Supply", "each_source", "open_inputs"]


def open_inputs(inputs: Inputs, options: Options, needs: Needs) -> Supply:
    """Return the pages of some inputs, which the caller must close.

    A wrong input raises `UsageError` here, before any page runs, unless `inputs` is an iterator.
    """
    if needs.browse and not options.browser:
        raise UsageError("the pipeline has `browse`, which needs a browser; add --browser")
    inputs = each_input(inputs)
    notices = Notices(needs.iri_of)
    sources, total = _sources(inputs, options, needs.accept, notices)
    sources = chain(sources, _revisited_pages(notices, needs))
    # Inputs that come lazily may turn out to be URLs.
    has_urls = not isinstance(inputs, Sequence) or any(map(is_url, inputs))
    if not (has_urls or options.urls or options.sitemap or needs.follows_links or options.browser):
        return Supply(sources, total, notices)
    from html2rdf.sources.web.crawl import Crawl

    return Crawl(sources, total, notices, options, needs)


def each_source(
    inputs: Inputs, options: Options, needs: Needs, warnings: list[str]
) -> Generator[Source, None, None]:
    """Yield the pages of some inputs, with no link followed. At the end, add to `warnings`."""
    needs = needs._replace(follows_links=False, paging=None)
    with closing(open_inputs(inputs, options, needs)) as supply:
        yield from supply
        warnings += supply.warnings


def _sources(
    inputs: Iterable[Input], options: Options, accept: Accept, notices: Notices
) -> tuple[Iterable[Source], int | None]:
    """Return the pages that the inputs name, and their number if that is known without reading."""
    owners = _Owners(options.base)
    groups: Iterable[Iterable[Source]] = Opener(options, accept, notices).groups(inputs)
    if options.urls:
        from html2rdf.sources.web.urls import read_url_list

        groups = chain(groups, [read_url_list(os.fspath(options.urls))])
    if not isinstance(inputs, Sequence):
        return map(owners.claim, chain.from_iterable(groups)), None
    if not (groups := list(groups)) and not options.sitemap:
        raise UsageError("there are no inputs")
    sizes = [len(group) for group in groups if isinstance(group, Sized)]
    if len(groups) > 1:
        groups = [
            [*map(owners.claim, group)] if isinstance(group, Sized) else map(owners.claim, group)
            for group in groups
        ]
    return chain.from_iterable(groups), sum(sizes) if len(sizes) == len(groups) else None


def _revisited_pages(notices: Notices, needs: Needs) -> Iterator[Source]:
    """Yield the pages of a state that the revisits in WARC files show to be unchanged."""
    if notices.revisits:
        from html2rdf.sources.archives.revisits import unchanged_pages

        yield from unchanged_pages(notices, needs.stamp_of)


class _Owners:
    """Refuses a second input with the IRI of an earlier one, as their resources would mix."""

    def __init__(self, base: str | None) -> None:
        self.base = base
        self.labels: dict[str, str] = {}

    def claim(self, source: Source) -> Source:
        """Record a page's IRI and return the page. Raises `UsageError` if the IRI is taken."""
        iri = source.iri or (self.base if isinstance(source, Page) else None)
        if iri is None or (isinstance(source, Page) and source.variant):
            return source
        if iri in self.labels:
            first, second = printable(self.labels[iri]), printable(source.label)
            raise UsageError(
                f"{first} and {second} would both be <{iri}>; "
                "give each input once, or give the folder that holds both"
            )
        self.labels[iri] = source.label
        return source
