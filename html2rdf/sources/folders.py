"""Finds the page files in a folder, or among the matches of a glob pattern."""

import os
import re
from collections.abc import Iterator

from html2rdf.lazy_regex import lazy_regex
from html2rdf.page import Accept, Source, Unreadable
from html2rdf.sources.compression import read_head
from html2rdf.sources.files import File
from html2rdf.sources.kinds import is_page_name, reason_to_warn
from html2rdf.sources.naming import Root
from html2rdf.sources.notices import Notices

# A site has many such files, so they are not opened to see whether they are pages. The SQLite
# files of `--state` must not be opened either: closing a file releases every lock that the process
# holds on that file.
_ASSET_NAME = lazy_regex(
    r"\.(?:css|[mc]?js|json|map|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|pdf|mp[34]|txt|md|xml"
    r"|xslt?|rss|vue|docx|xlsx|pptx|od[tsp]|jar|sqlite)$|^\.",
    re.I,
)


class FileList:
    """The page files below one folder. Iterating over the list yields a `File` for each.

    Only the relative paths are stored, so a very large folder needs little memory.
    """

    def __init__(self, folder: str, root: Root, accept: Accept, notices: Notices) -> None:
        self._accept = accept
        self._folder = os.path.join(folder, "")
        self._root = root
        self._notices = notices
        self._folder_from_root = f"{root.name_of(folder or '.')}/".lstrip("/")
        self._relative_paths: list[str] = []
        self._unreadable_folders: list[Unreadable] = []

    def __len__(self) -> int:
        return len(self._relative_paths) + len(self._unreadable_folders)

    def __iter__(self) -> Iterator[Source]:
        yield from self._unreadable_folders
        for path in self._relative_paths:
            name = self._folder_from_root + path
            yield File(self._folder + path, name, self._root.iri_of(name))

    def sort(self) -> None:
        """Sort the files by path, and remove duplicates."""
        self._relative_paths = sorted(set(self._relative_paths))

    def add_file(self, path: str) -> None:
        """Add one file to the list, whatever its extension is."""
        self._relative_paths.append(self._relative_path(path))

    def add_folder(self, top: str) -> None:
        """Add every file with a page's extension, such as `.html`, at any depth below `top`.

        Symbolic links are followed, but a folder that several paths lead to is read only once.
        """
        visited = set()
        for folder, subfolders, names in os.walk(top, onerror=self._add_error, followlinks=True):
            subfolders.sort(key=lambda name: (os.path.islink(os.path.join(folder, name)), name))
            real_path = os.path.realpath(folder)
            if real_path in visited:
                subfolders.clear()
                continue
            visited.add(real_path)
            prefix = f"{self._relative_path(folder)}/".removeprefix("./")
            is_hidden = prefix.startswith(".") or "/." in prefix
            for name in sorted(names):
                if is_page_name(name, self._accept):
                    self._relative_paths.append(prefix + name)
                elif not is_hidden:
                    self.skip_file(os.path.join(folder, name))

    def skip_file(self, path: str) -> None:
        """Leave a file out of the list, with a warning if it looks like a page or an archive."""
        name = os.path.basename(path)
        if _ASSET_NAME.search(name):
            return
        # The file is opened only if its name alone is no reason to warn.
        if reason := reason_to_warn(name) or reason_to_warn(name, read_head(path)):
            self._notices.pass_over("file", reason, path)

    def _add_error(self, error: OSError) -> None:
        reason = f"cannot be read: {error.strerror}"
        self._unreadable_folders.append(
            Unreadable(error.filename, reason, key=error.filename, hides_pages=True)
        )

    def _relative_path(self, path: str) -> str:
        return os.path.relpath(path, self._folder or ".").replace(os.sep, "/")


def find_files(
    location: str,
    paths: list[str],
    root: Root | None,
    base: str | None,
    accept: Accept,
    notices: Notices,
) -> FileList:
    """Return the sorted list of page files for an input that is a folder or a glob pattern.

    `location` is the input as the user wrote it, and `paths` are the files and folders it matches.
    """
    if os.path.isdir(location):
        folder = location
    else:
        before_first_wildcard = re.split(r"[*?[]", location)[0]
        folder = os.path.dirname(before_first_wildcard)
    files = FileList(folder, root or Root(folder, base), accept, notices)
    for path in paths:
        if os.path.isdir(path):
            files.add_folder(path)
        elif is_wanted(path, location, accept):
            files.add_file(path)
        else:
            files.skip_file(path)
    files.sort()
    return files


def is_wanted(path: str, location: str, accept: Accept) -> bool:
    """Return whether a file that the glob pattern `location` matched should be read.

    A pattern that ends in `*` selects only files with a page's extension, such as `.html`.
    Any other pattern, such as `*.php`, selects every file that it matches.
    """
    return path == location or not location.endswith("*") or is_page_name(path, accept)
