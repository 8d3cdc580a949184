"""Rules for the course of a match: the toss, each innings' end and terms, breaks, and the result."""

from core.forecast import Forecast
from core.match import Batting, Bowling, Format, Pause, Score, Team, Toss
from core.rules.rule import Course, Fact
from core.scorecard import Innings, Scorecard, at_the_crease, innings_in, latest_begun, lead, match_lead

HOLD_UPS = frozenset({Pause.RAIN, Pause.WET_OUTFIELD, Pause.BAD_LIGHT, Pause.DELAY})


def _position(card: Scorecard) -> tuple[int, Score | None]:
    """Where play stands: its latest ball, and the score of the latest innings that has begun."""
    innings = latest_begun(card)
    return (innings.at, innings.score) if innings else (0, None)


class TossWon(Fact, frozen=True):
    kind = "toss"
    of_ball = False
    toss: Toss
    forecast: Forecast | None = None


def toss(course: Course) -> None:
    won, before = course.after.toss, course.before
    # A toss that the feed reveals once an over has gone is no longer news.
    if won and won != before.toss and not (before.card and before.card[0].overs):
        course.claims.claim(
            course.claims.key(0, TossWon), 0, TossWon(won, course.context.model.forecast(())), None
        )


class InningsEnd(Fact, frozen=True):
    kind = "innings_end"
    top_scorer: Batting | None = None
    top_bowler: Bowling | None = None
    chase: Score | None = None  # the next innings, if the feed has stated its target
    lead: int | None = None
    forecast: Forecast | None = None


def innings_ends(course: Course) -> None:
    before, card, claims = course.before.card, course.after.card, course.claims
    for index in range(max(len(before) - 2, 0), len(card)):
        innings = card[index]
        if index < len(before) and (innings is before[index] or _same_ending(innings, before[index])):
            continue
        so_far, key = card[: index + 1], claims.key(innings.number, InningsEnd)
        if not (innings.closure and _play_goes_on(so_far, course.shape)):
            if claims.standing(key):
                claims.withdraw(key, innings.at, innings.score)
            continue
        fact = InningsEnd(
            max(innings.batters.values(), key=lambda each: (each.runs, -each.balls), default=None),
            max(innings.bowlers.values(), key=lambda each: (each.wickets, -each.runs), default=None),
            next((each.score for each in card[index + 1 : index + 2] if each.target), None),
            match_lead(so_far, course.shape),
            course.context.model.forecast(so_far),
        )
        claims.claim(key, max(each.at for each in so_far), fact, innings.score)


def _same_ending(now: Innings, then: Innings) -> bool:
    return now.score == then.score if now.closure else not then.closure


def _play_goes_on(card: Scorecard, shape: Format) -> bool:
    """Whether more may follow the card's last innings. If not, the result tells of its end."""
    last = card[-1]
    if shape is Format.MULTI_DAY:
        return last.number < 3 or (last.number == 3 and lead(card) >= 0)
    return last.number % 2 == 1 or last.runs == last.target - 1


class Target(Fact, frozen=True):
    """The terms of the innings in the event's score: a target, a revised one, or fewer overs."""

    kind = "status"
    of_ball = False
    revised: bool


def terms(course: Course) -> None:
    if not course.after.card:
        return
    now, claims = course.after.card[-1], course.claims
    then = innings_in(course.before.card, now.number)
    target, ball_limit = (then.target, then.ball_limit) if then else (0, 0)
    cut = 0 < ball_limit != now.ball_limit and not course.shape.is_super_over(now.number)
    revised = cut or 0 < target != now.target
    if not revised and (target or not now.target):
        return
    ended = claims.standing(claims.key(now.number - 1, InningsEnd))
    if not revised and ended and isinstance(ended.fact, InningsEnd) and ended.fact.chase:
        return
    key = claims.key(now.number, Target, "terms", now.target, now.ball_limit, len(now.former_terms))
    if not claims.standing(key):
        at = max(now.terms_at - 1, _position(course.before.card)[0], ended.at if ended else 0)
        claims.claim(key, at, Target(revised), now.score)


class Paused(Fact, frozen=True):
    kind = "status"
    of_ball = False
    pause: Pause
    day: int = 0
    batters: tuple[Batting, ...] = ()
    lead: int | None = None
    forecast: Forecast | None = None


class Resumed(Fact, frozen=True):
    kind = "status"
    of_ball = False
    after: Pause
    day: int = 0


def breaks(course: Course) -> None:
    before, after, claims = course.before, course.after, course.claims
    if after.pauses > before.pauses and after.pause:
        at, score = _position(after.card)
        card = after.card
        interval = card and course.shape is Format.MULTI_DAY and after.pause not in HOLD_UPS
        fact = Paused(
            after.pause,
            after.status.day,
            at_the_crease(card[-1]) if card else (),
            match_lead(card, course.shape) if card else None,
            course.context.model.forecast(card) if interval else None,
        )
        claims.claim(claims.key(0, Paused, "pause", after.pauses), at, fact, score)
    elif before.pause and not after.pause and not after.finished:
        at, score = _position(before.card)
        # Play resumes after lunch and tea as a matter of course, and a delayed start has the start's alert.
        if score and not score.closure and (before.pause in HOLD_UPS or before.pause is Pause.STUMPS):
            key = claims.key(0, Resumed, "resume", after.pauses)
            claims.claim(key, at, Resumed(before.pause, after.status.day), score)


class Result(Fact, frozen=True):
    kind = "result"
    of_ball = False
    summary: str
    winner: Team | None
    scores: tuple[Score, ...]


def result(course: Course) -> None:
    after = course.after
    if not (after.finished or course.before.finished):
        return
    key, (at, score) = course.claims.key(0, Result), _position(after.card)
    told = course.claims.standing(key)
    if after.finished:
        scores = tuple(each.score for each in after.card if each.at)
        course.claims.claim(key, at, Result(after.status.summary, after.status.winner, scores), None)
    elif told:
        course.claims.withdraw(key, told.at, score)


RULES = (toss, innings_ends, terms, breaks, result)
