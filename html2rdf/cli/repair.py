"""The `html2rdf repair` command, which updates a pipeline for pages whose markup has changed."""

import argparse

from html2rdf.authoring.repair import repair
from html2rdf.cli import DONE, PROBLEMS, flags
from html2rdf.cli.printing import print_problems, say, write_text
from html2rdf.errors import counted


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf repair` to its parser."""
    parser.add_argument("pipeline", metavar="PIPELINE", help="a YAML file")
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=flags.INPUT_HELP)
    parser.add_argument("--known", metavar="FILE", help="the last good output, as N-Quads or TriG")
    parser.add_argument(
        "--state", metavar="FOLDER", help="take the last good output from the state of a run"
    )
    flags.add_example_options(parser)
    flags.add_options(parser, "input", "network", "web", "following links", "browser")


def run(arguments: argparse.Namespace) -> int:
    """Print the repaired pipeline and a list of what was fixed, and return the exit status."""
    made = repair(
        arguments.pipeline,
        arguments.inputs if arguments.examples else flags.given_inputs(arguments),
        known=arguments.known,
        examples=flags.given_examples(arguments),
        examples_file=arguments.examples,
        **flags.given_options(arguments),
    )
    write_text(made.text)
    print_problems(made.problems)
    for finding in sorted([*made.mended, *made.left, *made.notes]):
        say(str(finding))
    outcome = f"{counted(len(made.mended), 'rule')} repaired, {len(made.left):,} left"
    say(f"html2rdf: {counted(made.pages, 'page')} studied, {outcome}")
    return PROBLEMS if made.left or made.problems else DONE
