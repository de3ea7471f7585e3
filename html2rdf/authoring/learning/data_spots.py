"""The places in a page's data that hold a value: JSON-LD, other JSON, and scripts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.occurrences import Occurrence, contents_of, spot_at
from html2rdf.authoring.learning.wanted import Wanted, folded
from html2rdf.dom import Element
from html2rdf.embedded import JSON_LD
from html2rdf.embedded.blocks import json_ld_blocks
from html2rdf.errors import InvalidValue
from html2rdf.scripts import json_text, read_json, read_variable

_MOST_PLACES = 12
_LONGEST_SCRIPT = 500_000
_ASSIGNMENT = re.compile(r"(?<![\w$.])([A-Za-z_$][\w$.]{2,60})\s*=\s*[{\[]")
_BARE_KEY = re.compile(r"[A-Za-z_]\w*", re.ASCII)

_Path = tuple[tuple[Any, Any], ...]
"""Each step's key or index, with what it leads to."""


def spots_in_json_ld(value: Wanted, area: Area) -> list[Occurrence]:
    if (json_ld_blocks, area.node) not in area.tree.memo:
        area.tree.memo[json_ld_blocks, area.node] = [
            (script, _parsed(text, area, entities=True))
            for text, script in json_ld_blocks(area.node)
        ]
    blocks = area.tree.memo[json_ld_blocks, area.node]
    has_broken = any(block is None for _, block in blocks)
    spots = []
    for script, block in blocks:
        for path, spot in _in_json(value, block, script, area):
            # A rule reads every block, and one that is not JSON would be a problem on each page.
            key = next((key for key, _ in reversed(path) if isinstance(key, str)), "")
            finder = {"select": f"{JSON_LD}:containsData({key})"} if has_broken else {}
            if finder and not _BARE_KEY.fullmatch(key):
                continue
            # The page's subject is described at more length than its site or its breadcrumbs.
            entity = next((node for node in (block, *(n for _, n in path)) if _type_of(node)), ())
            aside = max(0, 1 - len(entity) / 16) * 0.8
            for cost, expression in _expressions(block, path, is_one_of_several=True):
                reading = finder | {"json": expression}
                spots.append(spot._replace(cost=spot.cost + cost + aside, reading=reading))
    return spots


def spots_in_scripts(value: Wanted, area: Area) -> Iterator[Occurrence]:
    """JSON in scripts and attributes. It is slow to search and less stable, so it comes last."""
    probe = max(re.findall(r"[A-Za-z0-9]+", value.text), key=len, default="")
    for element, name, text in contents_of(area).attributes:
        if text[:2] in ('{"', "[{") and probe in text:
            block = _parsed(text, area)
            yield from _by_path(value, block, element, {"attribute": name}, area)
    for script in area.find(f"script:not({JSON_LD})"):
        text = script.text
        if probe not in text:
            continue
        if text.lstrip()[:1] in "{[" and (block := _parsed(text, area)) is not None:
            yield from _by_path(value, block, script, {}, area)
            continue
        names = (
            _ASSIGNMENT.findall(text, 0, text.find(probe)) if len(text) < _LONGEST_SCRIPT else []
        )
        for name in dict.fromkeys(names[-2:] + names[:1]):
            with suppress(InvalidValue):
                for block in read_variable(text, name):
                    for spot in _by_path(value, block, script, {"variable": name}, area):
                        yield spot._replace(is_found=True, cost=spot.cost + 1)
        yield from _by_key(value, script, area)


def _by_path(
    value: Wanted, block: Any, element: Element, reading: Keys, area: Area
) -> Iterator[Occurrence]:
    for path, spot in _in_json(value, block, element, area):
        for cost, expression in _expressions(block, path, is_one_of_several=False):
            keys = reading | {"json": expression}
            yield spot._replace(cost=spot.cost + cost + 1.5, reading=keys, is_found=False)


def _by_key(value: Wanted, script: Element, area: Area) -> Iterator[Occurrence]:
    """Code that is no literal may still have `sku: "A1"` in it."""
    pair = rf"""([A-Za-z_]\w{{2,40}})(["']?\s*[:=]\s*)(["']?){re.escape(value.text)}\3(?![\w.])"""
    text, start = script.text, -1
    for _ in range(_MOST_PLACES):
        if (start := text.find(value.text, start + 1)) < 0:
            return
        if found := re.search(pair, text[max(start - 60, 0) : start + len(value.text) + 2]):
            key, between, quote = found.groups()
            rest = f"([^{quote}]+)" if quote else r"([\w.-]+)"
            keys = {"select": f"script:containsData({key})", "index": 0, "text": "raw"}
            keys["match"] = rf"\b{key}" + re.sub(r"\s+", r"\\s*", between) + quote + rest
            yield Occurrence(5.5, script, keys, value.text, (0, len(value.text)), {}, is_found=True)


def _parsed(text: str, area: Area, *, entities: bool = False) -> Any:
    if (_parsed, text) not in area.tree.memo:
        area.tree.memo[_parsed, text] = None
        with suppress(InvalidValue):
            area.tree.memo[_parsed, text] = read_json(text, entities) if text.strip() else {}
    return area.tree.memo[_parsed, text]


def _in_json(
    value: Wanted, block: Any, element: Element, area: Area
) -> list[tuple[_Path, Occurrence]]:
    if (_scalars, id(block)) not in area.tree.memo:
        area.tree.memo[_scalars, id(block)] = block, list(_scalars(block))
    found, language = [], area.tree.language_of(element)
    for path, text, key in area.tree.memo[_scalars, id(block)][1]:
        is_near = len(key) <= len(value.key) + 100 and any(value.matches_in(key))
        if is_near and (place := value.place_in(text, language, is_data=True)):
            found.append((path, spot_at(place, 0, element, {}, text)._replace(is_found=True)))
    return sorted(found, key=lambda pair: pair[1].cost + len(pair[0]) / 10)[:_MOST_PLACES]


def _scalars(block: Any) -> Iterator[tuple[_Path, str, str]]:
    pending: list[tuple[_Path, Any]] = [((), block)]
    for path, node in islice(pending, 50_000):
        if isinstance(node, dict | list) and len(path) < 12:
            members = node.items() if isinstance(node, dict) else enumerate(node)
            pending += [((*path, member), member[1]) for member in members]
        elif isinstance(node, str | int | float) and path:
            yield path, (text := json_text(node)), folded(text)


def _expressions(block: Any, path: _Path, *, is_one_of_several: bool) -> list[tuple[float, str]]:
    """Paths to a value. A member of an array is taken with all the others, by type, or by place."""
    steps: list[list[tuple[float, str]]] = []
    if is_one_of_several and (by_type := _filter_for(block)):
        # A key such as `name` may be in any block.
        is_common = len(path) == 1 and path[0][0] in ("name", "url", "description", "image")
        steps.append([(0.6 * is_common, ""), (0.3, f"[@]{by_type}")])
    for key, node in path:
        if isinstance(key, str):
            is_data = not _BARE_KEY.fullmatch(key.lstrip("@")) or bool(re.search(r"\d{3}", key))
            steps.append(
                [
                    (
                        0.1 + 3 * is_data,
                        f".{key if _BARE_KEY.fullmatch(key) else json_text([key])[1:-1]}",
                    )
                ]
            )
            continue
        choices = [(0.2, "[]"), (0.8 if key == 0 else 3.5, f"[{key}]")]
        by_type = _filter_for(node)
        steps.append(choices + [(0.15, by_type)] * bool(by_type))
    found = []
    for choice in islice(product(*steps), 200):
        expression = "".join(text for _, text in choice).removeprefix(".")
        # After a filter, `[]` flattens the results, but `[0]` would apply to each.
        found.append((sum(cost for cost, _ in choice), expression))
    return sorted(found)[:5]


def _filter_for(node: Any) -> str:
    name = _type_of(node)
    return f"[?\"@type\"=='{name}']" if isinstance(name, str) and name.isalnum() else ""


def _type_of(node: Any) -> Any:
    return node.get("@type") if isinstance(node, dict) else None
