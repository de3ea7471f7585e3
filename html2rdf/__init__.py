"""Typed, linked RDF from HTML pages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from html2rdf.errors import Html2RdfError, PipelineError, Problem, UsageError
from html2rdf.version import __version__

if TYPE_CHECKING:
    from html2rdf.api import Pipeline, load
    from html2rdf.authoring.repair import repair
    from html2rdf.authoring.suggest import suggest
    from html2rdf.compat.element_maps import load_html, load_html_text
    from html2rdf.compat.queries import extract_json, query, query_all
    from html2rdf.compat.sql import register_duckdb
    from html2rdf.graphs.comparing import diff
    from html2rdf.graphs.describing import describe
    from html2rdf.graphs.tabulating import tables
    from html2rdf.page import Page
    from html2rdf.report import ProblemsError, Report, RunError

__all__ = [
    "Html2RdfError",
    "Page",
    "Pipeline",
    "PipelineError",
    "Problem",
    "ProblemsError",
    "Report",
    "RunError",
    "UsageError",
    "__version__",
    "describe",
    "diff",
    "extract_json",
    "load",
    "load_html",
    "load_html_text",
    "query",
    "query_all",
    "register_duckdb",
    "repair",
    "suggest",
    "tables",
]

# Imported on first use, so that a program pays only for the parts that it calls.
_HOMES = {
    "Page": "page",
    "Pipeline": "api",
    "ProblemsError": "report",
    "Report": "report",
    "RunError": "report",
    "describe": "graphs.describing",
    "diff": "graphs.comparing",
    "extract_json": "compat.queries",
    "load": "api",
    "load_html": "compat.element_maps",
    "load_html_text": "compat.element_maps",
    "query": "compat.queries",
    "query_all": "compat.queries",
    "register_duckdb": "compat.sql",
    "repair": "authoring.repair",
    "suggest": "authoring.suggest",
    "tables": "graphs.tabulating",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
