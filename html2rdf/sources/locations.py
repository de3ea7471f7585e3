"""What an input is: a page in memory, a URL, standard input, or files."""

import os
import re
from collections.abc import Iterable
from typing import TypeAlias

from html2rdf.errors import UsageError, printable
from html2rdf.options import Location
from html2rdf.page import Page

Input: TypeAlias = Location | Page
Inputs: TypeAlias = Input | Iterable[Input]

STANDARD_INPUT = "-"
_URL = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]+://")
_NOT_A_LOCATION = "an input is a location; for markup, pass html2rdf.Page(markup)"


def each_input(inputs: Inputs) -> Iterable[Input]:
    """A list, unless the inputs come lazily."""
    if isinstance(inputs, str | bytes | os.PathLike | Page) or not isinstance(inputs, Iterable):
        return [inputs]
    return inputs


def is_url(given: Input) -> bool:
    return isinstance(given, str) and bool(_URL.match(given))


def path_of(given: Input) -> str | None:
    """The file, folder or glob that an input names, if it is one."""
    if not isinstance(given, Page | str | os.PathLike):
        raise UsageError(_NOT_A_LOCATION)
    if isinstance(given, Page) or is_url(given) or os.fspath(given) == STANDARD_INPUT:
        return None
    return os.fspath(given)


def paths_at(location: str) -> list[str]:
    """The file or folder of that name or, if there is none, the matches of it as a glob."""
    if os.path.exists(location):
        return [location]
    import glob

    if "\0" not in location and (paths := sorted(glob.glob(location, recursive=True))):
        return paths
    if re.search(r"<[A-Za-z!]", location):
        raise UsageError(_NOT_A_LOCATION)
    raise UsageError(f"{printable(location)}: no such file or folder")
