"""Checks the text before and after the digits of a number (its affixes).

A sign is kept, and a currency or unit is dropped. Text that would change the value, such as
"million" or "under", makes the number invalid.
"""

import re
import unicodedata
from functools import lru_cache

from html2rdf.errors import InvalidValue, quoted
from html2rdf.values.characters import words_in
from html2rdf.values.number_styles import NumberStyle
from html2rdf.values.ranges import USE_RANGE, range_splits

_MAX_WORDS = 5
_DASHES = "-−–‒—―"


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_CURRENCY_WORDS = _word_set(
    "kr rs r rp rm fr sfr zł kč ft lei лв руб р грн din kn tl eur euro euros usd gbp chf inr "
    "dollar dollars pound pounds yen rupees"
)
# A magnitude is a word or letter that multiplies a number, such as "million" or "k".
_MAGNITUDES = _word_set(
    "hundred hundreds thousand thousands dozen dozens grand lakh lakhs lac lacs crore crores cr "
    "bn bln tn trn mn mln mld mil mill bil mio mia mrd thou tsd tys тыс млн млрд"
)
_MAGNITUDE_FORMS = re.compile(
    r"(m|b|tr|quadr)il+[ijh]?(on|ón|ão|ões|oen|oon|ard)"
    r"|([kmtb]|md|mn|mio|mrd)(eur|usd|gbp|chf|sek|nok|dkk|czk|pln|kr)$"
).match
_MAGNITUDE_LETTERS = _word_set("k K M MM B b T")
_MAGNITUDES_OF_MONEY = _word_set("m mm t l g md tr")
_MAGNITUDES_BY_EXPONENT = {
    3: _word_set("k thousand tsd тыс"),
    6: _word_set("m mm mn mio mln million millions millionen млн"),
    9: _word_set("b bn mrd mld milliarden milliards млрд"),
}
_UNITS_LIKE_MAGNITUDES = _word_set("m t g l mm ml mg km kg ms")
_WORDS_AFTER_METRES = _word_set(
    "long wide high tall deep thick away apart across above below from per asl"
)
# 千 and 百 are no magnitudes where they start a unit, as in 千克 (kilogram) and 百分 (percent).
_HAN_MAGNITUDE = re.compile(r"[十万萬億亿兆만억천백조]|千(?![克米瓦卡])|百(?![分帕])").match
# Words that turn a number into a limit or an estimate, on either side of it.
_BOUNDS = _word_set(
    "under over above below less more fewer least most max maximum minimum approx approximately "
    "circa half quarter two three four five six seven eight nine ten "
    "unter über mehr weniger moins menos más mais meno более менее больше меньше"
)
# These words do so only before the number, as in `from 5`.
_BOUNDS_BEFORE = _word_set(
    "from to upto min about around nearly almost c ca up down before after not ab bis etwa rund "
    "dès plus jusqu environ desde hasta até cerca oltre fino vanaf tot od do от до около свыше "
    "partir fra från alkaen alates starting 최대 최소"
)
_HAN_BOUND = re.compile(
    r"^[起~〜]|から$|부터$|最[高低大]|以[上下内]|未満|^[多余餘]|[約约약]$|이[상하]|미만"
).search
_COMPARISON = re.compile(
    r"[<>≤≥≦≧⩽⩾≈≃≅≠~∼〜±∓+▲△↑√^]|\.\.|…|\b(?:and|or|&) up\b|^(?:[Dd]e la|[Dd]a) "
).search
_POWER_OF_UNIT = re.compile(
    r"(?<=[^\W\d⁰¹²³⁴-⁹])(?:⁻[¹²³]|[²³])(?![\d⁰¹²³⁴-⁹])|(?<=m|м)\^?[23]\b|(?<=ft|in|mi|yd|/s)\^?[23]\b"
)
_SOUTH_OR_WEST = re.compile(r" ?[°º] ?[SWO]\b").match
_ERA_OR_DEBIT = re.compile(r"(?i)\b(?:B\.?C(?:\.?E)?|DR|below zero)\b|[▼▽↓]").search
_MAY_MEAN_MINUS = re.compile(
    r"(?i)\b(?:minus|negative|down(?! to)|минус)\b|マイナス|[负負] ?$|[▼▽↓]"
).search
_MAY_BE_PARTS = "they may be parts of one value, so keep it as text, or rewrite it with `replace`"
# The pattern that error messages suggest for a number's digits, which spaces may group.
_DIGITS = r"\d(?:[\d.,]|\s\d{3}\b)*"
PICK_NUMBER = rf"`match: '(?:\B[-−.,]+)?{_DIGITS}'`"
"""The `match:` line that error messages suggest for picking a number out of a longer text."""


@lru_cache(maxsize=1024)
def is_negative(before: str, after: str, style: NumberStyle) -> bool:
    """Return whether the texts before and after a number's digits make the number negative.

    Raises `InvalidValue` if they may change its value in another way, as `over` and `million` do.
    """
    after = _POWER_OF_UNIT.sub("²", after)
    # These checks come first: the later ones advise picking out the digits, which would lose
    # the meaning of a magnitude or a hidden minus.
    suffix = re.split(r"[0-9\[]", after)[0] or " "
    if _has_second_part(after):
        raise InvalidValue(f"holds more than one number; {_MAY_BE_PARTS}")
    _check_magnitude(before, suffix, style)
    if re.match(r" ?[π𝜋](?![\w.])", suffix):
        raise InvalidValue("is a multiple of π, so its digits are not its value; keep it as text")
    if _SOUTH_OR_WEST(suffix):
        raise InvalidValue(
            "has a hemisphere, which may make it negative; "
            "`replace` it with one coordinate, such as 33°51′S"
        )
    if minus := _MAY_MEAN_MINUS(before) or _ERA_OR_DEBIT(suffix):
        # The pattern looks for that word, so that the rule's other numbers keep their sign.
        word = re.escape(minus[0].strip()).replace(r"\ ", " ")
        raise InvalidValue(
            f"has {quoted(minus[0].strip())}, which may make it negative; if so, use "
            rf"`replace: ['^(?=.*{word})\D*?([.,]?{_DIGITS}).*', '-\1']`"
        )
    _check_characters(before, re.sub(r"(?<=[^\W\d²])²", "", after), style)
    before, leading_sign = _split_leading_sign(before)
    after, trailing_sign = _split_trailing_sign(after)
    if leading_sign and trailing_sign:
        raise InvalidValue("has two signs")
    _check_words(before, after)
    return (leading_sign or trailing_sign) not in ("", "+")


def _has_second_part(after: str) -> bool:
    """Return whether a number is followed by a unit and more digits, as in `5 ft 11` or `1m80`."""
    found = re.match(r" ?([^\W\d]+)\.?,? ?[0-9]", after)
    # `5 in 2020` and `2 a 3` have no unit. "unit" stands for one that the caller has read.
    if not found or re.match(r" in [0-9]{4}| a ", after):
        return False
    from html2rdf.values.units import measures_for_label

    return found[1] in ("unit", "deg", "degrees") or bool(measures_for_label(found[1]))


def _check_words(before: str, after: str) -> None:
    """Raise `InvalidValue` if a number is in a sentence, or is a limit or estimate (`up to 5`)."""
    # In `CA$5` and `Vitamin C: 5`, the letters are not short for "circa".
    words_before, words_after = words_in(re.sub(r"\bC[Aa]? ?[$:]", "", before)), words_in(after)
    if len(words_before) > _MAX_WORDS or len(words_after) > _MAX_WORDS:
        raise InvalidValue(f"is a sentence, not a number; pick the number out with {PICK_NUMBER}")
    if (
        _COMPARISON(f"{before} {after}")
        or any(word.casefold() in _BOUNDS for word in words_before + words_after)
        or any(word.casefold() in _BOUNDS_BEFORE for word in words_before)
        or _HAN_BOUND(before.strip())
        or _HAN_BOUND(after.strip())
    ):
        raise InvalidValue(
            "has a sign or word that qualifies the number; if the number alone will do, "
            f"pick it out with {PICK_NUMBER}"
        )


def _check_characters(before: str, after: str, style: NumberStyle) -> None:
    """Raise `InvalidValue` if brackets, more digits or a fraction stand beside a number."""
    categories = {unicodedata.category(character) for character in before + after}
    if categories & {"Ps", "Pe"}:  # Opening and closing brackets.
        if before.count("(") > before.count(")"):
            raise InvalidValue(
                "is in brackets, which may make it negative; if so, use "
                r"`replace: ['\((.*)\)', '-\1']`, else `replace: ['[()]', '']`"
            )
        if "[" in before and "]" not in before:
            raise InvalidValue(r"is in brackets; drop them with `replace: ['[\[\]]', '']`")
        raise InvalidValue(
            r"has a note in brackets; drop it with `replace: ['\s*\p{Ps}.*?\p{Pe}', '']`"
        )
    if "Nd" in categories:  # Decimal digits.
        raise InvalidValue(
            f"holds more than one number; {_remedy_for_several(before, after, style)}"
        )
    if categories & {"No", "Nl"}:  # Fractions, superscripts and Roman numerals.
        raise InvalidValue(fraction_message(before + after, style))


def _remedy_for_several(before: str, after: str, style: NumberStyle) -> str:
    """Return the advice for a text that holds several numbers, such as `4/5` or `19€99`.

    Picking the first number is advised last, and never if the others may be part of its value.
    """
    if re.match(r" ?[/⁄] ?[0-9]", after) and not re.search("/.*/", after):
        return (
            r"for the first, as in a rating, use `match: '([\d.,]+) ?[/⁄]'`; "
            "for a fraction, `replace` it with a decimal"
        )
    if re.fullmatch("€[0-9]{2}", after) and "€" not in before:
        pair = rf"['€(\d\d)', '{style.decimal_marks[0]}\1 €']"
        return f"to read the second as cents, use `replace: {pair}`"
    if re.match(r" ?[×x·] ?10(?:\^[-−]?|[-−])[0-9]", after):
        return r"for a power of ten, use `replace: [' ?[×x·] ?10\^?', 'e']`"
    if re.match(" ?[×x] ?[0-9]", after):
        return r"for the last, with its unit, use `replace: ['.*[×x] ?(?=\d)', '']`"
    if re.match(r" ?[:'\"″°º^]", after):
        return _MAY_BE_PARTS
    if any(re.search("[0-9]", end) for _, end in range_splits("0" + after)):
        return f"if it is a range, {USE_RANGE}"
    return f"pick one out, as {PICK_NUMBER} does the first"


def fraction_message(text: str, style: NumberStyle) -> str:
    """Return the error message for a number with a fraction (`½`) or superscript digits."""
    for character, decimals in (("½", "5"), ("¼", "25"), ("¾", "75")):
        if character in text:
            pair = f"[' ?{character}', '{style.decimal_marks[0]}{decimals}']"
            return f"has a fraction; write it out with `replace: {pair}`"
    return "has a fraction or raised digits; write out what they stand for with `replace`"


def _split_leading_sign(before: str) -> tuple[str, str]:
    """Separate a plus or minus sign from the text before a number.

    Returns the remaining text and the sign, which is "" if there is none.
    """
    sign_indexes = [index for index, character in enumerate(before) if character in "+-−–‒"]
    sign = ""
    if sign_indexes:
        index = sign_indexes[-1]
        head, mark, tail = before[:index], before[index], before[index + 1 :]
        detached = not head or head[-1] in " :=" or _is_currency(head)
        touches = not tail or (tail[0] != " " and _is_currency(tail))
        # A dash with space around it may be punctuation: `Kettle - 12`.
        stands_alone = mark in "+-−" and all(
            not side.strip() or _is_currency(side) for side in (head, tail)
        )
        if (detached and touches) or stands_alone:
            before, sign = f"{head} {tail}", mark
    _check_dashes(before + "0")
    return before, sign


def _split_trailing_sign(after: str) -> tuple[str, str]:
    """Separate a minus sign from the text after a number, as in `5.00-`.

    Returns the remaining text and the sign, which is "" if there is none.
    """
    sign = ""
    if after[:1] in ("-", "−") and (not after[1:] or _is_currency(after[1:])):
        after, sign = after[1:], "-"
    elif after.endswith(("-", "−")) and after[-2:-1] != " " and _is_currency(after[:-1]):
        after, sign = after[:-1], "-"
    # A letter stands in for the digits, so that the hyphen of `5-star` counts as joining words.
    _check_dashes("a" + after)
    return after, sign


def _check_dashes(text: str) -> None:
    """Raise `InvalidValue` if a text has a dash, other than a hyphen between two letters."""
    for index, character in enumerate(text):
        joins_words = (
            character == "-" and text[:index][-1:].isalpha() and text[index + 1 :][:1].isalpha()
        )
        if character in _DASHES and not joins_words:
            raise InvalidValue(
                "has a dash that may be a sign or a range; for a sign, use "
                r"`replace: ['\s*\p{Pd}+\s*', ' -']`, else pick the number out with "
                f"`match: '{_DIGITS}'`"
            )


def _is_currency(text: str) -> bool:
    """Return whether a text is just a currency (`US$`, `kr`, `EUR`) or a percent sign."""
    text = text.strip().rstrip(".")
    if _has_currency_symbol(text) or text in ("%", "٪"):
        return len(text) <= 4
    if text.casefold() in _CURRENCY_WORDS:
        return True
    if len(text) != 3 or not text.isupper():
        return False
    from babel.core import get_global

    return text in get_global("all_currencies")


def _has_currency_symbol(text: str) -> bool:
    return any(unicodedata.category(character) == "Sc" for character in text)


def _check_magnitude(before: str, after: str, style: NumberStyle) -> None:
    """Raise `InvalidValue` if a word beside a number multiplies it, as in `5k` or `2 million`."""
    # The text after `/` or `per` is the unit of a rate: `5 €/m`.
    after = re.split(r"/|\bper\b", after)[0]
    # The superscript of `3 bn²` is a footnote mark, which must not hide the magnitude.
    after = re.sub("(?<!m)²", "", after)
    words_before, words_after = words_in(before), words_in(after)
    is_money = _has_currency_symbol(before + after) or any(
        map(_is_currency, words_before[-1:] + words_after[:2])
    )
    next_word = next((word for word in words_after if word.casefold() not in _CURRENCY_WORDS), "")
    folded_words = [word.casefold() for word in words_before + words_after]
    if (
        any(map(is_magnitude, folded_words))
        or next_word in _MAGNITUDE_LETTERS
        or (is_money and next_word.casefold() in _MAGNITUDES_OF_MONEY)
        or (next_word == "m" and _may_be_millions(after, style))
        or re.search(r"\b[kKmM][€£]|[€£$][kKmM] ", before)
        or _HAN_MAGNITUDE(next_word)
        or _is_locale_magnitude(next_word, after, style.magnitudes_after)
        or any(_is_locale_magnitude(word, before, style.magnitudes_before) for word in words_before)
    ):
        # The advice to write an exponent works only for one word, right after the digits.
        is_adjacent = after.lstrip().startswith(next_word)
        is_alone = sum(map(is_magnitude, folded_words)) <= 1
        remedy = _remedy_for_magnitude(next_word if is_adjacent and is_alone else "")
        if next_word == "m" and not is_money:
            remedy += "; for metres, set `unit: m`"
        raise InvalidValue(f"has a magnitude, so its digits are not its value; {remedy}")


def is_magnitude(word: str) -> bool:
    """Return whether a lower-case word always multiplies a number, as "million" and "bn" do."""
    return word in _MAGNITUDES or _MAGNITUDE_FORMS(word) is not None


def _remedy_for_magnitude(word: str) -> str:
    """Return the advice to replace a word such as `million` with an exponent such as `e6`."""
    for exponent, words in _MAGNITUDES_BY_EXPONENT.items():
        if word.casefold() in words:
            pattern = rf"(?<=\d)\s*{word}\b"
            return f"if it means {10**exponent:,}, use `replace: ['{pattern}', 'e{exponent}']`"
    return "keep it as text, or `replace` the magnitude with an exponent, such as e6"


def _may_be_millions(after: str, style: NumberStyle) -> bool:
    """Return whether the `m` after a number may mean millions rather than metres.

    `7 m` and `7 m tall` are metres, but English also writes `7m` and `7 m people`.
    """
    if after[0] == "m":
        return True
    following = re.match(r" m\.? ([^\W\d]+)", after)
    return bool(
        following and "." in style.decimal_marks and following[1] not in _WORDS_AFTER_METRES
    )


def _is_locale_magnitude(word: str, text: str, magnitudes: frozenset[str]) -> bool:
    """Return whether a word of a text is one of a locale's words for thousand, million, etc."""
    if word in _UNITS_LIKE_MAGNITUDES:
        # A magnitude may be spelt as a unit: Danish `5 t` is 5000, and so is Finnish `5 t.`.
        dotted = f"{word}."
        return (word == "t" and word in magnitudes) or (dotted in magnitudes and dotted in text)
    folded_word = word.casefold()
    for magnitude in magnitudes:
        stem = magnitude.rstrip(".").casefold()
        # Long words take endings. Thai and nearby scripts (this range of code points) put no
        # space between the magnitude and the currency.
        may_continue = len(stem) > 4 or "\u0e00" <= stem < "\u1800"
        if folded_word == stem or (may_continue and folded_word.startswith(stem)):
            return True
    return False
