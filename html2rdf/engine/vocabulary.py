"""What writers need to know of a pipeline."""

from contextlib import suppress

from html2rdf.engine.model import START, Model, with_steps
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Misfit
from html2rdf.formats import Vocabulary
from html2rdf.terms import BUILT_IN_PREFIXES, XSD

_IN_EMBEDDED_DATA = ("schema", "xsd")


def vocabulary_of(model: Model) -> Vocabulary:
    settings, used = model.settings, set[str]()
    for action in with_steps(model.actions):
        options = action.options
        if action.type == "Embedded":
            used.update(settings.expand(f"{prefix}:") for prefix in _IN_EMBEDDED_DATA)
        elif action.type == "Apply" or options.get("as", "iri").lower() not in ("iri", "string"):
            used.add(XSD)
        elif action.type in ("Subject", "Class", "Output", "Value", "Default", "Map"):
            data = options.get("data", settings.default_predicate)
            for name in data.values() if action.type == "Map" else [data]:
                with suppress(Misfit):
                    used.add(settings.expand(name))
    prefixes = {
        prefix: namespace
        for prefix, namespace in BUILT_IN_PREFIXES.items()
        if prefix not in settings.prefixes and any(iri.startswith(namespace) for iri in used)
    }
    prefixes = {**settings.prefixes, **prefixes}
    if settings.vocab and settings.vocab not in prefixes.values():
        prefixes.setdefault("", settings.vocab)
    return Vocabulary(prefixes, tuple(Wiring(model).fields(START)))
