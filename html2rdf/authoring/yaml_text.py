"""Writing values as YAML that a person would have typed."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

_NEEDS_NO_QUOTES = re.compile(r"(?:[A-Za-z]|\.[A-Za-z])(?:[\w ./>+()-]|:(?=\w))*(?<! )", re.ASCII)
_NOT_READ_AS_TEXT = {"y", "n", "yes", "no", "on", "off", "true", "false", "null", ".inf", ".nan"}
_NEVER_WRAP = 2**30


def flow_yaml(value: Any) -> str:
    """Return a value as one line of YAML in flow style, such as `{select: a, index: 0}`.

    A text gets quotes unless it is plainly safe without them.
    """
    if isinstance(value, Mapping):
        entries = (f"{flow_yaml(key)}: {flow_yaml(member)}" for key, member in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(flow_yaml, value)) + "]"
    if not isinstance(value, str):
        return str(value).lower()
    if _NEEDS_NO_QUOTES.fullmatch(value) and value.lower() not in _NOT_READ_AS_TEXT:
        return value
    # Only a text that is all printable may keep its characters unescaped.
    is_printable = value.isprintable()
    quote = "'" if is_printable and ("\\" in value or '"' in value) else '"'
    line = yaml.dump(value, default_style=quote, allow_unicode=is_printable, width=_NEVER_WRAP)
    return line.removesuffix("\n")


def short_form(rule: Mapping[str, Any]) -> Any:
    """Return a rule in its shortest form: `{"select": "h1"}` becomes `"h1"`, and others stay."""
    return rule["select"] if rule.keys() == {"select"} else rule
