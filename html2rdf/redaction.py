"""Keeps the passwords and tokens in URLs out of messages and stored files."""

from html2rdf.lazy_regex import lazy_regex

_SECRET_NAME = lazy_regex(
    r"(?i)token|secret|passw|credential|signature|^x-(?:amz|goog)-|^expires$"
    r"|(?:^|[-_.]|api|access)(?:key|auth|sig|pass|pwd?|jwt|hmac)$"
)
"""Matches the name of a query parameter that holds a secret, or is part of a signed URL."""
_RANDOM_TEXT = lazy_regex(r"(?=[A-Za-z]*[0-9])(?=[0-9]*[A-Za-z])[A-Za-z0-9]{16}")
"""Matches 16 letters and digits in a mix, as a token has them and a word or a number does not."""


def is_secret_parameter(parameter: str) -> bool:
    """Return whether one `name=value` of a query looks like a secret, by its name or its value."""
    name, _, value = parameter.partition("=")
    return bool(_SECRET_NAME.search(name) or _RANDOM_TEXT.search(value or name))
