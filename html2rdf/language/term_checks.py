"""Checks the predicates, classes, datatypes and constant IRIs of a pipeline against vocabularies.

Only a prefixed name, or a plain name under `vocab`, is checked. A whole IRI never is.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Shape
from html2rdf.engine.model import Action, Model, nested_steps, with_steps
from html2rdf.engine.operation import Stage, Writes
from html2rdf.engine.settings import Settings
from html2rdf.engine.wiring import Wiring
from html2rdf.errors import Fault, InvalidValue, Position, quoted
from html2rdf.operations.conversion import wanted_type
from html2rdf.operations.link_terms import constant_link
from html2rdf.terms import RDF, XSD
from html2rdf.vocabularies import Term, ValueKind
from html2rdf.vocabularies.definitions import KIND_IN_WORDS, KINDS_FOR_ROLE, Role, split_iri

_DATES_AND_NUMBERS: tuple[ValueKind, ...] = ("date", "dateTime", "time", "decimal", "integer")
"""The kinds of value that should not stay plain text. Each is also a value of `as`."""


class _Use(NamedTuple):
    """One place where a pipeline writes a term."""

    name: str
    role: Role
    position: Position


def check_terms(model: Model) -> tuple[list[Fault], list[Fault]]:
    """Return the mistakes, and then the warnings, about the terms that a pipeline writes."""
    settings, wiring = model.settings, Wiring(model)
    faults, warnings = [], []
    described = _constant_subjects(model)
    for name, role, position in dict.fromkeys(_uses(model, wiring)):
        iri = _checked_iri(name, settings)
        if not iri:
            continue
        is_known = settings.terms.term(iri) is not None
        if not is_known and (iri in described or _is_static_subject(iri, settings)):
            continue
        if message := term_mistake(name, role, settings):
            faults.append(Fault(position, message))
        elif not is_known:
            message = (
                f"{quoted(name)} is not a known term; if it is right, "
                f"define it in a file under `vocabularies`, or write it as <{iri}>"
            )
            warnings.append(Fault(position, message))
    return faults, [*warnings, *dict.fromkeys(_plain_text_warnings(wiring))]


def term_mistake(name: str, role: Role, settings: Settings) -> str | None:
    """Return an error message if a name is a typo, or the wrong kind of term. Else return None."""
    iri = _checked_iri(name, settings)
    if not iri:
        return None
    table, kinds = settings.terms, KINDS_FOR_ROLE[role]
    term = table.term(iri)
    if term and (term.kind in kinds or _may_be_any_kind(term, settings)):
        return None
    close = table.close_term(iri, kinds)
    if term:
        remedy = _suggestion(name, close) if close else _remedy_for_wrong_kind(term)
        return f"{quoted(name)} is {KIND_IN_WORDS[term.kind]}, and cannot be a {role}{remedy}"
    if close:
        return f"there is no term {quoted(name)}{_suggestion(name, close)}"
    other = table.close_term(iri)
    # The predicate `score` is a new name, and no typo for the class `Store`.
    if other and _is_spelled_for(split_iri(iri)[1], other):
        return (
            f"there is no term {quoted(name)}, and {quoted(_written_like(name, other))} is "
            f"{KIND_IN_WORDS[other.kind]}{_remedy_for_wrong_kind(other)}"
        )
    return None


def _checked_iri(name: str, settings: Settings) -> str | None:
    """Return the IRI of a name, or None if it is a whole IRI or its vocabulary is not known."""
    prefix, colon, local = name.partition(":")
    if colon and (not settings.namespace(prefix) or local.startswith("//")):
        return None
    with suppress(InvalidValue):
        if settings.terms.covers(iri := settings.expand(name)):
            return iri
    return None


def _may_be_any_kind(term: Term, settings: Settings) -> bool:
    """Return whether a user's vocabulary names a term without calling it a class or a property."""
    return term.kind == "individual" and term in settings.terms.own_terms


def _is_spelled_for(name: str, term: Term) -> bool:
    """Return whether a name starts in the same letter case as a term, or differs only in case."""
    return name[0].isupper() == term.name[0].isupper() or name.lower() == term.name.lower()


def _written_like(name: str, term: Term) -> str:
    """Return a term with the prefix that a name has."""
    prefix, colon, _ = name.partition(":")
    return f"{prefix}:{term.name}" if colon else term.name


def _suggestion(name: str, term: Term) -> str:
    return f"; did you mean {quoted(_written_like(name, term))}?"


def _remedy_for_wrong_kind(term: Term) -> str:
    if term.kind == "property":
        return "; use it under `properties`, and name a class or datatype here"
    key = {"class": "class", "datatype": "as"}.get(term.kind, "value")
    return f"; use it under `{key}`, and name a property here"


# What a pipeline writes


def _uses(model: Model, wiring: Wiring) -> Iterator[_Use]:
    """Yield each predicate, class, datatype and constant IRI that a pipeline writes."""
    settings = model.settings
    for action, earlier in _with_earlier_steps(model, wiring):
        if action.is_broken:
            continue
        role: Role = "class" if action.operation.writes is Writes.CLASS else "predicate"
        for name in action.written_names(settings):
            yield _Use(name, role, action.position)
        if action.operation.rule_key == "embedded":
            yield _Use(action.options["data"], "class", action.position)
        for name in action.values_of(Shape.DATATYPE):
            # `as` has a check of its own for XSD, which accepts any letter case.
            if ":" in name and not settings.expand(name).startswith(XSD):
                yield _Use(name, "datatype", action.position)
        if action.operation.stage is Stage.TYPE and wanted_type(action.options) == "iri":
            role = "class" if _gives_classes(action, wiring) else "value"
            for text, position in _constants_from(earlier):
                with suppress(InvalidValue):
                    if ":" in constant_link(text, action.options, settings):
                        yield _Use(text, role, position)


def _with_earlier_steps(model: Model, wiring: Wiring) -> Iterator[tuple[Action, Sequence[Action]]]:
    """Yield every action and nested step. A conversion comes with the steps that lead to it."""
    for action in model.actions:
        converts = action.operation.stage is Stage.TYPE
        yield action, wiring.chain_to(action)[:-1] if converts else ()
    for action in with_steps(model.actions):
        for steps in nested_steps(action):
            for index, step in enumerate(steps):
                yield step, steps[:index]


def _constants_from(steps: Sequence[Action]) -> Iterator[tuple[str, Position]]:
    """Yield each constant that a chain of steps can give unchanged, with its position."""
    for step in reversed(steps):
        if step.is_broken:
            return
        for text in (*step.operation.constants(step.options), step.options.get("default")):
            if text:
                yield text, step.position
        for alternative in step.options.get("alternatives", ()):
            yield from _constants_from(alternative)
        if not (step.operation.fills_in or step.operation.keeps_item):
            return


def _gives_classes(conversion: Action, wiring: Wiring) -> bool:
    """Return whether the IRIs of a conversion are written under `rdf:type`."""
    for action in wiring.after(conversion):
        name = None if action.is_broken else action.written_name(wiring.settings)
        if name and _checked_iri(name, wiring.settings) == RDF + "type":
            return True
    return False


def _constant_subjects(model: Model) -> set[str | None]:
    """Return the IRIs that a pipeline gives to its own resources, as with `iri: ex:catalogue`."""
    makers = [action for action in model.actions if action.has_identity]
    templates = [text for action in makers for text in action.values_of(Shape.IRI_TEMPLATE)]
    return {_checked_iri(text, model.settings) for text in templates}


def _is_static_subject(iri: str, settings: Settings) -> bool:
    """Return whether a file under `static` describes an IRI."""
    start = f"<{iri}> ".encode()
    return settings.static.startswith(start) or b"\n" + start in settings.static


def _plain_text_warnings(wiring: Wiring) -> Iterator[Fault]:
    """Yield a warning for each property that takes dates or numbers, but gets plain text."""
    for action, kind in wiring.arrivals():
        if action.is_broken or kind is not Kind.TEXTS:
            continue
        if action.operation.writes is not Writes.VALUES:
            continue
        name = action.written_name(wiring.settings) or ""
        iri = _checked_iri(name, wiring.settings)
        value_kinds = wiring.settings.terms.value_kinds(iri) if iri else frozenset()
        types = [datatype for datatype in _DATES_AND_NUMBERS if datatype in value_kinds]
        if types and "text" not in value_kinds:
            choices = " or ".join(f"`as: {datatype}`" for datatype in types)
            remedy = f"add {choices}" if action.rule else f"put a Convert with {choices} first"
            message = f"{quoted(name)} gets plain text; {remedy} (`as: string` keeps the text)"
            yield Fault(action.position, message)
