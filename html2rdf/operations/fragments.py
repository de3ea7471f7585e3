"""Markup that a page holds as text: in a comment, an attribute, a script or a JSON string."""

from typing import Any

from html2rdf.dom.markup import markup_of
from html2rdf.dom.parsing import fragment_from
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ANY_KIND, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, PageError

MOST_PARSED_FOR_EACH_BYTE = 20
"""A template that parses what it was parsed from would never end."""


class _Parsed:
    characters = 0


@operation(
    "Parse",
    rule_key="parse",
    keys={"data": Key(Shape.CHOICE, "Under `each`: reads each text as markup.", True, ("html",))},
    hint="there is no text to parse",
    takes=ANY_KIND - {Kind.TERMS},
    gives=Kind.ELEMENTS,
)
def _parse(action: Action, kind: Kind, setup: Setup) -> Batched:
    """For each text, JSON string or element with markup for its text: that markup, parsed."""

    def parse(member: Any, context: Context) -> list[Any]:
        markup, holder, _, _ = member
        if not isinstance(markup, str):
            raise InvalidValue("gives JSON that is no string, so it holds no markup")
        parsed = context.run.state(_Parsed)
        parsed.characters += len(markup) + 100
        if parsed.characters > 10_000_000 + MOST_PARSED_FOR_EACH_BYTE * context.run.page.size:
            raise PageError(f"{action.label} parses the same markup over and over")
        return [fragment_from(markup, holder, context.tree)] if markup.strip() else []

    on_texts = each_member(parse, action.label)
    if kind is not Kind.ELEMENTS:
        return on_texts
    return Batched(lambda items, c: on_texts.function([list(map(_source, i)) for i in items], c))


def _source(element: Any) -> tuple[str, Any, None, str]:
    """The parser has already made elements of what a `noscript` or a `template` holds."""
    is_parsed = element.select_one("*") is not None
    return markup_of(element, outer=False) if is_parsed else element.text, element, None, "data"
