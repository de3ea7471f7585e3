"""What the variables of a template were, given what it was filled to."""

import re
from urllib.parse import unquote

from html2rdf.engine.settings import Settings
from html2rdf.operations.templates import PAGE_VARIABLE, parse_template


def variables_in(filled: str, template: str, settings: Settings, *, is_iri: bool) -> dict[str, str]:
    """Nothing, if it does not fit or could be read in two ways."""
    texts, names = parse_template(template)
    prefix, colon, local = texts[0].partition(":")
    if is_iri and colon and (namespace := settings.namespace(prefix)):
        texts[0] = namespace + local
    # A relative link has been resolved since.
    start = ".*" if is_iri and texts[0] and not colon else ""
    texts[0] = texts[0].lstrip(".") if start else texts[0]
    readings = [
        re.fullmatch(start + group.join(map(re.escape, texts)), filled, re.S)
        for group in ("(.+)", "(.+?)")
    ]
    if not readings[0] or not readings[1] or readings[0].groups() != readings[1].groups():
        return {}
    values = dict(zip(names, readings[0].groups(), strict=True))
    return {
        name: value if not is_iri or "://" in value else unquote(value)
        for name, value in values.items()
        if name != PAGE_VARIABLE
    }
