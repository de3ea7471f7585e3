"""Writing the result of all the studio's pages to one file, with the engine of `run`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from html2rdf.api import Pipeline
from html2rdf.engine.model import Model
from html2rdf.engine.operation import Writes
from html2rdf.errors import PageError, Problem, printable
from html2rdf.options import Options
from html2rdf.page import Page, Source
from html2rdf.report import Report, RunError
from html2rdf.runner.job import Job
from html2rdf.runner.local import needs_of
from html2rdf.runner.pages import attempt
from html2rdf.sources import each_source
from html2rdf.studio.fields.listing import fields_of
from html2rdf.studio.page_view import JsonObject

_MOST_MESSAGES = 20
_NO_LINKS_FOLLOWED = "The studio follows no links. The command gives the whole crawl."


class ExportedPages(NamedTuple):
    """The pages that an export covers."""

    listed: Sequence[Source]
    """The pages that the studio offers."""
    locations: Sequence[str]
    """The inputs to open again. If there are any, they take the place of `listed`."""


def write_export(model: Model, pages: ExportedPages, options: Options, path: str) -> JsonObject:
    """Write all pages to `path`, in the format of its extension, and return what the run says."""
    warnings = [_NO_LINKS_FOLLOWED] if model.follows_links or model.settings.paging else []
    problems: list[Problem] = []

    def loaded(sources: Iterable[Source]) -> Iterator[Page]:
        for source in sources:
            page = attempt(source, options, lambda page: page)
            if isinstance(page, Problem):
                problems.append(page)
            else:
                yield page

    def all_sources() -> Iterator[Source]:
        if not pages.locations:
            yield from pages.listed
            return
        needs = needs_of(Job(model, options, None, records=True))
        with closing(each_source(pages.locations, options, needs, warnings)) as sources:
            yield from sources

    try:
        report = Pipeline(_without_crawling(model)).run(
            loaded(all_sources()), path, base=options.base, size_limit=options.size_limit, workers=1
        )
    except RunError as error:
        first = next(iter([*problems, *error.report.problems]), None)
        raise PageError(f"{error}\n{first}" if first else str(error)) from None
    problems += report.problems
    messages = [*warnings, *map(str, problems), *report.warnings]
    return {
        "pages": report.pages - report.failed_pages,
        "problems": len(problems),
        "emptyFields": list(map(printable, _empty_fields(model, report))),
        "messages": list(map(printable, messages[:_MOST_MESSAGES])),
    }


def _empty_fields(model: Model, report: Report) -> Iterator[str]:
    """Yield a message for each field that has no value in some of its records or pages."""
    for path in dict.fromkeys(action.rule for action in fields_of(model) if action.rule):
        name = " / ".join(path)
        rules = [found for key, found in report.rules.items() if key.split(" #")[0] == name]
        if rules and not any(rule.values for rule in rules):
            yield f"`{path[-1]}` is empty everywhere."
        # Where one of a field's several rules finds nothing, another may have a value.
        elif len(rules) == 1 and (misses := rules[0].misses):
            places = "records" if path[:-1] else "pages"
            yield f"`{path[-1]}` is empty in {misses:,} of {rules[0].hits + misses:,} {places}."


def write_diagram(model: Model, pages: ExportedPages, options: Options, path: str) -> JsonObject:
    """Write all pages to a Turtle file, and return the picture and findings of `describe`."""
    from html2rdf.graphs.describing import describe

    exported = write_export(model, pages, options, path)
    description = describe(path)
    return exported | {
        "svg": description.diagram(),
        "triples": description.triples,
        "findings": [finding.message for finding in description.findings[:_MOST_MESSAGES]],
    }


def _without_crawling(model: Model) -> Model:
    """Return a pipeline that only extracts. Its pages are already fetched and rendered."""
    actions = tuple(each for each in model.actions if each.operation.writes is not Writes.LINKS)
    return replace(model, actions=actions, settings=replace(model.settings, paging=None, browse=()))
