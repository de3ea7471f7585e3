"""Pages from the live web. This file imports no extra, so that any module can use it."""

from html2rdf.version import __version__

PRODUCT = "html2rdf"
"""The name that robots.txt knows us by."""
USER_AGENT = f"{PRODUCT}/{__version__}"
