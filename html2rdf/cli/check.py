"""The `html2rdf check` command, which finds the faults in a pipeline without running it."""

import argparse

from html2rdf.api import load
from html2rdf.cli import DONE, flags
from html2rdf.cli.printing import say, write_text
from html2rdf.engine.link import plain_name_faults
from html2rdf.errors import counted
from html2rdf.language.printing import actions_yaml


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf check` to its parser."""
    flags.add_pipeline(parser)
    parser.add_argument(
        "--actions", action="store_true", help="print the pipeline translated to actions"
    )


def run(arguments: argparse.Namespace) -> int:
    """Load the pipeline, which checks it, and print its warnings. Return the exit status."""
    model = load(arguments.pipeline, component=arguments.component).model
    for warning in model.warnings:
        say(f"warning: {warning}")
    if name_faults := plain_name_faults(model):
        say(f"warning: {name_faults[0]}")
    if arguments.actions:
        write_text(actions_yaml(model))
    else:
        say(f"{arguments.pipeline}: no faults in {counted(len(model.actions), 'action')}")
    return DONE
