"""Finds, clicks and fills in the elements of a page that is open in the browser."""

from contextlib import suppress
from typing import Any, NamedTuple

from playwright import async_api as playwright

from html2rdf.dom import Element, Tree
from html2rdf.dom.dialects import selector
from html2rdf.dom.parsing import parse
from html2rdf.dom.tree import is_disabled
from html2rdf.errors import PageError, quoted
from html2rdf.page import Page
from html2rdf.sources.web.in_page import page_function

_NUMBER_ATTRIBUTE = "data-html2rdf"
_MOST_MATCHES = 100
_POINTER_MILLISECONDS = 1000
"""How long a click waits for its element to stand still and to be uncovered."""
_IS_CHECKED = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _Searched(NamedTuple):
    tree: Tree


class Control(NamedTuple):
    """An element that a step may act on, both in the browser and in our own parse of the page."""

    handle: playwright.ElementHandle
    element: Element
    is_shown: bool

    @property
    def is_usable(self) -> bool:
        """Whether a person could use the element: it is shown, and not disabled."""
        return self.is_shown and not is_disabled(self.element)

    async def click(self) -> None:
        """Click the element: with the pointer if possible, and by an event if it is covered."""
        await self.handle.evaluate(page_function("stayInTab"))
        is_reachable = False
        if self.is_shown:
            with suppress(playwright.TimeoutError):
                await self.handle.click(trial=True, timeout=_POINTER_MILLISECONDS)
                is_reachable = True
        try:
            if is_reachable:
                await self.handle.click(force=True, no_wait_after=True)
            else:
                await self.handle.dispatch_event("click")
        except playwright.Error as error:
            if not is_due_to_navigation(error):
                raise


def is_due_to_navigation(error: playwright.Error) -> bool:
    """Return whether a call failed only because the browser has just left the page."""
    return "navigat" in error.message or "context was destroyed" in error.message


async def find_controls(page: playwright.Page, text: str, dialect: str) -> list[Control]:
    """Return the matches of a selector in the page as it is now.

    The selector runs on our own parse of the page. So it means what it means in a rule, and the
    browser never sees it.
    """
    numbered = await page.evaluate_handle(page_function("numberElements"), _NUMBER_ATTRIBUTE)
    try:
        tree = Tree(parse(Page(await numbered.evaluate("page => page.html"))), page.url)
        matches: list[Any] = selector(text, dialect).find([tree.root], _Searched(tree))
        controls = []
        for element in matches[:_MOST_MATCHES]:
            number = element.attr(_NUMBER_ATTRIBUTE) if type(element) is Element else None
            if not number or not number.isdecimal():  # It is in a template or the like.
                continue
            found = await numbered.evaluate_handle("(page, n) => page.elements[n]", int(number))
            if handle := found.as_element():
                is_shown = await handle.evaluate(page_function("isShown"))
                controls.append(Control(handle, element, is_shown))
        return controls
    finally:
        await numbered.dispose()


async def fill(controls: list[Control], texts: tuple[str, ...]) -> bool:
    """Set the field, list or checkboxes that a selector has found. Return False if that fails.

    It may work later, when a script has added an option. `PageError` means that it never will.
    """
    # Sites hide a list or a checkbox behind one of their own making, so a hidden one will do.
    enabled = [control for control in controls if not is_disabled(control.element)]
    if not enabled:
        return False
    control = next((each for each in enabled if each.is_shown), enabled[0])
    if control.element.tag == "select":
        return await _choose_options(control, texts)
    if _is_checkable(control):
        return await _check(list(filter(_is_checkable, enabled)), texts)
    if len(texts) > 1:
        raise PageError("finds a field that takes one text; give `with` no list")
    if not control.is_shown:
        return False
    await control.handle.fill(texts[0])
    # The browser reports the change to the page's scripts when the field loses the focus.
    await control.handle.evaluate("field => field.blur()")
    return True


def choices_in(controls: list[Control]) -> str:
    """Return the options or checkboxes among some matches as words for a message, or ""."""
    labels = [
        *(" ".join(o.text.split()) for each in controls for o in each.element.select("option")),
        *(each.element.attr("value") or "true" for each in controls if _is_checkable(each)),
    ]
    most_shown = 10
    return ", ".join(map(quoted, labels[:most_shown])) + (", …" if labels[most_shown:] else "")


def _is_checkable(control: Control) -> bool:
    return (control.element.attr("type") or "").lower() in ("checkbox", "radio")


async def _choose_options(control: Control, texts: tuple[str, ...]) -> bool:
    """Choose the options of a `select` element by their values, or else by their texts."""
    if len(texts) > 1 and control.element.attr("multiple") is None:
        raise PageError("finds a list that takes one option; give `with` no list")
    options = control.element.select("option")
    values = [option.attr("value") for option in options]
    labels = [" ".join(option.text.split()) for option in options]
    if not all(text in values or text in labels for text in texts):
        return False
    indexes = [values.index(text) if text in values else labels.index(text) for text in texts]
    await control.handle.select_option(index=indexes, force=True)
    return True


async def _check(boxes: list[Control], texts: tuple[str, ...]) -> bool:
    """Tick the checkboxes or radio buttons with the given values, or set each to true or false."""
    values = [box.element.attr("value") for box in boxes]
    if all(text in values for text in texts):
        wanted = [value in texts for value in values]
    elif len(texts) == 1 and texts[0].lower() in _IS_CHECKED:
        wanted = [_IS_CHECKED[texts[0].lower()]] * len(boxes)
    else:
        return False
    for box, is_wanted in zip(boxes, wanted, strict=True):
        is_radio = (box.element.attr("type") or "").lower() == "radio"
        if await box.handle.is_checked() != is_wanted and (is_wanted or not is_radio):
            await box.click()
    return True
