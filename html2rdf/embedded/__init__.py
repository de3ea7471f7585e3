"""The data that a page already carries, as triples. Nothing is fetched or read from disk."""

from collections.abc import Callable
from importlib import import_module
from typing import cast

from html2rdf.embedded.harvest import Harvest

__all__ = ["JSON_LD", "Harvest", "extractor"]

JSON_LD = 'script[type*="ld+json" i]'


def extractor(syntax: str) -> Callable[[Harvest], None]:
    """Give the reader of one syntax. Only those that a pipeline uses are imported."""
    module = import_module(f"{__name__}.{syntax.replace('-', '')}")
    return cast(Callable[[Harvest], None], module.extract)
