"""Language tags, and the Babel locale that each stands for."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

# These write numbers and months alike, so they are read without the cost of importing Babel.
PLAIN_ENGLISH = frozenset({"en", "en-US", "en-GB", "en-AU", "en-CA", "en-IE", "en-NZ"})

_LONGEST_TAG = 100
# RFC 5646, without the irregular tags and the languages of 4 to 8 letters, of which none exists.
_TAG = re.compile(
    r"[a-z]{2,3}(-[a-z]{3}){0,3}(-(?P<script>[a-z]{4}))?(-(?P<region>[a-z]{2}|[0-9]{3}))?"
    r"(-([a-z0-9]{5,8}|[0-9][a-z0-9]{3}))*(-[a-wyz0-9](-[a-z0-9]{2,8})+)*(-x(-[a-z0-9]{1,8})+)?"
    r"|x(-[a-z0-9]{1,8})+"
)


def language_tag(text: str) -> str | None:
    """Give a well-formed BCP 47 tag in its usual case (`pt_br` gives `pt-BR`), or nothing."""
    text = text.strip()
    if len(text) > _LONGEST_TAG or not text.isascii():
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
    """The region that a tag states. None is inferred, since `en` is written everywhere."""
    parts = _TAG.fullmatch((tag or "").lower())
    return (parts["region"] or "").upper() if parts else ""


def is_known_locale(tag: str) -> bool:
    """Whether there are number and date conventions for a tag, or at least for its language."""
    normal = language_tag(tag)
    return normal in PLAIN_ENGLISH or (normal is not None and babel_locale(normal) is not None)


@lru_cache(maxsize=256)
def babel_locale(tag: str) -> "Locale | None":
    """Find the nearest locale to a tag that `language_tag` gave."""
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
