"""The Slug operation, which makes texts fit for use in IRIs: `Café Noir` becomes `cafe-noir`.

If two different texts on a page give the same slug, that is reported as a problem.
"""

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
    """The slugs that were made on one page, which are kept to detect collisions.

    Each slug maps to the first text that gave it, and to that text without case, accents or spaces.
    """


@cleaning("Slug", rule_key="slug")
def _slug(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Turns each text into a slug for use in an IRI: `Café Noir!` becomes `cafe-noir`. It lowers
    the case, removes the accents of Latin letters, and joins the words with `-`.
    """

    def slug(member: Text, context: Context) -> list[Text]:
        text, element, raw, _ = member
        plain = _without_accents(text.lower())
        if not (normalised := "".join(plain.split())):
            return []
        if not (slug := "-".join(_words_of(plain))):
            raise InvalidValue(
                "has no letter or digit to make a slug of; spell it out with `replace`"
            )
        first, first_normalised = context.run.state(_Slugs).setdefault(slug, (text, normalised))
        if first_normalised != normalised:
            raise InvalidValue(
                f"has the same slug as {quoted(first)}, {quoted(slug)}; "
                "spell out the difference with `replace`"
            )
        return [(slug, element, raw, "data")]

    return each_member(slug, action.label)


def _words_of(text: str) -> list[str]:
    """Split a text into its runs of letters and digits.

    A combining mark, as the vowels of many scripts are, stays with its letter. After an emoji it is
    dropped.
    """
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
    """Return a lower-case Latin letter without its accent: `é` becomes `e`, and `ø` becomes `o`.

    The letter's Unicode name is used, since decomposition does not remove the stroke of `ł` or `ø`.
    """
    name = unicodedata.name(character, "")
    if not name.startswith("LATIN SMALL ") or "WITH SMALL LETTER" in name:
        return character
    latin = re.match(r"LATIN SMALL LETTER (?:DOTLESS )?([A-Z])(?: WITH |$)", name)
    return latin[1].lower() if latin else unicodedata.normalize("NFD", character)[0]
