"""The version of html2rdf. It is part of every fingerprint, so raise it with each release."""

__version__ = "0.3.0"
