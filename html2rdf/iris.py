"""Checking, encoding and resolving IRIs.

There are two ways to resolve. A link in a page must lead where it leads in a browser, so `resolve`
follows the WHATWG URL Standard, which normalises. An identifier in RDF or in a pipeline must keep
its spelling, so `resolve_reference` follows RFC 3986.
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
# A "plain" link matches these patterns and has no `.` or `..` segment. It needs no normalising.
_PLAIN_TAIL = r"[A-Za-z0-9_~!$&()*+,;=:@/?.-]*+(?:#[A-Za-z0-9_~!$&()*+,;=:@/?.-]*+)?"
_PLAIN_NAME = r"(?![^/]*xn--)(?:[a-z0-9-]++\.)*+[a-z][a-z0-9-]*+"
_OCTET = r"(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_PLAIN_PORT = r":(?!80/|443/)(?:[1-5][0-9]{4}|[1-9][0-9]{0,3})"
_PLAIN_ORIGIN = rf"https?://(?:{_PLAIN_NAME}|{_OCTET}(?:\.{_OCTET}){{3}})(?:{_PLAIN_PORT})?(?=/)"
_IS_PLAIN_URL = re.compile(f"({_PLAIN_ORIGIN}){_PLAIN_TAIL}").fullmatch
_IS_PLAIN_RELATIVE = re.compile(rf"(?![.?]|//|[^/?#]*:){_PLAIN_TAIL}").fullmatch
_UNSAFE = lazy_regex(r"[^A-Za-z0-9_~!$&'()*+,;=:@/?.%-]|%(?![0-9A-Fa-f]{2})")
_UNSAFE_IN_SEGMENT = lazy_regex(r"[^A-Za-z0-9_~.-]")
_UNSAFE_IN_PATH = re.compile(r"[^A-Za-z0-9_~!$&'()*+,;=:@/.-]")
# The percent-encoded UTF-8 bytes of one non-ASCII character, such as `%C3%A9`.
_ESCAPED_LETTER = lazy_regex(
    r"%(?:[CD]|E[0-9A-F]%[89AB]|F[0-4]%[89AB][0-9A-F]%[89AB])[0-9A-F]%[89AB][0-9A-F]", re.I
)
_SESSION_SUFFIX = lazy_regex(r"(?i);jsessionid=[^/;]*")
# These names say who asks, and never for what. A bare `token` or `key` may name the page itself.
_SESSION_PARAMETER = lazy_regex(
    r"(?i)(?:jsessionid|phpsessid|api[-_]?key|(?:access|api|auth|oauth|private)[-_]?token"
    r"|client[-_]?secret)="
)
_SIGNS_OF_TRACKING = ("sess", "utm_", "clid", "key=", "token=", "secret=")
_CAMPAIGN_PARAMETER = lazy_regex(r"(?i)(?:utm_\w+|fbclid|gclid)=")
_SPACES_AND_CONTROLS = "".join(map(chr, range(ord(" ") + 1))) + "\xa0"
_NO_BASE = "is a relative link, and the page has no address; give one with --base"
_BAD_HOST = "is not a valid IRI: its host or port is malformed"


def is_absolute_iri(text: str) -> bool:
    """Return whether a text is a valid, absolute IRI that needs no further encoding."""
    try:
        return encode_iri(text) == text
    except InvalidValue:
        return False


def encode_iri(iri: str) -> str:
    """Percent-encode the characters that an IRI may not contain, and change nothing else.

    Raises `InvalidValue` if the IRI is relative, or has a malformed host or port.
    """
    return _join(*_split(iri))


def encode_segment(text: str) -> str:
    """Percent-encode a text so that it is safe in any part of an IRI: `a/b` becomes `a%2Fb`."""
    return _UNSAFE_IN_SEGMENT.sub(_encode_match, text)


def encode_path(path: str) -> str:
    """Percent-encode a relative file path, but keep its slashes: `a b/c` becomes `a%20b/c`."""
    return _UNSAFE_IN_PATH.sub(_encode_match, path)


def encode_fragment(identifier: str) -> str:
    """Encode an element's id as the part of an IRI after `#`, in the same way as `resolve` does."""
    return _decode_letters(_UNSAFE.sub(_encode_match, identifier))


def resolve(base: str, link: str) -> str:
    """Resolve a link against a base address as a browser does, and return the absolute IRI.

    A browser treats `/café` and `/caf%C3%A9` as one URL, so both become the IRI that has `é`.
    """
    if _IS_PLAIN_URL(link) and "/." not in link:
        return link
    import ada_url

    link = link.strip(_SPACES_AND_CONTROLS)
    if not link.isascii():
        link = re.sub("[\ud800-\udfff]", _encode_match, link)
    try:
        url = ada_url.join_url(base, link) if base else ada_url.normalize_url(link)
    except ValueError:
        has_host = _split(link)[0] or _split(base)[1] is not None
        raise InvalidValue(_BAD_HOST if has_host else _NO_BASE) from None
    scheme, authority, *rest = _split(url)
    if authority and "xn--" in authority:
        login, at_sign, host = authority.rpartition("@")
        name, colon, port = host.partition(":")
        authority = login + at_sign + ada_url.idna_to_unicode(name) + colon + port
    return _decode_letters(_join(scheme, authority, *rest))


def plain_origin(link: str) -> str | None:
    """Return the origin of an http(s) link that is plainly in normal form, and otherwise None."""
    found = _IS_PLAIN_URL(link)
    return found[1] if found and "/." not in link else None


def resolver(base: str) -> Callable[[str], str]:
    """Return a function that resolves links against one base address.

    The function returns the same IRIs as `resolve`, but is faster for simple relative links.
    """
    origin = plain_origin(base)
    if not origin:
        return partial(resolve, base)
    page = base.partition("#")[0]
    folder = page.partition("?")[0].rpartition("/")[0] + "/"
    prefix_by_first_character = {"/": origin, "#": page, "": page}

    def resolve_link(link: str) -> str:
        if _IS_PLAIN_RELATIVE(link) and "/." not in link:
            return prefix_by_first_character.get(link[:1], folder) + link
        return resolve(base, link)

    return resolve_link


def may_hold_tracking(text: str) -> bool:
    """Return whether `without_tracking` might change a text. The quick test has false positives."""
    if "=" not in text:
        return False
    text = text.lower()
    return any(map(text.__contains__, _SIGNS_OF_TRACKING))


def without_tracking(iri: str, *, keep_session: bool = False) -> str:
    """Return the IRI without its `utm_*`, `fbclid` and `gclid` parameters, and any session id.

    An API key counts as a session id. They all say who came and from where, so they must not be
    part of the identifier of a page. A link that is about to be fetched should `keep_session`,
    because the server may need the id.
    """
    if not may_hold_tracking(iri):
        return iri
    address, hash_sign, fragment = iri.partition("#")
    path, question_mark, query = address.partition("?")
    parameters = query.split("&")
    kept = [parameter for parameter in parameters if not _CAMPAIGN_PARAMETER.match(parameter)]
    if not keep_session:
        path = _SESSION_SUFFIX.sub("", path)
        kept = [
            _SESSION_SUFFIX.sub("", each) for each in kept if not _SESSION_PARAMETER.match(each)
        ]
    if kept != parameters and not any(kept):
        return path + hash_sign + fragment
    return path + question_mark + "&".join(kept) + hash_sign + fragment


def resolve_reference(base: str, reference: str) -> str:
    """Resolve an IRI reference by RFC 3986, with no normalising: `http://Example.org` is unchanged.

    `urllib.parse.urljoin` is not used, because it merges the slashes in `/web/2020/https://…`
    and ignores a base that starts with `urn:`.
    """
    reference = reference.strip(_SPACES_AND_CONTROLS)
    reference = reference.replace("\n", "").replace("\r", "").replace("\t", "")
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
                if not folder and authority is not None:
                    folder = "/"
                path = folder + path
                has_dots = True  # The base's folder may have dot segments too.
    if has_dots and "/." in path and path[0] == "/":
        path = _remove_dot_segments(path)
    return _join(scheme, authority, path, query, fragment)


def _split(text: str) -> tuple[str | None, str | None, str, str, str]:
    """Split an IRI into scheme, authority, path, query (with `?`) and fragment (with `#`)."""
    parts = _PARTS.match(text)
    assert parts
    return parts[1], parts[2], parts[3], parts[4] or "", parts[5] or ""


def _join(scheme: str | None, authority: str | None, path: str, query: str, fragment: str) -> str:
    """Build an absolute IRI from its five parts, and percent-encode the unsafe characters."""
    if scheme is None:
        raise InvalidValue(_NO_BASE)
    host = "" if authority is None else f"//{_encode_authority(authority)}"
    if not host and path.startswith("//"):
        raise InvalidValue("is not a valid IRI")
    tail = "#" + _UNSAFE.sub(_encode_match, fragment[1:]) if fragment else ""
    return f"{scheme}:{host}{_UNSAFE.sub(_encode_match, path + query)}{tail}"


def _remove_dot_segments(path: str) -> str:
    """Remove the `.` and `..` segments from an absolute path: `/a/b/../c` becomes `/a/c`."""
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
    """Percent-encode the `user@host:port` part of an IRI, or raise `InvalidValue` if malformed."""
    parts = _AUTHORITY.fullmatch(authority)
    if not parts or " " in authority or (parts[1] and not _is_ipv6(parts[1])):
        raise InvalidValue(_BAD_HOST)
    return _UNSAFE.sub(
        lambda found: found[0] if found[0] in "[]" else _encode_match(found), authority
    )


def _is_ipv6(host: str) -> bool:
    from ipaddress import IPv6Address

    try:
        IPv6Address(host)
    except ValueError:
        return False
    return True


def _decode_letters(iri: str) -> str:
    """Decode the percent-encoded non-ASCII characters that an IRI allows: `%C3%A9` becomes `é`."""
    return _ESCAPED_LETTER.sub(_decode_letter, iri) if "%" in iri else iri


def _decode_letter(escape: re.Match[str]) -> str:
    return "".join(map(_encode_character, unquote(escape[0], errors="surrogateescape")))


def _encode_match(found: re.Match[str]) -> str:
    return _encode_character(found[0])


@cache
def _encode_character(character: str) -> str:
    """Percent-encode one character, unless it is a visible non-ASCII character that IRIs allow."""
    code = ord(character)
    if character.isprintable() and (0xA0 < code < 0xFFF0 or 0xFFFF < code < 0xE0000):
        return character
    # A file name that is not UTF-8 reaches Python as surrogates, which stand for its bytes.
    is_raw_byte = "\udc80" <= character <= "\udcff"
    return quote(character, safe="", errors="surrogateescape" if is_raw_byte else "surrogatepass")
