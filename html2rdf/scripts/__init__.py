"""Reads data from `script` elements: JSON, JavaScript variables, and JMESPath queries on both."""

from html2rdf.scripts.blocks import read_json
from html2rdf.scripts.model import Json, json_text
from html2rdf.scripts.paths import json_path
from html2rdf.scripts.queued import queued_scripts
from html2rdf.scripts.variables import find_variable, is_stale, literals_of, read_variable

__all__ = [
    "Json",
    "find_variable",
    "is_stale",
    "json_path",
    "json_text",
    "literals_of",
    "queued_scripts",
    "read_json",
    "read_variable",
]
