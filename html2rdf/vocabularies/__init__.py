"""The terms of the built-in vocabularies and of a user's own, such as `schema:Recipe`.

`TermTable` answers every question about them. The built-in terms are data, under `data/`, where
`SOURCES.txt` credits their sources. A vocabulary's file is read when it is first needed.
"""

from html2rdf.vocabularies.definitions import Term, TermKind, ValueKind
from html2rdf.vocabularies.table import BUILT_IN_TERMS, TermTable

__all__ = ["BUILT_IN_TERMS", "Term", "TermKind", "TermTable", "ValueKind"]
