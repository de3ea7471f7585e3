"""The fields of a pipeline, which are its rules that write values or make records."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from html2rdf.authoring.editing import PipelineDocument, RulePath
from html2rdf.dom import Node
from html2rdf.dom.text import text_of
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action, Model, first_position
from html2rdf.engine.operation import Writes
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.formats.prefixes import Prefixes
from html2rdf.studio.page_view import JsonObject, PageView, truncate_for_display
from html2rdf.studio.result_view import value_view

_MOST_VALUES = 200
"""The most values of one field that the list shows and outlines."""
_MOST_RECORD_TEXTS = 3


def fields_of(model: Model) -> list[Action]:
    """Return the action that writes each field. The browser refers to a field by its position."""
    writes = (Writes.VALUES, Writes.RESOURCE)
    return [action for action in model.actions if action.operation.writes in writes]


def is_record(action: Action) -> bool:
    """Return whether a field makes records, which hold further fields, and not values."""
    return action.operation.writes is Writes.RESOURCE


def name_of(action: Action, model: Model) -> str:
    """Return a field's predicate, as the pipeline writes it."""
    return action.rule[-1] if action.rule else action.written_name(model.settings) or ""


def path_of(action: Action, model: Model, document: PipelineDocument) -> RulePath | None:
    """Return where a field's rule is in the text, or None if it is in another file or no rule."""
    if not action.rule or action.position.is_included:
        return None
    if is_record(action):
        paths = document.resource_rules_named(action.rule)
    else:
        paths = document.value_rules_named(action.rule)
    namesakes = [
        other
        for other in fields_of(model)
        if other.rule == action.rule and is_record(other) == is_record(action)
    ]
    return paths[namesakes.index(action)] if len(paths) == len(namesakes) else None


@dataclass
class _Output:
    """What one field gave on a page."""

    kind: Kind = Kind.TEXTS
    count: int = 0
    first: list[tuple[Any, Node]] = field(default_factory=list)
    """The first values or records, each with the page's element that it came from."""
    filled_records: int = 0
    """The number of records in which the field has a value."""


class FieldTracer:
    """An engine tracer that records the values of each field."""

    def __init__(self) -> None:
        self._outputs: dict[Action, _Output] = defaultdict(_Output)

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        if action.operation.writes not in (Writes.VALUES, Writes.RESOURCE):
            return function
        output = self._outputs[action]
        output.kind = kind
        makes_one_record = is_record(action)

        def record_values(item: Item, context: Context) -> Any:
            members = item[:1] if makes_one_record else item
            if members:
                output.count += len(members)
                output.filled_records += 1
            for member in members[: _MOST_VALUES - len(output.first)]:
                element = member if kind is Kind.ELEMENTS else member[1]
                output.first.append((member, context.tree.element_in_page(element)))
            return function(item, context)

        return record_values

    def texts(self, action: Action) -> list[str]:
        """Return the first values of a field that gives plain texts."""
        return [member[0] for member, _ in self._outputs[action].first]

    def view(self, model: Model, page: PageView, problems: list[str | None]) -> list[JsonObject]:
        """Return the list of fields. `problems` has the rule's label for each of the page's."""
        prefixes, rows = Prefixes(vocabulary_of(model).prefixes), []
        owners: dict[tuple[str, ...], _Output] = {}
        for action, steps in _fields_with_steps(model):
            output, owner = self._outputs[action], owners.get(action.rule[:-1])
            if is_record(action) and action.rule:
                owners[action.rule] = output
            labels = {step.label for step in steps}
            # The text of a record can be as long as the page, so only a few are read.
            shown = output.first[:_MOST_RECORD_TEXTS] if is_record(action) else output.first
            rows.append(
                {
                    "name": name_of(action, model),
                    "depth": max(len(action.rule) - 1, 0),
                    "line": first_position(steps).own_line,
                    "isRecord": is_record(action),
                    "isEditable": bool(action.rule) and not action.position.is_included,
                    "type": next((s.options["as"] for s in steps if "as" in s.options), ""),
                    "count": output.count,
                    "emptyIn": max(owner.count - output.filled_records, 0) if owner else 0,
                    "problems": sum(label in labels for label in problems),
                    "values": [_text_of(member, output.kind, prefixes) for member, _ in shown],
                    "elements": [page.numbers.get(element) for _, element in output.first],
                }
            )
        return rows


def _fields_with_steps(model: Model) -> list[tuple[Action, list[Action]]]:
    """Return the action that writes each field, with the actions of its rule up to that one."""
    fields, steps, found = set(fields_of(model)), [], []
    for action in model.actions:
        steps.append(action)
        if action in fields:
            own = [step for step in steps if step.rule == action.rule] if action.rule else [action]
            found.append((action, own))
            steps = []
    return found


def _text_of(member: Any, kind: Kind, prefixes: Prefixes) -> str:
    if kind is Kind.TERMS:
        return str(value_view(member[0], prefixes)["object"]).removeprefix("<").removesuffix(">")
    return truncate_for_display(text_of(member) if kind is Kind.ELEMENTS else str(member[0]))
