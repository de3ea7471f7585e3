"""The calls that the studio's web page makes to its server. Only running rules needs a worker."""

import os
from collections.abc import Callable
from itertools import chain
from typing import Any

from html2rdf.errors import Html2RdfError
from html2rdf.language.schema import pipeline_schema
from html2rdf.options import Options
from html2rdf.report import Observation
from html2rdf.studio.asset_sources import AssetSources
from html2rdf.studio.assets import Assets
from html2rdf.studio.dataset.calls import Dataset
from html2rdf.studio.drafts import DraftStore, EditorDraft
from html2rdf.studio.drawing import drawing_of
from html2rdf.studio.fields.changes import FieldChoice
from html2rdf.studio.fixes import Message
from html2rdf.studio.inputs import StampedPage, StudioInputs
from html2rdf.studio.merging import difference, merge_texts
from html2rdf.studio.page_view import PageView
from html2rdf.studio.picking import Pick
from html2rdf.studio.pipeline_file import PipelineFile, SavedText
from html2rdf.studio.request import CallArguments
from html2rdf.studio.session import StudioSession
from html2rdf.studio.worker import SessionWorker

_BACKGROUND_NICENESS = 5


class Workspace:
    """The pipeline file, drafts, inputs and workers of one studio, and the calls that use them."""

    def __init__(self, file: PipelineFile, inputs: StudioInputs, options: Options) -> None:
        self._file, self._inputs, self._options = file, inputs, options
        self._drafts = DraftStore(file.path)
        self._foreground = SessionWorker(file.path, options)
        self._background = SessionWorker(file.path, options, niceness=_BACKGROUND_NICENESS)
        self._observations: dict[int, list[Observation]] = {}
        self._asset_sources = AssetSources(inputs.locations, options)
        self.assets, self.dataset = Assets(), Dataset(file.path, inputs, options)
        self.calls: dict[str, Callable[[CallArguments], Any]] = {
            "open": self._open,
            "look": self._look,
            "draft": self._draft,
            "discard-draft": lambda request: self._drafts.discard(request.window()),
            "real-path": lambda _: os.path.realpath(file.path),
            "save": self._save,
            "compare": self._compare,
            "set-aside": self._set_aside,
            "page": self._page,
            "run": self._run,
            "glance": self._glance,
            "origins": self._origins,
            "offer": self._offer,
            "tally": self._tally,
            "change-field": self._change_field,
            "fixes": self._fixes,
            **self.dataset.calls,
        }
        """The function that answers each call from the browser, by the last part of its URL."""

    def close(self) -> None:
        """Stop the studio's worker processes."""
        self._foreground.close()
        self._background.close()
        self.dataset.close()
        self._asset_sources.close()

    def _open(self, request: CallArguments) -> Any:
        """Return what a new browser window needs: the file, any draft, inputs and schema."""
        disk = self._file.read()
        draft = self._drafts.take_over(request.window(), request.text("former"), disk)
        return {
            "name": self._file.path,
            "schema": pipeline_schema(),
            "inputs": self._inputs.listing(),
            "disk": disk._asdict(),
            "draft": draft and {"text": draft.text, "base": draft.base._asdict()},
            "drafts": [summary._asdict() for summary in self._drafts.all()],
        }

    def _look(self, request: CallArguments) -> Any:
        """Return the present state of the file and the inputs, for the browser to poll."""
        status = {"inputs": self._inputs.listing(), "hasDraft": self._drafts.has(request.window())}
        try:
            return {**status, "disk": self._file.read()._asdict()}
        except (Html2RdfError, OSError) as error:
            return {**status, "unreadable": str(error)}

    def _draft(self, request: CallArguments) -> None:
        """Store a window's unsaved text as a draft, or remove the draft if none is sent."""
        draft = None
        if request.optional("draft", dict):
            sent = request.nested("draft")
            base = sent.nested("base")
            draft = EditorDraft(
                sent.text("text"), SavedText(base.text("text"), base.text("version"))
            )
        self._drafts.save(request.window(), request.number("number"), draft)

    def _save(self, request: CallArguments) -> Any:
        return {"version": self._file.save(request.text("text"), request.text("version"))}

    def _compare(self, request: CallArguments) -> Any:
        """Return how the editor's text differs from the file on disk, and a merge of the two."""
        disk, text = self._file.read(), request.text("text")
        return {
            "disk": disk._asdict(),
            "difference": difference(disk.text, text),
            "merged": merge_texts(request.text("base"), text, disk.text),
        }

    def _set_aside(self, request: CallArguments) -> Any:
        """Write the side of a conflict that the user did not take to a backup file."""
        side = request.choice("side", "mine", "disk")
        return {"path": self._file.set_aside(side, request.text("text"))}

    def _page(self, request: CallArguments) -> Any:
        source, stamp, _ = self._inputs[request.number("page")]
        view = PageView(source, self._options, request.parser())
        return drawing_of(
            view, self.assets, self._asset_sources.source_for(source, view.page, stamp)
        )

    def _run(self, request: CallArguments) -> Any:
        run = self._foreground.call(
            StudioSession.run, *self._text_and_page(request), supersedes=True
        )
        self._inputs.named_files = run.pop("namedFiles", self._inputs.named_files)
        self._inputs.edited_accept = run.pop("accept", self._inputs.edited_accept)
        return run

    def _glance(self, request: CallArguments) -> Any:
        return self._foreground.call(
            StudioSession.glance, *self._text_and_page(request), supersedes=True
        )

    def _origins(self, request: CallArguments) -> Any:
        return self._foreground.call(StudioSession.origins, *self._text_and_page(request))

    def _tally(self, request: CallArguments) -> Any:
        """Return one page's row in the table of pages by rules.

        The browser asks for the pages in order, so the last row also has the problems that only all
        pages together show.
        """
        text, page = self._text_and_page(request)
        number = request.number("page")
        try:
            cells, keys, observations = self._background.call(
                StudioSession.tally, text, page, supersedes=True
            )
            row = {"cells": cells}
        except Html2RdfError as error:
            row, keys, observations = {"cells": [], "failure": str(error)}, b"", []
        self._inputs.record_keys(number, keys)
        self._observations[number] = observations
        if number == len(self._inputs) - 1:
            by_page = (self._observations.get(index, []) for index in range(number + 1))
            observations = list(chain.from_iterable(by_page))
            row["verdict"] = self._background.call(StudioSession.verdict, text, observations)
        return row

    def _offer(self, request: CallArguments) -> Any:
        sent = request.nested("pick")
        pick = Pick(
            sent.number("clicked"),
            sent.numbers("wanted"),
            sent.numbers("unwanted"),
            name=sent.optional("name", str),
            reading=sent.optional("reading", str),
            alike=sent.optional("alike", bool),
            in_record=sent.optional("inRecord", int),
            part=sent.optional("part", str),
            datatype=sent.optional("datatype", str),
            remedy=sent.optional("remedy", str),
            replaces_namesake=sent.optional("replacesNamesake", bool),
            text_number=sent.optional("textNumber", int),
            embedded=(item, sent.text("json"))
            if (item := sent.optional("embedded", str))
            else None,
        )
        text, page = self._text_and_page(request)
        others = self._inputs.neighbours(request.number("page"))
        arguments = text, page, request.parser(), others, pick
        if request.optional("replaces", dict):
            field = _field_choice(request.nested("replaces"))
            return self._foreground.call(StudioSession.offer_again, *arguments, field)
        return self._foreground.call(StudioSession.offer, *arguments)

    def _change_field(self, request: CallArguments) -> Any:
        field, value = _field_choice(request.nested("field")), request.text("value")
        change = request.choice("change", "name", "type", "delete")
        text, page = self._text_and_page(request)
        return self._foreground.call(StudioSession.change_field, text, page, field, change, value)

    def _fixes(self, request: CallArguments) -> Any:
        raw = request.optional("pageText", str)
        message = Message(request.text("message"), request.number("line"), raw)
        return self._foreground.call(StudioSession.fixes, *self._text_and_page(request), message)

    def _text_and_page(self, request: CallArguments) -> tuple[str, StampedPage]:
        return request.text("text"), self._inputs[request.number("page")]


def _field_choice(sent: CallArguments) -> FieldChoice:
    return FieldChoice(sent.number("number"), sent.text("name"))
