"""Actions whose value does not come from the item's content."""

from html2rdf.engine.context import Context
from html2rdf.engine.definition import (
    Function,
    Item,
    Key,
    Kind,
    Setup,
    Shape,
    action_type,
    element_of,
)
from html2rdf.engine.model import Action
from html2rdf.errors import Misfit, did_you_mean, quoted
from html2rdf.operations.templates import text_template


@action_type(
    "Value",
    keys={"data": Key(Shape.ANY_TEXT, "A constant.", required=True)},
    gives=Kind.TEXTS,
    several=False,
)
def _value(action: Action, kind: Kind, setup: Setup) -> Function:
    """A constant, in place of the item."""
    value = action.options["data"]

    def constant(item: Item, context: Context) -> Item:
        if not item or not (value or setup.settings.keep_empty):
            return []
        return [(value, element_of(item, kind, context), value, "constant")]

    return constant


@action_type("Position", gives=Kind.TEXTS, several=False)
def _position(action: Action, kind: Kind, setup: Setup) -> Function:
    """The place, counted from 1, that the item had in the last list that was taken apart."""

    def position(item: Item, context: Context) -> Item:
        text = str(context.position)
        return [(text, element_of(item, kind, context), text, "constant")]

    return position


@action_type("Source", gives=Kind.TEXTS, several=False)
def _source(action: Action, kind: Kind, setup: Setup) -> Function:
    """The page's name: its path within the input, or its URL."""

    def source(item: Item, context: Context) -> Item:
        name = context.run.page.name or context.run.iri
        return [(name, context.tree.root, name, "data")]

    return source


@action_type(
    "Template",
    keys={
        "data": Key(Shape.TEMPLATE, "A text with `{variables}`. `{page}` is the page's IRI.", True)
    },
    gives=Kind.TEXTS,
    several=False,
    searches=True,
)
def _template(action: Action, kind: Kind, setup: Setup) -> Function:
    """A text made of variables; nothing if one has no value."""
    fill = text_template(action.options["data"])

    def template(item: Item, context: Context) -> Item:
        filled = fill(context)
        if filled is None:
            return []
        return [(filled[0], element_of(item, kind, context), filled[0], filled[1])]

    return template


@action_type(
    "Cell",
    keys={"data": Key(Shape.TEXT, "Another column of the feed's row.", required=True)},
    gives=Kind.TEXTS,
    several=False,
    searches=True,
)
def _cell(action: Action, kind: Kind, setup: Setup) -> Function:
    """A cell of the feed row that the page came from."""
    name = action.options["data"]
    folded = name.strip().casefold()

    def cell(item: Item, context: Context) -> Item:
        cells = context.run.page.cells
        if cells is None:
            raise Misfit("`cell` reads a feed, and this page is not from one; use --column")
        text = cells.get(name)
        if text is None:
            alike = [value for key, value in cells.items() if key.strip().casefold() == folded]
            if len(alike) != 1:
                raise Misfit(f"the row has no column {quoted(name)}{did_you_mean(name, cells)}")
            text = alike[0]
        return [(text, context.tree.root, text, "prose")] if text.strip() else []

    return cell
