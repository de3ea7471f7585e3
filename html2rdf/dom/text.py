"""The text of an element, by jsoup's rule and its variants."""

import re
from collections.abc import Callable, Container, Iterator, Set
from itertools import groupby, repeat
from operator import attrgetter
from typing import Any

from turbohtml import Comment, Element, Node, Text

from html2rdf.dom.drawn import composed, is_hidden, not_plainly_drawn
from html2rdf.dom.sieves import sieve

# jsoup's block elements, with the form controls that would otherwise weld words.
BLOCKS = frozenset(
    """address applet article aside audio blockquote body br button canvas caption center col
    colgroup dd del details dialog dir div dl dt fieldset figcaption figure footer form frame
    frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html ins li link listing main marquee math
    menu meta nav noframes noscript ol optgroup option p plaintext pre script search section style
    svg table tbody td template tfoot th thead title tr ul video""".split()  # noqa: SIM905
)
_DATA = frozenset({"script", "style"})
_KEEPS_SPACE = frozenset({"pre", "textarea", "plaintext"})
_SPECIAL = BLOCKS | _KEEPS_SPACE
KEEPS_SPACE_SELECTOR = ",".join(sorted(_KEEPS_SPACE))

_NOT_A_LINE = _DATA | _KEEPS_SPACE | {"menu", "ol", "table", "template", "ul"}
_NOT_INLINE = _SPECIAL - {"br"} | {"datalist", "noembed", "rp", "summary"}
_raw_text = attrgetter("text")
# Each page compiles its selectors anew, so these name only the commonest inline tags.
_INLINE = "a,span,b,i,em,strong,img"
_SPECIAL_ITSELF = ",".join(["pre *", *sorted(_NOT_A_LINE)])
_not_one_line = sieve(f":has(:not({_INLINE})),{_SPECIAL_ITSELF}")
_not_lines = sieve(f":has(:not(br,{_INLINE},sup,code,time,abbr)),{_SPECIAL_ITSELF}")

_CONTROLS = "".join(map(chr, range(33)))
_SPACES = re.compile("[ \t\n\f\r\xa0]+")
# Direction marks and their kin, which take no room.
_EDGES = " \u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_NOTHING: frozenset[Node] = frozenset()


class _Kept(str):
    """Text whose white space stays as written."""


def text_of(element: Any) -> str:
    """White space collapsed, script and style left out, and a space at each block boundary."""
    for inner in element.select("*"):
        if inner.tag in _NOT_INLINE:
            return text_without(element, _NOTHING)
    if (
        type(element) is not Element
        or element.tag in _NOT_A_LINE
        or element.closest("pre") is not None
    ):
        return text_without(element, _NOTHING)
    # For inline markup and `br`, the parser's own rendering is nearly ours, and far quicker.
    return _on_one_line(element.to_text())


def texts_of(elements: list[Any]) -> list[str]:
    """`text_of` each element, with no Python run for those that hold only inline markup."""
    if len(elements) < 4:
        return list(map(text_of, elements))
    if not (others := _not_one_line(elements)):
        texts = list(map(_raw_text, elements))
        joined = "|".join(texts)
        if "\n" not in joined and joined.isprintable() and "  " not in joined:
            return list(map(str.strip, texts))
    walked = set(others and _not_lines(others))
    return [text_of(e) if e in walked else _on_one_line(e.to_text()) for e in elements]


def _on_one_line(rendered: str) -> str:
    """`normalize`, for the parser's rendering, in which ordinary white space has collapsed."""
    if "\xa0" in rendered or "\xad" in rendered or "\u200b" in rendered:
        return normalize(rendered)
    if "\n" in rendered:
        if "\n\n" in rendered:
            return normalize(rendered)
        rendered = rendered.replace("\n", " ")
    return rendered.strip(_CONTROLS)


def text_without(element: Node, skip: Container[Node]) -> str:
    """`text_of`, leaving out some elements."""
    if type(element) is Element and element.tag in _DATA:
        return ""
    # Only what holds a block or a skipped element is walked. The rest gives its text natively.
    walked: set[Node | None] = {element}
    for inner in element.select("*"):
        if inner.tag in _SPECIAL or inner in skip:
            above = inner.parent
            while above not in walked:
                walked.add(above)
                above = above.parent  # type: ignore[union-attr]
    parts: list[str] = []
    keeping = any_kept = int(element.closest(KEEPS_SPACE_SELECTOR) is not None)
    open_elements: list[tuple[Iterator[Node], Element, str]] = []
    nodes = iter(element)
    while True:
        for node in nodes:
            if type(node) is Text:
                parts.append(_Kept(node.data) if keeping else node.data)
            elif type(node) is Element:
                tag = node.tag
                if tag in BLOCKS:
                    parts.append(" ")
                if tag == "br" or tag in _DATA or node in skip:
                    continue
                if node in walked or tag in _KEEPS_SPACE:
                    if tag in _KEEPS_SPACE:
                        keeping = any_kept = keeping + 1
                    open_elements.append((nodes, node, tag))
                    nodes = iter(node)
                    break
                parts.append(_Kept(node.text) if keeping else node.text)
                if tag in BLOCKS and type(node.next_sibling) is not Comment:
                    parts.append(" ")
        else:
            if not open_elements:
                return _join_kept(parts) if any_kept else normalize("".join(parts))
            nodes, closed, tag = open_elements.pop()
            keeping -= tag in _KEEPS_SPACE
            # jsoup puts no space between a block and a comment that touches it.
            if tag in BLOCKS and type(closed.next_sibling) is not Comment:
                parts.append(" ")


def visible_text(element: Node, skip: Set[Node] = _NOTHING) -> str:
    """`text_of`, without what the markup itself keeps from being drawn inside the element."""
    return drawn_text(
        element, skip, lambda top, out: text_without(top, out) if out else text_of(top)
    )


def drawn_text(element: Node, skip: Set[Node], read: Callable[[Node, Set[Node]], str]) -> str:
    """What `read` gives for the element as it is drawn, given the parts to leave out."""
    unusual = not_plainly_drawn(element)
    hidden = {inner for inner in unusual if is_hidden(inner)}

    def without(left_out: Set[Node]) -> str:
        has_shadow_root = len(hidden) < len(unusual)
        text = read(*composed(element, left_out)) if has_shadow_root else read(element, left_out)
        return text.strip(_EDGES)

    text = without(skip | hidden)
    # What a script would have written is not here, so its stand-in is better than nothing.
    if not text and (stand_ins := {inner for inner in hidden if inner.tag == "noscript"}):
        return without(skip | (hidden - stand_ins))
    return text


def without_edge_marks(texts: list[str]) -> list[str]:
    return texts if "".join(texts).isascii() else list(map(str.strip, texts, repeat(_EDGES)))


def own_text(element: Node) -> str:
    """`text_of`, without the text of child elements."""
    if element.closest(KEEPS_SPACE_SELECTOR):
        return _join_kept(_own_pieces(element, " ", _Kept))
    return normalize("".join(_own_pieces(element, " ")))


def whole_own_text(element: Node) -> str:
    return "".join(_own_pieces(element, "\n"))


def whole_text(element: Node, skip: Container[Node] = _NOTHING) -> str:
    """The text as written, with a newline for each `br`."""
    parts = []
    pending = [element]
    while pending:
        node = pending.pop()
        if type(node) is Text:
            parts.append(node.data)
        elif type(node) is Element and node.tag == "br":
            parts.append("\n")
        elif node not in skip and not is_data(node):
            pending.extend(reversed(node.children))
    return "".join(parts)


def data_of(element: Node) -> str:
    """The content of the scripts, styles and comments in an element."""
    return "".join(
        node.data
        for node in element.descendants
        if type(node) is Comment or (type(node) is Text and is_data(node.parent))
    )


def is_data(node: Node | None) -> bool:
    return type(node) is Element and node.tag in _DATA


def normalize(text: str) -> str:
    """Collapse and trim white space. Wide spaces such as U+3000 are text, and stay."""
    flat = text.replace("\n", " ").replace("\t", " ").replace("\xa0", " ")
    if not flat.isprintable():
        return collapse(flat).strip(_CONTROLS)
    # A printable text has no space but U+0020, so `split` and `strip` eat nothing else.
    if "  " not in flat:
        return flat.strip()
    if len(text) > 100 and 0 < text.count("\n") < len(text) // 50 and "\xa0" not in text:
        # Long lines have their runs of spaces at the ends, and are far fewer than their words.
        flat = " ".join(filter(None, map(str.strip, text.replace("\t", " ").split("\n"))))
        if "  " not in flat:
            return flat
    return " ".join(flat.split())


def collapse(text: str) -> str:
    return _SPACES.sub(" ", text.replace("\u200b", "").replace("\xad", ""))


def _own_pieces(element: Node, line_break: str, kind: type[str] = str) -> list[str]:
    if is_data(element):
        return []
    return [
        kind(node.data) if type(node) is Text else line_break
        for node in element
        if type(node) is Text or (type(node) is Element and node.tag == "br")
    ]


def _join_kept(parts: list[str]) -> str:
    joined: list[str] = []
    for kind, run in groupby(parts, type):
        text = "".join(run)
        if kind is not _Kept:
            text = collapse(text)
            if joined and joined[-1].endswith(" "):
                text = text.removeprefix(" ")
        if text:
            joined.append(text)
    return "".join(joined).strip(_CONTROLS)
