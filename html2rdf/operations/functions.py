"""The Apply operation, which calls a user's Python function.

Only a pipeline that is given as a Python mapping can use it. A YAML file cannot name a function.
"""

import json
from collections.abc import Iterator
from datetime import date, datetime, time
from math import isfinite
from typing import Any

from html2rdf import iris
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ELEMENTS, TEXTS, Stage, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, printable
from html2rdf.operations.link_terms import resolve_link
from html2rdf.terms import RDF, XSD, literal, split_literal


@operation(
    "Apply",
    stage=Stage.CLEAN,
    rule_key="apply",
    keys={
        "data": Key(
            Shape.FUNCTION,
            "A Python function to call on each text. Only in a pipeline built in Python.",
            required=True,
        ),
        "elements": Key(
            Shape.BOOLEAN, "Calls the function once, with the list of elements.", in_rules=False
        ),
        "typed": Key(
            Shape.BOOLEAN,
            "Gives each result the datatype that fits its Python type.",
            in_rules=False,
        ),
    },
    takes=lambda options: ELEMENTS if options.get("elements") else TEXTS,
    gives=lambda options, _: Kind.TERMS if options.get("typed") else Kind.TEXTS,
    several=lambda options: True if options.get("elements") else None,
    prefixes=lambda _: ["xsd"],
)
def _apply(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """Calls a Python function on each text, or on the whole list of elements, and gives its
    results.
    """
    function, typed = action.options["data"], action.options.get("typed")

    def call(member: Any, context: Context) -> Item:
        argument, element, raw, form = member
        try:
            values = list(_terms(function(argument)))
        except InvalidValue:
            raise
        except Exception as error:
            raise InvalidValue(f"made the function raise {error!r}") from None
        results = []
        for term in values:
            if term[0] == "<":
                text = resolve_link(term[1:-1], context, as_name=True)
                term, new_form = f"<{text}>", "iri"
            else:
                text, suffix = split_literal(term)
                is_constant = suffix.startswith("^") and suffix != f"^^<{RDF}JSON>"
                new_form = "constant" if is_constant else form
            results.append((term if typed else text, element, raw or text, new_form))
        return results

    if kind is Kind.ELEMENTS:

        def call_on_elements(item: Item, context: Context) -> Item:
            return call((list(item), item[0], None, "data"), context) if item else item

        return call_on_elements
    return each_member(call, action.label)


def _terms(result: Any) -> Iterator[str]:
    """Yield an RDF term for each value that a user's function returned, by its Python type."""
    from decimal import Decimal

    for value in result if isinstance(result, list | tuple | Iterator) else [result]:
        match value:
            case None:
                pass
            case str():
                if text := str(value):
                    yield literal(text) if type(value) is str else _rdflib_term(value)
            case bool():
                yield literal(str(value).lower(), XSD + "boolean")
            case int():
                yield literal(str(value), XSD + "integer")
            case float() if isfinite(value):
                yield literal(repr(value), XSD + "double")
            case Decimal() if value.is_finite():
                yield literal(f"{value:f}", XSD + "decimal")
            case date():
                name = "dateTime" if isinstance(value, datetime) else "date"
                yield literal(value.isoformat(), XSD + name)
            case time():
                yield literal(value.isoformat(), XSD + "time")
            case _:
                yield literal(json.dumps(value, ensure_ascii=False, allow_nan=False), RDF + "JSON")


def _rdflib_term(value: str) -> str:
    """Convert a subclass of `str`, such as rdflib's `URIRef` or `Literal`, to an N-Triples term."""
    from rdflib import BNode, Literal, URIRef

    from html2rdf.values import language_tag

    text = str(value)
    if isinstance(value, URIRef):
        return f"<{text}>"
    if isinstance(value, BNode):
        raise InvalidValue("made the function give a BNode; give a URIRef, or use a resource rule")
    if not isinstance(value, Literal):
        return literal(text)
    tag = language_tag(value.language or "")
    if value.ill_typed or (value.language and not tag):
        raise InvalidValue(
            f"made the function give {printable(value.n3()[:200])}, which is not valid"
        )
    return literal(text, value.datatype and iris.encode_iri(str(value.datatype)), tag)
