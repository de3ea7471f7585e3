"""The data that a page already carries, as triples. Nothing is fetched or read from disk."""

from collections.abc import Callable, Mapping
from importlib import import_module

from html2rdf.embedded.scope import Scope, Writer
from html2rdf.scripts import Json

__all__ = ["Scope", "extractor"]


def extractor(
    kind: str, schema_namespace: str, contexts: Mapping[str, Json]
) -> Callable[[Scope], None]:
    """Build the reader of one syntax. `contexts` holds JSON-LD contexts, by URL."""
    extract = import_module(f"{__name__}.{kind.replace('-', '')}").extract
    return lambda scope: extract(Writer(scope, schema_namespace, contexts))
