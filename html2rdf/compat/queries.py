"""`query` and `extract_json`: running one selector on a page, as DuckDB's html_query does."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from html2rdf.compat.pages import selector_function, tree_of
from html2rdf.dom import Element, Tree, attribute_of
from html2rdf.dom.markup import markup_of
from html2rdf.dom.text import is_data, text_of
from html2rdf.embedded import JSON_LD
from html2rdf.errors import InvalidValue, UsageError, quoted

_ExtractArgument: TypeAlias = str | Sequence[str] | None
"""The part of each element that a query returns: `@text`, an attribute, or a list of these."""
_ElementReader: TypeAlias = Callable[[Element, Tree], Any]
"""A function that returns the value of an element, given the element and the tree of its page."""
_ReportProblem: TypeAlias = Callable[[str, str], None]
"""A function that is called with an error message, and with the text that caused the error."""

_ATTRIBUTE_NAME = re.compile(r"[^\s=/>]+")


def query(html: object, selector: str = ":root", extract: _ExtractArgument = None) -> Any:
    """Return the first value that a selector finds in some HTML, or None if it finds no value.

    The arguments are as for `query_all`.
    """
    select, read, tree = selector_function(selector), element_reader(extract), tree_of(html)
    return next(read_values(select(tree), read, tree, _log_problem), None)


def query_all(html: object, selector: str = ":root", extract: _ExtractArgument = None) -> list[Any]:
    """Return a value for each element that a selector matches in HTML (text, bytes or a `Page`).

    `extract` is `@text`, an attribute's name, or a list of these, which makes each value a dict.
    Without `extract`, a value is the element's outer HTML. Empty values are left out.
    """
    select, read, tree = selector_function(selector), element_reader(extract), tree_of(html)
    return list(read_values(select(tree), read, tree, _log_problem))


def extract_json(
    html: object, selector: str | None = None, variable: str | None = None
) -> list[Any]:
    """Return the parsed JSON of each matching script, or the values assigned to `variable` there.

    The default selector finds JSON-LD or, with `variable`, all scripts. A script that cannot be
    read is skipped, with a warning in the log if its `type` says JSON or if `variable` is given.
    """
    select = selector_function(selector or ("script" if variable else JSON_LD))
    return list(read_json_values(select(tree_of(html)), variable, _log_problem))


def read_values(
    elements: Iterable[Element], read: _ElementReader, tree: Tree, report: _ReportProblem
) -> Iterator[Any]:
    """Yield each value that `read` returns for the elements, except empty values.

    If reading an element fails, `report` is called and the element is skipped.
    """
    for element in elements:
        try:
            if value := read(element, tree):
                yield value
        except InvalidValue as error:
            report(str(error), markup_of(element, outer=True))


def read_json_values(
    elements: Iterable[Element], variable: str | None, report: _ReportProblem
) -> Iterator[Any]:
    """Yield the parsed JSON of each element, or the values that its code assigns to `variable`.

    An element that cannot be read is skipped. It is passed to `report` if its `type` says JSON, or
    if `variable` is given.
    """
    from html2rdf.scripts import json_text, read_json, read_variable

    for element in elements:
        text = element.text
        try:
            if variable:
                for value in read_variable(text, variable):
                    json_text(value)  # This raises if the value contains code.
                    yield value
            elif text.strip():
                yield read_json(text, entities=True)
        except InvalidValue as error:
            # An ordinary script is not expected to be JSON, so it is not reported.
            if variable or "json" in (attribute_of(element, "type") or "").lower():
                report(str(error), text.strip())


def element_reader(extract: _ExtractArgument) -> _ElementReader:
    """Return a function that reads the requested part of an element.

    `extract` is `@text`, an attribute's name, a list of these, or empty for the outer HTML.
    """
    if not extract:
        return lambda element, _: markup_of(element, outer=True)
    if isinstance(extract, str):
        return _single_reader(extract)
    if not isinstance(extract, Iterable) or not all(isinstance(name, str) for name in extract):
        raise UsageError('`extract` is "@text", the name of an attribute, or a list of these')
    readers = {name.removeprefix("@"): _single_reader(name) for name in extract}
    return lambda element, tree: {name: read(element, tree) for name, read in readers.items()}


def _single_reader(extract: str) -> _ElementReader:
    """Return a function that reads an element's text (`@text`) or one of its attributes.

    With the prefix `abs:`, as in `abs:href`, the attribute is resolved to an absolute IRI.
    """
    name = extract.removeprefix("@").lower()
    if not _ATTRIBUTE_NAME.fullmatch(name):
        raise UsageError(f"{quoted(extract)} is neither @text nor the name of an attribute")
    if name == "text":
        return lambda element, _: element.text.strip() if is_data(element) else text_of(element)
    if not name.startswith("abs:"):
        return lambda element, _: attribute_of(element, name)
    attribute = name.removeprefix("abs:")

    def read_link(element: Element, tree: Tree) -> str | None:
        link = attribute_of(element, attribute)
        return tree.resolve(link) if link else link

    return read_link


def _log_problem(message: str, raw: str) -> None:
    """Log a warning that a query could not read a script as JSON, or a link as an IRI.

    `raw` is the script's text, or the markup of the element that has the link.
    """
    import logging

    logging.getLogger("html2rdf").warning("%s %s", quoted(raw), message)
