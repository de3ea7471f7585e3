"""The `html2rdf explain` command, which shows what each step of a pipeline returns on a page."""

import argparse

from html2rdf.api import load
from html2rdf.authoring.explain import draw
from html2rdf.authoring.explain.running import explain
from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import print_problems, say, write_text
from html2rdf.errors import counted
from html2rdf.options import Options


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf explain` to its parser."""
    flags.add_pipeline(parser)
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help=flags.INPUT_HELP)
    flags.add_options(parser, "input", "network", "web", "browser")


def run(arguments: argparse.Namespace) -> int:
    """Run the pipeline on the pages, print the result of each step, and return the exit status."""
    model = load(arguments.pipeline, component=arguments.component).model
    explanation = explain(model, arguments.inputs, Options.checked(flags.given_options(arguments)))
    print_problems(explanation.failures)
    if len(explanation.failures) == explanation.pages:
        return FAILED
    totals = [counted(explanation.pages, "page")]
    if explanation.triples is not None:
        totals.append(counted(explanation.triples, "triple"))
    totals.append(
        counted(explanation.problems, "problem") if explanation.problems else "no problems"
    )
    write_text("\n".join([*draw(explanation.rows), "", ", ".join(totals), ""]))
    print_problems(explanation.run_problems)
    for warning in explanation.warnings:
        say(f"warning: {warning}")
    return PROBLEMS if explanation.problems else DONE
