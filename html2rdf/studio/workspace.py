"""The calls that the studio's page makes. Only those that run rules wait for a worker."""

from collections.abc import Callable
from typing import Any

from html2rdf.errors import Html2RdfError
from html2rdf.language.schema import pipeline_schema
from html2rdf.options import Options
from html2rdf.report import Observation
from html2rdf.studio.drafts import Draft, Drafts
from html2rdf.studio.inputs import Stamped, StudioInputs
from html2rdf.studio.merging import difference, merged
from html2rdf.studio.page_view import PageView
from html2rdf.studio.picking import Pick
from html2rdf.studio.pipeline_file import PipelineFile, Saved
from html2rdf.studio.request import Request
from html2rdf.studio.session import Session
from html2rdf.studio.worker import Worker


class Workspace:
    def __init__(self, file: PipelineFile, inputs: StudioInputs, options: Options) -> None:
        self._file, self._inputs, self._options = file, inputs, options
        self._drafts = Drafts(file.path)
        self._front = Worker(file.path, options)
        self._background = Worker(file.path, options, niceness=5)
        self._observations: dict[int, list[Observation]] = {}
        self.calls: dict[str, Callable[[Request], Any]] = {
            "open": self._open,
            "look": self._look,
            "draft": self._draft,
            "save": self._save,
            "compare": self._compare,
            "set-aside": self._set_aside,
            "page": self._page,
            "run": self._run,
            "glance": self._glance,
            "origins": self._origins,
            "offer": self._offer,
            "tally": self._tally,
        }

    def close(self) -> None:
        self._front.close()
        self._background.close()

    def _open(self, request: Request) -> Any:
        disk = self._file.read()
        on_disk = disk.text if disk.version else None
        draft = self._drafts.take_over(request.window(), request.text("former"), on_disk)
        return {
            "name": self._file.path,
            "schema": pipeline_schema(),
            "inputs": self._inputs.listing(),
            "disk": disk._asdict(),
            "draft": draft and {"text": draft.text, "base": draft.base._asdict()},
        }

    def _look(self, request: Request) -> Any:
        seen = {"inputs": self._inputs.listing(), "hasDraft": self._drafts.has(request.window())}
        try:
            return {**seen, "disk": self._file.read()._asdict()}
        except (Html2RdfError, OSError) as error:
            return {**seen, "unreadable": str(error)}

    def _draft(self, request: Request) -> None:
        draft = None
        if request.optional("draft", dict):
            sent = request.part("draft")
            base = sent.part("base")
            draft = Draft(sent.text("text"), Saved(base.text("text"), base.text("version")))
        self._drafts.keep(request.window(), request.number("number"), draft)

    def _save(self, request: Request) -> Any:
        return {"version": self._file.save(request.text("text"), request.text("version"))}

    def _compare(self, request: Request) -> Any:
        disk, text = self._file.read(), request.text("text")
        return {
            "disk": disk._asdict(),
            "difference": difference(disk.text, text),
            "merged": merged(request.text("base"), text, disk.text),
        }

    def _set_aside(self, request: Request) -> Any:
        side = request.among("side", "mine", "disk")
        return {"path": self._file.set_aside(side, request.text("text"))}

    def _page(self, request: Request) -> Any:
        source = self._inputs[request.number("page")].source
        return PageView(source, self._options, request.parser()).drawing()

    def _run(self, request: Request) -> Any:
        run = self._front.call(Session.run, *self._text_and_page(request), overtakes=True)
        self._inputs.lookup_files = run.pop("lookupFiles", self._inputs.lookup_files)
        return run

    def _glance(self, request: Request) -> Any:
        return self._front.call(Session.glance, *self._text_and_page(request), overtakes=True)

    def _origins(self, request: Request) -> Any:
        return self._front.call(Session.origins, *self._text_and_page(request))

    def _tally(self, request: Request) -> Any:
        """The pages are asked for in order, so the last one's row has the verdict on all."""
        (text, page), number = self._text_and_page(request), request.number("page")
        try:
            cells, keys, seen = self._background.call(Session.tally, text, page, overtakes=True)
            row = {"cells": cells}
        except Html2RdfError as error:
            row, keys, seen = {"cells": [], "failure": str(error)}, b"", []
        self._inputs.declare(number, keys)
        self._observations[number] = seen
        if number == len(self._inputs) - 1:
            seen = [one for each in range(number + 1) for one in self._observations.get(each, [])]
            row["verdict"] = self._background.call(Session.verdict, text, seen)
        return row

    def _offer(self, request: Request) -> Any:
        sent = request.part("pick")
        pick = Pick(
            sent.number("clicked"),
            sent.numbers("wanted"),
            sent.numbers("unwanted"),
            name=sent.optional("name", str),
            reading=sent.optional("reading", str),
            alike=sent.optional("alike", bool),
            in_record=sent.optional("inRecord", bool),
            typed=sent.optional("typed", bool),
        )
        text, page = self._text_and_page(request)
        others = self._inputs.neighbours(request.number("page"))
        return self._front.call(Session.offer, text, page, request.parser(), others, pick)

    def _text_and_page(self, request: Request) -> tuple[str, Stamped]:
        return request.text("text"), self._inputs[request.number("page")]
