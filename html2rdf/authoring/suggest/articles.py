"""Finding the running text of a page that is an article, and proposing the rules of an article."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys
from html2rdf.authoring.learning.element_selectors import HEADINGS, element_selectors
from html2rdf.authoring.learning.finders import group_selector
from html2rdf.authoring.learning.names import is_document_link
from html2rdf.authoring.learning.outline import Outline, to_words
from html2rdf.authoring.learning.weights import SelectorCost
from html2rdf.authoring.suggest.draft import DraftRule
from html2rdf.authoring.suggest.thresholds import (
    BODY_PROSE_FRACTION,
    MAX_PARAGRAPH_LINK_FRACTION,
    MIN_ENTRIES,
    MIN_PARAGRAPH_BYTES,
    MIN_PARAGRAPHS_IN_PART,
    MIN_PROSE_IN_WIDER_BODY,
    USUAL_ONE_IN,
    WIDER_BODY_GAIN,
)
from html2rdf.dom import Element, Node
from html2rdf.dom.text import BLOCKS
from html2rdf.dom.tree import child_elements

_COMMENTS = re.compile(r"\b(?:comments?|commentlist|disqus|replies|reviews)\b")
_TEXT_BLOCKS = ("p", *HEADINGS[1:], "ul", "ol", "dl", "blockquote", "pre")
_INSIDE_TEXT_BLOCK = (*_TEXT_BLOCKS, "li", "dd")
_NEVER_PROSE = "figure, figcaption, button, label, h1"
_BYLINE = (
    'meta[property="article:published_time"], meta[name=author], [itemprop=datePublished], '
    "[rel=author], [class*=byline i], time, script:containsData(datePublished)"
)
_MAX_EXCLUDED = 6
# Where publishing systems put the facts about an article, the most reliable place first.
_METADATA: dict[str, list[Keys]] = {
    "schema:author": [
        {"select": "meta[name=author]", "attribute": "content"},
        {"select": "[itemprop=author] [itemprop=name]:not(meta)"},
        {"select": "a[rel=author]"},
    ],
    "schema:datePublished": [
        {"select": 'meta[property="article:published_time"]', "attribute": "content"},
        {"select": "[itemprop=datePublished][content]", "attribute": "content"},
        {"select": "[itemprop=datePublished][datetime]", "attribute": "datetime"},
        {"select": "article time[datetime]", "attribute": "datetime"},
    ],
    "schema:description": [{"select": "meta[name=description]", "attribute": "content"}],
}


class Body(NamedTuple):
    """The running text of one page."""

    containers: list[Area]
    """The element that holds the text, or several similar ones if the text is in parts."""
    paragraphs: dict[Element, int]
    """Each paragraph of the text, with its length."""

    @property
    def nodes(self) -> list[Node]:
        """The containers, and all the elements in them."""
        return [node for top, _ in self.containers for node in (top, *top.select("*"))]

    @property
    def is_scattered(self) -> bool:
        """Whether nearly every paragraph has a container of its own, as summaries in a list do."""
        count = len(self.containers)
        return count >= MIN_ENTRIES and len(self.paragraphs) < count * MIN_PARAGRAPHS_IN_PART

    @property
    def lists_documents(self) -> bool:
        """Whether most paragraphs come with a link to a file, and so describe that file."""
        links = [link for container in self.containers for link in container.find("a")]
        count = sum(map(is_document_link, links))
        return count >= MIN_ENTRIES and count * 2 > len(self.paragraphs)


def find_bodies(outline: Outline, skipped: set[Node]) -> list[Body]:
    """Return the longest running text of each page that has any outside the `skipped` elements."""
    skipped = skipped | outline.boilerplate | comments_in(outline)
    prose = {page: dict(_paragraphs(page, outline, skipped)) for page in outline.pages}
    containers = {page: _main_containers(prose[page], outline) for page in prose if prose[page]}
    # One rule reads all pages. If several have their text in an element that is around the
    # containers of another page, that element is the body there too.
    uses = Counter(id(outline.kind_of.get(found[0])) for found in containers.values())
    usual = {kind for kind, count in uses.items() if count * USUAL_ONE_IN >= len(containers)}
    bodies = []
    for page, found in containers.items():
        for ancestor in found[0].ancestors:
            if (
                type(ancestor) is Element
                and id(outline.kind_of.get(ancestor)) in usual
                and all(ancestor in container.ancestors for container in found)
            ):
                found = [ancestor]
        chosen = set(found)
        inside = {
            paragraph: length
            for paragraph, length in prose[page].items()
            if not chosen.isdisjoint((paragraph, *paragraph.ancestors))
        }
        bodies.append(Body([Area(container, page.tree) for container in found], inside))
    return bodies


def comments_in(outline: Outline) -> set[Node]:
    """Return all elements in the parts of the pages that are named as readers' comments."""
    comments: set[Node] = set()
    for kind in outline.kinds:
        for node, _ in kind:
            assert isinstance(node, Element)
            names = to_words(f"{node.attr('class') or ''} {node.attr('id') or ''}")
            # A wrapper of the whole article may be called `has-comments`.
            is_named = _COMMENTS.search(names) and node.tag != "body" and not node.select_one("h1")
            if is_named or node.parent in comments:
                comments.add(node)
    return comments


def _paragraphs(page: Area, outline: Outline, skipped: set[Node]) -> Iterator[tuple[Element, int]]:
    """Yield each block of a page's content that has a long text of its own, with the length."""
    lengths: Counter[Element] = Counter()
    link_lengths: Counter[Element] = Counter()
    block_of: dict[Node | None, Element] = {}
    for element in page.node.iter_elements():
        block = element if element.tag in BLOCKS else block_of.get(element.parent, element)
        block_of[element] = block
        text = outline.own.get(element)
        if text and element not in skipped:
            # Counting bytes is fair to scripts such as Chinese, which need fewer characters.
            length = len(text.encode(errors="replace"))
            (link_lengths if element.closest("a[href]") else lengths)[block] += length
    for block, length in lengths.items():
        has_few_links = link_lengths[block] <= length * MAX_PARAGRAPH_LINK_FRACTION
        if length >= MIN_PARAGRAPH_BYTES and has_few_links and not block.closest(_NEVER_PROSE):
            yield block, length


def _container_of(paragraph: Element) -> Element:
    """Return the element that holds a paragraph, and the paragraphs before and after it."""
    holder = paragraph
    if paragraph.tag == "div" and not paragraph.select_one("br, p") and paragraph.parent:
        holder = paragraph.parent if type(paragraph.parent) is Element else paragraph
    while holder.tag in _INSIDE_TEXT_BLOCK and type(holder.parent) is Element:
        holder = holder.parent
    return holder


def _main_containers(paragraphs: dict[Element, int], outline: Outline) -> list[Element]:
    """Return the group of similar containers that holds the most prose.

    If much more prose is close around that group, as in nested sections, the body is widened. It is
    also widened to an element that adds an introduction of its own, and little that is not prose.
    """
    direct: Counter[int] = Counter()
    within: Counter[Node] = Counter()
    containers: dict[int, dict[Element, None]] = {}
    for paragraph, length in paragraphs.items():
        container = _container_of(paragraph)
        kind = id(outline.kind_of.get(container))
        containers.setdefault(kind, {})[container] = None
        direct[kind] += length
        for node in (paragraph, *paragraph.ancestors):
            within[node] += length
    best = list(containers[direct.most_common(1)[0][0]])
    with_paragraphs = {paragraph.parent for paragraph in paragraphs if paragraph.tag == "p"}
    for ancestor in best[0].ancestors:
        if type(ancestor) is not Element or ancestor.tag == "html":
            break
        held = sum(within[container] for container in best)
        # The wider part must be prose too, and not a column of teasers beside the text.
        extra_prose = within[ancestor] - held
        extra_text = outline.size[ancestor] - sum(outline.size[container] for container in best)
        adds_much_prose = (
            extra_prose > held * WIDER_BODY_GAIN
            and extra_prose > extra_text * MIN_PROSE_IN_WIDER_BODY
        )
        adds_introduction = (
            ancestor in with_paragraphs
            and extra_prose > 0
            and extra_text - extra_prose < outline.size[ancestor] * WIDER_BODY_GAIN
        )
        if adds_much_prose or adds_introduction:
            best = [ancestor]
        if ancestor.tag in ("article", "main"):
            break
    return best


def body_rule(bodies: Sequence[Body], outline: Outline) -> DraftRule | None:
    """Return a rule that reads the running text of each page as one value, if a selector fits."""
    containers = [container for body in bodies for container in body.containers]
    nodes = {node for node, _ in containers}

    def is_harmless(element: Element) -> bool:
        is_like_a_container = any(outline.kind_of.get(element) is outline.kind_of[n] for n in nodes)
        return is_like_a_container or not outline.size[element]

    if (selector := group_selector(containers, is_harmless)) is None:
        return None
    found = [element for page in outline.pages for element in page.find(selector)]
    blocks = {child for element in found for child in child_elements(element)}
    blocks = {block for block in blocks if block.tag in _TEXT_BLOCKS}
    lengths = {paragraph: size for body in bodies for paragraph, size in body.paragraphs.items()}
    in_blocks = sum(
        length
        for paragraph, length in lengths.items()
        if not blocks.isdisjoint((paragraph, *paragraph.ancestors))
    )
    keys: Keys = {"select": selector}
    if in_blocks >= sum(lengths.values()) * BODY_PROSE_FRACTION:
        # Captions, adverts and teasers between the paragraphs are in other elements.
        keys["select"] = f"{selector} > :is(p, h2, h3, h4, ul, ol, dl, blockquote, pre)"
    elif excluded := _selectors_of_extras(found, lengths, outline):
        keys["exclude"] = ", ".join(excluded)
    keys["select"] = _outermost(keys["select"], outline)
    return DraftRule("schema:articleBody", keys | {"join": "\n\n"})


def _outermost(selector: str, outline: Outline) -> str:
    """Return a selector without the matches that are inside others, whose text would come twice."""
    found = {element for page in outline.pages for element in page.find(selector)}
    outer = {element for element in found if found.isdisjoint(element.ancestors)}
    if outer == found:
        return selector
    short = f"{selector}:not(:is(ul, ol, dl, blockquote) *)"
    if outer == {element for page in outline.pages for element in page.find(short)}:
        return short
    return f"{selector}:not({selector} *)"


def _selectors_of_extras(
    containers: Sequence[Element], paragraphs: dict[Element, int], outline: Outline
) -> list[str]:
    """Return selectors for the largest parts of a body that are not its text, such as captions."""
    needed = {node for paragraph in paragraphs for node in (paragraph, *paragraph.ancestors)}
    comments = comments_in(outline)
    sizes: Counter[str] = Counter()
    for container in containers:
        for element in container.select("*"):
            is_extra = element in outline.boilerplate or element in comments
            is_outermost = not (element.parent in outline.boilerplate or element.parent in comments)
            if element.tag in ("figure", "aside", "nav", "h1"):
                sizes[element.tag] += outline.size[element]
            elif element.tag == "section" and _is_like_a_sibling(element, needed):
                continue  # A manual names a section after its heading, such as "Related documents".
            elif is_extra and is_outermost and element.tag not in (*HEADINGS, "a"):
                cost, css, word = element_selectors(element)[0]
                if word and cost < SelectorCost.STYLING_CLASS:
                    sizes[css] += outline.size[element]
    selectors = [css for css, size in sizes.most_common(_MAX_EXCLUDED) if size]
    return [
        css
        for css in selectors
        if all(needed.isdisjoint(container.select(css)) for container in containers)
    ]


def _is_like_a_sibling(element: Element, among: Collection[Node]) -> bool:
    """Return whether one of some nodes is beside an element, and has the same tag and class."""
    return any(
        (sibling.tag, sibling.attr("class")) == (element.tag, element.attr("class"))
        for sibling in (*element.previous_siblings, *element.next_siblings)
        if type(sibling) is Element and sibling in among
    )


def has_byline(outline: Outline) -> bool:
    """Return whether the pages name their author or their date of publication in some way."""
    return any(page.find(_BYLINE) for page in outline.pages)


def metadata_rules(outline: Outline) -> Iterator[DraftRule]:
    """Yield rules for an article's author, date and summary, where standard markup gives them."""
    for name, choices in _METADATA.items():
        for keys in choices:
            counts = [len(page.found(keys)) for page in outline.pages]
            # Several matches would include those of teasers and comments.
            if max(counts) == 1 and sum(counts) * 2 > len(counts):
                yield DraftRule(name, dict(keys))
                break
