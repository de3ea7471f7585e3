"""Selecting with no pipeline, and getting the pages to select in."""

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

RUN_ONLY_GROUPS = ("output", "checks", "work")
"""The groups of options that mean nothing without a pipeline."""


class _InTree(NamedTuple):
    tree: Tree


def selecting(selector: str) -> Select:
    if not isinstance(selector, str):
        raise UsageError(f"a selector is a text, not {type(selector).__name__}")
    try:
        find = compile_selector(selector)
    except InvalidValue as misfit:
        raise UsageError(f"{quoted(selector)} {misfit}") from None
    return lambda tree: find([tree.root], _InTree(tree))


def tree_of(html: object, base: str | None = None) -> Tree:
    """`html` is a `Page`, or anything that one holds."""
    page = html if isinstance(html, Page) else Page(html)
    return Tree(parse(page), page.iri or base or "")


def open_trees(
    inputs: "Inputs", options: "Options", awaited: Iterable[Select]
) -> Generator[tuple[str, Tree] | Problem, None, None]:
    """Each page's label and tree, or why it has none. A browser waits for `awaited` to match."""
    # Only here, since a query on markup needs none of the engine.
    from html2rdf.runner.pages import each_page
    from html2rdf.sources import Needs

    def is_ready(page: Page) -> bool:
        try:
            tree = tree_of(page)
        except PageError:
            return False
        return all(select(tree) for select in awaited)

    def labelled(page: Page) -> tuple[str, Tree]:
        return page.label, tree_of(page, options.base)

    if options.encoding:
        encoding_label(options.encoding)
    return each_page(inputs, options, labelled, Needs(is_ready=is_ready), [])
