"""The types of action, one file for each family. Importing a family defines its types."""

from html2rdf.actions import (  # noqa: F401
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
from html2rdf.actions.definition import ACTION_TYPES

__all__ = ["ACTION_TYPES"]
