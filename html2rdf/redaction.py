"""Keeps the passwords and tokens in URLs out of IRIs, messages and stored files.

The patterns are compiled on first use, since most runs need none of them.
"""

import re

HIDDEN = "…"
"""The text that a message shows in place of a secret."""

_PLAIN_SECRET_NAME = "(?i)token|secret|passw|credential|signature"
_SECRET_NAME = (
    rf"{_PLAIN_SECRET_NAME}|^x-(?:amz|goog)-|^expires$"
    r"|(?:^|[-_.]|api|access)(?:key|auth|sig|pass|pwd?|jwt|hmac)$"
)
"""Matches the name of a query parameter that holds a secret, or is part of a signed URL."""
_RANDOM_TEXT = r"(?=[A-Za-z]{0,15}[0-9])(?=[0-9]{0,15}[A-Za-z])[A-Za-z0-9]{16}"
"""Matches 16 letters and digits in a mix, as a token has them and a word or a number does not."""
_SHORTEST_TOKEN = 16
_PARAMETER = r"""(?<=[?&])[^\s&#?"<>]*[^\s&#?"<>,:;']"""
"""Matches one `name=value` of a query in a sentence, without the punctuation after it."""
_LOGIN_IN_SENTENCE = r"(?<=:/)(/?)(?:[^\s/:@]*:(?![0-9]+/)\S*|[^\s/?#]+)@"
"""Matches the `user:password@` of a URL. A password may hold a `/`, if it is not like a port."""
_LOGIN_AT_START = r"^[^\s/:]+:[^\s/\\]\S*@(?=\S*: )"
"""Matches the login in `user:password@host: cannot be read`, where a URL was taken for a path."""
_LOGIN_IN_ARGUMENT = r"(?s)^([A-Za-z]*:?/+(?=[^/]*[:@]))?(?(1).*|[^/]*:.*)@"
"""Matches an argument up to the end of its login, even if the `https://` is missing or mistyped."""


def has_secret_name(parameter: str) -> bool:
    """Return whether one `name=value` of a query has a name like `token` or `api_key`."""
    return bool(re.search(_SECRET_NAME, parameter.partition("=")[0]))


def is_secret_parameter(parameter: str) -> bool:
    """Return whether one `name=value` of a query looks like a secret, by its name or its value."""
    return has_secret_name(parameter) or bool(re.search(_RANDOM_TEXT, parameter))


def is_surely_secret(parameter: str) -> bool:
    """Return whether a query parameter is a secret beyond much doubt, which `key=oats` is not."""
    name, _, value = parameter.partition("=")
    pattern = _SECRET_NAME if len(value) >= _SHORTEST_TOKEN else _PLAIN_SECRET_NAME
    return bool(value and re.search(pattern, name))


def may_be_secret(parameter: str) -> bool:
    """Return False only for a query parameter that is plainly no secret, such as `page=2`."""
    return has_secret_name(parameter) or not re.fullmatch(r"(?:[^=]*=[0-9]*)?", parameter)


def without_login(iri: str) -> str:
    """Return a valid IRI without its `user:password@`. A web URL loses a lone `user@` too."""
    if "@" not in iri:
        return iri
    return re.sub(r"(?i)^(https?://|[^/?#]+://(?=[^/?#@]*:))[^/?#]*@", r"\1", iri)


def without_tokens(iri: str) -> str:
    """Return an IRI without the parameters of its query that are surely secrets."""
    if not (query := re.match(r"([^?#]*)\?([^#]*)(.*)", iri)):
        return iri
    kept = [parameter for parameter in query[2].split("&") if not is_surely_secret(parameter)]
    return query[1] + ("?" + "&".join(kept) if kept else "") + query[3]


def redact_message(message: str) -> str:
    """Hide the logins and the named tokens of the URLs in a message, and leave all else."""
    message = re.sub(_LOGIN_AT_START, f"{HIDDEN}@", message)
    message = re.sub(_LOGIN_IN_SENTENCE, rf"\1{HIDDEN}@", message)
    return re.sub(
        _PARAMETER,
        lambda found: _hide_value(found[0]) if _is_named_token(found[0]) else found[0],
        message,
    )


def redact_queries(message: str) -> str:
    """Hide every query value in a message that may be a secret, whatever its name."""
    return re.sub(
        _PARAMETER,
        lambda found: _hide_value(found[0]) if may_be_secret(found[0]) else found[0],
        message,
    )


def redact_argument(argument: str) -> str:
    """Hide what may be secret in an argument that was not understood, such as a mistyped URL."""
    argument = re.sub(_LOGIN_IN_ARGUMENT, rf"\1{HIDDEN}@", argument)
    # Without a `=`, a `?` is more likely the wildcard of a glob.
    return redact_queries(argument) if "=" in argument else argument


def _is_named_token(parameter: str) -> bool:
    return "=" in parameter and has_secret_name(parameter)


def _hide_value(parameter: str) -> str:
    name, equals, value = parameter.partition("=")
    # A token with no name may end in the `=` that pads Base64.
    return f"{name}={HIDDEN}" if equals and value.strip("=") else HIDDEN
