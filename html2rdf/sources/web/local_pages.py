"""Presents a local page, such as a file, to the browser as if it came from a web server.

The page is never opened as `file:`, where it could run or show any file on the machine. It gets a
web URL instead, and only the scripts and style sheets in its own folder are served there.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from html2rdf.page import Source
from html2rdf.sources.compression import read_page
from html2rdf.sources.files import File
from html2rdf.sources.web.messages import Response
from html2rdf.sources.web.urls import Url, web_url

STAND_IN_ORIGIN = "http://html2rdf.invalid"
"""The made-up origin at which the browser sees a local page that has no web URL of its own."""
_SERVED_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}


class LocalPage:
    """The URL at which the browser sees a local page, and the files that the page may load."""

    def __init__(
        self, source: Source, iri: str | None, trusted_origins: frozenset[str], size_limit: int
    ) -> None:
        self.trusted_origins = trusted_origins
        """The origins that the page's scripts may contact even at a private network address."""
        self._size_limit = size_limit
        address = iri or ""
        self._is_file_uri = address.startswith("file:///")
        if self._is_file_uri:
            address = STAND_IN_ORIGIN + address.removeprefix("file://")
        name = source.name if isinstance(source, File) else ""
        self.url = (
            web_url(address)
            or web_url(f"{STAND_IN_ORIGIN}/{name}")
            or Url(f"{STAND_IN_ORIGIN}/", STAND_IN_ORIGIN)
        )
        self._folder = None
        self._folder_url = ""
        if isinstance(source, File):
            # Go up from the file to the root folder of the inputs, both on disk and in the URL.
            depth = name.count("/")
            self._folder = Path(os.path.abspath(source.path)).parents[depth].resolve()
            self._folder_url = self.url.key.rsplit("/", depth + 1)[0] + "/"

    def read_asset(self, url: Url, types: Mapping[str, str] = _SERVED_TYPES) -> Response | None:
        """Return the script or style sheet that a URL names in the input's folder, as a response.

        `types` has the media type for each extension that may be read.
        Returns None for any other URL, and for a file that is hidden or outside the folder.
        """
        address = url.key.partition("?")[0]
        if self._folder is None or not address.startswith(self._folder_url):
            return None
        try:
            name = unquote(address.removeprefix(self._folder_url), errors="surrogateescape")
            path = (self._folder / name).resolve()
            # `relative_to` raises `ValueError` for a path that has left the folder.
            is_hidden = any(part.startswith(".") for part in path.relative_to(self._folder).parts)
            # Chrome saves a script as `name.js.download`.
            extension = Path(path.name.lower().removesuffix(".download")).suffix
            media_type = types.get(extension)
            if is_hidden or not media_type or not path.is_file():
                return None
            with path.open("rb") as file:
                body = read_page(file, self._size_limit)
        except (OSError, ValueError, RuntimeError):
            return None
        return Response(url, 200, {"content-type": media_type}, body, is_private=False)

    def restore_links(self, markup: str) -> str:
        """Remove the made-up origin `http://html2rdf.invalid` from links that scripts have written.

        If the page has a `file:` IRI, those links become `file:` links, and otherwise relative.
        """
        return markup.replace(STAND_IN_ORIGIN, "file://" if self._is_file_uri else "")
