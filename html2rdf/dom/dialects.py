"""Compiles selectors in either dialect: jsoup's, or Scrapy's CSS, which is translated to XPath."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from html2rdf.dom.selectors import Selector, jsoup_selector
from html2rdf.dom.selectors.syntax import selector_error
from html2rdf.dom.tree import GROUP

if TYPE_CHECKING:
    from html2rdf.dom.xpath import XPath

DIALECTS = ("jsoup", "css")
"""The values of a pipeline's `dialect` key: selectors as in jsoup, or CSS as in Scrapy."""


@lru_cache(maxsize=1024)
def selector(text: str, dialect: str) -> Selector:
    """Compile a selector in the dialect `jsoup` or `css`. Raise InvalidValue if it is not valid."""
    if dialect == "jsoup":
        return jsoup_selector(text)
    import cssselect

    try:
        xpath = compile_xpath(" | ".join(map(_scrapy_xpath, cssselect.parse(text))))
    except (cssselect.SelectorError, RecursionError) as error:
        raise selector_error(str(error)) from None
    if not xpath.gives_elements:
        return Selector(xpath.find, gives_elements=False)
    return Selector(
        lambda roots, context: [e for e in xpath.find(roots, context) if e.tag != GROUP]
    )


def compile_xpath(expression: str) -> "XPath":
    """Compile an XPath expression. Raise InvalidValue if it is not valid.

    The XPath package is imported on the first call, since most pipelines have no XPath.
    """
    from html2rdf.dom import xpath

    return xpath.cached_xpath(expression)


def _scrapy_xpath(parsed: Any) -> str:
    """Translate a selector that cssselect has parsed to XPath, with `::text` and `::attr(name)`."""
    from cssselect import ExpressionError, HTMLTranslator

    class Translator(HTMLTranslator):
        def xpath_direct_adjacent_combinator(self, left: Any, right: Any) -> Any:
            # cssselect's own XPath for `a + b` takes quadratic time.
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
