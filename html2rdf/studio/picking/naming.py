"""Choosing the predicate of a picked rule, in the style of the pipeline that the rule joins."""

import re
from itertools import chain, count

from html2rdf.authoring.learning.names import OWN_PREFIX, predicate_for, predicate_named
from html2rdf.authoring.learning.pointing import PointedRule, Pointer
from html2rdf.dom import Element, Node
from html2rdf.engine.model import Model
from html2rdf.studio.picking.plans import Plan
from html2rdf.studio.picking.readings import MAKE_RESOURCES

RESOURCE_NAME = "schema:hasPart"
"""The predicate that the studio proposes for a new rule that makes resources."""

_MATCHES_CONSULTED = 10


class RuleNames:
    """The predicates that one resource rule has already, and the style of a pipeline's names.

    `path` has the predicates that lead to the resource rule. It is None for a rule that is new.
    """

    def __init__(self, model: Model | None, path: tuple[str, ...] | None) -> None:
        self.taken: set[str] = set()
        self._has_plain_names = False
        if model is None:
            return
        writers = [action for action in model.actions if action.rule and action.operation.writes]
        self.taken = {action.rule[-1] for action in writers if action.rule[:-1] == path}
        names = (action.written_name(model.settings) for action in writers)
        self._has_plain_names = any(name and ":" not in name for name in names)

    def from_user(self, name: str) -> str:
        """Return the predicate for a name that the user typed: `shop title` gives `ex:shopTitle`.

        A name gets no prefix if the pipeline's own names have none.
        """
        name = name.strip().removesuffix(":")
        if not name or (self._has_plain_names and " " not in name):
            return name
        return self._in_style(predicate_named(name))

    def unused(self, name: str, *, is_headline: bool = False) -> str:
        """Return `name` if no rule has it yet, or else a variant such as `ex:name2`.

        With `is_headline`, `schema:headline` is tried before the numbered variants.
        """
        numbered = (f"{OWN_PREFIX}:{name.rpartition(':')[2]}{number}" for number in count(2))
        choices = chain([name, "schema:headline" if is_headline else name], numbered)
        return next(choice for choice in map(self._in_style, choices) if choice not in self.taken)

    def _in_style(self, name: str) -> str:
        """Return a proposed name, without its prefix if the pipeline's own names have none."""
        is_proposed = name.startswith((f"{OWN_PREFIX}:", "schema:"))
        return name.partition(":")[2] if self._has_plain_names and is_proposed else name


def _name_of_embedded(path: str) -> str:
    """Return the predicate for a JMESPath in an item: `brand.name` gives `schema:brand`."""
    steps = re.findall(r"\w+", path) or ["text"]
    is_name_of_part = len(steps) > 1 and steps[-1] == "name"
    return predicate_named(steps[-2] if is_name_of_part else steps[-1])


def propose_name(plan: Plan, found: PointedRule, names: RuleNames, pointer: Pointer) -> str:
    """Return an unused predicate for a picked rule, guessed from its label or its markup."""
    if "json" in found.keys:
        return names.unused(_name_of_embedded(found.keys["json"]))
    if plan.reading is MAKE_RESOURCES or plan.source is None:
        return names.unused(RESOURCE_NAME)
    if "label" in found.keys:
        return names.unused(predicate_for(str(found.keys["label"])))
    first_in_record: dict[Node, Element] = {}
    for element in (plan.source, *found.matches[:_MATCHES_CONSULTED]):
        record, tree = plan.within.element_around(element), plan.within.tree
        if (
            record is not None
            and (first := tree.original(record)) != record
            and first.closest("tr")
        ):
            # The record is a part of a row, so its fields are named after their columns.
            original = tree.original(element)
            if type(original) is Element and first.parent is not None:
                first_in_record.setdefault(first.parent, original)
        elif record is not None:
            first_in_record.setdefault(record, element)
    guesses = {
        pointer.name_for(element, plan.reading.attribute, record)
        for record, element in first_in_record.items()
    }
    if len(guesses) == 1:
        name = guesses.pop()
    else:
        # A name that differs from record to record is their data, mistaken for a label.
        classes = (plan.source.attr("class") or "").split()
        name = predicate_for(classes[0] if classes else "text")
    is_headline = name == "schema:name" and plan.source.closest("h1, h2, h3") is not None
    return names.unused(name, is_headline=is_headline)
