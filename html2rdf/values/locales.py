"""Validates language tags such as `pt-BR`, and finds the Babel locale for each."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

PLAIN_ENGLISH = frozenset({"en", "en-US", "en-GB", "en-AU", "en-CA", "en-IE", "en-NZ"})
"""The English language tags that all write numbers and months in the same way.

Texts in these locales are read without the cost of importing Babel.
"""

_MAX_TAG_LENGTH = 100
# RFC 5646, without the irregular tags and the languages of 4 to 8 letters, of which none exists.
_TAG = re.compile(
    r"[a-z]{2,3}(-[a-z]{3}){0,3}(-(?P<script>[a-z]{4}))?(-(?P<region>[a-z]{2}|[0-9]{3}))?"
    r"(-([a-z0-9]{5,8}|[0-9][a-z0-9]{3}))*(-[a-wyz0-9](-[a-z0-9]{2,8})+)*(-x(-[a-z0-9]{1,8})+)?"
    r"|x(-[a-z0-9]{1,8})+"
)


def language_tag(text: str) -> str | None:
    """Return a BCP 47 language tag in its standard form, or `None` if it is malformed.

    `pt_br` becomes `pt-BR`.
    """
    text = text.strip()
    if len(text) > _MAX_TAG_LENGTH or not text.isascii():
        return None
    tag = text.lower().replace("_", "-").removesuffix(".utf-8")
    parts = _TAG.fullmatch(tag)
    if not parts:
        return None
    for part, recase in (("script", str.title), ("region", str.upper)):
        if parts[part]:
            tag = tag[: parts.start(part)] + recase(parts[part]) + tag[parts.end(part) :]
    return tag


@lru_cache(maxsize=256)
def region_of(tag: str | None) -> str:
    """Return the region of a language tag (`BR` for `pt-BR`), or "" if the tag has none.

    A region is never inferred from the language, since `en` is written everywhere.
    """
    parts = _TAG.fullmatch((tag or "").lower())
    return (parts["region"] or "").upper() if parts else ""


def is_known_locale(tag: str) -> bool:
    """Return whether number and date conventions are known for a language tag or its language."""
    normal = language_tag(tag)
    return normal in PLAIN_ENGLISH or (normal is not None and babel_locale(normal) is not None)


@lru_cache(maxsize=256)
def babel_locale(tag: str) -> "Locale | None":
    """Return the Babel locale that is nearest to a language tag, or `None` if there is none.

    The tag must come from `language_tag`.
    """
    from babel import Locale, localedata
    from babel.core import get_global

    parts = _TAG.fullmatch(tag.lower())
    assert parts
    language = tag.partition("-")[0]
    if language in ("und", "x"):
        return None
    if not localedata.exists(language):
        language = get_global("language_aliases").get(language, language)
    region = (parts["region"] or "").upper()
    script = (parts["script"] or "").title()
    # Babel files some locales under a script that the tag leaves out: zh-TW is zh_Hant_TW.
    likely = get_global("likely_subtags")
    usual = likely.get(f"{language}_{region}") or likely.get(language) or ""
    usual_script = "".join(usual.split("_")[1:2])
    script = script or usual_script
    for subtags in (
        (language, script, region),
        (language, region if script == usual_script else script),
        (language, script),
        (language,),
    ):
        name = "_".join(filter(None, subtags))
        if localedata.exists(name):
            return Locale.parse(name)
    return None
