"""The page loop: every command and call reads a page, and fails on one, in this one way."""

import re
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from html2rdf import iris
from html2rdf.dom.decoding import encoding_label
from html2rdf.dom.parsing import content_of
from html2rdf.errors import PageError, Problem
from html2rdf.options import Options
from html2rdf.page import Page, Source, too_large
from html2rdf.sources import Inputs, Needs, open_inputs

T = TypeVar("T")

PAGE_FAILURES = (PageError, RecursionError, MemoryError)
_IS_BLANK = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*+").fullmatch


def each_page(
    inputs: Inputs, options: Options, work: Callable[[Page], T], needs: Needs, warnings: list[str]
) -> Generator[T | Problem, None, None]:
    """`attempt` each of the pages that were given, here and in order. No link is followed."""
    with closing(open_inputs(inputs, options, needs._replace(follows_links=False))) as supply:
        for source in chain.from_iterable(supply.levels()):
            yield attempt(source, options, work)
        warnings += supply.warnings


def attempt(source: Source, options: Options, work: Callable[[Page], T]) -> T | Problem:
    """What `work` makes of a page, or why the page failed."""
    try:
        return work(load_page(source, options))
    except PAGE_FAILURES as error:
        return failure_of(source, error)


def failure_of(source: Source, error: Exception) -> Problem:
    if isinstance(error, RecursionError):
        return Problem(source.label, "gives a result that is nested too deeply")
    if isinstance(error, MemoryError):
        return Problem(source.label, "needs more memory than there is")
    return Problem(source.label, str(error))


def load_page(source: Source, options: Options) -> Page:
    page = source.load(limit := options.size_limit_in_bytes)
    if page.size > limit:
        raise too_large(limit)
    if page.cells is None and isinstance(page.markup, bytes) and _IS_BLANK(page.markup):
        raise PageError("is empty")
    if options.encoding or page.encoding:
        return replace(page, encoding=encoding_label(options.encoding or page.encoding or ""))
    return page


def page_iri(page: Page, base: str | None) -> str:
    """A page with no location takes the base, else a name made from its content."""
    if page.iri:
        return page.iri
    if base is None:
        import hashlib

        base = f"urn:sha256:{hashlib.sha256(content_of(page)).hexdigest()}"
    return f"{base.partition('#')[0]}#{iris.encode_path(page.variant)}" if page.variant else base
