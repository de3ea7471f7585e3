"""The operations, which are the types of action that a pipeline can use, such as Query.

Each module holds a family of operations, and importing the module declares them. An operation is a
function under `@operation`. It is called once for each action, when the pipeline is linked, and
returns the function that then runs on the items. Its docstring is the user's entry in
the reference pages under docs/.
"""

# ruff: noqa: F401, I001

from html2rdf.engine.operation import OPERATIONS

# A rule's cleaning keys apply in the order in which they are declared, so this order matters.
from html2rdf.operations import cleaning, slugs, lookups, summaries, functions
from html2rdf.operations import cells, checks, constants, control, conversion, finding, fragments
from html2rdf.operations import outputs, page_data, reading, resources, sections
from html2rdf.operations import filters, known_as, tables

__all__ = ["OPERATIONS"]
