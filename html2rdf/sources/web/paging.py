"""Counts a parameter of each listed URL up, until a page gives nothing new: the `paging` key."""

import json
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from http import HTTPStatus
from typing import TypeAlias
from urllib.parse import quote, unquote_plus

from html2rdf.dom.parsing import is_json_page
from html2rdf.errors import PageError, UsageError, quoted
from html2rdf.page import NotModified, Page, Source, Unreadable
from html2rdf.sources.navigation import LINKS, PageValues, Paging
from html2rdf.sources.notices import Notices
from html2rdf.sources.supply import Needs
from html2rdf.sources.web.api_answers import ApiAnswers
from html2rdf.sources.web.messages import GONE_STATUSES, Request
from html2rdf.sources.web.urls import Url, web_url
from html2rdf.sources.web.visits import Visit

_Hashes: TypeAlias = dict[str, list[str]]
"""`PageValues` with a short hash in place of each text."""

_STAMP_SEPARATOR = "\x1f"
"""In a stored stamp, the hashes of the page's values follow this character.

So a page that the server calls unchanged can still be compared with the other pages of its list.
"""
_HASH_BYTES = 6
_NO_SUCH_PAGE = (*GONE_STATUSES, HTTPStatus.NO_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE)
_NUMBER = re.compile("[0-9]{1,18}")


def http_part_of(stamp: str) -> str:
    """Return a stored stamp without the hashes that paging has added to it."""
    return stamp.partition(_STAMP_SEPARATOR)[0]


@dataclass
class _PagedList:
    """The progress through the pages of one listed URL."""

    first: Request
    number: str
    """The parameter's value in the latest request. It is empty if the listed URL has none."""
    seen: set[str] = field(default_factory=set)
    """The hashes of all the values so far."""
    last_rules: set[str] = field(default_factory=set)
    """The rules that had values on the latest page that gave something new."""
    held: list[Visit] = field(default_factory=list)
    """The pages since then that gave nothing new, though they did in the last good run."""
    answers: ApiAnswers = field(default_factory=ApiAnswers)
    """What the list's JSON pages have had in common."""
    has_failed: bool = False
    """Whether a page has failed, or the first was empty. Later empty pages are then no edits."""


class Pager:
    """Chooses the further pages of each listed URL, and drops those past the end of their list.

    It reads on past a failed or empty page as long as a state knows the next one. So an accident in
    the middle of a list does not make the later pages look removed.
    """

    def __init__(
        self, paging: Paging, needs: Needs, notices: Notices, is_known: Callable[[Url], object]
    ) -> None:
        """`is_known(url)` must be true if the URL gave a page in the last good run."""
        self._paging, self._needs, self._notices, self._is_known = paging, needs, notices, is_known
        self._unfinished: list[_PagedList] = []
        self._requested: dict[Url, _PagedList] = {}
        self._first_url = ""
        self._has_further_page = False

    def take_requests(self, is_new: Callable[[Url], bool]) -> list[Request]:
        """Return the request for the next page of each list that has not ended.

        A list ends at a URL for which `is_new` is false, since that URL is listed too.
        """
        # The page limit may have left some of the last requests unsent.
        requests = [replace(paged.first, url=url) for url, paged in self._requested.items()]
        lists, self._unfinished = self._unfinished, []
        for paged in lists:
            url, paged.number = self._next_page(paged)
            if is_new(url):
                self._requested[url] = paged
                requests.append(replace(paged.first, url=url))
        if not (lists or requests) and self._first_url and not self._has_further_page:
            self._notices.add("`paging` gave no further page; check its parameter", self._first_url)
            self._first_url = ""
        return requests

    def screen(self, visits: Iterable[Visit | Source]) -> Iterator[Visit | Source]:
        """Yield the finished visits of a crawl level, except those past the end of a list."""
        for visit in visits:
            if not isinstance(visit, Visit):
                yield visit
            elif visit.is_from_user:
                self._start_list(visit)
                yield visit
            elif paged := self._requested.pop(visit.request.url, None):
                yield from self._judge(paged, visit)
            else:
                yield visit

    def _start_list(self, visit: Visit) -> None:
        url = visit.request.url
        arrival = visit.final_url or visit.previous_url
        if arrival and (self._value_in(arrival) or not self._value_in(url)):
            url = arrival
        number = self._value_in(url)
        if number and not _NUMBER.fullmatch(number):
            raise UsageError(
                f"{url.text}: `paging` cannot count {quoted(number)} up; "
                "for a cursor, `follow` the link to the next page"
            )
        first = replace(visit.request, url=url, may_be_private=visit.is_private)
        paged = _PagedList(first, number)
        paged.has_failed = not self._gives_something_new(paged, visit)
        if not paged.has_failed:
            self._first_url = self._first_url or url.text
        if not paged.has_failed or self._is_known(self._next_page(paged)[0]):
            self._unfinished.append(paged)

    def _judge(self, paged: _PagedList, visit: Visit) -> list[Visit]:
        """Decide whether a list goes on after a visit, and return the visits that are its pages."""
        is_new = self._gives_something_new(paged, visit)
        # Without the parameter, a list is at page 0 or at page 1. So page 1 may be a repeat.
        may_repeat = paged.number == "1" and not self._value_in(paged.first.url)
        goes_on = is_new or may_repeat or self._is_known(self._next_page(paged)[0])
        if goes_on:
            self._unfinished.append(paged)
        if is_new is None:
            paged.has_failed = True
            if isinstance(visit.source, Unreadable) and not goes_on:
                visit.source.reason += ", so the list was read no further"
        elif not is_new:
            if visit.previous_url and not may_repeat:
                paged.held.append(visit)
            if not paged.has_failed:
                return []
        if is_new is not False:
            self._has_further_page = True
            paged.held.append(visit)
        pages, paged.held = paged.held, []
        return pages

    def _gives_something_new(self, paged: _PagedList, visit: Visit) -> bool | None:
        """Return whether a page has values that its list has not had, or None if it failed."""
        source = visit.source
        if not visit.is_from_user and self._has_left_list(paged, visit):
            if not visit.has_temporary_redirect:
                return False
            assert visit.final_url
            url, reason = visit.request.url.text, f"redirects to {visit.final_url.text}"
            visit.source, visit.final_url = Unreadable(url, reason, url, key=visit.key), None
            return None
        if not isinstance(source, Page | NotModified):
            return False if self._is_past_the_end(visit) else None
        values: PageValues = {}
        if isinstance(source, NotModified):
            stored = (self._needs.stamp_of(visit.key) or "").partition(_STAMP_SEPARATOR)[2]
            if not stored:
                return True
            hashes: _Hashes = json.loads(stored)
        else:
            try:
                values = self._values_of(source, paged.first.url)
            except PageError:
                return None  # The run reports the failure, when it reads the page itself.
            hashes = {rule: [_hash(rule, text) for text in values[rule]] for rule in values}
        source.stamp = f"{source.stamp}{_STAMP_SEPARATOR}{json.dumps(hashes)}"
        new = {each for of_rule in hashes.values() for each in of_rule} - paged.seen
        has_lost_rules = not paged.last_rules <= hashes.keys()
        if not new or (has_lost_rules and values and _only_echo(values, new, paged.number)):
            if isinstance(source, Page) and (answer := self._answer_of_other_shape(paged, source)):
                url = visit.request.url.text
                reason = f"is {quoted(answer, 80)}, unlike the earlier pages"
                visit.source = Unreadable(url, reason, url, key=visit.key)
                return None
            return False
        if isinstance(source, Page) and is_json_page(source, self._needs.accept):
            paged.answers.add(source.markup)
        paged.seen |= new
        paged.last_rules = set(hashes)
        return True

    def _answer_of_other_shape(self, paged: _PagedList, page: Page) -> str:
        """Return the text of an API's page that may be an error, or "" for the list's end."""
        markup = page.markup
        text = markup.decode(errors="replace") if isinstance(markup, bytes) else str(markup)
        return text if text.strip() and paged.answers.may_be_error(markup) else ""

    def _is_past_the_end(self, visit: Visit) -> bool:
        """Return whether a visit gave no page because the server has no more pages in the list."""
        if visit.status == HTTPStatus.BAD_REQUEST and not (
            visit.is_from_user or visit.previous_url
        ):
            # Some APIs answer so after the last page, and others at the deepest page they allow.
            self._notices.add("`paging` took HTTP 400 for a list's end", visit.request.url.text)
            return True
        return visit.status in _NO_SUCH_PAGE or bool(visit.final_url and not visit.source)

    def _has_left_list(self, paged: _PagedList, visit: Visit) -> bool:
        """Return whether a visit was redirected to something else, such as a sign-in page."""
        end = visit.final_url
        if not end or _path_of(end) == _path_of(paged.first.url):
            return False
        # A site may spell `/list?page=2` as `/list/page/2/`.
        path = _path_of(end).removeprefix(end.origin)
        return not self._value_in(end) and paged.number not in _NUMBER.findall(path)

    def _values_of(self, page: Page, first: Url) -> PageValues:
        """Return a page's values, apart from any that only tell where in the list the page is."""
        if isinstance(page.markup, bytes) and not page.markup.strip():
            return {}
        values = self._needs.values_of(replace(page, iri=first.text))
        links = (web_url(link) for link in values.pop(LINKS, ()))
        items = [
            url.as_given
            for url in links
            if url and not (_path_of(url) == _path_of(first) and self._value_in(url))
        ]
        return values | {LINKS: items} if items else values

    def _value_in(self, url: Url) -> str:
        """Return the value of the paging parameter in a URL, or "" if it has none."""
        pairs = (parameter.partition("=") for parameter in url.parameters)
        name = self._paging.parameter
        return next((value for key, _, value in pairs if unquote_plus(key) == name), "")

    def _next_page(self, paged: _PagedList) -> tuple[Url, str]:
        """Return the URL of the page after a list's latest, and its value of the parameter."""
        name = self._paging.parameter
        number = str(int(paged.number or 0) + self._paging.step).zfill(len(paged.number))
        path, _, query = paged.first.url.as_given.partition("#")[0].partition("?")
        parameters = query.split("&") if query else []
        keys = [parameter.partition("=")[0] for parameter in parameters]
        place = next((i for i, key in enumerate(keys) if unquote_plus(key) == name), None)
        if place is None:
            parameters.append(f"{quote(name)}={number}")
        else:
            parameters[place] = f"{keys[place]}={number}"
        url = web_url(f"{path}?{'&'.join(parameters)}")
        assert url
        return url, number


def _only_echo(values: PageValues, new_hashes: Container[str], number: str) -> bool:
    """Return whether each new value only repeats the page's number, as "Page 9" does."""
    return all(
        len(texts) == 1 and number in _NUMBER.findall(text) and rule != LINKS
        for rule, texts in values.items()
        for text in texts
        if _hash(rule, text) in new_hashes
    )


def _hash(rule: str, text: str) -> str:
    return blake2b(ascii((rule, text)).encode(), digest_size=_HASH_BYTES).hexdigest()


def _path_of(url: Url) -> str:
    return url.key.partition("?")[0]
