"""What writers need to know of a pipeline."""

from contextlib import suppress

from html2rdf.engine.model import START, Model, with_steps
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import InvalidValue
from html2rdf.formats import Vocabulary
from html2rdf.terms import BUILT_IN_PREFIXES, RDF


def vocabulary_of(model: Model) -> Vocabulary:
    settings, used = model.settings, set[str]()
    for action in with_steps(model.actions):
        names = [*action.operation.constants(action.options), *action.written_names(settings)]
        names += [f"{prefix}:" for prefix in action.operation.prefixes(action.options)]
        for name in names:
            with suppress(InvalidValue):
                used.add(settings.expand(name))
    if any(action.options.get("list") for action in model.actions):
        used.add(RDF)
    prefixes = {
        prefix: namespace
        for prefix, namespace in BUILT_IN_PREFIXES.items()
        if prefix not in settings.prefixes and any(iri.startswith(namespace) for iri in used)
    }
    prefixes = {**settings.prefixes, **prefixes}
    if settings.vocab and settings.vocab not in prefixes.values():
        prefixes.setdefault("", settings.vocab)
    return Vocabulary(prefixes, tuple(Wiring(model).fields(START)))
