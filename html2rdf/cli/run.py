"""The `html2rdf run` command, which runs a pipeline on pages."""

import argparse
import sys

from html2rdf.api import load
from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import (
    ProblemDigest,
    print_report,
    progress_bar,
    rule_changes_line,
    say,
    summary_line,
    write_text,
)
from html2rdf.report import Report, RunError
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
        help="the output file, which only a complete run replaces; with --scheduler, a folder",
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
        _print_outcome(error.report, problems)
        for line in f"html2rdf: {error}".splitlines():
            say(line)
        if path and not error.replaced_output and not options.get("dry_run"):
            say(f"html2rdf: {path} was not replaced")
        return FAILED
    _print_outcome(report, problems)
    summary = summary_line(report, problems.counts.total())
    say(f"html2rdf: {summary}" + ("; nothing was replaced" if options.get("dry_run") else ""))
    return PROBLEMS if problems.counts else DONE


def _print_outcome(report: Report, problems: ProblemDigest) -> None:
    """Print what a run has changed or would change, and its problems and warnings."""
    if report.difference is not None:
        write_text(f"{report.difference}\n")
    print_report(report, problems)
    if report.rule_changes:
        say(f"html2rdf: {rule_changes_line(report)}")
