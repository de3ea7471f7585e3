"""The output formats. To add a format, write a module with a `Writer` and list it in `_FORMATS`."""

from importlib import import_module
from os.path import basename
from typing import NamedTuple

from html2rdf.errors import UsageError, did_you_mean, quoted
from html2rdf.formats.writer import Vocabulary, Writer

__all__ = ["Vocabulary", "Writer", "choose_format", "writer_for"]


class _Format(NamedTuple):
    """How one output format is written, and the other names by which the user may ask for it."""

    writer: str | None = None
    """The `module.Class` of our streaming writer, if any. It is imported only when chosen."""
    serializer: str | None = None
    """The name of rdflib's serializer for the format, or None if rdflib cannot write it."""
    aliases: str = ""
    """The other names of the format, separated by spaces. Each is also a file extension."""


_FORMATS = {
    "nt": _Format("lines.NTriplesWriter", "nt", "ntriples n-triples nt11 application/n-triples"),
    "ttl": _Format("turtle.TurtleWriter", "turtle", "turtle text/turtle"),
    "nq": _Format("lines.NQuadsWriter", "nquads", "nquads n-quads application/n-quads"),
    "trig": _Format("turtle.TrigWriter", "trig", "application/trig"),
    "jsonld": _Format("jsonld.JsonLdWriter", "json-ld", "json-ld application/ld+json"),
    "rdfxml": _Format("rdfxml.RdfXmlWriter", "xml", "rdf xml owl rdf-xml application/rdf+xml"),
    "json": _Format("json_records.JsonWriter", None, "application/json"),
    "jsonl": _Format("json_records.JsonLinesWriter", None, "ndjson jsonlines"),
    "csv": _Format("csv_records.CsvWriter", None, "text/csv"),
    "tsv": _Format("csv_records.TsvWriter"),
    "n3": _Format(None, "n3", "text/n3"),
    "longturtle": _Format(None, "longturtle"),
    "pretty-xml": _Format(None, "pretty-xml"),
    "trix": _Format(None, "trix", "application/trix"),
    "hext": _Format(None, "hext", "hextuples"),
    "patch": _Format(None, "patch", "rdfp"),
}
_CANONICAL_NAMES = {
    spelling: name
    for name, entry in _FORMATS.items()
    for spelling in (name, *entry.aliases.split())
}


def choose_format(name: str | None, path: str | None) -> str:
    """Return the canonical name of the output format: `turtle` becomes `ttl`.

    `name` is the value of `--format`. Without it, the extension of the output path decides, and
    with neither the format is Turtle.
    """
    if name is not None:
        return _CANONICAL_NAMES.get(name.strip().lower()) or _rdflib_plugin(name)
    if path is None:
        return "ttl"
    _, dot, extension = basename(path).lower().removesuffix(".gz").rpartition(".")
    if dot and extension in _CANONICAL_NAMES:
        return _CANONICAL_NAMES[extension]
    raise UsageError(
        f"the extension of {quoted(path)} names no format; "
        f"use one that does, such as .ttl, or give --format: {', '.join(_FORMATS)}"
    )


def writer_for(format: str, vocabulary: Vocabulary, through_rdflib: bool) -> Writer:
    """Return the writer for a format, given the canonical name from `choose_format`.

    With `through_rdflib`, rdflib writes the format even if we have a writer of our own.
    """
    writer, serializer, _ = _FORMATS.get(format) or _Format(serializer=format)
    if writer and not through_rdflib:
        module, _, name = writer.partition(".")
        writer_class: type[Writer] = getattr(import_module(f"{__name__}.{module}"), name)
        return writer_class(vocabulary)
    if serializer is None:
        raise UsageError(f"rdflib cannot write {format}; leave out --writer rdflib")
    from html2rdf.formats.rdflib_writer import RdflibWriter

    return RdflibWriter(vocabulary, serializer)


def _rdflib_plugin(name: str) -> str:
    """Return the name of a serializer that a plugin has added to rdflib, or raise `UsageError`."""
    from rdflib.plugin import plugins
    from rdflib.serializer import Serializer

    for plugin in plugins(kind=Serializer):
        if plugin.name.lower() == name.lower():
            return plugin.name
    raise UsageError(
        f"there is no format {quoted(name)}"
        + (did_you_mean(name, _CANONICAL_NAMES) or f"; choose one of {', '.join(_FORMATS)}")
    )
