"""The parts of a pipeline that say how to move through a site, as plain data."""

from typing import Literal, NamedTuple, TypeAlias

PageValues: TypeAlias = dict[str, list[str]]
"""What a pipeline finds in a page: for each rule, one text for each value or resource.

Two pages of a list are compared by these, since their markup may differ in a clock or a token.
"""
LINKS = "follow"
"""The key in `PageValues` of the links to follow."""


class Paging(NamedTuple):
    """A pipeline's `paging`: the query parameter that selects a page of a list."""

    parameter: str
    step: int = 1
    """How much the parameter grows from one page to the next."""


SCROLL = "scroll"
"""The word that a `more` step has in place of a selector, to scroll instead of clicking."""


class BrowseStep(NamedTuple):
    """One entry of a pipeline's `browse`: something to do in the browser before a page is read."""

    verb: Literal["fill", "click", "more", "next"]
    selector: str
    dialect: str
    """The pipeline's dialect of selectors."""
    label: str
    """The step in messages, with its position: `click: .go (shop.yaml:4)`."""
    texts: tuple[str, ...] = ()
    """For `fill`: the text to type, or the options to choose."""
    limit: int | None = None
    """For `more`: how many times to load more, if the pipeline says so."""
    when_url: str | None = None
    when_select: str | None = None
