"""Imports a pipeline from an export of the LinkedPipes ETL component "HTML CSS ODCS"."""

from html2rdf.language.linkedpipes.components import choose_component
from html2rdf.language.linkedpipes.export import read_export
from html2rdf.language.linkedpipes.translation import component_to_yaml

__all__ = ["export_to_yaml"]


def export_to_yaml(content: bytes, path: str, component: str | None) -> str:
    """Translate a LinkedPipes export into the text of a pipeline file, which is not yet checked.

    `component` is the label, number or IRI of the component to use if the export has several.
    Raises `UsageError` if the export cannot be read, or if no single component is chosen.
    """
    return component_to_yaml(choose_component(read_export(content, path), path, component), path)
