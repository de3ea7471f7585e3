"""Actions that find elements, and pick among them."""

from html2rdf.dom.dialects import selector
from html2rdf.dom.xpath import compile_xpath
from html2rdf.engine.items import Batched, Function, Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ELEMENTS, Flow, Options, Stage, Study, operation
from html2rdf.engine.settings import Settings
from html2rdf.engine.setup import Setup


def _query_kind(options: Options, settings: Settings) -> Kind:
    found = selector(options["data"], settings.dialect)
    return Kind.ELEMENTS if found.gives_elements else Kind.TEXTS


@operation(
    "Query",
    stage=Stage.FIND,
    rule_key="select",
    hint=Study.SELECTOR,
    keys={"data": Key(Shape.SELECTOR, "A selector. The element itself can match.", required=True)},
    takes=ELEMENTS,
    gives=_query_kind,
    several=True,
    searches=True,
)
def _query(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """One list: the matches from each element, each match once."""
    found = selector(action.options["data"], setup.settings.dialect)
    return Batched(found.find_in_each) if found.find_in_each else found.find


def _xpath_kind(options: Options, settings: Settings) -> Kind:
    return Kind.ELEMENTS if compile_xpath(options["data"]).gives_elements else Kind.TEXTS


@operation(
    "XPath",
    stage=Stage.FIND,
    rule_key="xpath",
    hint=Study.XPATH,
    keys={"data": Key(Shape.XPATH, "An XPath 1.0 expression.", required=True)},
    takes=ELEMENTS,
    gives=_xpath_kind,
    several=lambda options: None if compile_xpath(options["data"]).gives_one else True,
    searches=True,
)
def _xpath(action: Action, kind: Kind, setup: Setup) -> Function:
    """One list: elements, or texts for attributes, text nodes, strings and numbers."""
    return compile_xpath(action.options["data"]).find


@operation("Unlist", flow=Flow.SPREAD)
def _unlist(action: Action, kind: Kind, setup: Setup) -> Batched:
    """One item for each member of the list."""
    return Batched(lambda items, _: items)


@operation("Page", title="from: page", gives=Kind.ELEMENTS, several=False)
def _page(action: Action, kind: Kind, setup: Setup) -> Function:
    """The whole page, in place of the item. The current resource stays."""
    return lambda _, context: [context.tree.root]


@operation("Lines", stage=Stage.PICK, rule_key="lines", takes=ELEMENTS, several=True, searches=True)
def _lines(action: Action, kind: Kind, setup: Setup) -> Function:
    """One list: each line of the elements that has text. A `br` or a block ends a line."""
    from html2rdf.dom.lines import lines_of

    return lambda elements, context: [
        line for element in elements for line in lines_of(element, context.tree)
    ]


def _pick_fault(options: Options) -> str | None:
    return None if len(options) == 1 else "needs either `index` or `slice`"


@operation(
    "Pick",
    stage=Stage.PICK,
    hint=Study.PLACE,
    keys={
        "index": Key(Shape.INTEGER, "Keeps one match, counted from 0, or from -1 at the end."),
        "slice": Key(Shape.SLICE, "Keeps the matches from `start` up to, but without, `end`."),
    },
    several=lambda options: False if "index" in options else None,
    searches=True,
    fault=_pick_fault,
)
def _pick(action: Action, kind: Kind, setup: Setup) -> Function:
    """Some members of the list, by position."""
    wanted = as_slice(action.options.get("slice", action.options.get("index")))
    return lambda item, _: item[wanted]


def as_slice(part: int | tuple[int | None, int | None]) -> slice:
    return slice(part, part + 1 or None) if isinstance(part, int) else slice(*part)
