"""The pipeline's file, read and saved as text, so that its comments and layout stay."""

import codecs
import os
import re
import threading
from hashlib import sha256
from typing import NamedTuple

from html2rdf.api import read_pipeline_file
from html2rdf.errors import UsageError, printable
from html2rdf.runner.sinks.output import opened

STARTER = """\
# Click an element in the page to add a rule for it.
properties:
  schema:name: head > title
"""

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE = re.compile(r"([^\r\n]*)(\r\n?|\n)")


class Conflict(Exception):
    """The file is no longer the one that the editor started from."""


class Saved(NamedTuple):
    text: str
    """With `\\n` for every line end, as a browser has it."""
    version: str
    """Empty while there is no file."""


class PipelineFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self._saving = threading.Lock()

    def read(self) -> Saved:
        content = self._content()
        if content is None:
            return Saved(STARTER, "")
        return Saved(_LINE.sub("\\1\n", self._decode(content)[0]), _version(content))

    def save(self, text: str, version: str) -> str:
        """Replace the given version, in its encoding and with its line ends. Gives the new one."""
        old = self._content()
        if old is not None and not os.access(self.path, os.W_OK):
            raise UsageError(f"{printable(self.path)}: cannot be written: it is read-only")
        old_text, mark = self._decode(old or b"")
        lines = _LINE.findall(old_text)
        ends, usual = dict(lines), lines[0][1] if lines else "\n"
        text = _LINE.sub(lambda line: line[1] + ends.get(line[1], usual), text)
        content = mark + text.encode(_MARKS.get(mark, "utf-8"))
        with self._saving, opened(self.path) as stream:
            stream.write(content)
            # As late as can be: leaving this block puts the new file in place.
            if _version(self._content()) not in (version, ""):
                raise Conflict
        return _version(content)

    def set_aside(self, side: str, text: str) -> str:
        """Keep one side of a conflict. The name tells the content, so no other copy is replaced."""
        content = text.encode()
        path = f"{self.path}.{side}-{_version(content)[:8]}.bak"
        with opened(path) as stream:
            stream.write(content)
        return path

    def _content(self) -> bytes | None:
        return read_pipeline_file(self.path) if os.path.exists(self.path) else None

    def _decode(self, content: bytes) -> tuple[str, bytes]:
        mark = next((mark for mark in _MARKS if content.startswith(mark)), b"")
        try:
            return content.removeprefix(mark).decode(_MARKS.get(mark, "utf-8")), mark
        except UnicodeError:
            message = f"{printable(self.path)}: is not text in UTF-8; save it as UTF-8"
            raise UsageError(message) from None


def _version(content: bytes | None) -> str:
    return "" if content is None else sha256(content).hexdigest()
