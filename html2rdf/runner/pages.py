"""Loading a page. Every command reads pages, and reports those that fail, through this module."""

import re
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

from html2rdf import iris
from html2rdf.dom.decoding import encoding_label
from html2rdf.dom.parsing import content_of
from html2rdf.errors import PageError, Problem
from html2rdf.options import Options
from html2rdf.page import Page, Source, too_large
from html2rdf.sources import Inputs, Needs, each_source

_Value = TypeVar("_Value")

PAGE_FAILURES = (PageError, RecursionError, MemoryError)
"""The exceptions that make one page fail, while the run goes on with the other pages."""
_IS_BLANK = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*+").fullmatch


def each_page(
    inputs: Inputs,
    options: Options,
    work: Callable[[Page], _Value],
    needs: Needs,
    warnings: list[str],
) -> Generator[_Value | Problem, None, None]:
    """Call `work` on each page of the inputs, in this process. No link is followed.

    Yields each value that `work` returns, or a `Problem` for a page that fails.
    """
    with closing(each_source(inputs, options, needs, warnings)) as sources:
        for source in sources:
            yield attempt(source, options, work)


def attempt(source: Source, options: Options, work: Callable[[Page], _Value]) -> _Value | Problem:
    """Load a page and return `work(page)`. If either step fails, return the page's `Problem`."""
    try:
        return work(load_page(source, options))
    except PAGE_FAILURES as error:
        return failure_of(source, error)


def failure_of(source: Source, error: Exception) -> Problem:
    """Turn one of the `PAGE_FAILURES` into the problem that the report shows for the page."""
    if isinstance(error, RecursionError):
        return Problem(source.label, "gives a result that is nested too deeply")
    if isinstance(error, MemoryError):
        return Problem(source.label, "needs more memory than there is")
    return Problem(source.label, str(error))


def load_page(source: Source, options: Options) -> Page:
    """Read a page's markup. Raises `PageError` if it is unreadable, empty or too large."""
    size_limit = options.size_limit_in_bytes
    page = source.load(size_limit)
    if page.size > size_limit:
        raise too_large(size_limit)
    if page.cells is None and isinstance(page.markup, bytes) and _IS_BLANK(page.markup):
        raise PageError("is empty")
    if encoding := options.encoding or page.encoding:
        return replace(page, encoding=encoding_label(encoding))
    return page


def page_iri(page: Page, base: str | None) -> str:
    """Return a page's IRI. A page with no location is named `base`, or else by its hash."""
    if page.iri:
        return page.iri
    if base is None:
        import hashlib

        base = f"urn:sha256:{hashlib.sha256(content_of(page)).hexdigest()}"
    return f"{base.partition('#')[0]}#{iris.encode_path(page.variant)}" if page.variant else base
