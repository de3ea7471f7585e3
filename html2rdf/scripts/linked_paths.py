"""JMESPath for embedded items, in which one value and a list of values mean the same.

One page has `"author": {…}`, the next `"author": [{…}, {…}]`, and a third `"author": "Ann"`. A
pipeline cannot know which, so `author.name` and `author[].name` both read all three.
"""

from typing import Any

from jmespath.visitor import TreeInterpreter

from html2rdf.scripts.linked import IriText
from html2rdf.scripts.model import Json

_CURRENT = {"type": "identity", "children": []}


class LinkedInterpreter(TreeInterpreter):
    """Evaluates a JMESPath expression on a `LinkedObject`. `node` is a part of the expression."""

    def visit_field(self, node: Any, value: Any) -> Json:
        """Return the values under a key, of one item or of each item in a list."""
        if isinstance(value, str):
            # schema.org lets a text stand for the thing of that name, and a link for the one there.
            if value.startswith(("http://", "https://")):
                return value if node["value"] in ("url", "@id") else None
            return value if node["value"] == ("@id" if type(value) is IriText else "name") else None
        if not isinstance(value, list):
            return value.get(node["value"]) if isinstance(value, dict) else None
        found = [result for member in value for result in _as_list(self.visit(node, member))]
        return found[0] if len(found) == 1 else found or None

    def visit_index(self, node: Any, value: Any) -> Any:
        """Evaluate `[0]`."""
        return super().visit_index(node, _as_list(value))

    def visit_slice(self, node: Any, value: Any) -> Any:
        """Evaluate `[1:3]`."""
        return super().visit_slice(node, _as_list(value))

    def visit_flatten(self, node: Any, value: Any) -> Any:
        """Evaluate `[]`."""
        return super().visit_flatten(*self._on_list(node, value))

    def visit_projection(self, node: Any, value: Any) -> Any:
        """Evaluate `[*]`."""
        return super().visit_projection(*self._on_list(node, value))

    def visit_filter_projection(self, node: Any, value: Any) -> Any:
        """Evaluate `[?…]`."""
        return super().visit_filter_projection(*self._on_list(node, value))

    def _on_list(self, node: Any, value: Any) -> tuple[Any, list[Any]]:
        """Evaluate the part of a node before its brackets. Return the rest, and that as a list."""
        before, *rest = node["children"]
        return {**node, "children": [_CURRENT, *rest]}, _as_list(self.visit(before, value))


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
