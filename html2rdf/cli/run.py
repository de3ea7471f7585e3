import argparse
import sys

from html2rdf.api import load
from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import print_report, progress_bar, say, summary
from html2rdf.report import RunError


def define(parser: argparse.ArgumentParser) -> None:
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
    pipeline = load(arguments.pipeline, component=arguments.component)
    options = flags.options_in(arguments)
    path = None if arguments.output == "-" else arguments.output
    output = path or (None if "store" in options else sys.stdout.buffer)
    is_piped = sys.stdin is not None and not sys.stdin.isatty() and "urls" not in options
    inputs = arguments.inputs or ["-"] * is_piped
    try:
        # A bar would garble results that go to the same terminal.
        with progress_bar(wanted=output is not sys.stdout.buffer or not sys.stdout.isatty()) as bar:
            report = pipeline.run(inputs, output, progress=bar, **options)
    except RunError as error:
        print_report(error.report)
        for line in f"html2rdf: {error}".splitlines():
            say(line)
        if path:
            say(f"html2rdf: {path} was not replaced")
        return FAILED
    print_report(report)
    say(f"html2rdf: {summary(report)}")
    return PROBLEMS if report.problems else DONE
