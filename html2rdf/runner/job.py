"""What a run is to do with each page."""

import os
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

from html2rdf.engine.model import Model
from html2rdf.formats import Writer
from html2rdf.formats.lines import as_quads
from html2rdf.options import Options
from html2rdf.version import __version__

_GROUPS_THAT_SHAPE_RESULTS = ("input", "browser")


@dataclass(frozen=True, eq=False, repr=False)
class Job:
    """All that a worker needs. It pickles."""

    model: Model
    options: Options
    writer: Writer | None
    records: bool = False
    format: str | None = None
    keys: tuple[bytes, ...] = ()
    """For finishing drafts: what each page of the run has declared."""

    @cached_property
    def writes_lines(self) -> bool:
        """Whether `lines_of` gives a page's document, which then need not be written or stored."""
        return self.format in ("nt", "nq") and not self.options.writer

    def lines_of(self, ntriples: bytes, graph: str | None) -> bytes:
        return as_quads(ntriples, graph) if graph and self.format == "nq" else ntriples

    def fingerprint(self) -> bytes:
        """Stands for all, apart from a page itself, that decides its result."""
        from hashlib import sha256

        if self.model.runs_python:
            return os.urandom(16)  # There is no telling whether a function has changed.
        options = self.options
        chosen = [
            (option.name, str(getattr(options, option.name)))
            for option in fields(options)
            # The root shows in each page's own IRI, so a folder can move without a change.
            if option.metadata["flag"].group in _GROUPS_THAT_SHAPE_RESULTS and option.name != "root"
        ]
        # These choose among a page's versions, which may all have one date. Others may be secret.
        chosen += [("header", line) for line in options.header if line.lower().startswith("accept")]
        shapes = (path := options.page_shapes) and (Path(path).name, Path(path).read_bytes())
        output = self.format, self.records, options.writer, bool(options.provenance)
        described = ascii((__version__, self.model, chosen, shapes, output))
        return sha256(described.encode()).digest()[:16]
