"""Operations whose value does not come from the item's content, such as Value and Template."""

from functools import partial

from html2rdf.engine.context import Context
from html2rdf.engine.items import REFUSED, Function, Item, Kind, element_of
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ActionOptions, Stage, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.operations.templates import optional_iri_template, parse_template, text_template
from html2rdf.texts import Form

_finding = partial(operation, stage=Stage.FIND, gives=Kind.TEXTS, several=False)


def constant_in_data(options: ActionOptions) -> list[str]:
    """Return a list of the one constant that an action holds in its `data` key."""
    return [options["data"]]


def constant_function(value: str, kind: Kind, setup: Setup) -> Function:
    """Return an action's function that replaces each non-empty item with a constant text."""

    def replace_item(item: Item, context: Context) -> Item:
        if not item or not (value or setup.settings.keep_empty):
            return []
        return [(value, element_of(item, kind, context), value, "constant")]

    return replace_item


@_finding(
    "Value",
    rule_key="value",
    keys={"data": Key(Shape.ANY_TEXT, "A constant text to use as the value.", required=True)},
    constants=constant_in_data,
)
def _value(action: Action, kind: Kind, setup: Setup) -> Function:
    """Replaces the item with a constant text."""
    return constant_function(action.options["data"], kind, setup)


@_finding("Position", rule_key="position", reads_position=True)
def _position(action: Action, kind: Kind, setup: Setup) -> Function:
    """Gives the position of the resource or item in its list, from 1. In a rule it is
    an integer.
    """

    def position(item: Item, context: Context) -> Item:
        text = str(context.position)
        return [(text, element_of(item, kind, context), text, "constant")]

    return position


@operation("Source", gives=Kind.TEXTS, several=False, title="source_info")
def _source(action: Action, kind: Kind, setup: Setup) -> Function:
    """Gives the page's name, which is its path within the input or its URL."""

    def source(item: Item, context: Context) -> Item:
        name = context.run.page.name or context.run.iri
        return [(name, context.tree.root, name, "data")]

    return source


@_finding(
    "Template",
    rule_key="template",
    keys={
        "data": Key(
            Shape.TEMPLATE, "A text with `{variables}`. `{page}` is the page's IRI.", required=True
        ),
        "iri": Key(
            Shape.BOOLEAN,
            "Fills in the template as an IRI, with its variables encoded.",
            in_rules=False,
        ),
    },
    searches=True,
    hint="one of its variables has no value",
)
def _template(action: Action, kind: Kind, setup: Setup) -> Function:
    """Fills in a template with variables. It gives no value if any of the variables has none."""
    source = action.options["data"]
    fill, names = text_template(source), parse_template(source)[1]
    if action.options.get("iri"):
        fill_iri = optional_iri_template(source, setup.settings)

        def fill(context: Context) -> tuple[str, Form] | None:
            return (iri, "iri") if (iri := fill_iri(context)) else None

    def template(item: Item, context: Context) -> Item:
        filled = fill(context)
        if filled is None:
            return REFUSED if any(context.variables.get(name) is REFUSED for name in names) else []
        text, form = filled
        return [(text, element_of(item, kind, context), text, form)]

    return template


@_finding(
    "Cell",
    rule_key="cell",
    keys={"data": Key(Shape.TEXT, "The name of another column in the feed's row.", required=True)},
    searches=True,
    hint="the cell is empty",
)
def _cell(action: Action, kind: Kind, setup: Setup) -> Function:
    """Gives the text of another column in the feed row (such as a CSV row) that held the page."""
    name = action.options["data"]
    loose_name = name.strip().casefold()

    def cell(item: Item, context: Context) -> Item:
        cells = context.run.page.cells
        if cells is None:
            raise InvalidValue("`cell` reads a feed, and this page is not from one; use --column")
        text = cells.get(name)
        if text is None:
            candidates = [
                value for key, value in cells.items() if key.strip().casefold() == loose_name
            ]
            if len(candidates) != 1:
                raise InvalidValue(
                    f"the row has no column {quoted(name)}{did_you_mean(name, cells)}"
                )
            text = candidates[0]
        return [(text, context.tree.root, text, "prose")] if text.strip() else []

    return cell
