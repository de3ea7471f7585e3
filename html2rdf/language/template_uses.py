"""Which templates a pipeline uses, and which of them use themselves."""

from collections.abc import Mapping

from html2rdf.engine.graphs import reachable
from html2rdf.errors import Fault, quoted
from html2rdf.language.nodes import Node


def unused_templates(templates: Mapping[str, Node], entries: Mapping[str, Node]) -> list[Fault]:
    direct = [
        name for key, node in entries.items() if key != "templates" for name in _used_in(node)
    ]
    used = reachable(direct, lambda name: _used_in(templates[name]) if name in templates else ())
    return [
        Fault(node.position, f"no rule uses the template {quoted(name)}, so it is not checked")
        for name, node in templates.items()
        if name not in used
    ]


def _used_in(node: Node) -> set[str]:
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


def recursive_templates(templates: Mapping[str, Node]) -> set[str]:
    uses = {name: _used_in(node) & templates.keys() for name, node in templates.items()}
    return {name for name in templates if name in reachable(uses[name], uses.__getitem__)}
