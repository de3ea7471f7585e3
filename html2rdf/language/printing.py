"""Writes a checked pipeline back as YAML, as a flat list of actions with no rules."""

from typing import Any

import yaml

from html2rdf.engine.model import Action, Model
from html2rdf.engine.settings import Settings

_UNLIMITED_WIDTH = 2**30


def actions_yaml(model: Model) -> str:
    """Return a pipeline as YAML text: its non-default settings, and then one line per action."""
    defaults = vars(Settings())
    settings = {key: value for key, value in vars(model.settings).items() if value != defaults[key]}
    if "lookups" in settings:
        settings["lookups"] = {
            name: {key: _to_plain_data(value) for key, value in lookup.written.items()}
            for name, lookup in model.settings.lookups.items()
        }
    settings.pop("files", None)
    if settings.pop("static_paths", None):
        settings["static"] = list(model.settings.static_paths)
    if "vocabularies" in settings:
        settings["vocabularies"] = [file.path for file in model.settings.vocabularies]
    if "vocab" in settings:
        settings["vocab"] = f"<{settings['vocab']}>"
    head = _dump(settings, flow=False) if settings else ""
    lines = [f"  - {_dump(_action_to_dict(action), flow=True)}" for action in model.actions]
    return f"{head}actions:\n{''.join(lines)}"


class _Dumper(yaml.SafeDumper):
    """A YAML dumper that writes no aliases, and keeps each string on one line."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Only double quotes can hold a line break as the escape `\n`.
        style = None if data.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def _dump(value: object, *, flow: bool) -> str:
    return yaml.dump(
        value,
        Dumper=_Dumper,
        default_flow_style=flow,
        sort_keys=False,
        allow_unicode=True,
        width=_UNLIMITED_WIDTH,
    )


def _action_to_dict(action: Action) -> dict[str, Any]:
    entry = {
        "name": action.name or None,
        "type": action.operation.name,
        **action.options,
        "output": action.output,
    }
    return {key: _to_plain_data(value) for key, value in entry.items() if value is not None}


def _to_plain_data(value: Any) -> Any:
    """Convert tuples to lists and actions to dicts, so that YAML can write the value."""
    if isinstance(value, tuple):
        return list(map(_to_plain_data, value))
    return _action_to_dict(value) if isinstance(value, Action) else value
