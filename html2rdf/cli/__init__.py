"""The command line: arguments and printing. Each command has a module with `define` and `run`."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from html2rdf.errors import Html2RdfError, UsageError
from html2rdf.version import __version__

COMMANDS = {
    "run": "run a pipeline on pages",
    "check": "find every fault in a pipeline, without running it",
    "explain": "show what each step of a pipeline gives on a page, and why one gives nothing",
    "suggest": "print a first pipeline for a page",
    "studio": "edit a pipeline in the browser, beside the page and the result",
    "query": "print what a selector matches",
    "import": "turn a LinkedPipes export into a pipeline",
    "schema": "print the JSON Schema of a pipeline file",
}
DONE, PROBLEMS, WRONG_CALL, FAILED = range(4)


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # As on Ctrl-C, unwind, so that workers stop and temporary files go.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _interrupt)
    try:
        if not argv or argv[0] not in COMMANDS:
            _top_parser().parse_args(argv[:1] or ["--help"])
        # Modules live as long as the process, so collecting among them only slows start and exit.
        gc.disable()
        parser = command_parser(argv[0])
        gc.freeze()
        gc.enable()
        arguments = parser.parse_intermixed_args(argv[1:])
        status: int = import_module(_module(argv[0])).run(arguments)
        sys.stdout.flush()
        return status
    except UsageError as error:
        return _fail(str(error), WRONG_CALL)
    except Html2RdfError as error:
        return _fail(str(error), FAILED)
    except BrokenPipeError:
        _discard_output()
        return DONE
    except OSError as error:
        _discard_output()
        return _fail(f"html2rdf: {error}", FAILED)
    except KeyboardInterrupt as interrupt:
        return _fail("html2rdf: interrupted", 128 + (interrupt.args or [signal.SIGINT])[0])


def command_parser(command: str) -> argparse.ArgumentParser:
    summary = COMMANDS[command]
    parser = argparse.ArgumentParser(
        f"html2rdf {command}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
    )
    import_module(_module(command)).define(parser)
    return parser


def _module(command: str) -> str:
    return f"{__name__}.{command}{'_' if command == 'import' else ''}"


def _top_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("html2rdf", description="Typed, linked RDF from HTML pages.")
    parser.add_argument("--version", action="version", version=f"html2rdf {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt(number)


def _fail(message: str, status: int) -> int:
    print(message, file=sys.stderr)
    return status


def _discard_output() -> None:
    """Else Python would fail again, and loudly, when it flushes standard output at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
