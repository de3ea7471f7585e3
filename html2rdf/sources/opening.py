"""Turning each input into its pages."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options, absolute_iri
from html2rdf.page import Page, Source
from html2rdf.sources.compression import head_of
from html2rdf.sources.files import File
from html2rdf.sources.folders import Files, files_at, is_wanted
from html2rdf.sources.kinds import PAGE_NAME, ArchiveKind, archive_kind
from html2rdf.sources.locations import STANDARD_INPUT, Input, is_url, path_of, paths_at
from html2rdf.sources.naming import Root, given_root, root_of
from html2rdf.sources.notices import Notices


class Opener:
    """Gives a group of pages for each input. A group has a length if it is known beforehand."""

    def __init__(self, options: Options, notices: Notices) -> None:
        self._options, self._notices = options, notices

    def groups(self, inputs: Iterable[Input]) -> Iterator[Iterable[Source]]:
        if isinstance(inputs, Sequence):
            yield from self._together(inputs)
            return
        rest = iter(inputs)
        for given in rest:
            # A file's IRI depends on the folder that holds it and all the files after it.
            if self._options.base and not self._root and self._is_page_file(given):
                yield from self._together([given, *rest])
            else:
                yield from self._together([given])

    @cached_property
    def _root(self) -> Root | None:
        return given_root(self._options)

    def _together(self, inputs: Sequence[Input]) -> Iterator[Iterable[Source]]:
        paths = [path_of(given) if self._is_page_file(given) else None for given in inputs]
        named = [path for path in paths if path]
        root = root_of(named, self._options) if named else None
        for given, path in zip(inputs, paths, strict=True):
            if path and root:
                yield [File(path, name := root.name_of(path), root.iri_of(name))]
            else:
                yield self._open(given)

    def _is_page_file(self, given: Input) -> bool:
        path = path_of(given)
        return not self._options.column and bool(
            path and os.path.isfile(path) and not archive_at(path)
        )

    def _open(self, given: Input) -> Iterable[Source]:
        if isinstance(given, Page):
            iri = absolute_iri(given.iri, "a Page's iri") if given.iri else None
            return [replace(given, iri=iri, key=iri or given.name or "")]
        if is_url(given):
            from html2rdf.sources.web.urls import listed

            return [listed(str(given))]
        location = path_of(given)
        paths = [STANDARD_INPUT] if location is None else paths_at(location)
        if self._options.column:
            from html2rdf.sources.feeds import feed_rows

            return feed_rows(paths, self._options)
        if location is None or (paths == [location] and _is_pipe(location)):
            from html2rdf.sources.pipes import piped

            return piped(paths[0], self._options, self._notices)
        return self._stored(location, paths)

    def _stored(self, location: str, paths: list[str]) -> Iterable[Source]:
        # Opening each match of `*.html` here would take as long as reading the pages.
        archives = {
            path: kind
            for path in paths
            if (path == location or not PAGE_NAME.search(path))
            and is_wanted(path, location)
            and (kind := archive_at(path))
        }
        others = [path for path in paths if path not in archives]
        files: Sequence[Source] | Files = ()
        if others:
            files = files_at(location, others, self._root, self._options.base, self._notices)
        if archives:
            from html2rdf.sources.archives import archive_pages

            pages = (archive_pages(*one, self._options, self._notices) for one in archives.items())
            return chain(files, chain.from_iterable(pages))
        if not files:
            what = (
                f"{printable(location)}: holds no pages (.html, .htm, .xhtml or .mhtml, also .gz)"
            )
            raise UsageError("; ".join([what, *self._notices.warnings()]))
        return files


def archive_at(path: str) -> ArchiveKind | None:
    return None if os.path.isdir(path) else archive_kind(head_of(path), path)


def _is_pipe(path: str) -> bool:
    return not os.path.isfile(path) and not os.path.isdir(path)
