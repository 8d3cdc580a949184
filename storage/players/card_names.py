"""Taking apart a name as it stands on a scorecard."""

import re

from core.identity.teams import slug

_INITIALS = re.compile(r"[A-Z]+(?= )")


def words_of(name: str) -> list[str]:
    return [word for word in slug(name).split("-") if word]


def split(name: str) -> tuple[str, list[str]]:
    """The initials and the words: "ab", ["de", "villiers"]."""
    initials = _INITIALS.match(name)
    return (initials[0].lower(), words_of(name[initials.end() :])) if initials else ("", words_of(name))
