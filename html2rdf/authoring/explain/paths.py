"""Where a selector or an XPath ran out of matches, and what it nearly matched.

A repair is only ever proposed after the engine has found matches for it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from html2rdf.authoring.explain.clues import Clues, Miss
from html2rdf.authoring.explain.wording import code, element_text, elements, listed
from html2rdf.dom import Element
from html2rdf.dom.dialects import selector
from html2rdf.dom.selectors.syntax import Simple, parse_selector
from html2rdf.dom.text import text_of
from html2rdf.dom.xpath import compile_xpath
from html2rdf.errors import InvalidValue, did_you_mean, quoted

NEEDS_BROWSER = "scripts seem to build this page's content; try --browser"

_MOST_ARMS = 3
_MOST_SHOWN_FROM = 50
_MOST_REPAIRS_TRIED = 14
_IMPLIED_TBODY = "the parser adds a tbody to every table, as a browser does"
_NO_TBODY = "this page's tree has no tbody, though a browser shows one"
_SPELLINGS = {"tag": ("", "tag"), "class": (".", "@class"), "id": ("#", "@id")}
_SCRAPY_ENDING = re.compile(r"\s*::(?:text|attr\([^)]*\))")
_TESTS_TEXT = re.compile(r"^:(?:contains|matches)|^\[.*(?:text\(|normalize-space|[(\[]\.)")
_LAST_TAG = re.compile(r"(?<![^\s>+~])[\w-]+$")
_XPATH_TOKEN = re.compile(r""""[^"]*"|'[^']*'|//?|[\[\]()|]""")
_XPATH_COMPARISON = re.compile(r"""@([\w-]+)\s*([=,])\s*(["'])(.*?)\3""")
_XPATH_NAME = re.compile(r"^(\.?/*(?:[\w-]+::)?)(@?)([\w-]+)$")

Find = Callable[[str, list[Any]], list[Any]]


class Repair(NamedTuple):
    text: str
    """What takes the place of the part."""
    why: str = ""
    reach: int = 0
    """How many characters before the part it replaces too."""


class Part(NamedTuple):
    """A piece of a path that narrows or moves its matches."""

    start: int
    end: int
    repairs: Iterable[Repair]
    word: str = ""
    """The name or text that it looks for."""


def selector_reasons(miss: Miss, text: str) -> Iterator[str]:
    def find(source: str, within: list[Any]) -> list[Any]:
        return selector(source, miss.settings.dialect).find(within, miss.context)

    bare = _SCRAPY_ENDING.sub("", text) if miss.settings.dialect == "css" else text
    if bare != text and (found := _tried(find, bare, miss.members)):
        yield f"{code(bare)} matches {elements(len(found))}, with no such text or attribute"
        return
    try:
        arms = parse_selector(bare)
    except InvalidValue:
        yield f"nothing matches {code(text)}"
        return
    rest = bare
    for _ in arms[:_MOST_ARMS]:
        first = parse_selector(rest)[0]
        end = first[-1].simples[-1].end
        arm, rest = rest[:end], rest[end:].lstrip().removeprefix(",").lstrip()
        parts, start = [], 0
        for simple in (simple for compound in first for simple in compound.simples):
            repairs = _selector_repairs(arm[start : simple.end], simple, arm[:start], miss.clues)
            word = simple.name if simple.kind in ("class", "id") else simple.argument
            parts.append(Part(start, simple.end, repairs, word or ""))
            start = simple.end
        yield from _reasons(miss, arm, parts, find)


def xpath_reasons(miss: Miss, text: str) -> Iterator[str]:
    def find(source: str, within: list[Any]) -> list[Any]:
        return compile_xpath(source).find(within, miss.context)

    cuts, depth = [0], 0
    for token in _XPATH_TOKEN.finditer(text):
        if token[0] == "|" and not depth:
            cuts = [0]
            break
        if token[0] in ("/", "//", "[") and not depth and text[: token.start()].strip(". "):
            cuts.append(token.start())
        depth += (token[0] in ("[", "(")) - (token[0] in ("]", ")"))
    parts = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        words = re.findall(r"""["']([^"']+)["']""", text[start:end])
        repairs = _xpath_repairs(text[start:end], miss.clues)
        parts.append(Part(start, end, repairs, words[0] if words else ""))
    yield from _reasons(miss, text, parts, find)


def _reasons(miss: Miss, text: str, parts: list[Part], find: Find) -> Iterator[str]:
    members, clues = miss.members, miss.clues
    reached: list[Any] = []
    for part in parts:
        if not (found := _tried(find, text[: part.end], members)):
            break
        reached = found
    if reached:
        yield (
            f"{code(text[: part.start])} matches {elements(len(reached))}, "
            f"but {code(text[: part.end])} matches none"
        )
    else:
        where = "the page" if miss.is_from_page else element_text(members[0])
        yield f"nothing in {where} matches {code(text[: part.end])}"
    hints = list(islice(_working_repairs(text, part, members, find), 2))
    if not miss.is_from_page and (elsewhere := _tried(find, text, [clues.root])):
        first = elsewhere[0][1] if isinstance(elsewhere[0], tuple) else elsewhere[0]
        remedy = "add `from: page`" if miss.action.rule else "put a Page action before it"
        hints.append(
            f"it matches {elements(len(elsewhere))} in the whole page, such as "
            f"{clues.path_of(miss.context.tree.original(first))}, but none from here; "
            f"shorten it to what lies within, or {remedy}"
        )
    yield from hints or _hints_of_absence(text[part.start : part.end], part.word, reached, clues)


def _tried(find: Find, text: str, within: list[Any]) -> list[Any]:
    try:
        return find(text, within)
    except InvalidValue:
        return []


def _working_repairs(text: str, part: Part, members: list[Any], find: Find) -> Iterator[str]:
    partial, is_mended = [], False
    for repair in islice(part.repairs, _MOST_REPAIRS_TRIED):
        head = text[: part.start - repair.reach] + repair.text
        why = f"{repair.why}: " if repair.why else ""
        if not (so_far := _tried(find, head, members)):
            continue
        whole = head + text[part.end :]
        if found := so_far if whole == head else _tried(find, whole, members):
            is_mended = True
            yield f"{why}did you mean {code(whole)}? It matches {elements(len(found))}"
            if repair.why:
                return
        else:
            partial.append(f"{why}{code(head)} gets further, with {elements(len(so_far))}")
    if not is_mended:
        yield from partial[:1]


def _hints_of_absence(written: str, word: str, reached: list[Any], clues: Clues) -> Iterator[str]:
    is_in_markup = clues.has(word, "@class") or clues.has(word, "@id")
    if word and not is_in_markup and (hint := script_hint(word, clues)):
        yield hint
    elif clues.is_shell:
        yield NEEDS_BROWSER
    elif reached and all(type(e) is Element for e in reached):
        if all(e.tag in ("iframe", "frame") for e in reached):
            yield "a frame's content is a page of its own; give its address as the input"
        elif clues.may_be_unfinished and not any(
            e.select_one("*") is not None or text_of(e) for e in reached[:20]
        ):
            yield f"{element_text(reached[0])} is empty; if a script fills it, try --browser"
        elif _TESTS_TEXT.search(written):
            texts = [text_of(element)[:80] for element in reached[:_MOST_SHOWN_FROM]]
            yield f"their texts are {listed(texts, 4)}{did_you_mean(word, texts)}"
        else:
            kinds = dict.fromkeys(map(element_text, reached[:_MOST_SHOWN_FROM]))
            yield f"the matches so far include {', '.join(islice(kinds, 4))}"


def script_hint(word: str, clues: Clues) -> str | None:
    script = clues.script_with(word)
    if script is None or word in clues.text:
        return None
    browser = ", or try --browser" if clues.may_be_unfinished else ""
    return (
        f"{quoted(word, 40)} occurs only in a script, {clues.path_of(script)}; "
        f"read its data with `json` or `variable`{browser}"
    )


def _selector_repairs(written: str, simple: Simple, before: str, clues: Clues) -> Iterator[Repair]:
    condition = written.lstrip(" \t\n>+~")
    joint, name = written.removesuffix(condition), simple.name
    if ">" in joint and before:
        if name == "tr" or before.endswith("table"):
            yield Repair(f" > tbody > {condition}", _IMPLIED_TBODY)
        yield Repair(f" {condition}", "it is not a direct child")
    if simple.kind == "tag" and name == "tbody" and before:
        yield Repair("", _NO_TBODY)
    if not joint and simple.kind != "pseudo" and (tag := _LAST_TAG.search(before)):
        yield Repair(condition, f"it is no <{tag[0]}>", len(tag[0]))
    if before and simple.kind != "tag":
        yield Repair(condition if joint else f" {condition}")
    if simple.kind in _SPELLINGS:
        if simple.kind == "tag" and before:
            yield Repair(f".{name}")
        for mark, among in (_SPELLINGS["class"], _SPELLINGS["id"]):
            if clues.has(name, among) and not condition.startswith(mark):
                yield Repair(f"{joint}{mark}{_escaped(name)}")
        mark, among = _SPELLINGS[simple.kind]
        for other in clues.similar(name, among):
            yield Repair(f"{joint}{mark}{_escaped(other)}")
    elif simple.kind == "attribute":
        for other in clues.similar(name, "attribute"):
            yield Repair(joint + condition.replace(name, other, 1))
        if simple.operator == "=" and simple.argument:
            for other in clues.similar(simple.argument, f"@{name}"):
                yield Repair(f'{joint}[{name}="{other}"]')
            yield Repair(joint + condition.replace("=", "*=", 1), "the value holds more than that")


def _xpath_repairs(written: str, clues: Clues) -> Iterator[Repair]:
    if written == "/tr":
        yield Repair("/tbody/tr", _IMPLIED_TBODY)
    if written == "/tbody":
        yield Repair("", _NO_TBODY)
    if step := _XPATH_NAME.match(written):
        axis, at, name = step.groups()
        if axis in ("", "/", "./"):
            yield Repair(f"{axis or './'}/{at}{name}", "it is not a direct child")
        for other in clues.similar(name, "attribute" if at else "tag"):
            yield Repair(f"{axis}{at}{other}")
    for test in _XPATH_COMPARISON.finditer(written):
        attribute, operator, quote, value = test.groups()
        if operator == "=":
            looser = f"contains(@{attribute}, {quote}{value}{quote})"
            yield Repair(written.replace(test[0], looser), "the value holds more than that")
        for other in clues.similar(value, f"@{attribute}"):
            yield Repair(written[: test.start(4)] + other + written[test.end(4) :])
    if "text()" in written and written.startswith("["):
        yield Repair(written.replace("text()", "normalize-space()"), "spaces or tags intervene")


def _escaped(name: str) -> str:
    return re.sub(r"[^\w-]", r"\\\g<0>", name)
