"""The examples that the user gave, by name or in a table, and the pages that they are from."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.dom.text import normalize
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, UsageError, printable, quoted
from html2rdf.page import Page
from html2rdf.sources.feed_rows import Damaged
from html2rdf.sources.feeds import table_rows
from html2rdf.sources.locations import is_url

PAGE_COLUMN = "page"
MOST_EXAMPLES = 2000


class Example(NamedTuple):
    name: str
    value: str
    page: str = ""
    """As the user wrote it. Empty for any of the pages."""
    origin: str = "--example"
    """Where it was given, for a message."""


def named_examples(given: Mapping[str, object]) -> list[Example]:
    examples = []
    for name, values in given.items():
        for value in map(str, values if isinstance(values, list | tuple) else [values]):
            if not re.search(r"[^\W_]", name) or not normalize(value):
                shown = quoted(f"{name}={value}".rstrip("="))
                raise UsageError(f"--example {shown} must be NAME=VALUE, such as price=49.90")
            examples.append(_checked(Example(name, value)))
    return examples


def examples_in(path: str, encoding: str | None) -> list[Example]:
    """A table has a column `page` and one for each field. An empty cell says nothing."""
    examples: list[Example] = []
    columns: list[str] = []
    try:
        with closing(table_rows(path, [PAGE_COLUMN], encoding)) as rows:
            for row in rows:
                origin, page = f"{printable(path)}:{row.line}:", row.wanted[0].strip()
                if row.fault or not page:
                    raise UsageError(f"{origin} {row.fault or 'names no page; fill in every row'}")
                columns += [name for name in row.cells if name not in columns]
                examples += [
                    _checked(Example(name, value, page, origin))
                    for name, value in row.cells.items()
                    if name.strip().casefold() != PAGE_COLUMN and normalize(value)
                ]
                if len(examples) > MOST_EXAMPLES:
                    raise Damaged(
                        f"has over {MOST_EXAMPLES:,} values; those of a few pages will do"
                    )
    except Damaged as error:
        raise UsageError(f"{printable(path)}: {error}") from None
    if not examples:
        raise UsageError(
            f"{printable(path)}: has no values; give each field a column beside `page`"
        )
    return sorted(examples, key=lambda example: columns.index(example.name))


def locations_of(examples: Iterable[Example], folder: str) -> list[str]:
    """The pages that a table names, as inputs."""
    pages = dict.fromkeys(example.page for example in examples if example.page)
    beside = {page: os.path.join(folder, page) for page in pages}
    return [
        page if is_url(page) or not os.path.exists(path) else path for page, path in beside.items()
    ]


def names_of(page: Page, written: Sequence[str], folder: str) -> Iterator[str]:
    """The names in a table that mean this page: its address, its path, or an end of that."""
    label = page.label.replace("\\", "/")
    for name in written:
        path = name.replace("\\", "/")
        places = {os.path.abspath(os.path.join(start, path)) for start in (folder, "")}
        is_its_end = not any(map(os.path.exists, places)) and label.endswith(f"/{path}")
        if (
            name in (page.iri, page.name, page.label)
            or os.path.abspath(label) in places
            or is_its_end
        ):
            yield name


def _checked(example: Example) -> Example:
    try:
        if ":" in example.name:
            Settings({OWN_PREFIX: OWN_NAMESPACE}).expand(example.name)
    except InvalidValue:
        raise UsageError(
            f"{example.origin} {quoted(example.name)} has an unknown prefix; "
            "use a plain name, or such as schema:name"
        ) from None
    return example
