"""Runs a pipeline on a page only to see what it finds, so that a crawl knows where a list ends."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from html2rdf.engine.link import Program
from html2rdf.engine.model import Action
from html2rdf.operations import OPERATIONS
from html2rdf.page import Page
from html2rdf.runner.job import Job
from html2rdf.runner.pages import load_page, page_iri
from html2rdf.sources.navigation import LINKS, PageValues


class ValueFinder:
    """Finds the values of pages, with the pipeline's `where` and `unless` switched off.

    Otherwise, a page whose items are all filtered out would look like the end of its list.
    """

    def __init__(self, job: Job) -> None:
        self._model, self._options = job.model, job.options

    @cached_property
    def _program(self) -> Program:
        actions = tuple(map(_without_filter, self._model.actions))
        return Program(replace(self._model, actions=actions), records=True)

    def values_of(self, page: Page) -> PageValues:
        """Return a page's values, links and refused texts. Raises `PageError` if the page fails."""
        run = self._program.run(load_page(page, self._options), page_iri(page, self._options.base))
        found: PageValues = defaultdict(list)
        for name, value in _own_values(run.record, "", found):
            found[name].append(repr(value))
        for link in run.links:
            found[LINKS].append(link)
        for problem in run.problems:
            if problem.raw:
                found[f"refused by {problem.rule}"].append(problem.raw)
        for _, items, _ in run.waiting:
            for item in items:
                found["to look up"] += [str(member[0]) for member in item if type(member) is tuple]
        return dict(found)


def _without_filter(action: Action) -> Action:
    # A When with no condition lets every item go on.
    return (
        replace(action, operation=OPERATIONS["When"], options={}) if action.tests_values else action
    )


def _own_values(record: Mapping[str, Any], path: str, found: PageValues) -> list[tuple[str, Any]]:
    """Return a record's plain values with their fields, and add its nested records to `found`."""
    own = []
    for name, field in record.items():
        for value in field if isinstance(field, list) else [field]:
            if isinstance(value, dict):
                if nested := _own_values(value, f"{path}{name} / ", found):
                    found[path + name].append(repr(nested))
            elif value is not None:
                own.append((name, value))
    return own
