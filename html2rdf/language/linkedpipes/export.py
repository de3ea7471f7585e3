"""Reading an export's graphs, with nothing fetched and no other file opened."""

import json
import re
import warnings
from collections import defaultdict
from typing import Any, TypeAlias

from rdflib import Dataset

from html2rdf.errors import UsageError, printable, quoted

Description: TypeAlias = dict[str, list[str]]
"""A node's values, by predicate."""
Graph: TypeAlias = dict[str, Description]

_BASE = "https://export.invalid/"
_LOOKS_LIKE_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"').match


def read_export(content: bytes, path: str) -> dict[str, Graph]:
    """The graphs by name. They stay apart, since copied configurations share their nodes' IRIs."""
    dataset = Dataset()
    try:
        text = content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # rdflib's use of its own API
            if _LOOKS_LIKE_JSON(text):
                json.loads(text, object_pairs_hook=_refuse_other_documents)
                dataset.parse(data=text, format="json-ld", publicID=_BASE)
            else:
                dataset.parse(data=text, format="trig", publicID=_BASE)
            quads = list(dataset.quads())
    except UsageError as error:
        raise UsageError(f"{printable(path)}: {error}") from None
    except Exception as error:  # rdflib's parsers fail with errors of every type.
        reason = printable(" ".join(str(error).partition(" at ^")[0].split())[:200])
        raise UsageError(
            f"{printable(path)}: is not valid JSON-LD, TriG or Turtle ({reason}); export it again"
        ) from None
    graphs: dict[str, Graph] = defaultdict(dict)
    for subject, predicate, value, name in quads:
        description = graphs[str(name)].setdefault(str(subject), {})
        description.setdefault(str(predicate), []).append(str(value))
    return dict(graphs)


def _refuse_other_documents(members: list[tuple[str, Any]]) -> None:
    """rdflib would load a context that is named by a text, from the web or from the disk."""
    pending = [value for key, value in members if key in ("@context", "@import")]
    for value in pending:
        if isinstance(value, list):
            pending += value
        elif isinstance(value, str):
            raise UsageError(
                f"needs the context {quoted(value)}, and an import fetches nothing; "
                "put the context's content in its place"
            )
