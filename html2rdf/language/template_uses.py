"""Finds which entries of a pipeline's `templates` are never used, and which are recursive."""

from collections.abc import Mapping

from html2rdf.errors import Fault, quoted
from html2rdf.language.nodes import Node
from html2rdf.reachability import reachable


def unused_template_warnings(
    templates: Mapping[str, Node], top_entries: Mapping[str, Node]
) -> list[Fault]:
    """Return a warning for each template that no rule uses, directly or through other templates.

    Included templates get no warning, since they may be there for other pipelines.
    """
    own = top_entries["templates"].value if "templates" in top_entries else {}
    used_directly = [
        name
        for key, node in top_entries.items()
        if key != "templates"
        for name in _templates_used_in(node)
    ]
    used = reachable(
        used_directly, lambda name: _templates_used_in(templates[name]) if name in templates else ()
    )
    return [
        Fault(node.position, f"no rule uses the template {quoted(name)}, so it is not checked")
        for name, node in own.items()
        if name not in used
    ]


def recursive_templates(templates: Mapping[str, Node]) -> set[str]:
    """Return the names of the templates that use themselves, directly or through others."""
    uses = {name: _templates_used_in(node) & templates.keys() for name, node in templates.items()}
    return {name for name in templates if name in reachable(uses[name], uses.__getitem__)}


def _templates_used_in(node: Node) -> set[str]:
    """Return the template name in every `use` key at any depth of a part of the pipeline."""
    used, pending = set(), [node]
    while pending:
        value = pending.pop().value
        if isinstance(value, dict):
            if "use" in value and isinstance(value["use"].value, str):
                used.add(value["use"].value)
            pending.extend(value.values())
        elif isinstance(value, list):
            pending.extend(value)
    return used
