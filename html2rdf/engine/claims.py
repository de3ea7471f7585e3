"""What a page says about an IRI that no other page may contradict: a `single` value, or a slug."""

from typing import Literal, NamedTuple


class Claims(NamedTuple):
    """The values that one rule gave to some IRIs on one page. Each IRI may have only one."""

    kind: Literal["single", "slug"]
    group: str
    """Only claims of the same group are compared, such as those about one predicate."""
    rule: str
    """The rule's name in messages."""
    subjects: list[str]
    """The terms of the IRIs. Each may be followed by a space and a language, or a slug."""
    values: list[str]
    """For each subject, its value as a term, or the text from which its slug was made."""
