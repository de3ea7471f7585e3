"""The studio's offer for a pick: a rule, its values, its choices, and the edited pipeline."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from html2rdf.authoring.editing import PipelineDocument, add_rule, declare_prefix, has_rules
from html2rdf.authoring.explain.wording import describe_element
from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.authoring.learning.pointing import PointedRule, Pointer
from html2rdf.authoring.yaml_text import flow_yaml, short_form
from html2rdf.dom import Element, Tree
from html2rdf.engine.model import Model
from html2rdf.engine.operation import Writes
from html2rdf.errors import InvalidValue, PageError, PipelineError
from html2rdf.page import Source
from html2rdf.studio.page_view import JsonObject, PageView
from html2rdf.studio.picking.choices import choices_of, notes_on, type_choice
from html2rdf.studio.picking.naming import RESOURCE_NAME, RuleNames, propose_name
from html2rdf.studio.picking.owners import OwnerTracer
from html2rdf.studio.picking.plans import Pick, Plan, Planner
from html2rdf.studio.picking.preview import preview
from html2rdf.studio.picking.readings import MAKE_RESOURCES

_NO_RULE = "No rule finds just these elements. Pick fewer, or an element around them."
_HAS_FAULT = (
    "Fix the fault in line {} first: until then, it is not known which resource gets this rule."
)


class _CachedPlan(NamedTuple):
    """The plan for the last pick, with the text and pick (`key`) that it was made for."""

    key: Any
    model: Model | None
    owners: OwnerTracer
    plan: Plan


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
        ]
        try:
            _, model, owners, plan = self._plan(text, pick)
        except PipelineError as error:
            if error.faults[0].position.is_included:
                return offer | {"obstacle": str(error.faults[0])}
            return offer | {"obstacle": _HAS_FAULT.format(error.faults[0].position.line)}
        offer["isResource"] = plan.reading is MAKE_RESOURCES
        offer["choices"] = choices_of(plan, elements[pick.wanted[0]], len(pick.wanted))
        offer["notes"] = list(notes_on(plan, owners))
        if not plan.found:
            return offer | {"obstacle": _NO_RULE}
        try:
            self._add_rule(offer, text, pick, model, plan, plan.found)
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
        key = text, pick._replace(name=None, typed=None)
        if not self._cached_plan or self._cached_plan.key != key:
            model = self._load(text) if has_rules(text) else None
            owners = OwnerTracer(self._tree)
            if model:
                self._view.run(model, owners)
            elements = self._view.elements
            owner = owners.innermost_around([elements[number] for number in pick.wanted])
            plan = Planner(self._pointer, owner, elements).plan(pick)
            self._cached_plan = _CachedPlan(key, model, owners, plan)
        return self._cached_plan

    def _add_rule(
        self,
        offer: JsonObject,
        text: str,
        pick: Pick,
        model: Model | None,
        plan: Plan,
        found: PointedRule,
    ) -> None:
        """Fill in an offer: the rule's name, YAML and values, and the edited pipeline."""
        owner_names = RuleNames(model, plan.owner.path)
        names = RuleNames(model, None) if plan.is_in_record else owner_names
        offer["name"] = propose_name(plan, found, names, self._pointer)
        name = names.from_user(pick.name or "") or offer["name"]
        if name in names.taken:
            offer["notes"].append(f"`{name}` has a rule already, so these values join its own.")
        key, rule = name, found.keys
        if plan.reading is not MAKE_RESOURCES:
            rule = self._value_rule(offer, name, plan, found, is_typed=pick.typed is not False)
        if plan.is_in_record and plan.record:
            key = owner_names.unused(RESOURCE_NAME)
            rule = {**plan.record.keys, "properties": {name: short_form(rule)}}
        offer["rule"] = f"{flow_yaml(key)}: {flow_yaml(short_form(rule))}"
        document = PipelineDocument(text, self._file)
        if any(predicate.startswith(f"{OWN_PREFIX}:") for predicate in (key, name)):
            document = declare_prefix(document, OWN_PREFIX, OWN_NAMESPACE)
        document, line = add_rule(document, plan.owner.path_in(document, model), key, rule)
        writes = Writes.RESOURCE if plan.reading is MAKE_RESOURCES else Writes.VALUES
        offer |= preview(self._load(document.text), self._view, name, line, writes)
        offer |= {"text": document.text, "line": line}

    def _value_rule(
        self, offer: JsonObject, name: str, plan: Plan, found: PointedRule, *, is_typed: bool
    ) -> JsonObject:
        """Return the keys of a new value rule, and add the choice of its datatype to the offer."""
        attribute = plan.reading.attribute
        keys = {**found.keys, "attribute": attribute} if attribute else found.keys
        texts = [text for text in map(plan.reading.value, found.matches) if text]
        if type_keys := self._pointer.type_for(name, keys, texts):
            offer["choices"].insert(1, type_choice(type_keys["as"], is_typed))
        if is_typed:
            keys = keys | type_keys
        return keys or {"select": ":scope"}
