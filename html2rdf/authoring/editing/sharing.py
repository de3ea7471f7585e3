"""Rewriting YAML so that a value which anchors share can be changed in one place only.

No rewrite changes what the YAML means, and none copies a value: the shared part keeps or gets an
anchor, and the place to be changed refers to that anchor. For example, `b: {<<: *card}` becomes
`b: {<<: *card, properties: {<<: *card_properties}}`, and `b` can then take a new property alone.
"""

import re
from itertools import count

from html2rdf.authoring.editing import layout
from html2rdf.authoring.editing.syntax import (
    Address,
    Splice,
    SyntaxTree,
    YamlAlias,
    YamlCollection,
    YamlEntry,
    YamlList,
    YamlMapping,
)
from html2rdf.authoring.yaml_text import flow_yaml


def write_in_place(tree: SyntaxTree, address: Address, *, keeps_last: bool) -> SyntaxTree:
    """Rewrite YAML, keeping its meaning, so that a value is reached without aliases or merge keys.

    `address` has the keys and indexes that lead to the value. With `keeps_last`, the value itself
    may stay an alias.
    """
    for length, step in enumerate(address, 1):
        parent, entry = tree.node(address[: length - 1]), tree.entry(address[:length])
        if entry.parent is not parent:
            assert isinstance(parent, YamlMapping)
            tree = tree.apply(_override(tree, parent, str(step), entry))
            entry = tree.entry(address[:length])
        if isinstance(entry.value, YamlAlias) and not (keeps_last and length == len(address)):
            tree = tree.apply(_expand_alias(tree, entry))
    return tree


def release_anchor(tree: SyntaxTree, address: Address) -> SyntaxTree | None:
    """Rewrite YAML so that an anchored mapping or list can be changed without changing its aliases.

    `a: &card {…}` becomes `a: {<<: &card {…}}`. Of the collections that `address` leads through,
    the outermost one with aliases is rewritten. Returns None if none of them has an alias.
    """
    for entry in tree.entries_along(address):
        node = entry.value
        if node.aliases and isinstance(node, YamlMapping):
            return tree.apply(layout.wrap_in_merge(tree, entry))
        if node.aliases and isinstance(node, YamlList):
            # YAML cannot merge lists, so each alias of the list names the members instead.
            return tree.apply(_list_members(tree, node, node.aliases))
    return None


def _override(
    tree: SyntaxTree, mapping: YamlMapping, key: str, inherited: YamlEntry
) -> list[Splice]:
    """Return the text edits that write a key, which a mapping inherits by `<<`, into the mapping.

    The key's value is an alias of the inherited value, so the meaning stays the same.
    """
    if inherited.value.is_empty:
        return [layout.append_entry(tree, mapping, [f"{flow_yaml(key)}: {{}}"])]
    stem = f"{inherited.parent.anchor or 'shared'}_{key.rpartition(':')[2]}"
    [alias], splices = _aliases_for(tree, [inherited], stem)
    return [*splices, layout.append_entry(tree, mapping, [f"{flow_yaml(key)}: {alias}"])]


def _expand_alias(tree: SyntaxTree, entry: YamlEntry) -> list[Splice]:
    """Return the splices that turn an entry's alias into a collection with the same content."""
    target = entry.value.resolved
    if isinstance(target, YamlList):
        return _list_members(tree, target, [entry])
    if isinstance(target, YamlCollection):
        return layout.wrap_in_merge(tree, entry)
    # The only scalar that an edit adds to is an empty one, which stands for an empty mapping.
    return [Splice(entry.value.start, entry.value.end, "{}")]


def _list_members(tree: SyntaxTree, shared: YamlList, entries: list[YamlEntry]) -> list[Splice]:
    """Return the text edits that replace each alias of a YAML list with aliases of its members.

    `*tags` becomes `[*tags_member, *tags_member2]`.
    """
    aliases, splices = _aliases_for(tree, shared.written, f"{shared.anchor}_member")
    members = f"[{', '.join(aliases)}]"
    return splices + [Splice(entry.value.start, entry.value.end, members) for entry in entries]


def _aliases_for(
    tree: SyntaxTree, entries: list[YamlEntry], stem: str
) -> tuple[list[str], list[Splice]]:
    """Return an alias for each entry's value, and the splices that add the missing anchors.

    A new anchor is named `stem`, with a number after it if that name is taken.
    """
    stem = re.sub(r"[^\w-]", "_", stem, flags=re.ASCII)
    names = (stem if number == 1 else f"{stem}{number}" for number in count(1))
    unused_names = (name for name in names if name not in tree.anchors)
    aliases, splices = [], []
    for entry in entries:
        name = entry.value.anchor
        if not name:
            name = next(unused_names)
            splices.append(layout.add_anchor(tree, entry, name))
        aliases.append(f"*{name}")
    return aliases, splices
