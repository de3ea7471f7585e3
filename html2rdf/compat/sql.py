"""The html_query extension's functions, on a DuckDB connection."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from html2rdf.compat.queries import extract_json, query, query_all
from html2rdf.errors import PageError, UsageError, needs_extra
from html2rdf.scripts import json_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def register_duckdb(connection: "DuckDBPyConnection") -> None:
    """Add `html_query`, `html_query_all` and `html_extract_json`, for VARCHAR and BLOB."""
    with needs_extra("duckdb", "register_duckdb"):
        import duckdb  # noqa: F401
        import numpy  # noqa: F401 - DuckDB calls Python functions through it

    functions: dict[str, tuple[Callable[..., Any], str]] = {
        "html_query": (_first, "VARCHAR"),
        "html_query_all": (_all, "VARCHAR[]"),
        "html_extract_json": (_json, "JSON"),
    }
    create: Any = connection.create_function
    # Functions belong to the database, so another of its connections may have added them. A
    # failed try would abort the caller's transaction, so they are looked up first.
    listing = "SELECT function_name FROM duckdb_functions() WHERE function_name LIKE 'html%'"
    present = {name for (name,) in connection.execute(listing).fetchall()}
    for name, (function, result) in functions.items():
        if name not in present:
            create(name, _for_sql(name, function), None, result, null_handling="special")


@cache
def _for_sql(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """Cached for good: DuckDB goes on calling it after the connection that held it is gone."""

    # DuckDB has no overloads for Python functions, but lets one with no annotations take anything.
    def call(*arguments):  # type: ignore[no-untyped-def]
        html, selector, last, *extra = arguments + (None,) * (3 - len(arguments))
        if extra or not isinstance(html, str | bytes | None):
            raise UsageError(f"{name} takes a VARCHAR or BLOB, and at most two more arguments")
        try:
            return None if html is None else function(html, selector, last)
        except PageError:
            # An image among the bodies of a crawl must not stop the whole statement.
            return None

    return call


def _first(html: str | bytes, selector: str | None, extract: Any) -> str | None:
    value = query(html, ":root" if selector is None else selector, extract)
    return None if value is None else json_text(value)


def _all(html: str | bytes, selector: str | None, extract: Any) -> list[str]:
    return list(map(json_text, query_all(html, ":root" if selector is None else selector, extract)))


def _json(html: str | bytes, selector: str | None, variable: str | None) -> str:
    return json_text(extract_json(html, selector, variable))
