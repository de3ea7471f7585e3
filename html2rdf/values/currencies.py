"""The signs, words and minor coins of currencies."""

import unicodedata
from fractions import Fraction
from functools import lru_cache

from html2rdf.values.units import Unit

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD SRD TTD XCD"
_PESOS = "MXN ARS CLP COP CUP DOP UYU"
_CROWNS = "SEK NOK DKK ISK"
_RUPEES = "INR PKR LKR NPR MUR SCR"
_FRANCS = "CHF XOF XAF XPF"
# The currencies that each of some labels may stand for, the most common one first.
_TABLE = {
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
_TABLE |= {pair[:3]: pair[4:] for pair in _OWN_SIGNS.split()}
# A hundredth of each of these currencies.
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
# Pages write these codes in lower case too. Others are words there: `all`, `top`, `try`.
_USUAL_CODES = "USD EUR GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN CZK HUF BRL MXN"
# A code starts with its country, so only the regions that use another's currency are listed.
_BORROWED = {
    **dict.fromkeys(("EC", "SV", "PA", "PR", "GU", "VI", "AS", "TL"), "USD"),
    **dict.fromkeys(("GL", "FO"), "DKK"),
    "LI": "CHF",
}
# Signs that mean one currency everywhere, but for a region that has its own.
_LOCAL_SIGNS = {("C$", "NI"): "NIO"} | {
    ("£", code[:2]): code for code in ("EGP", "GIP", "FKP", "SHP", "SYP", "LBP", "SSP")
}
_COIN = Fraction(1, 100)


def money(code: str) -> Unit:
    return Unit(code, code)


def is_money(unit: Unit) -> bool:
    dimension = unit.dimension.partition("/")[0]
    return (len(dimension) == 3 and dimension.isupper()) or _is_sign(dimension)


def is_coin(unit: Unit) -> bool:
    return unit.size == _COIN and "/" not in unit.name and is_money(unit)


_SPELT: dict[str, tuple[Unit, ...]] = {code: (money(code),) for code in _USUAL_CODES.split()}
for _codes, _labels in _TABLE.items():
    _SPELT |= dict.fromkeys(_labels.split(), tuple(map(money, _codes.split())))
for _codes, _labels in _COINS.items():
    _coins = tuple(Unit(f"{code} cent", code, _COIN) for code in _codes.split())
    _SPELT |= {label: _SPELT.get(label, ()) + _coins for label in _labels.split()}
_SPELT = {label.replace("_", " "): units for label, units in _SPELT.items()}
_FOLDED = {
    label.casefold(): units
    for label, units in _SPELT.items()
    if len(label) > 1 and label not in ("GBp", "Ft", "RM", "TL")
}


@lru_cache(maxsize=1024)
def currencies_spelt(label: str) -> tuple[Unit, ...]:
    """The currencies and coins that a label may stand for."""
    if known := _SPELT.get(label) or _FOLDED.get(label.casefold()):
        return known
    if len(label) == 3 and label.isascii() and label.isalpha() and label.isupper():
        from babel.core import get_global

        return (money(label),) if label in get_global("all_currencies") else ()
    # A sign that we have no code for still differs from the others.
    return (money(label),) if _is_sign(label) else ()


def narrowed(units: tuple[Unit, ...], label: str, region: str) -> tuple[Unit, ...]:
    """Of the currencies that share a sign, the region's own, if that is among them."""
    if code := _LOCAL_SIGNS.get((label, region)):
        return (money(code),)
    own = [u for u in units if region == u.dimension[:2] or _BORROWED.get(region) == u.dimension]
    return (*own, *(unit for unit in units if not is_money(unit))) if own else units


def _is_sign(label: str) -> bool:
    return len(label) == 1 and unicodedata.category(label) == "Sc"
