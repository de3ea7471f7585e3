"""Texts as parts of IRIs, such that no two on a page become one in silence."""

import re
import unicodedata
from functools import cache

from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.model import Action
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, quoted
from html2rdf.operations.cleaning import cleaning
from html2rdf.texts import Text


class _Slugs(dict[str, tuple[str, str]]):
    """By slug: the page's first text to give it, and that text without case, accents or spaces."""


@cleaning("Slug", rule_key="slug")
def _slug(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Lower case, no accents on Latin letters, and `-` for each run that is no letter or digit."""

    def slug(member: Text, context: Context) -> list[Text]:
        text, element, raw, _ = member
        plain = _without_accents(text.lower())
        if not (essence := "".join(plain.split())):
            return []
        if not (slug := "-".join(_words_of(plain))):
            raise InvalidValue(
                "has no letter or digit to make a slug of; spell it out with `replace`"
            )
        first, first_essence = context.run.state(_Slugs).setdefault(slug, (text, essence))
        if first_essence != essence:
            raise InvalidValue(
                f"has the same slug as {quoted(first)}, {quoted(slug)}; "
                "spell out the difference with `replace`"
            )
        return [(slug, element, raw, "data")]

    return each_member(slug, action.label)


def _words_of(text: str) -> list[str]:
    """A mark goes with its letter, as the vowels of many scripts do, and not with an emoji."""
    kept, in_word = [], False
    for character in text:
        in_word = character.isalnum() or (in_word and unicodedata.category(character)[0] == "M")
        kept.append(character if in_word else " ")
    return "".join(kept).split()


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    letters = "".join(map(_base_letter, unicodedata.normalize("NFC", text)))
    return re.sub("(?<=[a-z])[\u0300-\u036f]+", "", letters)


@cache
def _base_letter(character: str) -> str:
    """By its name, since the stroke of `ł` or `ø` is no mark that Unicode splits off."""
    name = unicodedata.name(character, "")
    if not name.startswith("LATIN SMALL ") or "WITH SMALL LETTER" in name:
        return character
    latin = re.match(r"LATIN SMALL LETTER (?:DOTLESS )?([A-Z])(?: WITH |$)", name)
    return latin[1].lower() if latin else unicodedata.normalize("NFD", character)[0]
