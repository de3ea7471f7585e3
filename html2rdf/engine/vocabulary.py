"""Collecting the prefixes and record fields of a pipeline, which output writers need."""

from contextlib import suppress

from html2rdf.engine.model import START, Model, with_steps
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import InvalidValue
from html2rdf.formats import Vocabulary
from html2rdf.terms import BUILT_IN_PREFIXES, RDF, RDF_TYPE


def vocabulary_of(model: Model) -> Vocabulary:
    """Return the prefixes to declare in a pipeline's output, and the fields of a page's record.

    The prefixes are the pipeline's own, and the built-in prefixes that its output may use.
    """
    settings, used = model.settings, _iris_used(model)
    prefixes = dict(settings.prefixes)
    for prefix, namespace in BUILT_IN_PREFIXES.items():
        if prefix not in prefixes and any(iri.startswith(namespace) for iri in used):
            prefixes[prefix] = namespace
    if settings.vocab and settings.vocab not in prefixes.values():
        prefixes.setdefault("", settings.vocab)
    return Vocabulary(prefixes, tuple(Wiring(model).fields(START)))


def _iris_used(model: Model) -> set[str]:
    """Return the IRIs and namespaces that a pipeline may write, whatever the pages contain."""
    settings, used = model.settings, set[str]()
    for action in with_steps(model.actions):
        names = [*action.operation.constants(action.options), *action.written_names(settings)]
        names += [f"{prefix}:" for prefix in action.operation.prefixes(action.options)]
        for name in names:
            with suppress(InvalidValue):
                used.add(settings.expand(name))
    if any(action.options.get("list") for action in model.actions):
        used.add(RDF)
    static = settings.static.replace(f" {RDF_TYPE} ".encode(), b" a ")  # This needs no prefix.
    used.update(iri for iri in BUILT_IN_PREFIXES.values() if f"<{iri}".encode() in static)
    return used
