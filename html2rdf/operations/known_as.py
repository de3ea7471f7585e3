"""The KnownAs operation, which declares the keys by which any page can look up a resource."""

from collections.abc import Iterator
from contextlib import suppress

from html2rdf.dom.tree import attribute_of
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Item, Kind, refuse
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Writes, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue
from html2rdf.links import goes_nowhere
from html2rdf.operations.templates import variable_values
from html2rdf.texts import Text


@operation(
    "KnownAs",
    keys={
        "data": Key(Shape.TEXT, "The name of the lookup to add the keys to.", required=True),
        "steps": Key(
            Shape.STEPS,
            "The actions that give the keys, without `name` or `output`.",
            required=True,
        ),
    },
    title="known_as",
    writes=Writes.KEYS,
    keeps_item=True,
)
def _known_as(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Declares texts or links by which any page of the run can look up the current resource. The
    item goes on unchanged.
    """
    name = action.options["data"]
    chain, gives = setup.chain(action.options["steps"], kind)
    typed = gives is Kind.TERMS

    def known_as(items: list[Item], contexts: list[Context]) -> list[Item]:
        for found, context in zip(chain(items, contexts), contexts, strict=True):
            pairs = context.run.keys.setdefault(name, [])
            if context.subject.startswith("<"):
                iri = context.subject[1:-1]
                pairs += [(key, iri) for key, _, _ in variable_values(found, typed=typed)]
                if not typed:
                    pairs += [(link, iri) for link in _links_among(found, context)]
            elif found:
                error = InvalidValue(
                    "has no IRI for other pages to link to; give the resource an `iri`"
                )
                refuse(error, None, action.label, context)
        return items

    return Batched(known_as)


def _links_among(texts: list[Text], context: Context) -> Iterator[str]:
    """Yield the absolute form of each text that is a relative link.

    These become extra lookup keys, since another page would link to the resource by the absolute
    form.
    """
    for text, element, _, form in texts:
        if form == "prose" or goes_nowhere(text):
            continue
        if text.startswith(("#", "/", "./", "../")) or text == attribute_of(element, "href"):
            with suppress(InvalidValue):
                yield context.tree.link_target(text, element)
