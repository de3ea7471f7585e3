"""What the kinds of archive share."""

import posixpath
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from typing import NamedTuple

from html2rdf.page import Page, Unreadable, too_large
from html2rdf.sources.compression import read_page
from html2rdf.sources.files import page_of
from html2rdf.sources.kinds import PAGE_NAME, why_passed_over
from html2rdf.sources.naming import iri_under
from html2rdf.sources.notices import Notices


class Archive(NamedTuple):
    path: str
    base: str
    """The IRI of the folder that its members would unpack to."""
    size_limit: int

    def label(self, name: str) -> str:
        return f"{self.path}/{name}"

    def page_name(self, member_name: str, notices: Notices) -> str | None:
        """The path that a member would unpack to, if that is a page's."""
        name = posixpath.normpath(f"/{member_name.lstrip('/')}")[1:]
        if PAGE_NAME.search(name):
            return name
        if why_passed_over(name) and not posixpath.basename(name).startswith("."):
            reason = "like a page or an archive but not named .html, so unpack it"
            notices.pass_over("member", reason, self.label(name))
        return None

    def unreadable(self, name: str, reason: str) -> Unreadable:
        return Unreadable(self.label(name), reason, key=iri_under(self.base, name))

    def link(self, name: str) -> Unreadable:
        return self.unreadable(name, "is a link, and links in archives are not followed")

    def oversized(self, name: str) -> Unreadable:
        return self.unreadable(name, str(too_large(self.size_limit)))


@dataclass(frozen=True, slots=True)
class Member:
    """A file in a zip or tar."""

    archive: Archive
    name: str
    data: bytes
    size: int
    iri = None
    """Members may share one, so none is claimed before the page is read."""

    @property
    def label(self) -> str:
        return self.archive.label(self.name)

    @property
    def address(self) -> str:
        return iri_under(self.archive.base, self.name)

    @property
    def key(self) -> str:
        return self.address

    @property
    def stamp(self) -> str | None:
        return None

    def content(self, size_limit: int) -> bytes:
        return self.data

    def load(self, size_limit: int) -> Page:
        content = self.content(size_limit)
        markup = read_page(BytesIO(content), size_limit, len(content))
        # Any archive may hold this name again, and may be read on another machine.
        variant = sha256(markup).hexdigest()
        return page_of(
            markup, Page(b"", self.address, name=self.name, origin=self.label, variant=variant)
        )
