"""The `html2rdf studio` command, which serves a pipeline editor to the browser."""

import argparse
import os
import threading
import webbrowser
import zlib
from contextlib import closing, suppress
from itertools import islice

from html2rdf.cli import DONE, flags
from html2rdf.cli.printing import say
from html2rdf.errors import PipelineError, UsageError, printable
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
    inputs = StudioInputs(
        lambda: _list_sources(arguments.inputs, options, _pipeline_needs(file, options)),
        arguments.inputs,
    )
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


def _list_sources(inputs: list[str], options: Options, needs: Needs) -> list[Source]:
    """Return the pages that the studio offers, with a warning if the inputs hold too many."""
    with closing(each_source(inputs, options, needs, [])) as all_sources:
        sources = list(islice(all_sources, MOST_PAGES + 1))
    if not sources:
        raise UsageError("the inputs hold no pages")
    if len(sources) > MOST_PAGES:
        say(f"warning: the studio offers only the first {MOST_PAGES} pages")
    return sources[:MOST_PAGES]


def _pipeline_needs(file: PipelineFile, options: Options) -> Needs:
    """Return what the saved pipeline requires of its sources, or the defaults if it has faults.

    For example, a browser that renders a page must wait for the elements that the rules select.
    """
    try:
        model = model_from_yaml(file.read().text, file.path)
    except PipelineError:
        return Needs()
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
