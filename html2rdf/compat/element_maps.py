"""Named selectors on one page, as in Neo4j's apoc.load.html."""

import logging
from collections.abc import Callable, Mapping
from contextlib import closing
from itertools import islice
from typing import Any, Literal, TypeAlias

from html2rdf.compat.pages import RUN_ONLY_GROUPS, open_trees, selecting, tree_of
from html2rdf.dom import Element, Tree
from html2rdf.dom.markup import markup_of
from html2rdf.dom.plain_text import text_lines
from html2rdf.dom.text import data_of, own_text, text_of
from html2rdf.dom.tree import child_elements
from html2rdf.errors import InvalidValue, Problem, UsageError, quoted
from html2rdf.options import DECLARATIONS, Options
from html2rdf.report import ProblemsError
from html2rdf.sources import Input

Errors: TypeAlias = Literal["fail", "log", "list"]
_Report: TypeAlias = Callable[[Element, str], None]

ERROR_LIST = "errorList"


def load_html(
    source: Input,
    selectors: Mapping[str, str],
    *,
    children: bool = False,
    charset: str | None = None,
    errors: Errors = "fail",
    **options: Any,
) -> dict[str, Any]:
    """For each name, a map of every element that its selector matches in a file, URL or `Page`.

    Links resolve against `base`, else the page's IRI. An element with a link that is no IRI, or a
    page that cannot be read, raises `ProblemsError`, is logged, or is listed under `errorList`.
    Other keywords are the input options of a run, such as `browser` and `wait`.
    """

    def describe(elements: list[Element], tree: Tree, report: _Report) -> list[dict[str, Any]]:
        maps: list[dict[str, Any]] = []
        pending = [(element, maps) for element in reversed(elements)]
        while pending:
            element, siblings = pending.pop()
            try:
                siblings.append(described := _element_map(element, tree, children))
            except InvalidValue as misfit:
                report(element, str(misfit))
                continue
            if children:
                inner = described["children"] = []
                pending += [(child, inner) for child in reversed(child_elements(element))]
        return maps

    return _load(source, selectors, describe, errors, {"encoding": charset, **options})


def load_html_text(
    source: Input,
    selectors: Mapping[str, str],
    *,
    charset: str | None = None,
    errors: Errors = "fail",
    **options: Any,
) -> dict[str, Any]:
    """As `load_html`, but for each name one plain text, with a line for each block."""

    def describe(elements: list[Element], tree: Tree, report: _Report) -> str:
        return "\n".join(line for element in elements for line in text_lines(element))

    return _load(source, selectors, describe, errors, {"encoding": charset, **options})


def _load(
    source: Input,
    selectors: Mapping[str, str],
    describe: Callable[[list[Element], Tree, _Report], object],
    errors: Errors,
    given: dict[str, Any],
) -> dict[str, Any]:
    options = _checked(selectors, errors, given)
    selects = {name: selecting(selector) for name, selector in selectors.items()}
    with closing(open_trees(source, options, selects.values())) as opened:
        pages = list(islice(opened, 2))
    if len(pages) != 1:
        raise UsageError("the source must be one page; call this once for each")
    problems: list[Problem] = []

    def report(element: Element, message: str) -> None:
        problems.append(Problem(label, message, None, markup_of(element, outer=True)))

    if isinstance(pages[0], Problem):
        problems.append(pages[0])
        result = {name: describe([], tree_of(""), report) for name in selects}
    else:
        label, tree = pages[0]
        tree = Tree(tree.root, options.base or tree.iri)
        result = {name: describe(select(tree), tree, report) for name, select in selects.items()}
    return _with_problems(result, list(dict.fromkeys(problems)), errors)


def _checked(selectors: Mapping[str, str], errors: str, given: dict[str, Any]) -> Options:
    if not isinstance(selectors, Mapping):
        raise UsageError('give each selector a name, as in {"links": "a"}')
    if errors not in ("fail", "log", "list"):
        raise UsageError('`errors` is "fail", "log" or "list"')
    if errors == "list" and ERROR_LIST in selectors:
        raise UsageError(f"{ERROR_LIST} is where the errors go; give the selector another name")
    options = Options.checked(given)
    for name in given:
        if DECLARATIONS[name].heading in RUN_ONLY_GROUPS:
            raise UsageError(f"the option {quoted(name)} serves only a pipeline's run")
    return options


def _with_problems(result: dict[str, Any], problems: list[Problem], errors: str) -> dict[str, Any]:
    if problems and errors == "fail":
        raise ProblemsError(problems, result, 'errors="log" or errors="list"')
    for problem in problems:
        if errors == "list":
            result.setdefault(ERROR_LIST, []).append(problem.raw or str(problem))
        else:
            logging.getLogger("html2rdf").warning("%s", problem)
    return result


def _element_map(element: Element, tree: Tree, own: bool) -> dict[str, Any]:
    attributes = {name: element.attr(name) or "" for name in element.attrs}
    for name in ("href", "src"):
        if name in attributes:
            attributes[name] = _absolute(attributes[name], name, tree)
    described = {
        "tagName": element.tag,
        "text": own_text(element) if own else text_of(element),
        "attributes": attributes,
        "data": data_of(element),
        "value": text_of(element) if element.tag == "textarea" else attributes.get("value"),
    }
    return {key: value for key, value in described.items() if value}


def _absolute(link: str, name: str, tree: Tree) -> str:
    try:
        # With no address to resolve against, a relative link can only stay as it is.
        return tree.resolve(link) if tree.base else link
    except InvalidValue as misfit:
        raise InvalidValue(f"has a {name} that {misfit}") from None
