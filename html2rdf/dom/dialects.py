"""Selectors in either dialect: jsoup's, or Scrapy's CSS, which cssselect turns into XPath."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from html2rdf.dom.selectors import Selector, jsoup_selector
from html2rdf.dom.selectors.syntax import invalid
from html2rdf.dom.tree import GROUP

if TYPE_CHECKING:
    from html2rdf.dom.xpath import XPath

DIALECTS = ("jsoup", "css")


@lru_cache(maxsize=1024)
def selector(text: str, dialect: str) -> Selector:
    if dialect == "jsoup":
        return jsoup_selector(text)
    import cssselect

    try:
        xpath = compile_xpath(" | ".join(map(_scrapy_xpath, cssselect.parse(text))))
    except (cssselect.SelectorError, RecursionError) as error:
        raise invalid(str(error)) from None
    if not xpath.gives_elements:
        return Selector(xpath.find, gives_elements=False)
    return Selector(lambda *where: [e for e in xpath.find(*where) if e.tag != GROUP])


def compile_xpath(expression: str) -> "XPath":
    """Most pipelines have no XPath, and do not pay for importing it."""
    from html2rdf.dom import xpath

    return xpath.compile_xpath(expression)


def _scrapy_xpath(parsed: Any) -> str:
    from cssselect import ExpressionError, HTMLTranslator

    class Translator(HTMLTranslator):
        def xpath_direct_adjacent_combinator(self, left: Any, right: Any) -> Any:
            # cssselect's own spelling is quadratic.
            return left.join("/following-sibling::*[1]/self::", right)

    translator, tree, pseudo = Translator(), parsed.parsed_tree, parsed.pseudo_element
    if pseudo is None:
        return f"descendant-or-self::{translator.xpath(tree)}"
    if pseudo == "text":
        last = "text()"
    elif getattr(pseudo, "name", None) == "attr" and len(pseudo.arguments) == 1:
        last = f"@*[name()={translator.xpath_literal(pseudo.arguments[0].value)}]"
    else:
        raise ExpressionError("the only pseudo-elements are ::text and ::attr(name)")
    # In Scrapy, `p ::text` includes the text directly in the `p`.
    if getattr(tree, "combinator", None) == " " and tree.subselector.canonical() == "*":
        return f"descendant-or-self::{translator.xpath(tree.selector)}/descendant-or-self::*/{last}"
    return f"descendant-or-self::{translator.xpath(tree)}/{last}"
