"""XPath 1.0, with its faults found, and the kind of its result known, before any page runs."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import turbohtml
from turbohtml import Comment, Element, Node

from html2rdf.dom.text import is_data, normalize, text_of
from html2rdf.dom.tree import InTree
from html2rdf.errors import Misfit
from html2rdf.texts import Form, Text

_STRING = re.compile(r""""[^"]*"|'[^']*'""")
_INNERMOST_PREDICATE = re.compile(r"\[[^\[\]]*\]")
_CALL = re.compile(r"([A-Za-z_][\w.-]*(?::[\w.-]+)?)\s*\(")
_PREFIXED_NAME = re.compile(r"(?<![\w.:-])[\w.-]+:(?!:)[\w.*-]++(?!\s*\()")
_NOT_FUNCTIONS = {"and", "or", "div", "mod", "text", "node", "comment", "processing-instruction"}
_TEXT_STEP = re.compile(
    r"(?:(?:@|attribute\s*::)\s*[\w.*-]+|\b(?:text|comment|(?<!parent::)node)\s*\(\s*\))[\s)]*(?:\||$)"
)
_FROM_THE_ROOT = re.compile(r"(?:^|[(,|])\s*/")
_NEAREST_SIBLING = re.compile(
    r"(?:\./)?(following|preceding)-sibling::([\w-]+|\*)\[1\](/.*)?", re.S
)


def _has_class(context: Any, *names: str) -> bool:
    node = context.context_node
    return isinstance(node, Element) and all(map(node.has_class, names))


_SCRAPY_FUNCTIONS: dict[Any, Any] = {(None, "has-class"): _has_class}


class XPath:
    def __init__(self, expression: str) -> None:
        code = _STRING.sub('""', expression)
        outline = code
        while (shorter := _INNERMOST_PREDICATE.sub("", outline)) != outline:
            outline = shorter
        empty = turbohtml.parse("")
        try:
            sample = _compiled(expression, smart=False)(empty)
            _check_names(code, empty)
        except (ValueError, TypeError, RecursionError, re.error) as error:
            raise Misfit(f"is not a valid XPath: {_reason(error)}") from None
        self.is_absolute = bool(_FROM_THE_ROOT.search(outline))
        self.gives_one = not isinstance(sample, list)
        self.gives_elements = not self.gives_one and not _TEXT_STEP.search(outline)
        self._string_form: Form = "data" if "@" in outline else "prose"
        self._evaluate = _evaluator(expression, outline, smart=not self.gives_elements)

    def find(self, elements: list[Any], context: InTree) -> list[Any]:
        """Give elements if `gives_elements`, and else texts."""
        try:
            if not self.gives_elements:
                texts = [text for root in elements for text in self._texts(root)]
                return [text for text in texts if text[0]]
            found = [node for root in elements for node in self._evaluate(root)]
        except (ValueError, TypeError, RecursionError, re.error) as error:
            raise Misfit(f"the XPath failed: {_reason(error)}") from None
        found = [node for node in found if type(node) in (Element, turbohtml.Document)]
        return found if len(elements) == 1 else list(dict.fromkeys(found))

    def _texts(self, root: Node) -> list[Text]:
        result = self._evaluate(root)
        if isinstance(result, list):
            return [self._text(member, root) for member in result]
        if isinstance(result, str):
            text = normalize(result) if self._string_form == "prose" else str(result)
            return [(text, root, text, self._string_form)]
        text = str(result).lower() if isinstance(result, bool) else _number(result)
        return [(text, root, text, "constant")]

    def _text(self, member: Any, root: Node) -> Text:
        if isinstance(member, Node):
            text = normalize(member.data) if isinstance(member, Comment) else text_of(member)
            return text, member.parent if isinstance(member, Comment) else member, text, "prose"
        parent = member.getparent() if isinstance(member, turbohtml.XPathString) else root
        if getattr(member, "is_attribute", False) or is_data(parent):
            return str(member), parent, str(member), "data"
        text = normalize(str(member))
        return text, parent or root, text, "prose"


compile_xpath = lru_cache(maxsize=1024)(XPath)


def _compiled(expression: str, *, smart: bool) -> Callable[[Node], Any]:
    extensions = _SCRAPY_FUNCTIONS if "has-class" in expression else None
    return turbohtml.XPath(expression, smart_strings=smart, extensions=extensions)


def _evaluator(expression: str, outline: str, *, smart: bool) -> Callable[[Node], Any]:
    nearest = _NEAREST_SIBLING.fullmatch(expression.strip())
    if nearest is None or re.search(r"[|\s=<>+]", outline.strip()):
        return _compiled(expression, smart=smart)
    # Natively, every sibling is listed before the first is taken, which is quadratic over rows.
    siblings = "next_siblings" if nearest[1] == "following" else "previous_siblings"
    name, rest = nearest[2], _compiled(f".{nearest[3] or ''}", smart=smart)

    def from_nearest(root: Node) -> Any:
        for sibling in getattr(root, siblings):
            if type(sibling) is Element and name in ("*", sibling.tag):
                return rest(sibling)
        return []

    return from_nearest


def _check_names(code: str, empty: Node) -> None:
    """The engine finds an unknown name only when a page leads it there."""
    if "$" in code:
        raise ValueError("it has a variable")
    if prefixed := _PREFIXED_NAME.search(code):
        raise ValueError(f"pages have no namespaces; use *[name()='{prefixed[0]}']")
    for name in set(_CALL.findall(code)) - _NOT_FUNCTIONS:
        try:
            _compiled(f"{name}()", smart=False)(empty)
        except (ValueError, TypeError) as error:
            if "unknown function" in str(error):
                raise


def _number(value: float) -> str:
    return str(int(value)) if value.is_integer() else repr(value)


def _reason(error: Exception) -> str:
    return str(error).removeprefix("xpath: ")
