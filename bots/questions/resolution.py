"""Every reading of what was typed, and the choice among them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import product
from typing import NamedTuple, TypeVar

from bots.questions.phrase import Words, words_of
from bots.questions.sides import Prominence, SideCandidate, is_full_member, meet, prominence
from bots.questions.subjects import Activity, CurrentTeams, Followable, Subject, topic_of
from core.cricket.match import Team, Update, Value
from core.errors import WicketbotError
from core.identity.teams import Level, take_apart

S = TypeVar("S", bound=Subject)

MAX_TYPED = 200
_MAX_OTHERS = 8
_LONGEST_GLUED = 30
_MAX_WORDS = 16  # more than any two sides' names
_VERSUS = re.compile(r" (?:v s|v|vs|versus|x|against|at|in|tour of) ")
_PADDING = re.compile(
    r"(?:t20i?|odi|test|game|score|team|cricket)s?|match(?:es)?|series|live|today|20\d\d|\d\d"
)


class Resolution(Value, frozen=True):
    """What a text means. With `chosen`, `others` are related sides in play; without, the candidates."""

    chosen: Followable | None = None
    others: tuple[Followable, ...] = ()


class Cut(Enum):
    """What parts two sides' names in the text, each with an example."""

    VERSUS = "ind v aus"
    SPACE = "ind aus"
    GLUED_V = "indvaus"
    GLUED = "indaus"


_GLUES = {"v": Cut.GLUED_V, "vs": Cut.GLUED_V, "": Cut.GLUED}


class Interpretation(NamedTuple):
    """One thing that the text may mean."""

    subject: Subject
    typos: int
    doubt: int = 0  # 0 for one name; more for a pair, and more again for one that is unlikely to meet


def resolve(typed: str, listed: Sequence[Update], known: Iterable[Team] = ()) -> Resolution:
    """`listed` is the current match list, and `known` the sides seen in earlier ones."""
    if len(typed) > MAX_TYPED:
        raise WicketbotError(
            f"That is too long for a team or a competition: the limit is {MAX_TYPED} characters."
        )
    current = CurrentTeams(listed, known)
    candidates = best_readings(typed, current)
    if not (chosen := choose(candidates, current)):
        return Resolution(None, tuple(map(current.target, candidates[:_MAX_OTHERS])))
    return Resolution(current.target(chosen), alternatives(chosen, candidates, current))


def choose(candidates: Sequence[S], current: CurrentTeams) -> S | None:
    """Of those that fit equally well, the one that plays soonest; None if that does not settle it."""
    # Several sides go by an IPL side's name, and on a day that it plays they are not what a fan means.
    famous = [
        each
        for each in candidates
        if isinstance(each, tuple) and min(map(prominence, each)) <= Prominence.IPL
    ]
    if (
        len(famous) == 1
        and prominence(famous[0][0]) is Prominence.IPL
        and topic_of(famous[0]) in current.today
    ):
        return famous[0]
    soonest = min(map(current.activity, candidates), default=None)
    first = [each for each in candidates if current.activity(each) == soonest]
    return first[0] if len(first) == 1 else None


def alternatives(
    chosen: Subject, candidates: Sequence[Subject], current: CurrentTeams
) -> tuple[Followable, ...]:
    """Its related sides, and the other candidates, that are playing."""
    namesakes = [each for each in candidates if each != chosen and current.activity(each) <= Activity.COMING]
    others = {topic_of(each): each for each in (*current.relatives(chosen), *namesakes)}
    return tuple(map(current.target, list(others.values())[:_MAX_OTHERS]))


def best_readings(typed: str, current: CurrentTeams) -> list[Subject]:
    """What fits the text equally well, with those that are playing first."""
    words = words_of(typed)
    bare = tuple(each for each in words if not _PADDING.fullmatch(each))
    readings = list(_readings(words, current, literal=True)) if typed.lstrip().startswith('"') else []
    for attempt in dict.fromkeys((words, bare)):
        if all(each.typos for each in readings):
            readings += _readings(attempt, current, literal=False)
    least = min(((each.typos, each.doubt) for each in readings), default=None)
    best = {topic_of(each.subject): each.subject for each in readings if (each.typos, each.doubt) == least}
    return sorted(best.values(), key=current.activity)


def glued_pairs(word: str, current: CurrentTeams) -> list[Subject]:
    """The pairs that one word may be, as the hashtag INDvAUS is."""
    return [each.subject for each in _readings((word,), current, literal=False) if each.doubt]


def _readings(words: Words, current: CurrentTeams, literal: bool) -> Iterator[Interpretation]:
    if not literal:
        yield from (Interpretation(*each) for each in current.series.fits(" ".join(words)).items())
    if len(words) > _MAX_WORDS:
        return
    yield from (Interpretation((fit.team,), fit.typos) for fit in current.sides.fits(words, literal=literal))
    for left, right, cut in _halves(words):
        if firsts := current.sides.fits(left, literal=literal):
            for one, other in product(firsts, current.sides.fits(right, literal=literal)):
                teams, typos = _pair(one, other, current, literal), one.typos + other.typos
                listed = topic_of(teams) in current.listed
                likely = listed or meet(*teams)
                # The less that marks the cut, the likelier it is some other word: Malinga is not MLI v NGA.
                sure_enough = {
                    Cut.VERSUS: True,
                    Cut.SPACE: likely and typos <= 1,
                    Cut.GLUED_V: likely and not typos,
                    Cut.GLUED: (listed or all(map(is_full_member, teams))) and not typos,
                }
                if teams[0].id != teams[1].id and sure_enough[cut]:
                    yield Interpretation(teams, typos, 1 if likely else 2)


def _halves(words: Words) -> Iterator[tuple[Words, Words, Cut]]:
    """Each way to cut the words into two names."""
    text = " ".join(words)
    for mark in _VERSUS.finditer(text):
        yield tuple(text[: mark.start()].split()), tuple(text[mark.end() :].split()), Cut.VERSUS
    for at in range(1, len(words)):
        yield words[:at], words[at:], Cut.SPACE
    if words and len(first := words[0]) <= _LONGEST_GLUED:
        for at, (glue, cut) in product(range(2, len(first) - 1), _GLUES.items()):
            if first.startswith(glue, at):
                yield (first[:at],), (first[at + len(glue) :], *words[1:]), cut


def _pair(one: SideCandidate, other: SideCandidate, current: CurrentTeams, literal: bool) -> tuple[Team, ...]:
    """The two teams, with what was said of one and must hold for both."""
    women = any(take_apart(each.team.name).women for each in (one, other))
    teams = tuple(current.sides.variant(each.team, None, women) for each in (one, other))
    levels = [each.phrase.level for each in (one, other) if each.phrase.level]
    if literal or len(levels) != 1 or topic_of(teams) in current.listed:
        return teams
    # "India v Australia U19" is two youth teams, but a senior side does play another's A team.
    alike = tuple(current.sides.variant(each, levels[0], None) for each in teams)
    return alike if levels[0] is Level.UNDER_19 or topic_of(alike) in current.listed else teams
