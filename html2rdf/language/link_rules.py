"""Gives IRIs to a rule that has no `as`, and reads `href` or `src` for a property that takes links.

So `schema:url: {select: a, attribute: href}` writes `<https://example.org/x>`, and not `"/x"`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from html2rdf.engine.keys import Shape
from html2rdf.engine.model import Action, with_steps
from html2rdf.engine.operation import Stage
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue
from html2rdf.language.rule import Rule
from html2rdf.operations.lookups import names_a_link
from html2rdf.vocabularies import ValueKind

_LINK_ATTRIBUTE = r"(?i:(?:abs:)?(?:href|src))"
_PATTERN_FOR_SHAPE = {
    Shape.ATTRIBUTE: rf"^{_LINK_ATTRIBUTE}$",
    Shape.SELECTOR: rf"""::attr\(\s*["']?{_LINK_ATTRIBUTE}["']?\s*\)\s*$""",
    Shape.XPATH: rf"(?:@|attribute::){_LINK_ATTRIBUTE}(?:\)|\[[^\]]*\]|\s)*$",
}
"""For each type of key that can name an attribute, a pattern for a value that reads a link."""
_KEYS_THAT_KEEP_TEXTS = ("missing", "default")
"""The cleaning keys that leave each text as it is."""
_KEYS_THAT_EDIT_LINKS = ("replace", "match", "split", "case")
"""The cleaning keys that can turn a link into another link, but also into a name or an id."""


def with_links_as_iris(rule: Rule, predicate: str, steps: list[Action]) -> list[Action]:
    """Return the steps of a value rule, with `as: iri` added if it reads links for a link property.

    A property that takes URLs, such as `schema:image`, gets IRIs if any alternative reads a link,
    even if the rule edits it. One that takes things, such as `schema:author`, often gets their
    names instead, so every alternative must give an unedited link. Either also gets IRIs from a
    rule that gives only constants such as `schema:InStock`.
    """
    nested = with_steps(tuple(steps))
    if any(step.is_broken for step in nested):
        return steps
    if not (any(map(_reads_link, nested)) or _gives_named_things(steps, rule.reader.settings)):
        return steps
    value_kinds = _value_kinds(predicate, rule.reader.settings)
    if not value_kinds or not value_kinds <= {"link", "resource"}:
        return steps
    return _converted(rule, steps, takes_urls="link" in value_kinds)


def _value_kinds(predicate: str, settings: Settings) -> frozenset[ValueKind]:
    try:
        return settings.terms.value_kinds(settings.expand(predicate))
    except InvalidValue:
        return frozenset()


def _converted(rule: Rule, steps: Sequence[Action], *, takes_urls: bool) -> list[Action]:
    """Return the steps with a conversion to IRIs, if they give links and have no type."""
    is_typed = any(step.operation.stage is Stage.TYPE for step in with_steps(tuple(steps)))
    if not is_typed:
        names_things = _gives_named_things(steps, rule.reader.settings)
        if not (names_things or _gives_links(steps, takes_urls=takes_urls)):
            return list(steps)
        checks = [step for step in steps if step.operation.stage is Stage.CHECK]
        others = [step for step in steps if step not in checks]
        return [*others, rule.make_step("Convert", {"as": "iri"}), *checks]
    return [
        _with_alternatives_converted(rule, step, takes_urls=takes_urls)
        if "alternatives" in step.options
        else step
        for step in steps
    ]


def _with_alternatives_converted(rule: Rule, first_of: Action, *, takes_urls: bool) -> Action:
    """Convert the links of those alternatives that have no type, if other alternatives have one."""
    alternatives = []
    for chain in first_of.options["alternatives"]:
        # Beside typed alternatives, one without a type ends in a Convert that has no keys.
        is_untyped = chain[-1].operation.stage is Stage.TYPE and not chain[-1].options
        if is_untyped and _gives_links(chain[:-1], takes_urls=takes_urls):
            chain = _converted(rule, chain[:-1], takes_urls=takes_urls)
        alternatives.append(tuple(chain))
    return replace(first_of, options={**first_of.options, "alternatives": tuple(alternatives)})


def _gives_links(steps: Sequence[Action], *, takes_urls: bool) -> bool:
    """Return whether a chain of steps reads links, and they are still links at its end."""
    allowed = _KEYS_THAT_KEEP_TEXTS + _KEYS_THAT_EDIT_LINKS if takes_urls else _KEYS_THAT_KEEP_TEXTS
    for step in with_steps(tuple(steps)):
        operation = step.operation
        if operation.stage is Stage.CLEAN and operation.rule_key not in allowed:
            return False
        if not all(map(names_a_link, filter(None, operation.constants(step.options)))):
            return False
    sources = _link_sources(steps)
    return any(sources) if takes_urls else all(sources)


def _gives_named_things(steps: Sequence[Action], settings: Settings) -> bool:
    """Return whether a chain of steps gives only constants that are prefixed names or URLs."""
    for step in reversed(steps):
        operation, options = step.operation, step.options
        constants = [*operation.constants(options), options.get("default")]
        if not all(_names_thing(text, settings) for text in constants if text):
            return False
        if alternatives := options.get("alternatives"):
            return all(_gives_named_things(chain, settings) for chain in alternatives)
        if operation.rule_key in ("value", "map"):
            return options.get("unmatched") != "keep"
        if not (operation.fills_in or operation.keeps_item or operation.stage is Stage.CHECK):
            return False
    return False


def _names_thing(text: str, settings: Settings) -> bool:
    found = re.fullmatch(r"([\w.-]+):\S+", text)
    return bool(found and (found[1] in ("http", "https") or settings.namespace(found[1])))


def _link_sources(steps: Sequence[Action]) -> Iterator[bool]:
    """Yield, for the steps or for each of their alternatives, whether it reads a link."""
    alternatives = [chain for step in steps for chain in step.options.get("alternatives", ())]
    for chain in alternatives:
        yield from _link_sources(chain)
    if not alternatives:
        yield any(map(_reads_link, steps))


def _reads_link(step: Action) -> bool:
    """Return whether a step names `href` or `src` as an attribute, in an XPath or in `::attr()`."""
    return not step.is_broken and any(
        re.search(pattern, text)
        for shape, pattern in _PATTERN_FOR_SHAPE.items()
        for value in step.values_of(shape)
        for text in ([value] if isinstance(value, str) else value)
    )
