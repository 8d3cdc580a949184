"""Whom a typed name may mean."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.identity.players import Person
from storage.players.card_names import split, words_of
from storage.players.roster import Roster

_LONGEST_NAME = 80


def search(roster: Roster, by_word: dict[str, list[str]], typed: str) -> list[Person]:
    words = words_of(typed[:_LONGEST_NAME])
    if not words:
        return []
    misfits: dict[str, float] = {}
    spellings = process.extract(
        words[-1], list(by_word), scorer=OSA.distance, score_cutoff=_slips_allowed(words[-1]), limit=None
    )
    for word, edits, _ in spellings:
        for key in by_word[word]:
            if (misfit := _misfit(roster.profiles[key].name, words[:-1], word)) is not None:
                misfits[key] = min(edits + misfit, misfits.get(key, edits + misfit))
    best = min(misfits.values(), default=0)
    people = [_person(roster, key) for key, misfit in misfits.items() if misfit == best]
    return sorted(people, key=lambda each: (-each.matches, each.id))


def _person(roster: Roster, key: str) -> Person:
    profile = roster.profiles[key]
    side = max(profile.sides, key=lambda each: profile.sides[each] * (10 if each in roster.countries else 1))
    return Person(key, profile.name, roster.team_names[side], profile.matches)


def _slips_allowed(word: str) -> int:
    return (len(word) > 3) + (len(word) > 7)


def _misfit(name: str, forenames: list[str], last: str) -> float | None:
    """How badly a name fits what was typed, given its word `last`; None if it cannot be theirs."""
    initials, words = split(name)
    misfit = 0.0
    others = [word for word in words if word != last]
    for typed in forenames:
        edits = min((OSA.distance(typed, word) for word in others), default=len(typed))
        if edits <= _slips_allowed(typed):
            misfit += edits
        elif initials.startswith(typed if len(typed) < 3 else typed[0]):
            continue
        elif typed[0] in initials or any(word[0] == typed for word in others):
            misfit += 0.25
        else:
            return None
    return misfit
