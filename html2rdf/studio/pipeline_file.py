"""The pipeline's file, read and saved as text, so that its comments and layout stay."""

import codecs
import os
import re
import threading
from hashlib import sha256
from typing import NamedTuple

from html2rdf.api import read_pipeline_file
from html2rdf.errors import UsageError, printable
from html2rdf.runner.sinks.output import open_output

STARTER = "# Click an element in the page to add a rule for it.\n"
"""The text that the editor starts with if the pipeline file does not exist yet."""

_ENCODING_BY_BOM = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE = re.compile(r"(?P<text>[^\r\n]*)(\r\n?|\n)")
_HASH_DIGITS_IN_NAME = 8


class SaveConflict(Exception):
    """Raised on saving if the pipeline file has changed on disk since the editor loaded it."""


class SavedText(NamedTuple):
    """The text of the pipeline file as it was on disk at one time, with its version."""

    text: str
    """The file's text with a line feed for every line end, as a browser's editor has it."""
    version: str
    """A hash of the file's bytes, or an empty text if the file does not exist."""


class PipelineFile:
    """The pipeline file that the studio edits. The file need not exist yet."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._saving = threading.Lock()

    def read(self) -> SavedText:
        """Return the file's text and version, or a starter pipeline if there is no file."""
        content = self._content()
        if content is None:
            return SavedText(STARTER, "")
        text, _ = self._decode(content)
        return SavedText(_LINE.sub("\\1\n", text), _version(content))

    def save(self, text: str, version: str) -> str:
        """Write `text` to the file in its old encoding and line ends, and return the new version.

        Raises `SaveConflict` if the file exists and its version is not `version`.
        """
        old = self._content()
        if old is not None and not os.access(self.path, os.W_OK):
            raise UsageError(f"{printable(self.path)}: cannot be written: it is read-only")
        old_text, bom = self._decode(old or b"")
        lines = _LINE.findall(old_text)
        # An unchanged line keeps its own line end, and a new line gets that of the first line.
        end_of_line = dict(lines)
        _, usual_end = lines[0] if lines else ("", "\n")
        text = _LINE.sub(lambda line: line["text"] + end_of_line.get(line["text"], usual_end), text)
        content = bom + text.encode(_ENCODING_BY_BOM.get(bom, "utf-8"))
        with self._saving, open_output(self.path) as stream:
            stream.write(content)
            # The check is as late as possible: leaving this block puts the new file in place.
            if _version(self._content()) not in (version, ""):
                raise SaveConflict
        return _version(content)

    def set_aside(self, side: str, text: str) -> str:
        """Write one side of a conflict to a backup file, and return that file's path.

        The name has a hash of the content, so no different backup is ever replaced.
        """
        content = text.encode()
        path = f"{self.path}.{side}-{_version(content)[:_HASH_DIGITS_IN_NAME]}.bak"
        with open_output(path) as stream:
            stream.write(content)
        return path

    def _content(self) -> bytes | None:
        return read_pipeline_file(self.path) if os.path.exists(self.path) else None

    def _decode(self, content: bytes) -> tuple[str, bytes]:
        """Return a file's text, and the byte order mark that it starts with, if any."""
        bom = next((bom for bom in _ENCODING_BY_BOM if content.startswith(bom)), b"")
        try:
            return content.removeprefix(bom).decode(_ENCODING_BY_BOM.get(bom, "utf-8")), bom
        except UnicodeError:
            message = f"{printable(self.path)}: is not text in UTF-8; save it as UTF-8"
            raise UsageError(message) from None


def _version(content: bytes | None) -> str:
    return "" if content is None else sha256(content).hexdigest()
