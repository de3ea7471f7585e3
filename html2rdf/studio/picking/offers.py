"""The studio's offer for a pick: a rule, its values, its choices, and the edited pipeline."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from html2rdf.authoring.editing import (
    PipelineDocument,
    add_rule,
    declare_prefix,
    has_rules,
    remove_rule,
    replace_keys,
)
from html2rdf.authoring.explain.wording import describe_element
from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.authoring.learning.pointing import Pointer
from html2rdf.authoring.yaml_text import flow_yaml, short_form
from html2rdf.dom import Element, Tree
from html2rdf.dom.text import normalize
from html2rdf.engine.model import Model
from html2rdf.engine.operation import Writes
from html2rdf.errors import InvalidValue, PageError, PipelineError
from html2rdf.page import Source
from html2rdf.studio.page_view import JsonObject, PageView
from html2rdf.studio.picking.choices import (
    choices_of,
    namesake_choice,
    notes_on,
    part_choices,
    type_choices,
)
from html2rdf.studio.picking.datatypes import CURRENCY, choose_typing
from html2rdf.studio.picking.naming import RESOURCE_NAME, RuleNames, propose_name
from html2rdf.studio.picking.owners import OwnerTracer
from html2rdf.studio.picking.parts import Part, choose_part
from html2rdf.studio.picking.plans import Pick, Plan, Planner
from html2rdf.studio.picking.preview import preview, raw_texts
from html2rdf.studio.picking.readings import MAKE_RESOURCES
from html2rdf.studio.picking.wishes import Wish, wish_of

_KEPT_WHEN_REPLACED = {"class", "iri", "let", "properties", "resources", "known_as", "when"}
_KEPT_WHEN_REPLACED |= {"where", "unless", "required", "single", "list"}
_NO_RULE = "No rule finds just these elements. Pick fewer, or an element around them."
_HAS_FAULT = (
    "Fix the error in line {} first: until then, it is not known which record gets this field."
)


@dataclass
class _CachedPlan:
    """The plan for the last pick, with the text and pick (`key`) that it was made for."""

    key: Any
    model: Model | None
    owners: OwnerTracer
    plan: Plan
    texts: dict[str, list[str]] = field(default_factory=dict)
    """The texts that the plan's rule gives, by the keys with which it was tried."""


class Picker:
    """Proposes rules for the elements that the user picks on one page.

    `others` are more pages of the same site. `load` makes the model of a pipeline's text, and
    `file` is the pipeline's path.
    """

    def __init__(
        self, view: PageView, others: list[Source], load: Callable[[str], Model], file: str
    ) -> None:
        self._view, self._others, self._load, self._file = view, others, load, file
        self._tree = Tree(view.root, view.iri)
        self._cached_plan: _CachedPlan | None = None

    def offer(self, text: str, pick: Pick) -> JsonObject:
        """Return the offer for a pick: a rule, its values, and the pipeline's text with the rule.

        If no rule can be added, the offer has an `obstacle` that says why, and no `text`.
        """
        elements = self._view.elements
        if not pick.wanted or max(pick.clicked, *pick.wanted, *pick.unwanted) >= len(elements):
            raise PageError("The page has changed; pick again.")
        clicked = elements[pick.clicked]
        lineage = [node for node in (clicked, *clicked.ancestors) if type(node) is Element]
        offer: JsonObject = {"name": "", "choices": [], "notes": [], "values": [], "matches": []}
        offer["total"] = 0
        offer["lineage"] = [
            [self._view.numbers[element], describe_element(element)[1:-1]]
            for element in reversed(lineage)
            if not pick.embedded
        ]
        try:
            cached = self._plan(text, pick)
        except PipelineError as error:
            if error.faults[0].position.is_included:
                return offer | {"obstacle": str(error.faults[0])}
            return offer | {"obstacle": _HAS_FAULT.format(error.faults[0].position.line)}
        plan = cached.plan
        offer["isResource"] = plan.reading is MAKE_RESOURCES
        offer["choices"] = choices_of(plan, len(pick.wanted))
        offer["notes"] = list(notes_on(plan, cached.owners))
        if not plan.found:
            return offer | {"obstacle": _NO_RULE}
        try:
            self._add_rule(offer, text, pick, cached)
        except PipelineError as error:
            offer["obstacle"] = error.faults[0].message
        except InvalidValue as error:
            offer["obstacle"] = f"This rule {error}."
        return offer

    @cached_property
    def _pointer(self) -> Pointer:
        """The learner for this page, which also knows the site's other pages that could be read."""
        trees = []
        for source in self._others:
            with suppress(PageError):
                other = PageView(source, self._view.options, self._view.parser)
                trees.append(Tree(other.root, other.iri))
        return Pointer(self._tree, trees)

    def _plan(self, text: str, pick: Pick) -> _CachedPlan:
        """Return the plan for a pick, with the model and the traced run that it is based on.

        The last plan is kept, since the browser asks again for each letter typed into the name.
        """
        plain = pick._replace(name=None, part=None, datatype=None, remedy=None)
        key = text, plain._replace(replaces_namesake=None), wish_of(pick.name)
        if not self._cached_plan or self._cached_plan.key != key:
            model = self._load(text) if has_rules(text) else None
            owners = OwnerTracer(self._tree)
            if model:
                self._view.run(model, owners)
            elements = self._view.elements
            further = [elements[number] for number in pick.wanted[1:]]
            owner = owners.innermost_around([pick.clicked_node(elements), *further])
            if pick.embedded:
                owner = owners.page
            plan = Planner(self._pointer, owner, elements, owners.lists).plan(pick)
            self._cached_plan = _CachedPlan(key, model, owners, plan)
        return self._cached_plan

    def _add_rule(self, offer: JsonObject, text: str, pick: Pick, cached: _CachedPlan) -> None:
        """Fill in an offer: the rule's name, YAML and values, and the edited pipeline."""
        plan, found = cached.plan, cached.plan.found
        assert found
        names = RuleNames(cached.model, None if plan.is_in_record else plan.owner.path)
        offer["name"] = propose_name(plan, found, names, self._pointer)
        typed_name, rule = names.from_user(pick.name or ""), found.keys | plan.reading.keys
        if plan.reading is not MAKE_RESOURCES:
            texts = self._texts(text, cached, offer["name"], rule)
            part = self._part(pick, plan, texts)
            rule |= part.keys
            texts = self._texts(text, cached, offer["name"], rule)
            wishes = pick.datatype, pick.remedy
            typing = choose_typing(self._pointer, typed_name or offer["name"], rule, texts, wishes)
            offer["choices"][1:1] = [*part_choices(part), *type_choices(typing)]
            if typing.datatype == CURRENCY:
                offer["name"] = names.unused("schema:priceCurrency")
            rule |= typing.keys
        name = typed_name or offer["name"]
        replaces = bool(pick.replaces_namesake) and name in names.taken
        if name in names.taken:
            offer["choices"].append(namesake_choice(name, replaces))
            if not replaces:
                offer["notes"].append(f"`{name}` has a rule already, so these values join its own.")
        key, rule = self._entry(cached, name, rule)
        offer["rule"] = f"{flow_yaml(key)}: {flow_yaml(short_form(rule))}"
        document, line = self._written(text, cached, key, rule, replaces=replaces)
        writes = Writes.RESOURCE if plan.reading is MAKE_RESOURCES else Writes.VALUES
        offer |= preview(self._load(document.text), self._view, name, line, writes)
        offer |= {"text": document.text, "line": line}

    def _texts(self, text: str, cached: _CachedPlan, name: str, rule: Keys) -> list[str]:
        """Return the texts that a new value rule gives before it has a datatype."""
        if repr(rule) not in cached.texts:
            document, line = self._written(text, cached, *self._entry(cached, name, rule))
            cached.texts[repr(rule)] = raw_texts(self._load(document.text), self._view, name, line)
        return cached.texts[repr(rule)]

    def _part(self, pick: Pick, plan: Plan, texts: list[str]) -> Part:
        """Return the parts of the picked text, and the one to take. `texts` are the rule's."""
        if plan.source is None or wish_of(pick.name) is Wish.LINK or not texts:
            return Part([], "", {})
        clicked = normalize(pick.clicked_node(self._view.elements).text)
        whole = plan.reading.value(plan.source)
        own = whole if whole in texts else next((t for t in texts if clicked in t), texts[0])
        wished = wish_of(pick.name) if pick.part is None else pick.part
        return choose_part(own, clicked, texts, wished, self._tree)

    def _entry(self, cached: _CachedPlan, name: str, rule: Keys) -> tuple[str, Keys]:
        """Return the predicate and the keys to write for a rule, inside its new record if any."""
        plan, rule = cached.plan, rule or {"select": ":scope"}
        if not (plan.is_in_record and plan.record):
            return name, rule
        key = RuleNames(cached.model, plan.owner.path).unused(RESOURCE_NAME)
        return key, {**plan.record.keys, "properties": {name: short_form(rule)}}

    def _written(
        self, text: str, cached: _CachedPlan, key: str, rule: Keys, *, replaces: bool = False
    ) -> tuple[PipelineDocument, int]:
        """Return the pipeline with a new rule, and the rule's line.

        With `replaces`, the rules that the predicate `key` has so far are taken out.
        """
        document = PipelineDocument(text, self._file)
        if any(name.startswith(f"{OWN_PREFIX}:") for name in (key, *rule.get("properties", ()))):
            document = declare_prefix(document, OWN_PREFIX, OWN_NAMESPACE)
        owner = cached.plan.owner.path_in(document, cached.model)
        if not replaces:
            return add_rule(document, owner, key, rule)
        if key not in document.names(owner, "properties"):
            raise InvalidValue("cannot replace a rule of an included file")
        [path, *others] = document.members((*owner, "properties", key))
        for other in reversed(others):
            document = remove_rule(document, other)
        old = document.keys(path)
        if document.makes_resources(path) != (cached.plan.reading is MAKE_RESOURCES):
            raise InvalidValue("cannot replace a rule of another kind; delete that one first")
        document = replace_keys(document, path, old, replacement_keys(old, rule))
        return document, document.line(path)


def replacement_keys(old: Keys, picked: Keys) -> Keys:
    """Return the keys of a picked rule that takes the place of a rule with the keys `old`.

    A resource rule keeps its fields, and any rule keeps its conditions and checks.
    """
    kept = set(_KEPT_WHEN_REPLACED)
    if picked.get("as") == "iri" or "each" in picked or "rows" in picked:
        kept.add("inverse")
    elif "as" not in picked:
        kept.add("lang")
    return picked | {name: value for name, value in old.items() if name in kept}
