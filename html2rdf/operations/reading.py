"""Operations that turn elements into texts, by reading their text, markup or attributes."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain, compress, islice, repeat
from operator import not_
from typing import Any

from html2rdf.dom import Element, Node, attribute_of
from html2rdf.dom import text as dom_text
from html2rdf.dom.dialects import selector
from html2rdf.dom.markup import markup_of
from html2rdf.dom.text import text_of, texts_of
from html2rdf.dom.tree import is_disabled
from html2rdf.dom.visible_text import Reader, shows_only_a_picture, visible_value, visible_values
from html2rdf.engine.batches import TextColumn, pages_in, sole_members, text_batch
from html2rdf.engine.chains import compose
from html2rdf.engine.context import Context
from html2rdf.engine.items import (
    Batched,
    BatchFunction,
    Function,
    Item,
    Kind,
    each_member,
    element_of,
)
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.observations import IDLE, Observations
from html2rdf.engine.operation import (
    ANY_KIND,
    ELEMENTS,
    ActionOptions,
    Flow,
    MissDiagnosis,
    Stage,
    always,
    operation,
)
from html2rdf.engine.setup import Setup
from html2rdf.errors import quoted
from html2rdf.links import reads_as_srcset, srcset_links
from html2rdf.operations.link_terms import resolve_link
from html2rdf.texts import Form, Text

_ATTRIBUTE = Key(
    Shape.ATTRIBUTE,
    "An attribute's name. With a list of names, each element gives the first that is not empty. "
    "`abs:href` resolves the link in `href`.",
)
_MARKUP = Key(
    Shape.CHOICE,
    "Reads the markup, without (`inner`) or with (`outer`) the element's own tags.",
    choices=("inner", "outer"),
)
_PICTURE_WITHOUT_WORDS = (
    "a cell has only a picture or an icon, with no `alt` or `title`, so it gives no value; "
    "`select` the picture in it, read its `src` or `class` with `attribute`, and `map` that"
)
_FEW_ELEMENTS = 4
"""Up to this many elements are read one by one. Reading them as a batch would take longer."""
_reading = partial(operation, gives=Kind.TEXTS, searches=True, hint=MissDiagnosis.TEXT)


@_reading("Text", takes=ELEMENTS, several=False, is_pure=always)
def _text(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Gives one text: the non-empty texts of all the elements, joined by a space."""
    keep_empty = setup.settings.keep_empty

    def text(items: list[Item], contexts: list[Context]) -> Any:
        if elements := sole_members(items):
            texts = texts_of(elements)
        else:
            elements = list(map(element_of, items, repeat(kind), contexts))
            texts = [" ".join(filter(None, map(text_of, item))) for item in items]
        return text_batch(texts, elements, "prose", keep_empty=keep_empty)

    return Batched(text)


@_reading("HTML", keys={"data": _MARKUP}, takes=ELEMENTS, several=False, is_pure=always)
def _html(action: Action, kind: Kind, setup: Setup) -> Function:
    """Gives one text: the markup of all the elements, joined by a newline."""
    outer, keep_empty = action.options.get("data") == "outer", setup.settings.keep_empty

    def html(elements: Item, context: Context) -> Item:
        markup = "\n".join(filter(None, [markup_of(element, outer=outer) for element in elements]))
        element = element_of(elements, kind, context)
        return [(markup, element, markup, "data")] if markup or keep_empty else []

    return html


@_reading(
    "Attribute",
    keys={"data": _ATTRIBUTE._replace(required=True)},
    takes=ELEMENTS,
    flow=Flow.SPREAD,
    hint=MissDiagnosis.ATTRIBUTE,
)
def _attribute(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Reads an attribute of each element that has it. Each value goes on as a separate item."""
    return _attribute_reader(action.options["data"], action, setup)


def _attribute_reader(written: str | tuple[str, ...], action: Action, setup: Setup) -> Batched:
    """Return a batch function that reads an attribute, or the first non-empty one of several.

    The value of an attribute whose name is written with `abs:` is resolved as a link.
    """
    names = [name.lower() for name in ([written] if isinstance(written, str) else written)]
    bare_names = [name.removeprefix("abs:") for name in names]
    read = _raw_attribute_reader(bare_names, setup.settings.keep_empty)
    if names == bare_names:
        return Batched(read)
    has_several = len(names) > 1

    def make_absolute(member: Text, context: Context) -> list[Text]:
        text, element, raw, form = member
        name = names[_first_filled(element, bare_names) if has_several else 0]
        if not name.startswith("abs:"):
            return [member]
        is_srcset = name.endswith("srcset") and reads_as_srcset(text, expected=True)
        links = srcset_links(text) if is_srcset else [text]
        return [(resolve_link(link, context, element), element, raw, form) for link in links]

    return Batched(compose([read, each_member(make_absolute, action.label).function]))


def _raw_attribute_reader(names: list[str], keep_empty: bool) -> BatchFunction:
    """Return a batch function that reads the first non-empty attribute in `names`, unchanged."""
    first, has_several = names[0], len(names) > 1

    def read(items: list[Item], contexts: list[Context]) -> Any:
        if not has_several and (sole := sole_members(items)):
            # The fast path fails for a document, which has no attributes of its own.
            with suppress(TypeError):
                values: list[Any] = list(map(Element.attr, sole, repeat(first)))
                if all(values) or None not in values:
                    return text_batch(values, sole, "data", keep_empty=keep_empty)
        results = []
        for elements in items:
            texts = []
            for element in elements:
                name = names[_first_filled(element, names)] if has_several else first
                if type(element) is Element:
                    value = element.attr(name)
                else:
                    value = attribute_of(element, name)
                if value or (keep_empty and value is not None):
                    texts.append((value, element, value, "data"))
            results.append(texts)
        return results

    return read


def _first_filled(element: Node, names: list[str]) -> int:
    """Return the index in `names` of the element's first attribute that is not blank, or else 0."""
    for index, name in enumerate(names):
        value = attribute_of(element, name)
        if value and not value.isspace():
            return index
    return 0


def _read_fault(options: ActionOptions) -> str | None:
    modes = [key for key in ("text", "attribute", "html") if key in options]
    if "attribute" in options and "exclude" in options:
        modes.append("exclude")
    return f"cannot have both `{modes[0]}` and `{modes[1]}`; keep one" if len(modes) > 1 else None


@_reading(
    "Read",
    stage=Stage.READ,
    keys={
        "text": Key(
            Shape.CHOICE,
            "`own` leaves out child elements, `raw` keeps white space, "
            "`visible` leaves out what is hidden, and `spaced` also puts a space between "
            "digits that are separated only by a tag.",
            choices=("all", "own", "raw", "visible", "spaced"),
        ),
        "exclude": Key(Shape.ELEMENT_SELECTOR, "Elements to leave out of the text or the markup."),
        "attribute": _ATTRIBUTE,
        "html": _MARKUP,
        "followed": Key(
            Shape.BOOLEAN,
            "The `attribute` is a link to follow, so finding only buttons is a problem.",
            in_rules=False,
        ),
    },
    takes=lambda options: ELEMENTS if options else ANY_KIND - {Kind.TERMS},
    fault=_read_fault,
    is_pure=lambda options: not options.get("followed"),
)
def _read(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Reads a text from each element or JSON value, and gives the texts as one list."""
    if kind is Kind.TEXTS:
        return lambda texts, _: texts
    if kind is Kind.JSON:
        return _json_reader(setup.settings.keep_empty)
    if "attribute" in action.options:
        read = _attribute_reader(action.options["attribute"], action, setup)
        return _noting_buttons(read, action) if action.options.get("followed") else read
    return _element_reader(action, setup)


def _noting_buttons(read: Batched, action: Action) -> Batched:
    """Extend the reader of a `follow` rule, so that the run learns of a button that has no link."""

    def note_and_read(items: list[Item], contexts: list[Context]) -> Any:
        for item, context in zip(items, contexts, strict=True):
            if item and _is_button(item[0]) and not is_disabled(item[0]):
                example = f"<{item[0].tag}>"
                context.run.state(Observations).note("link", action.label, IDLE, example)
        return read.function(items, contexts)

    return Batched(note_and_read)


def _is_button(node: Node) -> bool:
    if type(node) is not Element or node.attr("href") is not None:
        return False
    return node.tag in ("button", "input") or node.attr("onclick") is not None


def _element_reader(action: Action, setup: Setup) -> Batched:
    """Return a batch function that reads the text or the markup of each element."""
    options, keep_empty = action.options, setup.settings.keep_empty
    form: Form = "data" if "html" in options else "prose"
    read_one = _text_reader(action, setup)
    # There are fast paths for `text: all` and `text: visible`, if no other key is set.
    mode = options.get("text", "all") if options.keys() <= {"text"} else None
    is_plain = mode == "all"

    def read(items: list[Item], contexts: list[Context]) -> Any:
        if is_plain and sum(map(len, items)) > _FEW_ELEMENTS and all(items):
            return _read_plain_texts(items, keep_empty)
        if mode == "visible":
            return _read_visible_texts(items, contexts, action.label, keep_empty)
        results = []
        for item, context in zip(items, contexts, strict=True):
            found = []
            for element in item:
                text = text_of(element) if is_plain else read_one(element, context)
                if text or keep_empty:
                    found.append((text, element, text, form))
            results.append(found)
        return results

    return Batched(read)


def _read_plain_texts(items: list[Item], keep_empty: bool) -> Any:
    """Read the texts of all the elements in a batch at once. No item may be empty."""
    elements = list(chain.from_iterable(items))
    return _grouped_as(items, texts_of(elements), elements, keep_empty)


def _read_visible_texts(
    items: list[Item], contexts: list[Context], rule: str, keep_empty: bool
) -> Any:
    """Read the visible texts of all the elements in a batch, a page at a time."""
    if not items:
        return []
    elements, texts = list[Any](), list[str]()
    for _, part in pages_in(contexts):
        if on_page := list(chain.from_iterable(items[part])):
            elements += on_page
            found = visible_values(on_page, contexts[part.start].tree)
            texts += found
            empty = () if all(found) else filter(len, compress(on_page, map(not_, found)))
            if any(map(shows_only_a_picture, empty)):
                contexts[part.start].run.warn(f"{rule}: {_PICTURE_WITHOUT_WORDS}")
    if all(items):
        return _grouped_as(items, texts, elements, keep_empty)
    members = zip(texts, elements, texts, repeat("prose"))
    return [[m for m in islice(members, len(item)) if m[0] or keep_empty] for item in items]


def _grouped_as(items: list[Item], texts: list[str], elements: list[Any], keep_empty: bool) -> Any:
    """Return a batch of texts, one for each element of `items`. No item may be empty."""
    if len(elements) == len(items):
        return text_batch(texts, elements, "prose", keep_empty=keep_empty)
    column = TextColumn(texts, elements, texts, "prose", list(map(len, items)))
    if keep_empty or all(texts):
        return column
    return [[member for member in item if member[0]] for item in column]


def _text_reader(action: Action, setup: Setup) -> Callable[[Node, Context], str]:
    """Return a function that reads one element, as an action's `text`, `html` and `exclude` say."""
    options = action.options
    readers: dict[str, Reader] = {
        "all": lambda node, skip: dom_text.text_without(node, skip) if skip else text_of(node),
        "own": lambda node, _: dom_text.own_text(node),
        "raw": lambda node, skip: (
            node.text if dom_text.is_data(node) else dom_text.whole_text(node, skip)
        ),
        "inner": lambda node, skip: markup_of(node, outer=False, skip=skip),
        "outer": lambda node, skip: markup_of(node, outer=True, skip=skip),
    }
    mode = options.get("html") or options.get("text", "all")
    if mode == "spaced":
        from html2rdf.dom.digit_runs import spaced_text

        readers[mode] = spaced_text
    find = (
        selector(options["exclude"], setup.settings.dialect).find if "exclude" in options else None
    )

    def read(element: Node, context: Context) -> str:
        skip = set(find([element], context) if find else ())
        if element in skip:
            context.run.warn(_excludes_itself(action))
            return ""
        if mode in ("visible", "spaced"):
            return visible_value(element, skip, context.tree, readers.get(mode))
        return readers[mode](element, skip)

    return read


def _excludes_itself(action: Action) -> str:
    """Return the warning for an `exclude` selector that matches the very element being read."""
    written = action.options["exclude"]
    inside = f"* :is({written})" if "," in written else f"* {written}"
    return (
        f"{action.label}: `exclude` matches the selected element itself, which leaves no value; "
        f"for what is inside it, write `exclude: {quoted(inside, 200)}`; to skip it, use :not()"
    )


def _json_reader(keep_empty: bool) -> Function:
    from html2rdf.scripts import json_text
    from html2rdf.scripts.linked import IriText, LinkedObject, ProseText

    def read(values: Item, context: Context) -> Item:
        texts = []
        for value, element, _, _ in values:
            if type(value) is LinkedObject:
                value = value.get("@id", value)
            text, form = json_text(value), "data" if isinstance(value, str) else "constant"
            if type(value) is ProseText:
                text, form = str(value), "prose"
            elif type(value) is IriText:
                text = str(value)
            if text or keep_empty:
                texts.append((text, element, text, form))
        return texts

    return read
