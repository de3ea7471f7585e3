"""Adding a rule to a pipeline's text, leaving every other character as it is."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from html2rdf.authoring.yaml_text import flow, shortest
from html2rdf.errors import InvalidValue
from html2rdf.language.keys import SETTING_KEYS

_BY_HAND = "cannot be added to this YAML; copy it in yourself"


class Insertion(NamedTuple):
    text: str
    line: int


def with_rule(
    text: str, path: Sequence[str], line: int, name: str, rule: Mapping[str, Any]
) -> Insertion:
    """Add a rule to the resource rule that `path` and `line` name, or to the page's.

    A name that is taken gets a further rule. Raises `InvalidValue` if the YAML has no safe place.
    """
    text = text if text.endswith("\n") or not text else f"{text}\n"
    top = _compose(text, "cannot be added until the YAML is valid")
    owner = _resource_rule(top, path, line) if top else None
    insertion = _with_property(text, owner, name, shortest(rule))
    _compose(insertion.text)
    return insertion


def has_rules(text: str) -> bool:
    """False for a pipeline that is only begun, whose one fault the first rule will mend."""
    try:
        top = _compose(text)
    except InvalidValue:
        return True
    return (
        any(
            key.value not in ("prefixes", *SETTING_KEYS) and value.value for key, value in top.value
        )
        if top
        else False
    )


def _with_property(text: str, owner: MappingNode | None, name: str, value: Any) -> Insertion:
    key, properties = _entry(owner, "properties")
    if key is None:
        return _with_entry(text, owner, "properties", {name: value})
    if isinstance(properties, MappingNode):
        taken, rules = _entry(properties, name)
        if taken and rules:
            return _with_member(text, properties, taken, rules, value)
        return _with_entry(text, properties, name, value)
    assert owner
    if properties is None or properties.value or owner.flow_style:
        raise InvalidValue(_BY_HAND)
    lines = _block(name, value, key.start_mark.column + _indent_step(text))
    return _spliced(text, _line_end(text, key.end_mark.index), lines)


def with_prefix(text: str, line: int, prefix: str, namespace: str) -> Insertion:
    """Declare a prefix if it is not declared, and say where `line` then is."""
    declared = _declaring(text, prefix, namespace)
    if declared.split("\n")[:line] != text.split("\n")[:line]:
        line += declared.count("\n") - text.count("\n")
    return Insertion(declared, line)


def _declaring(text: str, prefix: str, namespace: str) -> str:
    top = _compose(text)
    key, prefixes = _entry(top, "prefixes")
    if isinstance(prefixes, MappingNode):
        is_declared = _entry(prefixes, prefix)[0] or _entry(prefixes, f"{prefix}:")[0]
        return text if is_declared else _with_entry(text, prefixes, prefix, namespace).text
    if top is None or key:
        raise InvalidValue(_BY_HAND)
    if top.flow_style:
        return _with_entry(text, top, "prefixes", {prefix: namespace}).text
    first = top.value[0][0].start_mark
    declaration = f"{' ' * first.column}prefixes: {flow({prefix: namespace})}\n"
    return _spliced(text, first.index - first.column, declaration).text


def _compose(text: str, if_invalid: str = _BY_HAND) -> MappingNode | None:
    try:
        top = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        raise InvalidValue(if_invalid) from None
    if top is None or isinstance(top, MappingNode):
        return top
    raise InvalidValue(_BY_HAND)


def _entry(mapping: Node | None, name: str) -> tuple[Node | None, Node | None]:
    pairs = mapping.value if isinstance(mapping, MappingNode) else []
    return next(((key, value) for key, value in pairs if key.value == name), (None, None))


def _resource_rule(top: MappingNode, path: Sequence[str], line: int) -> MappingNode:
    templates = _entry(top, "templates")[1]

    def layers(rule: Node | None) -> Iterator[Node]:
        for _ in range(len(templates.value) + 1 if templates else 1):
            if rule is None:
                return
            yield rule
            use = _entry(rule, "use")[1]
            rule = use and _entry(templates, use.value)[1]

    def rules_at(starts: list[Node], names: Sequence[str]) -> list[Node]:
        for name in names:
            holders = [layer for rule in starts for layer in layers(rule)]
            found = [_entry(_entry(holder, "properties")[1], name)[1] for holder in holders]
            if name == "resources":
                found += [_entry(holder, name)[1] for holder in holders]
            starts = [
                member
                for node in filter(None, found)
                for member in (node.value if isinstance(node, SequenceNode) else [node])
            ]
        return starts

    # Inside a template that uses itself, a path starts with the template's name.
    template = _entry(templates, path[0])[1] if len(path) > 1 else None
    found = rules_at([top], path) + rules_at([template] if template else [], path[1:])
    rules = [rule for rule in found if isinstance(rule, MappingNode)]
    if not rules:
        raise InvalidValue(_BY_HAND)
    rule = next((r for r in rules if r.start_mark.line <= line <= _end(r).line + 1), rules[0])
    # A rule that only uses a template leaves its properties to that template.
    holder = next((r for r in layers(rule) if _entry(r, "properties")[0]), rule)
    return holder if isinstance(holder, MappingNode) else rule


def _end(node: Node) -> Any:
    """The mark after a node's last character. A block's own end mark lies past any comments."""
    while not isinstance(node, ScalarNode) and not getattr(node, "flow_style", False):
        key, last = node.value[-1] if isinstance(node, MappingNode) else (node, node.value[-1])
        # An alias has the marks of its anchor.
        if last.start_mark.index < key.start_mark.index:
            return key.end_mark if key is not node else node.start_mark
        node = last
    return node.end_mark


def _line_end(text: str, at: int) -> int:
    return at if text[at - 1 : at] == "\n" else text.index("\n", at) + 1


def _indent_step(text: str) -> int:
    indented = re.search(r"^ +(?=[^\s#-])", text, re.M)
    return len(indented[0]) if indented else 2


def _block(name: str, value: Any, column: int, step: int = 2) -> str:
    """Resource rules are laid out in lines, since more will go into them."""
    head = f"{' ' * column}{flow(name)}:"
    if isinstance(value, Mapping) and (name == "properties" or value.keys() & {"each", "rows"}):
        return f"{head}\n" + "".join(_block(*pair, column + step, step) for pair in value.items())
    return f"{head} {flow(value)}\n"


def _with_entry(text: str, mapping: MappingNode | None, name: str, value: Any) -> Insertion:
    if mapping is None:
        return _spliced(text, len(text), _block(name, value, 0))
    if mapping.flow_style:
        return _into_flow(text, mapping, f"{flow(name)}: {flow(value)}")
    lines = _block(name, value, mapping.value[0][0].start_mark.column, _indent_step(text))
    return _spliced(text, _line_end(text, _end(mapping).index), lines)


def _into_flow(text: str, collection: Node, member: str) -> Insertion:
    at = text.index(
        "{" if isinstance(collection, MappingNode) else "[", collection.start_mark.index
    )
    at += 1
    if not collection.value:
        return _spliced(text, at, member)
    key, last = collection.value[-1] if text[at - 1] == "{" else (collection, collection.value[-1])
    if last.start_mark.index < key.start_mark.index or last.value == "":
        return _spliced(text, at, f"{member}, ")
    return _spliced(text, last.end_mark.index, f", {member}")


def _with_member(text: str, owner: MappingNode, key: Node, rules: Node, value: Any) -> Insertion:
    """Make a predicate's rule a list, if it is not one, and add to it."""
    start, end = rules.start_mark, _end(rules)
    if start.index < key.start_mark.index or rules.value == "":
        raise InvalidValue(_BY_HAND)
    if isinstance(rules, SequenceNode):
        if rules.flow_style:
            return _into_flow(text, rules, flow(value))
        column, stop = start.column, _line_end(text, end.index)
    elif owner.flow_style:
        text = _spliced(text, end.index, f", {flow(value)}]").text
        return _spliced(text, start.index, "[")
    else:
        stop = _line_end(text, end.index)
        first, *rest = text[start.index : stop].splitlines(keepends=True)
        if start.line == key.start_mark.line:
            column = key.start_mark.column + _indent_step(text)
            head, shift = f"{text[: start.index].rstrip(' ')}\n{' ' * column}", column
        else:
            head, column, shift = text[: start.index], start.column, 2
        head += f"- {first}" + "".join(" " * shift * bool(line.strip()) + line for line in rest)
        text, stop = head + text[stop:], len(head)
    return _spliced(text, stop, f"{' ' * column}- {flow(value)}\n")


def _spliced(text: str, at: int, addition: str) -> Insertion:
    return Insertion(text[:at] + addition + text[at:], text.count("\n", 0, at) + 1)
