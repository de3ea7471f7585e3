"""Why an action gave nothing on a page."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from html2rdf.authoring.explain.clues import Miss, similar
from html2rdf.authoring.explain.paths import (
    NEEDS_BROWSER,
    script_hint,
    selector_reasons,
    xpath_reasons,
)
from html2rdf.authoring.explain.wording import code, element_text, listed
from html2rdf.dom import Element
from html2rdf.dom.text import is_data, text_of
from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Shape
from html2rdf.engine.link import Program
from html2rdf.engine.model import Model
from html2rdf.engine.operation import Study
from html2rdf.errors import InvalidValue, PageError, did_you_mean, printable, quoted
from html2rdf.patterns import Pattern

_MOST_STUDIED = 50
_LONGEST_PATTERN_STUDIED = 200
_HOLD_VALUES = ("content", "value", "alt", "datetime", "title", "aria-label", "src", "href")


def reasons(miss: Miss) -> list[str]:
    hint, options = miss.action.operation.hint, miss.action.options
    if not isinstance(hint, Study):
        return [printable(hint(options) if callable(hint) else hint)] if hint else []
    found: list[str] = []
    # Studying a miss may meet a limit, such as a pattern's time, that the run itself did not.
    with suppress(InvalidValue, PageError):
        found.extend(_STUDIES[hint](miss))
    return list(dict.fromkeys(found))


def _read(miss: Miss) -> Iterator[str]:
    options = miss.action.options
    if miss.kind is not Kind.ELEMENTS:
        yield "the value is empty"
        return
    if "attribute" in options:
        yield from _attribute(miss, options["attribute"])
        return
    element = miss.members[0]
    name = element_text(element)
    if is_data(element):
        yield f"{name} holds code, not text; read it with `json`, `variable` or `text: raw`"
    elif text := text_of(element):
        key = "exclude" if "exclude" in options else f"text: {options.get('text')}"
        yield f"{name} has the text {quoted(text, 60)}, but `{key}` leaves all of it out"
    else:
        yield f"{name} has no text"
        names = element.attrs if type(element) is Element else ()
        holders = [a for a in _HOLD_VALUES if a in names] + [a for a in names if "data-" in a]
        if holder := next((a for a in holders if element.attr(a)), None):
            yield f"{code(f'attribute: {holder}')} gives {quoted(element.attr(holder), 60)}"
        elif miss.clues.may_be_unfinished:
            yield "if a script fills it, try --browser"


def _attribute(miss: Miss, written: str | tuple[str, ...]) -> Iterator[str]:
    if not isinstance(written, str):
        for name in written:
            yield from _attribute(miss, name)
        return
    wanted = written.lower().removeprefix("abs:")
    found = [e for e in miss.members[:_MOST_STUDIED] if type(e) is Element]
    if not found:
        yield f"the page itself has no attribute {quoted(wanted)}; select an element first"
        return
    name, present = element_text(found[0]), [a for element in found for a in element.attrs]
    if wanted in present:
        yield f"the attribute {quoted(wanted)} of {name} is empty"
    else:
        others = f"it has {listed(present)}" if present else "it has none"
        yield f"{name} has no attribute {quoted(wanted)}; {others}"
    for other in similar(wanted, present)[:1]:
        yield f"did you mean {quoted(other)}?"
    for where, near in (("inside", found[0].iter_elements()), ("around", found[0].ancestors)):
        holder = next((e for e in near if type(e) is Element and e.attr(wanted)), None)
        if holder is not None:
            yield f"{element_text(holder)} {where} it has that attribute; select that element"
            return


def _pattern(miss: Miss, source: str) -> Iterator[str]:
    texts = [member[0] for member in miss.members[:_MOST_STUDIED]]

    def hit(pattern: str) -> Any:
        try:
            compiled = Pattern(pattern)
        except InvalidValue:
            return None
        return next(
            filter(None, (compiled.search(t, miss.context.tree.slow_patterns) for t in texts)), None
        )

    if found := hit(source):
        what = (
            "`part` picks no piece" if "part" in miss.action.options else "what it keeps is empty"
        )
        yield f"the pattern finds {quoted(found[0], 60)}, but {what}"
        return
    yield f"the pattern finds nothing in {listed(texts, 3)}"
    if hit(f"(?i){source}"):
        yield "it does if letter case is ignored; start it with (?i)"
        return
    for end in range(min(len(source) - 1, _LONGEST_PATTERN_STUDIED), 0, -1):
        if (found := hit(source[:end])) and found[0]:
            after = found.string[found.end() :]
            follows = f"{quoted(after, 20)} follows" if after else "the text ends"
            yield (
                f"it gets as far as {code(source[:end])}, on {quoted(found[0], 40)}; "
                f"then {follows}, not {code(source[end:])}"
            )
            return


def _pieces(miss: Miss) -> Iterator[str]:
    for separator in miss.action.values_of(Shape.ANY_TEXT):
        pieces = [piece.strip() for piece in miss.members[0][0].split(separator)]
        yield f"the pieces are {listed(pieces)}, and none is kept"
    for source in miss.action.values_of(Shape.PATTERN):
        yield from _pattern(miss, source)


def _label(miss: Miss) -> Iterator[str]:
    from html2rdf.dom.tables.labels import header_key, label_index

    wanted, clues = miss.action.options["data"], miss.clues
    if miss.action.options.get("inline"):
        yield f"no text here is the label {quoted(wanted)}, with a value after it"
        return
    known = [key for element in miss.members[:_MOST_STUDIED] for key in label_index(element)]
    if known:
        remedy = did_you_mean(wanted, known[:2000]) or f"; there are {listed(known)}"
        yield f"no label is {quoted(wanted)}{remedy}"
    else:
        yield "there is no label here: no `dt`, and no table row with a header"
    if not miss.is_from_page and header_key(wanted) in label_index(clues.root):
        yield "the page has that label outside the current resource; add `from: page`"
    elif holder := _holder_of(wanted, miss):
        remedy = "add `inline: true`"
        yield f"{element_text(holder)} has that text, but is no row header or `dt`; {remedy}"
    elif hint := script_hint(wanted, clues):
        yield hint
    elif clues.is_shell:
        yield NEEDS_BROWSER


def _holder_of(text: str, miss: Miss) -> Element | None:
    from html2rdf.dom.dialects import selector

    find = selector(f":matchesOwn((?i)^\\W*{re.escape(text)}\\W*$)", "jsoup").find
    found = find(miss.members[:_MOST_STUDIED], miss.context)
    return next((e for e in found if e.tag not in ("dt", "th", "td")), None)


def _rows(miss: Miss) -> Iterator[str]:
    from html2rdf.dom.tables import tables_in

    name = element_text(miss.members[0])
    if any(tables_in(element) for element in miss.members):
        yield f"{name} has no data rows, only headers or nothing"
        if miss.clues.may_be_unfinished:
            yield "if a script fills it, try --browser"
    else:
        yield f"{name} is no table, and holds none; use `each` for other repeated elements"


def _pick(miss: Miss) -> Iterator[str]:
    longest = max(len(item) for item, _ in miss.calls)
    yield f"the list has only {longest:,}, and places count from 0"


def _json(miss: Miss) -> Iterator[str]:
    options, clues = miss.action.options, miss.clues
    variable, path = options.get("variable"), options.get("data", "")
    values = _json_values(miss, "[@]")
    if not values:
        if not variable:
            yield "there is no JSON here; select the script that holds it, or name its `variable`"
            return
        yield f"no script here gives {code(variable)} a literal value"
        last_name = variable.rpartition(".")[2]
        if not miss.is_from_page and clues.script_with(last_name):
            yield "a script elsewhere in the page names it; add `from: page`"
            return
        assigned = re.compile(r"(?<![\w$])([\w$]{3,60})\s*=\s*(?:[{\[]|JSON\.parse)")
        names = {name: None for _, text in clues.scripts for name in assigned.findall(text)}
        for other in similar(last_name, names)[:1]:
            yield f"did you mean {quoted(other)}?"
        return
    if not path:
        yield "the JSON is empty"
        return
    reached, rest = "the JSON", path
    for cut in re.finditer(r"(?<=.)(?=[.\[|])", path):
        with suppress(InvalidValue):
            if not (found := _json_values(miss, path[: cut.start()])):
                break
            values, reached, rest = found, code(path[: cut.start()]), path[cut.start() :]
    members = [m for v in values for m in (v if isinstance(v, list) else [v])][:_MOST_STUDIED]
    keys = [key for member in members if isinstance(member, dict) for key in member]
    yield f"{reached} is there, but {code(rest)} finds nothing in it"
    wanted = re.search(r"[\w@$-]+", rest)
    if wanted and wanted[0] in keys and not rest.startswith("["):
        yield "if it is an array, put [] or [0] before the key"
    elif keys:
        yield f"its keys are {listed(keys)}{did_you_mean(wanted[0], keys[:2000]) if wanted else ''}"


def _json_values(miss: Miss, path: str) -> list[Any]:
    """What the same action gives with another path."""
    action = replace(miss.action, options={**miss.action.options, "data": path})
    read, _ = Program(Model(miss.settings, ())).chain([action], miss.kind)
    results = read([item for item, _ in miss.calls], [context for _, context in miss.calls])
    return [value[0] for values in results for value in values]


def _when(miss: Miss) -> Iterator[str]:
    options, tree = miss.action.options, miss.context.tree
    if "url" in options and not Pattern(options["url"]).search(tree.iri, tree.slow_patterns):
        yield f"the page's IRI, {quoted(tree.iri)}, does not have that pattern"
        if tree.iri.startswith("file:"):
            yield "give the pages' public address with --base"
    elif "select" in options:
        from_page = miss._replace(kind=Kind.ELEMENTS, calls=[([tree.root], miss.context)])
        yield from selector_reasons(from_page, options["select"])


_STUDIES: dict[Study, Callable[[Miss], Iterator[str]]] = {
    Study.SELECTOR: lambda miss: selector_reasons(miss, miss.action.options["data"]),
    Study.XPATH: lambda miss: xpath_reasons(miss, miss.action.options["data"]),
    Study.ATTRIBUTE: lambda miss: _attribute(miss, miss.action.options["data"]),
    Study.TEXT: _read,
    Study.PATTERN: _pieces,
    Study.JSON: _json,
    Study.LABEL: _label,
    Study.ROWS: _rows,
    Study.PLACE: _pick,
    Study.CONDITION: _when,
}
