"""From one entry in ESPN's match list to a fixture, a status and scores."""

import re
from collections.abc import Iterator
from datetime import date, datetime

from msgspec.structs import replace

from core.cricket.match import Closure, Fixture, Format, Pause, Phase, Score, Status, Team, Update
from core.cricket.result import POSTPONED, Outcome, read_result
from core.errors import UnreadableReply
from core.feeds import labels
from core.feeds.decoding import balls_in, listed_team, plain, spelt_out, start_time
from core.feeds.espn import schema
from core.feeds.espn.formats import format_of, is_international
from core.feeds.espn.lineups import toss_in

_PHASES = {"pre": Phase.COMING, "in": Phase.LIVE, "post": Phase.OVER}
# For when the state cannot be read. A named break means that the match is live, too.
_DESCRIBED = {"scheduled": Phase.COMING, "live": Phase.LIVE, "result": Phase.OVER}
# The first that fits wins, so "Stumps (rain)" is stumps.
_PAUSES = {
    "stumps": Pause.STUMPS,
    "lunch": Pause.LUNCH,
    "tea": Pause.TEA,
    "dinner|supper": Pause.DINNER,
    "rain|drizzle": Pause.RAIN,
    "wet": Pause.WET_OUTFIELD,
    "bad light": Pause.BAD_LIGHT,
    "innings break": Pause.INNINGS_BREAK,
    "drinks|time.?out|review": Pause.DRINKS,
    "delayed": Pause.DELAY,
}
_CLOSURES = {each.value: each for each in Closure}
_LIMIT = re.compile(r"\([\d.]+/(\d{1,3}(?:\.\d)?) (ov|ball)")
_TARGET = re.compile(r"\btarget (\d{1,4})\b")
_REQUIRED = re.compile(r"\brequires? (\d{1,4}) runs?\b")
_PLAYER_OF_MATCH = "playerOfTheMatch"
_DRAWN = "4"  # a status's type
# The end of a description: "Oct 14 2026", "Jun 12-15 2026", "Oct 30-Nov 2 2026", "Dec 30 2026-Jan 3 2027".
_DATES = re.compile(r"\b([A-Z][a-z]{2}) (\d\d?)(?: \d{4})?(?: ?- ?(?:([A-Z][a-z]{2}) )?(\d\d?) \d{4})?$")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DAY = re.compile(r"\bDay (\d)\b")


def state_fault(event: schema.Event) -> str | None:
    """What is wrong with the match's state, if it is not one of those known."""
    state = _status_of(event).type.state
    return (
        None
        if state in _PHASES
        else f"events[].status.type.state is {plain(state)[:20]!r}, not pre, in or post"
    )


def _status_of(event: schema.Event) -> schema.Status:
    return event.competitions[0].status or event.status or schema.Status()


def read_entry(event: schema.Event, league: schema.League, season: schema.Season) -> Update:
    fixture, contest = _fixture(event, league, season), event.competitions[0]
    sides = list(zip(fixture.teams, contest.competitors, strict=True))
    status = _status(event, [team for team, each in sides if each.winner])
    lines = {score.innings: score for team, each in sides for score in _scores(team, each, fixture.format)}
    scores = tuple(lines[number] for number in sorted(lines))
    if status.phase is Phase.LIVE:
        scores = _with_coming_chase(scores, status.summary, fixture)
    return Update(fixture, status, scores, toss=toss_in(status.summary, fixture))


def _fixture(event: schema.Event, league: schema.League, season: schema.Season) -> Fixture:
    contest = event.competitions[0]
    grade, venue = contest.grade, contest.venue
    first, second = (each.team for each in contest.competitors)
    women = "women" in f"{grade.name} {grade.general_class_card} {first.title} {second.title}".lower()
    series_id, ground = str(event.league_id or league.id), plain(venue.full_name)
    title, series, start = plain(contest.description), plain(league.name), start_time(event.date)
    match_format = format_of(contest, league, series_id)
    return Fixture(
        id=str(event.id),
        teams=(
            listed_team(first.title, first.abbreviation, women=women),
            listed_team(second.title, second.abbreviation, women=women),
        ),
        format=match_format or Format.MULTI_DAY,
        format_known=match_format is not None,
        start=start,
        women=women,
        international=is_international(contest),
        title=title,
        series=series,
        series_id=series_id,
        venue=ground,
        city=plain(venue.address.city) or (ground.rpartition(", ")[2] if ", " in ground else ""),
        country=plain(venue.address.country),
        competition=labels.competition_in(series),
        season=labels.season_in(series) or str(event.season.year or season.year),
        stage=labels.stage_in(title),
        group=labels.group_in(title),
        number=labels.number_in(title),
        dates=_dates(plain(event.description), start),
    )


def _dates(description: str, start: datetime) -> tuple[date, ...]:
    """Only the description has the days at the ground: the start is in UTC, and `endDate` is padded."""
    if not (stated := _DATES.search(description)):
        return ()
    ends = (stated[1], int(stated[2])), (stated[3] or stated[1], int(stated[4] or stated[2]))
    near = (date.fromordinal(start.toordinal() + offset) for offset in range(-1, labels.MAX_DAYS + 1))
    by_label = {(_MONTHS[day.month - 1], day.day): day for day in near}
    first, last = (by_label.get(each) for each in ends)
    return labels.days_between(first, last) if first and last else ()


def _status(event: schema.Event, winners: list[Team]) -> Status:
    raw = _status_of(event)
    summary, description = plain(raw.summary), plain(raw.type.description)
    words = description.lower()
    pause = next((each for key, each in _PAUSES.items() if re.search(rf"\b({key})\b", words)), None)
    phase = _PHASES.get(raw.type.state) or _DESCRIBED.get(words) or (pause and Phase.LIVE)
    if not phase:
        raise UnreadableReply(state_fault(event))
    if POSTPONED.search(description) and not winners:  # in whichever state, and whatever the summary says
        return Status(Phase.OVER, summary if POSTPONED.search(summary) else description)
    if phase is Phase.OVER:
        summary, winner = spelt_out(summary or description), winners[0] if len(winners) == 1 else None
        otherwise = Outcome.DRAW if str(raw.type.id) == _DRAWN else Outcome.NO_RESULT
        result = read_result(summary, has_winner=winner is not None, otherwise=otherwise)
        awarded = (each.athlete.player() for each in raw.featured_athletes if each.name == _PLAYER_OF_MATCH)
        players = tuple(dict.fromkeys(filter(None, awarded)))
        return Status(phase, summary, winner=winner, result=result, players_of_match=players)
    if not pause and phase is Phase.LIVE and words not in ("", "live"):
        pause = Pause.DELAY
    day = _DAY.search(raw.session)
    return Status(phase, summary, pause, int(day[1]) if day else 0)


def _scores(team: Team, side: schema.Competitor, match_format: Format) -> Iterator[Score]:
    # The target and the overs limit stand only in the display text, which has a part for each innings.
    texts = iter(plain(side.score).split("&"))
    for line in side.linescores:
        if not (line.is_batting and (line.period or line.value)):
            continue
        text = next(texts, "")
        target, limit = _TARGET.search(text), _LIMIT.search(text)
        yield Score(
            innings=line.period or line.value,
            team=team,
            runs=line.runs,
            wickets=line.wickets,
            balls=_balls(line.overs, match_format),
            target=int(target[1]) if target else 0,
            ball_limit=_ball_limit(float(limit[1]), limit[2], match_format) if limit else 0,
            closure=_CLOSURES.get(line.description.lower()),
        )


def _balls(overs: float, match_format: Format) -> int:
    # The Hundred has twenty sets of five, so a larger figure can only be a count of balls.
    return (
        int(overs)
        if match_format is Format.HUNDRED and overs > 20
        else balls_in(overs, match_format.balls_per_over)
    )


def _ball_limit(count: float, unit: str, match_format: Format) -> int:
    return int(count) if unit == "ball" else _balls(count, match_format)


def _with_coming_chase(scores: tuple[Score, ...], summary: str, fixture: Fixture) -> tuple[Score, ...]:
    """Between innings, the target may stand only in "India require 248 runs"."""
    required = _REQUIRED.search(summary)
    done = [each for each in scores if each.closure]
    if not (required and done):
        return scores
    number = done[-1].innings + 1
    if not (number == 4 if fixture.format is Format.MULTI_DAY else number % 2 == 0):
        return scores
    chase = (
        scores[-1]
        if scores[-1].innings >= number
        else Score(innings=number, team=fixture.opponent(done[-1].team))
    )
    if chase.target or chase.balls or chase.runs:
        return scores
    return (*(each for each in scores if each is not chase), replace(chase, target=int(required[1])))
