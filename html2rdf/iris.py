"""Checking, encoding and resolving IRIs.

A link in a page means what it means to a browser, so `resolve` follows the URL Standard. A name in
RDF or in a pipeline must stay as it was written, so `resolve_reference` follows RFC 3986.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from urllib.parse import quote, unquote

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex

_PARTS = re.compile(
    r"(?:([A-Za-z][A-Za-z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(\?[^#]*)?(#.*)?", re.S
)
_AUTHORITY = re.compile(r"(?:[^@\[\]]*@)?(?:\[([0-9A-Fa-f:.]+)\]|[^@:\[\]]*)(?::[0-9]*)?")
# A link made of these, with no dot segment, is in its normal form already.
_PLAIN_TAIL = r"[A-Za-z0-9_~!$&()*+,;=:@/?.-]*+(?:#[A-Za-z0-9_~!$&()*+,;=:@/?.-]*+)?"
_PLAIN_ORIGIN = r"https?://(?![^/]*xn--)(?:[a-z0-9-]++\.)*+[a-z][a-z0-9-]*+(?=/)"
_IS_PLAIN_URL = re.compile(f"({_PLAIN_ORIGIN}){_PLAIN_TAIL}").fullmatch
_IS_PLAIN_RELATIVE = re.compile(rf"(?![.?]|//|[^/?#]*:){_PLAIN_TAIL}").fullmatch
_UNSAFE = lazy_regex(r"[^A-Za-z0-9_~!$&'()*+,;=:@/?.%-]|%(?![0-9A-Fa-f]{2})")
_UNSAFE_IN_SEGMENT = lazy_regex(r"[^A-Za-z0-9_~.-]")
_UNSAFE_IN_PATH = re.compile(r"[^A-Za-z0-9_~!$&'()*+,;=:@/.-]")
_ESCAPED_LETTER = lazy_regex(
    r"%(?:[CD]|E[0-9A-F]%[89AB]|F[0-4]%[89AB][0-9A-F]%[89AB])[0-9A-F]%[89AB][0-9A-F]", re.I
)
_SESSION = (
    r"(?i);jsessionid=[^/?;]*|&(?:jsessionid|phpsessid)=[^&]*"
    r"|(?<=\?)(?:jsessionid|phpsessid)=[^&]*&?"
)
_SPACE = "".join(map(chr, range(33))) + "\xa0"
_NO_BASE = "is a relative link, and the page has no address; give one with --base"
_BAD_HOST = "is not a valid IRI: its host or port is malformed"


def is_absolute(text: str) -> bool:
    """Whether a text is a whole, valid IRI as it stands."""
    try:
        return encoded(text) == text
    except InvalidValue:
        return False


def encoded(iri: str) -> str:
    """Percent-encode what an absolute IRI may not hold, and change nothing else."""
    return _joined(*_split(iri))


def encode_segment(text: str) -> str:
    """Percent-encode a text so that it is data, not syntax, anywhere in an IRI."""
    return _UNSAFE_IN_SEGMENT.sub(_percent, text)


def encode_path(path: str) -> str:
    """Percent-encode a relative file name. Its slashes stay."""
    return _UNSAFE_IN_PATH.sub(_percent, path)


def encode_fragment(identifier: str) -> str:
    """Give what follows the `#` in a resolved link to an element's id."""
    return _with_letters(_UNSAFE.sub(_percent, identifier))


def resolve(base: str, link: str) -> str:
    """Give the address that a browser would follow, as an IRI.

    A browser makes one URL of `/café` and `/caf%C3%A9`, so both give one IRI, with the letter.
    """
    if _IS_PLAIN_URL(link) and "/." not in link:
        return link
    import ada_url

    link = link.strip(_SPACE)
    if not link.isascii():
        link = re.sub("[\ud800-\udfff]", _percent, link)
    try:
        url = ada_url.join_url(base, link) if base else ada_url.normalize_url(link)
    except ValueError:
        has_host = _split(link)[0] or _split(base)[1] is not None
        raise InvalidValue(_BAD_HOST if has_host else _NO_BASE) from None
    scheme, authority, *rest = _split(url)
    if authority and "xn--" in authority:
        login, at, host = authority.rpartition("@")
        name, colon, port = host.partition(":")
        authority = login + at + ada_url.idna_to_unicode(name) + colon + port
    return _with_letters(_joined(scheme, authority, *rest))


def resolver(base: str) -> Callable[[str], str]:
    """`resolve` for one base, with short cuts for the plain relative links of most pages."""
    plain = _IS_PLAIN_URL(base)
    if not plain or "/." in base:
        return partial(resolve, base)
    page = base.partition("#")[0]
    folder = page.partition("?")[0].rpartition("/")[0] + "/"
    start = {"/": plain[1], "#": page, "": page}

    def resolve_link(link: str) -> str:
        if _IS_PLAIN_RELATIVE(link) and "/." not in link:
            return start.get(link[:1], folder) + link
        return resolve(base, link)

    return resolve_link


def may_hold_session(text: str) -> bool:
    return "=" in text and "sess" in text.lower()


def without_session(iri: str) -> str:
    """A session's id differs on each visit, and is no part of the name of a page."""
    if not may_hold_session(iri):
        return iri
    address, mark, fragment = iri.partition("#")
    plain, found = re.subn(_SESSION, "", address)
    return plain.removesuffix("?") + mark + fragment if found else iri


def resolve_reference(base: str, reference: str) -> str:
    """Make a name absolute without normalising it: `http://Example.org` stays as it is.

    `urljoin` would not do: it merges the slashes of `/web/2020/https://…` and ignores `urn:`.
    """
    reference = reference.strip(_SPACE).replace("\n", "").replace("\r", "").replace("\t", "")
    scheme, authority, path, query, fragment = _split(reference)
    has_dots = "." in path
    if scheme is None:
        scheme, base_authority, base_path, base_query, _ = _split(base)
        if path and base.lower().startswith("urn:"):
            raise InvalidValue(_NO_BASE)
        if authority is None:
            authority = base_authority
            if not path:
                path, query = base_path, query or base_query
            elif path[0] != "/":
                folder = base_path[: base_path.rfind("/") + 1]
                path, has_dots = (folder or "/" * (authority is not None)) + path, True
    if has_dots and "/." in path and path[0] == "/":
        path = _without_dot_segments(path)
    return _joined(scheme, authority, path, query, fragment)


def _split(text: str) -> tuple[str | None, str | None, str, str, str]:
    parts = _PARTS.match(text)
    assert parts
    return parts[1], parts[2], parts[3], parts[4] or "", parts[5] or ""


def _joined(scheme: str | None, authority: str | None, path: str, query: str, fragment: str) -> str:
    if scheme is None:
        raise InvalidValue(_NO_BASE)
    host = "" if authority is None else f"//{_encode_authority(authority)}"
    if not host and path.startswith("//"):
        raise InvalidValue("is not a valid IRI")
    tail = fragment and "#" + _UNSAFE.sub(_percent, fragment[1:])
    return f"{scheme}:{host}{_UNSAFE.sub(_percent, path + query)}{tail}"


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
        raise InvalidValue(_BAD_HOST)
    return _UNSAFE.sub(lambda found: found[0] if found[0] in "[]" else _percent(found), authority)


def _is_ipv6(host: str) -> bool:
    from ipaddress import IPv6Address

    try:
        IPv6Address(host)
    except ValueError:
        return False
    return True


def _with_letters(iri: str) -> str:
    """Turn escapes of UTF-8 back into the characters that an IRI may hold as they are."""
    return _ESCAPED_LETTER.sub(_letter, iri) if "%" in iri else iri


def _letter(escape: re.Match[str]) -> str:
    return "".join(map(_encode_character, unquote(escape[0], errors="surrogateescape")))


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
