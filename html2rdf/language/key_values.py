"""Reads and checks the value of one pipeline key, such as a boolean, a selector or a locale.

Each key declares the type of value that it takes, as a `Shape` (unrelated to SHACL shapes). Every
function here raises `InvalidValue` for a bad value, with a message that says how to fix it.
"""

import re
from collections.abc import Callable
from typing import Any

from html2rdf import iris
from html2rdf.dom.dialects import compile_xpath, selector
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.language.nodes import Node, one_or_more
from html2rdf.operations.conversion import datatype_iri
from html2rdf.operations.templates import PAGE_VARIABLE, VARIABLE_NAME, iri_template, parse_template
from html2rdf.patterns import Pattern

BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
"""The words that a pipeline may use for true and false, in lower case."""
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_CURLY_QUOTED = re.compile("[“‘].*[”’]").fullmatch
_COLUMN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,2})")
"""Matches a column number of up to three digits. A longer number, such as a year, is a header."""


def read_key_value(key: Key, node: Node, settings: Settings) -> Any:
    """Return the value of a pipeline key, converted to the type that the key declares.

    Raises `InvalidValue` with a message, such as `must be true or false`, that is meant to follow
    the name of the key.
    """
    if key.shape in _NODE_READERS:
        return _NODE_READERS[key.shape](node)
    text = _read_text(node)
    if not text.strip():
        raise InvalidValue("is empty")
    if node.comment and key.shape in (Shape.SELECTOR, Shape.ELEMENT_SELECTOR):
        raise InvalidValue(
            f"is cut short, since YAML reads {quoted(node.comment)} as a comment; "
            "quote the selector, or put a space after the #"
        )
    try:
        if key.shape is Shape.CHOICE:
            return _read_choice(text, key.choices)
        _TEXT_CHECKS[key.shape](text, settings)
    except InvalidValue as error:
        raise InvalidValue(f"{quoted(text)} {error}") from None
    return text


def _read_text(node: Node) -> str:
    if node.value is None:
        raise InvalidValue(
            "has no value; quote one that starts with #, which YAML reads as a comment"
        )
    if not isinstance(node.value, str):
        raise InvalidValue("must be a text; quote one that starts with [ or {")
    if node.is_unquoted and _CURLY_QUOTED(node.value):
        raise InvalidValue(
            f"has curly quotes around {node.value}, which YAML keeps; use straight ones"
        )
    return node.value


def _read_texts(node: Node) -> tuple[str, ...]:
    """Return the texts of a value that is written as one text or as a non-empty list of texts."""
    if node.value == []:
        raise InvalidValue("is an empty list")
    return tuple(map(_read_text, one_or_more(node)))


def _read_choice(text: str, choices: tuple[str, ...]) -> str:
    if text.lower() in choices:
        return text.lower()
    raise InvalidValue(f"is not one of {', '.join(choices)}{did_you_mean(text, choices)}")


def _read_boolean(node: Node) -> bool:
    if not isinstance(node.value, str) or node.value.lower() not in BOOLEANS:
        raise InvalidValue("must be true or false")
    return BOOLEANS[node.value.lower()]


def _read_integer(node: Node) -> int:
    if not isinstance(node.value, str) or not _INTEGER.fullmatch(node.value):
        raise InvalidValue("must be a whole number")
    return int(node.value)


def _read_length(node: Node) -> int:
    if (length := _read_integer(node)) < 1:
        raise InvalidValue("must be 1 or more")
    return length


def _read_slice(node: Node) -> tuple[int | None, int | None]:
    """Return (start, end) for a value that is written as `[start, end]` or `[start]`."""
    if not isinstance(node.value, list) or len(node.value) not in (1, 2):
        raise InvalidValue("must be [start, end] or [start]")
    start = _read_bound(node.value[0])
    end = _read_bound(node.value[1]) if len(node.value) == 2 else None
    return start, end


def _read_bound(node: Node) -> int | None:
    """Return the start or the end of a slice as a number, or None if that side is left open."""
    return None if node.value in (None, "null", "~") else _read_integer(node)


def _read_integer_or_slice(node: Node) -> int | tuple[int | None, int | None]:
    return _read_slice(node) if isinstance(node.value, list) else _read_integer(node)


def _read_replacements(node: Node) -> tuple[tuple[str, str], ...]:
    """Return the (pattern, replacement) pairs of a `replace` key, which holds one or several."""
    is_nested = (
        isinstance(node.value, list) and node.value and isinstance(node.value[0].value, list)
    )
    pairs = []
    for pair in node.value if is_nested else [node]:
        if not isinstance(pair.value, list) or len(pair.value) != 2:
            raise InvalidValue("must be [pattern, text], or a list of such pairs")
        source, replacement = map(_read_text, pair.value)
        try:
            Pattern(source).check_replacement(replacement)
        except InvalidValue as error:
            raise InvalidValue(f"{quoted(source)} {error}") from None
        pairs.append((source, replacement))
    return tuple(pairs)


def _read_text_map(node: Node) -> dict[str, str]:
    if not isinstance(node.value, dict):
        raise InvalidValue("must be a mapping, such as {In stock: schema:InStock}")
    return {text: _read_text(result) for text, result in node.value.items()}


def _read_column(node: Node) -> str | int | tuple[str, ...]:
    """Return the value of a `column` key: a column number, a header text, or several headers."""
    if isinstance(node.value, list) and node.value:
        return tuple(map(_read_text, node.value))
    text = _read_text(node)
    return int(text) if node.is_unquoted and _COLUMN_NUMBER.fullmatch(text) else text


def _read_function(node: Node) -> Any:
    if not callable(node.value):
        raise InvalidValue("must be a function, which only a pipeline built in Python can give")
    return node.value


def _read_attribute(node: Node) -> str | tuple[str, ...]:
    """Return the HTML attribute name in a value, or a tuple of names if it lists several."""
    names = _read_texts(node)
    for name in names:
        if not name.strip():
            raise InvalidValue("is empty")
        if re.search(r"[\s=\[\]]", name):
            remedy = "; for several, write a list such as [data-src, src]" if "," in name else ""
            raise InvalidValue(f"{quoted(name)} is not the name of an attribute{remedy}")
    return names if len(names) > 1 else names[0]


def _check_name(text: str, settings: Settings) -> None:
    """Raise `InvalidValue` if a predicate or class name is malformed or has an unknown prefix.

    A name with no prefix is accepted even without `vocab`, because it can name a record's field.
    """
    if text.startswith("@"):
        raise InvalidValue("starts with @, which is kept for `@id` and `@type`")
    if ":" in text or text.startswith("<"):
        settings.expand(text)


def _check_variable(text: str, settings: Settings) -> None:
    if not VARIABLE_NAME.fullmatch(text) or text == PAGE_VARIABLE:
        raise InvalidValue(
            f"cannot name a variable; use letters and digits, and not `{PAGE_VARIABLE}`"
        )


def _check_element_selector(text: str, settings: Settings) -> None:
    if not selector(text, settings.dialect).gives_elements:
        raise InvalidValue("gives texts, and elements are needed here; drop its ::text or ::attr()")


def _check_json_path(text: str, settings: Settings) -> None:
    from html2rdf.scripts import json_path

    json_path(text)


def _check_iri_template(text: str, settings: Settings) -> None:
    """Raise `InvalidValue` if an IRI template is malformed, or looks like a CSS selector."""
    iri_template(text, settings)
    texts, variables = parse_template(text)
    if not variables and re.fullmatch(r"[\w.-]*[ .\[][^/:]*|a", text):
        raise InvalidValue("looks like a selector; for a link, write {select: …, attribute: href}")
    # Resolving a sample, with `1` for each variable, finds a malformed host or port.
    iris.resolve("http://example.org/", "1".join(texts))


def _check_datatype(text: str, settings: Settings) -> None:
    if text.lower() != "iri":
        datatype_iri(text, settings)


def _check_locale(text: str, settings: Settings) -> None:
    from html2rdf.values import is_known_locale

    if not is_known_locale(text):
        raise InvalidValue("is not a known locale; use a tag such as en, de or pt-BR")


def _check_time_zone(text: str, settings: Settings) -> None:
    from html2rdf.values.time_zones import zone_named

    zone_named(text)


def _check_date_format(text: str, settings: Settings) -> None:
    from html2rdf.values import format_fault

    if fault := format_fault(text):
        raise InvalidValue(fault)


def _check_language(text: str, settings: Settings) -> None:
    from html2rdf.values import language_tag

    if text != "auto" and language_tag(text) is None:
        raise InvalidValue("is not a language tag; use one such as en or pt-BR, or auto")


_NODE_READERS: dict[Shape, Callable[[Node], Any]] = {
    Shape.TEXTS: _read_texts,
    Shape.ATTRIBUTE: _read_attribute,
    Shape.ANY_TEXT: _read_text,
    Shape.BOOLEAN: _read_boolean,
    Shape.INTEGER: _read_integer,
    Shape.LENGTH: _read_length,
    Shape.SLICE: _read_slice,
    Shape.PART: _read_integer_or_slice,
    Shape.REPLACEMENTS: _read_replacements,
    Shape.TEXT_MAP: _read_text_map,
    Shape.COLUMN: _read_column,
    Shape.FUNCTION: _read_function,
}
"""For each type of value that is not simply a non-blank text, the function that reads it."""

_TEXT_CHECKS: dict[Shape, Callable[[str, Settings], object]] = {
    Shape.TEXT: lambda text, _: None,
    Shape.NAME: _check_name,
    Shape.VARIABLE: _check_variable,
    Shape.SELECTOR: lambda text, settings: selector(text, settings.dialect),
    Shape.ELEMENT_SELECTOR: _check_element_selector,
    Shape.XPATH: lambda text, _: compile_xpath(text),
    Shape.JMESPATH: _check_json_path,
    Shape.PATTERN: lambda text, _: Pattern(text),
    Shape.TEMPLATE: lambda text, _: parse_template(text),
    Shape.IRI_TEMPLATE: _check_iri_template,
    Shape.DATATYPE: _check_datatype,
    Shape.LOCALE: _check_locale,
    Shape.TIME_ZONE: _check_time_zone,
    Shape.DATE_FORMAT: _check_date_format,
    Shape.LANGUAGE: _check_language,
}
"""For each type of value that is one text, the function that raises `InvalidValue` if it is bad."""
