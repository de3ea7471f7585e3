import argparse
import json

from html2rdf.cli import DONE
from html2rdf.cli.printing import write_text
from html2rdf.language.schema import pipeline_schema


def define(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(arguments: argparse.Namespace) -> int:
    write_text(json.dumps(pipeline_schema(), indent=1) + "\n")
    return DONE
