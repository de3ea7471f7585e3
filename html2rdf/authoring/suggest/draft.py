"""A pipeline in the making, and its text with comments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.authoring.yaml_text import flow, shortest
from html2rdf.errors import printable


@dataclass(eq=False)
class Rule:
    name: str
    keys: Keys
    comment: str = ""
    rules: list["Rule"] = field(default_factory=list)
    """The properties, if it makes resources."""
    doubts: list[str] = field(default_factory=list)


@dataclass
class Draft:
    notes: list[str] = field(default_factory=list)
    embedded: list[Rule] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def lines(self) -> list[tuple[str, Rule | None]]:
        """Each line of the pipeline, with the rule that it belongs to."""
        lines: list[tuple[str, Rule | None]] = [(_comment(note), None) for note in self.notes]
        if _has_own_names(self.rules):
            lines.append(("prefixes:", None))
            remark = _comment("for names that are not from schema.org; use a namespace of yours")
            lines.append((f"  {OWN_PREFIX}: {flow(OWN_NAMESPACE)}  {remark}", None))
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
        some, head = list(run), f"{indent}{flow(name)}:"
        if len(some) > 1:
            yield head, None
        for rule in some:
            for remark in filter(None, [rule.comment, *(f"Check: {d}." for d in rule.doubts)]):
                yield indent + "  " * (len(some) > 1) + _comment(remark), None
            if not rule.keys.keys() & {"each", "rows", "class"}:
                start = f"{indent}  -" if len(some) > 1 else head
                yield f"{start} {flow(shortest(rule.keys))}", rule
            elif len(some) > 1:
                yield from _resource(rule, f"{indent}  - ")
            else:
                yield head, rule
                yield from _resource(rule, f"{indent}  ")


def _resource(rule: Rule, start: str) -> Iterator[tuple[str, Rule | None]]:
    indent = " " * len(start)
    for number, (key, value) in enumerate(rule.keys.items()):
        yield f"{indent if number else start}{key}: {flow(value)}", rule
    yield from _properties(rule.rules, indent)


def _comment(text: str) -> str:
    """`printable` escapes every character that YAML takes for the end of a line."""
    return f"# {printable(text)}"
