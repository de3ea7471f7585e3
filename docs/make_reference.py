"""Write the two reference pages from the definitions that the checker and the command line use."""

import argparse
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from html2rdf.cli import COMMANDS, command_parser
from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.operation import Operation
from html2rdf.language import keys
from html2rdf.language.reader import WIRING_KEYS
from html2rdf.operations import OPERATIONS
from html2rdf.operations.links import LINK_KEYS

DOCS = Path(__file__).parent
_NOTICE = "<!-- Generated: run `python docs/make_reference.py` after changing a key or a flag. -->"

_SHAPE_NAMES = {
    Shape.TEXTS: "text or list",
    Shape.ATTRIBUTE: "attribute or list",
    Shape.ANY_TEXT: "text",
    Shape.BOOLEAN: "`true`, `false`",
    Shape.LENGTH: "integer, 1 or more",
    Shape.NAME: "prefixed name or IRI",
    Shape.ELEMENT_SELECTOR: "selector",
    Shape.XPATH: "XPath",
    Shape.JMESPATH: "JMESPath",
    Shape.PATTERN: "regular expression",
    Shape.IRI_TEMPLATE: "IRI template",
    Shape.SLICE: "`[start, end]`",
    Shape.PART: "integer, or `[start, end]`",
    Shape.REPLACEMENTS: "list",
    Shape.TEXT_MAP: "mapping",
    Shape.COLUMN: "text, list or integer",
    Shape.LANGUAGE: "language tag",
    Shape.FUNCTION: "Python function",
    Shape.STEPS: "list of actions",
    Shape.ALTERNATIVES: "lists of actions",
}
"""The other shapes go by their own names."""

_RULE_KEYS = [*keys.VALUE_RULE_STAGES.values(), keys.ANY_RULE, LINK_KEYS, keys.RESOURCE_ONLY_KEYS]
_RULE_SUMMARIES = {name: key.summary for group in _RULE_KEYS for name, key in group.items()}


def pages() -> dict[Path, str]:
    """Return the text of each generated page."""
    return {
        DOCS / "reference.md": "\n\n".join([*_language(), *_commands()]) + "\n",
        DOCS / "action-reference.md": "\n\n".join(_actions()) + "\n",
    }


def _language() -> Iterator[str]:
    yield "# Reference"
    yield _NOTICE
    yield (
        "[Top-level keys](#top-level-keys) · [Value rules](#value-rules) · "
        "[Resource rules](#resource-rules) · [Commands](#commands)"
    )
    yield "## Top-level keys"
    like_rules = [n for n, key in keys.TOP_KEYS.items() if _RULE_SUMMARIES.get(n) == key.summary]
    yield _keys({name: key for name, key in keys.TOP_KEYS.items() if name not in like_rules})
    yield f"The top level is the page's own resource rule, so it also takes {_names(like_rules)}."
    yield "An entry under `lookups` has these keys:"
    yield _keys(keys.LOOKUP_KEYS)
    yield "A step under `browse` has these keys:"
    yield _keys(keys.BROWSE_KEYS)
    yield "## Value rules"
    yield "A rule that is only a text means `select`. The stages apply in the order below."
    for stage, entries in keys.VALUE_RULE_STAGES.items():
        yield f"### {stage.name.capitalize()}"
        yield _keys(entries)
    yield "### At any stage"
    yield _keys(keys.ANY_RULE)
    yield "### Link"
    yield "These keys are for any rule under `properties`, including a resource rule."
    yield _keys(LINK_KEYS)
    yield "## Resource rules"
    yield "A rule with any of these keys makes resources."
    yield _keys(keys.RESOURCE_ONLY_KEYS)
    shared = [name for name in keys.RESOURCE_RULE_KEYS if name not in keys.RESOURCE_ONLY_KEYS]
    yield f"It also takes {_names(shared)}."
    yield f"A mapping under `each` or `rows` takes {_names(keys.EACH_KEYS)}."


def _actions() -> Iterator[str]:
    yield "# Action reference"
    yield _NOTICE
    yield "[Actions](actions.md) explains how actions run."
    yield "Every action takes these keys. One inside `steps` or `alternatives` takes only `type`."
    yield _keys(WIRING_KEYS)
    yield "A key with no description below has the same meaning as [in a rule](reference.md)."
    operations = [OPERATIONS[name] for name in sorted(OPERATIONS, key=str.lower)]
    rows = [[o.name, o.summary + _takes(o), _action_keys(o)] for o in operations]
    yield _table(["Type", "Meaning", "Keys"], rows)


def _action_keys(operation: Operation) -> str:
    """Describe each key of an action, unless the reference of the rules already does."""
    shared, own = [], []
    for name, key in operation.keys.items():
        rule_name = operation.rule_names.get(name, "")
        if _RULE_SUMMARIES.get(rule_name) == key.summary:
            shared.append(f"`{name}`" if name == rule_name else f"`{name}` (like `{rule_name}`)")
        else:
            choices = f" ({_names(key.choices)})" if key.choices else ""
            own.append(f"`{name}`{choices}: {key.summary}")
    return "<br>".join([", ".join(shared), *own] if shared else own)


def _takes(operation: Operation) -> str:
    if callable(operation.takes) or len(operation.takes) == len(Kind):
        return ""
    return f" It takes {' or '.join(kind.value for kind in Kind if kind in operation.takes)}."


def _commands() -> Iterator[str]:
    """Argparse's own layout differs between versions of Python, so this reads its actions."""
    yield "## Commands"
    listed: dict[tuple[str, str], str] = {}
    for command in COMMANDS:
        parser = command_parser(command)
        yield f"### html2rdf {command}"
        positionals, options, *groups = parser._action_groups
        usage = " ".join(["html2rdf", command, *map(_usage, positionals._group_actions)])
        yield f"`{usage}`: {parser.description}"
        # The usage names every positional argument, and the first command that has one explains it.
        own = [
            action
            for action in positionals._group_actions
            if listed.setdefault((_usage(action), str(action.help)), command) == command
        ]
        own += [action for action in options._group_actions if action.dest != "help"]
        if own:
            yield _flags(own)
        shared: dict[str, list[str]] = {}
        for group in groups:
            table = _flags(group._group_actions)
            owner = listed.setdefault((str(group.title), table), command)
            if owner == command:
                yield f"#### Flags: {group.title}"
                yield table
            else:
                shared.setdefault(owner, []).append(str(group.title))
        for owner, titles in shared.items():
            yield f"It also takes these flags of [{owner}](#html2rdf-{owner}): {', '.join(titles)}."


def _flags(actions: Iterable[argparse.Action]) -> str:
    rows = [[f"`{_usage(action)}`", (action.help or "").replace("%%", "%")] for action in actions]
    return _table(["Argument", "Meaning"], rows)


def _usage(action: argparse.Action) -> str:
    usage = ", ".join(action.option_strings)
    if action.nargs != 0:
        usage += f" {action.metavar or action.dest.upper()}"
    if action.nargs in ("*", "+"):
        usage += "..."
    return usage.strip()


def _keys(entries: Mapping[str, Key | keys.NestedKey]) -> str:
    rows = [[f"`{name}`", _value(key), key.summary] for name, key in entries.items()]
    return _table(["Key", "Value", "Meaning"], rows)


def _value(key: Key | keys.NestedKey) -> str:
    if isinstance(key, keys.NestedKey):
        return ""
    shape = _SHAPE_NAMES.get(key.shape, key.shape.name.lower().replace("_", " "))
    return (_names(key.choices) or shape) + (" (required)" if key.required else "")


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *lines])


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
