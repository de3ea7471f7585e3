"""The edits that can be made to a pipeline's text.

`add_rule` and `declare_prefix` change one place only, even if YAML aliases repeat that place
elsewhere. `replace_keys` and `add_member` change a value where it is written, so all the rules
that share it change together.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from html2rdf.authoring.editing import layout
from html2rdf.authoring.editing.document import PipelineDocument, RulePath
from html2rdf.authoring.editing.sharing import release_anchor, write_in_place
from html2rdf.authoring.editing.syntax import Address, Splice, SyntaxTree, YamlList, YamlMapping
from html2rdf.authoring.yaml_text import flow_yaml, short_form
from html2rdf.errors import Fault, InvalidValue, PipelineError
from html2rdf.language.nodes import Node, nodes_from_yaml

_CANNOT_ADD = "cannot be added to this YAML without changing other rules; copy it in yourself"
_CANNOT_WRITE = "cannot be written into this YAML"


class AddedRule(NamedTuple):
    """The result of adding a rule to a pipeline: the new document, and where the rule is in it."""

    document: PipelineDocument
    line: int
    """The line on which the new rule starts, or that of a new `properties` key above the rule."""


def add_rule(
    document: PipelineDocument, owner: RulePath, name: str, rule: Mapping[str, Any]
) -> AddedRule:
    """Add a rule for the predicate `name` to the `properties` of the resource rule at `owner`.

    If the predicate has a rule already, it gets a list of rules. Rules that share an anchor with
    the owner do not get the new rule. Raises `InvalidValue` if the YAML has no safe place for it.
    """
    tree, value = document.tree, short_form(rule)
    holder = _layer_for_property(document, owner, name)
    if name in document.included_properties(owner):
        # A rule of this name here would hide the one in the included file.
        raise InvalidValue(_CANNOT_ADD)
    try:
        if "properties" not in tree.entries(holder):
            added = (*holder, "properties")
            tree = _add_entry(tree, holder, "properties", {name: value})
        elif name not in document.names_in(holder, "properties"):
            added = (*holder, "properties", name)
            tree = _add_entry(tree, (*holder, "properties"), name, value)
        else:
            added = (*holder, "properties", name, -1)
            tree = _append_member(tree, (*holder, "properties", name), value)
    except InvalidValue:
        raise InvalidValue(_CANNOT_ADD) from None
    entry = tree.entry(added)
    return AddedRule(PipelineDocument(tree, document.file), (entry.key or entry.value).line)


def declare_prefix(document: PipelineDocument, prefix: str, namespace: str) -> PipelineDocument:
    """Add a prefix to a pipeline's `prefixes`, unless the pipeline declares that prefix already."""
    if {prefix, f"{prefix}:"}.intersection(document.declared("prefixes")):
        return document
    tree = document.tree
    try:
        if "prefixes" in tree.entries(()):
            return PipelineDocument(
                _add_entry(tree, ("prefixes",), prefix, namespace), document.file
            )
        return PipelineDocument(
            _add_entry(tree, (), "prefixes", {prefix: namespace}, is_first=True), document.file
        )
    except InvalidValue:
        raise InvalidValue(_CANNOT_ADD) from None


def replace_keys(
    document: PipelineDocument, path: RulePath, old: Collection[str], new: Mapping[str, Any]
) -> PipelineDocument:
    """Remove the keys named in `old` from a rule, and give the rule the keys and values of `new`.

    A key that comes from a template or an anchor is changed where it is written. Raises
    `InvalidValue` if the rule would not end up with exactly the wanted keys.
    """
    edited = PipelineDocument(
        document.tree.apply(_key_splices(document, path, old, new)), document.file
    )
    kept = {key: value for key, value in document.keys(path).items() if key not in old}
    # Removing a key may uncover a key of the same name that the rule inherits.
    if as_texts(edited.keys(path)) != as_texts({**kept, **new}):
        raise InvalidValue(_CANNOT_WRITE)
    return edited


def add_member(
    document: PipelineDocument, path: RulePath, member: Any, *, is_first: bool = True
) -> PipelineDocument:
    """Add a first or last member to the non-empty list at `path`, where that list is written."""
    tree = document.tree
    if path[-1] not in document.entries(path[:-1]):
        raise InvalidValue(_CANNOT_WRITE)  # The list is in an included file.
    members = tree.node(document.address(path))
    assert isinstance(members, YamlList)
    if is_first:
        splice = layout.prepend_entry(tree, members, flow_yaml(member))
    else:
        splice = layout.append_entry(tree, members, [flow_yaml(member)])
    return PipelineDocument(tree.apply([splice]), document.file)


def as_texts(value: Any) -> Any:
    """Return plain data with each scalar turned into its YAML text: `True` becomes "true"."""
    if isinstance(value, Mapping):
        return {key: as_texts(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_texts, value))
    return value if isinstance(value, str) else str(value).lower()


def _key_splices(
    document: PipelineDocument, path: RulePath, old: Collection[str], new: Mapping[str, Any]
) -> list[Splice]:
    """Return the text edits that replace a rule's `old` keys with `new`, and touch no other key."""
    tree, entries, values = document.tree, document.entries(path), document.keys(path)
    if "select" in entries and entries["select"].key is None:
        # The rule is only a selector, so the whole rule is replaced.
        return [layout.replace_value(tree, entries["select"], short_form(new))]
    splices = [
        layout.replace_value(tree, entries[key], value)
        for key, value in new.items()
        if key in entries and as_texts(values[key]) != as_texts(value)
    ]
    added = [
        f"{key}: {flow_yaml(value)}"
        for key, value in new.items()
        if key not in entries and (key not in values or as_texts(values[key]) != as_texts(value))
    ]
    removed = [entry for key, entry in entries.items() if key in old and key not in new]
    removed.sort(key=lambda entry: entry.value.start)
    if added and removed:
        splices.append(layout.replace_entry(tree, removed.pop(0), added))
    elif added:
        staying = [entry for key, entry in entries.items() if key in new]
        neighbour = staying[-1] if staying else next(iter(entries.values()))
        splices.append(layout.insert_after(tree, neighbour, added))
    return splices + [layout.remove_entry(tree, entry, removed) for entry in removed]


def _layer_for_property(document: PipelineDocument, owner: RulePath, name: str) -> Address:
    """Return the YAML address at which to add a rule for the predicate `name` to a resource rule.

    That is the address of the resource rule itself, or of a template that it uses.
    """
    layers = document.layers(owner)
    for layer in layers:
        # A second rule of this name in an earlier layer would hide the template's rule. The rules
        # of a recursive template run apart from the others, and cannot be hidden.
        is_taken = name in document.names_in(layer, "properties")
        if is_taken and not document.is_recursive_template(layer):
            return layer
    # A rule that has no `properties` of its own leaves them to its template.
    holders = (layer for layer in layers if "properties" in document.tree.entries(layer))
    return next(holders, layers[0])


def _add_entry(
    tree: SyntaxTree, address: Address, key: str, value: Any, *, is_first: bool = False
) -> SyntaxTree:
    """Add a key and value to the YAML mapping at an address, without changing aliases of it.

    The entry goes last. With `is_first` it goes first, unless the mapping is written in braces.
    """

    def write(tree: SyntaxTree) -> SyntaxTree:
        node = tree.node(address)
        if isinstance(node, YamlMapping):
            lines = layout.entry_lines(tree, key, value, is_flow=node.is_flow)
            if is_first and not node.is_flow:
                return tree.apply([layout.prepend_entry(tree, node, lines[0])])
            return tree.apply([layout.append_entry(tree, node, lines)])
        if node is None:
            lines = layout.entry_lines(tree, key, value, is_flow=False)
            return SyntaxTree(tree.text + tree.newline.join(lines) + tree.newline)
        entry = tree.entry(address)
        lines = layout.entry_lines(tree, key, value, is_flow=entry.parent.is_flow)
        return tree.apply([layout.fill_empty_value(tree, entry, lines)])

    def change(mapping: Any) -> Any:
        if not isinstance(mapping, dict | None):
            raise InvalidValue(_CANNOT_WRITE)
        return {**(mapping or {}), key: as_texts(value)}

    return _edit_one_place(tree, address, write, change)


def _append_member(tree: SyntaxTree, address: Address, value: Any) -> SyntaxTree:
    """Append a value to the YAML list at an address, without changing aliases of that list.

    If the address has a single value and not a list, that value first becomes a list.
    """
    is_list = isinstance(tree.node(address), YamlList)

    def write(tree: SyntaxTree) -> SyntaxTree:
        if not is_list:
            tree = tree.apply(layout.wrap_in_list(tree, tree.entry(address)))
        members = tree.node(address)
        if not isinstance(members, YamlList):
            raise InvalidValue(_CANNOT_WRITE)
        return tree.apply([layout.append_entry(tree, members, [flow_yaml(value)])])

    def change(old: Any) -> Any:
        return [*old, as_texts(value)] if is_list else [old, as_texts(value)]

    return _edit_one_place(tree, address, write, change, keeps_value=not is_list)


def _edit_one_place(
    tree: SyntaxTree,
    address: Address,
    write: Callable[[SyntaxTree], SyntaxTree],
    change: Callable[[Any], Any],
    *,
    keeps_value: bool = False,
) -> SyntaxTree:
    """Edit the value at an address, and check that nothing else in the pipeline has changed.

    `write` edits the text, and `change` makes the same edit to the value as plain data. The edited
    text must load as the changed data, or `InvalidValue` is raised. `keeps_value` says that the
    edit only writes around the old value, which may therefore stay an alias.
    """
    if tree.text and not tree.text.endswith("\n"):
        tree = SyntaxTree(tree.text + tree.newline)
    expected = _change_at(loaded_data(tree), address, change)
    attempt: SyntaxTree | None = tree
    # Anchors are released only if the edit reaches their aliases, so that most texts keep their
    # shape. Each step of the address may have one.
    for _ in range(len(address) + 1):
        if attempt is None:
            break
        attempt = write_in_place(attempt, address, keeps_last=keeps_value)
        edited = write(attempt)
        if loaded_data(edited) == expected:
            return edited
        attempt = release_anchor(attempt, address)
    raise InvalidValue(_CANNOT_WRITE)


def _change_at(data: Any, address: Address, change: Callable[[Any], Any]) -> Any:
    """Return a copy of plain data, in which the value at an address has gone through `change`."""
    if not address:
        return change(data)
    copy = data.copy()
    copy[address[0]] = _change_at(data[address[0]], address[1:], change)
    return copy


def loaded_data(tree: SyntaxTree) -> Any:
    """Return a text as plain data, read by the loader of pipelines and not by the editor's parser.

    Raises `InvalidValue` if the loader finds a fault in the YAML, such as a repeated key.
    """

    def plain(node: Node) -> Any:
        if isinstance(node.value, dict):
            return {key: plain(member) for key, member in node.value.items()}
        return list(map(plain, node.value)) if isinstance(node.value, list) else node.value

    faults: list[Fault] = []
    try:
        top = nodes_from_yaml(tree.text, "", faults)
    except PipelineError:
        raise InvalidValue(_CANNOT_WRITE) from None
    if faults:
        raise InvalidValue(_CANNOT_WRITE)
    return plain(top)
