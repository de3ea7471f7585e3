"""Computes the name and the IRI of an input file, from its path below a root folder.

Neither depends on how the user wrote the path: `site/a.html` and `./site/a.html` are the same.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from html2rdf import iris
from html2rdf.errors import UsageError, printable
from html2rdf.options import Options


def iri_under(base: str, name: str) -> str:
    """Append a file's relative path, percent-encoded, to a base IRI.

    `https://example.org/site` and `a b.html` become `https://example.org/site/a%20b.html`.
    """
    separator = "" if base.endswith(("/", "#", ":", "=")) else "/"
    return f"{base}{separator}{iris.encode_path(name)}"


class Root:
    """The folder that the names of input files are relative to, and the base IRI of that folder."""

    def __init__(self, folder: str, base: str | None) -> None:
        self._folder = os.path.join(os.path.abspath(folder), "")
        self.base = base or Path(self._folder).as_uri()

    def name_of(self, path: str) -> str:
        """Return the path of a file or folder relative to the root folder, with `/` separators.

        The name of the root folder itself is "". A path outside the root raises `UsageError`.
        """
        for resolve in (os.path.abspath, os.path.realpath):
            folder = os.path.join(resolve(self._folder), "")
            full_path = resolve(path)
            if os.path.join(full_path, "").startswith(folder):
                return full_path[len(folder) :].replace(os.sep, "/")
        raise UsageError(f"{printable(path)} is not in --root {printable(self._folder)}")

    def iri_of(self, name: str) -> str:
        """Return the IRI of the file whose path relative to the root folder is `name`."""
        return iri_under(self.base, name)


class _SingleFileRoot(Root):
    """The root for a run on one file, when `--base` is already the full IRI of that file."""

    def iri_of(self, name: str) -> str:
        return self.base


def root_from_options(options: Options) -> Root | None:
    """Return the root folder that the user set with `--root`, or None if the option is not set."""
    if options.root is None:
        return None
    folder = os.fspath(options.root)
    if not os.path.isdir(folder):
        raise UsageError(f"--root {printable(folder)}: no such folder")
    return Root(folder, options.base)


def root_for_files(paths: Sequence[str], options: Options) -> Root:
    """Return the root folder for files that the user listed one by one.

    The root is `--root` if that is set, and otherwise the deepest folder that holds all the files.
    """
    folders = list({os.path.dirname(os.path.abspath(path)) for path in paths})
    try:
        root = root_from_options(options) or Root(os.path.commonpath(folders), options.base)
    except ValueError:
        raise UsageError("the files are on different drives; give their folders instead") from None
    if len(paths) > 1 or not options.base:
        return root
    path, folder = paths[0], folders[0]
    if unquote(options.base).endswith(f"/{os.path.basename(path)}"):
        return _SingleFileRoot(os.fspath(options.root or folder), options.base)
    if options.store and options.root is None and not os.path.samefile(folder, "."):
        raise UsageError(
            f"{printable(path)} would be <{root.iri_of(root.name_of(path))}>, which may "
            "be another page's graph; name the folder that --base stands for with --root"
        )
    return root
