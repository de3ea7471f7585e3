"""Finds the page bodies that the `revisit` records of a WARC file refer to.

A crawler stores each body once. When it meets the same body again, it writes a `revisit` record
that holds only the body's hash.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from html2rdf.page import NotModified, Source
from html2rdf.sources.archives.captures import Capture, digest_in_stamp
from html2rdf.sources.notices import BodilessRevisit, Notices

SAME_URL_REVISIT = "a revisit that repeats an earlier capture"
"""The warning for a skipped WARC `revisit` record whose URL and body were both stored before."""
_BODY_ELSEWHERE = "a revisit of a body stored elsewhere"


class Revisit(NamedTuple):
    """A WARC record that says a URL returned the same body as another record, and omits the body.

    Each field means the same as the field of `Capture` with that name.
    """

    label: str
    key: str
    address: str
    record_id: str


class Revisits:
    """The `revisit` records of one WARC archive whose page bodies have not been found yet.

    To save memory, no body is kept for them. The bodies are found by reading the archive again.
    """

    def __init__(self) -> None:
        self._by_digest: dict[str, list[Revisit]] = {}
        self._is_resolving = False

    def __bool__(self) -> bool:
        return bool(self._by_digest)

    def add(self, digest: str, revisit: Revisit) -> None:
        """Remember a `revisit` record that needs the body with the hash `digest`.

        During the second reading of the archive this does nothing, since the record is known.
        """
        if not self._is_resolving:
            self._by_digest.setdefault(digest, []).append(revisit)

    def resolve(self, second_reading: Iterable[Source], notices: Notices) -> Iterator[Source]:
        """Yield a page for each `revisit` record whose body is stored under a different URL.

        `second_reading` must lazily yield the pages of the same archive again, from its start.
        """
        self._is_resolving = True
        for source in second_reading:
            if isinstance(source, Capture) and source.digest in self._by_digest:
                for revisit in self._by_digest.pop(source.digest):
                    if revisit.address == source.address:
                        notices.pass_over_capture(SAME_URL_REVISIT, revisit.address)
                    else:
                        yield source._replace(**revisit._asdict())
                if not self._by_digest:
                    return

    def report_unresolved(self, notices: Notices) -> None:
        """Pass to `notices` the `revisit` records whose bodies were not found in the archive."""
        for digest, revisits in self._by_digest.items():
            notices.revisits += [
                BodilessRevisit(revisit.label, revisit.address, digest, _BODY_ELSEWHERE)
                for revisit in revisits
            ]


def unchanged_pages(notices: Notices, stamp_of: Callable[[str], str | None]) -> Iterator[Source]:
    """Yield a page for each revisit of the body that a state's page was made from.

    All other revisits are passed over. This must run after all inputs have been read, since any
    of them may hold the page itself. `stamp_of` gives no stamp for a page that the run has read.
    """
    digests: dict[str, str | None] = {}
    for revisit in notices.revisits:
        # A page that the crawler saw with two bodies has changed, whichever the state has.
        if digests.setdefault(revisit.address, revisit.digest) != revisit.digest:
            digests[revisit.address] = None
    for label, address, _, reason in notices.revisits:
        stamp = stamp_of(address)
        if stamp and digest_in_stamp(stamp) == digests[address]:
            yield NotModified(address, stamp, label, address)
        else:
            notices.pass_over_capture(reason, address)
            if address in notices.withheld:
                notices.withheld[address] += " (give the archive that has the body too)"
