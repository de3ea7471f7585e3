"""Finds the offset from UTC of a local time, from a rule's `timezone` or a name such as `ET`."""

from datetime import datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

from html2rdf.errors import InvalidValue, did_you_mean
from html2rdf.values.locales import region_of
from html2rdf.values.moments import ZONE_NAMES, Moment, lexical_day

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
_MINUTE = timedelta(minutes=1)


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
    wanted = "/" + name.casefold().replace(" ", "_")
    alike = [zone for zone in known if f"/{zone.casefold()}".endswith(wanted)]
    remedy = f'; did you mean "{alike[0]}"?' if alike else did_you_mean(name, known)
    raise InvalidValue(
        f"is not a known time zone{remedy or '; use a name such as America/Chicago, or UTC'}"
    )


def with_offset(moment: Moment, timezone: str | None, tag: str | None) -> Moment:
    """Return a date and time with the offset from UTC that its zone has on that date.

    `timezone` applies if the text named no zone, or a name that `timezone` goes by. A time without
    a date is returned as it is. Raises `InvalidValue` if the offset is not certain.
    """
    if not moment.clock or len(moment.day) < 3 or (moment.zone and moment.zone not in ZONE_NAMES):
        return moment
    name = _SHORT_NAMES.get(moment.zone.removesuffix(" time"), moment.zone)
    local = _local_time(moment)
    if timezone and (offsets := _offsets(local, timezone, name)):
        return moment._replace(zone=_only_offset(offsets, timezone))
    if not name:
        raise InvalidValue(f"is a time that the clocks skip in {timezone}; check `timezone`")
    if name not in _ZONES_BY_NAME:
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
        raise InvalidValue(
            f"has the time zone {name.upper()}, which {timezone or zones[0]} does not use on that "
            "date; set `timezone` to the place meant and, if need be, drop the name with `replace`"
        )
    choices = " or ".join(f"`timezone: {zone}`" for zone in fitting)
    raise InvalidValue(f"has a time zone name with several meanings; say which, as {choices} does")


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
