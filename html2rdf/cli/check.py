import argparse

from html2rdf.api import load
from html2rdf.cli import DONE, flags
from html2rdf.cli.printing import counted, say, write_text
from html2rdf.engine.link import plain_name_faults
from html2rdf.language.printing import actions_yaml


def define(parser: argparse.ArgumentParser) -> None:
    flags.add_pipeline(parser)
    parser.add_argument(
        "--actions", action="store_true", help="print the same pipeline, spelt in actions alone"
    )


def run(arguments: argparse.Namespace) -> int:
    model = load(arguments.pipeline, component=arguments.component).model
    for warning in model.warnings:
        say(f"warning: {warning}")
    if plain := plain_name_faults(model):
        say(f"warning: {plain[0]}")
    if arguments.actions:
        write_text(actions_yaml(model))
    else:
        say(f"{arguments.pipeline}: no faults in {counted(len(model.actions), 'action')}")
    return DONE
