"""Converting texts to typed literals, with the checks of a number that need its element."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from html2rdf import values
from html2rdf.dom import Node, Tree, attribute_of
from html2rdf.dom.digit_remedies import for_signed_exponent
from html2rdf.dom.digits import (
    digit_flaw,
    indexes_worth_tracing,
    is_worth_tracing,
    struck_number_flaw,
)
from html2rdf.dom.text import whole_text
from html2rdf.engine.batches import TextColumn
from html2rdf.engine.context import Context
from html2rdf.engine.model import Action
from html2rdf.engine.observations import Observations
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, quoted
from html2rdf.texts import Form, Text
from html2rdf.values.number_styles import number_style

if TYPE_CHECKING:
    from html2rdf.operations.captions import Captions

# A rule's label is its name and then, in brackets, its place in a file.
_NAMES_COORDINATE = re.compile(
    r"[^(]*(?:(?i:latitude|longitude)\w*|(?<![A-Za-z])(?:lat|lon|lng)|(?<![\w-])long)\W*(?:\(|$)"
).match
_NUMBER_CHARACTERS = "0123456789.,-"
_SPACED_DIGITS = re.compile(r"(\d{1,3}) (\d{3})").search


class TypedTerms:
    """The converter of one action's texts to literals of one datatype, such as `xsd:decimal`."""

    def __init__(self, action: Action, datatype: str, settings: Settings, label: str) -> None:
        """`label` is the text of the rule's `label` key, which may state a unit, if it has one."""
        self._options, self._rule, self._datatype = action.options, action.label, datatype
        self._locale = action.options.get("locale") or settings.locale
        self._timezone = action.options.get("timezone") or settings.timezone
        self._range_end = action.options.get("range")
        self._has_time = values.has_time_of_day(datatype)
        self._is_number = values.is_numeric(datatype)
        self._has_digits = self._is_number or values.is_temporal(datatype)
        self._converts_unit = action.options.get("unit", values.ANY_UNIT).lower() != values.ANY_UNIT
        self._notes_units = self._is_number and "unit" not in action.options
        self._is_coordinate = self._notes_units and _NAMES_COORDINATE(action.label) is not None
        self._captions = self._new_captions(label)
        self._notes_units &= not self._is_coordinate
        self._splits_range = bool(self._range_end) and not values.is_temporal(datatype)
        self._reader = lru_cache(maxsize=256)(self._new_reader)

    def convert_member(self, member: Text, context: Context) -> str:
        """Convert one text to a typed literal, or raise `InvalidValue` if that is impossible."""
        text, element, raw, form = member
        locale = self._locale or context.tree.language_of(element)
        if self._has_digits and form == "prose" and is_worth_tracing(element, context.tree):
            self._check_markup(member, locale, context)
        caption = None
        if self._captions and form == "prose":
            caption = self._captions.fact_of(element, locale, context)
        read = self._reader(locale, form, self._range_end, caption)
        # A constant's raw text is the text that `map` replaced, whose unit no longer applies.
        raw = text if form == "constant" else raw
        if self._has_time and text != raw and (whole := _range_cut_from(text, raw, locale)):
            return self._reader(locale, form, "start", caption)(whole)
        try:
            if self._splits_range:
                text = self._end_of_range(text, read)
            term = read(text, raw) if self._converts_unit else read(text)
        except InvalidValue as error:
            raise self._with_better_remedy(error, member, locale) from None
        if self._is_number and raw.strip(_NUMBER_CHARACTERS):
            if form == "prose" and " " in text:
                _reject_adjacent_numbers(text, element, locale, context.tree)
            if self._notes_units and (unit := values.unit_shown(text, raw, locale)):
                context.run.state(Observations).note("unit", self._rule, unit, raw)
        return term

    def convert_column(self, column: TextColumn, context: Context) -> list[str] | None:
        """Convert a whole column of texts to typed literals, with few calls for each text.

        Returns None if the texts must be converted one at a time, as those in different languages.
        """
        is_cut = (self._has_time or self._converts_unit) and column.texts != column.raws
        if is_cut or self._splits_range:
            return None
        texts, elements, form = column.texts, column.elements, column.form
        locales = {self._locale} if self._locale else set(map(context.tree.language_of, elements))
        if len(locales) > 1:
            return None
        locale = locales.pop()
        captions: set[Any] = {None}
        if self._captions and form == "prose":
            captions = self._captions.facts_of(elements, locale, context)
        if len(captions) > 1:
            return None
        read = self._reader(locale, form, self._range_end, captions.pop())
        terms = list(map(read, texts, texts) if self._converts_unit else map(read, texts))
        if self._has_digits and form == "prose":
            for index in indexes_worth_tracing(elements, context.tree):
                self._check_markup(column.member(index), locale, context)
        if self._is_number and (non_numeric := "".join(texts).strip(_NUMBER_CHARACTERS)):
            if form == "prose" and " " in non_numeric:
                for text, element in zip(texts, elements, strict=True):
                    _reject_adjacent_numbers(text, element, locale, context.tree)
            if self._notes_units:
                for unit, times, example in values.units_shown(texts, locale):
                    context.run.state(Observations).note("unit", self._rule, unit, example, times)
        return terms

    def _new_captions(self, label: str) -> "Captions[Any] | None":
        """Return the finder of what headers say about this rule's values, if that matters."""
        read: Callable[[str, str | None, bool], Any]
        if self._is_coordinate:
            from html2rdf.values.coordinates import caption_hemisphere as read
        elif self._has_time and self._timezone:
            from html2rdf.values.time_zones import caption_zone as read
        elif self._converts_unit and self._options["unit"].lower() != values.OWN_CURRENCY:
            from html2rdf.values.quantities import caption_reader

            read = caption_reader(self._options["unit"])
        else:
            return None
        from html2rdf.operations.captions import Captions

        return Captions(read, label)

    def _end_of_range(self, text: str, read: Callable[..., str]) -> str:
        """Return the text of the wanted end of a range of numbers or durations."""
        from html2rdf.values.ranges import number_range_end

        read_one = (lambda end: read(end, end)) if self._converts_unit else read
        return number_range_end(text, self._options["range"], read_one)

    def _new_reader(
        self, locale: str | None, form: Form, range_end: str | None, caption: Any
    ) -> Callable[..., str]:
        """Return the function that parses texts of one locale and form into typed literals.

        `caption` is the unit, hemisphere or time zone that their header states, or `None`.
        """
        options = self._options
        in_machine_form = form == "constant" or (form == "data" and "locale" not in options)
        if self._converts_unit:
            return values.unit_reader(
                self._datatype, locale, in_machine_form, options["unit"], caption
            )
        read = values.literal_reader(
            self._datatype,
            locale,
            in_machine_form,
            options.get("format"),
            self._timezone,
            range_end,
            caption if self._has_time else None,
        )
        if self._is_coordinate:
            from html2rdf.values.coordinates import coordinate_reader

            return coordinate_reader(read, values.language_tag(locale or ""), caption)
        return read

    def _with_better_remedy(
        self, error: InvalidValue, member: Text, locale: str | None
    ) -> InvalidValue:
        """Return a conversion error that suggests reading an attribute, if that would work.

        An element may hold the value in machine form in its `datetime` or `content` attribute.
        If it does not, the error is returned unchanged.
        """
        _, element, _, form = member
        if form != "prose" or self._converts_unit:
            return error
        for name in ("datetime", "content"):
            if stated := attribute_of(element, name):
                with suppress(InvalidValue):
                    values.literal_reader(self._datatype, locale, True, None)(stated)
                    cause = str(error).partition("; ")[0]
                    return InvalidValue(
                        f"{cause}; for {quoted(stated, 40)}, use `attribute: {name}`"
                    )
        return error

    def _check_markup(self, member: Text, locale: str | None, context: Context) -> None:
        """Raise `InvalidValue` if an element's markup shows that its text is not the real value.

        For example, `6<sup>2</sup>` has the text `62`, and a price may be struck out.
        """
        text, element, raw, _ = member
        mark = _decimal_mark(locale) if self._is_number else None
        flaw = digit_flaw(element, text, raw, context.tree, mark)
        if self._is_number and not flaw and (remedy := for_signed_exponent(element, text)):
            raise InvalidValue(f"has a raised exponent; {remedy}")
        if not (flaw or self._options.get("struck")):
            flaw = struck_number_flaw(element, context.tree)
        if flaw:
            raise InvalidValue("; ".join(flaw))


def _range_cut_from(text: str, raw: str, locale: str | None) -> str | None:
    """Return the range of times that a rule cut `text` from, if `text` needs its am or pm."""
    if not text[-1].isdigit() or raw.endswith(text):
        return None
    from html2rdf.values.calendars import calendar_for
    from html2rdf.values.date_ranges import with_rest_of_range

    return with_rest_of_range(text, raw, calendar_for(values.language_tag(locale or "")))


@lru_cache(maxsize=256)
def _decimal_mark(locale: str | None) -> str:
    return number_style(values.language_tag(locale or "")).decimal_marks[0]


def _text_as_written(element: Node, _: Tree) -> str:
    return whole_text(element) if element.select_one("*") else element.text


def _reject_adjacent_numbers(text: str, element: Any, locale: str | None, tree: Tree) -> None:
    """Raise `InvalidValue` if a text such as `100 200` may be two numbers rather than one.

    All white space is the same in the extracted text, so this looks at the element: a no-break
    space groups digits, but a line break separates two numbers.
    """
    if not (gap := _SPACED_DIGITS(text)):
        return
    source = tree.once_if_large(_text_as_written, element)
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
