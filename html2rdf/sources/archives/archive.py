"""The types that the archive readers share: an archive, and a file (a member) inside one."""

import posixpath
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from typing import NamedTuple

from html2rdf.page import Accept, Page, Unreadable, too_large
from html2rdf.sources.compression import read_page
from html2rdf.sources.files import page_from_file
from html2rdf.sources.kinds import is_page_name, reason_to_warn
from html2rdf.sources.naming import iri_under
from html2rdf.sources.notices import Notices

_WACZ_METADATA = ("datapackage.json", "datapackage-digest.json")


class Archive(NamedTuple):
    """An archive file that is being read: its path, its base IRI, and the size limit of a page."""

    path: str
    base: str
    """The base IRI of the archive. The IRI of a file inside it is this base plus its path."""
    size_limit: int
    accept: Accept

    def label(self, name: str) -> str:
        """Return what messages call a file in the archive, such as `site.zip/shop/a.html`."""
        return f"{self.path}/{name}"

    def page_name(self, member_name: str, notices: Notices) -> str | None:
        """Return the normalized path of a file in the archive, or None if it is not a page file.

        `/a/../b.html` becomes `b.html`. A skipped file that may still be a page adds a warning.
        """
        name = posixpath.normpath(f"/{member_name.lstrip('/')}")[1:]
        if is_page_name(name, self.accept) and name not in _WACZ_METADATA:
            return name
        if reason_to_warn(name) and not posixpath.basename(name).startswith("."):
            reason = "like a page or an archive but not named .html, so unpack it"
            notices.pass_over("member", reason, self.label(name))
        return None

    def failed_member(self, name: str, reason: str) -> Unreadable:
        """Return the failed page that stands for a file in the archive that cannot be read."""
        return Unreadable(self.label(name), reason, key=iri_under(self.base, name))

    def link_member(self, name: str) -> Unreadable:
        """Return the failed page that stands for a symbolic or hard link in the archive."""
        return self.failed_member(name, "is a link, and links in archives are not followed")

    def oversized_member(self, name: str) -> Unreadable:
        """Return the failed page that stands for a file in the archive over the size limit."""
        return self.failed_member(name, str(too_large(self.size_limit)))


@dataclass(frozen=True, slots=True)
class Member:
    """A page file from a zip or tar archive, with its bytes held in memory."""

    archive: Archive
    name: str
    data: bytes
    size: int
    iri = None
    """Always None, so that the check for duplicate IRIs allows two members with the same name.

    The page gets its IRI, `address`, when it is loaded.
    """

    @property
    def label(self) -> str:
        """The name of the member in messages, such as `site.zip/shop/a.html`."""
        return self.archive.label(self.name)

    @property
    def address(self) -> str:
        """The IRI of the member's page: the archive's base IRI plus the member's path."""
        return iri_under(self.archive.base, self.name)

    @property
    def key(self) -> str:
        """The text that identifies this page from one run to the next, which is its IRI."""
        return self.address

    @property
    def stamp(self) -> str | None:
        """A text that changes whenever the member's content does, or None if the archive has none.

        A zip stores a checksum for each member, but a tar does not.
        """
        return None

    def content(self, size_limit: int) -> bytes:
        """Return the member's bytes as they would be on disk after unpacking the archive."""
        return self.data

    def load(self, size_limit: int) -> Page:
        """Return the member's page. Raises `PageError` if it is damaged, too big or not HTML."""
        content = self.content(size_limit)
        markup = read_page(BytesIO(content), size_limit, len(content))
        # Any archive may hold this name again, and may be read on another machine. Only the
        # content can keep the resources of such pages apart.
        variant = sha256(markup).hexdigest()
        return page_from_file(
            markup, Page(b"", self.address, name=self.name, origin=self.label, variant=variant)
        )
