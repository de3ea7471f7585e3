"""Choosing the datatype of a picked rule, and what happens to the values that do not fit it."""

import re
from collections import Counter
from typing import NamedTuple

from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.learning.cuts import ANY_NUMBER
from html2rdf.authoring.learning.datatypes import DAY_FORMATS, UNSIGNED_NUMBER
from html2rdf.authoring.learning.pointing import Pointer
from html2rdf.studio.picking.wishes import Wish, wish_of

CURRENCY = "currency"
"""The datatype that gives the code of a price's currency, such as `EUR`."""
DATE_ORDERS = {"%d": "date, day first", "%m": "date, month first", "%Y": "date, year first"}
"""The choices for a date in digits, by the code that starts its `format`."""
_UNSEPARATED_FORMATS = ("%d%m%Y", "%m%d%Y", "%Y%m%d")
_is_separated_date = re.compile(r"\d\d?([-/.])\d\d?\1\d{4}").fullmatch
_is_unseparated_date = re.compile(r"\d{8}").fullmatch
_NUMBER_TYPES = ("integer", "decimal")
_NEVER_PRICES = ("iri", "date", "dateTime", "time")
_MOST_LISTED_AS_MISSING = 10


class Typing(NamedTuple):
    """The datatypes that the studio offers for a rule's texts, and the one that is chosen."""

    datatypes: list[str]
    datatype: str
    """The chosen datatype, or "" for plain text."""
    odd_texts: list[str]
    """The distinct texts that do not fit the chosen datatype."""
    remedies: list[str]
    """What can be done with the odd texts: `report` them, `skip` them, or take their `number`."""
    remedy: str
    keys: Keys
    """The keys that the rule gets for these choices."""


def choose_typing(
    pointer: Pointer, name: str, rule: Keys, texts: list[str], wishes: tuple[str | None, str | None]
) -> Typing:
    """Return the typing of a rule called `name` that gives `texts`.

    `wishes` has the datatype and the remedy that the user chose, each None if left to the studio.
    """
    wished_type, wished_remedy = wishes
    usual, is_likely = _usual_type(pointer, name, rule, texts)
    keys_by_type = {usual["as"]: usual} if usual else {}
    orders = {} if "date" in keys_by_type else _date_orders(pointer, name, texts)
    keys_by_type |= orders
    # An address or a date may have letters that also stand for a currency, as in `3:00 p.m.`.
    may_be_price = usual.get("as") not in _NEVER_PRICES
    if may_be_price and len(pointer.misfits({"as": CURRENCY}, texts)) < len(set(texts)) / 2:
        keys_by_type[CURRENCY] = {"as": CURRENCY}
    if wished_type == "" or wished_type in keys_by_type:
        datatype = str(wished_type)
    elif CURRENCY in keys_by_type and CURRENCY in name.lower():
        datatype = CURRENCY
    elif len(orders) == 1:
        [datatype] = orders
    else:
        datatype = usual["as"] if is_likely else ""
    keys = keys_by_type.get(datatype, {})
    odd_texts = pointer.misfits(keys, texts) if datatype not in ("", "iri") else []
    keys_by_remedy = _remedies(datatype, odd_texts, rule)
    remedy = wished_remedy if wished_remedy and wished_remedy in keys_by_remedy else "report"
    keys = keys_by_remedy[remedy] | keys
    return Typing(list(keys_by_type), datatype, odd_texts, list(keys_by_remedy), remedy, keys)


def _usual_type(pointer: Pointer, name: str, rule: Keys, texts: list[str]) -> tuple[Keys, bool]:
    """Return the type keys that most of the texts fit, and whether to use them unasked.

    They are not used unasked if some text converts but means another thing, as `300 g` among `kg`.
    """
    if rule.get("attribute", "").endswith("srcset"):
        return {"as": "iri"}, True
    if keys := pointer.type_for(name, rule, texts):
        return keys, True
    forms = [re.sub(UNSIGNED_NUMBER, "0", text) for text in texts]
    commonest = max(Counter(forms).items(), key=lambda pair: pair[1], default=("", 0))[0]
    with_digits = [text for text, form in zip(texts, forms, strict=True) if "0" in form]
    same_form = [text for text, form in zip(texts, forms, strict=True) if form == commonest]
    for usual in (with_digits, same_form):
        if len(usual) > len(texts) / 2 and (keys := pointer.type_for(name, rule, usual)):
            odd = set(pointer.misfits(keys, texts))
            fitting = [text for text in texts if text not in odd]
            return keys, bool(pointer.type_for(name, rule, fitting))
    return {}, False


def _date_orders(pointer: Pointer, name: str, texts: list[str]) -> dict[str, Keys]:
    """Return the type keys for each order of day, month and year that fits all the texts.

    Only the user knows which day `02/11/2026` is. `02112026` is a date only if `name` says so.
    """
    formats: tuple[str, ...] = ()
    if texts and all(map(_is_separated_date, texts)):
        formats = DAY_FORMATS
    elif texts and wish_of(name) is Wish.DATE and all(map(_is_unseparated_date, texts)):
        # Any four digits are a year to `strptime`, even the `0211` of `02112026`.
        formats = tuple(
            layout
            for layout in _UNSEPARATED_FORMATS
            if all(text.startswith(("19", "20"), layout.index("%Y")) for text in texts)
        )
    choices = ({"as": "date", "format": layout} for layout in formats)
    return {
        DATE_ORDERS[keys["format"][:2]]: keys
        for keys in choices
        if not pointer.misfits(keys, texts)
    }


def _remedies(datatype: str, odd_texts: list[str], rule: Keys) -> dict[str, Keys]:
    """Return the keys for each thing that can be done with the texts that do not fit a datatype."""
    remedies: dict[str, Keys] = {"report": {}}
    if 0 < len(odd_texts) <= _MOST_LISTED_AS_MISSING:
        remedies["skip"] = {"missing": [*rule.get("missing", []), *odd_texts]}
    has_digits = any(re.search(r"\d", text) for text in odd_texts)
    # A rule has only one `match`. In place of a part's, this one would take another number.
    if datatype in _NUMBER_TYPES and has_digits and "match" not in rule:
        remedies["number"] = {"match": ANY_NUMBER}
    return remedies
