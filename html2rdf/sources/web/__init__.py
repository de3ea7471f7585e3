"""Fetches pages from the live web, crawls their links, and renders them in a browser.

This file itself imports no optional dependency, so that any module can use its constants.
"""

from html2rdf.version import __version__

PRODUCT = "html2rdf"
"""The name of this crawler, as a site writes it after `User-agent:` in its robots.txt."""
USER_AGENT = f"{PRODUCT}/{__version__}"
"""The default value of the `User-Agent` header in HTTP requests."""
