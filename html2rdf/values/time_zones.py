"""Finds the offset from UTC of a local time, from a rule's `timezone` or a name such as `ET`."""

import re
from datetime import datetime, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from html2rdf.errors import InvalidValue, did_you_mean
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.characters import MAX_CAPTION_LENGTH, simplify_text
from html2rdf.values.locales import region_of
from html2rdf.values.moments import OFFSET_PATTERN, ZONE_NAMES, Moment, lexical_day

# The zones that each name without a fixed offset may stand for.
_ZONES_BY_NAME = {
    "et": ("America/New_York",),
    "ct": ("America/Chicago",),
    "pt": ("America/Los_Angeles",),
    "mt": ("America/Denver", "America/Phoenix"),
    "cst": ("America/Chicago", "America/Mexico_City", "Asia/Shanghai"),
    "ist": ("Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"),
    "ast": ("America/Halifax", "America/Puerto_Rico", "Asia/Riyadh"),
}
_SHORT_NAMES = {"eastern": "et", "central": "ct", "mountain": "mt", "pacific": "pt"}
# The zone database knows these zones by an offset, and not by the name that people use.
_NAMES_OF_ZONES = {"Asia/Riyadh": "ast", "Asia/Qatar": "ast", "Asia/Dhaka": "bst"}
_ENGLISH_NAMES = {"mez": "cet", "mesz": "cest"}
_MINUTE = timedelta(minutes=1)
# A place to suggest for each abbreviation, if a pipeline has one as its `timezone`.
_PLACES = {
    "Europe/Berlin": "cet cest mez mesz",
    "Europe/Athens": "eet eest",
    "Europe/Lisbon": "wet west",
    "Europe/London": "bst gmt",
    "Europe/Moscow": "msk",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Asia/Kolkata": "ist",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest aedt",
}
_OFFSET_FROM_UTC = lazy_regex(rf"(?i)\b(?:utc|gmt) ?({OFFSET_PATTERN})(?![0-9])")
_LONG_NAME = lazy_regex(
    r"(?i)\b(eastern|central|mountain|pacific)(?: (?:standard |daylight )?time\b|(?=\)))"
)
_OTHER_LONG_NAMES = {
    "universal time": "utc",
    "greenwich mean time": "gmt",
    "central european time": "cet",
    "central european summer time": "cest",
    "british summer time": "bst",
}
# `CT scan` and `EST. 1990` name no zone, so these count only in brackets or beside "time".
_ALSO_WORDS = frozenset({"z", "ut", "et", "ct", "mt", "pt", "est", "ist", "ast", "wet", "west"})
_BEFORE_TIME = lazy_regex(r"(?i)\b(?:([a-z]+) )?([a-z]+) time\b")
_SEVERAL_ZONES = "several"


@lru_cache(maxsize=64)
def zone_named(name: str) -> ZoneInfo:
    """Return the IANA time zone with a name such as `Europe/Berlin`, or raise `InvalidValue`."""
    # `EST` is in the database, but has no daylight saving. `localtime` differs by machine.
    if "/" in name or name == "UTC":
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            pass
    known = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
    for place, abbreviations in _PLACES.items():
        if name.casefold() in abbreviations.split():
            raise InvalidValue(
                f"is not a known time zone; name a city, which settles summer time, such as {place}"
            )
    wanted = "/" + name.casefold().replace(" ", "_")
    alike = [zone for zone in known if f"/{zone.casefold()}".endswith(wanted)]
    remedy = f'; did you mean "{alike[0]}"?' if alike else did_you_mean(name, known)
    raise InvalidValue(
        f"is not a known time zone{remedy or '; use a name such as America/Chicago, or UTC'}"
    )


@lru_cache(maxsize=1024)
def caption_zone(caption: str, tag: str | None, is_sure: bool) -> str | None:
    """Return the time zone that a header or label states, as `Time (UTC)` does, or `None`.

    The result is a name such as `utc`, an offset, or an IANA zone for `Tokyo time`. Without
    `is_sure`, the text may be a name such as `Hartford (CT)`, so it must say "time" or UTC.
    """
    if len(caption) > MAX_CAPTION_LENGTH:
        return None
    caption = simplify_text(caption)
    says_time = re.search(r"(?i)\btimes?\b", caption)
    if not (is_sure or says_time or re.search(r"\((?:UTC|GMT)", caption)):
        return None
    if offsets := set(_OFFSET_FROM_UTC.findall(caption)):
        return offsets.pop() if len(offsets) == 1 else _SEVERAL_ZONES
    zones = {name for words, name in _OTHER_LONG_NAMES.items() if words in caption.casefold()}
    for word in re.finditer(r"\w+", caption):
        name = word[0].casefold()
        if name in ZONE_NAMES and name not in _SHORT_NAMES:
            is_in_brackets = f"({word[0]})" in caption or f"[{word[0]}]" in caption
            is_in_brackets &= name not in ("west", "wet")
            if name not in _ALSO_WORDS or (word[0].isupper() and (is_in_brackets or says_time)):
                zones.add(name)
    for found in _LONG_NAME.finditer(caption):
        short = _SHORT_NAMES[found[1].casefold()]
        # `Eastern Time (EST)` names one zone.
        if not any(name[0] + name[-1] == short for name in zones):
            zones.add(short)
    if not zones and (place := _BEFORE_TIME.search(caption)):
        names = (f"{place[1]}_{place[2]}".casefold(), place[2].casefold())
        zones.update(filter(None, map(_zones_by_city().get, names)))
    return _SEVERAL_ZONES if len(zones) > 1 else next(iter(zones), None)


@cache
def _zones_by_city() -> dict[str, str]:
    # The zones of the oceans have names such as Easter, Christmas and Wake.
    areas = ("Africa", "America", "Asia", "Australia", "Europe")
    parts = {zone: zone.split("/") for zone in sorted(available_timezones())}
    return {
        path[1].casefold(): zone
        for zone, path in parts.items()
        if len(path) == 2 and path[0] in areas and path[1] not in ("North", "South", "West", "ACT")
    }


def with_offset(
    moment: Moment, timezone: str | None, tag: str | None, stated_zone: str | None = None
) -> Moment:
    """Return a date and time with the offset from UTC that its zone has on that date.

    `timezone` applies if the text named no zone, or a name that `timezone` goes by. A time without
    a date is returned as it is. Raises `InvalidValue` if the offset is not certain.
    `stated_zone` is a result of `caption_zone`, which counts as if the text had named it.
    """
    if stated_zone and moment.clock and not moment.zone:
        if stated_zone == _SEVERAL_ZONES:
            raise InvalidValue(
                "has two time zones in its header or label; add the right one with `replace`"
            )
        if "/" in stated_zone:
            timezone = stated_zone
        elif moment.day or ZONE_NAMES.get(stated_zone, 0) is not None:
            moment = moment._replace(zone=stated_zone)
    if not (timezone or moment.zone):
        return moment
    if not moment.clock or len(moment.day) < 3 or (moment.zone and moment.zone not in ZONE_NAMES):
        return moment
    name = _SHORT_NAMES.get(moment.zone.removesuffix(" time"), moment.zone)
    local = _local_time(moment)
    if timezone and (offsets := _offsets(local, timezone, name)):
        return moment._replace(zone=_only_offset(offsets, timezone))
    if not name:
        raise InvalidValue(f"is a time that the clocks skip in {timezone}; check `timezone`")
    if name not in _ZONES_BY_NAME:
        if timezone and _is_name_of_other_season(name, local, timezone):
            raise _not_used_on_that_date(name, timezone)
        return moment
    zones = _ZONES_BY_NAME[name]
    is_north_american = (tag or "en").startswith("en") and region_of(tag) in ("", "US", "CA")
    fitting = [zone for zone in zones if _offsets(local, zone, name)]
    if len(zones) == 1 and fitting and is_north_american:
        return moment._replace(zone=_only_offset(_offsets(local, zones[0], name), zones[0]))
    if not fitting:
        raise InvalidValue(f"is a time that the clocks skip in {zones[0]}")
    if timezone in zones or zones[0] not in fitting:
        # Pages write CST in summer too, so the zones that keep it all year are no safe advice.
        raise _not_used_on_that_date(name, timezone or zones[0])
    choices = " or ".join(f"`timezone: {zone}`" for zone in fitting)
    raise InvalidValue(f"has a time zone name with several meanings; say which, as {choices} does")


def _is_name_of_other_season(name: str, local: datetime, timezone: str) -> bool:
    """Return whether a zone goes by a name only in the other half of the year.

    Many pages write EST all year and mean New York's clocks, so its fixed offset is not certain.
    """
    name = _ENGLISH_NAMES.get(name, name)
    seasons = (datetime(local.year, month, 15) for month in (1, 7))
    is_own_name = any(_offsets(day, timezone, name) for day in seasons)
    return is_own_name and not _offsets(local, timezone, name)


def _not_used_on_that_date(name: str, timezone: str) -> InvalidValue:
    return InvalidValue(
        f"has the time zone {name.upper()}, which {timezone} does not use on that date; "
        "set `timezone` to the place meant and, if need be, drop the name with `replace`"
    )


def _local_time(moment: Moment) -> datetime:
    """Return a moment's date and time without a zone, or raise `InvalidValue` if there is none."""
    assert moment.clock
    moment.clock.lexical()  # This call raises an error for a time such as 25:00.
    midnight = datetime.fromisoformat(lexical_day(moment.day))
    try:
        return midnight + timedelta(hours=moment.clock.hour, minutes=moment.clock.minute)
    except OverflowError:
        raise InvalidValue("is a date that does not exist") from None


def _offsets(local: datetime, timezone: str, name: str) -> set[timedelta]:
    """Return the offsets that a local time has in a zone: none if it is skipped, two if repeated.

    With a `name`, such as `cst` or `ct`, only offsets that go by that name are returned.
    """
    zone = zone_named(timezone)
    times = [local.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    offsets = [time.utcoffset() or timedelta() for time in times]
    if offsets[0] < offsets[1]:
        return set()
    found = set()
    for time, offset in zip(times, offsets, strict=True):
        own = _NAMES_OF_ZONES.get(timezone) or (time.tzname() or "").lower()
        # `ET` stands for both `EST` and `EDT`. `UTC` and `GMT` keep their own form, `Z`.
        if not name or (ZONE_NAMES[name] != 0 and name in (own, own[:1] + own[2:])):
            found.add(offset)
    return found


def _only_offset(offsets: set[timedelta], timezone: str) -> str:
    """Write the one offset of a local time as `-05:00`, or raise `InvalidValue`."""
    if len(offsets) > 1:
        raise InvalidValue(
            f"is a time that occurs twice in {timezone}, as the clocks go back; "
            "add its offset with `replace`"
        )
    [offset] = offsets
    if offset % _MINUTE:
        raise InvalidValue(
            f"is from before {timezone} had standard time; use `as: date`, or no `timezone`"
        )
    if not offset:
        return "z"
    hours, minutes = divmod(abs(offset) // _MINUTE, 60)
    return f"{'-' if offset < timedelta() else '+'}{hours:02}:{minutes:02}"
