"""The command line, which only parses arguments and prints results.

Each command is a module with two functions: `define` adds the command's arguments to a parser, and
`run` carries the command out and returns the exit status.
"""

import argparse
import gc
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module

from html2rdf.cli.parser import ArgumentParser
from html2rdf.cli.streams import discard_output, prepare_streams, say
from html2rdf.errors import OUT_OF_MEMORY, Html2RdfError, UsageError
from html2rdf.version import __version__

COMMANDS = {
    "run": "run a pipeline on pages",
    "check": "find every fault in a pipeline, without running it",
    "explain": "show what each step of a pipeline gives on a page, and why one gives nothing",
    "suggest": "print a first pipeline for a page",
    "repair": "print a pipeline with its rules fixed for pages whose markup has changed",
    "studio": "edit a pipeline in the browser, beside the page and the result",
    "describe": "count the classes and properties of an RDF file, and find likely mistakes",
    "diff": "show what was added, removed and changed between two RDF files",
    "tables": "write a Parquet or CSV table for each class of an RDF file",
    "query": "print what a selector matches",
    "import": "turn a LinkedPipes export into a pipeline",
    "schema": "print the JSON Schema of a pipeline file",
}
"""The name of each command, with the summary that `--help` shows for it."""

DONE = 0
"""The exit status of a command that finished without problems."""
PROBLEMS = 1
"""The exit status of a command that finished, but had problems with some pages or values."""
WRONG_CALL = 2
"""The exit status for a mistake in the arguments or in the pipeline."""
FAILED = 3
"""The exit status of a command that could not finish."""
_SIGNAL_STATUS_BASE = 128
"""A command that a signal stops exits with this number plus the signal's number, as in a shell."""
_REPEATED_SIGNAL_SECONDS = 1
"""The time after one stop signal during which further stop signals are ignored."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run the `html2rdf` command and return its exit status.

    `argv` defaults to the arguments of the process. Expected errors are printed, not raised.
    """
    prepare_streams()
    try:
        with _interrupt_on_signals():
            return _run_command(sys.argv[1:] if argv is None else argv)
    except UsageError as error:
        return _finish(WRONG_CALL, str(error))
    except Html2RdfError as error:
        return _finish(FAILED, str(error))
    except BrokenPipeError:
        return _finish(DONE)
    except OSError as error:
        return _finish(FAILED, f"html2rdf: {error}")
    except MemoryError:
        return _finish(FAILED, f"html2rdf: {OUT_OF_MEMORY}")
    except KeyboardInterrupt as interrupt:
        discard_output(sys.stdout)  # Flushing would hang if the reader of the output has stalled.
        signal_number = interrupt.args[0] if interrupt.args else signal.SIGINT
        return _finish(_SIGNAL_STATUS_BASE + signal_number, "html2rdf: interrupted")


def _run_command(argv: Sequence[str]) -> int:
    """Parse the arguments, run the command that the first one names, and return its exit status."""
    if not argv or argv[0] not in COMMANDS:
        # This prints the help, the version or an error, and exits.
        _top_parser().parse_args(argv[:1] or ["--help"])
    # The command's modules live as long as the process, so garbage collection among their objects
    # would only slow the start and the exit.
    gc.disable()
    parser = command_parser(argv[0])
    gc.freeze()
    gc.enable()
    status: int = import_module(_module_name(argv[0])).run(parser.parse_intermixed_args(argv[1:]))
    sys.stdout.flush()
    return status


def command_parser(command: str) -> argparse.ArgumentParser:
    """Return the argument parser of one command, such as `run`."""
    summary = COMMANDS[command]
    parser = ArgumentParser(
        f"html2rdf {command}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        allow_abbrev=False,
        # With a width of its own, argparse does not import shutil and three compressors.
        formatter_class=partial(argparse.HelpFormatter, width=80),
    )
    import_module(_module_name(command)).define(parser)
    return parser


def _module_name(command: str) -> str:
    """Return the full name of the module that implements a command."""
    name = "import_" if command == "import" else command
    return f"{__name__}.{name}"


def _top_parser() -> argparse.ArgumentParser:
    """Return the parser for a call that names no command, such as `html2rdf --help`."""
    parser = ArgumentParser("html2rdf", description="Typed, linked RDF from HTML pages.")
    parser.add_argument("--version", action="version", version=f"html2rdf {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


@contextmanager
def _interrupt_on_signals() -> Iterator[None]:
    """Make SIGINT, SIGTERM and SIGHUP raise `KeyboardInterrupt`, as Ctrl-C does.

    The exception lets the program stop its workers and remove its temporary files.
    """
    ignore_until = 0.0

    def interrupt(number: int, frame: object) -> None:
        nonlocal ignore_until
        # `timeout` and process managers signal twice, which must not cut the cleanup short.
        if time.monotonic() >= ignore_until:
            ignore_until = time.monotonic() + _REPEATED_SIGNAL_SECONDS
            raise KeyboardInterrupt(number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), interrupt)
    try:
        yield
    finally:
        ignore_until = time.monotonic() + _REPEATED_SIGNAL_SECONDS


def _finish(status: int, message: str = "") -> int:
    """Print a last message, flush standard output, and return the given exit status."""
    for line in message.splitlines():
        say(line)
    try:
        sys.stdout.flush()
    except OSError:
        discard_output(sys.stdout)
    return status
