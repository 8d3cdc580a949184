"""One id for each side, however a source spells it."""

import re
import unicodedata
from functools import lru_cache

from core.match import Team

_GENDER = re.compile(r"\s*\(?\b(wo)?men(?:'s)?\b\)?", re.IGNORECASE)


def slug(text: str) -> str:
    """Lower-case words joined by hyphens, with no accents or punctuation."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return "-".join(re.findall(r"[^\W_]+", plain.casefold().replace("'", "")))


@lru_cache(maxsize=4096)
def make_team(name: str, *, women: bool = False, short: str = "") -> Team:
    """The side of that name: "india", "india-women", "india-a". A missing `short` is worked out."""
    base = _GENDER.sub("", name).strip() or name
    women = women or "women" in slug(name).split("-")
    words = base.split()
    code = "".join(word[0] for word in words).upper() if len(words) > 1 else base[:3].upper()
    if women:
        return Team(f"{slug(base)}-women", f"{base} Women", short or f"{code}-W")
    return Team(slug(base), base, short or code)
