"""`step`: from a match's state and a feed's update to its next state and the events between. No I/O."""

from msgspec.structs import replace

from core import listing
from core.context import MatchContext
from core.events import Change, Event
from core.ledger import Claims
from core.match import Closure, Delivery, Format, Phase, Score, Update
from core.rules import COURSE_RULES, PLAY_RULES, course, play
from core.scorecard import Innings, Scorecard, record_ball, record_score
from core.state import MatchState
from core.window import Window

# Balls trail the list by up to two minutes. After this many updates without one, the list's score is used.
PATIENCE = 18
# A reply that takes something back without moving on may be a stale one, until it has come this often.
CONFIRMATIONS = 3


def step(context: MatchContext, state: MatchState | None, update: Update) -> tuple[MatchState, list[Event]]:
    state = state or MatchState(update.fixture)
    after, events = _advance(context, state, update)
    in_doubt = (
        update.deliveries
        and after.window.last == state.window.last
        and state.doubts + 1 < CONFIRMATIONS
        and any(each.change is Change.RETRACT for each in events)
    )
    if in_doubt:
        after, events = _advance(context, state, replace(update, deliveries=()))
        # A result must wait too, since it ends the polling.
        return (
            (replace(state, doubts=state.doubts + 1), [])
            if after.finished
            else (
                replace(after, doubts=state.doubts + 1),
                events,
            )
        )
    return after, events


def _advance(context: MatchContext, state: MatchState, update: Update) -> tuple[MatchState, list[Event]]:
    shape = update.fixture.format
    claims = Claims(update.fixture.id, state.ledger)
    status, scores = listing.newest_listing(state, update)
    window = _play_balls(context, claims, shape, state.window, update.deliveries)
    if scores and window.card:
        current = listing.with_listed_terms(window.card[-1], scores)
        window = replace(window, card=(*window.card[:-1], current))

    trailing = listing.balls_trail(scores, window.card, shape)
    waited = min(state.waited + 1, PATIENCE) if trailing and window.last == state.window.last else 0
    by_score = not window.spans or waited == PATIENCE
    waiting = trailing and not by_score
    finished = status.phase is Phase.OVER and not waiting
    pause = listing.announced_pause(state.pause, status, waiting)
    after = MatchState(
        update.fixture,
        status,
        scores,
        update.toss or state.toss,
        update.lineups or state.lineups,
        update.cursor or state.cursor,
        _fill_in(context, claims, shape, state.card, window.card, scores, by_score),
        window,
        state.ledger,
        pause,
        state.pauses + (pause is not None and pause != state.pause),
        finished,
        waited,
    )
    moment = course.Course(context, claims, state, after)
    for rule in COURSE_RULES:
        rule(moment)
    ledger, events = claims.settle()
    if window.first != state.window.first:
        ledger = ledger.without_routine(window.first)
    return replace(after, ledger=ledger), events


def _play_balls(
    context: MatchContext, claims: Claims, shape: Format, window: Window, reply: tuple[Delivery, ...]
) -> Window:
    known = window.last
    window, balls = window.rewind(reply)
    if not balls:
        return window
    card = corrected = window.card
    cards = []
    for ball in balls:
        before = card[-1] if card and card[-1].number == ball.innings else Innings(ball.innings, ball.team)
        card = record_ball(card, ball, shape)
        cards.append(card)
        if card[-1] is not before:
            _apply(play.Play(context, claims, shape, card, before, card[-1], ball))
        if ball.sequence <= known:
            corrected = card
    if balls[0].sequence <= known or window.last < known:
        claims.reopen(window.last + 1, known, corrected[-1].score if corrected else None)
    return window.extended(balls, cards)


def _fill_in(
    context: MatchContext,
    claims: Claims,
    shape: Format,
    previous: Scorecard,
    bowled: Scorecard,
    scores: tuple[Score, ...],
    by_score: bool,
) -> Scorecard:
    """The card from the balls, with what only the list knows; if `by_score`, its play raises events too."""
    earlier = {each.number: each for each in previous}
    card = earlier | {each.number: each for each in bowled}
    current = bowled[-1].number if bowled else 0
    for score in scores:
        number = score.innings
        innings = card.get(number) or Innings(number, score.team)
        if number > current:
            innings = listing.with_listed_terms(innings, scores)
        passed = number < current
        if (by_score or passed) and (listing.is_ahead(score, innings, shape) or not innings.crease):
            before = earlier.get(number, innings) if not passed and number == current else innings
            before = before if before.at >= innings.at else innings
            innings = replace(before, target=innings.target, ball_limit=innings.ball_limit)
            if listing.is_ahead(score, innings, shape):
                innings = record_score(innings, score, shape)
                so_far = (*(card[each] for each in sorted(card) if each < number), innings)
                if not passed:
                    _apply(play.Play(context, claims, shape, so_far, before, innings, None))
        card[number] = listing.with_listed_closure(innings, score, shape)

    ordered = [card[each] for each in sorted(card)]
    latest = max((each.number for each in ordered if each.at), default=0)
    return tuple(
        replace(each, closure=Closure.COMPLETE) if each.number < latest and not each.closure else each
        for each in ordered
    )


def _apply(move: play.Play) -> None:
    for rule in PLAY_RULES:
        rule(move)
