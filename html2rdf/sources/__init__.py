"""From a run's inputs to its pages. One file for each kind of input."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from itertools import chain
from typing import TypeAlias

from html2rdf.errors import UsageError, printable
from html2rdf.options import Location, Options, absolute_iri
from html2rdf.page import Page, Source
from html2rdf.sources.files import files_at, standard_input
from html2rdf.sources.supply import Needs, Supply

__all__ = ["Input", "Inputs", "Needs", "Supply", "open_inputs"]

Input: TypeAlias = Location | Page
Inputs: TypeAlias = Input | Iterable[Input]

_URL = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]+://")
_ARCHIVE_SUFFIXES = (".warc", ".warc.gz", ".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")


def open_inputs(inputs: Inputs, options: Options, needs: Needs) -> Supply:
    """Raises `UsageError` before any page runs, unless the inputs themselves come lazily."""
    if isinstance(inputs, str | bytes | os.PathLike | Page) or not isinstance(inputs, Iterable):
        inputs = [inputs]
    sources, total = _sources(inputs, options)
    # Inputs that come lazily may turn out to be URLs.
    has_urls = options.urls or not isinstance(inputs, Sequence) or any(map(_is_url, inputs))
    if not (has_urls or needs.follows_links or options.browser):
        return Supply(sources, total)
    from html2rdf.sources.web.crawl import Crawl

    return Crawl(sources, total, options, needs)


def _sources(inputs: Iterable[Input], options: Options) -> tuple[Iterable[Source], int | None]:
    owners = _Owners(options.base)
    listed: list[Iterable[Source]] = []
    if options.urls:
        from html2rdf.sources.web.urls import listed_in

        listed.append(listed_in(os.fspath(options.urls)))
    if not isinstance(inputs, Sequence):
        opened = chain((_open(given, options) for given in inputs), listed)
        return owners.claiming(chain.from_iterable(opened)), None
    groups = [_open(given, options) for given in inputs] + listed
    if not groups:
        raise UsageError("there are no inputs")
    sizes = [len(group) for group in groups if isinstance(group, Sized)]
    if len(groups) > 1:
        for at, group in enumerate(groups):
            if isinstance(group, Sized):
                for source in group:
                    owners.claim(source)
            else:
                groups[at] = owners.claiming(group)
    return chain.from_iterable(groups), sum(sizes) if len(sizes) == len(groups) else None


def _is_url(given: Input) -> bool:
    return isinstance(given, str) and bool(_URL.match(given))


def _open(given: Input, options: Options) -> Iterable[Source]:
    if isinstance(given, Page):
        return [replace(given, iri=absolute_iri(given.iri, "a Page's iri")) if given.iri else given]
    if not isinstance(given, str | os.PathLike):
        raise UsageError("an input is a location; for markup, pass html2rdf.Page(markup)")
    location = os.fspath(given)
    if _is_url(given):
        from html2rdf.sources.web.urls import listed

        return [listed(location)]
    if options.column:
        from html2rdf.sources.feeds import feed_rows

        return feed_rows(location, options)
    if location == "-":
        return [standard_input(options.size_limit_in_bytes)]
    if archives := _archives_at(location):
        from html2rdf.sources.archives import archive_pages

        if len(archives) == 1:
            return archive_pages(archives[0], options)
        return chain.from_iterable(archive_pages(path, options) for path in archives)
    return files_at(location, options.base)


def _archives_at(location: str) -> list[str]:
    if not location.lower().endswith(_ARCHIVE_SUFFIXES):
        return []
    paths = [location] if os.path.exists(location) else glob.glob(location, recursive=True)
    return sorted(path for path in paths if not os.path.isdir(path))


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

    def claiming(self, sources: Iterable[Source]) -> Iterator[Source]:
        return map(self.claim, sources)
