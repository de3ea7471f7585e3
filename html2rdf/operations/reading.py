"""Actions that turn elements into texts."""

from collections.abc import Callable
from functools import partial
from typing import Any

from html2rdf.dom import Element, Node, Tree, attribute_of
from html2rdf.dom import text as dom_text
from html2rdf.dom.dialects import selector
from html2rdf.dom.markup import markup_of
from html2rdf.dom.text import text_of, texts_of
from html2rdf.engine.batches import sole_members, text_batch
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind, each_member, element_of
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.lines import in_line
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ANY_KIND, ELEMENTS, Flow, Options, Stage, Study, operation
from html2rdf.engine.setup import Setup
from html2rdf.operations.conversion import resolve_link
from html2rdf.texts import Form, Text

_ATTRIBUTE = Key(Shape.ATTRIBUTE, "An attribute's name. `abs:href` resolves the link in `href`.")
_MARKUP = Key(
    Shape.CHOICE, "The markup, with or without the element's own tags.", False, ("inner", "outer")
)
_reading = partial(operation, gives=Kind.TEXTS, searches=True, hint=Study.TEXT)
_HIDING_OR_BOUND = f"{dom_text.MAY_BE_HIDDEN},td,th,dd"


@_reading("Text", takes=ELEMENTS, several=False)
def _text(action: Action, kind: Kind, setup: Setup) -> Batched:
    """One text: the elements' non-empty texts, joined by a space."""
    keep_empty = setup.settings.keep_empty

    def text(items: list[Item], contexts: list[Context]) -> Any:
        if elements := sole_members(items):
            texts = texts_of(elements)
        else:
            elements = [element_of(item, kind, contexts[0]) for item in items]
            texts = [" ".join(filter(None, map(text_of, item))) for item in items]
        return text_batch(texts, elements, "prose", keep_empty=keep_empty)

    return Batched(text)


@_reading("HTML", keys={"data": _MARKUP}, takes=ELEMENTS, several=False)
def _html(action: Action, kind: Kind, setup: Setup) -> Function:
    """One text: the elements' markup, joined by a newline."""
    outer, keep_empty = action.options.get("data") == "outer", setup.settings.keep_empty

    def html(elements: Item, context: Context) -> Item:
        joined = "\n".join(filter(None, [markup_of(element, outer=outer) for element in elements]))
        element = element_of(elements, kind, context)
        return [(joined, element, joined, "data")] if joined or keep_empty else []

    return html


@_reading(
    "Attribute",
    keys={"data": _ATTRIBUTE._replace(required=True)},
    takes=ELEMENTS,
    flow=Flow.SPREAD,
    hint=Study.ATTRIBUTE,
)
def _attribute(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """One text, as an item of its own, for each element that has the attribute."""
    return _attribute_reader(action.options["data"], action, setup)


def _attribute_reader(name: str, action: Action, setup: Setup) -> Function | Batched:
    keep_empty, bare_name = setup.settings.keep_empty, name.lower().removeprefix("abs:")

    def attribute(items: list[Item], contexts: list[Context]) -> Any:
        if (sole := sole_members(items)) and contexts[0].tree.root not in sole:
            values = [element.attr(bare_name) for element in sole]
            if None not in values:
                return text_batch(values, sole, "data", keep_empty=keep_empty)
        results = []
        for elements in items:
            texts = []
            for element in elements:
                if type(element) is Element:
                    value = element.attr(bare_name)
                else:
                    value = attribute_of(element, bare_name)
                if value or (keep_empty and value is not None):
                    texts.append((value, element, value, "data"))
            results.append(texts)
        return results

    def absolute(link: Text, context: Context) -> list[Text]:
        return [(resolve_link(link[0], context), *link[1:])]

    if name.lower().startswith("abs:"):
        return Batched(in_line([attribute, each_member(absolute, action.label).function]))
    return Batched(attribute)


def _read_fault(options: Options) -> str | None:
    ways = [key for key in ("text", "attribute", "html") if key in options]
    if "attribute" in options and "exclude" in options:
        ways.append("exclude")
    return f"cannot have both `{ways[0]}` and `{ways[1]}`; keep one" if len(ways) > 1 else None


@_reading(
    "Read",
    stage=Stage.READ,
    keys={
        "text": Key(
            Shape.CHOICE,
            "`own` leaves out child elements, `raw` keeps white space, "
            "`visible` leaves out what is hidden.",
            choices=("all", "own", "raw", "visible"),
        ),
        "exclude": Key(Shape.ELEMENT_SELECTOR, "Elements to leave out of the text or the markup."),
        "attribute": _ATTRIBUTE,
        "html": _MARKUP,
    },
    takes=lambda options: ELEMENTS if options else ANY_KIND - {Kind.TERMS},
    fault=_read_fault,
)
def _read(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """One list: a text for each element or JSON value."""
    options, keep_empty = action.options, setup.settings.keep_empty
    if kind is Kind.TEXTS:
        return lambda texts, _: texts
    if kind is Kind.JSON:
        return _json_reader(keep_empty)
    if "attribute" in options:
        return _attribute_reader(options["attribute"], action, setup)
    form: Form = "data" if "html" in options else "prose"
    read_one = _text_reader(options, setup)
    # Most pages hide nothing, and then the visible text is the plain one.
    may_be_plain = options.keys() <= {"text"} and options.get("text") in (None, "all", "visible")
    is_plain = may_be_plain and options.get("text") != "visible"

    def read(items: list[Item], contexts: list[Context]) -> Any:
        page = contexts[0]
        plain = is_plain or (may_be_plain and page.tree.hides_nothing)
        if plain and (sole := sole_members(items)):
            return text_batch(texts_of(sole), sole, form, keep_empty=keep_empty)
        results = []
        for elements in items:
            texts = []
            for element in elements:
                text = text_of(element) if plain else read_one(element, page)
                if text or keep_empty:
                    texts.append((text, element, text, form))
            results.append(texts)
        return results

    return Batched(read)


def _text_reader(options: Options, setup: Setup) -> Callable[[Node, Context], str]:
    readers: dict[str, Callable[[Node, set[Node]], str]] = {
        "all": lambda e, skip: dom_text.text_without(e, skip) if skip else text_of(e),
        "own": lambda e, _: dom_text.own_text(e),
        "raw": lambda e, skip: e.text if dom_text.is_data(e) else dom_text.whole_text(e, skip),
        "visible": dom_text.visible_text,
        "inner": lambda e, skip: markup_of(e, outer=False, skip=skip),
        "outer": lambda e, skip: markup_of(e, outer=True, skip=skip),
    }
    way = options.get("html") or options.get("text", "all")
    find = (
        selector(options["exclude"], setup.settings.dialect).find if "exclude" in options else None
    )

    def read(element: Node, context: Context) -> str:
        skip = set(find([element], context) if find else ())
        is_left_out = element in skip or (way == "visible" and _is_hidden(element, context.tree))
        return "" if is_left_out else readers[way](element, skip)

    return read


def _is_hidden(match: Node, tree: Tree) -> bool:
    """A hidden column or table is still data to a rule that names it. So is a hidden `body`."""
    element: Any = tree.original(match).parent if match in tree.sections else tree.original(match)
    while type(element) is Element and (element := element.closest(_HIDING_OR_BOUND)) is not None:
        if element.tag in ("td", "th", "body", "html"):
            return False
        if dom_text.is_hidden(element):
            return True
        if element.tag == "dd":
            return False
        element = element.parent
    return False


def _json_reader(keep_empty: bool) -> Function:
    from html2rdf.scripts import json_text

    def read(values: Item, context: Context) -> Item:
        texts = []
        for value, element, _, _ in values:
            text = json_text(value)
            if text or keep_empty:
                texts.append(
                    (text, element, text, "data" if isinstance(value, str) else "constant")
                )
        return texts

    return read
