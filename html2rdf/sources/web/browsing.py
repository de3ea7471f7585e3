"""Takes the steps of a pipeline's `browse` in a browser tab, and collects the pages they show."""

import asyncio
import html
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from playwright import async_api as playwright

from html2rdf.errors import InvalidValue, PageError, quoted
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.patterns import Pattern
from html2rdf.sources.navigation import SCROLL, BrowseStep, PageValues
from html2rdf.sources.supply import Needs
from html2rdf.sources.web.controls import (
    Control,
    choices_in,
    fill,
    find_controls,
    is_due_to_navigation,
)
from html2rdf.sources.web.in_page import page_function
from html2rdf.sources.web.scope import SkippedLink
from html2rdf.sources.web.tab import POLL_SECONDS, Tab
from html2rdf.sources.web.urls import web_url
from html2rdf.sources.web.visits import Rendering

_Found = TypeVar("_Found")

PATIENCE_SECONDS = 3.0
"""How long a step waits for its element, or for its effect, unless `--wait` is longer."""
MOST_LOADS = 200
"""How many times a `more` step may load more, unless it has a `limit`."""
_LEAST_LINES_REPLACED = 4
"""A `more` step may replace fewer lines of text than this, such as "Showing 20 of 95"."""
_IF_OPTIONAL = "if some pages lack it, give the step a `when`"


class Browsing:
    """Takes the `browse` steps on one page that has loaded, and adds each result to `rendering`."""

    def __init__(
        self,
        tab: Tab,
        page: Page,
        rendering: Rendering,
        needs: Needs,
        options: Options,
        allow_seconds: Callable[[float], None],
    ) -> None:
        """`allow_seconds(n)` must start the page's timeout again, and make it n seconds longer."""
        self._tab, self._page, self._rendering = tab, page, rendering
        self._needs, self._options, self._allow_seconds = needs, options, allow_seconds
        self._patience = max(PATIENCE_SECONDS, options.wait or 0)
        self._first_url = tab.document.url

    async def run(self, is_ready: Callable[[str], bool]) -> None:
        """Take all the steps. One that fails raises `PageError`, and the pages before it stay."""
        steps = list(self._needs.browse)
        for place, step in enumerate(steps):
            if not await self._applies(step):
                continue
            if step.verb == "next":
                loaders = takewhile(lambda each: each.verb == "more", reversed(steps[:place]))
                await self._turn_pages(step, [*loaders][::-1], steps[place + 1 :], is_ready)
                return
            await self._take(step)
        self._rendering.markups.append(await self._read_page(is_ready))

    async def _applies(self, step: BrowseStep) -> bool:
        with _naming(step):
            url = self._page.iri or self._first_url.text
            if self._page.variant.startswith(("/", "!")):
                url += f"#{self._page.variant}"
            if step.when_url and not Pattern(step.when_url).search(url, set()):
                return False
            if not step.when_select:
                return True
            return bool(await find_controls(self._tab.page, step.when_select, step.dialect))

    async def _take(self, step: BrowseStep, *, may_be_absent: bool = False) -> None:
        """Take any step but the `next` that turns the pages."""
        with _naming(step):
            if step.verb == "more":
                await self._load_more(step, may_be_absent)
            elif step.verb in ("fill", "click"):
                await self._evaluate("forgetTimers")
                await (self._fill(step) if step.verb == "fill" else self._click(step))
                await self._wait_for_timers()
            else:
                raise PageError("comes after another `next`; give each a `when` of its own")

    async def _fill(self, step: BrowseStep) -> None:
        async def try_to_fill() -> bool:
            return await fill(await self._find(step), step.texts)

        self._tab.start_step()
        if not await self._wait_for(try_to_fill):
            controls = await self._require(step)
            if choices := choices_in(controls):
                wanted = " and ".join(map(quoted, step.texts))
                raise PageError(f"cannot choose {wanted}; the choices are {choices}")
            raise PageError("finds only a field that is hidden or disabled")
        await self._finish_step()

    async def _click(self, step: BrowseStep) -> None:
        if not await self._click_if_usable(step):
            await self._require(step)
            raise PageError(f"finds only an element that is hidden or disabled; {_IF_OPTIONAL}")

    async def _load_more(self, step: BrowseStep, may_be_absent: bool) -> None:
        """Click or scroll until the page stops growing."""
        growth = _Growth(self._tab.page)
        await growth.has_grown()
        for loads in range(step.limit or MOST_LOADS):
            if step.selector == SCROLL:
                self._allow_seconds(self._patience)
                self._tab.start_step()
                await self._tab.page.evaluate(page_function("scrollToEnd"))
                await self._finish_step()
            elif not await self._click_if_usable(step):
                if not (loads or may_be_absent):
                    await self._require(step)
                self._tab.check_requests()
                return
            has_grown = await self._wait_for(growth.has_grown)
            self._tab.check_requests()
            if not has_grown:
                if not (loads or may_be_absent):
                    self._tab.warn(f"{step.label} loaded nothing (if it is slow, raise --wait)")
                return
        if step.selector == SCROLL or await self._find_usable(step):
            if not step.limit:
                raise PageError(f"has loaded more {MOST_LOADS} times, with no end; set its `limit`")
            self._tab.warn(f"{step.label} stopped at its `limit`")

    async def _turn_pages(
        self,
        step: BrowseStep,
        loaders: Sequence[BrowseStep],
        later_steps: Sequence[BrowseStep],
        is_ready: Callable[[str], bool],
    ) -> None:
        """Read the page, click `next`, and repeat that until no further page comes.

        `loaders` are the `more` steps just before `next`. They have run on the first page already.
        """
        markups = self._rendering.markups
        seen: set[tuple[str, str]] = set()
        last_values: PageValues = {}
        while True:
            for each in later_steps:
                if await self._applies(each):
                    await self._take(each)
            markup = await self._read_page(is_ready)
            values = await self._values_in(markup)
            is_empty = not values or any(
                len(texts) > 1 and rule not in values for rule, texts in last_values.items()
            )
            self._rendering.empty_page = len(markups) + 1 if is_empty else 0
            if markups and _pairs(values) <= seen:
                if len(markups) == 1:
                    self._tab.warn(f"{step.label} showed nothing new (if it is slow, raise --wait)")
                return
            markups.append(markup)
            seen |= _pairs(values)
            last_values = values
            with _naming(step):
                if not await self._click_next(step, last_values, seen):
                    return
            for each in loaders:
                if await self._applies(each):
                    await self._take(each, may_be_absent=True)

    async def _click_next(
        self, step: BrowseStep, last_values: PageValues, seen: set[tuple[str, str]]
    ) -> bool:
        """Click `next`, and wait for values that are not in `seen`. False if there is no click."""
        page_count = len(self._rendering.markups)
        if page_count >= self._options.page_cap:
            self._rendering.has_more = bool(await self._find_usable(step))
            return False
        if not await self._click_if_usable(step):
            if page_count == 1:
                await self._require(step)
            return False

        async def has_arrived() -> bool:
            # A script may empty the list and change the heading well before the new items come.
            values = await self._values_in(await self._tab.snapshot())
            return not _pairs(values) <= seen and last_values.keys() <= values.keys()

        await self._wait_for(has_arrived)
        self._tab.check_requests()
        return True

    async def _click_if_usable(self, step: BrowseStep) -> bool:
        """Wait for a step's element, click it, and let the page settle. False if none is usable."""

        async def try_to_click() -> bool:
            if not (control := await self._find_usable(step)):
                return False
            self._tab.start_step()
            await control.click()
            return True

        if was_clicked := await self._wait_for(try_to_click):
            await self._finish_step()
        return bool(was_clicked)

    async def _finish_step(self) -> None:
        self._allow_seconds(self._patience)
        await asyncio.sleep(POLL_SECONDS)
        await self._tab.wait_for_requests()
        await self._tab.settle()
        self._tab.check_requests()

    async def _wait_for_timers(self) -> None:
        """Wait for the timers that a step has set, as the page may look settled until they run."""
        deadline = time.monotonic() + self._patience
        was_due = False
        while (left := deadline - time.monotonic()) > 0:
            is_due = await self._evaluate("hasTimerDue", left)
            if not (is_due or was_due):
                return
            # The page must also settle once after the last timer, which may start a request.
            was_due = bool(is_due)
            await self._finish_step()

    async def _evaluate(self, function: str, argument: object = None) -> object:
        """Call a function of `in_page.js`, again if the page is replaced during the call."""
        while True:
            try:
                return await self._tab.page.evaluate(page_function(function), argument)
            except playwright.Error as error:
                if not is_due_to_navigation(error):
                    raise
            await self._tab.settle()

    async def _wait_for(self, attempt: Callable[[], Awaitable[_Found]]) -> _Found | None:
        """Repeat an attempt until its result is true, or until it has failed for long enough."""
        self._allow_seconds(self._patience)
        deadline = time.monotonic() + self._patience
        while time.monotonic() < deadline:
            try:
                if found := await attempt():
                    return found
            except playwright.Error as error:
                # A script may replace the element, or the whole page, while it is being used.
                if not (is_due_to_navigation(error) or "not attached" in error.message):
                    raise
            await asyncio.sleep(POLL_SECONDS)
        await self._tab.wait_for_requests()
        await self._tab.settle()
        return await attempt()

    async def _find(self, step: BrowseStep) -> list[Control]:
        return await find_controls(self._tab.page, step.selector, step.dialect)

    async def _find_usable(self, step: BrowseStep) -> Control | None:
        return next((control for control in await self._find(step) if control.is_usable), None)

    async def _require(self, step: BrowseStep) -> list[Control]:
        """Return the matches of a step's selector, or raise `PageError` if there are none."""
        if controls := await self._find(step):
            return controls
        raise PageError(f"found no such element in {self._patience:g} s; {_IF_OPTIONAL}")

    async def _read_page(self, is_ready: Callable[[str], bool]) -> str:
        """Return the HTML that the tab shows, once it has settled."""
        self._allow_seconds(self._patience)
        markup = await self._tab.settle(self._options.wait or 0, is_ready)
        # The page is named by the URL that the steps began at, but its links start from here.
        here = web_url(self._tab.page.url)
        if here and here.key != self._first_url.key:
            base = web_url(str(await self._tab.page.evaluate("document.baseURI"))) or here
            tag = f'<base href="{html.escape(base.text)}"/>'
            markup = re.sub(r"<head(?:\s[^>]*)?>", lambda head: head[0] + tag, markup, count=1)
        return markup

    async def _values_in(self, markup: str) -> PageValues:
        with suppress(PageError):
            page = replace(self._page, markup=markup, media_type=None)
            return await asyncio.to_thread(self._needs.values_of, page)
        return {}


class _Growth:
    """Tells whether a page has gained content since it was last measured."""

    def __init__(self, page: playwright.Page) -> None:
        self._page = page
        self._lines: Counter[str] = Counter()
        self._most_of_each_shape: Counter[str] = Counter()
        self._most_elements = 0

    async def has_grown(self) -> bool:
        """Measure the page. Raises `PageError` if new content has taken the place of the old."""
        text, element_count = await self._page.evaluate(page_function("measure"))
        lines = Counter(filter(None, map(str.strip, text.splitlines())))
        lost, gained = (self._lines - lines).total(), (lines - self._lines).total()
        if min(lost, gained) >= _LEAST_LINES_REPLACED and lost >= gained / 2:
            raise PageError("replaces the items instead of adding to them; for a pager, use `next`")
        # Lines are compared without their digits, so that a clock or a counter is no growth.
        shapes = Counter(re.sub(r"\d+", "0", line) for line in lines.elements())
        has_grown = bool(shapes - self._most_of_each_shape) or element_count > self._most_elements
        self._lines = lines
        self._most_of_each_shape |= shapes
        self._most_elements = max(self._most_elements, element_count)
        return has_grown


def _pairs(values: PageValues) -> set[tuple[str, str]]:
    return {(rule, text) for rule, texts in values.items() for text in texts}


@contextmanager
def _naming(step: BrowseStep) -> Iterator[None]:
    """Turn any failure in the block into a `PageError` that names the step."""
    try:
        yield
    except (PageError, InvalidValue) as error:
        raise PageError(f"{step.label} {error}") from None
    except SkippedLink as skipped:
        raise PageError(f"{step.label} leads by a link {skipped.reason}") from None
