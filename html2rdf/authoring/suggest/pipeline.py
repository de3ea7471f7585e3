"""From pages to a first pipeline that runs on them with no problem."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from html2rdf.authoring.learning.datatypes import untyped
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.suggest.draft import Draft, Rule
from html2rdf.authoring.suggest.examples import Example, from_examples
from html2rdf.authoring.suggest.survey import survey
from html2rdf.dom import Tree
from html2rdf.engine.link import Program
from html2rdf.errors import Html2RdfError, PipelineError, Problem, UsageError, quoted
from html2rdf.language.loading import model_from_yaml
from html2rdf.page import Page

PAGES_STUDIED = 10

ParsedPage = tuple[Page, Tree]
_LINE = re.compile(r":(\d+)\)$")


def suggest_pipeline(pages: Iterable[ParsedPage], examples: Sequence[Example]) -> str:
    """The rules come from the first few pages, and are then run on all.

    `examples` holds values by name. Raises `UsageError` if one is not in those pages.
    """
    pages = iter(pages)
    studied = list(islice(pages, PAGES_STUDIED))
    if not studied:
        raise Html2RdfError("html2rdf: no page could be read")
    trees = [tree for _, tree in studied]
    draft = from_examples(trees, examples) if examples else survey(Outline(trees))
    more = f" and {len(studied) - 1} more" * (len(studied) > 1)
    draft.notes[:0] = [
        f"A first pipeline for {studied[0][0].label}{more}. Comments show what each rule found.",
        "Keep the rules that you need, and check their names and types.",
    ]
    program = _linked(draft)
    for page, tree in chain(studied, pages):
        while problems := program.run(page, tree.iri, tree.root).problems:
            _relax(draft, problems)
            program = _linked(draft)
    return draft.text()


def _linked(draft: Draft) -> Program:
    if not draft.rules and not draft.embedded:
        raise Html2RdfError(
            "html2rdf: found no records, tables, heading or embedded data; name a value with "
            "--example NAME=VALUE or, if a script builds the page, add --browser"
        )
    try:
        return Program(model_from_yaml(draft.text(), "suggestion"))
    except PipelineError:
        raise
    except UsageError:
        # The one syntax that needs an extra.
        if not (rdfa := [rule for rule in draft.embedded if rule.name == "rdfa"]):
            raise
        draft.remove(rdfa[0])
        draft.notes.append("The pages hold RDFa too: `embedded: rdfa` needs the extra `rdfa`.")
        return _linked(draft)


def _relax(draft: Draft, problems: Sequence[Problem]) -> None:
    """Take a step back in each rule that had a problem, so that the next run has fewer."""
    lines = draft.lines()
    troubled: dict[Rule, Problem] = {}
    for problem in problems:
        line = _LINE.search(problem.rule or "")
        if (rule := lines[int(line[1]) - 1][1] if line else None) is None:
            raise Html2RdfError(f"html2rdf: no pipeline runs cleanly on {problem}")
        troubled.setdefault(rule, problem)
    for rule, problem in troubled.items():
        reason = (
            problem.message
            if problem.raw is None
            else f"{quoted(problem.raw, 40)} {problem.message}"
        )
        if "iri" in rule.keys:
            del rule.keys["iri"]
        elif "as" in rule.keys:
            rule.keys = untyped(rule.keys)
            rule.comment += f"; kept as text, since {reason}"
        else:
            draft.remove(rule)
            draft.notes.append(f"Left out {rule.name}: in {problem.page}, {reason}")
