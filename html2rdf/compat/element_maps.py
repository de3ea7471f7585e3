"""`load_html`: running named selectors on one page, as Neo4j's apoc.load.html does."""

import logging
from collections.abc import Callable, Mapping
from contextlib import closing
from itertools import islice
from typing import Any, Literal, TypeAlias

from html2rdf.compat.pages import RUN_ONLY_HEADINGS, open_trees, selector_function, tree_of
from html2rdf.dom import Element, Tree
from html2rdf.dom.lines import text_lines
from html2rdf.dom.markup import markup_of
from html2rdf.dom.text import data_of, own_text, text_of
from html2rdf.dom.tree import child_elements
from html2rdf.errors import InvalidValue, Problem, UsageError, quoted
from html2rdf.options import DECLARATIONS, Options
from html2rdf.report import ProblemsError
from html2rdf.sources import Input

ErrorMode: TypeAlias = Literal["fail", "log", "list"]
"""The ways to handle a page's problems: raise an error, log them, or list them in the result."""
_ReportProblem: TypeAlias = Callable[[Element, str], None]

_ERROR_LIST_KEY = "errorList"


def load_html(
    source: Input,
    selectors: Mapping[str, str],
    *,
    children: bool = False,
    charset: str | None = None,
    errors: ErrorMode = "fail",
    **options: Any,
) -> dict[str, Any]:
    """Run named selectors on one file, URL or `Page`, and return a dict for each matching element.

    `{"title": "h1"}` returns, for example, `{"title": [{"tagName": "h1", "text": "Shop"}]}`.
    Links are resolved against `base`, or else the page's IRI. `errors` says whether an invalid
    link or an unreadable page raises `ProblemsError`, is logged, or is listed under `errorList`.
    Other keywords are the input options of a run, such as `browser` and `wait`.
    """

    def describe(
        elements: list[Element], tree: Tree, report: _ReportProblem
    ) -> list[dict[str, Any]]:
        maps: list[dict[str, Any]] = []
        pending = [(element, maps) for element in reversed(elements)]
        while pending:
            element, siblings = pending.pop()
            try:
                described = _element_map(element, tree, own_text_only=children)
            except InvalidValue as error:
                report(element, str(error))
                continue
            siblings.append(described)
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
    errors: ErrorMode = "fail",
    **options: Any,
) -> dict[str, Any]:
    """Run named selectors on one page, and return the plain text that each selector matches.

    Each block, such as a paragraph, becomes one line. The arguments are as for `load_html`.
    """

    def describe(elements: list[Element], tree: Tree, report: _ReportProblem) -> str:
        return "\n".join(line for element in elements for line in text_lines(element))

    return _load(source, selectors, describe, errors, {"encoding": charset, **options})


def _load(
    source: Input,
    selectors: Mapping[str, str],
    describe: Callable[[list[Element], Tree, _ReportProblem], object],
    errors: ErrorMode,
    keywords: dict[str, Any],
) -> dict[str, Any]:
    """Read one page, and return the result of `describe` for the matches of each named selector."""
    options = _check_arguments(selectors, errors, keywords)
    finders = {name: selector_function(selector) for name, selector in selectors.items()}
    with closing(open_trees(source, options, finders.values())) as opened:
        pages = list(islice(opened, 2))
    if len(pages) != 1:
        raise UsageError("the source must be one page; call this once for each")
    problems: list[Problem] = []

    def report(element: Element, message: str) -> None:
        problems.append(Problem(label, message, None, markup_of(element, outer=True)))

    if isinstance(pages[0], Problem):
        problems.append(pages[0])
        result = {name: describe([], tree_of(""), report) for name in finders}
    else:
        label, tree = pages[0]
        tree = Tree(tree.root, options.base or tree.iri)
        result = {name: describe(select(tree), tree, report) for name, select in finders.items()}
    return _handle_problems(result, list(dict.fromkeys(problems)), errors)


def _check_arguments(
    selectors: Mapping[str, str], errors: str, keywords: dict[str, Any]
) -> Options:
    """Return the keywords of a `load_html` call as options. A wrong argument is a `UsageError`."""
    if not isinstance(selectors, Mapping):
        raise UsageError('give each selector a name, as in {"links": "a"}')
    if errors not in ("fail", "log", "list"):
        raise UsageError('`errors` is "fail", "log" or "list"')
    if errors == "list" and _ERROR_LIST_KEY in selectors:
        raise UsageError(
            f"{_ERROR_LIST_KEY} is where the errors go; give the selector another name"
        )
    options = Options.checked(keywords)
    for name in keywords:
        if DECLARATIONS[name].heading in RUN_ONLY_HEADINGS:
            raise UsageError(f"the option {quoted(name)} serves only a pipeline's run")
    return options


def _handle_problems(
    result: dict[str, Any], problems: list[Problem], errors: str
) -> dict[str, Any]:
    """Raise, log or list a page's problems, as the mode `errors` asks, and return the result."""
    if problems and errors == "fail":
        raise ProblemsError(problems, result, 'errors="log" or errors="list"')
    for problem in problems:
        if errors == "list":
            result.setdefault(_ERROR_LIST_KEY, []).append(problem.raw or str(problem))
        else:
            logging.getLogger("html2rdf").warning("%s", problem)
    return result


def _element_map(element: Element, tree: Tree, own_text_only: bool) -> dict[str, Any]:
    """Return an element's tag, text, attributes, script data and form value, as APOC names them.

    Empty entries are left out. With `own_text_only`, the text of child elements is left out too.
    """
    attributes = {name: element.attr(name) or "" for name in element.attrs}
    for name in ("href", "src"):
        if name in attributes:
            attributes[name] = _resolve_link(attributes[name], name, tree)
    described = {
        "tagName": element.tag,
        "text": own_text(element) if own_text_only else text_of(element),
        "attributes": attributes,
        "data": data_of(element),
        "value": text_of(element) if element.tag == "textarea" else attributes.get("value"),
    }
    return {key: value for key, value in described.items() if value}


def _resolve_link(link: str, attribute: str, tree: Tree) -> str:
    """Return a link as an absolute IRI, or unchanged if the page has no base IRI.

    `attribute` names the attribute that holds the link, such as `href`, for the error message.
    """
    try:
        # With no address to resolve against, a relative link can only stay as it is.
        return tree.resolve(link) if tree.base else link
    except InvalidValue as error:
        raise InvalidValue(f"has a {attribute} that {error}") from None
