"""A text on its way through a pipeline. A plain tuple, since a run makes millions."""

from typing import Any, Literal, TypeAlias

Form: TypeAlias = Literal["prose", "data", "constant", "iri"]
"""Who a text was written for, which decides how a number in it is read.

`prose` is for people, and follows a locale. `data` (an attribute, a JSON string) is in machine form
unless the rule has a locale. A `constant` always is: the pipeline wrote it, or it is a number.
An `iri` is a finished name, from a template, a lookup or a function.
"""

Text: TypeAlias = tuple[str, Any, str, Form]
"""The text, its element, its raw form before cleaning, and its form."""
