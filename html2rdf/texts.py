"""The type of a text that travels through a pipeline.

It is a plain tuple and not a class, because a run creates millions of texts.
"""

from typing import Any, Literal, TypeAlias

Form: TypeAlias = Literal["prose", "data", "constant", "iri"]
"""A label for who a text was written for, which decides how a number in the text is parsed.

- `prose` was written for people, so its numbers follow a locale: `1.234,5`.
- `data` comes from an attribute or a JSON string. Its numbers are in machine format (`1234.5`),
  unless the rule sets a locale.
- `constant` was written in the pipeline, or was a number already. It is always in machine format.
- `iri` is a finished IRI that came from a template, a lookup or a function.
"""

Text: TypeAlias = tuple[str, Any, str, Form]
"""An extracted text, as the tuple (text, source element, text before cleaning, `Form`)."""
