"""From a run's inputs to its pages. One file for each kind of input."""

import os
from collections.abc import Iterable, Sequence, Sized
from dataclasses import replace
from itertools import chain

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options, absolute_iri
from html2rdf.page import Page, Source
from html2rdf.sources.files import files_at, standard_input
from html2rdf.sources.locations import (
    STANDARD_INPUT,
    Input,
    Inputs,
    each_input,
    is_url,
    path_of,
    paths_at,
)
from html2rdf.sources.supply import Needs, Supply

__all__ = ["Input", "Inputs", "Needs", "Supply", "open_inputs"]

_ARCHIVE_SUFFIXES = (".warc", ".warc.gz", ".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")


def open_inputs(inputs: Inputs, options: Options, needs: Needs) -> Supply:
    """Raises `UsageError` before any page runs, unless the inputs themselves come lazily."""
    inputs = each_input(inputs)
    sources, total = _sources(inputs, options)
    # Inputs that come lazily may turn out to be URLs.
    has_urls = options.urls or not isinstance(inputs, Sequence) or any(map(is_url, inputs))
    if not (has_urls or needs.follows_links or options.browser):
        return Supply(sources, total)
    from html2rdf.sources.web.crawl import Crawl

    return Crawl(sources, total, options, needs)


def _sources(inputs: Iterable[Input], options: Options) -> tuple[Iterable[Source], int | None]:
    owners = _Owners(options.base)
    groups: Iterable[Iterable[Source]] = (_open(given, options) for given in inputs)
    if options.urls:
        from html2rdf.sources.web.urls import listed_in

        groups = chain(groups, [listed_in(os.fspath(options.urls))])
    if not isinstance(inputs, Sequence):
        return map(owners.claim, chain.from_iterable(groups)), None
    if not (groups := list(groups)):
        raise UsageError("there are no inputs")
    sizes = [len(group) for group in groups if isinstance(group, Sized)]
    if len(groups) > 1:
        groups = [
            [*map(owners.claim, group)] if isinstance(group, Sized) else map(owners.claim, group)
            for group in groups
        ]
    return chain.from_iterable(groups), sum(sizes) if len(sizes) == len(groups) else None


def _open(given: Input, options: Options) -> Iterable[Source]:
    if isinstance(given, Page):
        iri = absolute_iri(given.iri, "a Page's iri") if given.iri else None
        return [replace(given, iri=iri, key=iri or given.name or "")]
    if is_url(given):
        from html2rdf.sources.web.urls import listed

        return [listed(str(given))]
    location = path_of(given)
    if options.column:
        from html2rdf.sources.feeds import feed_rows

        return feed_rows([STANDARD_INPUT] if location is None else paths_at(location), options)
    if location is None:
        return [standard_input(options.size_limit_in_bytes)]
    if location.lower().endswith(_ARCHIVE_SUFFIXES) and not os.path.isdir(location):
        from html2rdf.sources.archives import archive_pages

        return chain.from_iterable([archive_pages(path, options) for path in paths_at(location)])
    return files_at(location, options.base)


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
