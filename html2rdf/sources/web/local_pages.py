"""A page that is not from the web, as a browser sees it.

It is never opened as `file:`, where a page can run or show any file. It has a web address, and
only the scripts and style sheets of its own folder are served there.
"""

import os
from pathlib import Path
from urllib.parse import unquote

from html2rdf.page import Source
from html2rdf.sources.compression import read_page
from html2rdf.sources.files import File
from html2rdf.sources.web.messages import Response
from html2rdf.sources.web.urls import Url, web_url

ORIGIN = "http://html2rdf.invalid"
_SERVED = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}


class LocalPage:
    def __init__(
        self, source: Source, iri: str | None, named: frozenset[str], size_limit: int
    ) -> None:
        self.named = named
        """The origins that its scripts may reach even at a private address."""
        self._size_limit = size_limit
        self._is_file_uri = bool(iri and iri.startswith("file:///"))
        address = ORIGIN + iri[len("file://") :] if iri and self._is_file_uri else iri
        stand_in = f"{ORIGIN}/{source.name if isinstance(source, File) else ''}"
        self.url = web_url(address or "") or web_url(stand_in) or Url(f"{ORIGIN}/", ORIGIN)
        self._folder, self._folder_url = None, ""
        if isinstance(source, File):
            self._folder = (
                Path(os.path.abspath(source.path)).parents[source.name.count("/")].resolve()
            )
            self._folder_url = self.url.key.rsplit("/", source.name.count("/") + 1)[0] + "/"

    def asset(self, url: Url) -> Response | None:
        """The script or style sheet that a URL names, if it lies in the input's folder."""
        address = url.key.partition("?")[0]
        if self._folder is None or not address.startswith(self._folder_url):
            return None
        try:
            name = unquote(address.removeprefix(self._folder_url), errors="surrogateescape")
            path = (self._folder / name).resolve()
            is_hidden = any(part[0] == "." for part in path.relative_to(self._folder).parts)
            # Chrome saves a script as `name.js.download`.
            media_type = _SERVED.get(Path(path.name.lower().removesuffix(".download")).suffix)
            if is_hidden or not media_type or not path.is_file():
                return None
            with path.open("rb") as file:
                body = read_page(file, self._size_limit)
        except (OSError, ValueError, RuntimeError):
            return None
        return Response(url, 200, {"content-type": media_type}, body, is_private=False)

    def with_true_links(self, markup: str) -> str:
        """A script may have written links that start with the stand-in origin."""
        return markup.replace(ORIGIN, "file://" if self._is_file_uri else "")
