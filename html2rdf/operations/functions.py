"""Python functions in a pipeline that was given as a mapping. A file cannot name one."""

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
        "data": Key(Shape.FUNCTION, "From Python: a function of each text.", required=True),
        "elements": Key(Shape.BOOLEAN, "Calls it once, with the list of elements.", in_rules=False),
        "typed": Key(Shape.BOOLEAN, "Types each result by its Python type.", in_rules=False),
    },
    takes=lambda options: ELEMENTS if options.get("elements") else TEXTS,
    gives=lambda options, _: Kind.TERMS if options.get("typed") else Kind.TEXTS,
    several=lambda options: options.get("elements") or None,
    prefixes=lambda _: ["xsd"],
)
def _apply(action: Action, kind: Kind, setup: Setup) -> Function | Batched:
    """What a function gives for each text, or for the whole list of elements."""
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
        return lambda item, context: item and call((list(item), item[0], None, "data"), context)
    return each_member(call, action.label)


def _terms(result: Any) -> Iterator[str]:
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
    """rdflib's terms are kinds of `str`, and say more than their text."""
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
    return literal(text, value.datatype and iris.encoded(str(value.datatype)), tag)
