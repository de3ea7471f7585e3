"""Writing values as YAML that a person would have typed."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

_SAFE_BARE = re.compile(r"(?:[A-Za-z]|\.[A-Za-z])(?:[\w ./>+()-]|:(?=\w))*(?<! )", re.ASCII)
_READ_AS_OTHER = {"y", "n", "yes", "no", "on", "off", "true", "false", "null", ".inf", ".nan"}


def flow(value: Any) -> str:
    """A value on one line."""
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{flow(key)}: {flow(member)}' for key, member in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    if not isinstance(value, str):
        return str(value).lower()
    if _SAFE_BARE.fullmatch(value) and value.lower() not in _READ_AS_OTHER:
        return value
    style = "'" if value.isprintable() and ("\\" in value or '"' in value) else '"'
    # Only a text that is all printable may keep its letters unescaped.
    return yaml.dump(value, default_style=style, allow_unicode=value.isprintable(), width=2**30)[
        :-1
    ]


def shortest(rule: Mapping[str, Any]) -> Any:
    """A rule that only selects is written as its selector."""
    return rule["select"] if rule.keys() == {"select"} else rule
