"""Python functions in a pipeline that was given as a mapping. A file cannot name one."""

import json
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from math import isfinite
from typing import Any

from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ELEMENTS, TEXTS, Stage, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import Misfit
from html2rdf.terms import RDF, XSD, literal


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
            values = list(_lexical_forms(function(argument)))
        except Exception as error:
            raise Misfit(f"made the function raise {error!r}") from None
        return [
            (
                literal(text, datatype) if typed else text,
                element,
                raw or text,
                "constant" if datatype and datatype != RDF + "JSON" else form,
            )
            for text, datatype in values
        ]

    if kind is Kind.ELEMENTS:
        return lambda item, context: item and call((list(item), item[0], None, "data"), context)
    return each_member(call, action.label)


def _lexical_forms(result: Any) -> Iterator[tuple[str, str | None]]:
    for value in result if isinstance(result, list | tuple | Iterator) else [result]:
        match value:
            case None | "":
                pass
            case str():
                yield str(value), None
            case bool():
                yield str(value).lower(), XSD + "boolean"
            case int():
                yield str(value), XSD + "integer"
            case float() if isfinite(value):
                yield repr(value), XSD + "double"
            case Decimal() if value.is_finite():
                yield f"{value:f}", XSD + "decimal"
            case date():
                yield (
                    value.isoformat(),
                    XSD + ("dateTime" if isinstance(value, datetime) else "date"),
                )
            case _:
                yield json.dumps(value, ensure_ascii=False, allow_nan=False), RDF + "JSON"
