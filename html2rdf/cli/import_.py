import argparse

from html2rdf.api import read_pipeline_file
from html2rdf.cli import DONE
from html2rdf.cli.printing import write_text
from html2rdf.language.linkedpipes import export_to_yaml
from html2rdf.language.loading import model_from_yaml


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "export",
        metavar="EXPORT",
        help="a pipeline or a bare configuration, as JSON-LD, TriG or Turtle",
    )
    parser.add_argument(
        "--component", metavar="NAME", help="which HTML component to use: its label, number or IRI"
    )


def run(arguments: argparse.Namespace) -> int:
    path = arguments.export
    text = export_to_yaml(read_pipeline_file(path), path, arguments.component)
    # Printed even if it has faults, since their lines are where to mend them.
    write_text(text)
    model_from_yaml(text, f"{path} (imported)")
    return DONE
