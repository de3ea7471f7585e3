"""The values that a proposed rule would give, found by running the pipeline with the rule."""

from typing import Any, NamedTuple

from html2rdf.dom import Node
from html2rdf.dom.text import text_of
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action, Model, with_steps
from html2rdf.engine.operation import Writes
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.errors import Problem, printable, quoted
from html2rdf.formats.prefixes import Prefixes
from html2rdf.studio.page_view import JsonObject, PageView, truncate_for_display
from html2rdf.studio.result_view import value_view

_MOST_SHOWN = 200
_MOST_PROBLEMS = 20


class _Output(NamedTuple):
    """One value or resource that a previewed rule gave, with the page's element it came from."""

    member: Any
    """The element of a resource, or a tuple that starts with a text or an N-Triples term."""
    kind: Kind
    element: Node


def preview(model: Model, view: PageView, name: str, line: int, writes: Writes) -> JsonObject:
    """Run a pipeline on a page, and return the values, elements and problems of one new rule.

    That rule is the first one at or after `line` that has the predicate `name`.
    """
    writers = _writers_of_rule(model, name, line, writes)
    outputs, run = _run_and_collect(model, view, writers)
    labels = {
        action.label
        for action in with_steps(model.actions)
        if action.rule in writers and action.position.own_line >= line
    }
    problems = [problem for problem in run.problems if problem.rule in labels]
    prefixes = Prefixes(vocabulary_of(model).prefixes)
    return {
        "total": len(outputs),
        "matches": view.numbers_of(dict.fromkeys(output.element for output in outputs)),
        "values": [
            *map(_problem_view, problems[:_MOST_PROBLEMS]),
            *(_output_view(output, view, prefixes) for output in outputs[:_MOST_SHOWN]),
        ],
    }


def raw_texts(model: Model, view: PageView, name: str, line: int) -> list[str]:
    """Return the page's text behind each value of a new rule, which is found as by `preview`."""
    outputs, _ = _run_and_collect(model, view, _writers_of_rule(model, name, line, Writes.VALUES))
    texts = (member[0] if kind is not Kind.TERMS else member[2] for member, kind, _ in outputs)
    return [text for text in texts if isinstance(text, str) and text]


def _run_and_collect(
    model: Model, view: PageView, writers: dict[tuple[str, ...], Action]
) -> tuple[list[_Output], Extraction]:
    """Run a pipeline on a page, and return what some of its actions wrote, and the whole run."""
    outputs: list[_Output] = []

    def tracer(action: Action, kind: Kind, function: Function) -> Function:
        def record_outputs(item: Item, context: Context) -> Any:
            for member in item:
                element = member if kind is Kind.ELEMENTS else member[1]
                outputs.append(_Output(member, kind, context.tree.element_in_page(element)))
            return function(item, context)

        return record_outputs if writers.get(action.rule) is action else function

    return outputs, view.run(model, tracer)


def _writers_of_rule(
    model: Model, name: str, line: int, writes: Writes
) -> dict[tuple[str, ...], Action]:
    """Return the actions that write the output of the first rule for `name` at or after `line`.

    They are keyed by their predicates from the page down. A template's rule has one for each use.
    """
    named = [
        action
        for action in model.actions
        if action.rule[-1:] == (name,) and action.operation.writes is writes
    ]
    lines = (action.position.own_line for action in named if action.position.own_line >= line)
    first_line = min(lines, default=0)
    # In a list of rules on one line, the new rule is the last, and so it wins here.
    return {action.rule: action for action in named if action.position.own_line == first_line}


def _problem_view(problem: Problem) -> JsonObject:
    text = f"{quoted(problem.raw)} {problem.message}" if problem.raw else problem.message
    return {"text": printable(text), "isProblem": True}


def _output_view(output: _Output, view: PageView, prefixes: Prefixes) -> JsonObject:
    member, kind, element = output
    text = text_of(member) if kind is Kind.ELEMENTS else member[0]
    suffix = ""
    if kind is Kind.TERMS:
        term = value_view(text, prefixes)
        text, suffix = term["object"] or text, term["suffix"]
    text = truncate_for_display(text) or "(no text)"
    return {"text": text, "suffix": suffix, "element": view.numbers.get(element)}
