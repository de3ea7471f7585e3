"""Removing and renaming the rules of a pipeline's text, and correcting a single word in it.

Each edit is made where the rule is written, so all the rules that share that place through a
template or an anchor change together.
"""

import re
from collections.abc import Iterator

from html2rdf.authoring.editing import layout
from html2rdf.authoring.editing.document import PipelineDocument, RulePath
from html2rdf.authoring.editing.edits import add_rule, loaded_data
from html2rdf.authoring.editing.syntax import (
    Address,
    Splice,
    SyntaxTree,
    YamlCollection,
    YamlEntry,
    YamlNode,
    YamlScalar,
)
from html2rdf.authoring.yaml_text import flow_yaml
from html2rdf.errors import InvalidValue

_IS_SHARED = "has an anchor that other rules refer to; change it in the YAML"
_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")


def remove_rule(document: PipelineDocument, path: RulePath) -> PipelineDocument:
    """Remove the rule at `path`, with any list or `properties` key that it leaves empty.

    Raises `InvalidValue` if other rules refer to an anchor inside the rule.
    """
    tree, address = document.tree, document.address(path)
    while len(tree.entry(address).parent.written) == 1 and _may_be_left_out(tree, address[:-1]):
        address = address[:-1]
    entry = tree.entry(address)
    try:
        edited = tree.apply([_removal(tree, entry)])
    except InvalidValue:
        raise InvalidValue(_IS_SHARED) from None
    loaded_data(edited)
    return PipelineDocument(edited, document.file)


def rename_rule(document: PipelineDocument, path: RulePath, name: str) -> PipelineDocument:
    """Give another predicate to the rule at `path`, which must stand under `properties`.

    A rule in a list of rules leaves that list, together with its comments. Raises `InvalidValue`
    if the name is taken.
    """
    named = path[:-1] if isinstance(path[-1], int) else path
    owner = named[:-2]
    if name in (*document.names(owner, "properties"), *document.included_properties(owner)):
        raise InvalidValue(f"cannot be named `{name}`, since another field has that name")
    if len(document.members(named)) > 1:
        added = add_rule(document, owner, name, document.keys(path))
        commented = _with_comments(added.document, added.line, _comments_of(document, path))
        return remove_rule(commented, path)
    key = document.tree.entry(document.address(named)).key
    assert key
    tree = document.tree.apply([Splice(key.start, key.end, flow_yaml(name))])
    return PipelineDocument(tree, document.file)


def scalars_in(document: PipelineDocument) -> Iterator[YamlScalar]:
    """Yield every key and every single value that is written in a pipeline's text, in order."""
    pending: list[YamlNode | None] = [document.tree.top]
    while pending:
        node = pending.pop()
        if isinstance(node, YamlScalar):
            yield node
        elif isinstance(node, YamlCollection):
            for entry in reversed(node.written):
                pending += [entry.value, entry.key]


def replace_scalar(document: PipelineDocument, scalar: YamlScalar, text: str) -> PipelineDocument:
    """Replace a key or a single value with `text`, which gets quotes if YAML needs them."""
    anchor = f"&{scalar.anchor} " if scalar.anchor else ""
    splice = Splice(scalar.start, scalar.end, anchor + flow_yaml(text))
    return PipelineDocument(document.tree.apply([splice]), document.file)


def _comments_of(document: PipelineDocument, path: RulePath) -> list[str]:
    """Return the comments that would be removed together with the rule at `path`."""
    tree = document.tree
    removal = _removal(tree, tree.entry(document.address(path)))
    # A `#` inside a key or a value starts no comment, so only the gaps between them are searched.
    gaps, start = [], removal.start
    for scalar in scalars_in(document):
        if start <= scalar.start < removal.end:
            gaps.append((start, scalar.start))
            start = scalar.end
    gaps.append((start, removal.end))
    return [comment for gap in gaps for comment in _COMMENT.findall(tree.text, *gap)]


def _with_comments(document: PipelineDocument, line: int, comments: list[str]) -> PipelineDocument:
    """Write comments above a line, each on a line of its own and with that line's indentation."""
    tree, lines = document.tree, document.text.split("\n")
    start = sum(len(earlier) + 1 for earlier in lines[: line - 1])
    indent = lines[line - 1].removesuffix(lines[line - 1].lstrip(" "))
    text = "".join(indent + comment + tree.newline for comment in comments)
    return PipelineDocument(tree.apply([Splice(start, start, text)]), document.file)


def _may_be_left_out(tree: SyntaxTree, address: Address) -> bool:
    """Return whether a list of rules, or a `properties` key, can go once it holds no rule."""
    if not address or tree.entry(address).value.resolved.aliases:
        return False
    if address[-1] == "properties":
        # The pipeline keeps its own key, where the next rule will go.
        return len(address) > 1 and len(tree.entry(address).parent.written) > 1
    return address[-1] == "resources" or address[-2:-1] == ("properties",)


def _removal(tree: SyntaxTree, entry: YamlEntry) -> Splice:
    """Return the splice that removes an entry. In block style its whole lines go."""
    text, parent = tree.text, entry.parent
    start = (entry.key or entry.value).start
    if not parent.is_flow and not entry.key:
        start = text.rindex("-", 0, start)
    line_start = text.rfind("\n", 0, start) + 1
    if parent.is_flow or text[line_start:start].strip():
        return layout.remove_entry(tree, entry)
    line_end = text.find("\n", entry.value.end)
    return Splice(line_start, len(text) if line_end < 0 else line_end + 1, "")
