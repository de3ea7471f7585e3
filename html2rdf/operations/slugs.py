"""The Slug operation, which makes texts fit for use in IRIs: `Café Noir` becomes `cafe-noir`.

Two different texts that give one slug are a problem: on one page always, and on two pages if they
get the same IRI.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from html2rdf.engine.claims import Claims
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.model import Action
from html2rdf.engine.operation import always
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, quoted
from html2rdf.operations.cleaning import cleaning
from html2rdf.texts import Text


class _SlugsInIris(dict[str, dict[str, str]]):
    """For each Slug rule: the text behind each slug in an IRI, by the IRI's term and the slug."""


@cleaning("Slug", rule_key="slug", is_pure=always)
def _slug(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Turns each text into a slug for use in an IRI: `Café Noir!` becomes `cafe-noir`. It lowers
    the case, removes the accents of Latin letters, and joins the words with `-`.
    """

    def slug(member: Text, context: Context) -> list[Text]:
        text, element, raw, _ = member
        plain = _without_accents(text.lower())
        if not (spelling := "".join(plain.split())):
            return []
        if not (slug := "-".join(_words_of(plain))):
            raise InvalidValue(
                "has no letter or digit to make a slug of; spell it out with `replace`"
            )
        first, first_spelling, _ = context.run.slugs.setdefault(
            slug, (text, spelling, action.label)
        )
        if first_spelling != spelling:
            raise InvalidValue(
                f"has the same slug as {quoted(first)}, {quoted(slug)}; "
                "spell out the difference with `replace`"
            )
        return [(slug, element, raw, "data")]

    return each_member(slug, action.label)


def spelling_of(text: str) -> str:
    """Return a text without case, accents and spacing. Equal spellings may share a slug."""
    return "".join(_without_accents(text.lower()).split())


def note_slugs_in_iri(iri: str, parts: Iterable[str], run: Extraction) -> None:
    """Record which of the texts that make up an IRI are slugs, for `slug_claims`."""
    for part in parts:
        if part in run.slugs:
            text, _, rule = run.slugs[part]
            run.state(_SlugsInIris).setdefault(rule, {})[f"<{iri}> {part}"] = text


def slug_claims(run: Extraction) -> list[Claims]:
    """Return the texts behind the slugs in a page's IRIs, to be compared with other pages."""
    return [
        Claims("slug", "", rule, list(texts), list(texts.values()))
        for rule, texts in run.state(_SlugsInIris).items()
    ]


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
