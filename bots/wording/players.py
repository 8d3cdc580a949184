"""Naming players, asking which one is meant, and saying why the record lacks a career."""

from bots.wording.language import _, ngettext
from bots.wording.names import proper_name
from core.identity.players import Gap, Person


def label(person: Person) -> str:
    """ "Virat Kohli (India)"."""
    text = _("{player} ({team})") if person.team else "{player}"
    return text.format(player=person.name, team=proper_name(person.team))


def label_with_matches(person: Person) -> str:
    """For telling apart two with one name and one side."""
    words = ngettext("{player}, {count} match", "{player}, {count} matches", person.matches)
    return words.format(player=label(person), count=person.matches)


def is_it(typed: str, person: Person) -> str:
    return _("By “{typed}”, do you mean {player}?").format(typed=typed, player=label(person))


def nobody(typed: str) -> tuple[str, str]:
    headline = _("I know no player called “{typed}”.").format(typed=typed)
    return headline, _("Try a full name, a surname or a nickname: Virat Kohli, Bumrah, SKY.")


def not_on_record(person: Person) -> tuple[str, str]:
    if person.gap is Gap.AFGHANISTAN:
        why = _("The record lacks Afghanistan's men's matches: its source, Cricsheet, withholds them.")
    elif person.gap is Gap.BEFORE_RECORD:
        why = _("The record starts in 2002, and its early years have gaps.")
    else:
        why = _("A new player's matches are added within days of being played.")
    return _("I have no matches on record for {player}.").format(player=label(person)), why


def why_incomplete(person: Person) -> str:
    """Why the record cannot hold their whole career; empty if there is no reason particular to them."""
    if person.gap is Gap.AFGHANISTAN:
        words = _("The record lacks Afghanistan's men's matches, so {player}'s internationals are missing.")
    elif person.gap is Gap.BEFORE_RECORD:
        words = _("The record starts in 2002, so it lacks any matches that {player} played before then.")
    else:
        return ""
    return words.format(player=person.name)


def no_longer_plays(person: Person) -> tuple[str, str]:
    headline = _("There will be no alerts for {player}.").format(player=label(person))
    return headline, _("The record starts in 2002, and they have not played in it.")
