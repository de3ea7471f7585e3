"""Decides whether a text is really a link, before the text is resolved to an IRI.

Almost any text resolves as a relative link. Without this check, every record whose link is `N/A`
would get the same IRI, and these records would merge into one resource.
"""

import re
from typing import Literal

from html2rdf import iris
from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex

LinkOrigin = Literal["href", "data", "prose"]
"""The kind of place in a page where a possible link was found.

`href` is an attribute that browsers follow, `data` is any other attribute or machine-readable data,
and `prose` is text written for people.
"""

BROWSER_LINK_ATTRIBUTES = (
    "href",
    "src",
    "action",
    "formaction",
    "poster",
    "cite",
    "data",
    "xlink:href",
)
"""The HTML attributes whose values browsers treat as links."""

_MAX_CHECKED_LENGTH = 2000
"""Only this many characters of a link are checked, because backtracking is slow on long texts."""
_MAX_ID_LENGTH = 200
"""Only this many characters of a page's address are read to decide whether it is a bare id."""

_NOWHERE = lazy_regex(r"#!?$|(?:javascript|vbscript):|about:blank|(?:mailto|tel):$", re.I)
_IDLE_SCRIPT = lazy_regex(
    r"(?:[\s;/]|void[\s(]*0?\)?|return false|(?:window\.|self\.)?(?:print|close|history\.\w+)"
    r"\([-\d]*\))*+"
)
_UNFILLED_TEMPLATE = lazy_regex(r"\{\{.*\}\}|\$\{.*\}|\{%.*%\}|<[%?].*[%?]>")
_WHOLE_URL = lazy_regex(r"https?://[\w.-]{2}[^\s{<]*+")
_PLACEHOLDER = lazy_regex(
    r"(?i)\W*(?:n\W?[ad]|k\W?a|none|null|nil|nan|undefined|unknown|false|true|no|tb[acd]|0)?\W*",
)
_NOT_AVAILABLE = lazy_regex(r"(?i)(?:https?://|#)?n/a/?")
_USUAL_SCHEME = lazy_regex(
    r"(?i)[a-z][a-z0-9+.-]*://"
    r"|(?:https?|urn|mailto|tag|tel|sms|did|doi|info|geo|ark|data|file|magnet):\S",
)
_ANY_SCHEME = lazy_regex(r"(?![A-Z][a-z]+:[^\W\d]+$)[A-Za-z][A-Za-z0-9+.-]+:\S+")
_STARTS_AS_PATH = lazy_regex(r"\.{0,2}/(?:\S|$)|[#?]\w")
_FILE_NAME = lazy_regex(
    r"(?i)[^?#]*[^\s./?#]\.(?:[sx]?html?|php|aspx?|jsp|cgi|pdf|jpe?g|png|gif|svg|webp|avif|ico|"
    r"tiff?|mp[34]|webm|ogg|wav|[ct]sv|json|xml|rdf|ttl|txt|md|zip|gz|css|js|docx?|xlsx?|pptx?|"
    r"od[tsp]|epub|ics)(?:[?#]\S*)?",
)
_HOST = lazy_regex(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?=[/?#]|$)")
# Domains that are common file extensions too, such as `pl` and `md`, are left out.
_SURE_DOMAINS = "com|org|net|edu|gov|io|eu|uk|de|fr|nl|ch|at|be|dk|se|ca|au|nz|jp|br"
_SURE_HOST_PATTERN = rf"www\.|[\w.-]+(?<!\.html)\.(?:{_SURE_DOMAINS})(?:/|$)"
_SURE_HOST = lazy_regex(_SURE_HOST_PATTERN)
_MAIL_ADDRESS = lazy_regex(r"[^\s@/:]+@(?:[\w-]+\.)+\w+")
_PATH_OR_QUERY = lazy_regex(
    r"(?!(?i:\w/\w?|and/or|yes/no)$)[^\W\d_][\w.~%-]*/[\w.~%/-]*(?:[?#]\S*)?"
    r"|[\w.~%/-]*\?\w+=\S*",
)
# HTML's grammar for srcset: a URL runs to the next space, so it may hold commas.
# Group 1 is the URL, and group 2 is its size.
_SRCSET_CANDIDATE = lazy_regex(r"[\s,]*+(\S++)(?:(?<=,)|([^,]*+))")
_SRCSET_SIZES = lazy_regex(r"(?:\s+\d*\.?\d+[wxh])*\s*")

_IF_ABSENT = "if it stands for no link, list it under `missing`"
_NO_ADDRESS = "is not the address of a page; write it with https://, or leave the cell empty"
_PROSE_IS_NO_LINK = f"is not a link; read the `href` with `attribute`, or {_IF_ABSENT}"


def has_usual_scheme(iri: str) -> bool:
    """Return whether an IRI starts with `scheme://`, or with a common scheme such as `mailto:`."""
    return bool(_USUAL_SCHEME.match(iri))


def goes_nowhere(link: str) -> bool:
    """Return whether a link only makes an element clickable, as `#` and `javascript:` do."""
    # Browsers drop tabs and line breaks anywhere in a link.
    return bool(_NOWHERE.match(re.sub(r"[\t\n\r]", "", link.strip())))


def runs_script(link: str) -> bool:
    """Return whether a link is a script that may show another page, such as `javascript:go(2)`.

    `javascript:void(0)` is not, and neither is a script that only prints or goes back.
    """
    scheme, _, script = link.strip().partition(":")
    return scheme.lower() == "javascript" and not _IDLE_SCRIPT.fullmatch(script)


def check_link(text: str, origin: LinkOrigin) -> None:
    """Raise `InvalidValue` if a text is not meant as a link, such as `N/A` or `Read more`.

    The check is mildest for the value of an `href`, and strictest for text written for people.
    """
    # This runs for every link, so the cases are one flat list, with no calls to helpers.
    text = text.strip()
    if not text:
        raise InvalidValue("is blank, not a link")
    if text.startswith("data:"):
        return
    if _UNFILLED_TEMPLATE.search(text[:_MAX_CHECKED_LENGTH]):
        raise InvalidValue(
            "is a template that a script fills in; use --browser, or select the others"
        )
    # A site built from a spreadsheet may have put `N/A` into an `href`, like any other cell.
    if _NOT_AVAILABLE.fullmatch(text):
        raise InvalidValue(f"is not a link; {_IF_ABSENT}")
    if origin == "href":
        # A browser would take it for a path on this site, but its author meant another site.
        # Only the index of a saved copy of a site really links to `www.example.org/index.html`.
        start = text[:_MAX_CHECKED_LENGTH]
        is_host = _SURE_HOST.match(start) and _starts_with_host(start, "prose")
        if is_host and start.partition("/")[2] != "index.html":
            remedy = f"add one with `replace: ['^(?={_SURE_HOST_PATTERN})', 'https://']`"
            raise InvalidValue(f"is an address with no scheme; {remedy}")
        if (
            "@" in start
            and _MAIL_ADDRESS.fullmatch(start)
            and _SURE_HOST.match(start.split("@")[1])
        ):
            remedy = r"add one with `replace: ['^(?=[^:/]+@)', 'mailto:']`"
            raise InvalidValue(f"is a mail address with no scheme; {remedy}")
        return
    first_word, *other_words = text.split()
    text = text[:_MAX_CHECKED_LENGTH]
    if any(map(_USUAL_SCHEME.match, other_words)) or re.search(
        "[,;|]https?://", first_word.partition("?")[0]
    ):
        raise InvalidValue(
            r"holds a link among other text; use `match: 'https?://[^\s,;|]+'` with `all`"
        )
    if _USUAL_SCHEME.match(text) or _STARTS_AS_PATH.match(text):
        if other_words and origin == "prose" and not _FILE_NAME.fullmatch(text):
            raise InvalidValue(r"has words after its link; pick the link out with `match: '^\S+'`")
    elif _MAIL_ADDRESS.fullmatch(text) and not _FILE_NAME.fullmatch(text):
        raise InvalidValue(
            "is a mail address with no scheme; add one with `replace: ['^', 'mailto:']`"
        )
    elif _starts_with_host(text, origin):
        raise InvalidValue(
            "is an address with no scheme; add one with `replace: ['^', 'https://']`"
        )
    elif _FILE_NAME.fullmatch(text) or _ANY_SCHEME.fullmatch(text):
        return
    elif (
        other_words
        or _PLACEHOLDER.fullmatch(text)
        or (origin == "prose" and not _PATH_OR_QUERY.fullmatch(text))
    ):
        raise InvalidValue(
            _PROSE_IS_NO_LINK if origin == "prose" else f"is not a link; {_IF_ABSENT}"
        )


def is_link(text: str) -> bool:
    """Return whether a text is a link, for fields such as `license` that hold a link or words."""
    if _WHOLE_URL.fullmatch(text):
        return True
    try:
        check_link(text, "data")
    except InvalidValue:
        return False
    # A URL template is not a link. A single word is a link only if it is a slug, like `my-page`.
    is_template = re.search(r"\{[\w?+]+\}", text)
    return not is_template and bool(re.search(r"[/?#:]|\.[A-Za-z]|^[a-z0-9_-]+$", text))


def _starts_with_host(text: str, origin: LinkOrigin) -> bool:
    """Return whether a text starts with a host name and no scheme, like `example.org/about`."""
    if not (host := _HOST.match(text)) or _FILE_NAME.fullmatch(host[0]):
        return False
    # Data also holds ids and file names with dots, such as `java.util` or `font.woff`.
    certain_host = r"(?i)^www\.|\.(?:com|org|net|edu|gov)[/?#]?$|\.[a-z]{2}/$"
    return origin == "prose" or bool(re.search(certain_host, text[: host.end() + 1]))


def srcset_links(text: str) -> list[str]:
    """Return the URLs in a `srcset` value: `a.jpg 1x, b.jpg 2x` has `a.jpg` and `b.jpg`."""
    candidates = _SRCSET_CANDIDATE.finditer(text.rstrip(", \t\r\n\f"))
    return [candidate[1].rstrip(",") for candidate in candidates]


def reads_as_srcset(text: str, *, expected: bool = False) -> bool:
    """Return whether a text lists links with their sizes, as `a.jpg 1x, b.jpg 2x` does.

    If a `srcset` value is `expected`, a list of several links with no sizes counts too.
    """
    candidates = _SRCSET_CANDIDATE.finditer(text.rstrip(", \t\r\n\f"))
    sizes = [candidate[2] or "" for candidate in candidates]
    looks_like_list = any(map(str.strip, sizes)) or (expected and len(sizes) > 1)
    return looks_like_list and all(map(_SRCSET_SIZES.fullmatch, sizes))


def page_address(text: str, base: str) -> str:
    """Return the IRI of a page, given the address that someone typed into a table cell.

    The address may be a bare id such as `1042`, which is resolved against `base`.
    Raises `InvalidValue` if the text is not an address.
    """
    is_id = re.fullmatch(r"\s*[\w-]*[1-9][\w-]*\s*", text[:_MAX_ID_LENGTH])
    try:
        check_link(text, "data" if is_id else "prose")
    except InvalidValue:
        raise InvalidValue(_NO_ADDRESS) from None
    if goes_nowhere(text):
        raise InvalidValue(_NO_ADDRESS)
    return iris.without_tracking(iris.resolve(base, text))
