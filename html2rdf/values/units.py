"""The table of units of measure: their exact sizes, and how pages spell them.

Every number rule needs these spellings, to notice a mix of units. The Pint library takes a quarter
of a second to load, and reads words such as "a" and "are" as units, so it is not used.
"""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from html2rdf.values.characters import simplify_text
from html2rdf.values.locales import babel_locale


class Unit(NamedTuple):
    """A unit of measure or a currency. Units of the same `dimension` convert to each other."""

    name: str
    dimension: str
    size: Fraction = Fraction(1)
    """The size of the unit in the base unit of its dimension: a kilogram is 1000 grams."""
    zero: Fraction = Fraction(0)
    """The zero point of the unit's scale, in the base unit: 0 K is -273.15 °C."""

    def per(self, other: "Unit") -> "Unit":
        """Return the rate of this unit to another: `km` per `h` is `km/h`."""
        name, dimension = f"{self.name}/{other.name}", f"{self.dimension}/{other.dimension}"
        return Unit(name, dimension, self.size / other.size)


# The units of each dimension, separated by `|` or a line break. Each has its name, its size, its
# name in CLDR (`-` for none) and its other spellings. A `_` stands for a space.
# Pounds, ounces and miles have no CLDR name here, since a German Pfund is 500 g.
_TABLE = {
    "mass": """
        µg 1e-6 microgram μg ug mcg | mg 0.001 milligram мг | g 1 gram gr gm gms grs gramme г гр
        kg 1000 kilogram kgs kilo kilogramme кг ㎏ 公斤 | t 1e6 tonne metric_ton metric_tonne
        short_ton 907184.74 - US_ton | long_ton 1016046.9088 - imperial_ton
        oz 28.349523125 - ounce ozs | lb 453.59237 - lbs pound | st 6350.29318 - stone
        ozt 31.1034768 - oz_t oz._t oz.t oz_tr oz_troy troy_oz troy_ounce t_oz toz Feinunze""",
    "length": """
        nm 1e-9 nanometer | µm 1e-6 micrometer μm micron | mm 0.001 millimeter millimetre мм ㎜
        cm 0.01 centimeter centimetre cms см ㎝ | dm 0.1 decimeter | m 1 meter metre м
        km 1000 kilometer kilometre kms км ㎞ | in 0.0254 inch inches " ″ ” '' | yd 0.9144 yard yds
        ft 0.3048 foot feet ' | mi 1609.344 - mile | nmi 1852 - nautical_mile NM
        fathom 1.8288 - | furlong 201.168 -""",
    "area": """
        mm² 1e-6 - mm2 | cm² 1e-4 square-centimeter cm2 | ha 1e4 hectare | acre 4046.8564224 - ac
        m² 1 square-meter m2 m^2 sqm sq_m sq._m qm mq square_metre м² м2 кв._м кв.м ㎡
        km² 1e6 square-kilometer km2 km^2 sq_km sq._km square_kilometre км²
        in² 0.00064516 - in2 sq_in square_inch | yd² 0.83612736 - yd2 sq_yd square_yard
        ft² 0.09290304 square-foot ft2 sqft sq_ft sq._ft sq.ft square_feet
        mi² 2589988.110336 - mi2 sq_mi sq._mi square_mile""",
    "volume": """
        ml 0.001 milliliter millilitre mL cc cm³ cm3 ccm мл | cl 0.01 centiliter centilitre
        dl 0.1 deciliter decilitre | l 1 liter litre L ltr ℓ л dm³ dm3 | hl 100 hectoliter
        m³ 1000 cubic-meter m3 m^3 cubic_metre | ft³ 28.316846592 - ft3 cu_ft cu._ft cubic_feet
        megalitre 1e6 - megaliter""",
    "time": """
        ns 1e-9 - nanosecond | µs 1e-6 - μs microsecond | ms 0.001 millisecond | s 1 second sec secs
        min 60 minute mins mn ' | h 3600 hour hr hrs H | d 86400 day | week 604800 week wk wks""",
    "calendar time": "month 1 month mo Mo mos mth | year 12 year yr yrs",
    "data": """
        bit 0.125 - bits | kbit 125 - Kb kb | Mbit 125e3 - Mb mb | Gbit 125e6 - Gb gb | B 1 byte
        kB 1e3 kilobyte KB Kb kb | MB 1e6 megabyte Mb mb Mo | GB 1e9 gigabyte Gb gb
        TB 1e12 terabyte
        KiB 1024 - | MiB 1048576 - | GiB 1073741824 - | TiB 1099511627776 -""",
    "energy": """
        J 1 joule | kJ 1e3 kilojoule | MJ 1e6 - | kcal 4184 kilocalorie Cal cal calorie
        Wh 3600 - W_h W·h | kWh 36e5 kilowatt-hour kW_h kW·h kW⋅h kW-h""",
    "power": """
        mW 0.001 milliwatt | W 1 watt | kW 1e3 kilowatt | MW 1e6 megawatt | GW 1e9 gigawatt""",
    "frequency": "Hz 1 hertz | kHz 1e3 kilohertz | MHz 1e6 megahertz | GHz 1e9 gigahertz",
    "pressure": "Pa 1 - | hPa 100 - mbar | bar 1e5 - | atm 101325 -",
    "voltage": "V 1 volt",
    "current": "A 1 ampere amp",
    "charge": "mAh 0.001 - mA_h mA·h | Ah 1 - A_h A·h",
    "torque": "Nm 1 - N_m N·m N⋅m N-m | kNm 1e3 - kN_m kN·m",
    "ratio": "% 0.01 percent ٪ per_cent pct | ‰ 0.001 - | ppm 1e-6 -",
    # Each of these has several sizes, or none that is exact, so it converts to no other.
    "ton": "ton 1 - tons",
    "hp": "hp 1 - bhp horsepower",
    "PS": "PS 1 -",
    "mmHg": "mmHg 1 - mm_Hg | inHg 25.4 - in_Hg",
    "psi": "psi 1 -",
    "mpg": "mpg 1 -",
    "px": "px 1 - pixel",
    "tsp": "tsp 1 teaspoon tsps TL",
    "tbsp": "tbsp 1 tablespoon tbsps tbs",
    "cup": "cup 1 cup",
    "fl oz": "fl_oz 1 - fl._oz fl.oz floz fluid_ounce oz_fl",
    "gal": "pt 0.125 - pint | qt 0.25 - quart | gal 1 - gallon",
}
_SI_PREFIXES = {
    **dict(zip("qryzafpnµmcd", (*range(-30, -2, 3), -2, -1), strict=True)),
    **dict(zip(("da", *"hkMGTPEZYRQ"), (1, 2, *range(3, 31, 3)), strict=True)),
}
# For each symbol that takes SI prefixes, those in common use beyond the table above. The others
# are more often words (`pm`, `as`, `TV`), so they count only beside a unit with the same letters.
_USUAL_PREFIXES = {
    "g": "p n h",
    "m": "",
    "l": "n µ k",
    "L": "n µ k",
    "s": "",
    "t": "k M G",
    "J": "n µ G T P",
    "Wh": "µ m M G T P",
    "W": "n µ T",
    "Hz": "T",
    "Pa": "k M G",
    "bar": "k",
    "V": "µ m k M",
    "A": "n µ m k",
    "Ah": "µ k",
    "K": "",
}
# Symbols that we do not convert, but that must not be mistaken for others: `mS` is not `ms`.
_OTHER_SI_SYMBOLS = ("S", "T", "H", "F", "N", "M", "C")
# In other languages these are words: `st` is short for "pieces" in German, Dutch and Swedish.
_ENGLISH_ONLY = frozenset({"st", "pt", "ac", "mo", "mos"})
_RATES = {"mph": "mi/h", "kph": "km/h", "kmh": "km/h", "kmph": "km/h", "knot": "nmi/h"} | {
    f"{size}bps": f"{size}bit/s" for size in "kMG"
}
_TEMPERATURES = {
    Unit("°C", "temperature"): "° C|ºC|℃|C|celsius|degrees celsius|degrees C",
    Unit("°F", "temperature", Fraction(5, 9), Fraction(-160, 9)): (
        "° F|ºF|℉|F|fahrenheit|degrees fahrenheit|degrees F"
    ),
    Unit("K", "temperature", zero=Fraction("-273.15")): "kelvin",
}
# The litres in a region's gallon, and how many of each measure make that gallon.
_GALLONS = {
    "US": (
        "3.785411784",
        {"gal": 1, "qt": 4, "pt": 8, "cup": 16, "fl oz": 128, "tbsp": 256, "tsp": 768},
    ),
    "GB": ("4.54609", {"gal": 1, "qt": 4, "pt": 8, "fl oz": 160}),
}
REGIONAL_UNIT_NAMES = frozenset(_GALLONS["US"][1])
"""The names of the units whose size differs by country, such as `gal` and `cup`."""

UNITS: dict[str, Unit] = {}
"""All known units of measure by their standard names, such as `kg`. Currencies are not here."""
_CLDR_NAMES: dict[str, Unit] = {}
_BY_SPELLING: dict[str, tuple[Unit, ...]] = {}
_BY_FOLDED_SPELLING: dict[str, tuple[Unit, ...]] = {}


def _register(unit: Unit, spellings: list[str]) -> None:
    """Add a unit to the lookup tables, under its name and its other spellings."""
    UNITS[unit.name] = unit
    for spelling in (unit.name, *spellings):
        _BY_SPELLING[spelling] = (*_BY_SPELLING.get(spelling, ()), unit)
        # The case of a single letter matters: `m` is a metre, and `M` a million.
        # `St.` is a street, a saint or a piece.
        if len(spelling) == 1 or spelling == "st":
            continue
        forms = [spelling, spelling + "s"] if len(spelling) > 2 else [spelling]
        for form in map(str.casefold, forms):
            known = _BY_FOLDED_SPELLING.get(form, ())
            if unit not in known:
                _BY_FOLDED_SPELLING[form] = (*known, unit)


def _with_prefix(prefix: str, symbol: str) -> Unit:
    """Return the unit that an SI prefix makes of a symbol: `m` and `W` give the milliwatt."""
    base = UNITS[symbol.replace("L", "l")]
    size = base.size * Fraction(10) ** _SI_PREFIXES[prefix]
    return Unit(prefix + base.name, base.dimension, size)


for _dimension, _rows in _TABLE.items():
    for _row in re.split(r"\||\n", _rows.strip()):
        _name, _size, _cldr, *_others = (word.replace("_", " ") for word in _row.split())
        _register(Unit(_name, _dimension, Fraction(_size)), _others)
        if _cldr != "-":
            _CLDR_NAMES[_cldr] = UNITS[_name]
            _register(UNITS[_name], [_cldr.replace("-", " ")])
for _symbol, _prefixes in _USUAL_PREFIXES.items():
    for _prefix in _prefixes.split():
        _unit = _with_prefix(_prefix, _symbol)
        # The micro sign and the Greek letter mu look the same.
        _register(_unit, [_prefix.replace("µ", "μ") + _symbol])
for _unit, _spellings in _TEMPERATURES.items():
    _register(_unit, _spellings.split("|"))
for _name, _rate in _RATES.items():
    _dividend, _divisor = _rate.split("/")
    _register(UNITS[_dividend].per(UNITS[_divisor]), [_name])


def measures_for_label(label: str, tag: str | None = None) -> tuple[Unit, ...]:
    """Return the units of measure that a symbol or English name, such as `kg`, may mean.

    Letter case is ignored (`KG`, `Ghz`), unless SI gives the label another meaning as it is
    written. So `mPa` is not `MPa`, and `Mg` may be a megagram or a capitalised `mg`.
    """
    if label in _ENGLISH_ONLY and tag and tag.partition("-")[0] != "en":
        return ()
    if label in _BY_SPELLING:
        return tuple(dict.fromkeys(_BY_SPELLING[label]))
    alike = _BY_FOLDED_SPELLING.get(label.casefold(), ())
    if not alike or not (strict := _si_unit(label)):
        return alike
    # Nobody writes `mPa` by a slip of the shift key.
    is_deliberate = label[0].islower() and not label.islower()
    return (strict,) if is_deliberate else (strict, *alike)


def _si_unit(label: str) -> Unit | None:
    """Return the unit that a label is by the SI rules for a prefix and a symbol, or `None`."""
    prefix, symbol = label[0].replace("μ", "µ"), label[1:]
    if prefix not in _SI_PREFIXES:
        return None
    if symbol in _USUAL_PREFIXES:
        return _with_prefix(prefix, symbol)
    is_other = symbol in _OTHER_SI_SYMBOLS and prefix.islower()
    return Unit(label, label) if is_other else None


def regional_unit(unit: Unit, region: str) -> Unit:
    """Return a unit such as the gallon or the cup with the size that it has in a region.

    Only then does it convert to litres. Other units, and those of unknown regions, are unchanged.
    """
    litres, parts = _GALLONS.get(region, ("", {}))
    if unit.name not in parts:
        return unit
    return Unit(unit.name, "volume", Fraction(litres) / parts[unit.name])


@lru_cache(maxsize=64)
def local_measures(tag: str) -> dict[str, Unit]:
    """Return the units of measure by their lower-case names in a locale's language.

    A name that two units have in common is left out. Symbols that differ only in letter case, as
    the Russian мВт and МВт do, keep their case.
    """
    from babel.units import format_unit

    locale = babel_locale(tag)
    found: dict[str, set[Unit]] = {}
    for cldr_name, unit in _CLDR_NAMES.items() if locale else ():
        texts = [format_unit(count, cldr_name, "long", locale=locale) for count in (1, 2, 5)]
        for text in (*texts, format_unit(5, cldr_name, "short", locale=locale)):
            if name := re.fullmatch(r"[0-9] ?(.+?)\.?", simplify_text(text)):
                for spelling in (name[1], name[1].casefold()):
                    found.setdefault(spelling, set()).add(unit)
    return {name: units.pop() for name, units in found.items() if len(units) == 1}
