"""The scorecard, and how a ball or a bare score moves it on."""

from msgspec.structs import replace

from core.cricket.match import (
    NOT_OUT,
    Batting,
    Bowling,
    Closure,
    Delivery,
    Dismissal,
    Format,
    Player,
    Score,
    Stated,
    Team,
    Value,
    sequence_of,
)
from core.cricket.time_of_play import TimeOfPlay, time_of_ball

_UNSTATED = Stated()


class Fall(Value, frozen=True):
    """The fall of a wicket. It has no dismissal when only the total showed it."""

    runs: int
    balls: int
    dismissal: Dismissal | None = None


class Innings(Value, frozen=True, kw_only=True):
    """One innings of the scorecard: its total, batters, bowlers and fall of wickets."""

    number: int
    team: Team
    runs: int = 0
    balls: int = 0
    target: int = 0
    ball_limit: int = 0
    falls: tuple[Fall, ...] = ()
    batters: dict[str, Batting] = {}  # noqa: RUF012 - by player id, in batting order
    bowlers: dict[str, Bowling] = {}  # noqa: RUF012
    crease: tuple[str, ...] = ()  # who is in, the last striker first; empty when only the score is known
    bowler: str = ""  # of the latest ball; empty when the score is the list's
    streaks: dict[str, int] = {}  # noqa: RUF012 - wickets from each bowler's latest consecutive balls
    overs: tuple[int, ...] = ()  # the total at the end of each over
    closure: Closure | None = None
    at: int = 0  # the sequence number of the latest ball
    former_terms: tuple[tuple[int, int], ...] = ()  # targets and ball limits since revised
    terms_at: int = 0  # the ball at which the target or the ball limit last changed
    time: TimeOfPlay | None = None  # in a multi-day match whose feed gives it

    @property
    def wickets(self) -> int:
        return len(self.falls)

    @property
    def score(self) -> Score:
        return Score(
            innings=self.number,
            team=self.team,
            runs=self.runs,
            wickets=len(self.falls),
            balls=self.balls,
            target=self.target,
            ball_limit=self.ball_limit,
            closure=self.closure,
        )

    def dismissal_of(self, player: str) -> Dismissal | None:
        return next(
            (f.dismissal for f in self.falls if f.dismissal and f.dismissal.player.id == player), None
        )


Scorecard = tuple[Innings, ...]


def innings_in(card: Scorecard, number: int) -> Innings | None:
    for innings in reversed(card):
        if innings.number == number:
            return innings
    return None


def latest_begun(card: Scorecard) -> Innings | None:
    for innings in reversed(card):
        if innings.at:
            return innings
    return None


def lead(card: Scorecard) -> int:
    """By how many runs the side batting last leads over the whole match; negative if it trails."""
    batting = card[-1].team.id
    return sum(each.runs if each.team.id == batting else -each.runs for each in card)


def match_lead(card: Scorecard, match_format: Format) -> int | None:
    """The lead, from the second innings of a multi-day match, if every earlier innings is on the card."""
    return lead(card) if match_format is Format.MULTI_DAY and 1 < card[-1].number == len(card) else None


def balls_bowled(card: Scorecard) -> int:
    """The legal balls of the whole match so far."""
    return sum(each.balls for each in card)


def time_of(card: Scorecard) -> TimeOfPlay | None:
    return next((each.time for each in reversed(card) if each.time), None)


def at_time(card: Scorecard, time: TimeOfPlay | None) -> Scorecard:
    """The card as it stands at that time of play."""
    return (*card[:-1], replace(card[-1], time=time)) if time and card and card[-1].time != time else card


def at_the_crease(innings: Innings) -> tuple[Batting, ...]:
    return tuple(innings.batters[each] for each in innings.crease)


def record_ball(card: Scorecard, ball: Delivery, match_format: Format) -> Scorecard:
    """The card after one more delivery; the same card if the delivery only repeats an earlier one."""
    if not card or card[-1].number != ball.innings:
        # A hat-trick can span a side's two innings.
        streaks = next((each.streaks for each in reversed(card) if each.team.id == ball.team.id), {})
        card = (*card, Innings(number=ball.innings, team=ball.team, streaks=streaks))
    innings = card[-1]
    if ball.balls < innings.balls or (ball.dismissals and _is_repeat(innings, ball)):
        return card
    target, ball_limit = ball.target or innings.target, ball.ball_limit or innings.ball_limit
    if target != innings.target or ball_limit != innings.ball_limit:
        innings = replace(innings, target=target, ball_limit=ball_limit, terms_at=ball.sequence)

    stated = ball.stated or _UNSTATED
    runs = innings.runs + ball.runs if stated.runs is None else stated.runs
    striker, partner, bowler = ball.batter, ball.non_striker, ball.bowler
    crease: tuple[str, ...] = (striker.id, partner.id) if partner else (striker.id,)
    if stated.wickets is not None and stated.wickets < len(innings.falls):
        innings = _with_reprieves(innings, crease)
    falls, streaks = innings.falls, innings.streaks
    batters = _batters_after(innings, ball, stated)
    taken = 0
    if ball.dismissals or (stated.wickets is not None and stated.wickets != len(falls)):
        falls = _falls_after(falls, ball, runs, stated.wickets)
        gone = {each.player.id: each.player for each in ball.dismissals}
        crease = tuple(each for each in crease if each not in gone)
        batters |= {key: Batting(player=player) for key, player in gone.items() if key not in batters}
        taken = sum(each.bowler is not None for each in ball.dismissals)
    if taken or bowler.id in streaks:
        streaks = {key: count for key, count in streaks.items() if key != bowler.id}
        if taken:
            streaks[bowler.id] = innings.streaks.get(bowler.id, 0) + 1
    bowling = _bowling_after(innings, ball, stated, falls if taken or stated.bowler else None)

    after = Innings(
        number=innings.number,
        team=innings.team,
        runs=runs,
        balls=ball.balls,
        target=innings.target,
        ball_limit=innings.ball_limit,
        falls=falls,
        batters=batters,
        bowlers={**innings.bowlers, bowler.id: bowling},
        crease=crease,
        bowler=bowler.id,
        streaks=streaks,
        overs=_overs_after(innings, runs, ball.balls, match_format),
        closure=_closure(innings, runs, len(falls), ball.balls, match_format),
        at=ball.sequence,
        former_terms=innings.former_terms,
        terms_at=innings.terms_at,
        time=time_of_ball(time_of(card), ball, balls_bowled(card)) if ball.day else innings.time,
    )
    return (*card[:-1], after)


def record_score(innings: Innings, score: Score, match_format: Format) -> Innings:
    """The innings as a bare score leaves it, when there are no balls to go by."""
    unseen = (Fall(score.runs, score.balls),) * (score.wickets - innings.wickets)
    return replace(
        innings,
        runs=score.runs,
        balls=max(score.balls, innings.balls),  # lists count The Hundred's in no settled way
        falls=innings.falls[: score.wickets] + unseen,
        crease=(),
        bowler="",
        overs=_overs_after(innings, score.runs, score.balls, match_format),
        closure=score.closure or _closure(innings, score.runs, score.wickets, score.balls, match_format),
        at=max(innings.at, sequence_of(score.innings, *divmod(score.balls, match_format.balls_per_over))),
    )


def _is_repeat(innings: Innings, ball: Delivery) -> bool:
    return all(innings.dismissal_of(each.player.id) for each in ball.dismissals)


def _batters_after(innings: Innings, ball: Delivery, stated: Stated) -> dict[str, Batting]:
    batters = innings.batters.copy()
    before = batters.get(ball.batter.id) or Batting(player=ball.batter)
    batters[ball.batter.id] = stated.batter or Batting(
        player=ball.batter,
        runs=before.runs + ball.bat_runs,
        balls=before.balls + (not ball.wides),
        fours=before.fours + (ball.boundary and ball.bat_runs == 4),
        sixes=before.sixes + (ball.boundary and ball.bat_runs == 6),
    )
    # The non-striker's stated figures can be stale, so they serve only when there are no others.
    if ball.non_striker and ball.non_striker.id not in batters:
        batters[ball.non_striker.id] = stated.non_striker or Batting(player=ball.non_striker)
    return batters


def _bowling_after(
    innings: Innings, ball: Delivery, stated: Stated, falls: tuple[Fall, ...] | None
) -> Bowling:
    before = innings.bowlers.get(ball.bowler.id) or Bowling(player=ball.bowler)
    wickets = before.wickets if falls is None else _credited(falls, ball.bowler)
    if stated.bowler:
        return replace(stated.bowler, wickets=max(wickets, stated.bowler.wickets))
    conceded = ball.bat_runs + ball.wides + ball.no_balls
    return Bowling(
        player=ball.bowler, balls=before.balls + ball.legal, runs=before.runs + conceded, wickets=wickets
    )


def _credited(falls: tuple[Fall, ...], bowler: Player) -> int:
    return sum(1 for f in falls if f.dismissal and f.dismissal.bowler and f.dismissal.bowler.id == bowler.id)


def _with_reprieves(innings: Innings, crease: tuple[str, ...]) -> Innings:
    """Fewer are down than the card shows: a batter who is still in was reprieved."""
    for fall in innings.falls:
        if not (fall.dismissal and fall.dismissal.player.id in crease):
            continue
        innings = replace(innings, falls=tuple(each for each in innings.falls if each is not fall))
        if bowler := fall.dismissal.bowler:
            figures = replace(innings.bowlers[bowler.id], wickets=_credited(innings.falls, bowler))
            streaks = {key: count for key, count in innings.streaks.items() if key != bowler.id}
            innings = replace(innings, bowlers={**innings.bowlers, bowler.id: figures}, streaks=streaks)
    return innings


def _falls_after(falls: tuple[Fall, ...], ball: Delivery, runs: int, stated: int | None) -> tuple[Fall, ...]:
    new = tuple(Fall(runs, ball.balls, each) for each in ball.dismissals if each.kind not in NOT_OUT)
    if stated is None:
        return falls + new
    while falls and not falls[-1].dismissal and stated < len(falls) + len(new):
        falls = falls[:-1]  # the total moved first; this ball names the batter, or takes the wicket back
    return falls + (Fall(runs, ball.balls),) * (stated - len(falls) - len(new)) + new


def _overs_after(innings: Innings, runs: int, balls: int, match_format: Format) -> tuple[int, ...]:
    ended = balls // match_format.balls_per_over - len(innings.overs)
    return innings.overs + (runs,) * ended if ended > 0 else innings.overs


def _closure(innings: Innings, runs: int, wickets: int, balls: int, match_format: Format) -> Closure | None:
    if 0 < innings.target <= runs:
        return Closure.TARGET_REACHED
    if wickets >= 10:
        return Closure.ALL_OUT
    if 0 < innings.ball_limit <= balls:
        return Closure.COMPLETE
    if (
        innings.number > 2
        and match_format.ball_limit
        and (wickets >= 2 or balls >= match_format.balls_per_over)
    ):
        return Closure.COMPLETE
    return None
