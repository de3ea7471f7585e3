"""The words in the dates of each locale: months, weekdays, am and pm, and words such as "of"."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.characters import simplify_text
from html2rdf.values.locales import PLAIN_ENGLISH, babel_locale

if TYPE_CHECKING:
    from babel import Locale

_ENGLISH_MONTHS = (
    "january february march april may june july august september october november december"
)
_ENGLISH_FILLERS = (
    "monday tuesday wednesday thursday friday saturday sunday "
    "mon tue tues wed weds thu thur thurs fri sat sun of the on in ad a.d ce"
)
# By language, the filler words that pages use in dates and that CLDR's patterns lack.
_FILLERS = {
    "ca": "el de",
    "da": "den d",
    "de": "am den dem der im",
    "es": "el del en",
    "fr": "le en",
    "it": "il del nel",
    "nb": "den",
    "nl": "op",
    "no": "den",
    "pl": "r roku w dnia",
    "pt": "em",
    "ro": "pe",
    "ru": "год года году в",
    "sv": "den",
    "uk": "рік року році",
    "vi": "ngày năm",
    "zh": "於 于",
}
# By language, the words between a date and its time ("at"). Babel omits CLDR's patterns for them.
_BEFORE_TIMES = {
    **dict.fromkeys(("hr", "bs"), "u"),
    **dict.fromkeys(("nb", "nn", "no", "da", "sv", "is", "fo"), "kl|klokken|klokka|klockan"),
    **dict.fromkeys(("af", "nl", "fy"), "om"),
    **dict.fromkeys(("ru", "bg", "kk"), "в"),
    "ar": "في|الساعة|في الساعة|في تمام الساعة",
    "az": "saat",
    "be": "у|а",
    "bn": "এ",
    "ca": "a les|a la",
    "cs": "v|ve",
    "cy": "am",
    "de": "um",
    "el": "στις|ώρα",
    "es": "a las|a la",
    "et": "kell",
    "fa": "ساعت",
    "fi": "klo|kello",
    "fil": "nang",
    "fr": "à",
    "ga": "ag",
    "gl": "ás",
    "he": "בשעה",
    "hi": "को",
    "id": "pukul|jam",
    "it": "alle|alle ore|ore|h",
    "lv": "plkst",
    "mk": "во",
    "ms": "pada|pukul|jam",
    "pl": "o|godz|o godz|o godzinie|godzina",
    "pt": "às|à",
    "ro": "la|ora|la ora",
    "sk": "o",
    "sl": "ob",
    "sq": "në|ora|në orën",
    "sr": "у|u",
    "sw": "saa",
    "th": "เวลา",
    "tr": "saat",
    "uk": "о|об|в|у",
    "vi": "lúc|vào lúc",
}
_OTHER_MONTH_NAMES = {
    "de": {"jänner": 1, "feber": 2, "maerz": 3, "mrz": 3},
    "es": {"setiembre": 9},
}
# The words for am and pm, each with the hours that it adds.
_HALF_DAYS = {"am": 0, "a.m": 0, "a. m": 0, "pm": 12, "p.m": 12, "p. m": 12}
_LEADING_HALF_DAYS = {
    **dict.fromkeys(("上午", "早上", "凌晨", "午前", "오전"), 0),
    **dict.fromkeys(("下午", "午後", "오후"), 12),
}
# A month name with a case ending is recognised by the start that it shares with a listed name.
_MIN_STEM = 4
_MAX_WRITTEN_ENDING = 3
_MAX_LISTED_ENDING = 2
_ACCENT = lazy_regex("[\u0300-\u036f]")


def fold_text(text: str) -> str:
    """Return a text in lower case and without accents: `Février` becomes `fevrier`.

    Pages often leave accents out. Digits and spaces are simplified as by `simplify_text`.
    """
    text = simplify_text(text).casefold()
    if text.isascii():
        return text
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def phrase_pattern(phrases: Iterable[str]) -> str:
    """Return a regular expression that matches any of the phrases, trying the longest first.

    A match never ends inside a word or a number.
    """
    patterns = []
    for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
        if phrase[-1].isdigit():
            boundary = r"(?!\d)"
        elif phrase[-1].islower():
            boundary = r"(?![^\W\d])"
        else:
            # Scripts without case may put no space between words.
            boundary = ""
        patterns.append(re.escape(phrase) + boundary)
    return "|".join(patterns) or "(?!)"


class Calendar:
    """The words that one locale uses in dates and times, in lower case and without accents.

    English words are included too, unless the locale gives them another meaning.
    """

    def __init__(self, tag: str, locale: "Locale | None") -> None:
        self.tag = tag
        self.fillers = set(_ENGLISH_FILLERS.split())
        """The words that can be ignored in a date: weekdays, and words such as "of"."""
        language = locale.language if locale else "en"
        self.before_times = {"at", *map(fold_text, _BEFORE_TIMES.get(language, "").split("|"))} - {
            ""
        }
        """The words that introduce a time of day, such as "at"."""
        self.half_days = _HALF_DAYS | _LEADING_HALF_DAYS
        """The words for am and pm, each with the hours that it adds (0 or 12)."""
        self.leading_half_days = set(_LEADING_HALF_DAYS)
        """The words for am and pm that may stand before the hour, as in Chinese."""
        self._inflected: dict[str, int] = {}
        names: dict[str, set[int]] = {}
        if locale:
            names = self._month_names(locale)
            self._add_locale_words(locale)
        english = {name: {month} for month, name in enumerate(_ENGLISH_MONTHS.split(), 1)}
        meanings = _abbreviations(english) | english | _abbreviations(names) | names
        self.months = {name: min(months) for name, months in meanings.items() if len(months) == 1}
        """The number (1 to 12) for each month name or abbreviation that has only one meaning."""

    @cached_property
    def token(self) -> re.Pattern[str]:
        """The regular expression that splits a date into tokens.

        A token is a known `phrase` (a month or a filler), a `number`, a `separator`, or `other`.
        """
        phrases = phrase_pattern(self.months.keys() | self.fillers)
        return re.compile(
            rf"(?P<phrase>{phrases})|(?P<number>[0-9]+)"
            r"|(?P<separator>[ ,./()|·•،、།'-]+)|(?P<other>[^\W\d]+|.)"
        )

    def without_outer_fillers(self, text: str) -> str:
        """Strip weekdays, filler words and punctuation from both ends of a lower-case date.

        `monday, 3 may 2021.` becomes `3 may 2021`.
        """
        kept = [
            token
            for token in self.token.finditer(text)
            if not token["separator"] and (token[0] not in self.fillers or token[0] in self.months)
        ]
        return text[kept[0].start() : kept[-1].end()] if kept else ""

    def month(self, word: str) -> int | None:
        """Return the number (1 to 12) of a month name, or `None` if the word is no month.

        The name may have a grammatical ending that the locale data (CLDR) does not list.
        """
        if word in self.months:
            return self.months[word]
        stem_lengths = {name: _common_prefix_length(word, name) for name in self._inflected}
        longest = max(stem_lengths.values(), default=0)
        if longest < _MIN_STEM or len(word) - longest > _MAX_WRITTEN_ENDING:
            return None
        closest = [name for name, length in stem_lengths.items() if length == longest]
        months = {self._inflected[name] for name in closest}
        if len(months) == 1 and min(map(len, closest)) - longest <= _MAX_LISTED_ENDING:
            return months.pop()
        return None

    def _month_names(self, locale: "Locale") -> dict[str, set[int]]:
        """Return each spelling of a month in a locale, with the month numbers that it may mean.

        If the locale inflects its month names, this also stores them in `_inflected`.
        """
        names: dict[str, set[int]] = {}
        patterns = " ".join(form.pattern for form in locale.date_formats.values())
        endings = ["", *re.findall(r"MMM'([^' ]+)", patterns)]
        pairs = list(_OTHER_MONTH_NAMES.get(locale.language, {}).items())
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                pairs += [(name, month) for month, name in locale.months[context][width].items()]
        for name, month in pairs:
            for ending in endings:
                phrase = _fold_name(name + ending)
                if phrase and not phrase.isdigit():
                    for spelling in (phrase, re.sub(r"(?<= )(?=\d$)", "0", phrase)):
                        names.setdefault(spelling, set()).add(month)
        in_dates, stand_alone = [
            {_fold_name(name): month for month, name in locale.months[context]["wide"].items()}
            for context in ("format", "stand-alone")
        ]
        if in_dates != stand_alone:
            self._inflected = in_dates | stand_alone
        return names

    def _add_locale_words(self, locale: "Locale") -> None:
        """Add a locale's weekdays, filler words and words for am and pm to this calendar."""
        words = _FILLERS.get(locale.language, "").split()
        half_days = {}
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                words += locale.days[context][width].values()
            words.append(locale.eras[width].get(1, ""))
            names = locale.day_periods["format"][width]
            for half, hours in (("am", 0), ("pm", 12)):
                half_days[_fold_name(names.get(half, half))] = hours
        # Portuguese pages shorten weekdays such as `terça-feira` to `terça`.
        words += [word.removesuffix("-feira") for word in words]
        for form in locale.date_formats.values():
            # Outside quotes, the letters of a CLDR pattern are field codes and not words.
            parts = form.pattern.split("'")
            parts[::2] = [re.sub("[A-Za-z]", " ", part) for part in parts[::2]]
            words += re.split(r"[\s,.()/،-]+", " ".join(parts))
        self.fillers.update(filter(None, map(_fold_name, words)))
        self.half_days |= half_days
        if re.match(r"[^hK]*[aB]", locale.datetime_skeletons["hm"].pattern):
            self.leading_half_days.update(half_days)


def _fold_name(name: str) -> str:
    return fold_text(name).rstrip(".")


def _common_prefix_length(word: str, name: str) -> int:
    return next(size for size in range(len(name), -1, -1) if word[:size] == name[:size])


def _abbreviations(names: dict[str, set[int]]) -> dict[str, set[int]]:
    """Return the first 3, 4 and 5 letters of each month name, with the months they may mean."""
    short: dict[str, set[int]] = {}
    for name, months in names.items():
        if name.isalpha() and name.islower():
            for size in range(3, min(len(name), 6)):
                short.setdefault(name[:size], set()).update(months)
    return short


@lru_cache(maxsize=64)
def calendar_for(tag: str | None) -> Calendar:
    """Return the date words for a language tag, or the English ones if the tag is unknown."""
    locale = babel_locale(tag) if tag and tag not in PLAIN_ENGLISH else None
    return Calendar(tag if tag and locale else "en", locale)
