"""A pipeline in the making, and its text with comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import yaml

from html2rdf.authoring.suggest.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.authoring.suggest.trial import Keys
from html2rdf.errors import printable

_SAFE_BARE = re.compile(r"(?:[A-Za-z]|\.[A-Za-z])(?:[\w ./>+()-]|:(?=\w))*(?<! )", re.ASCII)
_READ_AS_OTHER = {"y", "n", "yes", "no", "on", "off", "true", "false", "null", ".inf", ".nan"}


@dataclass(eq=False)
class Rule:
    name: str
    keys: Keys
    comment: str = ""
    rules: list["Rule"] = field(default_factory=list)
    """The properties, if it makes resources."""


@dataclass
class Draft:
    notes: list[str] = field(default_factory=list)
    embedded: list[Rule] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)

    def lines(self) -> list[tuple[str, Rule | None]]:
        """Each line of the pipeline, with the rule that it belongs to."""
        lines: list[tuple[str, Rule | None]] = [(_comment(note), None) for note in self.notes]
        if _has_own_names(self.rules):
            lines.append(("prefixes:", None))
            remark = _comment("for names that are not from schema.org; use a namespace of yours")
            lines.append((f"  {OWN_PREFIX}: {_scalar(OWN_NAMESPACE)}  {remark}", None))
        if self.embedded:
            lines.append(("embedded:", None))
            lines += [(f"  - {r.name}  {_comment(r.comment)}", r) for r in self.embedded]
        return lines + list(_properties(self.rules, ""))

    def text(self) -> str:
        return "".join(f"{line}\n" for line, _ in self.lines())

    def remove(self, rule: Rule) -> None:
        pending = [self.embedded, self.rules]
        for rules in pending:
            rules[:] = [other for other in rules if other is not rule]
            pending += [other.rules for other in rules]


def with_distinct_names(rules: list[Rule]) -> list[Rule]:
    """Two rules that are both called `name` are seldom the same thing."""
    used: set[str] = set()
    for rule in rules:
        stem, number = rule.name.rpartition(":")[2], 1
        while rule.name in used:
            number += 1
            rule.name = f"{OWN_PREFIX}:{stem}{number}"
        used.add(rule.name)
    return rules


def _has_own_names(rules: Sequence[Rule]) -> bool:
    return any(r.name.startswith(f"{OWN_PREFIX}:") or _has_own_names(r.rules) for r in rules)


def _properties(rules: Sequence[Rule], indent: str) -> Iterator[tuple[str, Rule | None]]:
    if rules:
        yield f"{indent}properties:", None
    indent += "  "
    for name, run in groupby(rules, lambda rule: rule.name):
        some, head = list(run), f"{indent}{_scalar(name)}:"
        if len(some) > 1:
            yield head, None
        for rule in some:
            if rule.comment:
                yield indent + "  " * (len(some) > 1) + _comment(rule.comment), None
            if len(some) > 1:
                yield from _resource(rule, f"{indent}  - ")
            elif rule.keys.keys() & {"each", "rows", "class"}:
                yield head, rule
                yield from _resource(rule, f"{indent}  ")
            else:
                is_short = rule.keys.keys() == {"select"}
                yield f"{head} {_inline(rule.keys['select'] if is_short else rule.keys)}", rule


def _resource(rule: Rule, start: str) -> Iterator[tuple[str, Rule | None]]:
    indent = " " * len(start)
    for number, (key, value) in enumerate(rule.keys.items()):
        yield f"{indent if number else start}{key}: {_inline(value)}", rule
    yield from _properties(rule.rules, indent)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_inline(member)}' for key, member in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return _scalar(value) if isinstance(value, str) else str(value).lower()


def _scalar(text: str) -> str:
    if _SAFE_BARE.fullmatch(text) and text.lower() not in _READ_AS_OTHER:
        return text
    style = "'" if text.isprintable() and ("\\" in text or '"' in text) else '"'
    # Only a text that is all printable may keep its letters unescaped.
    return yaml.dump(text, default_style=style, allow_unicode=text.isprintable(), width=2**30)[:-1]


def _comment(text: str) -> str:
    """`printable` escapes every character that YAML takes for the end of a line."""
    return f"# {printable(text)}"
