"""Extracts the structured data of a page: JSON-LD, microdata, RDFa and Open Graph.

Nothing is fetched or read from disk.
"""

from collections.abc import Callable
from importlib import import_module
from typing import cast

from html2rdf.embedded.harvest import Harvest

__all__ = ["JSON_LD", "Harvest", "extractor"]

JSON_LD = 'script[type*="ld+json" i]'
"""The CSS selector for `script` elements that hold JSON-LD."""


def extractor(syntax: str) -> Callable[[Harvest], None]:
    """Return the function that extracts the triples of one syntax, such as `json-ld`, from a page.

    The module of a syntax is imported only when a pipeline uses it.
    """
    module = import_module(f"{__name__}.{syntax.replace('-', '')}")
    return cast(Callable[[Harvest], None], module.extract)
