"""Opens each input of a run with the right reader: file, folder, archive, feed, pipe or URL."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options, absolute_iri
from html2rdf.page import Accept, Page, Source
from html2rdf.sources.compression import read_head
from html2rdf.sources.files import File
from html2rdf.sources.folders import FileList, find_files, is_wanted
from html2rdf.sources.kinds import ArchiveKind, archive_kind, is_page_name
from html2rdf.sources.locations import STANDARD_INPUT, Input, is_url, path_of, paths_at
from html2rdf.sources.naming import Root, root_for_files, root_from_options
from html2rdf.sources.notices import Notices

_EXTENSIONS = {"html": ".html, .htm, .xhtml or .mhtml", "json": ".json"}


class Opener:
    """Turns the inputs of a run, such as paths, globs and URLs, into the pages that they hold."""

    def __init__(self, options: Options, accept: Accept, notices: Notices) -> None:
        self._accept = accept
        self._options = options
        self._notices = notices

    def groups(self, inputs: Iterable[Input]) -> Iterator[Iterable[Source]]:
        """Yield one iterable of pages for each input, in order.

        The iterable supports `len` if its number of pages is known before reading, as for a folder.
        """
        if isinstance(inputs, Sequence):
            yield from self._open_together(inputs)
            return
        remaining = iter(inputs)
        for given in remaining:
            if self._options.base and not self._root and self._is_page_file(given):
                # The file's IRI is relative to the folder that holds it and all the later files,
                # so the remaining inputs cannot stay lazy.
                yield from self._open_together([given, *remaining])
            else:
                yield from self._open_together([given])

    @cached_property
    def _root(self) -> Root | None:
        return root_from_options(self._options)

    def _open_together(self, inputs: Sequence[Input]) -> Iterator[Iterable[Source]]:
        """Yield the pages of each input. The inputs that are single files share one root folder."""
        paths = [path_of(given) if self._is_page_file(given) else None for given in inputs]
        file_paths = [path for path in paths if path]
        root = root_for_files(file_paths, self._options) if file_paths else None
        for given, path in zip(inputs, paths, strict=True):
            if path and root:
                name = root.name_of(path)
                yield [File(path, name, root.iri_of(name))]
            else:
                yield self._open(given)

    def _is_page_file(self, given: Input) -> bool:
        """Return whether an input is a regular file with one page, not an archive or a feed."""
        path = path_of(given)
        if self._options.column or not path:
            return False
        return os.path.isfile(path) and not archive_kind_of_file(path)

    def _open(self, given: Input) -> Iterable[Source]:
        """Return the pages of any input other than a regular file that holds one page."""
        if isinstance(given, Page):
            iri = absolute_iri(given.iri, "a Page's iri") if given.iri else None
            return [replace(given, iri=iri, key=iri or given.name or "")]
        if is_url(given):
            from html2rdf.sources.web.urls import parse_input_url

            return [parse_input_url(str(given))]
        location = path_of(given)
        paths = [STANDARD_INPUT] if location is None else self._paths_at(location)
        if self._options.column:
            from html2rdf.sources.feeds import feed_pages

            return feed_pages(paths, self._options)
        if location is None or (paths == [location] and _is_pipe(location)):
            from html2rdf.sources.pipes import pipe_pages

            return pipe_pages(paths[0], self._options, self._accept, self._notices)
        return self._open_paths(location, paths)

    def _paths_at(self, location: str) -> list[str]:
        """Return the paths that a location names. The error shows no part of a secret header."""
        try:
            return paths_at(location)
        except UsageError:
            # Without quotes, the shell makes an input of the value in `--header Cookie: id=7`.
            if any(header.endswith(":") for header in self._options.header):
                raise UsageError(
                    "an input was not found, and a --header has no value; "
                    "put the header in quotes, as in --header 'Name: value'"
                ) from None
            raise

    def _open_paths(self, location: str, paths: list[str]) -> Iterable[Source]:
        """Return the pages in the files, folders and archives that one path or glob has matched."""
        # A glob's matches that are named like pages are not checked for being archives. Opening
        # each match of `*.html` here would take as long as reading the pages.
        archives = {
            path: kind
            for path in paths
            if (path == location or not is_page_name(path, self._accept))
            and is_wanted(path, location, self._accept)
            and (kind := archive_kind_of_file(path))
        }
        other_paths = [path for path in paths if path not in archives]
        files: Sequence[Source] | FileList = ()
        if other_paths:
            files = find_files(
                location, other_paths, self._root, self._options.base, self._accept, self._notices
            )
        if archives:
            from html2rdf.sources.archives import archive_pages

            pages_by_archive = (
                archive_pages(path, kind, self._options, self._accept, self._notices)
                for path, kind in archives.items()
            )
            return chain(files, chain.from_iterable(pages_by_archive))
        if not files:
            extensions = " or ".join(_EXTENSIONS[kind] for kind in self._accept)
            message = f"{printable(location)}: holds no pages ({extensions}, also .gz)"
            raise UsageError("; ".join([message, *self._notices.warnings()]))
        return files


def archive_kind_of_file(path: str) -> ArchiveKind | None:
    """Return "warc", "zip" or "tar" if the file at `path` is such an archive, and else None."""
    return None if os.path.isdir(path) else archive_kind(read_head(path), path)


def _is_pipe(path: str) -> bool:
    return not os.path.isfile(path) and not os.path.isdir(path)
