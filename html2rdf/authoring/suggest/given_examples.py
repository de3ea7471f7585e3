"""Reading the user's examples from a mapping or a file, and matching them to their pages."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.dom.text import normalize
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, UsageError, printable, quoted
from html2rdf.language.term_checks import term_mistake
from html2rdf.page import Page
from html2rdf.sources.feed_rows import FeedError
from html2rdf.sources.feeds import table_rows
from html2rdf.sources.locations import is_url

_PAGE_COLUMN = "page"
_MAX_EXAMPLES = 2000


class Example(NamedTuple):
    """A value that the user wants a field to have, as in `--example price=49.90`."""

    name: str
    """The name of the field, such as `price`."""
    value: str
    page: str = ""
    """The page that has the value, as the user wrote it. An empty text means any of the pages."""
    origin: str = "--example"
    """The place where the user gave the example, such as `examples.csv:3:`, for messages."""


def examples_from_mapping(
    values_by_field: Mapping[str, object], *, checks_names: bool = True
) -> list[Example]:
    """Return the examples in a mapping of field names to single values or lists of values.

    With `checks_names`, each name must be usable as a predicate in a new pipeline.
    """
    examples = []
    for name, values in values_by_field.items():
        for value in map(str, values if isinstance(values, list | tuple) else [values]):
            if not re.search(r"[^\W_]", name) or not normalize(value):
                argument = quoted(f"{name}={value}".rstrip("="))
                raise UsageError(f"--example {argument} must be NAME=VALUE, such as price=49.90")
            examples.append(Example(name, value))
    return list(map(_check_name, examples)) if checks_names else examples


def examples_from_file(
    path: str, encoding: str | None, *, checks_names: bool = True
) -> list[Example]:
    """Return the examples in a table file, such as a CSV file, sorted by column.

    The table has a column `page`, and a column for each field. Empty cells are ignored. With
    `checks_names`, each field's name must be usable as a predicate in a new pipeline.
    """
    examples: list[Example] = []
    columns: list[str] = []
    try:
        with closing(table_rows(path, [_PAGE_COLUMN], encoding)) as rows:
            for row in rows:
                origin, page = f"{printable(path)}:{row.line}:", row.wanted[0].strip()
                if row.fault or not page:
                    raise UsageError(f"{origin} {row.fault or 'names no page; fill in every row'}")
                columns += [name for name in row.cells if name not in columns]
                examples += [
                    Example(name, value, page, origin)
                    for name, value in row.cells.items()
                    if name.strip().casefold() != _PAGE_COLUMN and normalize(value)
                ]
                if len(examples) > _MAX_EXAMPLES:
                    raise FeedError(
                        f"has over {_MAX_EXAMPLES:,} values; those of a few pages will do"
                    )
    except FeedError as error:
        raise UsageError(f"{printable(path)}: {error}") from None
    if not examples:
        raise UsageError(
            f"{printable(path)}: has no values; give each field a column beside `page`"
        )
    if checks_names:
        examples = list(map(_check_name, examples))
    return sorted(examples, key=lambda example: columns.index(example.name))


def example_locations(examples: Iterable[Example], folder: str) -> list[str]:
    """Return the URL or path of each page that the examples name, for use as inputs.

    A path is looked up first in `folder`, which is the folder of the examples file.
    """
    locations = []
    for page in dict.fromkeys(example.page for example in examples if example.page):
        path = os.path.join(folder, page)
        locations.append(path if not is_url(page) and os.path.exists(path) else page)
    return locations


def names_for_page(page: Page, names: Sequence[str], folder: str) -> Iterator[str]:
    """Yield each name from an examples file that refers to a page.

    A name may be the page's address, its path, or the end of its path. Relative paths start from
    `folder` or from the working folder.
    """
    label = page.label.replace("\\", "/")
    for name in names:
        path = name.replace("\\", "/")
        full_paths = {os.path.abspath(os.path.join(start, path)) for start in (folder, "")}
        is_path_end = not any(map(os.path.exists, full_paths)) and label.endswith(f"/{path}")
        if (
            name in (page.iri, page.name, page.label)
            or os.path.abspath(label) in full_paths
            or is_path_end
        ):
            yield name


def _check_name(example: Example) -> Example:
    """Return an example unchanged, or raise `UsageError` if its name cannot be a predicate."""
    try:
        if ":" in example.name:
            Settings({OWN_PREFIX: OWN_NAMESPACE}).expand(example.name)
    except InvalidValue:
        raise UsageError(
            f"{example.origin} {quoted(example.name)} has an unknown prefix; "
            "use a plain name, or such as schema:name"
        ) from None
    if mistake := term_mistake(example.name, "predicate", Settings()):
        raise UsageError(f"{example.origin} {mistake}")
    return example
