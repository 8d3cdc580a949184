"""Topics: what a chat follows, as the text that is stored. A fixture belongs to several."""

import re
from functools import cache, lru_cache

from core.cricket.match import Fixture, Format, Team, Value
from core.identity import well_known
from core.identity.teams import GENDER, make_team, name_key, slug

IN_FORMAT = "/"
THRILLERS = "thrillers"  # the topic of close finishes and their results
TEST_CHAMPIONSHIP = "world-test-championship"
_SEASON = re.compile(r",?\s*\(?\b(?:19|20)\d\d(?:\s*[-/–]\s*\d\d(?:\d\d)?)?\b\)?")
_FILLER = re.compile(r"\b(?:ICC|the)\b", re.IGNORECASE)


class Competition(Value, frozen=True):
    """A tournament, league, trophy or tour, over all of its seasons."""

    id: str
    name: str  # a proper name, which need not say that it is the women's
    women: bool = False
    well_known: bool = False  # it is in the directory


# Fans speak of these together. It is no series of a feed's, so it cannot be followed.
ICC_EVENTS = Competition("icc-events", "ICC events")
_ICC_EVENTS = ("world-cup", "t20-world-cup", "champions-trophy", TEST_CHAMPIONSHIP)


def series_in(competition: Competition) -> tuple[str, ...]:
    """The ids of the series that it stands for."""
    if competition.id != ICC_EVENTS.id:
        return (competition.id,)
    return tuple(each + "-women" * competition.women for each in _ICC_EVENTS)


def match_topic(match_id: str) -> str:
    return f"match:{match_id}"


def team_topic(team: Team) -> str:
    return f"team:{team.id}"


def pair_topic(one: Team, other: Team) -> str:
    return "pair:" + "|".join(sorted((one.id, other.id)))


def series_topic(series: Competition) -> str:
    return f"series:{series.id}"


def in_format(topic: str, match_format: Format) -> str:
    """A team's or a pair's topic, for its matches in one format."""
    return f"{topic}{IN_FORMAT}{match_format}"


@lru_cache(maxsize=1024)
def topics_of(fixture: Fixture) -> tuple[str, ...]:
    """Every topic whose followers hear of this match, the narrowest first."""
    sides = (pair_topic(*fixture.teams), *map(team_topic, fixture.teams))
    series = filter(None, (competition_of(fixture), series_of(fixture), _test_league_of(fixture)))
    return (
        match_topic(fixture.id),
        *(in_format(each, fixture.format) for each in sides),
        *sides,
        *dict.fromkeys(map(series_topic, series)),
    )


def counts_for_thrillers(fixture: Fixture) -> bool:
    """Whether those who follow thrillers hear of it, should its finish be close."""
    return fixture.international or competition_of(fixture) is not None


def has_impact_players(fixture: Fixture) -> bool:
    competition = competition_of(fixture)
    contest = _contests().get(competition.id) if competition else None
    return bool(contest and contest.impact_players)


def _test_league_of(fixture: Fixture) -> Competition | None:
    """Feeds list the Test championship's matches as tours, so any Test between its sides counts."""
    league = _contests()[TEST_CHAMPIONSHIP]
    among = all(team.id in league.tests_among for team in fixture.teams)
    return edition(league, women=False) if among and fixture.format is Format.MULTI_DAY else None


def formats_of(competition: Competition) -> tuple[Format, ...]:
    """Those that it may be played in."""
    contest = _contests().get(competition.id.removesuffix("-women"))
    # The women's Ashes is played in all three.
    several = not (contest and contest.format) or (competition.women and rivals_for(competition))
    return (contest.format,) if contest and contest.format and not several else tuple(Format)


def rivals_for(competition: Competition) -> tuple[Team, ...]:
    """The two sides that play for a trophy; none for any other competition."""
    contest = _contests().get(competition.id.removesuffix("-women"))
    return tuple(
        make_team(each.title(), women=competition.women)
        for each in (contest.tests_between if contest else ())
    )


def competition_of(fixture: Fixture) -> Competition | None:
    """The well-known competition that the match is part of; None for a tour or a lesser event."""
    # Old rivals can also meet in the final of the Test championship, where their trophy is not at stake.
    if fixture.format is Format.MULTI_DAY and fixture.title.casefold() != "final":
        sides = frozenset(team.id.removesuffix("-women") for team in fixture.teams)
        if trophy := _trophies().get(sides):
            return edition(trophy, fixture.women)
    return _listed(fixture.series, fixture.women)


def series_of(fixture: Fixture) -> Competition | None:
    """The series as its source names it, less the season, be it well known or not."""
    return _listed(fixture.series, fixture.women) or _unlisted(fixture.series, fixture.women)


def edition(contest: well_known.Contest, women: bool) -> Competition:
    """The men's or the women's competition of that name."""
    if contest.women_of or not women:
        return Competition(contest.id, contest.name, women=bool(contest.women_of), well_known=True)
    if own := next((each for each in well_known.contests() if each.women_of == contest.id), None):
        return Competition(own.id, own.name, women=True, well_known=True)
    return Competition(f"{contest.id}-women", contest.name, women=True, well_known=True)


def series_key(name: str) -> str:
    """What the names of one competition share from year to year, for men and women alike."""
    return name_key(_bare_name(name))


def _bare_name(name: str) -> str:
    return _FILLER.sub("", GENDER.sub("", _SEASON.sub("", name)))


@lru_cache(maxsize=4096)
def _listed(series: str, women: bool) -> Competition | None:
    return _by_name().get((series_key(series), women))


@lru_cache(maxsize=4096)
def _unlisted(series: str, women: bool) -> Competition | None:
    if not (words := slug(_bare_name(series))):
        return None
    return Competition(words + "-women" * women, _SEASON.sub("", series).strip(), women=women)


@cache
def _by_name() -> dict[tuple[str, bool], Competition]:
    return {
        (series_key(name), women): edition(contest, women)
        for contest in well_known.contests()
        for name in (contest.name, *contest.spelt)
        for women in ((True,) if contest.women_of else (False, True))
    }


@cache
def _trophies() -> dict[frozenset[str], well_known.Contest]:
    return {frozenset(each.tests_between): each for each in well_known.contests() if each.tests_between}


@cache
def _contests() -> dict[str, well_known.Contest]:
    return {each.id: each for each in well_known.contests()}
