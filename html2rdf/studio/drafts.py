"""Unsaved text, kept beside the pipeline in a hidden file for each window."""

import json
import re
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from html2rdf.runner.sinks.output import opened
from html2rdf.studio.pipeline_file import Saved

FORMAT = 1
WINDOW = re.compile(r"[0-9a-f-]{1,36}")


class Draft(NamedTuple):
    text: str
    base: Saved
    """The version of the file that the text grew from."""


class Drafts:
    def __init__(self, pipeline: str) -> None:
        self._pipeline = Path(pipeline)
        self._writing = threading.Lock()
        self._newest: dict[str, int] = {}

    def keep(self, window: str, number: int, draft: Draft | None) -> None:
        """None removes the draft. Calls have numbers, since they may arrive in any order."""
        with self._writing:
            if number < self._newest.get(window, 0):
                return
            self._newest[window] = number
            if draft is None:
                self._path(window).unlink(missing_ok=True)
                return
            content = {"format": FORMAT, "text": draft.text, "base": draft.base._asdict()}
            with opened(self._path(window)) as stream:
                stream.write(json.dumps(content).encode())

    def has(self, window: str) -> bool:
        return self._path(window).exists()

    def take_over(self, window: str, former: str, saved_text: str | None) -> Draft | None:
        """Give a new window the draft of its `former` self, else the newest of any window."""
        with self._writing:
            found = [(path, *kept) for path in self._paths() if (kept := _read(path))]
            found.sort(key=lambda entry: (entry[0] == self._path(former), entry[1]), reverse=True)
            for path, _, draft in found:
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
        is_draft = re.compile(rf"\.{re.escape(self._pipeline.name)}\.{WINDOW.pattern}\.draft")
        return [p for p in self._pipeline.parent.glob(".*.draft") if is_draft.fullmatch(p.name)]


def _read(path: Path) -> tuple[int, Draft] | None:
    """Its time and its content. A damaged draft, or one of a later format, is left alone."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        content = json.loads(path.read_bytes())
        draft = Draft(content["text"], Saved(**content["base"]))
        if content["format"] == FORMAT and all(type(t) is str for t in (draft.text, *draft.base)):
            return path.stat().st_mtime_ns, draft
    return None
