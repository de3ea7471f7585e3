"""What an operation may ask while it is linked."""

from collections.abc import Sequence
from typing import Protocol

from html2rdf.engine.items import BatchFunction, Kind
from html2rdf.engine.model import Action
from html2rdf.engine.settings import Settings
from html2rdf.engine.wiring import Wiring


class Setup(Protocol):
    settings: Settings
    wiring: Wiring
    makes_records: bool

    def fits_sheet(self, maker: Action) -> bool:
        """Whether the resources that an action makes may be the rows of a `Sheet`."""

    def chain(self, steps: Sequence[Action], kind: Kind) -> tuple[BatchFunction, Kind]:
        """Link steps into one function, and say what it gives."""
