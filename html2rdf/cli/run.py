"""The `html2rdf run` command, which runs a pipeline on pages."""

import argparse
import sys

from html2rdf.api import load
from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import ProblemDigest, print_report, progress_bar, say, summary_line
from html2rdf.report import RunError
from html2rdf.runner.processor import Processor


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf run` to its parser."""
    parser.usage = "%(prog)s PIPELINE [INPUT ...] [OPTION ...]"
    flags.add_pipeline(parser)
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=flags.INPUT_HELP)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="the file, replaced only by a complete run; a folder with --scheduler",
    )
    flags.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    """Run the pipeline, print its problems and a summary, and return the exit status."""
    Processor.pauses_collector = True
    pipeline = load(arguments.pipeline, component=arguments.component)
    options = flags.given_options(arguments)
    path = None if arguments.output == "-" else arguments.output
    output = sys.stdout.buffer if path is None and "store" not in options else path
    inputs, problems = flags.given_inputs(arguments), ProblemDigest()
    try:
        # A progress bar would garble results that go to the same terminal.
        writes_to_terminal = output is sys.stdout.buffer and sys.stdout.isatty()
        with progress_bar(wanted=not writes_to_terminal) as bar:
            report = pipeline.run(inputs, output, progress=bar, on_problem=problems.add, **options)
    except RunError as error:
        print_report(error.report, problems)
        for line in f"html2rdf: {error}".splitlines():
            say(line)
        if path and not error.replaced_output:
            say(f"html2rdf: {path} was not replaced")
        return FAILED
    print_report(report, problems)
    say(f"html2rdf: {summary_line(report, problems.counts.total())}")
    return PROBLEMS if problems.counts else DONE
