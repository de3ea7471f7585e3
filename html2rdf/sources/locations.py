"""Tells the forms of input apart: a page in memory, a URL, standard input, or a path or glob."""

import os
import re
from collections.abc import Iterable
from typing import TypeAlias

from html2rdf.errors import UsageError, printable
from html2rdf.options import Location
from html2rdf.page import Page
from html2rdf.redaction import redact_argument

Input: TypeAlias = Location | Page
"""One input of a run: a path, a glob pattern, a URL, `-` for standard input, or a `Page`."""
Inputs: TypeAlias = Input | Iterable[Input]
"""The inputs of a run as a caller may pass them: a single input, or an iterable of inputs."""

STANDARD_INPUT = "-"
"""The input name that means standard input."""
_URL = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]+://")
_HTML_TAG = r"<[A-Za-z!]"
_NOT_A_LOCATION = "an input is a location; for markup, pass html2rdf.Page(markup)"


def each_input(inputs: Inputs) -> Iterable[Input]:
    """Wrap a single input in a list. An iterable of inputs is returned as it is, and stays lazy."""
    if isinstance(inputs, str | bytes | os.PathLike | Page) or not isinstance(inputs, Iterable):
        return [inputs]
    return inputs


def is_url(given: Input) -> bool:
    """Return whether an input is a string that starts with a URL scheme, such as `https://`."""
    return isinstance(given, str) and bool(_URL.match(given))


def path_of(given: Input) -> str | None:
    """Return the path or glob pattern that an input names, or None for a URL, `-` or a `Page`."""
    if not isinstance(given, Page | str | os.PathLike):
        raise UsageError(_NOT_A_LOCATION)
    if isinstance(given, Page) or is_url(given) or os.fspath(given) == STANDARD_INPUT:
        return None
    return os.fspath(given)


def paths_at(location: str) -> list[str]:
    """Return `[location]` if that file or folder exists, and otherwise its matches as a glob.

    Raises `UsageError` if nothing matches.
    """
    if os.path.exists(location):
        return [location]
    import glob

    if "\0" not in location and (paths := sorted(glob.glob(location, recursive=True))):
        return paths
    if re.search(_HTML_TAG, location):
        raise UsageError(_NOT_A_LOCATION)
    raise UsageError(f"{printable(redact_argument(location))}: no such file or folder")
