"""The parts of a pipeline that say how to move through a site, as plain data."""

from typing import NamedTuple, TypeAlias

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
