"""Declaring the keys by which the pages of a run find a resource."""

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
from html2rdf.operations.templates import as_variable
from html2rdf.texts import Text


@operation(
    "KnownAs",
    keys={
        "data": Key(Shape.TEXT, "The name of the lookup that it adds to.", required=True),
        "steps": Key(Shape.STEPS, "The actions that give its keys, with no names.", required=True),
    },
    title="known_as",
    writes=Writes.KEYS,
    keeps_item=True,
)
def _known_as(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Texts or links by which any page of the run finds the current resource. The item goes on."""
    name = action.options["data"]
    chain, gives = setup.chain(action.options["steps"], kind)
    typed = gives is Kind.TERMS

    def known_as(items: list[Item], contexts: list[Context]) -> list[Item]:
        for found, context in zip(chain(items, contexts), contexts, strict=True):
            pairs = context.run.keys.setdefault(name, [])
            if context.subject.startswith("<"):
                iri = context.subject[1:-1]
                pairs += [(key, iri) for key, _, _ in as_variable(found, typed=typed)]
                if not typed:
                    pairs += [(link, iri) for link in _links_among(found, context)]
            elif found:
                nameless = InvalidValue(
                    "has no IRI for other pages to link to; give the resource an `iri`"
                )
                refuse(nameless, None, action.label, context)
        return items

    return Batched(known_as)


def _links_among(texts: list[Text], context: Context) -> Iterator[str]:
    """A key that is a relative link is also known resolved, as another page would link to it."""
    for text, element, _, form in texts:
        if form == "prose" or goes_nowhere(text):
            continue
        if text.startswith(("#", "/", "./", "../")) or text == attribute_of(element, "href"):
            with suppress(InvalidValue):
                yield context.tree.resolve(text)
