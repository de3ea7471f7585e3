import argparse
from typing import NamedTuple

from html2rdf.api import load
from html2rdf.authoring.explain import Clues, Trace, draw, outline
from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import counted, print_problems, say, write_text
from html2rdf.dom import GROUP, Element
from html2rdf.dom.parsing import parse
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program, plain_name_faults
from html2rdf.engine.sightings import Sightings
from html2rdf.engine.waiting import keys_of, known_from, put_aside, take_up
from html2rdf.errors import Problem, UsageError
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.report import Report, Sighting
from html2rdf.runner.checks.sightings import judge_sightings
from html2rdf.runner.job import Job
from html2rdf.runner.pages import each_page, page_iri
from html2rdf.runner.run import needs_of


class _Counts(NamedTuple):
    triples: int
    problems: int
    draft: tuple[bytes, str] | None = None


def define(parser: argparse.ArgumentParser) -> None:
    flags.add_pipeline(parser)
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help=flags.INPUT_HELP)
    flags.add_options(parser, "input", "network", "web", "browser")


def run(arguments: argparse.Namespace) -> int:
    model = load(arguments.pipeline, component=arguments.component).model
    options = Options.checked(flags.options_in(arguments))
    job = Job(model, options, None, records=bool(plain_name_faults(model)))
    trace = Trace(model)
    program = Program(model, records=job.records, tracer=trace)
    warnings = list(map(str, model.warnings))

    keys: list[bytes] = []
    whole_run = Report()

    def traced(page: Page) -> _Counts:
        root = parse(page, model.settings.parser)
        try:
            made = program.run(page, page_iri(page, options.base), root)
            keys.append(keys_of(made))
            counts = counted_in(made)
            return counts._replace(draft=(put_aside(made), page.label)) if made.waiting else counts
        finally:
            trace.end_page(Clues(root, is_rendered=options.browser))

    def resumed(first: _Counts) -> _Counts:
        if not first.draft:
            return first
        program.resume(made := take_up(*first.draft), known)
        counts = counted_in(made)
        trace.end_page(Clues(Element(GROUP)))
        return counts._replace(problems=first.problems + counts.problems)

    def counted_in(made: Extraction) -> _Counts:
        warnings.extend(made.warnings)
        rows = made.state(Sightings).rows()
        whole_run.add_sightings(Sighting(*row, made.page.label) for row in rows)
        return _Counts(sum(map(len, made.graph.values())), len(made.problems))

    done = list(each_page(arguments.inputs, options, traced, needs_of(job), warnings))
    known = known_from(keys)
    failures = [one for one in done if isinstance(one, Problem)]
    if not (pages := len(done)):
        raise UsageError("the inputs hold no pages")
    print_problems(failures)
    if len(failures) == pages:
        return FAILED
    counts = [_Counts(0, 1) if isinstance(one, Problem) else resumed(one) for one in done]
    triples, problems = sum(one.triples for one in counts), sum(one.problems for one in counts)
    judge_sightings(whole_run)
    problems += len(whole_run.problems)
    totals = [counted(pages, "page"), *[counted(triples, "triple")] * (not job.records)]
    totals.append(counted(problems, "problem") if problems else "no problems")
    lines = [*draw(outline(trace, names_pages=pages > 1)), "", ", ".join(totals), ""]
    write_text("\n".join(lines))
    print_problems(whole_run.problems)
    for warning in dict.fromkeys(warnings + whole_run.warnings):
        say(f"warning: {warning}")
    return PROBLEMS if problems else DONE
