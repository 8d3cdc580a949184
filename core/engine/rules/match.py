"""Rules for the course of a match: the toss, each innings' end and terms, breaks, and the result."""

from itertools import chain, count

from msgspec.structs import replace

from core.cricket.forecast import Forecast
from core.cricket.match import Format, Pause, Phase, Score
from core.cricket.performances import FIRST_BALL, DayOfPlay, best_performers, day_of_play
from core.cricket.scorecard import (
    DayStart,
    Innings,
    Scorecard,
    at_the_crease,
    at_time,
    innings_in,
    latest_begun,
    lead,
    match_lead,
    named_sides,
    names_of,
    time_of,
)
from core.engine.facts.match import (
    InningsEnd,
    InningsTerms,
    Paused,
    Postponed,
    Rescheduled,
    Result,
    Resumed,
    TossWon,
)
from core.engine.rules.rule import MatchChange
from core.engine.state import MatchState
from core.engine.swings import turning_point

HOLD_UPS = frozenset({Pause.RAIN, Pause.WET_OUTFIELD, Pause.BAD_LIGHT, Pause.DELAY})


def _position(card: Scorecard) -> tuple[int, Score | None]:
    """Where play stands: its latest ball, and the score of the latest innings that has begun."""
    innings = latest_begun(card)
    return (innings.at, innings.score) if innings else (0, None)


def toss(change: MatchChange) -> None:
    before, after, claims = change.before, change.after, change.claims
    won = after.toss
    if not won or (won == before.toss and after.lineups == before.lineups):
        return
    key, sides = claims.key(0, TossWon), names_of(named_sides(after.lineups))
    # A toss that the feed reveals once an over has gone is no longer news.
    if won != before.toss and not (before.card and before.card[0].overs):
        claims.claim(key, 0, TossWon(won, change.context.model.forecast(()), sides), None)
    elif (told := claims.standing(key)) and isinstance(told.fact, TossWon):
        # The sides can come after the toss. Once play is on, a change in them is only a substitute.
        sides = sides | told.fact.sides if before.card else told.fact.sides | sides
        claims.claim(key, 0, replace(told.fact, sides=sides), None)


def innings_ends(change: MatchChange) -> None:
    before, card, claims = change.before.card, change.after.card, change.claims
    for index in range(max(len(before) - 2, 0), len(card)):
        innings = card[index]
        if index < len(before) and (innings is before[index] or _same_ending(innings, before[index])):
            continue
        so_far, key = card[: index + 1], claims.key(innings.number, InningsEnd)
        if not (innings.closure and _play_goes_on(so_far, change.match_format)):
            if claims.standing(key):
                claims.withdraw(key, innings.at, innings.score)
            continue
        top_scorer = max(innings.batters.values(), key=lambda each: (each.runs, -each.balls), default=None)
        fact = InningsEnd(
            top_scorer,
            max(innings.bowlers.values(), key=lambda each: (each.wickets, -each.runs), default=None),
            next((each.score for each in card[index + 1 : index + 2] if each.target), None),
            match_lead(so_far, change.match_format),
            _at_the_break(change, so_far, card[index + 1 : index + 2]),
            top_scorer_not_out=top_scorer is not None and innings.is_not_out(top_scorer.player.id),
        )
        claims.claim(key, max(each.at for each in so_far), fact, innings.score)


def _at_the_break(change: MatchChange, so_far: Scorecard, coming: Scorecard) -> Forecast | None:
    """For the side that has batted. After rain, only the feed's terms say what the chase will be."""
    model = change.context.model
    forecast = model.forecast(so_far)
    if not (forecast and len(so_far) == 1 and coming and coming[0].target):
        return forecast
    (chase,) = coming
    start = Innings(number=chase.number, team=chase.team, target=chase.target, ball_limit=chase.ball_limit)
    theirs = model.forecast((*so_far, start))
    return replace(forecast, win=1 - theirs.win, why=()) if theirs else forecast


def _same_ending(now: Innings, then: Innings) -> bool:
    return now.score == then.score if now.closure else not then.closure


def _play_goes_on(card: Scorecard, match_format: Format) -> bool:
    """Whether more may follow the card's last innings. If not, the result tells of its end."""
    last = card[-1]
    if match_format is Format.MULTI_DAY:
        return last.number < 3 or (last.number == 3 and lead(card) >= 0)
    return last.number % 2 == 1 or last.runs == last.target - 1


def terms(change: MatchChange) -> None:
    if not change.after.card:
        return
    now, claims = change.after.card[-1], change.claims
    then = innings_in(change.before.card, now.number)
    target, ball_limit = (then.target, then.ball_limit) if then else (0, 0)
    cut = 0 < ball_limit != now.ball_limit and not change.match_format.is_super_over(now.number)
    revised = cut or 0 < target != now.target
    if not revised and (target or not now.target):
        return
    ended = claims.standing(claims.key(now.number - 1, InningsEnd))
    if not revised and ended and isinstance(ended.fact, InningsEnd) and ended.fact.chase:
        return
    key = claims.key(now.number, InningsTerms, "terms", now.target, now.ball_limit, len(now.former_terms))
    if not claims.standing(key):
        at = max(now.terms_at - 1, _position(change.before.card)[0], ended.at if ended else 0)
        claims.claim(key, at, InningsTerms(revised), now.score)


def breaks(change: MatchChange) -> None:
    before, after, claims = change.before, change.after, change.claims
    if after.pauses > before.pauses and after.pause:
        at, score = _position(after.card)
        card = after.card
        interval = card and change.match_format is Format.MULTI_DAY and after.pause not in HOLD_UPS
        # The chances are told beside `score`, so they are for its side, not for one that has yet to bat.
        begun = tuple(each for each in card if score and each.number <= score.innings)
        fact = Paused(
            after.pause,
            after.status.day,
            at_the_crease(card[-1]) if card else (),
            match_lead(card, change.match_format) if card else None,
            change.context.model.forecast(at_time(begun, time_of(card))) if interval else None,
            _today(change) if after.pause is Pause.STUMPS else None,
        )
        claims.claim(claims.key(0, Paused, "pause", after.pauses), at, fact, score)
    elif before.pause and not after.pause and not after.finished:
        at, score = _position(before.card)
        # Play resumes after lunch and tea as a matter of course, and a delayed start has the start's alert.
        if score and not score.closure and (before.pause in HOLD_UPS or before.pause is Pause.STUMPS):
            key = claims.key(0, Resumed, "resume", after.pauses)
            claims.claim(key, at, Resumed(before.pause, after.status.day), score)


def _today(change: MatchChange) -> DayOfPlay | None:
    after = change.after
    start = _day_start(after, after.status.day) if change.match_format is Format.MULTI_DAY else None
    return day_of_play(after.fixture, after.card, start) if start else None


def _day_start(state: MatchState, day: int) -> DayStart | None:
    """From the balls if they state their day, or else from the score at the last stumps."""
    if day == 1:
        return FIRST_BALL
    stated = (start for innings in state.card for start in innings.day_starts if start.day == day)
    overnight = (
        DayStart.at(day, each.score) if each.score else FIRST_BALL
        for each in reversed(list(state.ledger.standing()))
        if isinstance(each.fact, Paused) and each.fact.pause is Pause.STUMPS and 0 < each.fact.day == day - 1
    )
    return next(chain(stated, overnight), None)


def postponements(change: MatchChange) -> None:
    before, after, claims = change.before, change.after, change.claims
    if before.postponed == after.postponed or (after.finished and not after.postponed):
        return
    start = after.fixture.start if after.status.phase is Phase.COMING else None
    fact, name = (Postponed(), "postponed") if after.postponed else (Rescheduled(start), "rescheduled")
    keys = (claims.key(0, type(fact), name, number) for number in count(1))
    claims.claim(next(key for key in keys if not claims.standing(key)), 0, fact, None)


def result(change: MatchChange) -> None:
    after = change.after
    if not (after.finished or change.before.finished) or after.postponed:
        return
    key, (at, score) = change.claims.key(0, Result), _position(after.card)
    told = change.claims.standing(key)
    status = after.status
    if after.finished and status.result:
        scores = tuple(each.score for each in after.card if each.at)
        # A feed that drops the award from a later reply has not taken it back.
        awarded = told.fact.players_of_match if told and isinstance(told.fact, Result) else ()
        fact = Result(
            summary=status.summary,
            winner=status.winner,
            scores=scores,
            result=status.result,
            performers=best_performers(after.fixture, after.card),
            players_of_match=status.players_of_match or awarded,
            turning_point=turning_point(after, status.winner) if status.winner else None,
        )
        change.claims.claim(key, at, fact, None)
    elif told and not after.finished:
        change.claims.withdraw(key, told.at, score)


RULES = (postponements, toss, innings_ends, terms, breaks, result)
