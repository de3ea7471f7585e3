"""The operations, one file for each family. Importing a family declares its operations."""

from html2rdf.engine.operation import OPERATIONS
from html2rdf.operations import (  # noqa: F401
    cleaning,
    constants,
    control,
    conversion,
    finding,
    functions,
    graph_names,
    page_data,
    reading,
    resources,
    sections,
    tables,
)

__all__ = ["OPERATIONS"]
