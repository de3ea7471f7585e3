"""The `html2rdf suggest` command, which proposes a first pipeline for a page."""

import argparse

from html2rdf.authoring.suggest import suggest
from html2rdf.cli import DONE, PROBLEMS, flags
from html2rdf.cli.printing import print_problems, say, write_text


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf suggest` to its parser."""
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=flags.INPUT_HELP)
    flags.add_example_options(parser)
    flags.add_options(parser, "input", "network", "web", "browser")


def run(arguments: argparse.Namespace) -> int:
    """Print a suggested pipeline for the given pages and examples, and return the exit status."""
    examples = flags.given_examples(arguments)
    inputs = arguments.inputs if arguments.examples else flags.given_inputs(arguments)
    suggestion = suggest(
        inputs, examples, examples_file=arguments.examples, **flags.given_options(arguments)
    )
    write_text(suggestion.text)
    print_problems(suggestion.problems)
    for warning in suggestion.warnings:
        say(f"warning: {warning}")
    return PROBLEMS if suggestion.problems else DONE
