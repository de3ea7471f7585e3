"""A suggested pipeline that can still be changed, and how it is written as commented YAML."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.authoring.yaml_text import flow_yaml, short_form
from html2rdf.errors import printable

_RESOURCE_KEYS = {"each", "rows", "class"}


@dataclass(eq=False)
class DraftRule:
    """One rule of a suggested pipeline, with the comments that are written beside the rule."""

    name: str
    """The rule's predicate, such as `schema:price`, or an embedded syntax, such as `rdfa`."""
    keys: Keys
    comment: str = ""
    """A comment that shows what the rule found, such as its first values."""
    rules: list["DraftRule"] = field(default_factory=list)
    """The rules under this rule's `properties`. Only a rule that makes resources has any."""
    doubts: list[str] = field(default_factory=list)
    """The things that the user should check about the rule. Each becomes a `Check:` comment."""

    def is_same_as(self, other: "DraftRule") -> bool:
        """Return whether two rules would be written alike, apart from their comments."""
        return (
            (self.name, self.keys, len(self.rules)) == (other.name, other.keys, len(other.rules))
        ) and all(map(DraftRule.is_same_as, self.rules, other.rules))


class YamlLine(NamedTuple):
    """One line of a suggested pipeline's YAML text."""

    text: str
    rule: DraftRule | None = None
    """The rule that this line defines, or None for a line such as a comment."""


@dataclass
class DraftPipeline:
    """A suggested pipeline whose rules can still be changed or removed."""

    notes: list[str] = field(default_factory=list)
    """The comments at the top of the pipeline file."""
    embedded: list[DraftRule] = field(default_factory=list)
    """The entries of the pipeline's `embedded` list, one for each syntax."""
    rules: list[DraftRule] = field(default_factory=list)
    """The rules under the pipeline's top-level `properties`."""
    warnings: list[str] = field(default_factory=list)
    """Messages for the user that are not written into the pipeline file."""
    root_class: str | None = None
    """The class of the page's own resource, such as `schema:Article`."""

    def lines(self) -> list[YamlLine]:
        """Return each line of the pipeline's YAML, with the rule that the line belongs to."""
        lines = [YamlLine(_comment(note)) for note in self.notes]
        if _uses_own_prefix(self.rules):
            remark = _comment("for names that are not from schema.org; use a namespace of yours")
            lines.append(YamlLine("prefixes:"))
            lines.append(YamlLine(f"  {OWN_PREFIX}: {flow_yaml(OWN_NAMESPACE)}  {remark}"))
        if self.root_class:
            lines.append(YamlLine(f"root_class: {flow_yaml(self.root_class)}"))
        if self.embedded:
            lines.append(YamlLine("embedded:"))
            for rule in self.embedded:
                lines.append(YamlLine(f"  - {rule.name}  {_comment(rule.comment)}", rule))
        return lines + list(_properties_lines(self.rules, ""))

    def text(self) -> str:
        """Return the whole pipeline as YAML."""
        return "".join(f"{line.text}\n" for line in self.lines())

    def remove(self, rule: DraftRule) -> None:
        """Remove a rule from the pipeline, however deeply the rule is nested.

        A rule that makes resources is removed together with its last property.
        """
        pending = [self.embedded, self.rules]
        for rules in pending:
            rules[:] = [other for other in rules if other is not rule]
            for other in rules:
                if other.rules == [rule]:
                    self.remove(other)
                    return
            pending += [other.rules for other in rules]


def _uses_own_prefix(rules: Sequence[DraftRule]) -> bool:
    """Return whether any of the rules, or any rule nested in them, has a name under `ex:`."""
    return any(
        rule.name.startswith(f"{OWN_PREFIX}:") or _uses_own_prefix(rule.rules) for rule in rules
    )


def _properties_lines(rules: Sequence[DraftRule], indent: str) -> Iterator[YamlLine]:
    """Yield the lines of a `properties` block. Rules with one name form a YAML list."""
    if rules:
        yield YamlLine(f"{indent}properties:")
    indent += "  "
    for name in dict.fromkeys(rule.name for rule in rules):
        same_name = [rule for rule in rules if rule.name == name]
        heading = f"{indent}{flow_yaml(name)}:"
        if len(same_name) == 1:
            yield from _single_rule_lines(same_name[0], heading, indent)
        else:
            yield YamlLine(heading)
            for rule in same_name:
                yield from _list_item_lines(rule, f"{indent}  ")


def _single_rule_lines(rule: DraftRule, heading: str, indent: str) -> Iterator[YamlLine]:
    """Yield the lines of a predicate's only rule. `heading` is the indented `predicate:`."""
    yield from _comment_lines(rule, indent)
    if rule.keys.keys() & _RESOURCE_KEYS:
        yield YamlLine(heading, rule)
        yield from _resource_lines(rule, f"{indent}  ")
    else:
        yield YamlLine(f"{heading} {flow_yaml(short_form(rule.keys))}", rule)


def _list_item_lines(rule: DraftRule, indent: str) -> Iterator[YamlLine]:
    """Yield the lines of a rule as an item of a YAML list, for a predicate with several rules."""
    yield from _comment_lines(rule, indent)
    if rule.keys.keys() & _RESOURCE_KEYS:
        yield from _resource_lines(rule, f"{indent}- ")
    else:
        yield YamlLine(f"{indent}- {flow_yaml(short_form(rule.keys))}", rule)


def _resource_lines(rule: DraftRule, first_prefix: str) -> Iterator[YamlLine]:
    """Yield the lines of a rule that makes resources: a line for each key, then its properties.

    The first line starts with `first_prefix`, and the other lines with as many spaces.
    """
    indent = " " * len(first_prefix)
    prefix = first_prefix
    for key, value in rule.keys.items():
        yield YamlLine(f"{prefix}{key}: {flow_yaml(value)}", rule)
        prefix = indent
    yield from _properties_lines(rule.rules, indent)


def _comment_lines(rule: DraftRule, indent: str) -> Iterator[YamlLine]:
    """Yield the comments above a rule: what the rule found, and what the user should check."""
    if rule.comment:
        yield YamlLine(indent + _comment(rule.comment))
    for doubt in rule.doubts:
        yield YamlLine(indent + _comment(f"Check: {doubt}."))


def _comment(text: str) -> str:
    """Return a text as a one-line YAML comment, with every kind of line break escaped."""
    return f"# {printable(text)}"
