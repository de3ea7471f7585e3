"""The description of a run that every worker gets, and the run's fingerprint."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from html2rdf.engine.model import Model
from html2rdf.formats import Writer
from html2rdf.formats.lines import as_quads
from html2rdf.options import DECLARATIONS, Options
from html2rdf.version import __version__


@dataclass(frozen=True, eq=False, repr=False)
class Job:
    """The pipeline, the options and the output format of a run. It is pickled for the workers."""

    model: Model
    options: Options
    writer: Writer | None
    """The writer of `-o`. None if the result goes only to a store, or stays in memory."""
    records: bool = False
    """True if each page gives a nested record, and False if it gives triples."""
    format: str | None = None
    """The canonical name of the writer's format, such as "ttl"."""
    keys: tuple[bytes, ...] = ()
    """The `known_as` keys of all pages. Only a job that finishes `Pending` pages has them."""

    @cached_property
    def writes_lines(self) -> bool:
        """True if the output is N-Triples or N-Quads, which `lines_of` makes without a writer."""
        return self.format in ("nt", "nq") and not self.options.writer

    @property
    def previews_output(self) -> bool:
        """True for a dry run without a state, which compares its triples with its last output."""
        options = self.options
        return options.dry_run and bool(self.writer) and not (options.state or self.records)

    @cached_property
    def gathers_triples(self) -> bool:
        """True if the driver of the run takes the triples of every page, changed or not."""
        return bool(self.options.output_shapes) or self.previews_output

    def lines_of(self, ntriples: bytes, graph_iri: str | None) -> bytes:
        """Return a page's part of the output from its N-Triples, for a job that `writes_lines`."""
        return as_quads(ntriples, graph_iri) if graph_iri and self.format == "nq" else ntriples

    def fingerprint(self) -> bytes:
        """Return a hash of everything that decides a page's result, apart from the page itself.

        A state or a cluster uses a stored result again only if the fingerprint is the same.
        """
        from hashlib import sha256

        if self.model.runs_python:
            return os.urandom(16)  # There is no way to know whether a function has changed.
        options = list(_effects_on_results(self.options))
        if self.options.page_shapes:
            # The shapes see all of a thesaurus, whereas the model holds only its keys and answers.
            paths = self.model.settings.rdf_lookup_files
            options += [("lookups", sha256(Path(path).read_bytes()).hexdigest()) for path in paths]
        described = ascii((__version__, self.model, options, self.format, self.records))
        return sha256(described.encode()).digest()[:16]


def _effects_on_results(options: Options) -> Iterator[tuple[str, str]]:
    """Yield each option that can change a page's result, with the value that counts."""
    for name, declaration in DECLARATIONS.items():
        affects_results = declaration.affects_results
        if not affects_results:
            continue
        value = affects_results(options) if callable(affects_results) else getattr(options, name)
        if declaration.reads_file and isinstance(value, str | os.PathLike):
            # Messages show the file's name, but not its folder.
            value = Path(value).name, Path(value).read_bytes()
        yield name, str(value)
