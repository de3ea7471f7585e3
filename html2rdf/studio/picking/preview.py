"""What a rule would give, found by running the pipeline that holds it."""

from typing import Any

from html2rdf.dom import Node
from html2rdf.dom.text import text_of
from html2rdf.engine.context import Context
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.model import Action, Model, with_steps
from html2rdf.engine.operation import Writes
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.errors import printable, quoted
from html2rdf.formats.prefixes import Prefixes
from html2rdf.studio.page_view import PageView, shortened
from html2rdf.studio.result_view import value_view

_MOST_SHOWN = 200
_MOST_PROBLEMS = 20


def preview(model: Model, view: PageView, name: str, line: int, writes: Writes) -> dict[str, Any]:
    """Of the rule with that name that starts at `line`, or within the one that does."""
    named = [a for a in model.actions if a.rule[-1:] == (name,) and a.operation.writes is writes]
    first = min((a.position.line for a in named if a.position.line >= line), default=0)
    # Of a list on one line, the new rule is the last. A template's rule has a path for each use.
    writers = {action.rule: action for action in named if action.position.line == first}
    prefixes = Prefixes(vocabulary_of(model).prefixes)
    given: list[tuple[Any, Kind, Node]] = []

    def tracer(action: Action, kind: Kind, function: Function) -> Function:
        def noting(item: Item, context: Context) -> Any:
            for member in item:
                element = member if kind is Kind.ELEMENTS else member[1]
                given.append((member, kind, context.tree.original(element)))
            return function(item, context)

        return noting if writers.get(action.rule) is action else function

    def shown(member: Any, kind: Kind, element: Node) -> dict[str, Any]:
        value = value_view(member[0], prefixes) if kind is Kind.TERMS else {}
        text = value.get("object") or (text_of(member) if kind is Kind.ELEMENTS else member[0])
        suffix, number = value.get("suffix", ""), view.numbers.get(element)
        return {"text": shortened(text) or "(no text)", "suffix": suffix, "element": number}

    run = view.run(model, tracer)
    steps = (a for a in with_steps(model.actions) if a.rule in writers and a.position.line >= line)
    labels = {action.label for action in steps}
    problems = [
        printable(f"{quoted(problem.raw)} {problem.message}" if problem.raw else problem.message)
        for problem in run.problems
        if problem.rule in labels
    ]
    return {
        "total": len(given),
        "matches": view.numbers_of(dict.fromkeys(element for _, _, element in given)),
        "values": [
            *({"text": text, "isProblem": True} for text in problems[:_MOST_PROBLEMS]),
            *(shown(*each) for each in given[:_MOST_SHOWN]),
        ],
    }
