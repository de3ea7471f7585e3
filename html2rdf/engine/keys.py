"""The types that declare the keys of an action, and the values that each key accepts."""

from enum import Enum, auto
from typing import NamedTuple


class Shape(Enum):
    """The type of value that a key in a pipeline file accepts, such as a selector or an integer."""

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
    TIME_ZONE = auto()
    DATE_FORMAT = auto()
    LANGUAGE = auto()
    FUNCTION = auto()
    STEPS = auto()
    ALTERNATIVES = auto()


class Key(NamedTuple):
    """The declaration of one key of an action or rule: its type of value and its help text."""

    shape: Shape
    summary: str
    """The key's help text, shown in the reference, the JSON Schema and some error messages."""
    required: bool = False
    choices: tuple[str, ...] = ()
    in_rules: bool = True
    """Whether a rule may use the key. If False, only an entry under `actions` may use it."""
