import argparse

from html2rdf.authoring.suggest import suggest
from html2rdf.cli import DONE, PROBLEMS, flags
from html2rdf.cli.printing import print_problems, say, write_text


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=flags.INPUT_HELP)
    parser.add_argument(
        "--example",
        metavar="NAME=VALUE",
        action="append",
        help="a value to find a rule for; give one for each field of the same page or record",
    )
    parser.add_argument(
        "--examples",
        metavar="FILE",
        help="a CSV file of such values, with a column `page` and a column for each field",
    )
    flags.add_options(parser, "input", "network", "web", "browser")


def run(arguments: argparse.Namespace) -> int:
    examples: dict[str, list[str]] = {}
    for example in arguments.example or ():
        name, _, value = (part.strip() for part in example.partition("="))
        examples.setdefault(name, []).append(value)
    inputs = arguments.inputs if arguments.examples else flags.inputs_in(arguments)
    made = suggest(
        inputs, examples, examples_file=arguments.examples, **flags.options_in(arguments)
    )
    write_text(made.text)
    print_problems(made.problems)
    for warning in made.warnings:
        say(f"warning: {warning}")
    return PROBLEMS if made.problems else DONE
