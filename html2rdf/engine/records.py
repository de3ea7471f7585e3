"""Building nested JSON records, which a pipeline can produce instead of triples."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import repeat
from math import isfinite
from operator import itemgetter
from typing import Any

from html2rdf.engine.batches import values_and_owners
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, refuse
from html2rdf.engine.model import Action
from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.terms import RDF, XSD, PageGraph, split_literal

Record = dict[str, Any]
"""One resource as a JSON object: a mapping from field names to values or nested records."""

_JSON_NUMBER = lazy_regex(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_XSD_NUMBER = lazy_regex(r"(?:\+|(-))?(?=\.?[0-9])([0-9]*)\.?([0-9]*)([eE][+-]?[0-9]+)?")


def record_maker(fields: Mapping[str, bool]) -> Callable[[], Record]:
    """Return a function that creates an empty record with all the given fields.

    `fields` tells for each name whether it holds a list; other fields start as None. So every
    record of a rule has the same fields, whatever the page contains.
    """
    empty = dict.fromkeys(fields)
    lists = [name for name, is_list in fields.items() if is_list]

    def new_record() -> Record:
        record = empty.copy()
        for name in lists:
            record[name] = []
        return record

    return new_record


def add_to_field(record: Record, name: str, value: Any) -> None:
    """Append a value to a record's list field, or set a field that holds a single value.

    Raises `InvalidValue` if a single-valued field already has a different value.
    """
    current = record[name]
    if type(current) is list:
        current.append(value)
    elif current is None:
        record[name] = value
    elif current != value:
        raise InvalidValue(
            f"has a second value ({value!r:.60}), but its field holds one; narrow the rule"
        )


def field_writer(action: Action, kind: Kind) -> Batched:
    """Return the function of an Output action that writes values to a record, not as triples."""
    name = action.options["data"]

    def write(items: Any, contexts: list[Context]) -> Any:
        values, owners = values_and_owners(items, contexts)
        if kind is Kind.TERMS:
            values = _plain_values(values)
        for value, owner in zip(values, owners, strict=True):
            record = owner.resource
            if record[name] is None:
                record[name] = value
                continue
            try:
                add_to_field(record, name, value)
            except InvalidValue as error:
                refuse(error, None, action.label, owner)
        return items

    return Batched(write)


def plain_value(term: str) -> Any:
    """Convert an RDF term to a JSON value: numbers become numbers, and IRIs and dates strings."""
    if term[0] != '"':
        return term.strip("<>")
    text, suffix = split_literal(term)
    try:
        return _value_reader(suffix)(text)
    except ValueError:
        return text


def _plain_values(terms: list[str]) -> list[Any]:
    """Convert a list of RDF terms to JSON values.

    There is a fast path for the usual case, in which all terms have one datatype and no escapes.
    """
    if len(terms) > 1 and terms[0][0] == '"' and "\\" not in "".join(terms):
        ending = terms[0][terms[0].rindex('"') :]
        if all(map(str.endswith, terms, repeat(ending))):
            with suppress(ValueError):
                texts = map(itemgetter(slice(1, -len(ending))), terms)
                return list(map(_value_reader(ending[1:]), texts))
    return list(map(plain_value, terms))


def graph_as_records(graph: PageGraph) -> list[Record]:
    """Convert a graph to one flat record for each subject, with a list for each predicate."""
    records = []
    for subject, statements in graph.items():
        record: Record = {"@id": plain_value(subject)}
        for statement in statements:
            predicate, _, value = statement.partition(" ")
            record.setdefault(predicate[1:-1], []).append(plain_value(value))
        records.append(record)
    return records


@lru_cache(maxsize=256)
def _value_reader(suffix: str) -> Callable[[str], Any]:
    """Return the function that turns a literal's text into a JSON value, given `^^<datatype>`."""
    from html2rdf.scripts.model import Number
    from html2rdf.values import is_numeric

    def read_number(text: str) -> Any:
        number = Number(text if _JSON_NUMBER.fullmatch(text) else _as_json_number(text))
        return number if isfinite(number) else text

    datatype = suffix[len("^^<") : -1]
    if datatype in (XSD + "decimal", XSD + "double", XSD + "float"):
        return read_number
    if datatype == XSD + "boolean":
        return lambda text: {"true": True, "1": True, "false": False, "0": False}.get(text, text)
    if is_numeric(datatype):
        return int
    return json.loads if datatype == RDF + "JSON" else str


def _as_json_number(text: str) -> str:
    """Rewrite an XSD number in JSON's syntax, which does not allow `+5`, `007`, `.5` or `5.`."""
    if not (parts := _XSD_NUMBER.fullmatch(text)):
        raise ValueError(text)
    sign, whole, fraction, exponent = parts.groups("")
    point = "." if fraction else ""
    return f"{sign}{whole.lstrip('0') or '0'}{point}{fraction}{exponent}"
