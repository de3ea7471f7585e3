"""Checking, encoding and resolving IRIs (RFC 3986 and 3987)."""

import re
from collections.abc import Callable
from functools import cache
from urllib.parse import quote

from html2rdf.errors import Misfit

_PARTS = re.compile(
    r"(?:([A-Za-z][A-Za-z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(\?[^#]*)?(#.*)?", re.S
)
_AUTHORITY = re.compile(r"(?:[^@\[\]]*@)?(?:\[([0-9A-Fa-f:.]+)\]|[^@:\[\]]*)(?::[0-9]*)?")
# Every character here is allowed anywhere in a path or a query.
_PLAIN = re.compile(r"[A-Za-z0-9_~!$&'()*+,;=:@/?.-]*").fullmatch
_UNSAFE = re.compile(r"[^A-Za-z0-9_~!$&'()*+,;=:@/?.%-]|%(?![0-9A-Fa-f]{2})")
_UNSAFE_IN_SEGMENT = re.compile(r"[^A-Za-z0-9_~.-]")
_UNSAFE_IN_PATH = re.compile(r"[^A-Za-z0-9_~!$&'()*+,;=:@/.-]")
_SPACE = "".join(map(chr, range(33))) + "\xa0"


def is_absolute(text: str) -> bool:
    """Whether a text is a whole, valid IRI as it stands."""
    try:
        return resolve("", text, tidy=False) == text
    except Misfit:
        return False


def encode_segment(text: str) -> str:
    """Percent-encode a text so that it is data, not syntax, anywhere in an IRI."""
    return _UNSAFE_IN_SEGMENT.sub(_percent, text)


def encode_path(path: str) -> str:
    """Percent-encode a relative file name. Its slashes stay."""
    return _UNSAFE_IN_PATH.sub(_percent, path)


def resolve(base: str, link: str, *, tidy: bool = True) -> str:
    """Make a link absolute, and encode what an IRI forbids.

    `urljoin` would not do: it merges the slashes of `/web/2020/https://…` and ignores `urn:`.
    `tidy` reads the link as browsers do, trimmed and without dot segments.
    """
    if tidy:
        link = link.strip(_SPACE).replace("\n", "").replace("\r", "").replace("\t", "")
    scheme, authority, path, query, fragment = _split(link)
    if tidy and "\\" in f"{authority}{path}" and (scheme or base).lower().startswith("http"):
        head = link.removesuffix(query + fragment).replace("\\", "/")
        scheme, authority, path = _split(head)[:3]
    if scheme is None:
        scheme, base_authority, base_path, base_query, _ = _split(base)
        if scheme is None or (base_authority is None and base_path[:1] != "/" and path):
            raise Misfit("is a relative link, and the page has no address; give one with --base")
        if authority is None:
            authority = base_authority
            if not path:
                path, query = base_path, query or base_query
            elif path[0] != "/":
                path = (base_path[: base_path.rfind("/") + 1] or "/") + path
    if tidy and "/." in path and path[0] == "/":
        path = _without_dot_segments(path)
    host = "" if authority is None else f"//{_encode_authority(authority)}"
    if not host and path.startswith("//"):
        raise Misfit("is not a valid IRI")
    tail = fragment and "#" + _UNSAFE.sub(_percent, fragment[1:])
    return f"{scheme}:{host}{_UNSAFE.sub(_percent, path + query)}{tail}"


def resolver(base: str) -> Callable[[str], str]:
    """`resolve` for one base, with a short cut for the common plain link from the root."""
    scheme, authority, *_ = _split(base)
    origin = f"{scheme}://{authority}" if authority else None

    def resolve_link(link: str) -> str:
        if origin and link[:1] == "/" and link[1:2] != "/" and "/." not in link and _PLAIN(link):
            return origin + link
        return resolve(base, link)

    return resolve_link


def _split(text: str) -> tuple[str | None, str | None, str, str, str]:
    parts = _PARTS.match(text)
    assert parts
    return parts[1], parts[2], parts[3], parts[4] or "", parts[5] or ""


def _without_dot_segments(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)


def _encode_authority(authority: str) -> str:
    parts = _AUTHORITY.fullmatch(authority)
    if not parts or " " in authority or (parts[1] and not _is_ipv6(parts[1])):
        raise Misfit("is not a valid IRI: its host or port is malformed")
    return _UNSAFE.sub(lambda found: found[0] if found[0] in "[]" else _percent(found), authority)


def _is_ipv6(host: str) -> bool:
    from ipaddress import IPv6Address

    try:
        IPv6Address(host)
    except ValueError:
        return False
    return True


def _percent(found: re.Match[str]) -> str:
    return _encode_character(found[0])


@cache
def _encode_character(character: str) -> str:
    # IRIs hold the letters of every script as they are. Spaces and invisible marks are encoded.
    code = ord(character)
    if character.isprintable() and (0xA0 < code < 0xFFF0 or 0xFFFF < code < 0xE0000):
        return character
    # A file name that is not UTF-8 reaches Python as surrogates, which stand for its bytes.
    is_raw_byte = "\udc80" <= character <= "\udcff"
    return quote(character, safe="", errors="surrogateescape" if is_raw_byte else "surrogatepass")
