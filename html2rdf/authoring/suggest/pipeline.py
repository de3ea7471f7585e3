"""From pages to a first pipeline that runs on them with no problem."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from html2rdf.authoring.learning.datatypes import untyped
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.suggest.draft import Draft, Rule
from html2rdf.authoring.suggest.examples import from_examples
from html2rdf.authoring.suggest.given import Example, names_of
from html2rdf.authoring.suggest.survey import survey
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.engine.link import Program
from html2rdf.errors import Html2RdfError, PipelineError, Problem, UsageError, did_you_mean, quoted
from html2rdf.language.loading import model_from_yaml
from html2rdf.page import Page

PAGES_STUDIED = 10

ParsedPage = tuple[Page, Tree]
_LINE = re.compile(r":(\d+)\)$")


def suggest_pipeline(
    pages: Iterator[ParsedPage], examples: Sequence[Example], folder: str, warnings: list[str]
) -> str:
    """The rules come from a few pages, and are then run on all. `folder` holds the examples."""
    studied, passed, named = _chosen(pages, examples, folder)
    trees = [tree for _, tree in studied]
    draft = from_examples(trees, examples, named) if examples else survey(Outline(trees))
    warnings += draft.warnings
    more = f" and {len(studied) - 1} more" * (len(studied) > 1)
    draft.notes[:0] = [
        f"A first pipeline for {studied[0][0].label}{more}. Comments show what each rule found.",
        "Keep the rules that you need, and check their names and types.",
    ]
    program = _linked(draft)
    for page, tree in chain(studied, ((p, Tree(parse(p), iri)) for p, iri in passed), pages):
        while problems := program.run(page, tree.iri, tree.root).problems:
            _relax(draft, problems)
            program = _linked(draft)
    return draft.text()


def _chosen(
    pages: Iterator[ParsedPage], examples: Sequence[Example], folder: str
) -> tuple[list[ParsedPage], list[tuple[Page, str]], dict[str, Tree]]:
    """The pages to study, those passed on the way to them, and those that examples name."""
    written = list(dict.fromkeys(example.page for example in examples if example.page))
    studied, passed, named = list[ParsedPage](), list[tuple[Page, str]](), dict[str, Tree]()
    for page, tree in pages:
        names = list(names_of(page, written, folder))
        if twice := next((name for name in names if name in named), None):
            raise UsageError(f"several pages are called {quoted(twice)}; give the whole path")
        named |= dict.fromkeys(names, tree)
        if names or len(studied) < PAGES_STUDIED:
            studied.append((page, tree))
        else:
            passed.append((page, tree.iri))
        if len(studied) >= PAGES_STUDIED and len(named) == len(written):
            break
    if not studied:
        raise Html2RdfError("html2rdf: no page could be read")
    if lost := next((e for e in examples if e.page and e.page not in named), None):
        labels = [page.label for page, _ in studied]
        remedy = did_you_mean(lost.page, labels) or f"; they are such as {quoted(labels[0])}"
        raise UsageError(f"{lost.origin} {quoted(lost.page)} is none of the inputs{remedy}")
    return studied, passed, named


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
