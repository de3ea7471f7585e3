"""Explaining why an action found nothing on a page, with a function for each type of action.

A value in an action's input is a tuple, whose first part is the text or the JSON data.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from html2rdf.authoring.explain.clues import Miss, similar_names
from html2rdf.authoring.explain.paths import (
    BROWSER_HINT,
    script_hint,
    selector_reasons,
    xpath_reasons,
)
from html2rdf.authoring.explain.wording import as_code, describe_element, quoted_list
from html2rdf.dom import Element
from html2rdf.dom.text import is_data, text_of
from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Shape
from html2rdf.engine.link import Program
from html2rdf.engine.model import Model
from html2rdf.engine.operation import MissDiagnosis
from html2rdf.errors import InvalidValue, PageError, did_you_mean, printable, quoted
from html2rdf.patterns import Pattern

_MAX_INPUTS_STUDIED = 50
_MAX_PATTERN_LENGTH_STUDIED = 200
_MAX_NAMES_COMPARED = 2000
_VALUE_ATTRIBUTES = ("content", "value", "alt", "datetime", "title", "aria-label", "src", "href")


def miss_reasons(miss: Miss) -> list[str]:
    """Return messages that say why an action found nothing on a page, and what to try instead."""
    hint, options = miss.action.operation.hint, miss.action.options
    if not hint:
        return []
    if not isinstance(hint, MissDiagnosis):
        return [printable(hint(options) if callable(hint) else hint)]
    reasons: list[str] = []
    # Studying a miss may reach a limit, such as a pattern's timeout, that the run itself did not.
    with suppress(InvalidValue, PageError):
        reasons.extend(_REASON_FINDERS[hint](miss))
    return list(dict.fromkeys(reasons))


def _text_reasons(miss: Miss) -> Iterator[str]:
    """Yield the reasons why reading an element's text, or its attribute, returned nothing."""
    options = miss.action.options
    if miss.kind is not Kind.ELEMENTS:
        yield "the value is empty"
        return
    if "attribute" in options:
        yield from _attribute_reasons(miss, options["attribute"])
        return
    element = miss.members[0]
    name = describe_element(element)
    if is_data(element):
        yield f"{name} holds code, not text; read it with `json`, `variable` or `text: raw`"
    elif text := text_of(element):
        key = "exclude" if "exclude" in options else f"text: {options.get('text')}"
        yield f"{name} has the text {quoted(text, 60)}, but `{key}` leaves all of it out"
    else:
        yield f"{name} has no text"
        if attribute := _attribute_with_value(element):
            key = as_code(f"attribute: {attribute}")
            yield f"{key} gives {quoted(element.attr(attribute), 60)}"
        elif miss.clues.has_unrun_scripts:
            yield "if a script fills it, try --browser"


def _attribute_with_value(element: Any) -> str | None:
    """Return the name of an attribute that may hold an element's value, such as `alt`, or None."""
    present = element.attrs if type(element) is Element else ()
    candidates = [name for name in _VALUE_ATTRIBUTES if name in present]
    candidates += [name for name in present if "data-" in name]
    return next((name for name in candidates if element.attr(name)), None)


def _attribute_reasons(miss: Miss, attribute: str | tuple[str, ...]) -> Iterator[str]:
    """Yield the reasons why reading an attribute, or each of several, returned nothing."""
    if not isinstance(attribute, str):
        for name in attribute:
            yield from _attribute_reasons(miss, name)
        return
    wanted = attribute.lower().removeprefix("abs:")
    elements = [node for node in miss.members[:_MAX_INPUTS_STUDIED] if type(node) is Element]
    if not elements:
        yield f"the page itself has no attribute {quoted(wanted)}; select an element first"
        return
    first = elements[0]
    present = [name for element in elements for name in element.attrs]
    if wanted in present:
        yield f"the attribute {quoted(wanted)} of {describe_element(first)} is empty"
    else:
        others = f"it has {quoted_list(present)}" if present else "it has none"
        yield f"{describe_element(first)} has no attribute {quoted(wanted)}; {others}"
    if similar := similar_names(wanted, present):
        yield f"did you mean {quoted(similar[0])}?"
    for where, nodes in (("inside", first.iter_elements()), ("around", first.ancestors)):
        holder = next((node for node in nodes if type(node) is Element and node.attr(wanted)), None)
        if holder is not None:
            yield f"{describe_element(holder)} {where} it has that attribute; select that element"
            return


def _split_or_match_reasons(miss: Miss) -> Iterator[str]:
    """Yield the reasons why splitting a text, or matching a pattern in it, returned nothing."""
    for separator in miss.action.values_of(Shape.ANY_TEXT):
        text, *_ = miss.members[0]
        pieces = [piece.strip() for piece in text.split(separator)]
        yield f"the pieces are {quoted_list(pieces)}, and none is kept"
    for pattern in miss.action.values_of(Shape.PATTERN):
        yield from _pattern_reasons(miss, pattern)


def _pattern_reasons(miss: Miss, pattern: str) -> Iterator[str]:
    """Yield the reasons why a regular expression returned nothing, and how much of it matches."""
    texts = [text for text, *_ in miss.members[:_MAX_INPUTS_STUDIED]]

    def first_match(source: str) -> Any:
        try:
            compiled = Pattern(source)
        except InvalidValue:
            return None
        matches = (compiled.search(text, miss.context.tree.slow_patterns) for text in texts)
        return next(filter(None, matches), None)

    if match := first_match(pattern):
        has_part = "part" in miss.action.options
        cause = "`part` picks no piece" if has_part else "what it keeps is empty"
        yield f"the pattern finds {quoted(match[0], 60)}, but {cause}"
        return
    yield f"the pattern finds nothing in {quoted_list(texts, 3)}"
    if first_match(f"(?i){pattern}"):
        yield "it does if letter case is ignored; start it with (?i)"
        return
    # The longest beginning of the pattern that still matches shows where the pattern goes wrong.
    for end in range(min(len(pattern) - 1, _MAX_PATTERN_LENGTH_STUDIED), 0, -1):
        match = first_match(pattern[:end])
        if match and match[0]:
            after = match.string[match.end() :]
            follows = f"{quoted(after, 20)} follows" if after else "the text ends"
            yield (
                f"it gets as far as {as_code(pattern[:end])}, on {quoted(match[0], 40)}; "
                f"then {follows}, not {as_code(pattern[end:])}"
            )
            return


def _label_reasons(miss: Miss) -> Iterator[str]:
    """Yield the reasons why a `label` rule found no value, with the labels that the page has."""
    from html2rdf.dom.tables.header_names import header_key
    from html2rdf.dom.tables.labels import label_index

    wanted, clues = miss.action.options["data"], miss.clues
    if miss.action.options.get("inline"):
        yield f"no text here is the label {quoted(wanted)}, with a value after it"
        return
    known = [key for element in miss.members[:_MAX_INPUTS_STUDIED] for key in label_index(element)]
    if known:
        remedy = did_you_mean(wanted, known[:_MAX_NAMES_COMPARED])
        remedy = remedy or f"; there are {quoted_list(known)}"
        yield f"no label is {quoted(wanted)}{remedy}"
    else:
        yield "there is no label here: no `dt`, and no table row with a header"
    if not miss.is_from_page and header_key(wanted) in label_index(clues.root):
        yield "the page has that label outside the current resource; add `from: page`"
    elif holder := _inline_label_element(wanted, miss):
        remedy = "add `inline: true`"
        yield f"{describe_element(holder)} has that text, but is no row header or `dt`; {remedy}"
    elif hint := script_hint(wanted, clues):
        yield hint
    elif clues.is_built_by_scripts:
        yield BROWSER_HINT


def _inline_label_element(label: str, miss: Miss) -> Element | None:
    """Return an element whose own text is just a label, and that is no `dt` or cell, or None."""
    from html2rdf.dom.dialects import selector

    find = selector(f":matchesOwn((?i)^\\W*{re.escape(label)}\\W*$)", "jsoup").find
    found = find(miss.members[:_MAX_INPUTS_STUDIED], miss.context)
    return next((element for element in found if element.tag not in ("dt", "th", "td")), None)


def _rows_reasons(miss: Miss) -> Iterator[str]:
    """Yield the reasons why a `rows` rule found no data rows in the elements that it selected."""
    from html2rdf.dom.tables import tables_in

    name = describe_element(miss.members[0])
    if any(tables_in(element) for element in miss.members):
        yield f"{name} has no data rows, only headers or nothing"
        if miss.clues.has_unrun_scripts:
            yield "if a script fills it, try --browser"
    else:
        yield f"{name} is no table, and holds none; use `each` for other repeated elements"


def _position_reasons(miss: Miss) -> Iterator[str]:
    """Yield the reason why picking from a list by position found nothing: the list is too short."""
    longest = max(len(item) for item, _ in miss.calls)
    yield f"the list has only {longest:,}, and places count from 0"


def _json_reasons(miss: Miss) -> Iterator[str]:
    """Yield the reasons why a `json` or `variable` rule found no value."""
    variable, path = miss.action.options.get("variable"), miss.action.options.get("data", "")
    documents = _json_values(miss, "[@]")
    if not documents and variable:
        yield from _variable_reasons(miss, variable)
    elif not documents:
        yield "there is no JSON here; select the script that holds it, or name its `variable`"
    elif path:
        yield from _json_path_reasons(miss, path, documents)
    else:
        yield "the JSON is empty"


def _variable_reasons(miss: Miss, variable: str) -> Iterator[str]:
    """Yield the reasons why no script assigns data to a JavaScript variable, and a similar name."""
    yield f"no script here gives {as_code(variable)} a literal value"
    last_name = variable.rpartition(".")[2]
    if not miss.is_from_page and miss.clues.script_with(last_name):
        yield "a script elsewhere in the page names it; add `from: page`"
        return
    assignment = re.compile(r"(?<![\w$])([\w$]{3,60})\s*=\s*(?:[{\[]|JSON\.parse|\(function\()")
    names = {name: None for _, text in miss.clues.scripts for name in assignment.findall(text)}
    if similar := similar_names(last_name, names):
        yield f"did you mean {quoted(similar[0])}?"


def _json_path_reasons(miss: Miss, path: str, documents: list[Any]) -> Iterator[str]:
    """Yield messages that say how far a JMESPath gets in some JSON, and which keys exist there."""
    values, reached, rest = documents, "the JSON", path
    for boundary in re.finditer(r"(?<=.)(?=[.\[|])", path):
        beginning = path[: boundary.start()]
        # A beginning that ends inside brackets or quotes is not a valid path, and is skipped.
        with suppress(InvalidValue):
            found = _json_values(miss, beginning)
            if not found:
                break
            values, reached, rest = found, as_code(beginning), path[boundary.start() :]
    keys = _object_keys(values)
    yield f"{reached} is there, but {as_code(rest)} finds nothing in it"
    next_key = re.search(r"[\w@$-]+", rest)
    if next_key and next_key[0] in keys and not rest.startswith("["):
        yield "if it is an array, put [] or [0] before the key"
    elif keys:
        remedy = did_you_mean(next_key[0], keys[:_MAX_NAMES_COMPARED]) if next_key else ""
        yield f"its keys are {quoted_list(keys)}{remedy}"


def _object_keys(values: list[Any]) -> list[str]:
    """Return the keys of the JSON objects among some values, including objects inside arrays."""
    members = []
    for value in values:
        members += value if isinstance(value, list) else [value]
    objects = [member for member in members[:_MAX_INPUTS_STUDIED] if isinstance(member, dict)]
    return [key for json_object in objects for key in json_object]


def _json_values(miss: Miss, path: str) -> list[Any]:
    """Run a JSON action that found nothing again, with another JMESPath, and return the values."""
    action = replace(miss.action, options={**miss.action.options, "data": path})
    read, _ = Program(Model(miss.settings, ())).chain([action], miss.kind)
    results = read([item for item, _ in miss.calls], [context for _, context in miss.calls])
    return [data for values in results for data, *_ in values]


def _condition_reasons(miss: Miss) -> Iterator[str]:
    """Yield the reasons why a page did not meet a `when` condition on its URL or its elements."""
    options, tree = miss.action.options, miss.context.tree
    if "url" in options and not Pattern(options["url"]).search(tree.iri, tree.slow_patterns):
        yield f"the page's IRI, {quoted(tree.iri)}, does not have that pattern"
        if tree.iri.startswith("file:"):
            yield "give the pages' public address with --base"
    elif "select" in options:
        from_page = miss._replace(kind=Kind.ELEMENTS, calls=[([tree.root], miss.context)])
        yield from selector_reasons(from_page, options["select"])


_REASON_FINDERS: dict[MissDiagnosis, Callable[[Miss], Iterator[str]]] = {
    MissDiagnosis.SELECTOR: lambda miss: selector_reasons(miss, miss.action.options["data"]),
    MissDiagnosis.XPATH: lambda miss: xpath_reasons(miss, miss.action.options["data"]),
    MissDiagnosis.ATTRIBUTE: lambda miss: _attribute_reasons(miss, miss.action.options["data"]),
    MissDiagnosis.TEXT: _text_reasons,
    MissDiagnosis.PATTERN: _split_or_match_reasons,
    MissDiagnosis.JSON: _json_reasons,
    MissDiagnosis.LABEL: _label_reasons,
    MissDiagnosis.ROWS: _rows_reasons,
    MissDiagnosis.PLACE: _position_reasons,
    MissDiagnosis.CONDITION: _condition_reasons,
}
