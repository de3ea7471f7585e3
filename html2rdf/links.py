"""Whether a text is a link at all. Any text resolves, so `N/A` would merge all that has it."""

import re
from typing import Literal

from html2rdf import iris
from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex

Origin = Literal["href", "data", "prose"]
"""Where a text stood: in an attribute that browsers follow, in other data, or among the words."""

LINK_ATTRIBUTES = ("href", "src", "action", "formaction", "poster", "cite", "data", "xlink:href")

_NOWHERE = lazy_regex(r"#!?$|(?:javascript|vbscript):|about:blank|(?:mailto|tel):$", re.I)
_UNFILLED = lazy_regex(r"\{\{.*\}\}|\$\{.*\}|\{%.*%\}|<[%?].*[%?]>")
_WHOLE_URL = lazy_regex(r"https?://[\w.-]{2}[^\s{<]*+")
_PLACEHOLDER = lazy_regex(
    r"(?i)\W*(?:n\W?[ad]|k\W?a|none|null|nil|nan|undefined|unknown|false|true|no|tb[acd]|0)?\W*",
)
_NOT_AVAILABLE = lazy_regex(r"(?i)(?:https?://|#)?n/a/?")
_SCHEME = lazy_regex(
    r"(?i)[a-z][a-z0-9+.-]*://"
    r"|(?:https?|urn|mailto|tag|tel|sms|did|doi|info|geo|ark|data|file|magnet):\S",
)
_ANY_SCHEME = lazy_regex(r"(?![A-Z][a-z]+:[^\W\d]+$)[A-Za-z][A-Za-z0-9+.-]+:\S+")
_STARTS_AS_PATH = lazy_regex(r"\.{0,2}/(?:\S|$)|[#?]\w")
_FILE = lazy_regex(
    r"(?i)[^?#]*[^\s./?#]\.(?:[sx]?html?|php|aspx?|jsp|cgi|pdf|jpe?g|png|gif|svg|webp|avif|ico|"
    r"tiff?|mp[34]|webm|ogg|wav|[ct]sv|json|xml|rdf|ttl|txt|md|zip|gz|css|js|docx?|xlsx?|pptx?|"
    r"od[tsp]|epub|ics)(?:[?#]\S*)?",
)
_HOST = lazy_regex(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?=[/?#]|$)")
_MAIL_ADDRESS = lazy_regex(r"[^\s@/:]+@(?:[\w-]+\.)+\w+")
_PATH_OR_QUERY = lazy_regex(
    r"(?!(?i:\w/\w?|and/or|yes/no)$)[^\W\d_][\w.~%-]*/[\w.~%/-]*(?:[?#]\S*)?"
    r"|[\w.~%/-]*\?\w+=\S*",
)
# HTML's grammar for srcset: a URL runs to the next space, so it may hold commas.
_CANDIDATES = lazy_regex(r"[\s,]*+(\S++)(?:(?<=,)|([^,]*+))")
_DESCRIPTORS = lazy_regex(r"(?:\s+\d*\.?\d+[wxh])*\s*")

_IF_ABSENT = "if it stands for no link, list it under `missing`"
_NO_ADDRESS = "is not the address of a page; write it with https://, or leave the cell empty"
_WORDS = f"is not a link; read the `href` with `attribute`, or {_IF_ABSENT}"


def has_usual_scheme(iri: str) -> bool:
    return bool(_SCHEME.match(iri))


def goes_nowhere(link: str) -> bool:
    """Whether a link only makes an element clickable, as `#` and `javascript:` do."""
    # Browsers drop tabs and line breaks anywhere in a link.
    return bool(_NOWHERE.match(re.sub(r"[\t\n\r]", "", link.strip())))


def check_link(text: str, origin: Origin) -> None:
    """Raise `InvalidValue` for a text that is no link, though it would resolve."""
    text = text.strip()
    if not text:
        raise InvalidValue("is blank, not a link")
    if text.startswith("data:"):
        return
    if _UNFILLED.search(text[:2000]):
        raise InvalidValue(
            "is a template that a script fills in; use --browser, or select the others"
        )
    # A spreadsheet's placeholder, which a site may have made a link of like any other cell.
    if _NOT_AVAILABLE.fullmatch(text):
        raise InvalidValue(f"is not a link; {_IF_ABSENT}")
    if origin == "href":
        return
    first, *others = text.split()
    # The patterns below go back over their text, so a long one is judged by its start.
    text = text[:2000]
    if any(map(_SCHEME.match, others)) or re.search("[,;|]https?://", first.partition("?")[0]):
        raise InvalidValue(
            r"holds a link among other text; use `match: 'https?://[^\s,;|]+'` with `all`"
        )
    if _SCHEME.match(text) or _STARTS_AS_PATH.match(text):
        if others and origin == "prose" and not _FILE.fullmatch(text):
            raise InvalidValue(r"has words after its link; pick the link out with `match: '^\S+'`")
    elif _MAIL_ADDRESS.fullmatch(text) and not _FILE.fullmatch(text):
        raise InvalidValue(
            "is a mail address with no scheme; add one with `replace: ['^', 'mailto:']`"
        )
    elif _starts_with_host(text, origin):
        raise InvalidValue(
            "is an address with no scheme; add one with `replace: ['^', 'https://']`"
        )
    elif _FILE.fullmatch(text) or _ANY_SCHEME.fullmatch(text):
        return
    elif (
        others
        or _PLACEHOLDER.fullmatch(text)
        or (origin == "prose" and not _PATH_OR_QUERY.fullmatch(text))
    ):
        raise InvalidValue(_WORDS if origin == "prose" else f"is not a link; {_IF_ABSENT}")


def is_link(text: str) -> bool:
    """For data that may hold either a link or words, as schema.org's `license` does."""
    if _WHOLE_URL.fullmatch(text):
        return True
    try:
        check_link(text, "data")
    except InvalidValue:
        return False
    # A URL template is no link. Nor is a bare word, unless it is written as a slug.
    is_template = re.search(r"\{[\w?+]+\}", text)
    return not is_template and bool(re.search(r"[/?#:]|\.[A-Za-z]|^[a-z0-9_-]+$", text))


def _starts_with_host(text: str, origin: Origin) -> bool:
    if not (host := _HOST.match(text)) or _FILE.fullmatch(host[0]):
        return False
    # Data also holds ids and file names with dots, such as `java.util` or `font.woff`.
    clear = r"(?i)^www\.|\.(?:com|org|net|edu|gov)[/?#]?$|\.[a-z]{2}/$"
    return origin == "prose" or bool(re.search(clear, text[: host.end() + 1]))


def srcset_links(text: str) -> list[str]:
    return [found[1].rstrip(",") for found in _CANDIDATES.finditer(text.rstrip(", \t\r\n\f"))]


def reads_as_srcset(text: str, *, expected: bool = False) -> bool:
    """Whether a text gives links with their sizes, as `a.jpg 1x, b.jpg 2x` does."""
    sizes = [found[2] or "" for found in _CANDIDATES.finditer(text.rstrip(", \t\r\n\f"))]
    return (any(map(str.strip, sizes)) or (expected and len(sizes) > 1)) and all(
        map(_DESCRIPTORS.fullmatch, sizes)
    )


def page_address(text: str, base: str) -> str:
    """The IRI of a page whose address was typed into a cell. It may be an id under the base."""
    is_id = re.fullmatch(r"\s*[\w-]*[1-9][\w-]*\s*", text[:200])
    try:
        check_link(text, "data" if is_id else "prose")
    except InvalidValue:
        raise InvalidValue(_NO_ADDRESS) from None
    if goes_nowhere(text):
        raise InvalidValue(_NO_ADDRESS)
    return iris.without_session(iris.resolve(base, text))
