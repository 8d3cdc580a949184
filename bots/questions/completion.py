"""Suggestions for a half-typed /follow."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product

from bots.questions.phrase import phrases, words_of
from bots.questions.resolution import MAX_TYPED, best_readings
from bots.questions.sides import full_members, meet
from bots.questions.subjects import CurrentTeams, Followable, Subject, topic_of
from core.cricket.match import Team, Update
from core.identity.teams import take_apart
from core.identity.topics import Competition

_MAX_SUGGESTIONS = 25  # Discord's limit
_VERSUS = re.compile(r"\s+vs?\b\.?|[-–—]", re.IGNORECASE)


def complete(typed: str, listed: Sequence[Update], known: Iterable[Team] = ()) -> list[Followable]:
    """What the text may be the start of, with what is live first. With no text, what is on."""
    if len(typed) > MAX_TYPED:
        return []
    current = CurrentTeams(listed, known)
    found: dict[str, Subject] = {}
    for subject in _suggestions(typed, current) if words_of(typed) else _whats_on(current):
        found.setdefault(topic_of(subject), subject)
        if len(found) == _MAX_SUGGESTIONS:
            break
    return [current.target(each) for each in found.values()]


def _whats_on(current: CurrentTeams) -> Iterator[Subject]:
    yield from (each for each in current.playing if isinstance(each, tuple) and len(each) == 2)
    yield from (each for each in current.playing if isinstance(each, Competition))
    yield from ((team,) for team in full_members())


def _suggestions(typed: str, current: CurrentTeams) -> Iterator[Subject]:
    meant = best_readings(typed, current)
    begun = [*_pairs_begun(typed, current), *((team,) for team in _teams_begun(typed, current))]
    begun += current.series.begun(typed)
    wanted = {topic_of(each) for each in (*meant, *begun)}
    wanted |= {topic_of(each) for subject in meant for each in current.relatives(subject)}

    def is_wanted(subject: Subject) -> bool:
        teams = subject if isinstance(subject, tuple) else ()
        return topic_of(subject) in wanted or any(topic_of((team,)) in wanted for team in teams)

    playing = list(filter(is_wanted, current.playing))
    # What the text already means is never crowded out.
    yield from islice(playing, max(_MAX_SUGGESTIONS - len(meant), 0))
    yield from meant
    yield from begun


def _teams_begun(typed: str, current: CurrentTeams) -> list[Team]:
    lexicon = current.sides.lexicon
    return [
        current.sides.variant(team, phrase.level, phrase.women)
        for phrase in islice(phrases(words_of(typed)), len(typed.split()))
        for team in dict.fromkeys(lexicon.starting(phrase.key) if phrase.key else ())
    ]


def _pairs_begun(typed: str, current: CurrentTeams) -> Iterator[Subject]:
    """For "ind v a" or "IND-": the first side with each opponent that fits."""
    if not (marks := list(_VERSUS.finditer(typed))):
        return
    left, right = typed[: marks[-1].start()], "".join(words_of(typed[marks[-1].end() :]))
    firsts = [fit.team for fit in current.sides.fits(words_of(left))]
    for first, second in product(firsts[:3], dict.fromkeys(current.sides.lexicon.starting(right))):
        name = take_apart(first.name)
        other = current.sides.variant(second, name.level, name.women)
        one = current.sides.variant(first, None, take_apart(other.name).women)  # the other may have no men
        if meet(one, other) and one != other:
            yield one, other
