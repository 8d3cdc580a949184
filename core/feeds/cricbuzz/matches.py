"""From Cricbuzz's lists, and the head of its commentary, to fixtures, statuses and scores."""

import logging
import re
from collections.abc import Iterable
from datetime import date, datetime

import msgspec
from msgspec.structs import replace

from core.cricket.match import Closure, Fixture, Format, Pause, Phase, Score, Status, Team, Toss, Update
from core.errors import FeedError
from core.feeds import labels
from core.feeds.cricbuzz import schema
from core.feeds.decoding import balls_in, listed_team, plain, side_named, spelt_out, start_time

log = logging.getLogger(__name__)

ID_PREFIX = "cb"

_FORMATS = {"T20": Format.T20, "HUN": Format.HUNDRED, "ODI": Format.ONE_DAY, "TEST": Format.MULTI_DAY}
_PHASES = {"upcoming": Phase.COMING, "preview": Phase.COMING, "complete": Phase.OVER, "abandon": Phase.OVER}
_IN_PLAY = ("in progress", "toss")
_PAUSES = {
    "stumps": Pause.STUMPS,
    "lunch": Pause.LUNCH,
    "tea": Pause.TEA,
    "dinner": Pause.DINNER,
    "innings break": Pause.INNINGS_BREAK,
    "drinks?|time.?out": Pause.DRINKS,
    "wet": Pause.WET_OUTFIELD,
    "rain": Pause.RAIN,
    "light": Pause.BAD_LIGHT,
}
_TOSS = re.compile(r"(.+?) opt to (bat|bowl)")
_WINNER = re.compile(r"([^(]+?) won (?:by|the(?! toss))\b")
_NEED = re.compile(r"\bneed (\d{1,4}) runs?(?: in (\d{1,3}) balls?)?")
_SHORTENED = re.compile(r"\b(\d{1,2}) overs game\b")
_DAY = re.compile(r"\bDay (\d)\b")
_TOUR = re.compile(r"\btour of\b|\bICC\b|\b(ODI|T20I|Test)\b")


def read_matches(body: bytes) -> list[Update]:
    lists = schema.decode(body, schema.Lists)
    if lists.type_matches is None and lists.message:
        raise FeedError("Cricbuzz's reply holds no match list")
    matches, problem = [], None
    for group in lists.type_matches or ():
        for raw in (each for slot in group.series_matches for each in slot.series_ad_wrapper.matches):
            try:
                matches.append(_listed(schema.convert(raw, schema.Listed), group.match_type))
            except (msgspec.ValidationError, ValueError, OverflowError) as error:
                log.debug("A listed match is left out: %s", error)
                problem = error
    if problem and not matches:
        raise FeedError(f"Cricbuzz's reply cannot be read ({problem})")
    return [each for each in matches if each.fixture.teams[0].id != each.fixture.teams[1].id]


def read_head(page: schema.Page, fixture: Fixture) -> Update | None:
    """What the commentary's newest page says of the match as a whole, which is more than a list does."""
    header, miniscore = page.match_headers, page.miniscore
    named = {
        each.team_id: side_named(fixture, plain(each.team_name)) for each in (header.team1, header.team2)
    }
    sides = {number: team for number, team in named.items() if team}
    if not (header.state and len(sides) == 2):
        return None
    status = _status(header.state, header.status, fixture, sides.get(header.winning_team_id))
    lines = ((sides.get(each.bat_team_id), each) for each in miniscore.innings_scores.innings_score)
    scores = _scores(
        lines, status, fixture, (miniscore.innings_id, header.revised_target or miniscore.target)
    )
    winner, choice = sides.get(header.toss_results.toss_winner_id), header.toss_results.decision.lower()
    return Update(fixture, status, scores, toss=Toss(winner, choice == "batting") if winner else None)


def progress_of(listed: Update) -> tuple[bool, tuple[int, int], bool]:
    """How far the match has gone by that account, to tell the later of two."""
    play = max(((each.innings, each.balls) for each in listed.scores if each.balls), default=(0, 0))
    return listed.status.phase is Phase.OVER, play, listed.status.phase is Phase.LIVE


def _listed(listed: schema.Listed, group: str) -> Update:
    info, score = listed.match_info, listed.match_score
    fixture = _fixture(info, group)
    status = _status(info.state, info.status, fixture, None)
    sides = zip(fixture.teams, (score.team1_score, score.team2_score), strict=True)
    scores = _scores(((team, each) for team, lines in sides for each in lines.values()), status, fixture)
    chose = _TOSS.match(status.summary)
    winner = chose and side_named(fixture, chose[1])
    return Update(fixture, status, scores, toss=Toss(winner, chose[2] == "bat") if chose and winner else None)


def _fixture(info: schema.Info, group: str) -> Fixture:
    names = [plain(each.team_name) for each in (info.team1, info.team2)]
    if info.match_format.upper() not in _FORMATS:
        raise ValueError(f"match {info.match_id} has no known format")
    women = group == "Women" or any(each.endswith("Women") for each in names)
    title, series, city = plain(info.match_desc), plain(info.series_name), plain(info.venue_info.city)
    official = group == "International" or (group == "Women" and bool(_TOUR.search(f"{title} {series}")))
    return Fixture(
        id=f"{ID_PREFIX}{info.match_id}",
        teams=(
            listed_team(names[0], info.team1.team_s_name, women=women),
            listed_team(names[1], info.team2.team_s_name, women=women),
        ),
        format=_FORMATS[info.match_format.upper()],
        start=start_time(str(info.start_date)),
        women=women,
        international=official and not re.search("warm-up|practice|unofficial", title, re.IGNORECASE),
        title=title,
        series=series,
        series_id=str(info.series_id),
        venue=", ".join(filter(None, (plain(info.venue_info.ground), city))),
        city=city,
        competition=labels.competition_in(series),
        season=labels.season_in(series),
        stage=labels.stage_in(title),
        group=labels.group_in(title),
        number=labels.number_in(title),
        dates=_dates(info),
    )


def _dates(info: schema.Info) -> tuple[date, ...]:
    try:
        zone = datetime.strptime(info.venue_info.timezone, "%z").tzinfo
        first = start_time(str(info.start_date)).astimezone(zone).date()
        if _FORMATS[info.match_format.upper()] is not Format.MULTI_DAY:
            return (first,)  # a night match's stated end can be past midnight
        return labels.days_between(first, start_time(str(info.end_date)).astimezone(zone).date())
    except ValueError:
        return ()


def _status(state: str, text: str, fixture: Fixture, winner: Team | None) -> Status:
    state, summary = state.lower(), plain(text)
    phase = _PHASES.get(state, Phase.LIVE)
    if phase is Phase.OVER:
        winner = winner or _winner_in(summary, fixture)
        return Status(phase, spelt_out(summary) or "No result", winner=winner)
    day = _DAY.search(summary)
    pause = None
    if phase is Phase.LIVE and state not in _IN_PLAY:
        pause = _pause_in(state) or _pause_in(summary.lower()) or Pause.DELAY
    return Status(phase, summary, pause, int(day[1]) if day else 0)


def _winner_in(summary: str, fixture: Fixture) -> Team | None:
    if not (won := _WINNER.search(summary)):
        return None
    sponsored = (each for each in fixture.teams if won[1].endswith(each.name))
    return side_named(fixture, won[1]) or next(sponsored, None)


def _pause_in(words: str) -> Pause | None:
    return next((each for key, each in _PAUSES.items() if re.search(rf"\b({key})\b", words)), None)


def _scores(
    lines: Iterable[tuple[Team | None, schema.Line]],
    status: Status,
    fixture: Fixture,
    target: tuple[int, int] = (0, 0),
) -> tuple[Score, ...]:
    """`target` is an innings' number and the target stated in it."""
    known = {line.innings_id: (team, line) for team, line in lines if team and line.innings_id}
    scores = []
    for number, (team, line) in sorted(known.items()):
        chasing = target[1] if target[0] == number and _is_chase(number, fixture.format) else 0
        score = Score(
            innings=number,
            team=team,
            runs=line.runs,
            wickets=line.wickets,
            balls=_balls(line, fixture.format),
            target=chasing,
        )
        begun = bool(score.balls or score.runs)
        ended = number < max(known) or (begun and status.pause is Pause.INNINGS_BREAK)
        scores.append(replace(score, closure=_closure(score, line, ended)))
    return _with_terms(scores, status, fixture) if scores and status.phase is Phase.LIVE else tuple(scores)


def _is_chase(innings: int, match_format: Format) -> bool:
    return innings == 4 if match_format is Format.MULTI_DAY else innings % 2 == 0


def _balls(line: schema.Line, match_format: Format) -> int:
    if line.balls is not None:
        return line.balls
    return int(line.overs) if match_format is Format.HUNDRED else balls_in(line.overs)


def _closure(score: Score, line: schema.Line, ended: bool) -> Closure | None:
    if 0 < score.target <= score.runs:
        return Closure.TARGET_REACHED
    if score.wickets >= 10:
        return Closure.ALL_OUT
    if line.is_declared:
        return Closure.DECLARED
    return Closure.COMPLETE if ended else None


def _with_terms(scores: list[Score], status: Status, fixture: Fixture) -> tuple[Score, ...]:
    """An innings' length stands only in the status text, as does the target until the chase begins."""
    last, match_format = scores[-1], fixture.format
    if last.innings == 1 and (overs := _SHORTENED.search(status.summary)):
        scores[-1] = replace(last, ball_limit=int(overs[1]) * match_format.balls_per_over)
    if not (need := _NEED.search(status.summary)):
        return tuple(scores)
    if last.closure and _is_chase(last.innings + 1, match_format):
        scores.append(last := Score(innings=last.innings + 1, team=fixture.opponent(last.team)))
    if not _is_chase(last.innings, match_format):
        return tuple(scores)
    target = last.target or (0 if last.balls or last.runs else int(need[1]))
    limit = last.balls + int(need[2]) if need[2] else 0
    # The text can be a ball apart from the score, which must not pass for a change of terms.
    in_step = target - last.runs == int(need[1]) and limit % match_format.balls_per_over == 0
    return (*scores[:-1], replace(last, target=target, ball_limit=limit if in_step else 0))
