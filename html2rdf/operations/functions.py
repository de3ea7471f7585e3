"""Python functions in a pipeline that was given as a mapping. A file cannot name one."""

import json
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from math import isfinite
from typing import Any

from html2rdf.engine.context import Context
from html2rdf.engine.definition import (
    ELEMENTS,
    TEXTS,
    Function,
    Item,
    Key,
    Kind,
    Setup,
    Shape,
    action_type,
)
from html2rdf.engine.model import Action
from html2rdf.terms import RDF, XSD, literal


@action_type(
    "Apply",
    keys={
        "data": Key(Shape.FUNCTION, "A Python function.", required=True),
        "elements": Key(Shape.BOOLEAN, "Calls it once, with the list of elements."),
        "typed": Key(Shape.BOOLEAN, "Gives each result the datatype of its Python type."),
    },
    takes=lambda action: ELEMENTS if action.options.get("elements") else TEXTS,
    gives=lambda action, _: Kind.TERMS if action.options.get("typed") else Kind.TEXTS,
    several=lambda action: True if action.options.get("elements") else None,
)
def _apply(action: Action, kind: Kind, setup: Setup) -> Function:
    """What a function gives for each text, or for the whole list of elements."""
    function, typed = action.options["data"], action.options.get("typed")

    def apply(item: Item, context: Context) -> Item:
        results = []
        calls = [(list(item), item[0], None, "data")] if item and kind is Kind.ELEMENTS else item
        for argument, element, raw, form in calls:
            try:
                values = list(_lexical_forms(function(argument)))
            except Exception as error:
                context.run.report(f"made the function raise {error!r}", raw, action.label)
                continue
            for text, datatype in values:
                value = literal(text, datatype) if typed else text
                results.append(
                    (
                        value,
                        element,
                        raw or text,
                        "constant" if datatype and datatype != RDF + "JSON" else form,
                    )
                )
        return results

    return apply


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
