"""The interface through which an operation learns about the pipeline while it is linked."""

from collections.abc import Sequence
from typing import Protocol

from html2rdf.engine.items import BatchFunction, Kind
from html2rdf.engine.model import Action
from html2rdf.engine.settings import Settings
from html2rdf.engine.wiring import Wiring


class Setup(Protocol):
    """The parts of a `Program` that an operation may use while it builds an action's function."""

    settings: Settings
    wiring: Wiring
    makes_records: bool

    def fits_sheet(self, maker: Action) -> bool:
        """Return whether the resources that an action makes may be held as rows of a `Sheet`."""

    def writer_number(self, action: Action) -> int:
        """Return the number under which an action's values are recorded in `Extraction.written`."""

    def chain(self, steps: Sequence[Action], kind: Kind) -> tuple[BatchFunction, Kind]:
        """Link consecutive steps into one batch function. Also return the kind of its results."""
