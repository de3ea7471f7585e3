"""Steps, elements and values in a few words, with no control codes."""

from collections.abc import Container, Iterable
from typing import Any

from html2rdf.dom import GROUP, Element
from html2rdf.engine.items import Kind
from html2rdf.engine.model import Action
from html2rdf.errors import printable, quoted
from html2rdf.formats.prefixes import Prefixes
from html2rdf.terms import split_literal

_LONGEST = 60


def rule_step_title(action: Action, key: str = "") -> str:
    """A step in the keys of the rule that it came from."""
    operation = action.operation
    parts = _options(action, {name for name, key in operation.keys.items() if not key.in_rules})
    key = key or operation.title or operation.rule_key
    if not key:
        return ", ".join(parts) or ("iri" if action.has_identity else "text")
    if "data" in action.options:
        return ", ".join([f"{key}: {_written(action.options['data'])}", *parts])
    return " ".join([key, ", ".join(parts)]).strip()


def action_title(action: Action) -> str:
    data = [_written(action.options["data"])] if "data" in action.options else []
    title = " ".join([action.operation.name, ", ".join(data + _options(action))]).strip()
    return f"{title} → {printable(action.output)}" if action.output else title


def _options(action: Action, implied: Container[str] = ()) -> list[str]:
    return [
        f"{key}: {_written(value)}"
        for key, value in action.options.items()
        if key not in ("data", "steps", "alternatives") and key not in implied
    ]


def _written(value: Any) -> str:
    if isinstance(value, dict):
        value = f"{{{', '.join(f'{key}: {text}' for key, text in value.items())}}}"
    elif isinstance(value, tuple):
        value = f"[{', '.join(map(_written, value))}]"
    elif value is None or isinstance(value, bool):
        value = {None: "null", True: "true", False: "false"}[value]
    elif isinstance(value, str) and (not value or value != value.strip()):
        value = f'"{value}"'
    return clipped(str(value))


def clipped(text: str, limit: int = _LONGEST) -> str:
    return printable(text if len(text) <= limit else f"{text[: limit - 1]}…")


def code(text: str) -> str:
    return f"`{clipped(text, 120)}`"


def member_text(member: Any, kind: Kind, prefixes: Prefixes) -> str:
    if kind is Kind.ELEMENTS:
        return element_text(member)
    if kind is Kind.TERMS:
        return term_text(member[0], prefixes)
    if kind is Kind.JSON and isinstance(member[0], dict | list):
        keys = member[0] if isinstance(member[0], dict) else None
        return f"[{len(member[0])} values]" if keys is None else f"{{{clipped(', '.join(keys))}}}"
    return quoted(str(member[0]), _LONGEST)


def element_text(element: Any) -> str:
    if type(element) is not Element:
        return "the page"
    if element.tag == GROUP:
        first = element.select_one("*")
        return f"{element_text(first)}…" if first is not None else "the fragment"
    identifier = f"#{element.attr('id')}" if element.attr("id") else ""
    classes = "".join(f".{name}" for name in (element.attr("class") or "").split()[:3])
    return f"<{clipped(element.tag + identifier + classes, 40)}>"


def term_text(term: str, prefixes: Prefixes) -> str:
    if term[0] != '"':
        # The end of an IRI is what tells it from its neighbours.
        name = prefixes.name(term) or term
        return printable(name if len(name) <= _LONGEST else f"<…{name[2 - _LONGEST :]}")
    text, suffix = split_literal(term)
    if suffix.startswith("^^"):
        suffix = f"^^{prefixes.name(suffix[2:]) or suffix[2:]}"
    return quoted(text, _LONGEST) + printable(suffix)


def listed(texts: Iterable[str], most: int = 8) -> str:
    distinct = list(dict.fromkeys(texts))
    more = f" and {len(distinct) - most:,} more" if len(distinct) > most else ""
    return ", ".join(quoted(text, 40) for text in distinct[:most]) + more


def elements(count: int) -> str:
    return f"{count:,} element{'' if count == 1 else 's'}"
