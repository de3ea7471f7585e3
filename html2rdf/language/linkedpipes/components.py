"""An export's HTML components, each with what it inherits from its templates."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from html2rdf.engine.graphs import reachable
from html2rdf.errors import UsageError, printable, quoted
from html2rdf.language.linkedpipes.export import Description, Graph
from html2rdf.terms import BUILT_IN_PREFIXES, RDF

_LP = "http://linkedpipes.com/ontology/"
_HTML = "http://plugins.linkedpipes.com/ontology/t-htmlCssUv#"
_PLUGIN = "/components/t-htmlCssUv/"
_TYPE = RDF + "type"
_LABEL = BUILT_IN_PREFIXES["skos"] + "prefLabel"
DEFAULTS = "http://unifiedviews.eu/ontology/e-htmlCss/"


class ExportedAction(NamedTuple):
    """An action, as the export has it."""

    name: str
    type: str
    output: str
    data: str


@dataclass
class Component:
    label: str
    root_class: str
    predicate: str
    has_source: bool
    steps: list[ExportedAction]
    notes: list[str] = field(default_factory=list)


class _Configuration(NamedTuple):
    graph_name: str
    node: str
    graph: Graph

    def values(self, name: str) -> list[str]:
        return self.graph[self.node].get(_HTML + name, [])


class _Candidate(NamedTuple):
    label: str
    iri: str
    configurations: list[_Configuration]
    """From the farthest template's to the component's own."""
    lost_template: str | None = None


def choose_component(graphs: dict[str, Graph], path: str, choice: str | None) -> Component:
    nodes: Graph = {}
    for graph in graphs.values():
        for node, description in graph.items():
            nodes.setdefault(node, {}).update(description)
    candidates = sorted(_candidates(graphs, nodes), key=_order)
    try:
        chosen = _choose(candidates, choice)
        component = _merged(chosen)
    except UsageError as error:
        raise UsageError(f"{printable(path)}: {error}") from None
    component.notes += _notes(chosen, nodes)
    return component


def _order(candidate: _Candidate) -> tuple[object, ...]:
    # The label of a blank node differs from one reading to the next.
    own = candidate.configurations[-1:]
    return candidate.label, (":" in candidate.iri and candidate.iri) or "", list(map(_steps, own))


def _candidates(graphs: dict[str, Graph], nodes: Graph) -> Iterator[_Candidate]:
    configurations = [
        _Configuration(name, node, graph)
        for name, graph in sorted(graphs.items())
        for node, description in sorted(graph.items())
        if _HTML + "Configuration" in description.get(_TYPE, ()) or _HTML + "action" in description
    ]

    def configurations_of(owner: str) -> list[_Configuration]:
        name = _one(nodes.get(owner, {}), _LP + "configurationGraph") or f"{owner}/configuration"
        # Turtle has no graphs, but a configuration is named after its graph.
        return [c for c in configurations if c.graph_name == name] or [
            c for c in configurations if c.node == name or c.node.startswith(f"{name}/")
        ]

    components = _components(nodes)
    for node in components:
        line = list(reachable([node], lambda n: nodes.get(n, {}).get(_LP + "template", [])[:1]))
        found = [c for owner in reversed(line) for c in configurations_of(owner)]
        if found or _PLUGIN in line[-1]:
            is_whole = _PLUGIN in line[-1] or line[-1] in nodes
            yield _Candidate(_one(nodes[node], _LABEL), node, found, None if is_whole else line[-1])
    if not components:
        for own in configurations:
            yield _Candidate(_one(own.graph[own.node], _LABEL), own.node, [own])


def _components(nodes: Graph) -> list[str]:
    return [node for node, said in nodes.items() if _LP + "Component" in said.get(_TYPE, ())]


def _choose(candidates: list[_Candidate], choice: str | None) -> _Candidate:
    if not candidates:
        raise UsageError(
            'holds no "HTML CSS ODCS" component; export the pipeline with its configurations'
        )
    numbered = list(enumerate(candidates, 1))
    chosen = candidates
    if choice is not None:
        chosen = (
            [c for c in candidates if choice in (c.label, c.iri)]
            or [c for number, c in numbered if choice == str(number)]
            or [c for c in candidates if choice.strip().casefold() == c.label.strip().casefold()]
        )
    if len(chosen) == 1:
        return chosen[0]
    named = "" if choice is None else f" named {quoted(choice)}"
    listed = [
        f"\n  {number}  {printable(c.label or '(no label)')}"
        + (f"  <{printable(c.iri)}>" if ":" in c.iri else "")
        for number, c in numbered
    ]
    raise UsageError(
        f"has {len(chosen) or 'no'} HTML components{named}; "
        f"choose one by label, number or IRI with --component:{''.join(listed)}"
    )


def _merged(candidate: _Candidate) -> Component:
    def text(name: str, default: str) -> str:
        source = _deciding(name, candidate)
        return min(source.values(name)).strip() if source else default

    actions = _deciding("action", candidate)
    return Component(
        candidate.label,
        text("class", DEFAULTS + "Page"),
        text("predicate", DEFAULTS + "hasObject"),
        text("includeSourceInformation", "false").lower() in ("true", "1"),
        _steps(actions) if actions else [],
    )


def _deciding(name: str, candidate: _Candidate) -> _Configuration | None:
    """The configuration whose value of a property counts, if any has one."""
    deciding = None
    for configuration in candidate.configurations:
        control = min(configuration.values(f"{name}Control"), default="").rpartition("/")[2]
        if control in ("Inherit", "InheritAndForce", "Forced"):
            if candidate.lost_template and not deciding:
                raise UsageError(
                    f"the component takes `{name}` from <{printable(candidate.lost_template)}>, "
                    "which is not in the file; export the pipeline with its templates"
                )
        elif configuration.values(name):
            deciding = configuration
        elif control == "Force":
            deciding = None
        if control in ("Force", "InheritAndForce"):
            break
    return deciding


def _steps(configuration: _Configuration) -> list[ExportedAction]:
    described = [configuration.graph.get(node, {}) for node in configuration.values("action")]
    return sorted(
        ExportedAction(
            _one(action, _HTML + "name"),
            _one(action, _HTML + "type").strip().upper() or "TEXT",
            _one(action, _HTML + "output"),
            _one(action, _HTML + "data").strip(),
        )
        for action in described
        if action
    )


def _notes(chosen: _Candidate, nodes: Graph) -> Iterator[str]:
    others = [_one(nodes[node], _LABEL) for node in _components(nodes) if node != chosen.iri]
    if labels := sorted(set(filter(None, others))):
        yield f"Not imported: the other components ({', '.join(labels)})."
    if chosen.lost_template:
        yield f"Not imported: the template <{chosen.lost_template}>, which the export lacks."
    ports = [
        (_one(n, _LP + "targetComponent"), _one(n, _LP + "targetBinding")) for n in nodes.values()
    ]
    if (chosen.iri, "Configuration") in ports:
        yield "Not imported: the configuration that another component sends it at run time."


def _one(description: Description, predicate: str) -> str:
    return min(description.get(predicate, ()), default="")
