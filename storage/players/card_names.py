"""Taking names apart, and choosing among a player's spellings."""

import re

from core.identity.teams import slug

_INITIALS = re.compile(r"(?:[A-Z]+\.? )+(?=\S)")
_PLAIN_WORD = re.compile(r"[a-z0-9]+")


def words_of(name: str) -> list[str]:
    if name.isascii():  # three times as quick, which tells when the whole register is indexed
        return _PLAIN_WORD.findall(name.lower().replace("'", ""))
    return [word for word in slug(name).split("-") if word]


def split(name: str) -> tuple[str, list[str]]:
    """The initials and the words of a name as on a scorecard: "ab", ["de", "villiers"]."""
    initials = _INITIALS.match(name)
    return (
        ("".join(words_of(initials[0])), words_of(name[initials.end() :]))
        if initials
        else ("", words_of(name))
    )


def spelt_out(card_name: str, others: tuple[str, ...]) -> str:
    """The first name that has a given name in place of initials; failing that, the card's."""
    initials, surname = split(card_name)
    if not initials:
        return card_name
    in_full = (each for each in others if not _INITIALS.match(each) and len(words_of(each)) > 1)
    return next((each for each in in_full if words_of(each)[0] not in surname), card_name)
