"""Texts as typed literals, with the checks on a number that need its page."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from html2rdf import values
from html2rdf.dom import attribute_of
from html2rdf.dom.digits import digit_flaw, is_worth_tracing, voided_flaw, worth_tracing
from html2rdf.dom.text import whole_text
from html2rdf.engine.batches import TextColumn
from html2rdf.engine.context import Context
from html2rdf.engine.model import Action
from html2rdf.engine.observations import Observations
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, quoted
from html2rdf.texts import Form, Text
from html2rdf.values.number_styles import number_style

_BARE = "0123456789.,-"
_SPACED_DIGITS = re.compile(r"(\d{1,3}) (\d{3})").search


class TypedTerms:
    def __init__(self, action: Action, datatype: str, settings: Settings) -> None:
        self._options, self._rule, self._datatype = action.options, action.label, datatype
        self._locale = action.options.get("locale") or settings.locale
        self._is_number = values.is_numeric(datatype)
        self._has_digits = self._is_number or values.is_temporal(datatype)
        self._converts = action.options.get("unit", values.ANY_UNIT).lower() != values.ANY_UNIT
        self._notes_units = self._is_number and "unit" not in action.options
        self._reader = lru_cache(maxsize=256)(self._new_reader)

    def of_member(self, member: Text, context: Context) -> str:
        text, element, raw, form = member
        locale = self._locale or context.tree.language_of(element)
        if self._has_digits and form == "prose" and is_worth_tracing(element):
            self._check_markup(member, locale, context)
        read = self._reader(locale, form)
        # A constant's raw text is what `map` replaced, so its unit is not the constant's.
        raw = text if form == "constant" else raw
        try:
            term = read(text, raw) if self._converts else read(text)
        except InvalidValue as misfit:
            raise self._with_better_remedy(misfit, member, locale) from None
        if self._is_number and raw.strip(_BARE):
            if form == "prose" and " " in text:
                _refuse_neighbouring_numbers(text, element, locale)
            if self._notes_units and (unit := values.unit_shown(text, raw, locale)):
                context.run.state(Observations).note("unit", self._rule, unit, raw)
        return term

    def of_column(self, column: TextColumn, context: Context) -> list[str] | None:
        """The same for a whole batch in one language, with few calls for each text."""
        texts, elements, form = column.texts, column.elements, column.form
        locales = {self._locale} if self._locale else set(map(context.tree.language_of, elements))
        if len(locales) > 1:
            return None
        read = self._reader(locale := locales.pop(), form)
        terms = list(map(read, texts, texts) if self._converts else map(read, texts))
        if self._has_digits and form == "prose":
            for at in worth_tracing(elements):
                self._check_markup(column.member(at), locale, context)
        if self._is_number and (labels := "".join(texts).strip(_BARE)):
            if form == "prose" and " " in labels:
                for text, element in zip(texts, elements, strict=True):
                    _refuse_neighbouring_numbers(text, element, locale)
            if self._notes_units:
                for unit, times, example in values.units_shown(texts, locale):
                    context.run.state(Observations).note("unit", self._rule, unit, example, times)
        return terms

    def _new_reader(self, locale: str | None, form: Form) -> Callable[..., str]:
        options = self._options
        machine = form == "constant" or (form == "data" and "locale" not in options)
        if self._converts:
            return values.unit_reader(self._datatype, locale, machine, options["unit"])
        return values.reader(self._datatype, locale, machine, options.get("format"))

    def _with_better_remedy(
        self, misfit: InvalidValue, member: Text, locale: str | None
    ) -> InvalidValue:
        """An element may give in machine form what its text gives to people."""
        for name in ("datetime", "content") if member[3] == "prose" else ():
            if (stated := attribute_of(member[1], name)) and not self._converts:
                with suppress(InvalidValue):
                    values.reader(self._datatype, locale, True, None)(stated)
                    cause = str(misfit).partition("; ")[0]
                    return InvalidValue(
                        f"{cause}; for {quoted(stated, 40)}, use `attribute: {name}`"
                    )
        return misfit

    def _check_markup(self, member: Text, locale: str | None, context: Context) -> None:
        text, element, raw, _ = member
        mark = _decimal_mark(locale) if self._is_number else None
        flaw = digit_flaw(element, text, raw, context.tree, mark)
        if not (flaw or "struck" in self._options):
            flaw = voided_flaw(element, context.tree)
        if flaw:
            raise InvalidValue("; ".join(flaw))


@lru_cache(maxsize=256)
def _decimal_mark(locale: str | None) -> str:
    return number_style(values.language_tag(locale or "")).decimal_marks[0]


def _refuse_neighbouring_numbers(text: str, element: Any, locale: str | None) -> None:
    """Text has one kind of space, so only the page can tell `100 200` from two numbers."""
    if not (gap := _SPACED_DIGITS(text)):
        return
    source = whole_text(element) if element.select_one("*") else element.text
    if f"{gap[1]}\xa0{gap[2]}" in source:
        return
    if gap[0] in source:
        if values.groups_with_commas(values.language_tag(locale or "")):
            raise InvalidValue(
                "may be two numbers; pick one out with `match`, "
                r"or join them with `replace: ['(?<=\d) (?=\d)', '']`"
            )
    elif gap[1] + gap[2] in "".join(source.split()):
        raise InvalidValue(
            "holds numbers on separate lines; select one, or pick it out with `match`"
        )
