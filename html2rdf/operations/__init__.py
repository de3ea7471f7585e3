"""The operations, one file for each family. Importing a family declares its operations."""

# ruff: noqa: F401, I001

from html2rdf.engine.operation import OPERATIONS

# A rule's cleaning keys apply in the order in which they are declared, so this order matters.
from html2rdf.operations import cleaning, slugs, lookups, summaries, functions
from html2rdf.operations import cells, checks, constants, control, conversion, finding, fragments
from html2rdf.operations import graph_names, outputs, page_data, reading, resources, sections
from html2rdf.operations import known_as, tables

__all__ = ["OPERATIONS"]
