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
    modified: int
    draft: EditorDraft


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

    def take_over(self, window: str, former: str, saved_text: str | None) -> EditorDraft | None:
        """Hand an existing draft to a newly opened window, and return the draft if there is one.

        The draft of `former`, the window's id before a reload, is preferred, and then the newest
        draft. A draft that equals `saved_text` is removed and passed over.
        """
        with self._writing:
            files = [file for path in self._paths() if (file := _read(path))]
            former_path = self._path(former)
            files.sort(key=lambda file: (file.path == former_path, file.modified), reverse=True)
            for path, _, draft in files:
                with suppress(OSError):
                    if draft.text == saved_text:
                        path.unlink()
                    else:
                        path.replace(self._path(window))
                if draft.text != saved_text:
                    return draft
        return None

    def _path(self, window: str) -> Path:
        return self._pipeline.with_name(f".{self._pipeline.name}.{window}.draft")

    def _paths(self) -> list[Path]:
        is_draft = re.compile(rf"\.{re.escape(self._pipeline.name)}\.{WINDOW_ID.pattern}\.draft")
        hidden_drafts = self._pipeline.parent.glob(".*.draft")
        return [path for path in hidden_drafts if is_draft.fullmatch(path.name)]


def _read(path: Path) -> _DraftFile | None:
    """Read a draft file. Returns None if the file is damaged or has a later format."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        content = json.loads(path.read_bytes())
        draft = EditorDraft(content["text"], SavedText(**content["base"]))
        has_only_texts = all(type(value) is str for value in (draft.text, *draft.base))
        if content["format"] == DRAFT_FORMAT and has_only_texts:
            return _DraftFile(path, path.stat().st_mtime_ns, draft)
    return None
