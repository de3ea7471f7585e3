"""`register_duckdb`: adding the SQL functions of the html_query extension to DuckDB."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from html2rdf.compat.queries import extract_json, query, query_all
from html2rdf.errors import PageError, UsageError, needs_extra
from html2rdf.scripts import json_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def register_duckdb(connection: "DuckDBPyConnection") -> None:
    """Add the SQL functions `html_query`, `html_query_all` and `html_extract_json` to a database.

    Each function takes its HTML as a VARCHAR or a BLOB.
    """
    with needs_extra("duckdb", "register_duckdb"):
        import duckdb  # noqa: F401
        import numpy  # noqa: F401 - DuckDB calls Python functions through it

    functions: dict[str, tuple[Callable[..., Any], str]] = {
        "html_query": (_html_query, "VARCHAR"),
        "html_query_all": (_html_query_all, "VARCHAR[]"),
        "html_extract_json": (_html_extract_json, "JSON"),
    }
    create: Any = connection.create_function
    # Functions belong to the database, so another of its connections may have added them. A
    # failed attempt would abort the caller's transaction, so they are looked up first.
    listing = "SELECT function_name FROM duckdb_functions() WHERE function_name LIKE 'html%'"
    present = {name for (name,) in connection.execute(listing).fetchall()}
    for name, (function, return_type) in functions.items():
        if name not in present:
            create(name, _wrap_for_sql(name, function), None, return_type, null_handling="special")


@cache
def _wrap_for_sql(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a query function so that DuckDB can call it with one to three arguments.

    The cache keeps each wrapper alive: DuckDB still calls it after its connection is gone.
    """

    # DuckDB has no overloads for Python functions, but lets one with no annotations take anything.
    def call(*arguments):  # type: ignore[no-untyped-def]
        # Arguments that were left out are NULL. The third is `extract` or `variable`.
        html, selector, third, *_ = (*arguments, None, None, None)
        if len(arguments) > 3 or not isinstance(html, str | bytes | None):
            raise UsageError(f"{name} takes a VARCHAR or BLOB, and at most two more arguments")
        try:
            return None if html is None else function(html, selector, third)
        except PageError:
            # An image among the bodies of a crawl must not stop the whole statement.
            return None

    return call


def _html_query(html: str | bytes, selector: str | None, extract: Any) -> str | None:
    """Return the first value that a selector finds in some HTML, as text, or None for SQL NULL."""
    value = query(html, ":root" if selector is None else selector, extract)
    return None if value is None else json_text(value)


def _html_query_all(html: str | bytes, selector: str | None, extract: Any) -> list[str]:
    """Return all the values that a selector finds in some HTML, each as text."""
    return list(map(json_text, query_all(html, ":root" if selector is None else selector, extract)))


def _html_extract_json(html: str | bytes, selector: str | None, variable: str | None) -> str:
    """Return the JSON data of a page's scripts, as the text of one JSON array."""
    return json_text(extract_json(html, selector, variable))
