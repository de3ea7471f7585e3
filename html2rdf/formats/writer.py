"""What a format is: a document's frame, and a way to turn one page's result into bytes."""

from collections.abc import Callable, Iterable, Mapping
from typing import IO, Any, ClassVar, NamedTuple, Protocol

from html2rdf.page import Page
from html2rdf.terms import PageGraph


class Extracted(Protocol):
    """What a pipeline made of one page."""

    page: Page
    iri: str
    graph: PageGraph
    sheet_lines: dict[str, bytes]
    graph_iri: str | None
    record: dict[str, Any]

    def report(self, message: str, raw: str | None = None) -> None: ...


class Vocabulary(NamedTuple):
    """What a writer may know of the pipeline before the first page."""

    prefixes: Mapping[str, str]
    """The prefixes that the pipeline declares or uses."""
    fields: tuple[str, ...] = ()
    """The keys of a page's record."""


class Writer:
    """A document is `header`, the pages that are not empty with `separator` between, `footer`.

    `page` runs in any worker, in any order, so it keeps no state that changes its result.
    """

    writes_records: ClassVar[bool] = False
    header = separator = footer = b""
    rewrite: Callable[[IO[bytes]], Iterable[bytes]] | None = None
    """For a format that cannot stream: turns the whole framed document into the final one."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def page(self, extracted: Extracted) -> bytes:
        """Encode one page. A triple that the format cannot hold is reported, and leaves `graph`."""
        raise NotImplementedError
