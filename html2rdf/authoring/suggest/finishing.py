"""Running the rules that were found without examples, to keep, name and type the useful ones."""

import re
from collections.abc import Sequence

from html2rdf.authoring.learning.areas import Keys, Records, evenly_spaced
from html2rdf.authoring.learning.datatypes import with_types
from html2rdf.authoring.learning.element_selectors import element_selectors
from html2rdf.authoring.learning.finders import goes_by_position
from html2rdf.authoring.learning.names import NAMELESS
from html2rdf.authoring.learning.trial import TrialResult, sample_comment, try_rules
from html2rdf.authoring.suggest.draft import DraftRule
from html2rdf.authoring.suggest.naming import choose_names
from html2rdf.authoring.suggest.thresholds import (
    MIN_COMMON_HITS,
    RARE_ONE_IN,
    RECORDS_SAMPLED_FOR_FIELDS,
)
from html2rdf.dom import Tree
from html2rdf.dom.text import text_of

# `$` and `¥` are left out, because each stands for several currencies.
_CURRENCY_CODES = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD"}
# Icons, buttons and other decoration get these predicates as often as real data does.
_WEAK_PREDICATES = (NAMELESS, "schema:image", "schema:url", "ex:link")
_HEADING_PREDICATES = ("schema:name", "schema:headline")
_PERMALINK_MARKS = ("¶", "#", "§", "🔗")


def finish_rules(rules: Sequence[DraftRule], records: Records) -> list[DraftRule]:
    """Run some rules, and return the useful ones with final names, datatypes and comments."""
    for rule in rules:
        _exclude_permalinks(rule, records)
    results = try_rules([rule.keys for rule in rules], records)
    useful = {
        rule: result
        for rule, result in zip(rules, results, strict=True)
        if _is_useful(rule, result, records)
    }
    if records.keys and all(_is_template_text(result, records) for result in useful.values()):
        return []
    choose_names(useful, are_records=bool(records.keys))
    typed_keys = with_types([(rule.name, rule.keys) for rule in useful], records)
    finished, seen = [], set()
    for (rule, result), keys in zip(useful.items(), typed_keys, strict=True):
        values = repr(result.rows)
        if values in seen and "each" in records.keys:
            continue
        seen.add(values)
        finished.append(
            DraftRule(rule.name, keys, sample_comment(result, records), [], rule.doubts)
        )
        has_currency = any(other.name == "schema:priceCurrency" for other in useful)
        if "as" in keys and not has_currency and (currency := _currency_rule(rule, result)):
            finished.append(currency)
    return finished


def _exclude_permalinks(rule: DraftRule, records: Records) -> None:
    """Keep out of a rule's text the marks, such as `¶`, by which headings link to themselves."""
    if "select" not in rule.keys or not rule.keys.keys() <= {"select", "index", "exclude", "join"}:
        return
    finding: Keys = {key: rule.keys[key] for key in ("select", "index") if key in rule.keys}
    areas = evenly_spaced(records.areas, RECORDS_SAMPLED_FOR_FIELDS)
    values = [value for area in areas for value in area.found(finding)]
    marks = [
        link
        for value in values
        for link in value.select('a[href^="#"]')
        if text_of(link) in _PERMALINK_MARKS
    ]
    for _, css, _ in element_selectors(marks[0]) if marks else ():
        if {element for value in values for element in value.select(css)} == set(marks):
            excluded = [rule.keys["exclude"], css] if "exclude" in rule.keys else [css]
            rule.keys = rule.keys | {"exclude": ", ".join(excluded)}
            return


def _is_useful(rule: DraftRule, result: TrialResult, records: Records) -> bool:
    """Return whether a rule's trial run found data, and caused no problem."""
    if not result.fits or not any(str(value).strip() for value in result.values):
        return False
    if not records.keys:
        # The heading is kept even if all pages share it, so that the pipeline has a rule.
        return rule.name in _HEADING_PREDICATES or not _is_template_text(result, records)
    is_table_column = "each" not in records.keys
    return is_table_column or _is_useful_in_records(rule, result)


def _is_useful_in_records(rule: DraftRule, result: TrialResult) -> bool:
    """Return whether a rule finds data in records, and not labels, buttons or decoration."""
    texts = [str(value) for value in result.values]
    if any(text.startswith(("data:", "javascript:")) for text in texts):
        return False
    if all(text.endswith(":") for text in texts):
        return False
    is_weak = rule.name in _WEAK_PREDICATES
    is_rare = result.hits < MIN_COMMON_HITS or result.hits * RARE_ONE_IN < len(result.rows)
    # An id is unique in its page, so it belongs to one record and is no field.
    has_id = re.search(r"#[\w-]+$", rule.keys.get("select", "")) is not None
    # A label that only one record has is a part of that record's text.
    if result.hits == 1 and len(result.rows) > RARE_ONE_IN and "label" in rule.keys:
        return False
    if is_rare and (is_weak or has_id or goes_by_position(rule.keys)):
        return False
    if _is_constant(result):
        # The same text in each record is a label or a button, unless its name says what it is.
        has_known_meaning = rule.name.startswith("schema:") or "label" in rule.keys
        return has_known_meaning and not is_weak
    return True


def _is_constant(result: TrialResult) -> bool:
    """Return whether a rule found the same value, or nearly the same list, in several records."""
    if result.hits <= 1:
        return False
    distinct_count = len(set(result.values))
    if distinct_count == 1:
        return True
    # One record has all the values, and each other record has a list that lacks at most one.
    counts = [len(set(row)) for row in result.rows if row]
    return max(counts) == distinct_count and min(counts) >= distinct_count - 1 and min(counts) > 1


def _is_template_text(result: TrialResult, records: Records) -> bool:
    """Return whether a rule found exactly the same values on several different pages.

    Such values come from the site's template, and are not data.
    """
    by_page: dict[Tree, list[object]] = {}
    for area, row in zip(records.areas, result.rows, strict=True):
        by_page.setdefault(area.tree, []).extend(row)
    page_texts = {tree.root.text for tree, values in by_page.items() if values}
    value_lists = {repr(values) for values in by_page.values() if values}
    return len(page_texts) > 1 and len(value_lists) == 1


def _currency_rule(price: DraftRule, result: TrialResult) -> DraftRule | None:
    """Return a rule that states the currency of a price rule's values, if all have the same one.

    A price that is read as a number loses its currency sign.
    """
    if price.name != "schema:price" or result.hits < len(result.rows):
        return None
    for sign, code in _CURRENCY_CODES.items():
        if all(sign in str(value) or code in str(value) for value in result.values):
            return DraftRule("schema:priceCurrency", {"value": code})
    return None
