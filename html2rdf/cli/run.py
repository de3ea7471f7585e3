import argparse
import sys

from html2rdf.api import load
from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import ProblemDigest, print_report, progress_bar, say, summary
from html2rdf.report import RunError
from html2rdf.runner.processor import Processor


def define(parser: argparse.ArgumentParser) -> None:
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
    Processor.pauses_collector = True
    pipeline = load(arguments.pipeline, component=arguments.component)
    options = flags.options_in(arguments)
    path = None if arguments.output == "-" else arguments.output
    output = sys.stdout.buffer if path is None and "store" not in options else path
    inputs, problems = flags.inputs_in(arguments), ProblemDigest()
    try:
        # A bar would garble results that go to the same terminal.
        with progress_bar(wanted=output is not sys.stdout.buffer or not sys.stdout.isatty()) as bar:
            report = pipeline.run(inputs, output, progress=bar, on_problem=problems.add, **options)
    except RunError as error:
        print_report(error.report, problems)
        for line in f"html2rdf: {error}".splitlines():
            say(line)
        if path and not error.replaced_output:
            say(f"html2rdf: {path} was not replaced")
        return FAILED
    print_report(report, problems)
    say(f"html2rdf: {summary(report, problems.counts.total())}")
    return PROBLEMS if problems.counts else DONE
