"""Helpers for selecting elements without a pipeline: compiling a selector and parsing pages."""

from collections.abc import Callable, Generator, Iterable
from typing import TYPE_CHECKING, NamedTuple

from html2rdf.dom import Element, Tree
from html2rdf.dom.decoding import encoding_label
from html2rdf.dom.parsing import parse
from html2rdf.dom.selectors import compile_selector
from html2rdf.errors import InvalidValue, PageError, Problem, UsageError, quoted
from html2rdf.page import Page

if TYPE_CHECKING:
    from html2rdf.options import Options
    from html2rdf.sources import Inputs

Select = Callable[[Tree], list[Element]]
"""A compiled selector: a function that returns the matching elements of a parsed page."""

RUN_ONLY_HEADINGS = ("output", "checks", "work")
"""The headings in `--help` under which the options that need a pipeline are listed."""


class _SelectorContext(NamedTuple):
    """The context to pass to a compiled selector if there is no pipeline: only the parsed page."""

    tree: Tree


def selector_function(selector: str) -> Select:
    """Compile a selector into a function on a tree. Raise `UsageError` if it is invalid."""
    if not isinstance(selector, str):
        raise UsageError(f"a selector is a text, not {type(selector).__name__}")
    try:
        find = compile_selector(selector)
    except InvalidValue as error:
        raise UsageError(f"{quoted(selector)} {error}") from None
    return lambda tree: find([tree.root], _SelectorContext(tree))


def tree_of(html: object, base: str | None = None) -> Tree:
    """Parse a `Page`, or any markup that a `Page` can hold, and return its tree.

    `base` is used as the address of a page that has no IRI.
    """
    page = html if isinstance(html, Page) else Page(html)
    return Tree(parse(page), page.iri or base or "")


def open_trees(
    inputs: "Inputs", options: "Options", wait_for: Iterable[Select]
) -> Generator[tuple[str, Tree] | Problem, None, None]:
    """Yield each input page as (name for messages, parsed tree), or a `Problem` if the page fails.

    If a browser renders the pages, it waits until every selector in `wait_for` matches.
    """
    # Imported here, since a query on markup needs none of the engine.
    from html2rdf.runner.pages import each_page
    from html2rdf.sources import Needs

    def is_ready(page: Page) -> bool:
        try:
            tree = tree_of(page)
        except PageError:
            return False
        return all(select(tree) for select in wait_for)

    def label_and_tree(page: Page) -> tuple[str, Tree]:
        return page.label, tree_of(page, options.base)

    if options.encoding:
        encoding_label(options.encoding)
    return each_page(inputs, options, label_and_tree, Needs(is_ready=is_ready), [])
