import argparse
from contextlib import closing

from html2rdf.api import load
from html2rdf.authoring.explain import Clues, Trace, draw, outline
from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import counted, print_problems, say, write_text
from html2rdf.dom.parsing import parse
from html2rdf.engine.link import Program, plain_name_faults
from html2rdf.errors import PageError, Problem, UsageError
from html2rdf.options import Options
from html2rdf.runner.job import Job, load_page, page_iri
from html2rdf.runner.run import needs_of
from html2rdf.sources import open_inputs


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
    pages = triples = problems = 0
    failures: list[Problem] = []
    warnings = dict.fromkeys(map(str, model.warnings))
    # Only the pages that were given are explained: no link is followed.
    needs = needs_of(job)._replace(follows_links=False)
    with closing(open_inputs(arguments.inputs, options, needs)) as supply:
        for source in (source for wave in supply.waves() for source in wave):
            pages += 1
            try:
                page = load_page(source, options)
                root = parse(page, model.settings.parser)
                try:
                    made = program.run(page, page_iri(page, options.base), root)
                    problems += len(made.problems)
                finally:
                    trace.end_page(Clues(root, is_rendered=options.browser))
            except PageError as error:
                failures.append(Problem(source.label, str(error)))
                continue
            triples += sum(map(len, made.graph.values()))
            warnings |= dict.fromkeys(made.warnings)
        warnings |= dict.fromkeys(supply.warnings)
    if not pages:
        raise UsageError("the inputs hold no pages")
    print_problems(failures)
    if len(failures) == pages:
        return FAILED
    problems += len(failures)
    totals = [counted(pages, "page"), *[counted(triples, "triple")] * (not job.records)]
    totals.append(counted(problems, "problem") if problems else "no problems")
    lines = [*draw(outline(trace, names_pages=pages > 1)), "", ", ".join(totals), ""]
    write_text("\n".join(lines))
    for warning in warnings:
        say(f"warning: {warning}")
    return PROBLEMS if problems else DONE
