"""A model as a pipeline file of actions alone."""

from typing import Any

import yaml

from html2rdf.engine.model import Action, Model
from html2rdf.engine.settings import Settings


def actions_yaml(model: Model) -> str:
    defaults = vars(Settings())
    settings = {key: value for key, value in vars(model.settings).items() if value != defaults[key]}
    if "lookups" in settings:
        settings["lookups"] = {
            name: {key: _plain(value) for key, value in lookup.written.items()}
            for name, lookup in model.settings.lookups.items()
        }
    if "vocab" in settings:
        settings["vocab"] = f"<{settings['vocab']}>"
    head = _dump(settings, flow=False) if settings else ""
    lines = [f"  - {_dump(_entry(action), flow=True)}" for action in model.actions]
    return f"{head}actions:\n{''.join(lines)}"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # In any other style, a line break would break the action's one line.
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
        width=2**30,
    )


def _entry(action: Action) -> dict[str, Any]:
    entry = {
        "name": action.name or None,
        "type": action.operation.name,
        **action.options,
        "output": action.output,
    }
    return {key: _plain(value) for key, value in entry.items() if value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return _entry(value) if isinstance(value, Action) else value
