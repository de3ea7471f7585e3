"""The style sheets, images and fonts of a page, which the browser gets only through the studio.

Each link of a page is replaced by an address at the studio, so the browser can ask for nothing that
the page did not link to. Where the file then comes from is decided in `asset_sources`.
"""

import hmac
import re
import secrets
from typing import NamedTuple

from html2rdf.errors import PageError
from html2rdf.studio.asset_sources import Asset, AssetSource, join_url

_CSS_LINK = re.compile(
    r"""url\(\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'()]++))\s*+\)"""
    r"""|(?<=@import)\s*+(?:"([^"]*+)"|'([^']*+)')""",
    re.I,
)
_SERVED_TYPES = re.compile(r"text/css|(?:image|font)/[\w.+-]+", re.ASCII)
_ID_DIGITS = 32


class Assets:
    """The files that the drawn pages link to, by ids that nobody else can guess."""

    def __init__(self) -> None:
        self.address = ""
        """The URL under which the studio's server answers with these files."""
        self._secret = secrets.token_bytes()
        self._links: dict[str, tuple[AssetSource, str]] = {}

    def address_of(self, source: AssetSource, url: str) -> str:
        """Return the address at which the browser can get the file at `url` from a source."""
        content = f"{source.key} {url}".encode("utf-8", "backslashreplace")
        asset_id = hmac.digest(self._secret, content, "sha256").hex()[:_ID_DIGITS]
        self._links[asset_id] = source, url
        return self.address + asset_id

    def read(self, asset_id: str) -> Asset | None:
        """Return the file with an id, or None if there is none or it may not be read."""
        if asset_id not in self._links:
            return None
        source, url = self._links[asset_id]
        try:
            asset = source.read(url)
        except PageError:
            return None
        if asset is None:
            return None
        if asset.media_type == "text/css":
            css = AssetLinks(self, source, asset.url).in_css(asset.text())
            return Asset(asset.url, "text/css", css.encode("utf-8", "replace"))
        if _SERVED_TYPES.fullmatch(asset.media_type):
            return asset
        # A browser recognises most images and fonts by their bytes.
        return asset._replace(media_type="application/octet-stream")


class AssetLinks(NamedTuple):
    """Replaces the links of one page or style sheet, whose own URL is `base`."""

    assets: Assets
    source: AssetSource
    base: str

    def address_of(self, link: str) -> str | None:
        """Return the address at the studio for a link, or None if the link leads to no file."""
        url, hash_sign, fragment = join_url(self.base, link).partition("#")
        if not (link.strip() and self.source.may_have(url)):
            return None
        safe_fragment = re.sub(r"[^\w.-]", "", fragment)
        return self.assets.address_of(self.source, url) + hash_sign + safe_fragment

    def in_css(self, css: str) -> str:
        """Return a style sheet whose links lead to the studio.

        A link in a form that is not recognised here is blocked by the frame's content policy.
        """

        def replace_link(match: re.Match[str]) -> str:
            link = next(group for group in match.groups() if group is not None)
            if link.lstrip().lower().startswith(("data:", "#")):
                return match[0]
            return f' url("{self.address_of(link) or "data:,"}")'

        return _CSS_LINK.sub(replace_link, css)
