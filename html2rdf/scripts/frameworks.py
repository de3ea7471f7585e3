"""Reads the JSON in a page, and undoes the packing that Nuxt, Astro, Angular and SvelteKit use."""

import re
from contextlib import suppress
from typing import Any, Protocol

from html2rdf.errors import InvalidValue
from html2rdf.scripts.blocks import read_json
from html2rdf.scripts.model import Code, Json

# Angular up to version 15 escapes the JSON of its transfer state in this way.
_ANGULAR_ESCAPES = {"&a;": "&", "&q;": '"', "&s;": "'", "&l;": "<", "&g;": ">"}
_ANGULAR_START = "{&q;"

# The type numbers of Astro's props.
_ASTRO_VALUE, _ASTRO_MAP, _ASTRO_BIG_INTEGER, _ASTRO_INFINITY = 0, 4, 6, 11
_ASTRO_ARRAYS = (1, 5)  # Array and Set
_ASTRO_TEXTS = (2, 3, 7)  # RegExp, Date and URL
_ASTRO_TYPED_ARRAYS = (8, 9, 10)


class Holder(Protocol):
    """The element whose text or attribute holds some JSON."""

    @property
    def tag(self) -> str:
        """The element's tag name."""

    def attr(self, name: str, /) -> str | None:
        """Return the value of an attribute, or None if the element lacks it."""


def read_page_json(text: str, holder: Holder | None) -> Json:
    """Parse JSON from a page into the value that the page's own scripts would get from it.

    `holder` is the element that the text came from. JSON that no known framework has packed is
    returned as it is. Raises `InvalidValue` if the text is not JSON, or its packing is damaged.
    """
    if text.lstrip().startswith(_ANGULAR_START):
        text = re.sub("&[aqslg];", lambda escape: _ANGULAR_ESCAPES[escape[0]], text)
    value = read_json(text, entities=False)
    if type(value) is list and _is_nuxt_payload(value, holder):
        from html2rdf.scripts.devalue import read_value_table

        return read_value_table(value, "a Nuxt payload")
    if type(value) is not dict:
        return value
    if value.get("type") == "data" and "nodes" in value:
        _decode_sveltekit_nodes(value["nodes"])
    elif holder is not None and holder.tag == "astro-island":
        return _astro_props(value)
    elif "body" in value and holder and holder.attr("data-sveltekit-fetched") is not None:
        value["body"] = _fetched_body(value["body"], holder)
    return value


def json_in_string(value: Json) -> Json:
    """Return the object or array whose JSON text a string holds, or None for any other value."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(InvalidValue):
            return read_json(value, entities=False)
    return None


def _is_nuxt_payload(array: list[Any], holder: Holder | None) -> bool:
    """Return whether an array is the payload of Nuxt 3 or later, in a page or a `_payload.json`."""
    match array:
        case [["Reactive" | "ShallowReactive", 1], dict(), *_]:
            return True
        case [{"data": 1, "prerenderedAt": int()}, _, *_]:
            return True
    return holder is not None and (
        holder.attr("id") == "__NUXT_DATA__" or holder.attr("data-nuxt-data") is not None
    )


def _decode_sveltekit_nodes(nodes: Any) -> None:
    """Decode, in place, the data of each layout and page in a `__data.json` of SvelteKit."""
    from html2rdf.scripts.devalue import read_value_table

    for node in nodes if isinstance(nodes, list) else ():
        match node:
            case {"type": "data", "data": list(table), "uses": dict()}:
                node["data"] = read_value_table(table, "SvelteKit data")


def _fetched_body(body: Json, script: Holder) -> Json:
    """Return the body of a response that SvelteKit stored in a script: parsed, if it is JSON."""
    if isinstance(body, str) and script.attr("data-b64") is not None:
        from base64 import b64decode

        with suppress(ValueError):  # A body that is no text stays in Base64.
            body = b64decode(body).decode()
    parsed = json_in_string(body)
    return body if parsed is None else parsed


def _astro_props(props: dict[str, Json]) -> Json:
    """Decode the `props` of an Astro island, in which each value is `[type number, content]`."""
    from html2rdf.scripts.references import unpack

    if not all(type(value) is list for value in props.values()):
        return props  # This is another attribute of the island, such as `opts`.
    try:
        return unpack([_ASTRO_VALUE, props], _decode_astro_value)
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise InvalidValue("is not the props of an Astro island: a value is damaged") from None


def _decode_astro_value(packed: Any) -> Any:
    """Decode one level of a value in Astro's props, as `unpack` needs it."""
    from html2rdf.scripts.references import map_as_object

    if type(packed) is not list:
        raise TypeError
    content: Any
    number, content = packed if len(packed) != 1 else (packed[0], None)
    if number == _ASTRO_VALUE or number in _ASTRO_TEXTS:
        return content
    if number == _ASTRO_BIG_INTEGER:
        return int(content)
    if number == _ASTRO_INFINITY:
        return Code("Infinity" if content > 0 else "-Infinity")
    if isinstance(content, str):  # Astro 1 and 2 write the JSON text of the members.
        content = read_json(content, entities=False)
    if number in _ASTRO_ARRAYS:
        return list(content)
    if number in _ASTRO_TYPED_ARRAYS:
        return [[_ASTRO_VALUE, member] for member in content]
    if number == _ASTRO_MAP:
        entries = map(_decode_astro_value, content)
        return map_as_object((_decode_astro_value(key), value) for key, value in entries)
    return Code(str(number), kind="Astro's unknown type")
