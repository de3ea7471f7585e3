"""The signs, names and minor coins of currencies, such as `€`, `euro` and `cent`."""

import unicodedata
from fractions import Fraction
from functools import lru_cache

from html2rdf.values.units import Unit

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD SRD TTD XCD"
_PESOS = "MXN ARS CLP COP CUP DOP UYU"
_CROWNS = "SEK NOK DKK ISK"
_RUPEES = "INR PKR LKR NPR MUR SCR"
_FRANCS = "CHF XOF XAF XPF"
# Each value lists labels, in which `_` stands for a space. Its key lists the currencies that
# those labels may mean, the most common one first.
_LABELS = {
    f"{_DOLLARS} {_PESOS} BRL CVE": "$ ﹩",
    _DOLLARS: "dollar dollars",
    f"{_PESOS} PHP": "peso pesos",
    _CROWNS: "kr kronor kroner krona krone",
    _RUPEES: "Rs ₨ rupee rupees",
    _FRANCS: "Fr franc francs",
    "JPY CNY": "¥ ￥",
    "CNY TWD HKD": "元",
    "RUB BYN": "руб",
    "RON MDL": "lei leu",
    "USD": "US$ $US US_$ $_US U$S U$ US_dollar US_dollars",
    "CAD": "C$ CA$ CAD$ CDN$ Can$ $CA $_CA C_$ CA_$ Canadian_dollar Canadian_dollars",
    "AUD": "A$ AU$ AU_$ $AU $_AU Australian_dollar Australian_dollars",
    "EUR": "€ euro euros евро",
    "GBP": "£ ￡ pound pounds sterling",
    "CHF": "SFr Franken",
    "CNY": "CN¥ RMB yuan",
    "JPY": "JP¥ 円 yen",
    "BRL": "R$ reais",
    "KRW": "₩ ￦ 원",
    "PLN": "zł zl",
    "TRY": "₺ TL",
    "UAH": "₴ грн",
    "KZT": "₸ тг тенге",
    "THB": "฿ บาท baht",
    "VND": "₫ đ VNĐ",
    "SAR": "ر.س",
    "AED": "د.إ",
    "EGP": "E£ ج.م",
    "RUB": "₽",
    "PEN": "S/",
}
_OWN_SIGNS = (
    "NZD=NZ$ HKD=HK$ SGD=S$ TWD=NT$ MXN=MX$ DOP=RD$ INR=₹ ILS=₪ NGN=₦ PHP=₱ CZK=Kč HUF=Ft BGN=лв "
    "HRK=kn IDR=Rp MYR=RM ZAR=R GEL=₾ AZN=₼ AMD=֏ BDT=৳ GHS=₵ CRC=₡ PYG=₲ MNT=₮ LAK=₭ KHR=៛ "
    "RSD=дин KES=KSh"
)
_LABELS |= dict(pair.split("=") for pair in _OWN_SIGNS.split())
# In the same layout, the labels of the coins that are worth a hundredth of a currency.
_COINS = {
    f"{_DOLLARS} EUR ZAR": "¢ ￠ c ct cts cent cents",
    "GBP": "p pence penny GBX GBp",
    "PLN": "gr groszy",
    "CHF": "Rp Rappen",
    _CROWNS: "øre öre",
    "RUB BYN UAH": "коп",
    "INR": "paise paisa",
    f"{_PESOS} BRL EUR": "centavo centavos céntimos centimes",
}
# Pages write these codes in lower case too. Other codes would be words: `all`, `top`, `try`.
_USUAL_CODES = "USD EUR GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN CZK HUF BRL MXN"
# A currency code starts with its country's code, so only regions with a foreign one are listed.
_FOREIGN_CURRENCIES = {
    **dict.fromkeys(("EC", "SV", "PA", "PR", "GU", "VI", "AS", "TL"), "USD"),
    **dict.fromkeys(("GL", "FO"), "DKK"),
    "LI": "CHF",
}
# By sign and region, the exceptions to a sign's usual meaning: in Egypt, `£` is EGP.
_LOCAL_SIGNS = {("C$", "NI"): "NIO"} | {
    ("£", code[:2]): code for code in ("EGP", "GIP", "FKP", "SHP", "SYP", "LBP", "SSP")
}
_COIN_SIZE = Fraction(1, 100)


def currency_unit(code: str) -> Unit:
    """Return the unit for a currency code such as `EUR`.

    Each currency is a dimension of its own, so it never converts to another.
    """
    return Unit(code, code)


def is_money_unit(unit: Unit) -> bool:
    """Return whether a unit is a currency, a coin, or a price per unit such as `EUR/kg`."""
    dimension = unit.dimension.partition("/")[0]
    return (len(dimension) == 3 and dimension.isupper()) or _is_sign(dimension)


def is_coin(unit: Unit) -> bool:
    """Return whether a unit is a hundredth of a currency, such as a cent or a penny."""
    return unit.size == _COIN_SIZE and "/" not in unit.name and is_money_unit(unit)


_BY_LABEL: dict[str, tuple[Unit, ...]] = {
    code: (currency_unit(code),) for code in _USUAL_CODES.split()
}
for _codes, _labels in _LABELS.items():
    _BY_LABEL |= dict.fromkeys(_labels.split(), tuple(map(currency_unit, _codes.split())))
for _codes, _labels in _COINS.items():
    _coins = tuple(Unit(f"{code} cent", code, _COIN_SIZE) for code in _codes.split())
    _BY_LABEL |= {label: _BY_LABEL.get(label, ()) + _coins for label in _labels.split()}
_BY_LABEL = {label.replace("_", " "): units for label, units in _BY_LABEL.items()}
_BY_FOLDED_LABEL = {
    label.casefold(): units
    for label, units in _BY_LABEL.items()
    if len(label) > 1 and label not in ("GBp", "Ft", "RM", "TL")
}


@lru_cache(maxsize=1024)
def currencies_for_label(label: str) -> tuple[Unit, ...]:
    """Return the currencies and coins that a sign, name or code may mean.

    For example, `¥` may mean JPY or CNY.
    """
    if known := _BY_LABEL.get(label) or _BY_FOLDED_LABEL.get(label.casefold()):
        return known
    if len(label) == 3 and label.isascii() and label.isalpha() and label.isupper():
        from babel.core import get_global

        return (currency_unit(label),) if label in get_global("all_currencies") else ()
    # A sign that we have no code for still differs from the others.
    return (currency_unit(label),) if _is_sign(label) else ()


def narrow_to_region(units: tuple[Unit, ...], label: str, region: str) -> tuple[Unit, ...]:
    """Narrow the meanings of a currency sign to the currency of a region: in `CA`, `$` is CAD.

    Meanings that are not money are kept. If the sign cannot mean the region's currency, all its
    meanings are kept.
    """
    if code := _LOCAL_SIGNS.get((label, region)):
        return (currency_unit(code),)
    local = [
        unit
        for unit in units
        if region == unit.dimension[:2] or _FOREIGN_CURRENCIES.get(region) == unit.dimension
    ]
    if not local:
        return units
    return (*local, *(unit for unit in units if not is_money_unit(unit)))


def _is_sign(label: str) -> bool:
    return len(label) == 1 and unicodedata.category(label) == "Sc"
