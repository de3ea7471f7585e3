"""The pages in a folder, or among the matches of a glob."""

import os
import re
from collections.abc import Iterator

from html2rdf.lazy_regex import lazy_regex
from html2rdf.page import Source, Unreadable
from html2rdf.sources.compression import head_of
from html2rdf.sources.files import File
from html2rdf.sources.kinds import PAGE_NAME, why_passed_over
from html2rdf.sources.naming import Root
from html2rdf.sources.notices import Notices

# What a site has many of. They are not opened to see whether they are pages. Nor are a state's
# databases, since closing a file gives up every lock that the process has on it.
_ASSET_NAME = lazy_regex(
    r"\.(?:css|[mc]?js|json|map|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|pdf|mp[34]|txt|md|xml"
    r"|xslt?|rss|vue|docx|xlsx|pptx|od[tsp]|jar|sqlite)$|^\.",
    re.I,
)


class Files:
    """Files under one folder. Only their names are held, so that a large corpus stays small."""

    def __init__(self, folder: str, root: Root, notices: Notices) -> None:
        self._folder, self._root, self._notices = os.path.join(folder, ""), root, notices
        self._prefix = f"{root.name_of(folder or '.')}/".lstrip("/")
        self._names: list[str] = []
        self._unreadable: list[Unreadable] = []

    def __len__(self) -> int:
        return len(self._names) + len(self._unreadable)

    def __iter__(self) -> Iterator[Source]:
        yield from self._unreadable
        for name in self._names:
            whole = self._prefix + name
            yield File(self._folder + name, whole, self._root.iri_of(whole))

    def sort(self) -> None:
        self._names = sorted(set(self._names))

    def add_file(self, path: str) -> None:
        self._names.append(self._relative(path))

    def add_folder(self, top: str) -> None:
        # Links are followed, but a folder that two ways lead to is read once.
        visited = set()
        for folder, subfolders, names in os.walk(top, onerror=self._report, followlinks=True):
            subfolders.sort(key=lambda name: (os.path.islink(os.path.join(folder, name)), name))
            if (real := os.path.realpath(folder)) in visited:
                subfolders.clear()
                continue
            visited.add(real)
            prefix = f"{self._relative(folder)}/".removeprefix("./")
            for name in sorted(names):
                if PAGE_NAME.search(name):
                    self._names.append(prefix + name)
                elif not prefix.startswith(".") and "/." not in prefix:
                    self.pass_over(os.path.join(folder, name))

    def pass_over(self, path: str) -> None:
        if _ASSET_NAME.search(name := os.path.basename(path)):
            return
        if reason := why_passed_over(name) or why_passed_over(name, head_of(path)):
            self._notices.pass_over("file", reason, path)

    def _report(self, error: OSError) -> None:
        reason = f"cannot be read: {error.strerror}"
        self._unreadable.append(
            Unreadable(error.filename, reason, key=error.filename, hides_pages=True)
        )

    def _relative(self, path: str) -> str:
        return os.path.relpath(path, self._folder or ".").replace(os.sep, "/")


def files_at(
    location: str, paths: list[str], root: Root | None, base: str | None, notices: Notices
) -> Files:
    """The pages of a folder at any depth, or those in `paths`, which a glob has matched."""
    folder = (
        location if os.path.isdir(location) else os.path.dirname(re.split(r"[*?[]", location)[0])
    )
    files = Files(folder, root or Root(folder, base), notices)
    for path in paths:
        if os.path.isdir(path):
            files.add_folder(path)
        elif is_wanted(path, location):
            files.add_file(path)
        else:
            files.pass_over(path)
    files.sort()
    return files


def is_wanted(path: str, location: str) -> bool:
    """A glob that says how names end is taken at its word."""
    return path == location or not location.endswith("*") or bool(PAGE_NAME.search(path))
