"""Builds the JSON Schema of a pipeline file, from the same tables of keys that the checker uses.

The schema covers the keys and the types of their values. It does not cover selectors, patterns or
the connections between actions, which only `html2rdf check` can verify.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.operation import Operation
from html2rdf.language import keys
from html2rdf.language.key_values import BOOLEANS
from html2rdf.language.keys import NestedKey
from html2rdf.language.reader import STEP_KEYS, TYPE_NAMES, WIRING_KEYS
from html2rdf.operations import OPERATIONS
from html2rdf.terms import BUILT_IN_PREFIXES
from html2rdf.values import DATATYPE_NAMES
from html2rdf.vocabularies import BUILT_IN_TERMS, Term, TermKind

Schema = dict[str, Any]
"""A JSON Schema, or a part of one, as Python data."""


def pipeline_schema() -> Schema:
    """Return the JSON Schema that editors use to complete and validate a pipeline file."""
    return {
        # The draft that editors support best.
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "html2rdf pipeline",
        **_object_schema(keys.TOP_KEYS),
        "definitions": _definitions(),
    }


def _definitions() -> dict[str, Schema]:
    """Return the named parts of the pipeline's JSON Schema, which `$ref` entries point to."""
    text, integer, value_rule = _ref("text"), _ref("integer"), _ref("value_rule")
    makes_resources = {"anyOf": [{"required": [name]} for name in keys.RESOURCE_ONLY_KEYS]}
    bound = {"anyOf": [integer, {"enum": [None, "null", "~"]}]}
    return {
        # The checker reads `007`, `yes` and `null` as texts, but editors give them YAML's types.
        "text": {"type": ["string", "number", "boolean", "null"]},
        "boolean": {"anyOf": [{"type": "boolean"}, _in_any_case(BOOLEANS)]},
        "integer": {"type": ["integer", "string"], "pattern": "^[+-]?[0-9]+$"},
        "slice": _list_of(bound) | {"maxItems": 2},
        "pair": _list_of(text) | {"minItems": 2, "maxItems": 2},
        "datatype": {
            "anyOf": [_choice(["iri", "currency", *DATATYPE_NAMES]), _string_matching(":")]
        },
        "prefixes": _mapping_of({"type": "string"}),
        "files": _one_or_more({"type": "string"}),
        "names": _one_or_more(text),
        "classes": _one_or_more({"anyOf": [{"enum": list(_current_terms("class"))}, text]}),
        "source_info": {"type": ["boolean", "string"]},
        "when": _object_schema(OPERATIONS["When"].keys),
        "variables": _mapping_of(value_rule),
        "iri": value_rule,
        "properties": {"allOf": [_mapping_of(_one_or_more(_ref("rule"))), _known_predicates()]},
        "resources": _one_or_more(_ref("rule")),
        "known_as": _mapping_of(_one_or_more(value_rule)),
        "lookups": _mapping_of(
            _object_schema(keys.LOOKUP_KEYS) | {"required": _required_keys(keys.LOOKUP_KEYS)}
        ),
        "cleaning": _list_of(_object_schema(keys.CLEAN_STEP_KEYS)),
        "templates": _mapping_of(_ref("rule")),
        "embedded": _one_or_more(_value_schema(OPERATIONS["Embedded"].keys["data"])),
        "contexts": _mapping_of({"type": "object"}),
        "accept": _one_or_more(_value_schema(keys.DOCUMENT_KIND)),
        "paging": {
            "anyOf": [
                {"type": "string"},
                _mapping_of(_VALUE_SCHEMAS[Shape.LENGTH])
                | {"minProperties": 1, "maxProperties": 1},
            ]
        },
        "browse": _one_or_more(
            _object_schema(keys.BROWSE_KEYS)
            | {"oneOf": [{"required": [verb]} for verb in keys.BROWSE_VERBS]}
        ),
        "links": _one_or_more(value_rule),
        "conditions": _one_or_more(value_rule),
        "alternatives": _list_of(value_rule),
        "each": _selector_or(_object_schema(keys.EACH_KEYS)),
        "value_rule": _selector_or(_object_schema(keys.VALUE_RULE_KEYS)),
        # Editors offer the keys of both kinds of rule, until one key shows which kind it is.
        "rule": _selector_or(
            _object_schema(keys.VALUE_RULE_KEYS | keys.RESOURCE_RULE_KEYS)
            | {
                "if": makes_resources,
                "then": {"propertyNames": {"enum": [*keys.RESOURCE_RULE_KEYS]}},
            }
        ),
        "actions": _list_of(_action_schema(WIRING_KEYS)),
        "steps": _list_of(_action_schema(STEP_KEYS)),
    }


def _current_terms(kind: TermKind) -> dict[str, Term]:
    """Return the built-in terms of one kind that are not superseded, by their prefixed names."""
    return {
        f"{prefix}:{term.name}": term
        for prefix, namespace in BUILT_IN_PREFIXES.items()
        for term in BUILT_IN_TERMS.terms_in(namespace)
        if term.kind == kind and not term.superseded_by
    }


def _known_predicates() -> Schema:
    """Return a JSON Schema that forbids nothing, from which editors complete predicates."""
    properties: dict[str, Schema] = {}
    for name, term in _current_terms("property").items():
        ranges = " or ".join(re.split("[/#]", iri)[-1] for iri in term.ranges)
        properties[name] = {"description": f"Takes {ranges}."} if ranges else {}
    return {"properties": properties}


def _value_schema(key: Key | NestedKey) -> Schema:
    if isinstance(key, NestedKey):
        return _ref(key.schema_name)
    if key.shape is Shape.CHOICE:
        return _choice(key.choices)
    return _VALUE_SCHEMAS.get(key.shape, _ref("text"))


def _object_schema(entries: Mapping[str, Key | NestedKey]) -> Schema:
    """Return the JSON Schema of a mapping with the given keys, except those that need Python."""
    properties = {
        # Draft 7 ignores everything beside a `$ref`, so the value is wrapped in `allOf`.
        name: {"description": key.summary, "allOf": [_value_schema(key)]}
        for name, key in entries.items()
        if not _needs_python(key)
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _action_schema(common_keys: Mapping[str, Key]) -> Schema:
    """Return the JSON Schema of one action of any type, given the keys that all types share."""
    operations = [
        operation
        for operation in OPERATIONS.values()
        if not any(key.required and _needs_python(key) for key in operation.keys.values())
    ]
    names = [
        {"const": operation.name, "description": operation.summary} for operation in operations
    ]
    spellings = _in_any_case(word for operation in operations for word in _spellings(operation))
    properties = _object_schema(common_keys)["properties"]
    properties["type"]["allOf"] = [{"anyOf": [*names, spellings]}]
    return {
        "type": "object",
        "properties": properties,
        "required": _required_keys(common_keys),
        "allOf": [_action_type_schema(operation, common_keys) for operation in operations],
    }


def _action_type_schema(operation: Operation, common_keys: Iterable[str]) -> Schema:
    """Return a JSON Schema condition: an action of this type may have only this type's keys."""
    own, required = _object_schema(operation.keys), _required_keys(operation.keys)
    properties = own["properties"]
    # LinkedPipes leaves `data` empty on the types that do not use it.
    if "data" not in properties:
        properties["data"] = _EMPTY
    elif "data" not in required:
        properties["data"]["allOf"] = [{"anyOf": [*properties["data"]["allOf"], _EMPTY]}]
    properties |= dict.fromkeys(common_keys, True)
    is_this_type = {"type": _in_any_case(_spellings(operation))}
    return {
        "if": {"properties": is_this_type, "required": ["type"]},
        "then": own | {"required": required},
    }


def _spellings(operation: Operation) -> list[str]:
    """Return the lower-case words that an action's `type` key may use for an operation."""
    return [word for word, name in TYPE_NAMES.items() if name == operation.name]


def _needs_python(key: Key | NestedKey) -> bool:
    """Return whether the value of a key is a Python function, which a YAML file cannot hold."""
    return isinstance(key, Key) and key.shape is Shape.FUNCTION


def _required_keys(entries: Mapping[str, Key]) -> list[str]:
    return [name for name, key in entries.items() if key.required]


def _choice(words: Iterable[str]) -> Schema:
    """Return the JSON Schema for one word out of several, in any letter case.

    The words are also listed in an `enum`, because editors take their suggestions from that.
    """
    words = list(words)
    return {"anyOf": [{"enum": words}, _in_any_case(words)]}


def _in_any_case(words: Iterable[str]) -> Schema:
    """Return the JSON Schema for a string that is one of the words, in any letter case.

    JSON Schema patterns have no flag to ignore case, so `on` becomes `[Oo][Nn]`.
    """
    patterns = [
        "".join(f"[{char.upper()}{char.lower()}]" if char.isalpha() else char for char in word)
        for word in words
    ]
    return _string_matching(f"^({'|'.join(patterns)})$")


def _string_matching(pattern: str) -> Schema:
    return {"type": "string", "pattern": pattern}


def _selector_or(mapping: Schema) -> Schema:
    """Extend the JSON Schema of a rule's mapping so that it also accepts a selector string."""
    return mapping | {"type": ["object", "string"]}


def _one_or_more(member: Schema) -> Schema:
    """Return the JSON Schema for a value that is either one member or a list of members."""
    return {"if": {"type": "array"}, "then": {"items": member}, "else": member}


def _list_of(member: Schema) -> Schema:
    return {"type": "array", "items": member, "minItems": 1}


def _mapping_of(member: Schema) -> Schema:
    return {"type": "object", "additionalProperties": member}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


_EMPTY: Schema = {"enum": [None, ""]}
_VALUE_SCHEMAS = {
    Shape.TEXTS: _ref("names"),
    Shape.ATTRIBUTE: _ref("names"),
    Shape.BOOLEAN: _ref("boolean"),
    Shape.INTEGER: _ref("integer"),
    Shape.LENGTH: {"allOf": [_ref("integer")], "minimum": 1},
    Shape.SLICE: _ref("slice"),
    Shape.PART: {"anyOf": [_ref("integer"), _ref("slice")]},
    Shape.REPLACEMENTS: {"anyOf": [_ref("pair"), _list_of(_ref("pair"))]},
    Shape.TEXT_MAP: _mapping_of(_ref("text")),
    Shape.COLUMN: {"anyOf": [_ref("text"), _list_of(_ref("text"))]},
    Shape.DATATYPE: _ref("datatype"),
    Shape.STEPS: _ref("steps"),
    Shape.ALTERNATIVES: _list_of(_ref("steps")),
}
"""Maps each type of key value to its JSON Schema. A type that is not listed here is a text."""
