"""Reads the text of an element, by the rules of jsoup's `text()` and of its variants.

This code runs for nearly every value, so it has fast paths. Tests compare them with `text_without`.
"""

import re
from collections.abc import Container, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from turbohtml import Comment, Element, Node, Text

from html2rdf.dom.bulk_filter import bulk_filter

BLOCKS = frozenset(
    """address applet article aside audio blockquote body br button canvas caption center col
    colgroup dd del details dialog dir div dl dt fieldset figcaption figure footer form frame
    frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html ins li link listing main marquee math
    menu meta nav noframes noscript ol optgroup option p plaintext pre script search section style
    svg table tbody td template tfoot th thead title tr ul video""".split()  # noqa: SIM905
)
"""The tags that separate words: `<p>a</p><p>b</p>` has the text `a b`.

They are jsoup's block elements, and the form controls whose words would otherwise run together.
"""
_DATA = frozenset({"script", "style"})
_PREFORMATTED = frozenset({"pre", "textarea", "plaintext"})
_AFFECTS_SPACING = BLOCKS | _PREFORMATTED
PREFORMATTED_SELECTOR = ",".join(sorted(_PREFORMATTED))
"""A CSS selector for the elements whose white space is kept as written, such as `pre`."""

# turbohtml's `to_text` differs from our text if it is called on one of the first tags, or if the
# element contains one of the second.
_NEEDS_WALK_ITSELF = _DATA | _PREFORMATTED | {"menu", "ol", "table", "template", "ul"}
_NEEDS_WALK_INSIDE = _AFFECTS_SPACING - {"br"} | {"datalist", "noembed", "rp", "summary"}
_raw_text = attrgetter("text")
# turbohtml compiles a selector again for each page, so these name only the commonest inline tags.
_INLINE = "a,span,b,i,em,strong,img"
_WALKED_ITSELF = ",".join(["pre *", *sorted(_NEEDS_WALK_ITSELF)])
_unfit_for_raw_text = bulk_filter(f":has(:not({_INLINE})),{_WALKED_ITSELF}")
_unfit_for_to_text = bulk_filter(f":has(:not(br,{_INLINE},sup,code,time,abbr)),{_WALKED_ITSELF}")
_MIN_ELEMENTS_FOR_BULK = 4

# Like Java, jsoup trims the space and all control characters below it.
_TRIMMED = "".join(map(chr, range(33)))
_SPACES = re.compile("[ \t\n\f\r\xa0]+")
_NOTHING: frozenset[Node] = frozenset()
_LONG_TEXT = 100
_LONG_LINE = 50


class _Verbatim(str):
    """A piece of text whose white space must stay as written, as it does inside `pre`."""


def text_of(element: Any) -> str:
    """Return the text of an element and its descendants, as jsoup's `text()` does.

    White space is collapsed, scripts and styles are left out, and blocks are separated by a space.
    """
    for inner in element.select("*"):
        if inner.tag in _NEEDS_WALK_INSIDE:
            return text_without(element, _NOTHING)
    if (
        type(element) is not Element
        or element.tag in _NEEDS_WALK_ITSELF
        or element.closest("pre") is not None
    ):
        return text_without(element, _NOTHING)
    # For inline markup and `br`, turbohtml's own rendering is nearly ours, and far faster.
    return _on_one_line(element.to_text())


def texts_of(elements: list[Any]) -> list[str]:
    """Return the text of each element, like `text_of` but faster for a long list.

    If all the elements hold only inline markup, no Python code runs for each element.
    """
    if len(elements) < _MIN_ELEMENTS_FOR_BULK:
        return list(map(text_of, elements))
    if not (unfit := _unfit_for_raw_text(elements)):
        texts = list(map(_raw_text, elements))
        all_texts = "|".join(texts)
        if "\n" not in all_texts and all_texts.isprintable() and "  " not in all_texts:
            return list(map(str.strip, texts))
    slow = set(_unfit_for_to_text(unfit) if unfit else ())
    return [text_of(e) if e in slow else _on_one_line(e.to_text()) for e in elements]


def _on_one_line(rendered: str) -> str:
    """Normalize the white space of a text that turbohtml's `to_text` returned.

    This is faster than `normalize`, since `to_text` has already collapsed ordinary spaces.
    """
    if "\xa0" in rendered or "\xad" in rendered or "\u200b" in rendered:
        return normalize(rendered)
    if "\n" in rendered:
        if "\n\n" in rendered:
            return normalize(rendered)
        rendered = rendered.replace("\n", " ")
    return rendered.strip(_TRIMMED)


def text_without(element: Node, skip: Container[Node]) -> str:
    """Return the text of an element as `text_of` does, but leave out the descendants in `skip`."""
    # This is one loop with no helper calls, since it runs for every node of a long text.
    if type(element) is Element and element.tag in _DATA:
        return ""
    # Only the ancestors of blocks and of skipped elements are entered. For any other element,
    # turbohtml returns the whole text at once.
    to_enter: set[Node | None] = {element}
    for inner in element.select("*"):
        if inner.tag in _AFFECTS_SPACING or inner in skip:
            ancestor = inner.parent
            while ancestor not in to_enter:
                to_enter.add(ancestor)
                ancestor = ancestor.parent  # type: ignore[union-attr]
    parts: list[str] = []
    has_verbatim = element.closest(PREFORMATTED_SELECTOR) is not None
    pre_depth = 1 if has_verbatim else 0
    # For each entered element: its remaining siblings, the element, and its tag.
    open_elements: list[tuple[Iterator[Node], Element, str]] = []
    nodes = iter(element)
    while True:
        for node in nodes:
            if type(node) is Text:
                parts.append(_Verbatim(node.data) if pre_depth else node.data)
            elif type(node) is Element:
                tag = node.tag
                if tag in BLOCKS:
                    parts.append(" ")
                if tag == "br" or tag in _DATA or node in skip:
                    continue
                if node in to_enter or tag in _PREFORMATTED:
                    if tag in _PREFORMATTED:
                        pre_depth += 1
                        has_verbatim = True
                    open_elements.append((nodes, node, tag))
                    nodes = iter(node)
                    break
                parts.append(_Verbatim(node.text) if pre_depth else node.text)
                if tag in BLOCKS and type(node.next_sibling) is not Comment:
                    parts.append(" ")
        else:
            # The innermost open element has no more children.
            if not open_elements:
                return _join_verbatim(parts) if has_verbatim else normalize("".join(parts))
            nodes, closed, tag = open_elements.pop()
            if tag in _PREFORMATTED:
                pre_depth -= 1
            # jsoup puts no space between a block and a comment that touches it.
            if tag in BLOCKS and type(closed.next_sibling) is not Comment:
                parts.append(" ")


def own_text(element: Node) -> str:
    """Return the text directly in an element, with white space collapsed.

    The text of child elements is left out: `<p>a <b>b</b> c</p>` has the own text `a c`.
    """
    if element.closest(PREFORMATTED_SELECTOR):
        return _join_verbatim(_own_pieces(element, " ", _Verbatim))
    return normalize("".join(_own_pieces(element, " ")))


def whole_own_text(element: Node) -> str:
    """Return the text directly in an element, not in its children, with white space as written."""
    return "".join(_own_pieces(element, "\n"))


def whole_text(element: Node, skip: Container[Node] = _NOTHING) -> str:
    """Return an element's text with its white space as written, and a newline for each `br`."""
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
    """Return the content of all scripts, styles and comments in an element, as one string."""
    return "".join(
        node.data
        for node in element.descendants
        if type(node) is Comment or (type(node) is Text and is_data(node.parent))
    )


def is_data(node: Node | None) -> bool:
    """Return whether a node is a `script` or `style` element, which holds code, not text."""
    return type(node) is Element and node.tag in _DATA


def normalize(text: str) -> str:
    """Replace each run of white space in a text with one space, and trim both ends.

    Wide spaces such as U+3000 count as text, and stay.
    """
    flat = text.replace("\n", " ").replace("\t", " ").replace("\xa0", " ")
    if not flat.isprintable():
        return collapse(flat).strip(_TRIMMED)
    # The only space in a printable text is U+0020, so `split` and `strip` remove nothing else.
    if "  " not in flat:
        return flat.strip()
    if (
        len(text) > _LONG_TEXT
        and 0 < text.count("\n") < len(text) // _LONG_LINE
        and "\xa0" not in text
    ):
        # Runs of spaces are mostly at the ends of lines, and there are far fewer lines than words.
        flat = " ".join(filter(None, map(str.strip, text.replace("\t", " ").split("\n"))))
        if "  " not in flat:
            return flat
    return " ".join(flat.split())


def collapse(text: str) -> str:
    """Replace each run of white space in a text with one space, but do not trim the ends.

    Zero-width spaces and soft hyphens are removed.
    """
    return _SPACES.sub(" ", text.replace("\u200b", "").replace("\xad", ""))


def _own_pieces(element: Node, line_break: str, text_type: type[str] = str) -> list[str]:
    """Return the texts that are children of an element, with `line_break` for each `br` child."""
    if is_data(element):
        return []
    return [
        text_type(node.data) if type(node) is Text else line_break
        for node in element
        if type(node) is Text or (type(node) is Element and node.tag == "br")
    ]


def _join_verbatim(parts: list[str]) -> str:
    """Join pieces of text, and collapse the white space of all but the `_Verbatim` pieces."""
    texts: list[str] = []
    for text_type, run in groupby(parts, type):
        text = "".join(run)
        if text_type is not _Verbatim:
            text = collapse(text)
            if texts and texts[-1].endswith(" "):
                text = text.removeprefix(" ")
        if text:
            texts.append(text)
    return "".join(texts).strip(_TRIMMED)
