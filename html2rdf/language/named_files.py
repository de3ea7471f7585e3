"""Finds the files that a pipeline names, and holds the rule on where such a file may be."""

import os
from typing import NamedTuple

from html2rdf.errors import InvalidValue, reason_of

MAX_PIPELINE_BYTES = 20_000_000
"""The size limit of a pipeline file, and of each file that it includes."""
MAX_DATA_BYTES = 1_000_000_000
"""The size limit of a table or an RDF file that a pipeline names."""


class NamedFile(NamedTuple):
    """A file that a pipeline names, which is known to exist and to be in an allowed place."""

    name: str
    """The path from the pipeline's folder, as the pipeline itself would write it."""
    path: str
    """The absolute path, with symbolic links resolved."""
    version: tuple[int, int, int]
    """The file's size and times, which show a cache that the file has changed."""


class Folder(NamedTuple):
    """The folder from which the file names in a pipeline, or in an included file, start."""

    pipeline: str
    """The path of the pipeline's folder. It is empty for the working directory."""
    limit: str | None
    """The folder that named files must be in or below. A Python mapping has no such limit."""
    below: str = ""
    """The path from the pipeline's folder to that of the included file, if any."""

    def find(self, written: str, max_bytes: int = MAX_DATA_BYTES) -> NamedFile:
        """Return the file that a name stands for. Raises `InvalidValue` if it may not be read."""
        name = os.path.join(self.below, written)
        try:
            path = os.path.realpath(os.path.join(self.pipeline, name))
            if self.limit is not None and not _is_within(path, self.limit):
                raise InvalidValue(
                    "is outside the pipeline's folder; put it there, or in a folder below"
                )
            status = os.stat(path)
        except (OSError, ValueError) as error:
            raise InvalidValue(f"cannot be read: {reason_of(error)}") from None
        if not os.path.isfile(path):
            raise InvalidValue("is not a file")
        if status.st_size > max_bytes:
            raise InvalidValue(f"is over {max_bytes / 1e6:,g} MB; keep only what the rules need")
        return NamedFile(name, path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))

    def of_included(self, file: NamedFile) -> "Folder":
        """Return the folder from which the names in an included file start."""
        limit = self.limit
        if limit is None:
            # A program may name any file, but the YAML that it includes may not.
            limit = "" if _is_within(file.path, "") else os.path.dirname(file.path)
        return Folder(self.pipeline, limit, os.path.dirname(file.name))


PYTHON_FOLDER = Folder("", limit=None)
"""The folder of a pipeline that is a Python mapping: the working directory, with no limit."""


def _is_within(real_path: str, folder: str) -> bool:
    return real_path.startswith(os.path.join(os.path.realpath(folder), ""))
