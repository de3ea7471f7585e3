"""Drafting a pipeline from a few pages, then simplifying it until it runs cleanly on all pages."""

import pickle
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from html2rdf.authoring.learning.datatypes import without_type_keys
from html2rdf.authoring.learning.schema_terms import value_kinds_of
from html2rdf.authoring.suggest.draft import DraftPipeline, DraftRule
from html2rdf.authoring.suggest.examples import draft_from_examples
from html2rdf.authoring.suggest.given_examples import Example, names_for_page
from html2rdf.authoring.suggest.site import draft_for_site
from html2rdf.authoring.suggest.thresholds import PAGES_STUDIED
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.engine.link import Program
from html2rdf.engine.lost_characters import without_lost_characters
from html2rdf.errors import (
    Fault,
    Html2RdfError,
    PipelineError,
    Problem,
    UsageError,
    did_you_mean,
    quoted,
)
from html2rdf.language.loading import model_from_yaml
from html2rdf.page import Page

# A problem names its rule as in `schema:price (suggestion:12)`.
_RULE_LINE_NUMBER = re.compile(r":(\d+)\)$")
_NO_PAGE = "html2rdf: no page could be read"


class ParsedPage(NamedTuple):
    """A page, together with the tree that was parsed from its markup."""

    page: Page
    tree: Tree


class _ChosenPages(NamedTuple):
    """The pages that were read from the inputs in order to learn rules."""

    studied: list[ParsedPage]
    """The pages that rules are learnt from."""
    skipped: list[tuple[Page, str]]
    """The other pages read so far, each with its IRI. Their trees are dropped to save memory."""
    tree_by_name: dict[str, Tree]
    """The parsed page for each page name that the examples use."""


class _StoredPages:
    """All the input pages, to be read again in any order. Their markup waits in a temporary file.

    The inputs themselves cannot be read twice, since they may be a stream or a web site.
    """

    def __init__(self, pages: Iterable[ParsedPage], file: IO[bytes]) -> None:
        self._file = file
        self._entries: list[tuple[Page, str, int | None]] = []
        for page, tree in pages:
            if isinstance(page.markup, bytes | str):
                self._entries.append((replace(page, markup=b""), tree.iri, file.tell()))
                pickle.dump(page.markup, file)
            else:
                self._entries.append((page, tree.iri, None))
        if not self._entries:
            raise Html2RdfError(_NO_PAGE)
        self.labels = [page.label for page, _, _ in self._entries]

    def parsed(self, position: int) -> ParsedPage:
        """Return the page at a position in the inputs, with a new tree."""
        page, iri, offset = self._entries[position]
        if offset is not None:
            self._file.seek(offset)
            page = replace(page, markup=pickle.load(self._file))
        return ParsedPage(page, Tree(parse(page), iri))


def suggest_pipeline(
    pages: Iterator[ParsedPage], examples: Sequence[Example], folder: str, warnings: list[str]
) -> str:
    """Return the YAML of a pipeline that is learnt from a few pages and then tested on all.

    `folder` is the folder of the examples file. Any warnings are appended to `warnings`.
    """
    to_test: Iterable[ParsedPage]
    with TemporaryFile() as file:
        if examples:
            studied, skipped, tree_by_name = _choose_pages(pages, examples, folder)
            draft = draft_from_examples([tree for _, tree in studied], examples, tree_by_name)
            labels = [page.label for page, _ in studied]
            parsed_again = (ParsedPage(page, Tree(parse(page), iri)) for page, iri in skipped)
            to_test = chain(studied, parsed_again, pages)
        else:
            stored = _StoredPages(pages, file)
            labels = stored.labels
            draft = draft_for_site(labels, lambda position: stored.parsed(position).tree)
            to_test = map(stored.parsed, range(len(labels)))
        warnings += draft.warnings
        more = f" and {len(labels) - 1:,} more" if len(labels) > 1 else ""
        draft.notes[:0] = [
            f"A first pipeline for {labels[0]}{more}. Comments show what each rule found.",
            "Keep the rules that you need, and check their names and types.",
        ]
        return _tested_text(draft, to_test)


def _tested_text(draft: DraftPipeline, pages: Iterable[ParsedPage]) -> str:
    """Simplify a draft until it runs on all the pages with no problem, and return its YAML."""
    program = _link_draft(draft)
    for page, tree in pages:
        while problems := without_lost_characters(program.run(page, tree.iri, tree.root).problems):
            _simplify_failing_rules(draft, problems)
            program = _link_draft(draft)
    return draft.text()


def _choose_pages(
    pages: Iterator[ParsedPage], examples: Sequence[Example], folder: str
) -> _ChosenPages:
    """Read pages until there are enough to learn from, including all that the examples name."""
    page_names = list(dict.fromkeys(example.page for example in examples if example.page))
    studied: list[ParsedPage] = []
    skipped: list[tuple[Page, str]] = []
    tree_by_name: dict[str, Tree] = {}
    for page, tree in pages:
        names = list(names_for_page(page, page_names, folder))
        for name in names:
            if name in tree_by_name:
                raise UsageError(f"several pages are called {quoted(name)}; give the whole path")
            tree_by_name[name] = tree
        if names or len(studied) < PAGES_STUDIED:
            studied.append(ParsedPage(page, tree))
        else:
            skipped.append((page, tree.iri))
        if len(studied) >= PAGES_STUDIED and len(tree_by_name) == len(page_names):
            break
    if not studied:
        raise Html2RdfError(_NO_PAGE)
    for example in examples:
        if example.page and example.page not in tree_by_name:
            labels = [page.label for page, _ in studied]
            remedy = did_you_mean(example.page, labels) or f"; they are such as {quoted(labels[0])}"
            raise UsageError(
                f"{example.origin} {quoted(example.page)} is none of the inputs{remedy}"
            )
    return _ChosenPages(studied, skipped, tree_by_name)


def _link_draft(draft: DraftPipeline) -> Program:
    """Return a draft pipeline as a runnable program. RDFa is dropped if its extra is missing."""
    if not draft.rules and not draft.embedded:
        raise Html2RdfError(
            "html2rdf: found no records, tables, heading or embedded data; name a value with "
            "--example NAME=VALUE or, if a script builds the page, add --browser"
        )
    try:
        model = model_from_yaml(draft.text(), "suggestion")
        if _keep_as_text(draft, model.warnings):
            return _link_draft(draft)
        return Program(model)
    except PipelineError:
        raise
    except UsageError:
        # RDFa is the only part of a draft that needs an optional package.
        rdfa = next((rule for rule in draft.embedded if rule.name == "rdfa"), None)
        if rdfa is None:
            raise
        draft.remove(rdfa)
        draft.notes.append("The pages hold RDFa too: `embedded: rdfa` needs the extra `rdfa`.")
        return _link_draft(draft)


def _keep_as_text(draft: DraftPipeline, warnings: Sequence[Fault]) -> bool:
    """Add `as: string` where a property wants a date or a number, and return whether any did.

    The learner has already found that no such type fits the rule's values.
    """
    lines, has_changed = draft.lines(), False
    for warning in warnings:
        rule = lines[warning.position.line - 1].rule
        if rule and not rule.rules and "as" not in rule.keys and value_kinds_of(rule.name):
            rule.keys = rule.keys | {"as": "string"}
            has_changed = True
    return has_changed


def _simplify_failing_rules(draft: DraftPipeline, problems: Sequence[Problem]) -> None:
    """Simplify each rule that had a problem: drop its `iri`, else its datatype, else the rule."""
    lines = draft.lines()
    first_problems: dict[DraftRule, Problem] = {}
    for problem in problems:
        line_number = _RULE_LINE_NUMBER.search(problem.rule or "")
        rule = lines[int(line_number[1]) - 1].rule if line_number else None
        if rule is None:
            raise Html2RdfError(f"html2rdf: no pipeline runs cleanly on {problem}")
        first_problems.setdefault(rule, problem)
    for rule, problem in first_problems.items():
        reason = problem.message
        if problem.raw is not None:
            reason = f"{quoted(problem.raw, 40)} {reason}"
        if "iri" in rule.keys:
            del rule.keys["iri"]
        elif rule.keys.get("as", "string") != "string":
            # Without `as`, a link under a property such as `schema:url` would be an IRI again.
            as_text = {"as": "string"} if rule.keys["as"] == "iri" else {}
            rule.keys = without_type_keys(rule.keys) | as_text
            rule.comment += f"; kept as text, since {reason}"
        else:
            draft.remove(rule)
            draft.notes.append(f"Left out {rule.name}: in {problem.page}, {reason}")
