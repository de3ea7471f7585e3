"""The name and the IRI of a file, which must not depend on how it was given."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from html2rdf import iris
from html2rdf.errors import UsageError, printable
from html2rdf.options import Options


def iri_under(base: str, name: str) -> str:
    separator = "" if base.endswith(("/", "#", ":", "=")) else "/"
    return f"{base}{separator}{iris.encode_path(name)}"


class Root:
    """The folder that files are named from."""

    def __init__(self, folder: str, base: str | None) -> None:
        self._folder = os.path.join(os.path.abspath(folder), "")
        self.base = base or Path(self._folder).as_uri()

    def name_of(self, path: str) -> str:
        """Of a file, or of a folder, which is "" for the root itself."""
        for resolve in (os.path.abspath, os.path.realpath):
            folder, whole = os.path.join(resolve(self._folder), ""), resolve(path)
            if os.path.join(whole, "").startswith(folder):
                return whole[len(folder) :].replace(os.sep, "/")
        raise UsageError(f"{printable(path)} is not in --root {printable(self._folder)}")

    def iri_of(self, name: str) -> str:
        return iri_under(self.base, name)


class _OwnAddress(Root):
    """`--base` is the address of the one file."""

    def iri_of(self, name: str) -> str:
        return self.base


def given_root(options: Options) -> Root | None:
    if options.root is None:
        return None
    if not os.path.isdir(folder := os.fspath(options.root)):
        raise UsageError(f"--root {printable(folder)}: no such folder")
    return Root(folder, options.base)


def root_of(paths: Sequence[str], options: Options) -> Root:
    """For the files that are named one by one: `--root`, else the deepest folder with them all."""
    folders = {os.path.dirname(os.path.abspath(path)) for path in paths}
    try:
        root = given_root(options) or Root(os.path.commonpath(list(folders)), options.base)
    except ValueError:
        raise UsageError("the files are on different drives; give their folders instead") from None
    if len(paths) > 1 or not options.base:
        return root
    if unquote(options.base).endswith(f"/{os.path.basename(paths[0])}"):
        return _OwnAddress(os.fspath(options.root or min(folders)), options.base)
    if options.store and options.root is None and not os.path.samefile(min(folders), "."):
        raise UsageError(
            f"{printable(paths[0])} would be <{root.iri_of(root.name_of(paths[0]))}>, which may "
            "be another page's graph; name the folder that --base stands for with --root"
        )
    return root
