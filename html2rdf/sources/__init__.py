"""From a run's inputs to its pages. One file for each kind of input."""

import os
from collections.abc import Iterable, Sequence, Sized
from itertools import chain

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options
from html2rdf.page import Page, Source
from html2rdf.sources.locations import Input, Inputs, each_input, is_url
from html2rdf.sources.notices import Notices
from html2rdf.sources.opening import Opener
from html2rdf.sources.supply import Needs, Supply

__all__ = ["Input", "Inputs", "Needs", "Supply", "open_inputs"]


def open_inputs(inputs: Inputs, options: Options, needs: Needs) -> Supply:
    """Raises `UsageError` before any page runs, unless the inputs themselves come lazily."""
    inputs = each_input(inputs)
    notices = Notices(needs.iri_of)
    sources, total = _sources(inputs, options, notices)
    # Inputs that come lazily may turn out to be URLs.
    has_urls = not isinstance(inputs, Sequence) or any(map(is_url, inputs))
    if not (has_urls or options.urls or options.sitemap or needs.follows_links or options.browser):
        return Supply(sources, total, notices)
    from html2rdf.sources.web.crawl import Crawl

    return Crawl(sources, total, notices, options, needs)


def _sources(
    inputs: Iterable[Input], options: Options, notices: Notices
) -> tuple[Iterable[Source], int | None]:
    owners = _Owners(options.base)
    groups: Iterable[Iterable[Source]] = Opener(options, notices).groups(inputs)
    if options.urls:
        from html2rdf.sources.web.urls import listed_in

        groups = chain(groups, [listed_in(os.fspath(options.urls))])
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


class _Owners:
    """Pages with one IRI would mix their resources."""

    def __init__(self, base: str | None) -> None:
        self.base = base
        self.labels: dict[str, str] = {}

    def claim(self, source: Source) -> Source:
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
