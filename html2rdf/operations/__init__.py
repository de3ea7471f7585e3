"""The types of action, one file for each family. Importing a family defines its types."""

from html2rdf.engine.definition import ACTION_TYPES
from html2rdf.operations import (  # noqa: F401
    cleaning,
    constants,
    control,
    conversion,
    finding,
    functions,
    page_data,
    reading,
    resources,
    tables,
)

__all__ = ["ACTION_TYPES"]
