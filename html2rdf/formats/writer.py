"""The base class of every output format, and the data that a format is given."""

from collections.abc import Callable, Iterable, Mapping
from typing import IO, Any, ClassVar, NamedTuple, Protocol, final

from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.formats.controls import escape_terminal_codes
from html2rdf.page import Page


class PageData(Protocol):
    """The data that a pipeline has extracted from one page, as a `Writer` receives it."""

    page: Page
    iri: str
    """The IRI of the page."""
    graph: ExtractedGraph
    """The page's triples, for an RDF format. Each term is in N-Triples syntax."""
    graph_iri: str | None
    """The name that the pipeline gave the page's graph. None means the IRI of the page."""
    record: dict[str, Any]
    """The page's nested record, for a format that sets `writes_records`.

    The values are dict, list, str, int, bool, None and float. Each float is a
    `html2rdf.scripts.model.Number`, whose `text` has the digits that the page gave, such as
    "2.50". Write that text, since `str` and `json.dumps` round. `record_json` does so.
    """

    def report(self, message: str, raw: str | None = None) -> None:
        """Record a problem with the page. `raw` is the value that caused the problem."""


class Vocabulary(NamedTuple):
    """The names that a writer may learn from the pipeline before the first page is read."""

    prefixes: Mapping[str, str]
    """The prefixes that the pipeline declares or uses."""
    fields: tuple[str, ...] = ()
    """The keys of a page's record."""


class Writer:
    """An output format. A subclass implements `encode`, which turns one page into bytes.

    The document is `header`, then the pages that are not empty with `separator` between them,
    then `footer`. A writer is pickled for the workers, which encode pages in any order, so the
    bytes of a page must not depend on earlier pages.
    """

    writes_records: ClassVar[bool] = False
    """True if the format writes each page's nested record, and False if it writes triples."""
    escapes_controls_itself: ClassVar[bool] = False
    """True if `encode` escapes the control characters that a terminal would obey.

    Otherwise `page` writes each of them as `\\uXXXX`, which N-Triples and JSON read back.
    """
    header = separator = footer = b""
    rewrite: Callable[[IO[bytes]], Iterable[bytes]] | None = None
    """For a format that cannot stream: a function that turns the whole document, with its header
    and footer, into the final output."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    @final
    def page(self, data: PageData) -> bytes:
        """Return one page's part of the document, with no control codes from the page in it."""
        encoded = self.encode(data)
        return encoded if self.escapes_controls_itself else escape_terminal_codes(encoded)

    def encode(self, data: PageData) -> bytes:
        """Return one page's data in this format, as UTF-8.

        A text may hold any code point, even a lone surrogate. If the format cannot hold a triple,
        report the triple and remove it from the graph. `TripleWriter` does that for its subclasses.
        """
        raise NotImplementedError
