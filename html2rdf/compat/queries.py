"""One selector on one page, as in DuckDB's html_query extension."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from html2rdf.compat.pages import selecting, tree_of
from html2rdf.dom import Element, Tree, attribute_of
from html2rdf.dom.markup import markup_of
from html2rdf.dom.text import is_data, text_of
from html2rdf.embedded import JSON_LD
from html2rdf.errors import InvalidValue, UsageError, quoted

Extract: TypeAlias = str | Sequence[str] | None
Read: TypeAlias = Callable[[Element, Tree], Any]
Report: TypeAlias = Callable[[str, str], None]
"""Hears a message, and the text that it reads on from."""

_ATTRIBUTE_NAME = re.compile(r"[^\s=/>]+").fullmatch


def query(html: object, selector: str = ":root", extract: Extract = None) -> Any:
    """The first value of `query_all`, or None."""
    select, read, tree = selecting(selector), reader(extract), tree_of(html)
    return next(values_of(select(tree), read, tree, _log), None)


def query_all(html: object, selector: str = ":root", extract: Extract = None) -> list[Any]:
    """A value for each match in some markup (text, bytes or a `Page`), without the empty ones.

    `extract` is `@text`, an attribute, or a list of these, which gives a dict for each match.
    Without it, a value is the outer HTML.
    """
    select, read, tree = selecting(selector), reader(extract), tree_of(html)
    return list(values_of(select(tree), read, tree, _log))


def extract_json(
    html: object, selector: str | None = None, variable: str | None = None
) -> list[Any]:
    """The JSON of each matching script, or the values that the scripts give a variable.

    The default selector finds JSON-LD or, with `variable`, all scripts. Broken JSON is logged.
    """
    select = selecting(selector or ("script" if variable else JSON_LD))
    return list(json_of(select(tree_of(html)), variable, _log))


def values_of(elements: Iterable[Element], read: Read, tree: Tree, report: Report) -> Iterator[Any]:
    for element in elements:
        try:
            if value := read(element, tree):
                yield value
        except InvalidValue as misfit:
            report(str(misfit), markup_of(element, outer=True))


def json_of(elements: Iterable[Element], variable: str | None, report: Report) -> Iterator[Any]:
    from html2rdf.scripts import json_text, read_json, read_variable

    for element in elements:
        text = element.text
        try:
            if variable:
                for value in read_variable(text, variable):
                    json_text(value)  # Refuses a value with code in it.
                    yield value
            elif text.strip():
                yield read_json(text, entities=True)
        except InvalidValue as misfit:
            # That an ordinary script is not JSON is no news.
            if variable or "json" in (attribute_of(element, "type") or "").lower():
                report(str(misfit), text.strip())


def reader(extract: Extract) -> Read:
    if not extract:
        return lambda element, _: markup_of(element, outer=True)
    if isinstance(extract, str):
        return _one_reader(extract)
    if not isinstance(extract, Iterable) or not all(isinstance(name, str) for name in extract):
        raise UsageError('`extract` is "@text", the name of an attribute, or a list of these')
    readers = {name.removeprefix("@"): _one_reader(name) for name in extract}
    return lambda element, tree: {name: read(element, tree) for name, read in readers.items()}


def _one_reader(extract: str) -> Read:
    name = extract.removeprefix("@").lower()
    if not _ATTRIBUTE_NAME(name):
        raise UsageError(f"{quoted(extract)} is neither @text nor the name of an attribute")
    if name == "text":
        return lambda element, _: element.text.strip() if is_data(element) else text_of(element)
    if not name.startswith("abs:"):
        return lambda element, _: attribute_of(element, name)
    return lambda element, tree: (link := attribute_of(element, name[4:])) and tree.resolve(link)


def _log(message: str, raw: str) -> None:
    import logging

    logging.getLogger("html2rdf").warning("%s %s", quoted(raw), message)
