"""Finds the HTML components in a LinkedPipes export, and merges in the settings they inherit.

In LinkedPipes a component is based on a template, which may be based on another template. The last
template in this chain is the plugin itself. Each of them can have a configuration.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from html2rdf.errors import UsageError, printable, quoted
from html2rdf.language.linkedpipes.export import ExportGraph, ResourceProperties
from html2rdf.reachability import reachable
from html2rdf.terms import BUILT_IN_PREFIXES, RDF

_LP = "http://linkedpipes.com/ontology/"
_HTML = "http://plugins.linkedpipes.com/ontology/t-htmlCssUv#"
_PLUGIN = "/components/t-htmlCssUv/"
_TYPE = RDF + "type"
_LABEL = BUILT_IN_PREFIXES["skos"] + "prefLabel"
DEFAULT_NAMESPACE = "http://unifiedviews.eu/ontology/e-htmlCss/"
"""The namespace of the class and predicates that the LinkedPipes component uses by default."""


class ExportedAction(NamedTuple):
    """One action of a LinkedPipes component. It reads from `name` and sends to `output`."""

    name: str
    type: str
    output: str
    data: str


@dataclass
class Component:
    """The settings and actions of one LinkedPipes HTML component, including those it inherits."""

    label: str
    root_class: str
    predicate: str
    has_source: bool
    actions: list[ExportedAction]
    notes: list[str] = field(default_factory=list)
    """Remarks on the parts of the export that were not imported. They become YAML comments."""


class _Configuration(NamedTuple):
    """The RDF resource that holds the settings of one LinkedPipes component or template."""

    graph_name: str
    node: str
    graph: ExportGraph

    def values(self, name: str) -> list[str]:
        """Return the values that this configuration has for a setting, such as `action`."""
        return self.graph[self.node].get(_HTML + name, [])


class _Candidate(NamedTuple):
    """An HTML component found in a LinkedPipes export, before its configurations are merged."""

    label: str
    iri: str
    configurations: list[_Configuration]
    """The configurations of the component's templates, the farthest first, and then its own."""
    missing_template: str | None = None
    """The IRI of a template that the component is based on but that the export lacks, if any."""


def choose_component(graphs: dict[str, ExportGraph], path: str, choice: str | None) -> Component:
    """Return the HTML component of a LinkedPipes export whose label, number or IRI is `choice`.

    If `choice` is None, the export must have exactly one. Raises `UsageError` otherwise.
    """
    nodes: ExportGraph = {}
    for graph in graphs.values():
        for node, description in graph.items():
            nodes.setdefault(node, {}).update(description)
    candidates = sorted(_find_candidates(graphs, nodes), key=_sort_key)
    try:
        chosen = _choose(candidates, choice)
        component = _merge_configurations(chosen)
    except UsageError as error:
        raise UsageError(f"{printable(path)}: {error}") from None
    component.notes += _notes_on_omissions(chosen, nodes)
    return component


def _sort_key(candidate: _Candidate) -> tuple[object, ...]:
    """Return a key that puts components in the same order every time that an export is read."""
    # The id of a blank node differs from one reading to the next, so it cannot be used.
    iri = candidate.iri if ":" in candidate.iri else ""
    own_actions = [_read_actions(own) for own in candidate.configurations[-1:]]
    return candidate.label, iri, own_actions


def _find_candidates(graphs: dict[str, ExportGraph], nodes: ExportGraph) -> Iterator[_Candidate]:
    """Yield each HTML component in an export. With no components, each configuration is one."""
    configurations = _find_configurations(graphs)
    components = _component_iris(nodes)
    if not components:
        for own in configurations:
            yield _Candidate(_first_value(own.graph[own.node], _LABEL), own.node, [own])
    for component in components:
        chain = _template_chain(component, nodes)
        inherited = [
            configuration
            for owner in reversed(chain)
            for configuration in _configurations_of(owner, configurations, nodes)
        ]
        farthest = chain[-1]
        is_html_plugin = _PLUGIN in farthest
        if inherited or is_html_plugin:
            missing = None if is_html_plugin or farthest in nodes else farthest
            yield _Candidate(_first_value(nodes[component], _LABEL), component, inherited, missing)


def _find_configurations(graphs: dict[str, ExportGraph]) -> list[_Configuration]:
    """Return every configuration of the HTML plugin that a LinkedPipes export contains."""
    return [
        _Configuration(name, node, graph)
        for name, graph in sorted(graphs.items())
        for node, description in sorted(graph.items())
        if _HTML + "Configuration" in description.get(_TYPE, ()) or _HTML + "action" in description
    ]


def _template_chain(component: str, nodes: ExportGraph) -> list[str]:
    """Return the IRIs of a component, of its template, of that template's template, and so on."""
    return list(
        reachable([component], lambda iri: nodes.get(iri, {}).get(_LP + "template", [])[:1])
    )


def _configurations_of(
    owner: str, configurations: list[_Configuration], nodes: ExportGraph
) -> list[_Configuration]:
    """Return the configurations that belong to the component or template with the IRI `owner`."""
    stated_name = _first_value(nodes.get(owner, {}), _LP + "configurationGraph")
    name = stated_name or f"{owner}/configuration"
    if in_graph := [found for found in configurations if found.graph_name == name]:
        return in_graph
    # Turtle has no named graphs, but the IRI of a configuration starts with the name of its graph.
    return [found for found in configurations if f"{found.node}/".startswith(f"{name}/")]


def _component_iris(nodes: ExportGraph) -> list[str]:
    """Return the IRIs of all the components in a LinkedPipes export, whatever their plugin."""
    return [
        iri for iri, description in nodes.items() if _LP + "Component" in description.get(_TYPE, ())
    ]


def _choose(candidates: list[_Candidate], choice: str | None) -> _Candidate:
    """Return the one component that the user chose, or raise a `UsageError` that lists them all."""
    if not candidates:
        raise UsageError(
            'holds no "HTML CSS ODCS" component; export the pipeline with its configurations'
        )
    chosen = candidates if choice is None else _match_choice(candidates, choice)
    if len(chosen) == 1:
        return chosen[0]
    listing = ""
    for number, candidate in enumerate(candidates, 1):
        listing += f"\n  {number}  {printable(candidate.label or '(no label)')}"
        if ":" in candidate.iri:
            listing += f"  <{printable(candidate.iri)}>"
    named = "" if choice is None else f" named {quoted(choice)}"
    raise UsageError(
        f"has {len(chosen) or 'no'} HTML components{named}; "
        f"choose one by label, number or IRI with --component:{listing}"
    )


def _match_choice(candidates: list[_Candidate], choice: str) -> list[_Candidate]:
    """Return the components that match the user's choice.

    An exact label or IRI is tried first, then a number, and then a label in any letter case.
    """
    loose_choice = choice.strip().casefold()
    return (
        [found for found in candidates if choice in (found.label, found.iri)]
        or [found for number, found in enumerate(candidates, 1) if choice == str(number)]
        or [found for found in candidates if loose_choice == found.label.strip().casefold()]
    )


def _merge_configurations(candidate: _Candidate) -> Component:
    """Combine a component's own configuration with those of its templates, setting by setting."""

    def setting(name: str, default: str) -> str:
        configuration = _winning_configuration(name, candidate)
        return min(configuration.values(name)).strip() if configuration else default

    with_actions = _winning_configuration("action", candidate)
    return Component(
        label=candidate.label,
        root_class=setting("class", DEFAULT_NAMESPACE + "Page"),
        predicate=setting("predicate", DEFAULT_NAMESPACE + "hasObject"),
        has_source=setting("includeSourceInformation", "false").lower() in ("true", "1"),
        actions=_read_actions(with_actions) if with_actions else [],
    )


def _winning_configuration(name: str, candidate: _Candidate) -> _Configuration | None:
    """Return the configuration from which a component gets one setting, or None if it is unset.

    The nearest configuration wins, unless it says `Inherit` or a template above it says `Force`.
    """
    winner = None
    for configuration in candidate.configurations:
        control = min(configuration.values(f"{name}Control"), default="").rpartition("/")[2]
        if control in ("Inherit", "InheritAndForce", "Forced"):
            if candidate.missing_template and not winner:
                template = printable(candidate.missing_template)
                raise UsageError(
                    f"the component takes `{name}` from <{template}>, "
                    "which is not in the file; export the pipeline with its templates"
                )
        elif configuration.values(name):
            winner = configuration
        elif control == "Force":
            winner = None
        if control in ("Force", "InheritAndForce"):
            break
    return winner


def _read_actions(configuration: _Configuration) -> list[ExportedAction]:
    """Return the actions of a LinkedPipes configuration, sorted because RDF gives them no order."""
    descriptions = [configuration.graph.get(node, {}) for node in configuration.values("action")]
    return sorted(
        ExportedAction(
            name=_first_value(description, _HTML + "name"),
            type=_first_value(description, _HTML + "type").strip().upper() or "TEXT",
            output=_first_value(description, _HTML + "output"),
            data=_first_value(description, _HTML + "data").strip(),
        )
        for description in descriptions
        if description
    )


def _notes_on_omissions(chosen: _Candidate, nodes: ExportGraph) -> Iterator[str]:
    """Yield a sentence for each part of a LinkedPipes export that the import leaves out."""
    others = [iri for iri in _component_iris(nodes) if iri != chosen.iri]
    if labels := sorted({_first_value(nodes[iri], _LABEL) for iri in others} - {""}):
        yield f"Not imported: the other components ({', '.join(labels)})."
    if chosen.missing_template:
        yield f"Not imported: the template <{chosen.missing_template}>, which the export lacks."
    if any(
        _first_value(connection, _LP + "targetComponent") == chosen.iri
        and _first_value(connection, _LP + "targetBinding") == "Configuration"
        for connection in nodes.values()
    ):
        yield "Not imported: the configuration that another component sends it at run time."


def _first_value(description: ResourceProperties, predicate: str) -> str:
    """Return the alphabetically first value that a resource has for a predicate, or "" if none."""
    return min(description.get(predicate, ()), default="")
