"""Finding the pages of the last good run that this run did not reach, but which may not be gone."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from html2rdf.options import Options
from html2rdf.page import Source, Unreadable
from html2rdf.runner.outcome import Extracted, Pending
from html2rdf.runner.state.databases import as_blob, blob_text
from html2rdf.runner.state.matching import PageMatcher
from html2rdf.runner.state.result_store import ResultStore
from html2rdf.sources.files import File

_A_FOLDER = "a folder"
"""Stands for the listing of any file. A file's folder need not be stored, as its key shows that."""


class MissingPage(NamedTuple):
    """A stored page that this run did not reach, and the reason why it is kept all the same."""

    id: int
    reason: str
    is_problem: bool = True
    """False if the reason is only a warning, because its cause is a problem of its own."""


def listing_of(source: Source) -> str:
    """Return the name of the sitemap or folder that listed a page. It is empty if none did."""
    is_in_folder = type(source) is File or hasattr(source, "archive")  # An archive has folders too.
    return _A_FOLDER if is_in_folder else getattr(source, "sitemap", "")


class MissingPages:
    """Tracks which stored pages a run has reached, and why it may have missed the others.

    - A new failure, such as a damaged archive, may hide any page. If a sitemap fails on several
      runs in a row, only the pages missing since its first failure are kept.
    - The page limit may hide any page, for as long as it stops the crawl.
    - A page, sitemap or folder that is gone or empty hides the pages that it listed, for one run.
    """

    def __init__(self, results: ResultStore, matcher: PageMatcher, options: Options) -> None:
        self._results, self._matcher, self._options = results, matcher, options
        self._was_reached = bytearray(results.last_old_id + 1)
        self._last_run = results.last_run("missing") or {"failures": [], "hidden": []}
        self._failures: dict[str, Unreadable] = {}
        """The inputs that failed in this run and may hide pages, by key."""
        self._hidden: list[int] = []
        self._dead_ends: dict[int, str] = {}
        """The stored pages whose links were not followed, each with words that say why."""
        self._without_own_links: dict[int, str] = {}
        self._listings: dict[str, array[int]] = defaultdict(lambda: array("q"))
        """The ids of the pages that each sitemap or folder lists in this run."""
        self._seen_listings: set[str] = set()
        self._new_contents: set[int] = set()
        self._folders_with_new_pages: set[str] = set()

    def mark_reached(self, id: int) -> None:
        """Record that this run has reached the stored page with this id."""
        self._was_reached[id] = True

    def was_reached(self, id: int) -> bool:
        """Return whether this run has reached the stored page with this id."""
        return bool(self._was_reached[id])

    def add_new_page(self, source: Source) -> None:
        """Record a page that has no stored row, which shows that its listing is not empty."""
        self._seen_listings.add(listing_of(source))
        if listing_of(source) == _A_FOLDER and self._results.last_old_id:
            self._folders_with_new_pages.update(_folders_of(source.key))
        if isinstance(source, Unreadable) and source.hides_pages:
            # An input that failed midway has no key, so its failure always counts as a new one.
            self._failures.setdefault(source.row.variant if source.row else source.key, source)

    def add_dead_end(self, id: int, why: str) -> None:
        """Record a stored page whose old links this run does not follow, such as one that is gone.

        `why` names the page and its fate: "https://shop.example/list/3, which is gone".
        """
        self._dead_ends[id] = why

    def add_page_without_own_links(self, id: int, label: str) -> None:
        """Record a stored page whose links were replaced by links that other pages have too."""
        self._without_own_links[id] = label

    def forget_dead_end(self, id: int) -> None:
        """Take back `add_dead_end`, for a page that the site no longer links to."""
        self._dead_ends.pop(id, None)

    def add_new_result(self, outcome: Extracted | Pending) -> None:
        """Record the result of a new page, which shows a missing page like it to have moved."""
        self._new_contents.update((hash(outcome.digest), outcome.findings.values_hash))

    def add_listed(self, listing: str, id: int) -> None:
        """Record which sitemap or folder lists a page of this run, for the next run to know."""
        self._listings[listing].append(id)

    def to_keep(self, *, hit_page_cap: bool) -> Iterator[MissingPage]:
        """Yield the stored pages to keep though they were not reached, once all pages are read."""
        missing = {id for id in self._results.old_ids if not self._was_reached[id]}
        if not missing or self._options.drop_failed:
            return
        hidden = [*self._hidden_by_failure(missing)]
        if hit_page_cap:
            reason = "was not reached within the limit of pages; raise --max-pages"
            hidden += [MissingPage(id, reason) for id in sorted(missing - set(self._hidden))]
        still_hidden = {page.id for page in hidden}
        for listing, ids in self._last_listings().items():
            self._listings[listing].extend(filter(still_hidden.__contains__, ids))
        yield from hidden
        if not self._options.force:
            unlisted = self._behind_lost_listings(missing - still_hidden)
            yield from (page for page in unlisted if not self._has_moved(page.id))

    def _behind_lost_listings(self, missing: set[int]) -> Iterator[MissingPage]:
        for page in (*self._in_lost_sitemaps(missing), *self._in_lost_folders(missing)):
            missing.discard(page.id)
            self.add_dead_end(page.id, f"{self._results.label(page.id)}, which is missing")
            yield page
        for id in self._former_listings(missing):
            label = self._without_own_links[id]
            self.add_dead_end(id, f"{label}, which lists nothing of its own now")
        yield from self._behind_dead_ends(missing)

    def _former_listings(self, missing: set[int]) -> list[int]:
        """Return the pages without own links that were the only way to several missing pages.

        A box of related items is not such a page, because a listing had those items too.
        """
        lost: dict[int, set[str]] = {}
        for id in self._without_own_links:
            rows = {link: self._matcher.row_of_link(link) for link in self._links_of(id)}
            if len(links := {link for link, row in rows.items() if row and row.id in missing}) > 1:
                lost[id] = links
        if not lost:
            return []
        wanted, reached = (
            set().union(*lost.values()),
            filter(self.was_reached, self._results.old_ids),
        )
        pages = Counter(link for id in reached for link in wanted.intersection(self._links_of(id)))
        return [id for id, links in lost.items() if sum(pages[link] == 1 for link in links) > 1]

    def _links_of(self, id: int) -> Sequence[str]:
        return self._results.result(id).links

    def _has_moved(self, id: int) -> bool:
        """Return whether a new page has the same content, or the same values, as a stored one."""
        digest, values = self._results.row(id).digest, self._results.result(id).findings.values_hash
        return any(sign in self._new_contents for sign in (hash(digest), values) if sign)

    def _hidden_by_failure(self, missing: set[int]) -> Iterator[MissingPage]:
        failures = {
            key: source
            for key, source in self._failures.items()
            if not (source.is_gone and (self._options.force or key in self._last_gone()))
        }
        if not failures:
            return
        new = [source for key, source in failures.items() if key not in self._last_run["failures"]]
        label = (new or list(failures.values()))[0].label
        self._hidden = sorted(missing if new else missing.intersection(self._last_run["hidden"]))
        reason = (
            f"pages that are missing were kept, as {label} failed; --force --drop-failed drops them"
        )
        yield from (MissingPage(id, reason, is_problem=False) for id in self._hidden)

    def _in_lost_sitemaps(self, missing: set[int]) -> Iterator[MissingPage]:
        """Yield the pages of each sitemap that lists nothing now, unless they moved to another."""
        for listing, ids in self._last_listings().items():
            is_seen = listing == _A_FOLDER or listing in self._seen_listings
            if not is_seen and missing.issuperset(ids):
                reason = f"was listed only by {listing}, which is now gone or empty"
                yield from (MissingPage(id, reason) for id in ids)

    def _in_lost_folders(self, missing: set[int]) -> Iterator[MissingPage]:
        """Yield the files of each folder that has no page left. A page's own folder is exempt."""
        files = sorted(missing.intersection(self._last_listings().get(_A_FOLDER, ())))
        keys = {id: blob_text(self._results.row(id).key) for id in files}
        sizes = Counter(folder for key in keys.values() for folder in _folders_of(key))
        lost = {
            folder
            for folder, size in sizes.items()
            if size > 1
            and folder not in self._folders_with_new_pages
            and not any(map(self.was_reached, self._results.old_ids_under(as_blob(folder))))
        }
        for id, key in keys.items():
            if folder := next(filter(lost.__contains__, _folders_of(key)), None):
                yield MissingPage(id, f"was in {folder}, which is now gone or empty")

    def _behind_dead_ends(self, missing: set[int]) -> Iterator[MissingPage]:
        """Yield the missing pages that the old links of a dead end lead to, directly or not."""
        for id, why in self._dead_ends.items():
            pending = [id]
            while pending and missing:
                for link in self._links_of(pending.pop()):
                    if (row := self._matcher.row_of_link(link)) and row.id in missing:
                        missing.remove(row.id)
                        pending.append(row.id)
                        yield MissingPage(row.id, f"was reached only through {why}")

    def _last_gone(self) -> list[str]:
        return list(self._last_run.get("gone", ()))

    def _last_listings(self) -> dict[str, list[int]]:
        return dict(self._last_run.get("listings", {}))

    def as_json(self) -> Any:
        """Return this run's failures, hidden pages and listings, for the next run to read."""
        return {
            "failures": [key for key in self._failures if key],
            "gone": [key for key, source in self._failures.items() if key and source.is_gone],
            "hidden": self._hidden,
            "listings": {name: ids.tolist() for name, ids in self._listings.items() if ids},
        }


def _folders_of(iri: str) -> Iterator[str]:
    """Yield the IRI of each folder that holds a file, the outermost first."""
    end = iri.find("/", iri.find("//") + 2)
    while end >= 0:
        yield iri[: end + 1]
        end = iri.find("/", end + 1)
