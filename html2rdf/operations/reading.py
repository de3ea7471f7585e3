"""Actions that turn elements into texts."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain, repeat
from typing import Any

from html2rdf.dom import Element, Node, attribute_of
from html2rdf.dom import text as dom_text
from html2rdf.dom.dialects import selector
from html2rdf.dom.drawn import are_plainly_drawn
from html2rdf.dom.markup import markup_of
from html2rdf.dom.text import text_of, texts_of
from html2rdf.engine.batches import TextColumn, pages_in, sole_members, text_batch
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind, each_member, element_of
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.lines import in_line
from html2rdf.engine.model import Action
from html2rdf.engine.operation import (
    ANY_KIND,
    ELEMENTS,
    ActionOptions,
    Flow,
    Stage,
    Study,
    operation,
)
from html2rdf.engine.setup import Setup
from html2rdf.errors import quoted
from html2rdf.links import reads_as_srcset, srcset_links
from html2rdf.operations.link_terms import resolve_link
from html2rdf.texts import Form, Text

_ATTRIBUTE = Key(
    Shape.ATTRIBUTE,
    "An attribute's name, or several, of which each element gives the first that it has filled. "
    "`abs:href` resolves the link in `href`.",
)
_MARKUP = Key(
    Shape.CHOICE, "The markup, with or without the element's own tags.", False, ("inner", "outer")
)
_reading = partial(operation, gives=Kind.TEXTS, searches=True, hint=Study.TEXT)


@_reading("Text", takes=ELEMENTS, several=False)
def _text(action: Action, kind: Kind, setup: Setup) -> Batched:
    """One text: the elements' non-empty texts, joined by a space."""
    keep_empty = setup.settings.keep_empty

    def text(items: list[Item], contexts: list[Context]) -> Any:
        if elements := sole_members(items):
            texts = texts_of(elements)
        else:
            elements = list(map(element_of, items, repeat(kind), contexts))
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


def _attribute_reader(written: str | tuple[str, ...], action: Action, setup: Setup) -> Batched:
    keep_empty = setup.settings.keep_empty
    names = [name.lower() for name in ([written] if isinstance(written, str) else written)]
    bare_names = [name.removeprefix("abs:") for name in names]
    first, has_several = bare_names[0], len(names) > 1

    def chosen(element: Node) -> int:
        values = [attribute_of(element, name) for name in bare_names]
        filled = (at for at, value in enumerate(values) if value and not value.isspace())
        return next(filled, 0)

    def attribute(items: list[Item], contexts: list[Context]) -> Any:
        if not has_several and (sole := sole_members(items)):
            # A document has no attributes of its own.
            with suppress(TypeError):
                values: list[Any] = list(map(Element.attr, sole, repeat(first)))
                if all(values) or None not in values:
                    return text_batch(values, sole, "data", keep_empty=keep_empty)
        results = []
        for elements in items:
            texts = []
            for element in elements:
                name = bare_names[chosen(element)] if has_several else first
                if type(element) is Element:
                    value = element.attr(name)
                else:
                    value = attribute_of(element, name)
                if value or (keep_empty and value is not None):
                    texts.append((value, element, value, "data"))
            results.append(texts)
        return results

    def absolute(link: Text, context: Context) -> list[Text]:
        name = names[chosen(link[1]) if has_several else 0]
        if not name.startswith("abs:"):
            return [link]
        is_set = name.endswith("srcset") and reads_as_srcset(link[0], expected=True)
        written = srcset_links(link[0]) if is_set else [link[0]]
        return [(resolve_link(one, context), *link[1:]) for one in written]

    if names != bare_names:
        return Batched(in_line([attribute, each_member(absolute, action.label).function]))
    return Batched(attribute)


def _read_fault(options: ActionOptions) -> str | None:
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
            "`visible` leaves out what is hidden, and `spaced` also puts a space between "
            "digits that only a tag parts.",
            choices=("all", "own", "raw", "visible", "spaced"),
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
    read_one = _text_reader(action, setup)
    way = options.get("text", "all") if options.keys() <= {"text"} else None

    def read(items: list[Item], contexts: list[Context]) -> Any:
        plain = way == "all"
        # A column of a few plain texts would cost more than it saves.
        if plain and sum(map(len, items)) > 4 and all(items):
            members = list(chain.from_iterable(items))
            texts, sizes = texts_of(members), list(map(len, items))
            if len(members) == len(items):
                return text_batch(texts, members, form, keep_empty=keep_empty)
            column = TextColumn(texts, members, texts, form, sizes)
            return column if keep_empty or all(texts) else [[t for t in i if t[0]] for i in column]
        is_visible = way == "visible" and not any(
            contexts[part.start].tree.has_groups for _, part in pages_in(contexts)
        )
        if is_visible and (sole := sole_members(items)) and are_plainly_drawn(sole):
            texts = dom_text.without_edge_marks(texts_of(sole))
            return text_batch(texts, sole, form, keep_empty=keep_empty)
        results = []
        for elements, context in zip(items, contexts, strict=True):
            found = []
            for element in elements:
                text = text_of(element) if plain else read_one(element, context)
                if text or keep_empty:
                    found.append((text, element, text, form))
            results.append(found)
        return results

    return Batched(read)


def _text_reader(action: Action, setup: Setup) -> Callable[[Node, Context], str]:
    options = action.options
    readers: dict[str, Callable[[Node, set[Node]], str]] = {
        "all": lambda e, skip: dom_text.text_without(e, skip) if skip else text_of(e),
        "own": lambda e, _: dom_text.own_text(e),
        "raw": lambda e, skip: e.text if dom_text.is_data(e) else dom_text.whole_text(e, skip),
        "visible": dom_text.visible_text,
        "inner": lambda e, skip: markup_of(e, outer=False, skip=skip),
        "outer": lambda e, skip: markup_of(e, outer=True, skip=skip),
    }
    way = options.get("html") or options.get("text", "all")
    if way == "spaced":
        from html2rdf.dom.digit_runs import spaced_text

        readers[way] = spaced_text
    find = (
        selector(options["exclude"], setup.settings.dialect).find if "exclude" in options else None
    )

    def read(element: Node, context: Context) -> str:
        skip = set(find([element], context) if find else ())
        if element in skip:
            context.run.warn(_excludes_itself(action))
        elif way not in ("visible", "spaced") or not context.tree.hides(element):
            return readers[way](element, skip)
        return ""

    return read


def _excludes_itself(action: Action) -> str:
    written = action.options["exclude"]
    inside = f"* :is({written})" if "," in written else f"* {written}"
    return (
        f"{action.label}: `exclude` matches the selected element itself, which leaves no value; "
        f"for what is inside it, write `exclude: {quoted(inside, 200)}`; to skip it, use :not()"
    )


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
