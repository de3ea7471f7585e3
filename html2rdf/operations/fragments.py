"""The Parse operation, for HTML that a page holds as text.

Such markup may be in a comment, an attribute, a script or a JSON string.
"""

from typing import Any

from html2rdf.dom.markup import markup_of
from html2rdf.dom.parsing import fragment_from
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Item, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ANY_KIND, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, PageError

MOST_PARSED_FOR_EACH_BYTE = 20
"""The number of characters that Parse may parse for each byte of a page, beyond a base amount.

Without a limit, a recursive rule that parses its own source again would never end.
"""

_BASE_ALLOWANCE = 10_000_000
_COST_OF_A_PARSE = 100


class _ParseUsage:
    """The number of characters that Parse actions have parsed on one page so far."""

    characters = 0


@operation(
    "Parse",
    rule_key="parse",
    keys={
        "data": Key(
            Shape.CHOICE,
            "Under `each`: reads each text as markup.",
            required=True,
            choices=("html",),
        )
    },
    hint="there is no text to parse",
    takes=ANY_KIND - {Kind.TERMS},
    gives=Kind.ELEMENTS,
)
def _parse(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Parses the HTML that each text, JSON string or element holds, and gives it as elements."""

    def parse(member: Any, context: Context) -> list[Any]:
        markup, holder, _, _ = member
        if not isinstance(markup, str):
            raise InvalidValue("gives JSON that is no string, so it holds no markup")
        usage = context.run.state(_ParseUsage)
        usage.characters += len(markup) + _COST_OF_A_PARSE
        if usage.characters > _BASE_ALLOWANCE + MOST_PARSED_FOR_EACH_BYTE * context.run.page.size:
            raise PageError(f"{action.label} parses the same markup over and over")
        return [fragment_from(markup, holder, context.tree)] if markup.strip() else []

    on_texts = each_member(parse, action.label)
    if kind is not Kind.ELEMENTS:
        return on_texts

    def on_elements(items: list[Item], contexts: list[Context]) -> list[Item]:
        return on_texts.function([list(map(_markup_in, item)) for item in items], contexts)

    return Batched(on_elements)


def _markup_in(element: Any) -> tuple[str, Any, None, str]:
    """Return the markup that an element holds, as a text member.

    That is normally the element's text. But the parser has already turned the content of a
    `noscript` or a `template` into elements, so there the inner HTML is used.
    """
    is_parsed = element.select_one("*") is not None
    return markup_of(element, outer=False) if is_parsed else element.text, element, None, "data"
