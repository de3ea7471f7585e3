"""The offer for a pick: its choices, its rule, its values, and the text that would hold it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from html2rdf.authoring.editing import Document, add_rule, declare_prefix, has_rules
from html2rdf.authoring.explain.wording import element_text
from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX, predicate_for
from html2rdf.authoring.learning.pointing import Pointed, Pointer
from html2rdf.authoring.yaml_text import flow, shortest
from html2rdf.dom import Element, Tree
from html2rdf.engine.model import Model
from html2rdf.engine.operation import Writes
from html2rdf.errors import InvalidValue, PageError, PipelineError
from html2rdf.page import Source
from html2rdf.studio.page_view import PageView
from html2rdf.studio.picking.naming import RESOURCE_NAME, Names
from html2rdf.studio.picking.owners import Owners
from html2rdf.studio.picking.plans import Pick, Plan, Planner
from html2rdf.studio.picking.preview import preview
from html2rdf.studio.picking.readings import RESOURCES
from html2rdf.studio.picking.wording import Json, choices_of, notes_on, type_choice

_NO_RULE = "No rule finds just these elements. Pick fewer, or an element around them."
_HAS_FAULT = (
    "Mend the fault in line {} first: until then, it is not known which resource gets this rule."
)


class _Planned(NamedTuple):
    key: Any
    model: Model | None
    owners: Owners
    plan: Plan


class Picker:
    """For one page. `load` makes the model of a pipeline's text."""

    def __init__(self, view: PageView, others: list[Source], load: Callable[[str], Model]) -> None:
        self._view, self._others, self._load = view, others, load
        self._tree = Tree(view.root, view.iri)
        self._planned: _Planned | None = None

    def offer(self, text: str, pick: Pick) -> Json:
        elements = self._view.elements
        if not pick.wanted or max(pick.clicked, *pick.wanted, *pick.unwanted) >= len(elements):
            raise PageError("The page has changed; pick again.")
        clicked = elements[pick.clicked]
        lineage = [node for node in (clicked, *clicked.ancestors) if type(node) is Element]
        offer: Json = {"name": "", "choices": [], "notes": [], "values": [], "matches": []}
        offer["lineage"] = [[self._view.numbers[e], element_text(e)[1:-1]] for e in lineage[::-1]]
        try:
            _, model, owners, plan = self._plan(text, pick)
        except PipelineError as error:
            return offer | {"obstacle": _HAS_FAULT.format(error.faults[0].position.line)}
        offer["isResource"] = plan.reading is RESOURCES
        offer["choices"] = choices_of(plan, elements[pick.wanted[0]], len(pick.wanted))
        offer["notes"] = list(notes_on(plan, owners))
        if not plan.found:
            return offer | {"obstacle": _NO_RULE}
        try:
            self._add_rule(offer, text, pick, model, plan, plan.found)
        except PipelineError as error:
            offer["obstacle"] = error.faults[0].message
        except InvalidValue as misfit:
            offer["obstacle"] = f"This rule {misfit}."
        return offer

    @cached_property
    def _pointer(self) -> Pointer:
        trees = []
        for source in self._others:
            with suppress(PageError):
                other = PageView(source, self._view.options, self._view.parser)
                trees.append(Tree(other.root, other.iri))
        return Pointer(self._tree, trees)

    def _plan(self, text: str, pick: Pick) -> _Planned:
        """The last is kept, since each letter of a name asks again."""
        key = text, pick._replace(name=None, typed=None)
        if not self._planned or self._planned.key != key:
            model, owners = self._load(text) if has_rules(text) else None, Owners(self._tree)
            if model:
                self._view.run(model, owners)
            elements = self._view.elements
            owner = owners.around([elements[number] for number in pick.wanted])
            plan = Planner(self._pointer, owner, elements).plan(pick)
            self._planned = _Planned(key, model, owners, plan)
        return self._planned

    def _add_rule(
        self, offer: Json, text: str, pick: Pick, model: Model | None, plan: Plan, found: Pointed
    ) -> None:
        beside = Names(model, plan.owner.path)
        names = Names(model, None) if plan.is_in_record else beside
        offer["name"] = self._name(plan, found, names)
        name = names.typed(pick.name or "") or offer["name"]
        if name in names.taken:
            offer["notes"].append(f"`{name}` has a rule already, so these values join its own.")
        key, rule = name, found.keys
        if plan.reading is not RESOURCES:
            rule = self._value_rule(offer, name, plan, found, is_typed=pick.typed is not False)
        if plan.is_in_record and plan.record:
            key = beside.free(RESOURCE_NAME)
            rule = {**plan.record.keys, "properties": {name: shortest(rule)}}
        offer["rule"] = f"{flow(key)}: {flow(shortest(rule))}"
        document = Document(text)
        if any(each.startswith(f"{OWN_PREFIX}:") for each in (key, name)):
            document = declare_prefix(document, OWN_PREFIX, OWN_NAMESPACE)
        document, line = add_rule(document, plan.owner.path_in(document, model), key, rule)
        added = document.text
        writes = Writes.RESOURCE if plan.reading is RESOURCES else Writes.VALUES
        offer |= preview(self._load(added), self._view, name, line, writes)
        offer |= {"text": added, "line": line}

    def _name(self, plan: Plan, found: Pointed, names: Names) -> str:
        if plan.reading is RESOURCES or plan.source is None:
            return names.free(RESOURCE_NAME)
        if "label" in found.keys:
            return names.free(predicate_for(str(found.keys["label"])))
        homes = ((plan.within.home_of(e), e) for e in (plan.source, *found.matches[:10]))
        firsts = {home: element for home, element in reversed(list(homes)) if home is not None}
        said = {self._pointer.name_for(e, plan.reading.attribute, h) for h, e in firsts.items()}
        # A name that differs from record to record is their data, taken for a label.
        own_words = (plan.source.attr("class") or "").split() or ["text"]
        name = said.pop() if len(said) == 1 else predicate_for(own_words[0])
        is_headline = name == "schema:name" and plan.source.closest("h1, h2, h3") is not None
        return names.free(name, is_headline=is_headline)

    def _value_rule(
        self, offer: Json, name: str, plan: Plan, found: Pointed, *, is_typed: bool
    ) -> Json:
        attribute = plan.reading.attribute
        keys = {**found.keys, "attribute": attribute} if attribute else found.keys
        texts = [text for text in map(plan.reading.value, found.matches) if text]
        if typing := self._pointer.type_for(name, keys, texts):
            offer["choices"].insert(1, type_choice(typing["as"], is_typed))
        return (keys | typing if is_typed else keys) or {"select": ":scope"}
