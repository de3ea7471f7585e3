"""The values of a page's JSON-LD and microdata, which the studio lists for picking."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from html2rdf.dom import Tree
from html2rdf.embedded.items import read_items, short_name
from html2rdf.operations.page_data import takes_items
from html2rdf.terms import BUILT_IN_PREFIXES
from html2rdf.vocabularies import BUILT_IN_TERMS

_DEEPEST = 3
_MOST_MEMBERS_READ = 20
_MOST_VALUES = 300


class EmbeddedValue(NamedTuple):
    """One property of the embedded items of a class, with the keys of a rule that reads it."""

    embedded: str
    """The items' class, such as `schema:Product`."""
    json: str
    """The JMESPath from an item to the value, such as `offers.price`."""
    sample: str

    @property
    def label(self) -> str:
        """The value's name for the user: `Product: offers.price`."""
        return f"{short_name(self.embedded.strip('<>'))}: {self.json}"


def embedded_values(tree: Tree) -> list[EmbeddedValue]:
    """Return the first value of each property of a page's embedded items, up to a limit.

    An item that is a part of an earlier item is listed only under that one.
    """
    schema = BUILT_IN_PREFIXES["schema"]
    samples: dict[tuple[str, str], str] = {}
    seen: set[int] = set()
    for classes, item in read_items(tree, schema, {}, takes_items).items:
        name = _class_name(classes[0], schema)
        if id(item) not in seen:
            for path, value in islice(_values_in(item, [], seen), _MOST_VALUES):
                samples.setdefault((name, path), value)
        if len(samples) >= _MOST_VALUES:
            break
    return [EmbeddedValue(*keys, sample) for keys, sample in samples.items()][:_MOST_VALUES]


def _class_name(iri: str, schema: str) -> str:
    """Return a class as a rule names it. Only a whole IRI can name a class that a site misspelt."""
    term = BUILT_IN_TERMS.term(iri) if iri.startswith(schema) else None
    return f"schema:{term.name}" if term and term.kind == "class" else f"<{iri}>"


def _values_in(item: dict[str, Any], steps: list[str], seen: set[int]) -> Iterator[tuple[str, str]]:
    """Yield the path and the text of each value in an item, and add the item's id to `seen`."""
    seen.add(id(item))
    for key, value in dict.items(item):
        step = key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key)
        members = value[:_MOST_MEMBERS_READ] if isinstance(value, list) else [value]
        for member in members:
            if not isinstance(member, dict):
                if key != "@type":
                    yield ".".join([*steps, step]), str(member)
            elif len(steps) < _DEEPEST and id(member) not in seen:
                inner = f"{step}[]" if isinstance(value, list) else step
                yield from _values_in(member, [*steps, inner], seen)
