"""The words of dates in each locale: months, weekdays, halves of the day and small words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.characters import simplified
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
# Small words that pages use and CLDR's patterns lack.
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
# What stands between a date and its time. Babel leaves out the patterns of CLDR that have these.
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
_HALF_DAYS = {"am": 0, "a.m": 0, "a. m": 0, "pm": 12, "p.m": 12, "p. m": 12}
_LEADING_HALF_DAYS = {
    **dict.fromkeys(("上午", "早上", "凌晨", "午前", "오전"), 0),
    **dict.fromkeys(("下午", "午後", "오후"), 12),
}
_ACCENT = lazy_regex("[\u0300-\u036f]")


def folded(text: str) -> str:
    """Give a text without case or accents, since pages often leave the accents out."""
    text = simplified(text).casefold()
    if text.isascii():
        return text
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def any_of(phrases: Iterable[str]) -> str:
    """Give a pattern for the longest of some phrases that does not end inside a word."""
    patterns = []
    for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
        # Scripts without case may put no space between words.
        end = r"(?!\d)" if phrase[-1].isdigit() else r"(?![^\W\d])" if phrase[-1].islower() else ""
        patterns.append(re.escape(phrase) + end)
    return "|".join(patterns) or "(?!)"


class Calendar:
    """A locale's words, folded. English ones are known too, where they cannot be mistaken."""

    def __init__(self, tag: str, locale: "Locale | None") -> None:
        self.tag = tag
        self.fillers = set(_ENGLISH_FILLERS.split())
        """Weekdays and small words such as "of", which a date can be read without."""
        language = locale.language if locale else "en"
        self.before_times = {"at", *map(folded, _BEFORE_TIMES.get(language, "").split("|"))} - {""}
        self.half_days = _HALF_DAYS | _LEADING_HALF_DAYS
        self.leading_half_days = set(_LEADING_HALF_DAYS)
        self._inflected: dict[str, int] = {}
        names: dict[str, set[int]] = {}
        if locale:
            names = self._month_names(locale)
            self._learn_small_words(locale)
        english = {name: {month} for month, name in enumerate(_ENGLISH_MONTHS.split(), 1)}
        meanings = _abbreviations(english) | english | _abbreviations(names) | names
        self.months = {name: min(months) for name, months in meanings.items() if len(months) == 1}

    @cached_property
    def token(self) -> re.Pattern[str]:
        phrases = any_of(self.months.keys() | self.fillers)
        return re.compile(rf"({phrases})|([0-9]+)|([ ,./()|·•،、།'-]+)|([^\W\d]+|.)")

    def without_outer_fillers(self, text: str) -> str:
        """Give a folded text without the weekday and the marks at its ends."""
        kept = [
            token
            for token in self.token.finditer(text)
            if not token[3] and (token[0] not in self.fillers or token[0] in self.months)
        ]
        return text[kept[0].start() : kept[-1].end()] if kept else ""

    def month(self, word: str) -> int | None:
        """Give the month of a name, which may have a case ending that CLDR does not list."""
        if word in self.months:
            return self.months[word]
        near = [(_shared_length(word, name), name) for name in self._inflected]
        longest = max((shared for shared, _ in near), default=0)
        if longest < 4 or len(word) - longest > 3:
            return None
        best = [name for shared, name in near if shared == longest]
        months = {self._inflected[name] for name in best}
        return months.pop() if len(months) == 1 and min(map(len, best)) <= longest + 2 else None

    def _month_names(self, locale: "Locale") -> dict[str, set[int]]:
        names: dict[str, set[int]] = {}
        patterns = " ".join(form.pattern for form in locale.date_formats.values())
        endings = ["", *re.findall(r"MMM'([^' ]+)", patterns)]
        pairs = list(_OTHER_MONTH_NAMES.get(locale.language, {}).items())
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                pairs += [(name, month) for month, name in locale.months[context][width].items()]
        for name, month in pairs:
            for ending in endings:
                phrase = _phrase(name + ending)
                if phrase and not phrase.isdigit():
                    for spelling in (phrase, re.sub(r"(?<= )(?=\d$)", "0", phrase)):
                        names.setdefault(spelling, set()).add(month)
        wide = [
            {_phrase(name): month for month, name in locale.months[context]["wide"].items()}
            for context in ("format", "stand-alone")
        ]
        if wide[0] != wide[1]:
            self._inflected = wide[0] | wide[1]
        return names

    def _learn_small_words(self, locale: "Locale") -> None:
        words = _FILLERS.get(locale.language, "").split()
        half_days = {}
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                words += locale.days[context][width].values()
            words.append(locale.eras[width].get(1, ""))
            names = locale.day_periods["format"][width]
            for half, hours in (("am", 0), ("pm", 12)):
                half_days[_phrase(names.get(half, half))] = hours
        # Portuguese pages shorten weekdays such as `terça-feira` to `terça`.
        words += [word.removesuffix("-feira") for word in words]
        for form in locale.date_formats.values():
            parts = form.pattern.split("'")
            parts[::2] = [re.sub("[A-Za-z]", " ", part) for part in parts[::2]]
            words += re.split(r"[\s,.()/،-]+", " ".join(parts))
        self.fillers.update(filter(None, map(_phrase, words)))
        self.half_days |= half_days
        if re.match(r"[^hK]*[aB]", locale.datetime_skeletons["hm"].pattern):
            self.leading_half_days.update(half_days)


def _phrase(name: str) -> str:
    return folded(name).rstrip(".")


def _shared_length(word: str, name: str) -> int:
    return next(size for size in range(len(name), -1, -1) if word[:size] == name[:size])


def _abbreviations(names: dict[str, set[int]]) -> dict[str, set[int]]:
    short: dict[str, set[int]] = {}
    for name, months in names.items():
        if name.isalpha() and name.islower():
            for size in range(3, min(len(name), 6)):
                short.setdefault(name[:size], set()).update(months)
    return short


@lru_cache(maxsize=64)
def calendar(tag: str | None) -> Calendar:
    locale = babel_locale(tag) if tag and tag not in PLAIN_ENGLISH else None
    return Calendar(tag if tag and locale else "en", locale)
