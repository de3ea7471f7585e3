"""Operations that find elements in a page, and that pick some of the matches."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any

from html2rdf.dom.dialects import compile_xpath, selector
from html2rdf.dom.tree import Finder
from html2rdf.dom.walks import search_above
from html2rdf.engine.batches import sole_members
from html2rdf.engine.chains import as_item_function
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action, nested_steps, with_steps
from html2rdf.engine.operation import (
    ELEMENTS,
    ActionOptions,
    Flow,
    MissDiagnosis,
    Stage,
    always,
    operation,
)
from html2rdf.engine.settings import Settings
from html2rdf.engine.setup import Setup
from html2rdf.operations.sections import MOST_LEFT_OUT, others_operation


def _query_kind(options: ActionOptions, settings: Settings) -> Kind:
    found = selector(options["data"], settings.dialect)
    return Kind.ELEMENTS if found.gives_elements else Kind.TEXTS


@operation(
    "Query",
    stage=Stage.FIND,
    rule_key="select",
    hint=MissDiagnosis.SELECTOR,
    keys={
        "data": Key(
            Shape.SELECTOR,
            "A selector. It can also match the current element itself.",
            required=True,
        )
    },
    takes=ELEMENTS,
    gives=_query_kind,
    several=True,
    searches=True,
    is_pure=always,
    leaves_item=lambda options: options["data"].lstrip().startswith("~"),
)
def _query(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Finds everything that a selector matches in the elements, as one list without duplicates."""
    found = selector(action.options["data"], setup.settings.dialect)
    find, find_in_each = found.find, found.find_in_each
    if not find_in_each:
        return _early_stopping_finder(found.find_some, action, setup) or find

    def query(items: list[Item], contexts: list[Context]) -> list[Item]:
        if len(items) == 1:
            return [find(items[0], contexts[0])]
        if roots := sole_members(items):
            return find_in_each(roots, contexts)
        return list(map(find, items, contexts))

    return Batched(query)


def _xpath_kind(options: ActionOptions, settings: Settings) -> Kind:
    return Kind.ELEMENTS if compile_xpath(options["data"]).gives_elements else Kind.TEXTS


@operation(
    "XPath",
    stage=Stage.FIND,
    rule_key="xpath",
    hint=MissDiagnosis.XPATH,
    keys={"data": Key(Shape.XPATH, "An XPath 1.0 expression.", required=True)},
    takes=ELEMENTS,
    gives=_xpath_kind,
    several=lambda options: None if compile_xpath(options["data"]).gives_one else True,
    searches=True,
    is_pure=always,
    leaves_item=lambda options: compile_xpath(options["data"]).leaves_element,
)
def _xpath(action: Action, kind: Kind, setup: Setup) -> Function:
    """Evaluates an XPath on each element, and gives all the results as one list. Attributes, text
    nodes, strings and numbers become texts.
    """
    xpath = compile_xpath(action.options["data"])
    return _early_stopping_finder(xpath.find_some, action, setup) or xpath.find


def _early_stopping_finder(
    find_some: Callable[[int], Finder | None], action: Action, setup: Setup
) -> Finder | None:
    """Return a search that stops after enough matches, or None if all the matches are needed.

    A search can stop early if only a Pick follows it, and that Pick counts from one end: `index: 0`
    needs only the first match. `find_some(n)` finds the first n matches, or the last for a negative
    n.
    """
    after = _next_actions(action, setup) if find_some(1) else []
    spare = 0  # An Others action before the Pick may drop some of the matches.
    if len(after) == 1 and after[0].operation is others_operation:
        after, spare = _next_actions(after[0], setup), MOST_LEFT_OUT
    # In `first_of`, texts are read before the Pick, so a match without a text does not count.
    read = None
    if len(after) == 1 and _only_reads(after[0]):
        read, after = after[0], _next_actions(after[0], setup)
    if len(after) != 1 or after[0].operation is not _pick:
        return None
    part = as_slice(after[0].options.get("slice", after[0].options.get("index")))
    start, stop = part.start or 0, part.stop
    if start >= 0 and stop is not None and stop > 0:
        wanted = stop + spare
    elif start < 0 and (stop is None or stop < 0):
        wanted = start - spare
    else:
        return None
    if read and setup.wiring.gives(action, Kind.ELEMENTS) is Kind.ELEMENTS:
        read_texts = as_item_function(read.operation.link(read, Kind.ELEMENTS, setup))
        return _finder_of_texts(cache(find_some), wanted, read_texts)
    return find_some(wanted)


def _only_reads(action: Action) -> bool:
    """Return whether an action reads at most one text from each element, and reports nothing."""
    is_simple = action.options.keys() <= {"text", "attribute"}
    makes_links = "abs:" in str(action.options.get("attribute")).lower()
    return action.operation.name == "Read" and is_simple and not makes_links


def _finder_of_texts(
    find_some: Callable[[int], Finder | None], wanted: int, read_texts: Function
) -> Finder:
    """Return a search that goes on until `wanted` of its matches have a text."""

    def find(elements: Item, context: Any) -> Item:
        limit = wanted
        while finder := find_some(limit):
            found = finder(elements, context)
            if len(found) < abs(limit) or len(read_texts(found, context)) >= abs(wanted):
                break
            limit *= 2
        return found

    return find


def _next_actions(action: Action, setup: Setup) -> Sequence[Action]:
    """Return the actions that get an action's results, even if the action is a nested step."""
    actions = tuple(chain.from_iterable(setup.wiring.consumers.values()))
    for outer in with_steps(actions):
        for steps in nested_steps(outer):
            if "alternatives" in outer.options and action in steps[-1:]:
                return _next_actions(outer, setup)
            if action in steps:
                return steps[steps.index(action) + 1 :][:1]
    return setup.wiring.after(action)


@operation("Unlist", flow=Flow.SPREAD)
def _unlist(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Splits a list, so that each member goes on as a separate item."""
    return Batched(lambda items, _: items)


@operation("Page", title="from: page", gives=Kind.ELEMENTS, several=False, leaves_item=always)
def _page(action: Action, kind: Kind, setup: Setup) -> Function:
    """Replaces the item with the whole page. The current resource stays the same."""
    return lambda _, context: [context.tree.root]


@operation(
    "Above",
    stage=Stage.FIND,
    rule_key="above",
    hint="no match of the selector starts before this element",
    keys={
        "data": Key(
            Shape.ELEMENT_SELECTOR,
            "A selector for the heading or group that the current element comes under.",
            required=True,
        )
    },
    takes=ELEMENTS,
    several=False,
    searches=True,
    finds_cells=True,
    is_pure=always,
    leaves_item=always,
)
def _above(action: Action, kind: Kind, setup: Setup) -> Function:
    """Finds the last match of a selector in the whole page that starts before the element. That
    may be an earlier element, such as a heading, or an ancestor.
    """
    search = search_above(selector(action.options["data"], setup.settings.dialect).find)
    return lambda elements, context: search(elements[:1], context)


@operation(
    "Paragraphs",
    stage=Stage.PICK,
    rule_key="paragraphs",
    takes=ELEMENTS,
    several=True,
    searches=True,
    is_pure=always,
)
def _paragraphs(action: Action, kind: Kind, setup: Setup) -> Function:
    """Splits the elements into groups of lines, as one list. An empty line, such as two `br`
    make, or an `hr` ends a group.
    """
    from html2rdf.dom.lines import paragraphs_of

    return lambda elements, context: [
        paragraph for element in elements for paragraph in paragraphs_of(element, context.tree)
    ]


@operation(
    "Lines",
    stage=Stage.PICK,
    rule_key="lines",
    takes=ELEMENTS,
    several=True,
    searches=True,
    is_pure=always,
)
def _lines(action: Action, kind: Kind, setup: Setup) -> Function:
    """Splits the elements into their non-empty lines, as one list. A `br` or a block
    ends a line.
    """
    from html2rdf.dom.lines import lines_of

    return lambda elements, context: [
        line for element in elements for line in lines_of(element, context.tree)
    ]


def _pick_fault(options: ActionOptions) -> str | None:
    return None if len(options) == 1 else "needs either `index` or `slice`"


@operation(
    "Pick",
    stage=Stage.PICK,
    hint=MissDiagnosis.PLACE,
    keys={
        "index": Key(Shape.INTEGER, "Keeps one match, counted from 0, or from -1 at the end."),
        "slice": Key(
            Shape.SLICE, "Keeps the matches from `start` up to, but not including, `end`."
        ),
    },
    several=lambda options: False if "index" in options else None,
    searches=True,
    fault=_pick_fault,
    is_pure=always,
)
def _pick(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Keeps only the members of the list at the given index or slice."""
    pick = itemgetter(as_slice(action.options.get("slice", action.options.get("index"))))
    return Batched(lambda items, _: list(map(pick, items)))


def as_slice(part: int | tuple[int | None, int | None]) -> slice:
    """Convert an index or a `(start, end)` pair to a slice. An index selects just that member."""
    if not isinstance(part, int):
        return slice(*part)
    return slice(part, None if part == -1 else part + 1)
