"""Pipelines from exports of the LinkedPipes ETL component "HTML CSS ODCS"."""

from html2rdf.language.linkedpipes.components import choose_component
from html2rdf.language.linkedpipes.export import read_export
from html2rdf.language.linkedpipes.translation import as_yaml

__all__ = ["export_to_yaml"]


def export_to_yaml(content: bytes, path: str, component: str | None) -> str:
    """The text of a pipeline file, not yet checked. Raises `UsageError`."""
    return as_yaml(choose_component(read_export(content, path), path, component), path)
