"""Keeping a long sequence of Python objects in a file, so that it takes no memory."""

import os
import pickle
from collections.abc import Iterator
from typing import IO, Generic, TypeVar

from html2rdf.runner.sinks.output import using_temporary_files

_Item = TypeVar("_Item")


class Spool(Generic[_Item]):
    """A list of pickled objects in a file. Several loops may read it at the same time."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def append(self, item: _Item) -> None:
        """Add an object at the end of the file."""
        with using_temporary_files():
            self._file.seek(0, os.SEEK_END)
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)

    def __iter__(self) -> Iterator[_Item]:
        position = 0
        while True:
            with using_temporary_files():
                self._file.seek(position)
                try:
                    item = pickle.load(self._file)
                except EOFError:
                    return
                position = self._file.tell()
            yield item
