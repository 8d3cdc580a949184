"""Which teams some words may mean: those of the directory, and any others that the feed has listed."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from bots.questions.lexicon import SHORTEST_OBSCURE_GUESS, Lexicon
from bots.questions.phrase import Phrase, Words, has_initial, phrases
from bots.questions.series import family_of
from core.cricket.match import Team
from core.identity import well_known
from core.identity.teams import Level, make_team, name_key, senior_id, take_apart
from core.identity.topics import Competition

_NATIONS = "nations"
_SHORTEST_PART = 4


class Prominence(IntEnum):
    """Of two sides that a word fits, a fan more likely means the lower."""

    FULL_MEMBER = 0
    ASSOCIATE = 1
    IPL = 2
    WELL_KNOWN = 3
    OTHER = 4


class SideCandidate(NamedTuple):
    """A team that some words may mean."""

    team: Team
    phrase: Phrase
    typos: int = 0


class Sides:
    """The teams that can be named, by all of their names."""

    def __init__(self, listed: frozenset[Team], known: frozenset[Team]) -> None:
        self.lexicon = _directory().copy()
        self._seen = {team.id: team for team in (*known, *listed)}
        unknown: dict[str, Team] = {}
        for team in sorted(self._seen.values(), key=lambda each: (len(each.id), each.id)):
            if (family := senior_id(team)) not in _circuits():
                unknown.setdefault(family, team)
        for team in unknown.values():
            self._add_unknown(team, playing=team in listed)
        for team in listed:
            if team.id in _circuits():  # the feed's abbreviation may not be the directory's
                self.lexicon.add([name_key(team.short)], _main_teams()[team.id])

    def _add_unknown(self, team: Team, playing: bool) -> None:
        name, short = take_apart(team.name).senior, name_key(team.short.removesuffix("-W"))
        for key in map(name_key, (name, *_former_names().get(senior_id(team), ()))):
            self.lexicon.add([key], team, guessable=playing or len(key) >= SHORTEST_OBSCURE_GUESS)
        # A word that names a well-known side keeps that meaning, unless it is this side's abbreviation
        # and this side plays today.
        keys = [each for each in (short, *_parts(name)) if not _directory().get(each)]
        self.lexicon.add([*keys, short] if playing else keys, team)

    def fits(self, words: Words, *, literal: bool = False, guess: bool = True) -> list[SideCandidate]:
        """The best fits. If `literal`, only a team's own name will do; with `guess`, a misspelling will."""
        readings = list(phrases(words))
        for phrase in readings:
            teams = self.lexicon.get(phrase.key)
            if literal:
                teams = tuple(each for each in teams if name_key(take_apart(each.name).senior) == phrase.key)
            elif len(words) == 1 and phrase.level is Level.A:
                teams = tuple(filter(is_full_member, teams))  # "inda" is India A, but "rana" is no team
            if teams:
                return [
                    SideCandidate(self.variant(each, phrase.level, phrase.women), phrase) for each in teams
                ]
        if literal or not guess or has_initial(words):
            return []
        return [each for phrase in readings[: len(words)] for each in self._guesses(phrase)]

    def _guesses(self, phrase: Phrase) -> Iterator[SideCandidate]:
        guesses = self.lexicon.guess(phrase.key)
        if len(phrase.key) >= _SHORTEST_PART:
            guesses |= {team: 1 for key, team in _full_members().items() if key.startswith(phrase.key)}
        # "Austrlia" is as near to Austria, but nobody means that.
        likely = {team: typos for team, typos in guesses.items() if is_full_member(team)} or guesses
        for team, typos in likely.items():
            yield SideCandidate(self.variant(team, phrase.level, phrase.women), phrase, typos)

    def variant(self, team: Team, level: Level | None, women: bool | None) -> Team:
        """That side's women's, A or under-19 team, under the feed's name for it if the feed has one."""
        name = take_apart(team.name)
        if women is None or senior_id(team) in _women_only():
            women = name.women
        wanted = name._replace(level=level or name.level, women=women)
        meant = team if wanted == name else wanted.team
        return self._seen.get(meant.id, meant)

    def spelling(self, team: Team) -> str:
        """Its abbreviation if that fits no other side, else its name."""
        name = take_apart(team.name)
        short = make_team(name.senior).short
        alone = [senior_id(each) for each in self.lexicon.get(name_key(short))] == [senior_id(team)]
        return (short + name.level.value[1] + "-W" * name.women) if alone else team.name


sides_among = lru_cache(maxsize=4)(Sides)


def meet(one: Team, other: Team) -> bool:
    """Whether the two play in the same league, or are both national sides."""
    circuit = _circuits().get(senior_id(one))
    return circuit is not None and circuit == _circuits().get(senior_id(other))


def is_full_member(team: Team) -> bool:
    return name_key(take_apart(team.name).senior) in _full_members()


def is_a_league(competition: Competition) -> bool:
    """Whether it is one of the directory's leagues of franchises."""
    return family_of(competition) in _circuits().values()


def is_only_in(teams: tuple[Team, ...], competitions: Sequence[Competition]) -> bool:
    """Whether they are franchises of one of those leagues, so that naming it narrows nothing."""
    return all(_circuits().get(senior_id(team)) in set(map(family_of, competitions)) for team in teams)


def is_well_known(team: Team) -> bool:
    return senior_id(team) in _circuits()


def prominence(team: Team) -> Prominence:
    if not (circuit := _circuits().get(senior_id(team))):
        return Prominence.OTHER
    if circuit == _NATIONS:
        return Prominence.FULL_MEMBER if is_full_member(team) else Prominence.ASSOCIATE
    return Prominence.IPL if circuit == "ipl" else Prominence.WELL_KNOWN


def full_members() -> list[Team]:
    return list(_full_members().values())


def _parts(name: str) -> list[str]:
    """Its first words and its last: "Chennai", "Chennai Super", "Super Kings", "Kings"."""
    words = name.split()
    runs = (run for cut in range(1, len(words)) for run in (words[:cut], words[cut:]))
    return [key for run in runs if len(key := name_key(" ".join(run))) >= _SHORTEST_PART]


def _active() -> list[well_known.Side]:
    return [each for each in well_known.sides() if each.circuit != well_known.DEFUNCT]


def _is_nation(side: well_known.Side) -> bool:
    return side.circuit in (well_known.FULL_MEMBERS, well_known.ASSOCIATES)


def _main_team(side: well_known.Side) -> Team:
    return make_team(side.name, women=side.women)


@cache
def _main_teams() -> dict[str, Team]:
    """By senior id, the team that a side's bare name means."""
    return {senior_id(_main_team(side)): _main_team(side) for side in _active()}


@cache
def _former_names() -> dict[str, tuple[str, ...]]:
    return {senior_id(_main_team(side)): (side.name, *side.was, *side.spelt) for side in well_known.sides()}


@cache
def _women_only() -> set[str]:
    return {senior_id(_main_team(side)) for side in _active() if side.women}


@cache
def _circuits() -> dict[str, str]:
    return {senior_id(_main_team(side)): _NATIONS if _is_nation(side) else side.circuit for side in _active()}


@cache
def _full_members() -> dict[str, Team]:
    return {
        name_key(each.name): _main_team(each) for each in _active() if each.circuit == well_known.FULL_MEMBERS
    }


@cache
def _directory() -> Lexicon[Team]:
    lexicon: Lexicon[Team] = Lexicon()
    # No part of a club's name is taken from a nation: "Indians" are India's players, and not Mumbai's.
    nations = {name_key(each) for side in _active() if _is_nation(side) for each in (side.name, *side.called)}
    for side in _active():
        team = _main_team(side)
        # A lesser side's short name is one typo from too many people's: Malik, Imran, Jamaal.
        for key in map(name_key, (side.name, *side.spelt, *side.was)):
            lexicon.add([key], team, guessable=side.circuit == well_known.FULL_MEMBERS or len(key) > 5)
        parts = [] if _is_nation(side) else [each for each in _parts(side.name) if each not in nations]
        for key in (*parts, *map(name_key, (side.short, *side.called))):
            lexicon.add([key], team, guessable=len(key) > 6 and not key.endswith("s"))
        lexicon.add(map(name_key, side.women_called), make_team(side.name, women=True), guessable=True)
        if side.second:
            lexicon.add([name_key(side.second)], make_team(side.second), guessable=True)
    for side in _active():
        lexicon.add(
            [key for key in map(name_key, side.was.values()) if not lexicon.get(key)], _main_team(side)
        )
    return lexicon
