"""The `html2rdf studio` command, which serves a pipeline editor to the browser."""

import argparse
import os
import threading
import webbrowser
import zlib
from contextlib import closing, suppress
from functools import lru_cache, partial
from itertools import islice

from html2rdf.cli import DONE, flags
from html2rdf.cli.printing import say
from html2rdf.errors import Html2RdfError, PipelineError, UsageError, printable
from html2rdf.language.loading import model_from_yaml
from html2rdf.options import Options
from html2rdf.page import Source
from html2rdf.runner.job import Job
from html2rdf.runner.local import needs_of
from html2rdf.sources import Needs, each_source
from html2rdf.studio.inputs import MOST_PAGES, StudioInputs
from html2rdf.studio.pipeline_file import PipelineFile
from html2rdf.studio.server import Studio
from html2rdf.studio.workspace import Workspace

_USUAL_PORTS = range(20_000, 30_000)


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf studio` to its parser."""
    parser.add_argument(
        "pipeline", metavar="PIPELINE", help="a YAML file, which need not exist yet"
    )
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help=flags.INPUT_HELP)
    parser.add_argument(
        "--port", metavar="N", type=int, default=0, help="default: the same free port each time"
    )
    parser.add_argument("--no-open", action="store_true", help="only print the studio's address")
    flags.add_options(parser, "input", "network", "web", "browser")


def run(arguments: argparse.Namespace) -> int:
    """Start the studio's web server, serve until Ctrl-C, and return the exit status."""
    file, options = (
        _pipeline_file(arguments.pipeline),
        Options.checked(flags.given_options(arguments)),
    )
    inputs = _studio_inputs(arguments.inputs, file, options)
    # The workers' Python must import nothing from this folder, which may hold a site's files.
    os.environ["PYTHONSAFEPATH"] = "1"
    with (
        closing(Workspace(file, inputs, options)) as workspace,
        _listen(workspace, file, arguments.port) as studio,
        suppress(KeyboardInterrupt),
    ):
        print(studio.url, flush=True)
        say("html2rdf: the studio is at that address; Ctrl-C stops it")
        if not arguments.no_open:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[studio.url], daemon=True).start()
        studio.serve_forever()
    return DONE


def _listen(workspace: Workspace, file: PipelineFile, port: int) -> Studio:
    """Return a server on the given port. For 0, it is the pipeline's usual port if that is free.

    A browser keeps the text that is typed while the studio is stopped, but only for the same port.
    """
    if not port:
        checksum = zlib.crc32(os.fsencode(os.path.realpath(file.path)))
        with suppress(UsageError):
            return Studio(workspace, _USUAL_PORTS[checksum % len(_USUAL_PORTS)])
    return Studio(workspace, port)


def _studio_inputs(locations: list[str], file: PipelineFile, options: Options) -> StudioInputs:
    """Open the inputs, so that they follow the pipeline in `file` from now on."""
    # The browser polls, and each poll asks for the needs.
    needs_of_text = lru_cache(maxsize=1)(partial(_pipeline_needs, file.path, options))

    def saved_needs() -> Needs | None:
        try:
            return needs_of_text(file.read().text)
        except (Html2RdfError, OSError):
            return None

    return StudioInputs(partial(_list_sources, locations, options), locations, saved_needs, options)


def _list_sources(inputs: list[str], options: Options, needs: Needs) -> list[Source]:
    """Return the pages that the studio offers, with a warning if the inputs hold too many."""
    with closing(each_source(inputs, options, needs, [])) as all_sources:
        sources = list(islice(all_sources, MOST_PAGES + 1))
    if not sources:
        raise UsageError("the inputs hold no pages")
    if len(sources) > MOST_PAGES:
        say(f"warning: the studio offers only the first {MOST_PAGES} pages")
    return sources[:MOST_PAGES]


def _pipeline_needs(path: str, options: Options, text: str) -> Needs | None:
    """Return what a pipeline's text requires of its sources, or None if it has faults.

    For example, a browser that renders a page must wait for the elements that the rules select.
    """
    try:
        model = model_from_yaml(text, path)
    except PipelineError:
        return None
    return needs_of(Job(model, options, None, records=True))


def _pipeline_file(path: str) -> PipelineFile:
    """Return the pipeline file to edit. Raise `UsageError` if the path is clearly not one."""
    name = printable(path)
    if path.lower().endswith((".html", ".htm", ".xhtml", ".gz")):
        raise UsageError(f"{name}: is no pipeline; give the YAML file first, and then the pages")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise UsageError(f"{name}: its folder does not exist")
    file = PipelineFile(path)
    text = file.read().text
    if "plugins.linkedpipes.com" in text and not path.lower().endswith((".yaml", ".yml")):
        raise UsageError(f"{name}: is a LinkedPipes export; turn it into YAML with html2rdf import")
    return file
