"""Proposing a type for a rule, only where every value is plainly of that type."""

import re
from collections.abc import Sequence

from html2rdf.authoring.learning.areas import Keys, Records
from html2rdf.authoring.learning.outline import spaced
from html2rdf.authoring.learning.trial import texts_as_records, try_rules
from html2rdf.dom import Tree

LINK_ATTRIBUTES = ("href", "src", "data-src", "data-href", "data-url", "data-lazy-src")
NUMBER = r"\d+(?:[.,'’]\d+|[ \xa0\u202f]\d{3}\b)*"
DAY_FORMATS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y")

_NOT_QUANTITIES = re.compile(
    r"\b(?:id|identifier|sku|isbn|issn|ean|gtin|upc|mpn|zip|plz|postal|postcode|\w*phone|tel|fax|"
    r"code|ref|reference|no|nr|serial|version|model|address|street|name|title|headline|"
    r"description)\d*\b|\bnumber$"
)
_MONEY = re.compile(r"\b(?:price|cost|salary|fee|rent|amount)\b")
_QUANTITY = re.compile(rf"(?P<before>\D*?)[-−]?(?P<number>{NUMBER})(?P<after>\D*)")
_BEFORE_A_NUMBER = re.compile(r"(?:[^:]{1,30}: ?)?(?:[A-Z]{0,2}[$€£¥₹₩₽₺] ?|[A-Z]{3} )?")
_AFTER_A_NUMBER = re.compile(r" ?[$€£¥₹₩₽₺%]?(?: ?/ ?\w+)?|(?: [^\W\d][\w²³/.]*){1,2}|[kcm][gm]")
_DECIMAL_COMMA = re.compile(r",\d{1,2}(?!\d)")
_DECIMAL_POINT = re.compile(r"\.\d{1,2}(?!\d)|,\d{3}[,.]\d")
_HAS_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_NOT_A_DATE = re.compile(r"[\d ]+|\d{4}[-/.]\d\d?|\d\d?[-/.]\d{4}")
_DAY_OR_MONTH_FIRST = re.compile(r"\d\d?[-/]\d\d?[-/]\d{4}")
_LEAD_IN = re.compile(r"(?:[^\W\d]+:? ){1,3}")


def with_types(rules: Sequence[tuple[str, Keys]], records: Records) -> list[Keys]:
    """Give each named rule the first type that the engine reads all of its values as."""
    texts = [result.values for result in try_rules([rule for _, rule in rules], records)]
    choices = [
        [rule | typed for typed in types_for(spaced(name), rule, found) if "as" not in rule]
        for (name, rule), found in zip(rules, texts, strict=True)
    ]
    results = iter(try_rules([choice for some in choices for choice in some], records))
    chosen = []
    for (_, rule), some, found in zip(rules, choices, texts, strict=True):
        tried = [(choice, next(results)) for choice in some]
        fitting = [c for c, result in tried if result.fits and len(result.values) == len(found)]
        # Where both orders of day and month fit, the values do not say which is meant.
        if fitting and "format" in fitting[0] and sum("format" in c for c in fitting) > 1:
            fitting = []
        chosen.append(fitting[0] if fitting else rule)
    return chosen


def type_of(name: str, rule: Keys, texts: Sequence[str], page: Tree) -> Keys:
    """The type keys that `with_types` would add to a rule that gives these texts."""
    reading = {"attribute": rule["attribute"]} if "attribute" in rule else {}
    reading |= {"match": ".+"} if "match" in rule else {}
    records = texts_as_records(list(dict.fromkeys(texts)), rule.get("attribute"), page)
    [typed] = with_types([(name, {"select": "p", **reading})], records)
    return {key: value for key, value in typed.items() if key not in ("select", *reading)}


def is_no_quantity(name: str) -> bool:
    """Whether the digits of such a field name something, as those of a postcode do."""
    return _NOT_QUANTITIES.search(spaced(name)) is not None


def is_money(name: str) -> bool:
    return _MONEY.search(spaced(name)) is not None


def untyped(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if key not in ("as", "locale", "format")}


def types_for(name: str, rule: Keys, values: Sequence[object]) -> list[Keys]:
    """The types that the values look like, for the engine to try."""
    texts = list(dict.fromkeys(map(str, values)))
    if not texts:
        return []
    if rule.get("attribute") in LINK_ATTRIBUTES and "match" not in rule:
        # Some pages keep JSON or a template there.
        return [] if any(re.search(r'[{"<]', text) for text in texts) else [{"as": "iri"}]
    if all(re.fullmatch(r"https?://\S+", text) for text in texts):
        return [{"as": "iri"}]
    if all(text.lower() in ("yes", "no", "true", "false") for text in texts):
        return [{"as": "boolean"}]
    if _NOT_QUANTITIES.search(name) or max(map(len, texts)) > 80:
        return []
    if re.search(r"year|founded|born|died|date", name) and all(map(_HAS_YEAR.fullmatch, texts)):
        return [{"as": "gYear"}]
    return _dates(texts, may_cut="match" not in rule) + _numbers(name, texts)


def _dates(texts: Sequence[str], *, may_cut: bool) -> list[Keys]:
    if not all(_HAS_YEAR.search(text) and not _NOT_A_DATE.fullmatch(text) for text in texts):
        return []
    has_times = any(re.search(r"\d:\d\d", text) for text in texts)
    plain: Keys = {"as": "dateTime" if has_times else "date"}
    # Another page's day and month may be such that only a `format` tells them apart.
    choices = [plain] * (not any(map(_DAY_OR_MONTH_FIRST.fullmatch, texts)))
    lead = _LEAD_IN.match(texts[0])
    words = lead[0].split() if lead and may_cut else []
    for start in (" ".join(words[: n + 1]) + " " for n in range(len(words))):
        if all(text.startswith(start) for text in texts):
            choices.append({"match": f"^{start}(.+)", **plain})
    return choices + [plain | {"format": layout} for layout in DAY_FORMATS]


def _numbers(name: str, texts: Sequence[str]) -> list[Keys]:
    parts = [part for text in texts if (part := _QUANTITY.fullmatch(text))]
    if len(parts) < len(texts) or any(re.match(r"0\d|\d{10}", part["number"]) for part in parts):
        return []
    # So many digits with no mark between them are an id, and another may start with zeros.
    if not _MONEY.search(name) and all(re.fullmatch(r"\d{5,}", text) for text in texts):
        return []
    # The number alone means the same in each only if the unit does.
    units = {(part["before"].strip(), part["after"].strip().removesuffix("s")) for part in parts}
    before, after = parts[0]["before"], parts[0]["after"]
    if len(units) > 1 or not (_BEFORE_A_NUMBER.fullmatch(before)):
        return []
    if not _AFTER_A_NUMBER.fullmatch(after) or (len(texts) < 3 and after.count(" ") > 1):
        return []
    # "2018 estimate" is a year with a remark, not a quantity with a unit.
    if after.strip().isalpha() and all(_HAS_YEAR.fullmatch(part["number"]) for part in parts):
        return []
    commas, points = (any(map(mark.search, texts)) for mark in (_DECIMAL_COMMA, _DECIMAL_POINT))
    is_decimal = commas or points or _MONEY.search(name)
    choices: list[Keys] = [{"as": "integer"}] * (not is_decimal) + [{"as": "decimal"}]
    if commas != points:
        locales = ["de", "fr"] if commas else ["en"]
        choices += [{"as": "decimal", "locale": locale} for locale in locales]
    return choices
