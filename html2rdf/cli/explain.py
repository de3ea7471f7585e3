import argparse

from html2rdf.api import load
from html2rdf.authoring.explain import Clues, Trace, draw, outline
from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import counted, print_problems, say, write_text
from html2rdf.dom.parsing import parse
from html2rdf.engine.link import Program, plain_name_faults
from html2rdf.errors import Problem, UsageError
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.runner.job import Job
from html2rdf.runner.pages import each_page, page_iri
from html2rdf.runner.run import needs_of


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

    def traced(page: Page) -> tuple[int, int]:
        """How many triples and problems it gives."""
        root = parse(page, model.settings.parser)
        try:
            made = program.run(page, page_iri(page, options.base), root)
            warnings.extend(made.warnings)
            return sum(map(len, made.graph.values())), len(made.problems)
        finally:
            trace.end_page(Clues(root, is_rendered=options.browser))

    done = list(each_page(arguments.inputs, options, traced, needs_of(job), warnings))
    failures = [one for one in done if isinstance(one, Problem)]
    if not (pages := len(done)):
        raise UsageError("the inputs hold no pages")
    print_problems(failures)
    if len(failures) == pages:
        return FAILED
    counts = [(0, 1) if isinstance(one, Problem) else one for one in done]
    triples, problems = map(sum, zip(*counts, strict=True))
    totals = [counted(pages, "page"), *[counted(triples, "triple")] * (not job.records)]
    totals.append(counted(problems, "problem") if problems else "no problems")
    lines = [*draw(outline(trace, names_pages=pages > 1)), "", ", ".join(totals), ""]
    write_text("\n".join(lines))
    for warning in dict.fromkeys(warnings):
        say(f"warning: {warning}")
    return PROBLEMS if problems else DONE
