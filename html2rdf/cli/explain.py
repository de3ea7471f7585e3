import argparse

from html2rdf.api import load
from html2rdf.authoring.explain import draw
from html2rdf.authoring.explain.running import explain
from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import counted, print_problems, say, write_text
from html2rdf.options import Options


def define(parser: argparse.ArgumentParser) -> None:
    flags.add_pipeline(parser)
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help=flags.INPUT_HELP)
    flags.add_options(parser, "input", "network", "web", "browser")


def run(arguments: argparse.Namespace) -> int:
    model = load(arguments.pipeline, component=arguments.component).model
    found = explain(model, arguments.inputs, Options.checked(flags.options_in(arguments)))
    print_problems(found.failures)
    if len(found.failures) == found.pages:
        return FAILED
    totals = [counted(found.pages, "page")]
    if found.triples is not None:
        totals.append(counted(found.triples, "triple"))
    totals.append(counted(found.problems, "problem") if found.problems else "no problems")
    write_text("\n".join([*draw(found.rows), "", ", ".join(totals), ""]))
    print_problems(found.run_problems)
    for warning in found.warnings:
        say(f"warning: {warning}")
    return PROBLEMS if found.problems else DONE
