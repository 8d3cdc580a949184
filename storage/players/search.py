"""Whom a typed name means: the fit of each name, weighed against fame and who is playing today."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from core.identity.players import Fit, Found, Person
from storage.players import spelling
from storage.players.name_fit import Evidence, NameFit, typed_words
from storage.players.snapshot import Snapshot
from storage.players.well_known import listed

_LONGEST_NAME, _MOST_WORDS = 80, 7
_OFFERED, _COMPLETIONS = 10, 25
# A player whose side is on today has their fame raised so: times, and then plus.
_TODAY_TIMES, _TODAY_PLUS = 2, 8
# The first is taken unasked if it outweighs the second so many times, and has this share of all the weight.
_LEAD, _SHARE = 2.0, 0.45
_RIVAL = 0.1  # the share of the first's weight from which another is still offered
# The weaker the evidence, the better known someone must be to be taken unasked.
_FAME_NEEDED = {
    Evidence.DOUBTFUL: float("inf"),
    Evidence.MISSPELT_WORD: 25,
    Evidence.MISSPELT_NAME: 3,
    Evidence.ONE_WORD: 8,
    Evidence.INITIAL: 2,
    Evidence.WHOLE: 0,
}
_FAME_TO_OVERRULE = 500  # to be taken for a slip when someone else has that very name
_FEW_NAMESAKES = 3  # with more, as for "S Sharma", an initial says little
_MISSPELT = (Evidence.MISSPELT_WORD, Evidence.MISSPELT_NAME, Evidence.DOUBTFUL)
_BESIDE_EXACT = 0.01  # a whole name that somebody has is seldom meant for another


class _Candidate(NamedTuple):
    weight: float
    fame: float
    fit: NameFit
    key: str


def find(snapshot: Snapshot, typed: str, playing: frozenset[str]) -> Found:
    ranked = _ranked(snapshot, _fits(snapshot, _words(typed)), playing)
    if not ranked:
        return Found()
    first, rest = ranked[0], [each.weight for each in ranked[1:]]
    against = [each.weight for each in ranked[1:] if each.fit.evidence is not Evidence.DOUBTFUL]
    clear = first.weight >= _LEAD * max(against, default=0) and first.weight >= _SHARE * (
        first.weight + sum(against)
    )
    evidence, needed = first.fit.evidence, _FAME_NEEDED[first.fit.evidence]
    if evidence is Evidence.INITIAL and len(ranked) > _FEW_NAMESAKES:
        needed = _FAME_NEEDED[Evidence.MISSPELT_WORD]
    is_slip = evidence in _MISSPELT and first.fit.chance <= 2 * spelling.ONE_SLIP
    if is_slip and any(each.fit.evidence in (Evidence.ONE_WORD, Evidence.WHOLE) for each in ranked):
        needed = max(needed, _FAME_TO_OVERRULE)
    return Found(
        people=tuple(snapshot.person(each.key) for each in ranked[:_OFFERED]),
        sure=clear and first.fame >= needed,
        fit=Fit.LOOSE if evidence in _MISSPELT else Fit.WHOLE if evidence is Evidence.WHOLE else Fit.PART,
        rivals=sum(weight >= _RIVAL * first.weight for weight in rest[: _OFFERED - 1]),
    )


def best_fits(snapshot: Snapshot, typed: str) -> list[Person]:
    fits = _fits(snapshot, _words(typed))
    best = max((each.evidence for each in fits.values()), default=Evidence.WHOLE)
    kept = {key: fit for key, fit in fits.items() if fit.evidence is best > Evidence.DOUBTFUL}
    return [snapshot.person(each.key) for each in _ranked(snapshot, kept, frozenset())]


def complete(snapshot: Snapshot, typed: str, playing: frozenset[str]) -> list[Person]:
    words, index = _words(typed), snapshot.index
    fits = _fits(snapshot, words) if len("".join(words)) > 2 else {}
    if len("".join(words)) < 3:  # so many begin so that only the well known could be shown
        keys = {key: "" for key, entry in listed().items() if entry.stars}
    else:
        keys = {key: word for word in index.beginning(words[-1]) for key in index.exact(word)}
        if len(words) > 1 and len(words[0]) > 2:  # "virat k": too many words begin with a k
            keys = {key: "" for word in index.beginning(words[0]) for key in index.exact(word)}
    for key in heapq.nlargest(20 * _COMPLETIONS, keys, key=snapshot.fame):
        if key not in fits or fits[key].evidence in _MISSPELT:
            names = snapshot.names(key)
            endings = (part for part in names.parts if not words or part.startswith(words[-1]))
            if fit := next(filter(None, (names.fit([*words[:-1], each]) for each in endings)), None):
                fits[key] = NameFit(min(fit.chance, 1) if words[1:] else 0.5, Evidence.ONE_WORD)
    people = (snapshot.person(each.key) for each in _ranked(snapshot, fits, playing)[: 2 * _COMPLETIONS])
    return [each for each in people if each.team][:_COMPLETIONS]


def _words(typed: str) -> list[str]:
    words = typed_words(typed) if len(typed) <= _LONGEST_NAME else []
    return words if len(words) <= _MOST_WORDS else []


def _fits(snapshot: Snapshot, words: list[str]) -> dict[str, NameFit]:
    fits: dict[str, NameFit] = {}
    index = snapshot.index
    for reading, exact_word in _readings(words):
        last = reading[-1]
        spellings = (
            [last] if exact_word else [each for each in index.near(last) if spelling.likeness(last, each)]
        )
        if len(words) == 1 and len(last) > 3 and not index.exact(last):
            spellings += index.beginning(last)[:50]
        for key in {key for word in spellings for key in index.exact(word)}:
            names = snapshot.names(key)
            if (not exact_word or names.has(exact_word)) and (fit := names.fit(reading)):
                fits[key] = max(fit, fits.get(key, fit))
    if len(words) > 1 and any(each.evidence is Evidence.WHOLE for each in fits.values()):
        for key, fit in fits.items():
            respelt = fit.evidence is Evidence.MISSPELT_NAME and fit.chance > spelling.ONE_SLIP
            if fit.evidence is not Evidence.WHOLE and not respelt:
                fits[key] = fit._replace(chance=fit.chance * _BESIDE_EXACT)
    return fits


def _readings(words: list[str]) -> Iterator[tuple[list[str], str]]:
    """The words as typed, and rearranged. A rearrangement comes with a word that a name must have exactly."""
    if not words:
        return
    yield words, ""
    if len(words) > 1 and len(words[-1]) < 3 < len(words[0]):  # "Dhoni MS"
        yield [*words[1:], words[0]], words[0]
    if len(words) > 2:
        yield ["".join(words)], "".join(words)
    for at in range(len(words) - 1):  # "Surya Kumar Yadav", "M S Dhoni", "Universe Boss"
        joined = words[at] + words[at + 1]
        yield [*words[:at], joined, *words[at + 2 :]], joined


def _ranked(snapshot: Snapshot, fits: dict[str, NameFit], playing: frozenset[str]) -> list[_Candidate]:
    ranked = []
    for key, fit in fits.items():
        fame = snapshot.fame(key)
        if playing and not playing.isdisjoint(snapshot.sides_now(snapshot.profiles[key])):
            fame = fame * _TODAY_TIMES + _TODAY_PLUS
        ranked.append(_Candidate(fame * fit.chance, fame, fit, key))
    return sorted(ranked, reverse=True)
