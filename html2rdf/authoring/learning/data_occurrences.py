"""Finding where a value occurs in a page's data: in JSON-LD, other JSON, and scripts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.example_values import ExampleValue, fold_case_and_space
from html2rdf.authoring.learning.occurrences import Occurrence, make_occurrence, searchable_contents
from html2rdf.authoring.learning.weights import DataPathCost
from html2rdf.dom import Element
from html2rdf.embedded import JSON_LD
from html2rdf.embedded.blocks import flight_script, json_ld_blocks
from html2rdf.errors import InvalidValue, PageError
from html2rdf.scripts import json_text, read_json_ld, read_page_json, read_variable
from html2rdf.scripts.nextjs import FLIGHT_VARIABLE, PUSH_STARTS

_MAX_PLACES = 12
_MAX_JSON_NODES = 50_000
_MAX_JSON_DEPTH = 12
_MAX_TEXT_AROUND_VALUE = 100
_MAX_EXPRESSIONS_TRIED = 200
_MAX_EXPRESSIONS_KEPT = 5
_LONGEST_SCRIPT = 500_000
_LONGEST_KEY_BEFORE_VALUE = 60
_NEAREST_VARIABLES = 2
_ASSIGNMENT = re.compile(r"(?<![\w$.])([A-Za-z_$][\w$.]{2,60})\s*=\s*(?:[{\[]|\(function\()")
_BARE_KEY = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_KEYS_OF_ANY_BLOCK = ("name", "url", "description", "image")

_Path = tuple[tuple[Any, Any], ...]
"""A path into JSON data. Each step is a key or an index, paired with the value found there."""


def occurrences_in_json_ld(value: ExampleValue, area: Area) -> list[Occurrence]:
    """Return where a value occurs in a page's JSON-LD, once for each JMESPath that reaches it."""
    if (json_ld_blocks, area.node) not in area.tree.memo:
        area.tree.memo[json_ld_blocks, area.node] = [
            (script, _parse_json(text, script, area, is_json_ld=True))
            for text, script in json_ld_blocks(area.node)
        ]
    blocks = area.tree.memo[json_ld_blocks, area.node]
    has_broken_block = any(block is None for _, block in blocks)
    occurrences = []
    for script, block in blocks:
        for path, occurrence in _in_json(value, block, script, area):
            finder = {}
            if has_broken_block:
                # A rule reads every block, and one that is not JSON would be a problem on each
                # page. So the rule selects only the blocks that have the value's key.
                key = next((key for key, _ in reversed(path) if isinstance(key, str)), "")
                if not _BARE_KEY.fullmatch(key):
                    continue
                finder = {"select": f"{JSON_LD}:containsData({key})"}
            entity_cost = _entity_cost(block, path)
            for path_cost, expression in _expressions(block, path, is_one_of_several=True):
                cost = occurrence.cost + path_cost + entity_cost
                reading = finder | {"json": expression}
                occurrences.append(occurrence._replace(cost=cost, reading=reading))
    return occurrences


def _entity_cost(block: Any, path: _Path) -> float:
    """Return a cost that is higher the fewer keys the outermost JSON-LD entity on a path has.

    A page describes its main subject at more length than its site or its breadcrumbs.
    """
    nodes = (block, *(node for _, node in path))
    entity = next((node for node in nodes if _json_ld_type(node)), ())
    return max(0, 1 - len(entity) / DataPathCost.FULL_ENTITY_KEYS) * DataPathCost.SMALL_ENTITY


def occurrences_in_scripts(value: ExampleValue, area: Area) -> Iterator[Occurrence]:
    """Yield where a value occurs in a page's scripts, and in attributes that hold JSON.

    These are slow to search and often change, so they are the learner's last resort.
    """
    # JSON may escape any other character of the value.
    longest_word = max(re.findall(r"[A-Za-z0-9]+", value.text), key=len, default="")
    for element, name, text in searchable_contents(area).attributes:
        if text.startswith(('{"', "[{")) and longest_word in text:
            block = _parse_json(text, element, area)
            yield from _by_path(value, block, element, {"attribute": name}, area)
    for text, script in flight_script(area.node):
        if longest_word in text:
            yield from _in_variable(value, text, script, f"self.{FLIGHT_VARIABLE}", area)
    for script in area.find(f"script:not({JSON_LD})"):
        text = script.text
        if longest_word not in text or text.startswith(PUSH_STARTS):
            continue
        if text.lstrip()[:1] in "{[" and (block := _parse_json(text, script, area)) is not None:
            yield from _by_path(value, block, script, {}, area)
            continue
        if len(text) < _LONGEST_SCRIPT:
            names = _ASSIGNMENT.findall(text, 0, text.find(longest_word))
            names = names[-_NEAREST_VARIABLES:] + names[:1]
            if "__sveltekit" in text:
                names.append("data")
            for name in dict.fromkeys(names):
                yield from _in_variable(value, text, script, name, area)
        yield from _by_key(value, script)


def _in_variable(
    value: ExampleValue, text: str, script: Element, name: str, area: Area
) -> Iterator[Occurrence]:
    """Yield where a value occurs in the object or array that a script assigns to a variable."""
    memo, key = area.tree.memo, (read_variable, script, name)
    with suppress(InvalidValue):
        if key not in memo:
            memo[key] = read_variable(text, name)
        for block in memo[key]:
            for occurrence in _by_path(value, block, script, {"variable": name}, area):
                cost = occurrence.cost + DataPathCost.SCRIPT_VARIABLE
                yield occurrence._replace(is_found=True, cost=cost)


def _by_path(
    value: ExampleValue, block: Any, element: Element, reading: Keys, area: Area
) -> Iterator[Occurrence]:
    """Yield where a value occurs in parsed JSON, once for each JMESPath that reaches it."""
    for path, occurrence in _in_json(value, block, element, area):
        for path_cost, expression in _expressions(block, path, is_one_of_several=False):
            cost = occurrence.cost + path_cost + DataPathCost.OTHER_JSON
            keys = reading | {"json": expression}
            yield occurrence._replace(cost=cost, reading=keys, is_found=False)


def _by_key(value: ExampleValue, script: Element) -> Iterator[Occurrence]:
    """Yield where a script's code has a value after a key, as in `sku: "A1"`.

    The rule for such a place uses a regular expression, so the code need not be valid JSON.
    """
    pair = rf"""([A-Za-z_]\w{{2,40}})(["']?\s*[:=]\s*)(["']?){re.escape(value.text)}\3(?![\w.])"""
    text, start, length = script.text, -1, len(value.text)
    for _ in range(_MAX_PLACES):
        start = text.find(value.text, start + 1)
        if start < 0:
            return
        # The pattern looks at two characters after the value: a quote, and the one that follows.
        nearby = text[max(start - _LONGEST_KEY_BEFORE_VALUE, 0) : start + length + 2]
        if found := re.search(pair, nearby):
            key, between, quote = found.groups()
            capture = f"([^{quote}]+)" if quote else r"([\w.-]+)"
            keys = {"select": f"script:containsData({key})", "index": 0, "text": "raw"}
            keys["match"] = rf"\b{key}" + re.sub(r"\s+", r"\\s*", between) + quote + capture
            cost = DataPathCost.SCRIPT_PATTERN
            yield Occurrence(cost, script, keys, value.text, (0, length), {}, is_found=True)


def _parse_json(text: str, holder: Element, area: Area, *, is_json_ld: bool = False) -> Any:
    """Parse JSON, or return None if it is invalid. The result is cached for the page."""
    memo = area.tree.memo
    if (_parse_json, text) not in memo:
        memo[_parse_json, text] = None
        with suppress(InvalidValue):
            if not text.strip():
                memo[_parse_json, text] = {}
            elif is_json_ld:
                memo[_parse_json, text] = read_json_ld(text)
            else:
                memo[_parse_json, text] = read_page_json(text.strip(), holder)
    return memo[_parse_json, text]


def _in_json(
    value: ExampleValue, block: Any, element: Element, area: Area
) -> list[tuple[_Path, Occurrence]]:
    """Return the likeliest places in parsed JSON that hold a value, each with its path."""
    if (_scalars, id(block)) not in area.tree.memo:
        # The block is stored too, so that no other object can get its id.
        area.tree.memo[_scalars, id(block)] = block, []
        with suppress(PageError):  # The data has too many references to be searched.
            area.tree.memo[_scalars, id(block)] = block, list(_scalars(block))
    _, scalars = area.tree.memo[_scalars, id(block)]
    found, language = [], area.tree.language_of(element)
    longest = len(value.key) + _MAX_TEXT_AROUND_VALUE
    for path, text, folded_text in scalars:
        may_match = len(folded_text) <= longest and any(value.matches_in(folded_text))
        if may_match and (match := value.best_match(text, language, is_data=True)):
            occurrence = make_occurrence(match, 0, element, {}, text)
            found.append((path, occurrence._replace(is_found=True)))
    return sorted(found, key=lambda pair: _cost_with_depth(*pair))[:_MAX_PLACES]


def _cost_with_depth(path: _Path, occurrence: Occurrence) -> float:
    return occurrence.cost + len(path) / DataPathCost.STEPS_PER_POINT


def _scalars(block: Any) -> Iterator[tuple[_Path, str, str]]:
    """Yield each scalar in JSON data as its path, its text, and that without case and spaces."""
    pending: list[tuple[_Path, Any]] = [((), block)]
    seen = set()  # A framework's data may reach one object by many paths. The shortest is kept.
    for path, node in islice(pending, _MAX_JSON_NODES):
        if isinstance(node, dict | list) and len(path) < _MAX_JSON_DEPTH and id(node) not in seen:
            seen.add(id(node))
            members = node.items() if isinstance(node, dict) else enumerate(node)
            pending += [((*path, (key, member)), member) for key, member in members]
        elif isinstance(node, str | int | float) and path:
            text = json_text(node)
            yield path, text, fold_case_and_space(text)


def _expressions(block: Any, path: _Path, *, is_one_of_several: bool) -> list[tuple[float, str]]:
    """Return the cheapest JMESPath expressions that follow a path in JSON data, with their costs.

    `is_one_of_several` says that the expression will run on the page's other JSON blocks too.
    """
    steps: list[list[tuple[float, str]]] = []
    if is_one_of_several and (type_filter := _type_filter(block)):
        first_key, _ = path[0]
        is_common = len(path) == 1 and first_key in _KEYS_OF_ANY_BLOCK
        unfiltered = DataPathCost.COMMON_KEY_IN_ANY_BLOCK if is_common else 0.0
        steps.append([(unfiltered, ""), (DataPathCost.BLOCK_OF_TYPE, f"[@]{type_filter}")])
    for key, node in path:
        steps.append([_key_step(key)] if isinstance(key, str) else _array_steps(key, node))
    expressions = []
    for choice in islice(product(*steps), _MAX_EXPRESSIONS_TRIED):
        expression = "".join(text for _, text in choice).removeprefix(".")
        expressions.append((sum(cost for cost, _ in choice), expression))
    return sorted(expressions)[:_MAX_EXPRESSIONS_KEPT]


def _key_step(key: str) -> tuple[float, str]:
    """Return the cost and the text of the JMESPath step that reads a key of an object."""
    cost = DataPathCost.KEY
    if not _BARE_KEY.fullmatch(key.lstrip("@")) or re.search(r"\d{3}", key):
        cost += DataPathCost.DATA_AS_KEY
    written = key if _BARE_KEY.fullmatch(key) else json_text([key])[1:-1]
    return cost, f".{written}"


def _array_steps(index: int, member: Any) -> list[tuple[float, str]]:
    """Return the JMESPath steps, with costs, that reach an array member: all, by index, by type."""
    index_cost = DataPathCost.FIRST_MEMBER if index == 0 else DataPathCost.LATER_MEMBER
    # After a filter, `[]` flattens the results, but `[0]` would apply to each.
    steps = [(DataPathCost.ALL_MEMBERS, "[]"), (index_cost, f"[{index}]")]
    if type_filter := _type_filter(member):
        steps.append((DataPathCost.MEMBERS_OF_TYPE, type_filter))
    return steps


def _type_filter(node: Any) -> str:
    """Return a JMESPath filter for objects with this node's `@type`, or "" if that is not plain."""
    name = _json_ld_type(node)
    return f"[?\"@type\"=='{name}']" if isinstance(name, str) and name.isalnum() else ""


def _json_ld_type(node: Any) -> Any:
    return node.get("@type") if isinstance(node, dict) else None
