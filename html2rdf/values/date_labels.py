"""Tells the label of a date ("Filed", "Posted:") from a qualifier ("before", "c.").

A label can be dropped, but a qualifier changes what the date means. No list of qualifiers is
complete, so words count as a label only if they also end as labels do.
"""

import re
from functools import cache

from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.calendars import Calendar, fold_text
from html2rdf.values.characters import words_in

_MAX_WORDS = 5
_WORDS = {
    # These make a date a limit, a guess or a period, wherever they stand in the label.
    "qualifier": """
        before after until till til since prior pre than earlier later earliest latest between
        about around circa approx approximately approximate roughly near nearly early late mid not
        never or probably possibly perhaps maybe likely presumably allegedly reportedly tentative
        tentatively provisional estimated est expected anticipated projected predicted alleged
        assumed presumed supposed rumored rumoured unconfirmed week weekend eve every
        vor nach bis seit ab etwa gegen ungefähr wohl vermutlich voraussichtlich spätestens
        frühestens nicht oder woche
        avant après depuis dès jusqu vers environ tard tôt partir probablement prévu prévue semaine
        antes después depois após desde hasta até hacia cerca alrededor aprox aproximadamente
        probablemente provavelmente tardar estimada prevista previsto semana
        prima dopo entro fino verso intorno probabilmente settimana
        vóór voor na sinds vanaf tot rond omstreeks uiterlijk vermoedelijk
        före før efter etter sedan siden senast senest omkring cirka ennen jälkeen noin
        przed po około ok před kolem asi до после около ок примерно після близько önce sonra
        előtt után körül πριν μετά περίπου""",
    # These do so only at the label's end: "Posted by Ana on" is a label.
    "last qualifier": "by to from through post c ca fl von um dal da od do от с по fra från",
    # A label may end with one of these, or in English with any word in -ed.
    "label": """
        date dates deadline due effective written born built sent held seen taken sold paid made
        begun update release meeting hearing agenda minutes session order opinion decision
        starts ends opens closes expires
        datum stand veröffentlicht aktualisiert erstellt geändert erschienen geboren gestorben
        gegründet publié publiée modifié créé fondé fondée né née jour fecha data publicado
        publicada actualizado atualizado fundado fundada pubblicato aggiornato fondato gepubliceerd
        geplaatst bijgewerkt opgericht publicerad uppdaterad publisert oppdatert udgivet opdateret
        julkaistu päivitetty opublikowano dodano publikováno опубликовано обновлено дата""",
    "on": "on of am vom le du el il em op den dnia",
}
_HAN_QUALIFIER = lazy_regex(r"[前後后頃约約迄至]|まで|から|予定|预计|預計|이전|이후|경")
_BRACKETS = lazy_regex(r"^\[([^][]*)\]\.?$|^\(([^()]*)\)\.?$|^【([^【】]*)】$")


@cache
def _words(kind: str) -> frozenset[str]:
    return frozenset(fold_text(_WORDS[kind]).split())


def without_brackets(text: str) -> str:
    """Remove the brackets around a whole text, and a colon at its end."""
    text = text.rstrip(" :")
    found = _BRACKETS.match(text)
    return found[found.lastindex or 0].strip() if found else text


def split_label(text: str, calendar: Calendar) -> tuple[str, str]:
    """Split a text into a label and the date after it. The label is "" if there is none.

    The text must have been through `fold_text`.
    """
    lead = re.split("[0-9]", text, maxsplit=1)[0]
    start = lead.rfind(":") + 1
    if not start:
        # The date starts at its first number, or at a month just before that number.
        start = len(lead)
        last_word = re.search(r"(?<![^\W\d])([^\W\d]+)[ .,/-]*$", lead)
        if last_word and calendar.month(last_word[1]):
            start = last_word.start()
        start = len(lead[:start].rstrip("[("))
    label = text[:start].strip()
    if not is_label(label, calendar):
        return "", text
    return label, without_brackets(text[start:].strip())


def is_label(text: str, calendar: Calendar) -> bool:
    """Return whether the words before a date only say what the date is of."""
    words = words_in(text)
    names = [word for word in words if word not in calendar.fillers or word in calendar.months]
    if not words or len(names) > _MAX_WORDS or re.search(r"[<>≤≥≈~±?]", text):
        return False
    if _words("qualifier").intersection(words) or _HAN_QUALIFIER.search(text):
        return False
    if names and (names[-1] in _words("last qualifier") or names[-1] in calendar.months):
        return False
    if not names or names_the_date(text, calendar):
        return True
    return text.endswith((":", " -", "–", "—", "|", "·", "•")) or words[-1] in _words("on")


def names_the_date(label: str, calendar: Calendar) -> bool:
    """Return whether a label is sure to be one, so that it may stand before a year or a month.

    Other words may be a season, or a month in another language: `Spring - 2020`, `end of 2020`.
    """
    if label.endswith(":"):
        return True
    words = words_in(label)
    while words and words[-1] in calendar.fillers and words[-1] != "of":
        words.pop()
    last = words[-1] if words else ""
    is_participle = len(last) > 3 and last.endswith("ed") and last.isascii()
    return is_participle or last in _words("label")
