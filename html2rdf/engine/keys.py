"""The keys of actions, and what their values may be."""

from enum import Enum, auto
from typing import NamedTuple


class Shape(Enum):
    """What a key's value may be."""

    TEXT = auto()
    TEXTS = auto()
    ANY_TEXT = auto()
    BOOLEAN = auto()
    INTEGER = auto()
    LENGTH = auto()
    CHOICE = auto()
    NAME = auto()
    ATTRIBUTE = auto()
    VARIABLE = auto()
    SELECTOR = auto()
    ELEMENT_SELECTOR = auto()
    XPATH = auto()
    JMESPATH = auto()
    PATTERN = auto()
    TEMPLATE = auto()
    IRI_TEMPLATE = auto()
    SLICE = auto()
    PART = auto()
    REPLACEMENTS = auto()
    TEXT_MAP = auto()
    COLUMN = auto()
    DATATYPE = auto()
    LOCALE = auto()
    DATE_FORMAT = auto()
    LANGUAGE = auto()
    FUNCTION = auto()
    STEPS = auto()
    ALTERNATIVES = auto()


class Key(NamedTuple):
    shape: Shape
    summary: str
    required: bool = False
    choices: tuple[str, ...] = ()
    in_rules: bool = True
    """False for a key that only an action can be given."""
