"""Cleaning operations that work on all of a rule's texts together: Then, Join, Count, Default."""

from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind, element_of, has_value
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ANY_KIND, always
from html2rdf.engine.setup import Setup
from html2rdf.operations.cleaning import always_commutes, cleaning
from html2rdf.operations.constants import constant_function, constant_in_data


@cleaning(
    "Then",
    rule_key="then",
    commutes=always_commutes,
    keys={
        "data": Key(
            Shape.ANY_TEXT, "A constant that replaces the texts, if any are left.", required=True
        )
    },
    several=False,
    constants=constant_in_data,
    is_pure=always,
)
def _then(action: Action, kind: Kind, setup: Setup) -> Function:
    """Replaces the texts with one constant. If there are no texts, it gives no value."""
    return constant_function(action.options["data"], kind, setup)


@cleaning(
    "Join",
    rule_key="join",
    keys={"data": Key(Shape.ANY_TEXT, "The text to put between the values.", required=True)},
    several=False,
    is_pure=always,
)
def _join(action: Action, kind: Kind, setup: Setup) -> Function:
    """Joins all the texts in the list into one text, with a separator between them."""
    separator = action.options["data"]

    def join(texts: Item, context: Context) -> Item:
        if not texts:
            return texts
        whole = separator.join([text[0] for text in texts])
        forms = {text[3] for text in texts}
        if "prose" in forms:
            form = "prose"
        elif forms == {"constant"}:
            form = "constant"
        else:
            form = "data"
        return [(whole, texts[0][1], whole, form)]

    return join


@cleaning(
    "Count",
    rule_key="count",
    commutes=always_commutes,
    takes=ANY_KIND,
    gives=Kind.TEXTS,
    several=False,
    wants_empty=True,
    is_pure=always,
)
def _count(action: Action, kind: Kind, setup: Setup) -> Function:
    """Gives the number of matches, or of the values that are left after cleaning. It may be 0."""

    def count(item: Item, context: Context) -> Item:
        return [(str(len(item)), element_of(item, kind, context), str(len(item)), "constant")]

    return count


@cleaning(
    "Default",
    rule_key="default",
    commutes=always_commutes,
    keys={"data": Key(Shape.ANY_TEXT, "The value to use if none was found.", required=True)},
    wants_empty=True,
    constants=constant_in_data,
    is_pure=always,
)
def _default(action: Action, kind: Kind, setup: Setup) -> Function:
    """Passes the texts on or, if there are none, gives a constant instead."""
    value = action.options["data"]

    def default(texts: Item, context: Context) -> Item:
        if has_value(texts, kind):
            return texts
        return [(value, element_of(texts, kind, context), value, "constant")]

    return default
