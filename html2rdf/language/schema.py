"""The JSON Schema of a pipeline file, made from the definitions that the checker reads.

It knows keys and the shapes of their values. Wiring, selectors and patterns are the checker's.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.operation import Operation
from html2rdf.language import keys
from html2rdf.language.keys import Nested
from html2rdf.language.reader import TYPE_NAMES, WIRING_KEYS
from html2rdf.language.shapes import BOOLEANS
from html2rdf.operations import OPERATIONS
from html2rdf.values import DATATYPE_NAMES

Schema = dict[str, Any]


def pipeline_schema() -> Schema:
    return {
        # The draft that editors support best.
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "html2rdf pipeline",
        **_object(keys.TOP_KEYS),
        "definitions": _definitions(),
    }


def _definitions() -> dict[str, Schema]:
    text, integer, value_rule = _ref("text"), _ref("integer"), _ref("value_rule")
    makes_resources = {"anyOf": [{"required": [name]} for name in keys.RESOURCE_ONLY_KEYS]}
    bound = {"anyOf": [integer, {"enum": [None, "null", "~"]}]}
    return {
        # The checker keeps `007`, `yes` and `null` as written, but an editor has typed them by now.
        "text": {"type": ["string", "number", "boolean", "null"]},
        "boolean": {"anyOf": [{"type": "boolean"}, _in_any_case(BOOLEANS)]},
        "integer": {"type": ["integer", "string"], "pattern": "^[+-]?[0-9]+$"},
        "slice": _list(bound) | {"maxItems": 2},
        "pair": _list(text) | {"minItems": 2, "maxItems": 2},
        "datatype": {"anyOf": [_choice(["iri", "currency", *DATATYPE_NAMES]), _string(":")]},
        "prefixes": _mapping({"type": "string"}),
        "names": _one_or_more(text),
        "source_info": {"type": ["boolean", "string"]},
        "when": _object(OPERATIONS["When"].keys),
        "variables": _mapping(value_rule),
        "iri": value_rule,
        "properties": _mapping(_one_or_more(_ref("rule"))),
        "resources": _one_or_more(_ref("rule")),
        "known_as": _mapping(_one_or_more(value_rule)),
        "lookups": _mapping(_object(keys.LOOKUP_KEYS) | {"required": _required(keys.LOOKUP_KEYS)}),
        "cleaning": _list(_object(keys.CLEAN_STEP_KEYS)),
        "templates": _mapping(_ref("rule")),
        "embedded": _one_or_more(_value(OPERATIONS["Embedded"].keys["data"])),
        "contexts": _mapping({"type": "object"}),
        "links": _one_or_more(value_rule),
        "alternatives": _list(value_rule),
        "each": _selector_or(_object(keys.EACH_KEYS)),
        "value_rule": _selector_or(_object(keys.VALUE_RULE_KEYS)),
        # One set of keys for completion, narrowed once it is clear which kind of rule it is.
        "rule": _selector_or(
            _object(keys.VALUE_RULE_KEYS | keys.RESOURCE_RULE_KEYS)
            | {
                "if": makes_resources,
                "then": {"propertyNames": {"enum": [*keys.RESOURCE_RULE_KEYS]}},
            }
        ),
        "actions": _list(_action(WIRING_KEYS)),
        "steps": _list(_action({"type": WIRING_KEYS["type"]})),
    }


def _value(key: Key | Nested) -> Schema:
    if isinstance(key, Nested):
        return _ref(key.holds)
    if key.shape is Shape.CHOICE:
        return _choice(key.choices)
    return _SHAPES.get(key.shape, _ref("text"))


def _object(entries: Mapping[str, Key | Nested]) -> Schema:
    properties = {
        # In this draft, whatever stands beside a `$ref` is ignored.
        name: {"description": key.summary, "allOf": [_value(key)]}
        for name, key in entries.items()
        if not _needs_python(key)
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _action(wiring: Mapping[str, Key]) -> Schema:
    types = [
        operation
        for operation in OPERATIONS.values()
        if not any(key.required and _needs_python(key) for key in operation.keys.values())
    ]
    names = [{"const": each.name, "description": each.summary} for each in types]
    spellings = _in_any_case(word for each in types for word in _spellings(each))
    properties = _object(wiring)["properties"]
    properties["type"]["allOf"] = [{"anyOf": [*names, spellings]}]
    return {
        "type": "object",
        "properties": properties,
        "required": _required(wiring),
        "allOf": [_keys_of(each, wiring) for each in types],
    }


def _keys_of(operation: Operation, wiring: Iterable[str]) -> Schema:
    own, required = _object(operation.keys), _required(operation.keys)
    properties = own["properties"]
    # LinkedPipes leaves `data` empty on the types that do not use it.
    if "data" not in properties:
        properties["data"] = _EMPTY
    elif "data" not in required:
        properties["data"]["allOf"] = [{"anyOf": [*properties["data"]["allOf"], _EMPTY]}]
    properties |= dict.fromkeys(wiring, True)
    is_this_type = {"type": _in_any_case(_spellings(operation))}
    return {
        "if": {"properties": is_this_type, "required": ["type"]},
        "then": own | {"required": required},
    }


def _spellings(operation: Operation) -> list[str]:
    return [word for word, name in TYPE_NAMES.items() if name == operation.name]


def _needs_python(key: Key | Nested) -> bool:
    return isinstance(key, Key) and key.shape is Shape.FUNCTION


def _required(entries: Mapping[str, Key]) -> list[str]:
    return [name for name, key in entries.items() if key.required]


def _choice(words: Iterable[str]) -> Schema:
    """An editor completes from the `enum`."""
    words = list(words)
    return {"anyOf": [{"enum": words}, _in_any_case(words)]}


def _in_any_case(words: Iterable[str]) -> Schema:
    """The patterns of JSON Schema have no flags."""
    spelt = ("".join(f"[{c.upper()}{c.lower()}]" if c.isalpha() else c for c in w) for w in words)
    return _string(f"^({'|'.join(spelt)})$")


def _string(pattern: str) -> Schema:
    return {"type": "string", "pattern": pattern}


def _selector_or(mapping: Schema) -> Schema:
    return mapping | {"type": ["object", "string"]}


def _one_or_more(member: Schema) -> Schema:
    return {"if": {"type": "array"}, "then": {"items": member}, "else": member}


def _list(member: Schema) -> Schema:
    return {"type": "array", "items": member, "minItems": 1}


def _mapping(member: Schema) -> Schema:
    return {"type": "object", "additionalProperties": member}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


_EMPTY: Schema = {"enum": [None, ""]}
_SHAPES = {
    Shape.TEXTS: _ref("names"),
    Shape.ATTRIBUTE: _ref("names"),
    Shape.BOOLEAN: _ref("boolean"),
    Shape.INTEGER: _ref("integer"),
    Shape.LENGTH: {"allOf": [_ref("integer")], "minimum": 1},
    Shape.SLICE: _ref("slice"),
    Shape.PART: {"anyOf": [_ref("integer"), _ref("slice")]},
    Shape.REPLACEMENTS: {"anyOf": [_ref("pair"), _list(_ref("pair"))]},
    Shape.TEXT_MAP: _mapping(_ref("text")),
    Shape.COLUMN: {"anyOf": [_ref("text"), _list(_ref("text"))]},
    Shape.DATATYPE: _ref("datatype"),
    Shape.STEPS: _ref("steps"),
    Shape.ALTERNATIVES: _list(_ref("steps")),
}
"""Every other shape is a text."""
