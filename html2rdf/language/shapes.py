"""Reading the value of a key, by its shape. Each reader raises `InvalidValue` with the remedy."""

import re
from collections.abc import Callable
from typing import Any

from html2rdf import iris
from html2rdf.dom.dialects import compile_xpath, selector
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.language.nodes import Node
from html2rdf.operations.conversion import datatype_iri
from html2rdf.operations.templates import PAGE_VARIABLE, VARIABLE_NAME, iri_template, parse_template
from html2rdf.patterns import Pattern

BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_CURLY_QUOTED = re.compile("[“‘].*[”’]").fullmatch
# No table has this many columns, but many have a year for a header.
_POSITION = re.compile(r"-?(?:0|[1-9][0-9]{0,2})")


def read_value(key: Key, node: Node, settings: Settings) -> Any:
    """Raises `InvalidValue` with a message that reads on from the key's name."""
    if key.shape in _FROM_NODE:
        return _FROM_NODE[key.shape](node)
    text = _text(node)
    if not text.strip():
        raise InvalidValue("is empty")
    if node.comment and key.shape in (Shape.SELECTOR, Shape.ELEMENT_SELECTOR):
        raise InvalidValue(
            f"is cut short, since YAML reads {quoted(node.comment)} as a comment; "
            "quote the selector, or put a space after the #"
        )
    try:
        if key.shape is Shape.CHOICE:
            return _choice(text, key.choices)
        _CHECKS[key.shape](text, settings)
    except InvalidValue as misfit:
        raise InvalidValue(f"{quoted(text)} {misfit}") from None
    return text


def _text(node: Node) -> str:
    if node.value is None:
        raise InvalidValue(
            "has no value; quote one that starts with #, which YAML reads as a comment"
        )
    if not isinstance(node.value, str):
        raise InvalidValue("must be a text; quote one that starts with [ or {")
    if node.is_bare and _CURLY_QUOTED(node.value):
        raise InvalidValue(
            f"has curly quotes around {node.value}, which YAML keeps; use straight ones"
        )
    return node.value


def _texts(node: Node) -> tuple[str, ...]:
    if node.value == []:
        raise InvalidValue("is an empty list")
    return tuple(map(_text, node.value if isinstance(node.value, list) else [node]))


def _choice(text: str, choices: tuple[str, ...]) -> str:
    if text.lower() in choices:
        return text.lower()
    raise InvalidValue(f"is not one of {', '.join(choices)}{did_you_mean(text, choices)}")


def _boolean(node: Node) -> bool:
    if not isinstance(node.value, str) or node.value.lower() not in BOOLEANS:
        raise InvalidValue("must be true or false")
    return BOOLEANS[node.value.lower()]


def _integer(node: Node) -> int:
    if not isinstance(node.value, str) or not _INTEGER.fullmatch(node.value):
        raise InvalidValue("must be a whole number")
    return int(node.value)


def _length(node: Node) -> int:
    if (length := _integer(node)) < 1:
        raise InvalidValue("must be 1 or more")
    return length


def _slice(node: Node) -> tuple[int | None, int | None]:
    if not isinstance(node.value, list) or len(node.value) not in (1, 2):
        raise InvalidValue("must be [start, end] or [start]")
    start, end, *_ = [
        None if n.value in (None, "null", "~") else _integer(n) for n in node.value
    ] + [None]
    return start, end


def _replacements(node: Node) -> tuple[tuple[str, str], ...]:
    is_nested = (
        isinstance(node.value, list) and node.value and isinstance(node.value[0].value, list)
    )
    pairs = []
    for pair in node.value if is_nested else [node]:
        if not isinstance(pair.value, list) or len(pair.value) != 2:
            raise InvalidValue("must be [pattern, text], or a list of such pairs")
        source, replacement = map(_text, pair.value)
        try:
            Pattern(source).check_replacement(replacement)
        except InvalidValue as misfit:
            raise InvalidValue(f"{quoted(source)} {misfit}") from None
        pairs.append((source, replacement))
    return tuple(pairs)


def _text_map(node: Node) -> dict[str, str]:
    if not isinstance(node.value, dict):
        raise InvalidValue("must be a mapping, such as {In stock: schema:InStock}")
    return {text: _text(result) for text, result in node.value.items()}


def _column(node: Node) -> str | int | tuple[str, ...]:
    if isinstance(node.value, list) and node.value:
        return tuple(map(_text, node.value))
    text = _text(node)
    return int(text) if node.is_bare and _POSITION.fullmatch(text) else text


def _function(node: Node) -> Any:
    if not callable(node.value):
        raise InvalidValue("must be a function, which only a pipeline built in Python can give")
    return node.value


def check_name(text: str, settings: Settings) -> None:
    """A plain name passes without `vocab`, since it serves for records."""
    if text.startswith("@"):
        raise InvalidValue("starts with @, which is kept for `@id` and `@type`")
    if ":" in text or text.startswith("<"):
        settings.expand(text)


def _attribute(node: Node) -> str | tuple[str, ...]:
    names = _texts(node)
    for name in names:
        if not name.strip():
            raise InvalidValue("is empty")
        if re.search(r"[\s=\[\]]", name):
            remedy = "; for several, write a list such as [data-src, src]" * ("," in name)
            raise InvalidValue(f"{quoted(name)} is not the name of an attribute{remedy}")
    return names if len(names) > 1 else names[0]


def _variable(text: str, settings: Settings) -> None:
    if not VARIABLE_NAME.fullmatch(text) or text == PAGE_VARIABLE:
        raise InvalidValue(
            f"cannot name a variable; use letters and digits, and not `{PAGE_VARIABLE}`"
        )


def _element_selector(text: str, settings: Settings) -> None:
    if not selector(text, settings.dialect).gives_elements:
        raise InvalidValue("gives texts, and elements are needed here; drop its ::text or ::attr()")


def _json_path(text: str, settings: Settings) -> None:
    from html2rdf.scripts import json_path

    json_path(text)


def _iri_template(text: str, settings: Settings) -> None:
    iri_template(text, settings)
    texts, names = parse_template(text)
    if not names and re.fullmatch(r"[\w.-]*[ .\[][^/:]*|a", text):
        raise InvalidValue("looks like a selector; for a link, write {select: …, attribute: href}")
    iris.resolve("http://example.org/", "1".join(texts))


def _datatype(text: str, settings: Settings) -> None:
    if text.lower() != "iri":
        datatype_iri(text, settings)


def _locale(text: str, settings: Settings) -> None:
    from html2rdf.values import is_known_locale

    if not is_known_locale(text):
        raise InvalidValue("is not a known locale; use a tag such as en, de or pt-BR")


def _date_format(text: str, settings: Settings) -> None:
    from html2rdf.values import format_fault

    if fault := format_fault(text):
        raise InvalidValue(fault)


def _language(text: str, settings: Settings) -> None:
    from html2rdf.values import language_tag

    if text != "auto" and language_tag(text) is None:
        raise InvalidValue("is not a language tag; use one such as en or pt-BR, or auto")


_FROM_NODE: dict[Shape, Callable[[Node], Any]] = {
    Shape.TEXTS: _texts,
    Shape.ATTRIBUTE: _attribute,
    Shape.ANY_TEXT: _text,
    Shape.BOOLEAN: _boolean,
    Shape.INTEGER: _integer,
    Shape.LENGTH: _length,
    Shape.SLICE: _slice,
    Shape.PART: lambda node: _slice(node) if isinstance(node.value, list) else _integer(node),
    Shape.REPLACEMENTS: _replacements,
    Shape.TEXT_MAP: _text_map,
    Shape.COLUMN: _column,
    Shape.FUNCTION: _function,
}
_CHECKS: dict[Shape, Callable[[str, Settings], object]] = {
    Shape.TEXT: lambda text, _: None,
    Shape.NAME: check_name,
    Shape.VARIABLE: _variable,
    Shape.SELECTOR: lambda text, settings: selector(text, settings.dialect),
    Shape.ELEMENT_SELECTOR: _element_selector,
    Shape.XPATH: lambda text, _: compile_xpath(text),
    Shape.JMESPATH: _json_path,
    Shape.PATTERN: lambda text, _: Pattern(text),
    Shape.TEMPLATE: lambda text, _: parse_template(text),
    Shape.IRI_TEMPLATE: _iri_template,
    Shape.DATATYPE: _datatype,
    Shape.LOCALE: _locale,
    Shape.DATE_FORMAT: _date_format,
    Shape.LANGUAGE: _language,
}
