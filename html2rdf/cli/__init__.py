"""The command line: arguments and printing. Each command has a module with `define` and `run`."""

import argparse
import gc
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module

from html2rdf.cli.streams import discard, prepare_streams, say
from html2rdf.errors import OUT_OF_MEMORY, Html2RdfError, UsageError
from html2rdf.version import __version__

COMMANDS = {
    "run": "run a pipeline on pages",
    "check": "find every fault in a pipeline, without running it",
    "explain": "show what each step of a pipeline gives on a page, and why one gives nothing",
    "suggest": "print a first pipeline for a page",
    "repair": "print a pipeline mended for pages whose markup has changed",
    "studio": "edit a pipeline in the browser, beside the page and the result",
    "query": "print what a selector matches",
    "import": "turn a LinkedPipes export into a pipeline",
    "schema": "print the JSON Schema of a pipeline file",
}
DONE, PROBLEMS, WRONG_CALL, FAILED = range(4)


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        with _unwinding_on_signals():
            return _run(sys.argv[1:] if argv is None else argv)
    except UsageError as error:
        return _end(WRONG_CALL, str(error))
    except Html2RdfError as error:
        return _end(FAILED, str(error))
    except BrokenPipeError:
        return _end(DONE)
    except OSError as error:
        return _end(FAILED, f"html2rdf: {error}")
    except MemoryError:
        return _end(FAILED, f"html2rdf: {OUT_OF_MEMORY}")
    except KeyboardInterrupt as interrupt:
        discard(sys.stdout)  # Its reader may have stalled.
        return _end(128 + (interrupt.args or [signal.SIGINT])[0], "html2rdf: interrupted")


def _run(argv: Sequence[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        _top_parser().parse_args(argv[:1] or ["--help"])
    # Modules live as long as the process, so collecting among them only slows start and exit.
    gc.disable()
    parser = command_parser(argv[0])
    gc.freeze()
    gc.enable()
    status: int = import_module(_module(argv[0])).run(parser.parse_intermixed_args(argv[1:]))
    sys.stdout.flush()
    return status


def command_parser(command: str) -> argparse.ArgumentParser:
    summary = COMMANDS[command]
    parser = argparse.ArgumentParser(
        f"html2rdf {command}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        allow_abbrev=False,
        # With a width of its own, argparse does not import shutil and three compressors.
        formatter_class=partial(argparse.HelpFormatter, width=80),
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


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Treat each request to stop as Ctrl-C, so that workers stop and temporary files go."""
    deaf_until = 0.0

    def interrupt(number: int, frame: object) -> None:
        nonlocal deaf_until
        # `timeout` and process managers signal twice, which must not cut the cleaning short.
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + 1
            raise KeyboardInterrupt(number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), interrupt)
    try:
        yield
    finally:
        deaf_until = time.monotonic() + 1


def _end(status: int, message: str = "") -> int:
    for line in message.splitlines():
        say(line)
    try:
        sys.stdout.flush()
    except OSError:
        discard(sys.stdout)
    return status
