"""The editor that changes a pipeline's YAML text in place, for `repair` and for the studio.

A `PipelineDocument` reads the rules of a text. Each edit takes a document and returns a new one, in
which comments and layout are kept. An edit that cannot be made safely raises `InvalidValue`.
"""

from html2rdf.authoring.editing.document import PipelineDocument, RulePath, has_rules
from html2rdf.authoring.editing.edits import add_member, add_rule, declare_prefix, replace_keys
from html2rdf.authoring.editing.revising import remove_rule, rename_rule, replace_scalar, scalars_in

__all__ = [
    "PipelineDocument",
    "RulePath",
    "add_member",
    "add_rule",
    "declare_prefix",
    "has_rules",
    "remove_rule",
    "rename_rule",
    "replace_keys",
    "replace_scalar",
    "scalars_in",
]
