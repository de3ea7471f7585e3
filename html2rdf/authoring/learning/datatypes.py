"""Proposing a datatype for a rule, only where every value is plainly of that type."""

import re
from collections.abc import Sequence

from html2rdf.authoring.learning.areas import Keys, Records
from html2rdf.authoring.learning.outline import to_words
from html2rdf.authoring.learning.schema_terms import value_kinds_of
from html2rdf.authoring.learning.trial import TrialResult, texts_as_records, try_rules
from html2rdf.authoring.learning.weights import TypeThreshold
from html2rdf.dom import Tree

URL_ATTRIBUTES = ("href", "src", "data-src", "data-href", "data-url", "data-lazy-src")
"""The HTML attributes whose values the learner treats as URLs."""
UNSIGNED_NUMBER = r"\d+(?:[.,'’]\d+|[ \xa0\u202f]\d{3}\b)*"
"""A regular expression for a number with no sign, in any locale: `1,249.00` or `1 249,00`."""
DAY_FORMATS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m.%d.%Y", "%d-%m-%Y", "%m-%d-%Y")
"""The formats that the learner tries for a date that is written in digits, with the year last."""

TYPE_KEYS = ("as", "locale", "format", "range", "timezone")
"""The rule keys that say how a text is converted to a datatype."""
_NOT_QUANTITIES = re.compile(
    r"\b(?:id|identifier|sku|isbn|issn|ean|gtin|upc|mpn|zip|plz|postal|postcode|\w*phone|tel|fax|"
    r"code|ref|reference|no|nr|serial|version|model|address|street|name|title|headline|"
    r"description)\d*\b|\bnumber$"
)
_MONEY = re.compile(r"\b(?:price|cost|salary|fee|rent|amount)\b")
_QUANTITY = re.compile(rf"(?P<before>\D*?)[-−]?(?P<number>{UNSIGNED_NUMBER})(?P<after>\D*)")
_BEFORE_A_NUMBER = re.compile(r"(?:[^:]{1,30}: ?)?(?:[A-Z]{0,2}[$€£¥₹₩₽₺] ?|[A-Z]{3} )?")
_AFTER_A_NUMBER = re.compile(r" ?[$€£¥₹₩₽₺%]?(?: ?/ ?\w+)?|(?: [^\W\d][\w²³/.]*){1,2}|[kcm][gm]")
_DECIMAL_COMMA = re.compile(r",\d{1,2}(?!\d)")
_DECIMAL_POINT = re.compile(r"\.\d{1,2}(?!\d)|,\d{3}[,.]\d")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_NOT_A_DATE = re.compile(r"[\d ]+|\d{4}[-/.]\d\d?|\d\d?[-/.]\d{4}")
_DAY_OR_MONTH_FIRST = re.compile(r"\d\d?[-/]\d\d?[-/]\d{4}")
_WORDS_BEFORE_A_DATE = re.compile(r"(?:[^\W\d]+:? ){1,3}")


def with_types(rules: Sequence[tuple[str, Keys]], records: Records) -> list[Keys]:
    """Return the rules, each with the first datatype added that all of its values convert to.

    `rules` has pairs of a field name and a rule. A rule that no type fits is returned unchanged.
    """
    plain_results = try_rules([rule for _, rule in rules], records)
    texts_by_rule = [result.values for result in plain_results]
    variants_by_rule = [
        [] if "as" in rule else [rule | keys for keys in _likely_types(name, rule, texts)]
        for (name, rule), texts in zip(rules, texts_by_rule, strict=True)
    ]
    all_variants = [variant for variants in variants_by_rule for variant in variants]
    results = iter(try_rules(all_variants, records))
    chosen = []
    for (_, rule), variants, texts in zip(rules, variants_by_rule, texts_by_rule, strict=True):
        tried = [(variant, next(results)) for variant in variants]
        chosen.append(_first_that_fits(tried, len(texts)) or rule)
    return chosen


def _first_that_fits(tried: Sequence[tuple[Keys, TrialResult]], count: int) -> Keys | None:
    """Return the first of the tried rules that converted all `count` values, or None."""
    fitting = [
        rule
        for rule, result in tried
        if result.fits and len(result.values) == count and not _is_year_among_words(rule, result)
    ]
    if not fitting:
        return None
    # Where both orders of day and month fit, the values do not say which is meant.
    is_ambiguous = "format" in fitting[0] and sum("format" in rule for rule in fitting) > 1
    return None if is_ambiguous else fitting[0]


def _is_year_among_words(rule: Keys, result: TrialResult) -> bool:
    """Return whether a date rule found only a year in some text, as it does in `of 1523`.

    Any four digits convert to a year, so that is no sign of a date.
    """
    is_date_rule = rule["as"] in ("date", "dateTime")
    return is_date_rule and any(_YEAR.fullmatch(str(value)) for value in result.values)


def with_day_and_month_swapped(keys: Keys) -> Keys | None:
    """Return a rule with the day and the month of its `format` swapped, or None if it has none."""
    layout = keys.get("format", "")
    swapped = re.sub(r"(%[dm])(.)(%[dm])", r"\3\2\1", layout)
    return keys | {"format": swapped} if swapped != layout else None


def type_keys_for(name: str, rule: Keys, texts: Sequence[str], page: Tree) -> Keys:
    """Return the type keys, such as `{"as": "date"}`, to add to a rule that produces `texts`."""
    reading = {}
    if "attribute" in rule:
        reading["attribute"] = rule["attribute"]
    if "match" in rule:
        reading["match"] = ".+"
    records = texts_as_records(list(dict.fromkeys(texts)), rule.get("attribute"), page)
    [typed] = with_types([(name, {"select": "p", **reading})], records)
    return {key: value for key, value in typed.items() if key not in ("select", *reading)}


def is_non_numeric_field(name: str) -> bool:
    """Return whether a field's name says that its digits are not a number, as `postcode` does."""
    return _NOT_QUANTITIES.search(to_words(name)) is not None


def is_money_field(name: str) -> bool:
    """Return whether a field's name says that it is an amount of money, as `oldPrice` does."""
    return _MONEY.search(to_words(name)) is not None


def without_type_keys(keys: Keys) -> Keys:
    """Return a copy of a rule without its type keys, such as `as` and `format`."""
    return {key: value for key, value in keys.items() if key not in TYPE_KEYS}


def _likely_types(name: str, rule: Keys, values: Sequence[object]) -> list[Keys]:
    """Return the type keys for each datatype that all the values look like, the best first."""
    texts = list(dict.fromkeys(map(str, values)))
    if not texts:
        return []
    if "duration" in (kinds := value_kinds_of(name)) and "decimal" not in kinds:
        return [{"as": "duration"}]
    name = to_words(name)
    if rule.get("attribute") in URL_ATTRIBUTES and "match" not in rule:
        # Some pages keep JSON or a template there.
        return [] if any(re.search(r'[{"<]', text) for text in texts) else [{"as": "iri"}]
    if all(re.fullmatch(r"https?://\S+", text) for text in texts):
        return [{"as": "iri"}]
    if all(text.lower() in ("yes", "no", "true", "false") for text in texts):
        return [{"as": "boolean"}]
    if _NOT_QUANTITIES.search(name) or max(map(len, texts)) > TypeThreshold.LONGEST_TEXT:
        return []
    if re.search(r"year|founded|born|died|date", name) and all(map(_YEAR.fullmatch, texts)):
        return [{"as": "gYear"}]
    return _date_types(texts, may_cut="match" not in rule) + _number_types(name, texts)


def _date_types(texts: Sequence[str], *, may_cut: bool) -> list[Keys]:
    """Return the sets of keys that may convert the texts to dates.

    With `may_cut`, a set may have a `match` that drops leading words such as `Posted on`.
    """
    if not all(_YEAR.search(text) and not _NOT_A_DATE.fullmatch(text) for text in texts):
        return []
    has_times = any(re.search(r"\d:\d\d", text) for text in texts)
    plain: Keys = {"as": "dateTime" if has_times else "date"}
    # Another page's day and month may be such that only a `format` tells them apart.
    choices = [] if any(map(_DAY_OR_MONTH_FIRST.fullmatch, texts)) else [plain]
    if may_cut and (lead := _WORDS_BEFORE_A_DATE.match(texts[0])):
        prefix = ""
        for word in lead[0].split():
            prefix += f"{word} "
            if all(text.startswith(prefix) for text in texts):
                choices.append({"match": f"^{prefix}(.+)", **plain})
    return choices + [plain | {"format": layout} for layout in DAY_FORMATS]


def _number_types(name: str, texts: Sequence[str]) -> list[Keys]:
    """Return the sets of keys that may convert the texts to numbers."""
    is_amount = _MONEY.search(name) is not None
    # So many digits with no mark between them are an id, and another may start with zeros.
    if not is_amount and all(re.fullmatch(r"\d{5,}", text) for text in texts):
        return []
    if not _are_quantities(texts):
        return []
    has_commas = any(map(_DECIMAL_COMMA.search, texts))
    has_points = any(map(_DECIMAL_POINT.search, texts))
    choices: list[Keys] = [] if has_commas or has_points or is_amount else [{"as": "integer"}]
    choices.append({"as": "decimal"})
    if has_commas != has_points:
        locales = ["de", "fr"] if has_commas else ["en"]
        choices += [{"as": "decimal", "locale": locale} for locale in locales]
    return choices


def _are_quantities(texts: Sequence[str]) -> bool:
    """Return whether each text is one number, and all have the same unit or none."""
    matches = [match for text in texts if (match := _QUANTITY.fullmatch(text))]
    numbers = [match["number"] for match in matches]
    if len(matches) < len(texts) or any(re.match(r"0\d|\d{10}", number) for number in numbers):
        return False
    # The number alone means the same in each text only if the unit does.
    units = {(m["before"].strip(), m["after"].strip().removesuffix("s")) for m in matches}
    before, after = matches[0]["before"], matches[0]["after"]
    if len(units) > 1 or not (
        _BEFORE_A_NUMBER.fullmatch(before) and _AFTER_A_NUMBER.fullmatch(after)
    ):
        return False
    if after.count(" ") > 1 and len(texts) < TypeThreshold.MIN_TEXTS_FOR_TWO_WORD_UNIT:
        return False
    # "2018 estimate" is a year with a remark, not a quantity with a unit.
    return not (after.strip().isalpha() and all(map(_YEAR.fullmatch, numbers)))
