"""`step`: from a match's state and a feed's update to its next state and the events between. No I/O."""

from msgspec.structs import replace

from core.cricket.match import Closure, Delivery, Format, Phase, Score, Update
from core.cricket.scorecard import Innings, Scorecard, at_time, balls_bowled, time_of
from core.cricket.scoring import record_ball
from core.cricket.time_of_play import time_of_status
from core.engine import listed_scores
from core.engine.chances import ChanceLog
from core.engine.context import MatchContext
from core.engine.events import Change, Event
from core.engine.facts.play import Wicket
from core.engine.ledger import Claims
from core.engine.rules import MATCH_RULES, PLAY_RULES
from core.engine.rules.play import unnamed
from core.engine.rules.rule import MatchChange, Play
from core.engine.state import MatchState
from core.engine.terms import on_current_terms, with_terms_from
from core.engine.window import Window

# Balls trail the list by up to two minutes. After this many updates without one, the list's score is used.
PATIENCE = 18
# A reply that retracts an event but has no new ball may only be stale. It must come this often.
CONFIRMATIONS = 3


def step(context: MatchContext, state: MatchState | None, update: Update) -> tuple[MatchState, list[Event]]:
    state = state or MatchState(fixture=update.fixture)
    after, events = _advance(context, state, update)
    in_doubt = (
        update.deliveries
        and after.window.last == state.window.last
        and state.doubts + 1 < CONFIRMATIONS
        and any(each.change is Change.RETRACT for each in events)
    )
    if not in_doubt:
        return after, events
    after, events = _advance(context, state, replace(update, deliveries=()))
    if after.finished:  # a result must wait too, since it ends the polling
        after, events = state, []
    return replace(after, doubts=state.doubts + 1), events


def _advance(context: MatchContext, state: MatchState, update: Update) -> tuple[MatchState, list[Event]]:
    match_format = update.fixture.format
    claims = Claims(update.fixture.id, state.ledger)
    chances = ChanceLog(state.chances)
    window = _play_balls(context, claims, chances, match_format, state, update.deliveries)
    status, listed = listed_scores.newest_listing(state, update, window.card)
    scores = listed_scores.without_absentees(listed, window.card)

    trailing = listed_scores.is_ahead_of_card(scores, window.card, match_format)
    waited = min(state.waited + 1, PATIENCE) if trailing and window.last == state.window.last else 0
    by_score = waited == PATIENCE or listed_scores.no_balls_to_wait_for(state, status, scores, window.card)
    card = _fill_in(context, claims, chances, state, window, scores, by_score)
    if match_format is Format.MULTI_DAY:
        timed_by_ball = window.latest and window.latest.day and window.latest != state.window.latest
        known = time_of(window.card if timed_by_ball else state.card)
        card = at_time(card, time_of_status(known, status, balls_bowled(card)))
    waiting = trailing and listed_scores.is_ahead_of_card(scores, card, match_format)
    pause = listed_scores.announced_pause(state.pause, status, waiting)
    new_break = pause != state.pause or (
        not waiting and listed_scores.is_later_break(claims, state, status, card)
    )
    after = MatchState(
        fixture=update.fixture,
        status=status,
        scores=listed,
        toss=update.toss or state.toss,
        lineups=update.lineups or state.lineups,
        cursor=update.cursor or state.cursor,
        card=card,
        window=window,
        ledger=state.ledger,
        pause=pause,
        pauses=state.pauses + (pause is not None and new_break),
        finished=status.phase is Phase.OVER and not waiting,
        waited=waited,
        chances=chances.chances,
    )
    change = MatchChange(context, claims, state, after)
    for rule in MATCH_RULES:
        rule(change)
    ledger, events = claims.settle()
    if update.ball_times:
        events = [replace(each, scored_at=update.ball_times.get(each.at, 0)) for each in events]
    if window.first != state.window.first:
        ledger = ledger.without_routine(window.first)
    return replace(after, ledger=ledger), events


def _play_balls(
    context: MatchContext,
    claims: Claims,
    chances: ChanceLog,
    match_format: Format,
    state: MatchState,
    reply: tuple[Delivery, ...],
) -> Window:
    known = state.window.last
    window, balls = state.window.rewind(reply)
    if not balls:
        return window
    chances.forget_from(window.last + 1)
    card = corrected = window.card
    cards, listed_time = [], time_of(state.card)
    for ball in balls:
        before = (
            card[-1]
            if card and card[-1].number == ball.innings
            else Innings(number=ball.innings, team=ball.team)
        )
        after = record_ball(card, on_current_terms(ball, state.card), match_format)
        if after is not card:
            timed = at_time(after, listed_time) if listed_time and not ball.day else after
            _apply(Play(context, claims, chances, match_format, timed, before, timed[-1], ball))
        cards.append(card := after)
        if ball.sequence <= known:
            corrected = card
    if balls[0].sequence <= known or window.last < known:
        claims.reopen(window.last + 1, known, corrected[-1].score if corrected else None)
    return window.extended(balls, cards)


def _fill_in(
    context: MatchContext,
    claims: Claims,
    chances: ChanceLog,
    state: MatchState,
    window: Window,
    scores: tuple[Score, ...],
    by_score: bool,
) -> Scorecard:
    """The card from the balls, with what only the list knows; if `by_score`, its play raises events too."""
    match_format, latest = state.fixture.format, window.latest
    current = latest.innings if latest else 0
    settled = _settled(state, window, scores)
    card = list(state.card[:settled])
    earlier = {each.number: each for each in state.card[settled:]}
    bowled = {each.number: each for each in window.card[settled:]}
    listed = {each.innings: each for each in scores[settled:]}

    for number in sorted({*earlier, *bowled, *listed}):
        was, score = earlier.get(number), listed.get(number)
        from_list = was if was and not was.bowler else None
        if number > current and card and not (card[-1].closure or by_score or (from_list and from_list.at)):
            break  # the list is already at the next innings, and the balls have this one to finish
        if not (source := bowled.get(number) or score or from_list):
            continue
        innings = bowled.get(number) or Innings(number=number, team=source.team)
        before = with_terms_from(
            listed_scores.with_earlier_listing(innings, was, match_format), was, score, latest
        )
        innings = listed_scores.with_listed(before, score, match_format, by_score or number < current)
        if number >= current and innings.at and not innings.bowler:
            timed = at_time((*card, innings), time_of(state.card))
            _apply(Play(context, claims, chances, match_format, timed, before, timed[-1], None))
        # Wickets that the list showed, and the balls did not bear out when they caught up.
        for wicket in range(innings.wickets + 1, from_list.wickets + 1 if from_list else 0):
            claims.withdraw(claims.key(number, Wicket, unnamed(wicket)), innings.at, innings.score)
        if innings.at and number > settled + 1:
            card = [each if each.closure else replace(each, closure=Closure.COMPLETE) for each in card]
        card.append(innings)
    return tuple(card)


def _settled(state: MatchState, window: Window, scores: tuple[Score, ...]) -> int:
    """How many innings need no second look: all before the current one, unless a source has changed them."""
    count = len(window.card) - 1
    if count < 1 or len(state.card) <= count or len(state.window.card) <= count or len(scores) < count:
        return 0
    in_order = window.card[count].number - 1 == scores[count - 1].innings == count
    unchanged = window.card[:count] == state.window.card[:count] and scores[:count] == state.scores[:count]
    return count if in_order and unchanged else 0


def _apply(play: Play) -> None:
    for rule in PLAY_RULES:
        rule(play)
