"""Drafts: the studio's unsaved text, in a hidden file beside the pipeline for each window."""

import json
import re
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from html2rdf.runner.sinks.output import open_output
from html2rdf.studio.pipeline_file import SavedText

DRAFT_FORMAT = 1
"""The version of the JSON in a draft file, stored under its key `format`."""
WINDOW_ID = re.compile(r"[0-9a-f-]{1,36}")
"""The pattern of a browser window's id, which becomes part of its draft file's name."""


class EditorDraft(NamedTuple):
    """The unsaved text of a pipeline in one window of the studio."""

    text: str
    base: SavedText
    """The saved version of the pipeline from which the user started editing."""


class _DraftFile(NamedTuple):
    """A draft that was read from disk, with its file's path and time of last change."""

    path: Path
    window: str
    modified: float
    draft: EditorDraft


class DraftSummary(NamedTuple):
    """What the user is shown of a draft, to choose between those of several windows."""

    window: str
    seconds: float
    """The time of the draft's last edit, in seconds since 1970."""
    text: str


class DraftStore:
    """Writes, finds and removes the draft files of one pipeline."""

    def __init__(self, pipeline: str) -> None:
        self._pipeline = Path(pipeline)
        self._writing = threading.Lock()
        self._newest: dict[str, int] = {}

    def save(self, window: str, number: int, draft: EditorDraft | None) -> None:
        """Write a window's draft to its file, or remove the file if `draft` is None.

        Calls may arrive in any order, so a call with a lower `number` than an earlier call is
        ignored.
        """
        with self._writing:
            if number < self._newest.get(window, 0):
                return
            self._newest[window] = number
            if draft is None:
                self._path(window).unlink(missing_ok=True)
                return
            content = {"format": DRAFT_FORMAT, "text": draft.text, "base": draft.base._asdict()}
            with open_output(self._path(window)) as stream:
                stream.write(json.dumps(content).encode())

    def has(self, window: str) -> bool:
        """Return whether a browser window has a draft file."""
        return self._path(window).exists()

    def take_over(self, window: str, former: str, saved: SavedText) -> EditorDraft | None:
        """Hand an existing draft to a newly opened window, and return the draft if there is one.

        The draft of `former`, the window's id before a reload, is preferred. Next is the newest
        draft that grew from `saved`, the file as it is now: any other would hide text that has been
        saved since. A draft that equals the saved text is removed.
        """
        with self._writing:
            usable: list[_DraftFile] = []
            for file in self._files():
                if saved.version and file.draft.text == saved.text:
                    with suppress(OSError):
                        file.path.unlink()
                elif file.window == former:
                    usable.insert(0, file)
                elif saved.version in ("", file.draft.base.version):
                    usable.append(file)
            if not usable:
                return None
            with suppress(OSError):
                usable[0].path.replace(self._path(window))
            return usable[0].draft

    def all(self) -> list[DraftSummary]:
        """Return a summary of each draft of the pipeline, the newest first."""
        with self._writing:
            return [
                DraftSummary(file.window, file.modified, file.draft.text) for file in self._files()
            ]

    def discard(self, window: str) -> None:
        """Remove the draft that a window left. If the window is still open, it writes a new one."""
        with self._writing:
            self._path(window).unlink(missing_ok=True)

    def _path(self, window: str) -> Path:
        return self._pipeline.with_name(f".{self._pipeline.name}.{window}.draft")

    def _files(self) -> list[_DraftFile]:
        """Read the pipeline's draft files, and return them with the newest first."""
        draft_name = re.compile(
            rf"\.{re.escape(self._pipeline.name)}\.({WINDOW_ID.pattern})\.draft"
        )
        files = [
            file
            for path in self._pipeline.parent.glob(".*.draft")
            if (name := draft_name.fullmatch(path.name)) and (file := _read(path, name[1]))
        ]
        return sorted(files, key=lambda file: file.modified, reverse=True)


def _read(path: Path, window: str) -> _DraftFile | None:
    """Read a draft file. Returns None if the file is damaged or has a later format."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        content = json.loads(path.read_bytes())
        draft = EditorDraft(content["text"], SavedText(**content["base"]))
        has_only_texts = all(type(value) is str for value in (draft.text, *draft.base))
        if content["format"] == DRAFT_FORMAT and has_only_texts:
            return _DraftFile(path, window, path.stat().st_mtime, draft)
    return None
