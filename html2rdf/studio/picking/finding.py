"""Learning the keys that find the picked elements, and that leave out the unwanted ones."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from html2rdf.authoring.learning.element_selectors import tag_of
from html2rdf.authoring.learning.pointing import PointedRule, Pointer
from html2rdf.dom import Element
from html2rdf.dom.text import text_of
from html2rdf.language.keys import EACH_KEYS
from html2rdf.studio.picking.owners import Owner
from html2rdf.studio.picking.readings import MAKE_RESOURCES, ReadMode

_is_plain_name = re.compile(r"[a-zA-Z][\w-]*", re.ASCII).fullmatch
_is_plain_value = re.compile(r'[^"\\\n\r\f]{1,100}').fullmatch
_is_identifying_attribute = re.compile(r"id|href|data-[a-z0-9-]+").fullmatch
_PLAIN_WORDS = re.compile(r"\w[\w .-]{0,39}")
_KEYS_AFTER_SELECT = {"index", "slice", "lines"}


class Picked(NamedTuple):
    """The elements that a new rule must find, and those that it must not find."""

    wanted: list[Element]
    unwanted: list[Element]


class RuleFinder:
    """Learns how a rule finds picked elements inside the resources of `within`.

    `reading` is what the rule takes from the elements.
    """

    def __init__(self, pointer: Pointer, within: Owner, reading: ReadMode) -> None:
        self._pointer, self._within, self._reading = pointer, within, reading

    def rule(self, picked: Picked, alike: bool) -> PointedRule | None:
        """Return the best rule for the picked elements, and with `alike` all like them, or None."""
        whole = self._learnt(Picked(picked.wanted, []), alike)
        if whole and set(whole.matches).isdisjoint(picked.unwanted):
            return whole
        narrower = self._learnt(picked, alike) if picked.unwanted else None
        if not whole:
            return narrower
        # The learner may find what the unwanted elements have in common, such as the class of
        # adverts. But if it loses most of the others, it has only described the wanted ones.
        remaining = set(whole.matches).difference(picked.unwanted)
        if narrower and not narrower.doubt:
            kept = remaining.intersection(narrower.matches)
            if len(kept) > len(remaining) / 2:
                return narrower
        return (
            self.without_elements(whole, picked) or self._without_texts(whole, picked) or narrower
        )

    def _learnt(self, picked: Picked, alike: bool) -> PointedRule | None:
        if self._reading.after_label:
            return self._after_label(picked, alike)
        within = self._within
        rules = self._pointer.rules_for(within.elements, *picked, alike=alike, rows=within.is_rows)
        if self._reading is not MAKE_RESOURCES and (by_tag := self._by_tag(rules, picked)):
            rules = [by_tag]
        if self._reading is MAKE_RESOURCES:
            rules = [rule for rule in rules if rule.keys and rule.keys.keys() <= EACH_KEYS.keys()]
        elif inner := self._reading.inner_selector:
            rules = [longer for rule in rules if (longer := _with_inner_selector(rule, inner))]
        elif (number := self._reading.line_number) is not None:
            # `index` counts the lines of all the matches together, so there must be only one.
            rules = [
                rule._replace(keys=rule.keys | {"lines": True, "index": number})
                for rule in rules
                if _KEYS_AFTER_SELECT.isdisjoint(rule.keys)
                and within.count_holding(rule.matches) == len(rule.matches)
            ]
        return rules[0] if rules else None

    def _by_tag(self, rules: list[PointedRule], picked: Picked) -> PointedRule | None:
        """Return a rule with only a tag, if the best of `rules` fits only the picked record.

        That record may have a class of its own, while most have just one element with that tag.
        """
        within = self._within
        if not rules or len(rules[0].matches) > 1 or picked.unwanted:
            return None
        rule = self._pointer.rule_with({"select": tag_of(picked.wanted[0])}, within.elements)
        filled = within.count_holding(rule.matches)
        is_single = filled == len(rule.matches) and set(picked.wanted) <= set(rule.matches)
        return rule if is_single and filled > max(1, len(within.elements) / 2) else None

    def _after_label(self, picked: Picked, alike: bool) -> PointedRule | None:
        """Return the rule that reads the text after the label inside a picked element."""
        keys = {"label": self._reading.after_label, "inline": True}
        first = picked.wanted[0]
        home = self._within.element_around(first)
        in_home = self._pointer.rule_with(keys, [home] if home else []).matches
        places = [at for at, match in enumerate(in_home) if first in (match, *match.ancestors)]
        if not places:
            return None
        if len(in_home) > 1 and not alike:
            return self._pointer.rule_with(keys | {"index": places[0]}, self._within.elements)
        return self._pointer.rule_with(keys, self._within.elements)

    def without_elements(self, whole: PointedRule, picked: Picked) -> PointedRule | None:
        """Return a rule whose selector has a `:not()` for each unwanted element, or None."""
        if "select" not in whole.keys or "," in whole.keys["select"]:
            return None
        for unwanted in picked.unwanted:
            remaining = [match for match in whole.matches if match != unwanted]
            if remaining == whole.matches:
                continue
            for mark in _marks_of(unwanted, remaining):
                keys = whole.keys | {"select": f"{whole.keys['select']}:not({mark})"}
                rule = self._pointer.rule_with(keys, self._within.elements)
                if rule.matches == remaining:
                    whole = rule
                    break
            else:
                return None
        return whole

    def _without_texts(self, whole: PointedRule, picked: Picked) -> PointedRule | None:
        """Return a value rule that lists the unwanted texts as `missing`, or None."""
        if self._reading is MAKE_RESOURCES:
            return None
        value = self._reading.value
        texts = list(dict.fromkeys(map(value, picked.unwanted)))
        if not all(texts) or any(value(element) in texts for element in picked.wanted):
            return None
        matches = [match for match in whole.matches if value(match) not in texts]
        return whole._replace(keys=whole.keys | {"missing": texts}, matches=matches)


def _with_inner_selector(rule: PointedRule, inner: str) -> PointedRule | None:
    """Return a rule that goes on to `inner` inside the elements of another rule, if it can."""
    outer = rule.keys.get("select", "")
    if "," in outer or not _KEYS_AFTER_SELECT.isdisjoint(rule.keys):
        return None
    return rule._replace(keys=rule.keys | {"select": f"{outer} {inner}".strip()})


def _marks_of(element: Element, others: list[Element]) -> Iterator[str]:
    """Yield selectors that may match an element and none of `others`, the likeliest first.

    They name a class, an attribute, the first words or the position of the element, of an ancestor
    that holds no other match, or of the element's link.
    """
    shared = {node for other in others for node in (other, *other.ancestors)}
    own = takewhile(lambda node: node not in shared, element.ancestors)
    holders = [("{}", element), *(("{} *", node) for node in own if type(node) is Element)]
    holders += [(":has({})", link) for link in element.select("a[href]")[:1]]
    for form, holder in holders:
        for name in filter(_is_plain_name, (holder.attr("class") or "").split()):
            yield form.format(f".{name}")
    for form, holder in holders:
        for name in filter(_is_identifying_attribute, holder.attrs):
            if _is_plain_value(value := holder.attr(name) or ""):
                yield form.format(f'[{name}="{value}"]')
    for form, holder in holders:
        if words := _PLAIN_WORDS.search(text_of(holder)):
            yield form.format(f":contains({words[0].strip()})")
    for form, holder in holders:
        position = 1 + sum(type(node) is Element for node in holder.previous_siblings)
        yield form.format(f":nth-child({position})")
