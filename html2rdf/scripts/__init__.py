"""Reads data from `script` elements: JSON, JavaScript variables, and JMESPath queries on both."""

from html2rdf.scripts.blocks import read_json, read_json_ld
from html2rdf.scripts.frameworks import json_in_string, read_page_json
from html2rdf.scripts.model import Json, json_text
from html2rdf.scripts.paths import json_path
from html2rdf.scripts.variables import (
    find_variable,
    is_flight_variable,
    is_stale,
    literals_of,
    read_variable,
)

__all__ = [
    "Json",
    "find_variable",
    "is_flight_variable",
    "is_stale",
    "json_in_string",
    "json_path",
    "json_text",
    "literals_of",
    "read_json",
    "read_json_ld",
    "read_page_json",
    "read_variable",
]
