"""The last cleaning keys, which go by a rule's texts as a whole."""

from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind, element_of, has_value
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ANY_KIND
from html2rdf.engine.setup import Setup
from html2rdf.operations.cleaning import cleaning, in_any_order
from html2rdf.operations.constants import constant, own_constant


@cleaning(
    "Then",
    rule_key="then",
    commutes=in_any_order,
    keys={"data": Key(Shape.ANY_TEXT, "A constant in place of whatever is left.", True)},
    several=False,
    constants=own_constant,
)
def _then(action: Action, kind: Kind, setup: Setup) -> Function:
    """A constant, if there are any texts."""
    return constant(action.options["data"], kind, setup)


@cleaning(
    "Join",
    rule_key="join",
    keys={"data": Key(Shape.ANY_TEXT, "The text to put between the values.", required=True)},
    several=False,
)
def _join(action: Action, kind: Kind, setup: Setup) -> Function:
    """One text for all of the list."""
    separator = action.options["data"]

    def join(texts: Item, context: Context) -> Item:
        if not texts:
            return texts
        joined = separator.join([text[0] for text in texts])
        forms = {text[3] for text in texts}
        form = "prose" if "prose" in forms else "constant" if forms == {"constant"} else "data"
        return [(joined, texts[0][1], joined, form)]

    return join


@cleaning(
    "Count",
    rule_key="count",
    commutes=in_any_order,
    takes=ANY_KIND,
    gives=Kind.TEXTS,
    several=False,
    wants_empty=True,
)
def _count(action: Action, kind: Kind, setup: Setup) -> Function:
    """The number of matches, or of the values left. It may be 0."""

    def count(item: Item, context: Context) -> Item:
        return [(str(len(item)), element_of(item, kind, context), str(len(item)), "constant")]

    return count


@cleaning(
    "Default",
    rule_key="default",
    commutes=in_any_order,
    keys={"data": Key(Shape.ANY_TEXT, "The value for when there is none.", required=True)},
    wants_empty=True,
    constants=own_constant,
)
def _default(action: Action, kind: Kind, setup: Setup) -> Function:
    """The texts or, if there are none, a constant."""
    value = action.options["data"]

    def default(texts: Item, context: Context) -> Item:
        if has_value(texts, kind):
            return texts
        return [(value, element_of(texts, kind, context), value, "constant")]

    return default
