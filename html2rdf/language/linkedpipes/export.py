"""Parses a LinkedPipes export into plain dicts, without fetching or opening anything else."""

import json
import re
import warnings
from collections import defaultdict
from typing import Any, TypeAlias

from rdflib import Dataset

from html2rdf.errors import UsageError, printable, quoted

ResourceProperties: TypeAlias = dict[str, list[str]]
"""The properties of one RDF resource, as a dict from each predicate to the list of its values."""
ExportGraph: TypeAlias = dict[str, ResourceProperties]
"""One RDF graph of a LinkedPipes export, as a dict from each subject to its properties."""

_BASE = "https://export.invalid/"
_MAX_REASON_LENGTH = 200
_LOOKS_LIKE_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"').match


def read_export(content: bytes, path: str) -> dict[str, ExportGraph]:
    """Parse a LinkedPipes export in JSON-LD, TriG or Turtle, and return its graphs by name.

    The graphs are not merged, because copies of a configuration use the same IRIs in each graph.
    """
    dataset = Dataset()
    try:
        text = content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # rdflib's use of its own API
            if _LOOKS_LIKE_JSON(text):
                json.loads(text, object_pairs_hook=_refuse_external_contexts)
                dataset.parse(data=text, format="json-ld", publicID=_BASE)
            else:
                dataset.parse(data=text, format="trig", publicID=_BASE)
            quads = list(dataset.quads())
    except UsageError as error:
        raise UsageError(f"{printable(path)}: {error}") from None
    except Exception as error:  # rdflib's parsers fail with errors of every type.
        reason = printable(" ".join(str(error).partition(" at ^")[0].split())[:_MAX_REASON_LENGTH])
        raise UsageError(
            f"{printable(path)}: is not valid JSON-LD, TriG or Turtle ({reason}); export it again"
        ) from None
    graphs: dict[str, ExportGraph] = defaultdict(dict)
    for subject, predicate, value, name in quads:
        description = graphs[str(name)].setdefault(str(subject), {})
        description.setdefault(str(predicate), []).append(str(value))
    return dict(graphs)


def _refuse_external_contexts(members: list[tuple[str, Any]]) -> None:
    """Raise `UsageError` if a JSON object refers to a JSON-LD context by URL or file name.

    rdflib would otherwise load that context from the web or from the disk.
    """
    pending = [value for key, value in members if key in ("@context", "@import")]
    for value in pending:
        if isinstance(value, list):
            pending += value
        elif isinstance(value, str):
            raise UsageError(
                f"needs the context {quoted(value)}, and an import fetches nothing; "
                "put the context's content in its place"
            )
