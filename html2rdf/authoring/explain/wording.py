"""Short descriptions of steps, elements and values, with control characters escaped."""

from collections.abc import Container, Iterable
from typing import Any

from html2rdf.dom import GROUP, Element
from html2rdf.engine.items import Kind
from html2rdf.engine.model import Action
from html2rdf.errors import printable, quoted
from html2rdf.formats.prefixes import Prefixes
from html2rdf.terms import split_literal

_MAX_LENGTH = 60
_MAX_CODE_LENGTH = 120
_MAX_NAME_LENGTH = 40
_MAX_CLASSES_SHOWN = 3


def rule_step_title(action: Action, key: str = "") -> str:
    """Return the title of an action in the words of its rule, such as `select: .price`.

    `key` replaces the usual rule key, as `each` may replace `select`.
    """
    operation = action.operation
    not_in_rules = {name for name, declared in operation.keys.items() if not declared.in_rules}
    options = _format_options(action, hidden=not_in_rules)
    key = key or operation.title or operation.rule_key
    if not key:
        return ", ".join(options) or ("iri" if action.has_identity else "text")
    if "data" in action.options:
        return ", ".join([f"{key}: {_format_value(action.options['data'])}", *options])
    return " ".join([key, ", ".join(options)]).strip()


def action_title(action: Action) -> str:
    """Return the title of an action that the user wrote directly, such as `Query h1 → heading`."""
    data = [_format_value(action.options["data"])] if "data" in action.options else []
    title = " ".join([action.operation.name, ", ".join(data + _format_options(action))]).strip()
    return f"{title} → {printable(action.output)}" if action.output else title


def _format_options(action: Action, hidden: Container[str] = ()) -> list[str]:
    """Return an action's options as `key: value` texts, without its main value and nested steps."""
    return [
        f"{key}: {_format_value(value)}"
        for key, value in action.options.items()
        if key not in ("data", "steps", "alternatives") and key not in hidden
    ]


def _format_value(value: Any) -> str:
    """Return an option's value roughly as it is written in YAML, shortened if it is long."""
    if isinstance(value, dict):
        value = f"{{{', '.join(f'{key}: {text}' for key, text in value.items())}}}"
    elif isinstance(value, tuple):
        value = f"[{', '.join(map(_format_value, value))}]"
    elif value is None:
        value = "null"
    elif isinstance(value, bool):
        value = "true" if value else "false"
    elif isinstance(value, str) and (not value or value != value.strip()):
        value = f'"{value}"'
    return shorten(str(value))


def shorten(text: str, limit: int = _MAX_LENGTH) -> str:
    """Cut a text to `limit` characters, ending it with `…`, and escape its control characters."""
    return printable(text if len(text) <= limit else f"{text[: limit - 1]}…")


def as_code(text: str) -> str:
    """Return a selector or other code between backticks, for a message. Long code is shortened."""
    return f"`{shorten(text, _MAX_CODE_LENGTH)}`"


def describe_result(result: Any, kind: Kind, prefixes: Prefixes) -> str:
    """Return a short description of one result of an action: an element, RDF term, JSON or text."""
    if kind is Kind.ELEMENTS:
        return describe_element(result)
    value, *_ = result
    if kind is Kind.TERMS:
        return describe_term(value, prefixes)
    if kind is Kind.JSON and isinstance(value, dict):
        return f"{{{shorten(', '.join(value))}}}"
    if kind is Kind.JSON and isinstance(value, list):
        return f"[{len(value)} values]"
    return quoted(str(value), _MAX_LENGTH)


def describe_element(element: Any) -> str:
    """Return a short description of an element by its tag, id and classes: `<div#main.wide>`.

    The document itself is described as "the page".
    """
    if type(element) is not Element:
        return "the page"
    if element.tag == GROUP:
        first = element.select_one("*")
        return f"{describe_element(first)}…" if first is not None else "the fragment"
    identifier = f"#{element.attr('id')}" if element.attr("id") else ""
    class_names = (element.attr("class") or "").split()[:_MAX_CLASSES_SHOWN]
    classes = "".join(f".{name}" for name in class_names)
    return f"<{shorten(element.tag + identifier + classes, _MAX_NAME_LENGTH)}>"


def describe_term(term: str, prefixes: Prefixes) -> str:
    """Return an N-Triples term in a short form with prefixes, such as `"2"^^xsd:integer`."""
    if term[0] != '"':
        name = prefixes.name(term) or term
        if len(name) > _MAX_LENGTH:
            # The end of a long IRI is kept, since that part differs between similar IRIs.
            name = "<…" + name[-(_MAX_LENGTH - len("<…")) :]
        return printable(name)
    text, suffix = split_literal(term)
    if suffix.startswith("^^"):
        datatype = suffix.removeprefix("^^")
        suffix = f"^^{prefixes.name(datatype) or datatype}"
    return quoted(text, _MAX_LENGTH) + printable(suffix)


def quoted_list(texts: Iterable[str], limit: int = 8) -> str:
    """Return up to `limit` distinct texts, quoted, for a message: `"a", "b" and 3 more`."""
    distinct = list(dict.fromkeys(texts))
    more = f" and {len(distinct) - limit:,} more" if len(distinct) > limit else ""
    return ", ".join(quoted(text, _MAX_NAME_LENGTH) for text in distinct[:limit]) + more


def element_count(count: int) -> str:
    """Return a number of elements in words, such as `1 element` or `1,200 elements`."""
    return f"{count:,} element{'' if count == 1 else 's'}"
