"""Judging from a match's states whether the feed has stopped telling it. No I/O."""

from typing import NamedTuple

from core.cricket.match import Delivery, Fixture, Pause, Phase, Score
from core.engine.state import MatchState

# For how many polls a live match may stand still. Of 14,509 real gaps between balls, one was over 8 minutes.
PLAY_POLLS = 72
INTERVAL_POLLS = 720
HOLD_UP_POLLS = 8640  # rain can last the day
STUMPS_POLLS = 17_280  # and a match can have a rest day
DOUBT_SHARE = 0.5  # of that time, after which fans are shown the score's age
VANISHED_POLLS = 18  # for how long a live match may be in no list
NO_BALLS_POLLS = 30  # for how long the list may be far ahead of the balls, which trail it by two minutes
FAR_AHEAD = 12  # balls
# After this long the provider has most likely just dropped the match, and the bot is no longer unhealthy.
ESSENTIAL_SECONDS = 6 * 3600

_INTERVALS = (Pause.DRINKS, Pause.LUNCH, Pause.TEA, Pause.DINNER, Pause.INNINGS_BREAK)


class Alarm(NamedTuple):
    """Something for the operator to hear."""

    text: str
    essential: bool  # fans are missing alerts
    match: str = ""  # one that is worth recording


def match_name(fixture: Fixture) -> str:
    return f"match {fixture.id} ({' v '.join(each.name for each in fixture.teams)})"


def stood_still(fixture: Fixture) -> Alarm:
    text = f"{match_name(fixture)} is listed as live, and has stood still for longer than play allows"
    return Alarm(text, True, fixture.id)


def vanished(fixture: Fixture) -> Alarm:
    return Alarm(f"{match_name(fixture)} has vanished from the match list with no result", True)


def missing_balls(fixture: Fixture, had_balls: bool, no_commentary: bool) -> Alarm | None:
    """For a match whose score is far ahead of its balls. `no_commentary` is the provider's own word."""
    if had_balls:
        return Alarm(
            f"the commentary of {match_name(fixture)} has stopped, while its score moves on", True, fixture.id
        )
    if fixture.international and not no_commentary:
        # Not essential, since many internationals between lesser sides truly have none.
        return Alarm(f"{match_name(fixture)} is an international, and has no balls", False, fixture.id)
    return None


def can_vanish(state: MatchState) -> bool:
    """Whether its absence from the lists is a fault. A match at stumps may be dropped until the next day."""
    return state.status.phase is Phase.LIVE and state.status.pause is not Pause.STUMPS


def balls_behind(scores: tuple[Score, ...], latest: Delivery | None) -> int:
    """How many balls the list's scores show after this one."""
    innings, balls = (latest.innings, latest.balls) if latest else (0, 0)
    return sum(each.balls - balls * (each.innings == innings) for each in scores if each.innings >= innings)


def polls_allowed_still(state: MatchState) -> int:
    pause, innings = state.status.pause, state.card[-1] if state.card else None
    if pause is Pause.STUMPS:
        return STUMPS_POLLS
    if pause not in (None, *_INTERVALS) or not any(each.balls for each in state.card):
        return HOLD_UP_POLLS  # a match can be listed as live hours before its first ball
    between_innings = innings and (innings.closure or not innings.balls)
    # With no commentary, the score is often brought up to date only now and then.
    return INTERVAL_POLLS if pause or between_innings or state.score_only else PLAY_POLLS


def _position(state: MatchState | None) -> object:
    return state and (
        state.window.last,
        state.scores,
        state.status.phase,
        state.status.pause,
        state.status.day,
    )


class MatchWatchdog:
    """Watches one match. Times are monotonic, and it judges only when a reply has come."""

    def __init__(self, poll_seconds: float, state: MatchState | None, changed_at: float) -> None:
        self._poll, self._position, self.moved_at = poll_seconds, _position(state), changed_at
        self._last_ball = state.window.last if state else 0
        self._scores, self._scores_at = state.scores if state else (), changed_at
        self._balls_since_scores = 0  # reads that brought a new ball, since the list's scores changed
        self._trailing_since: float | None = None
        self._unlisted_since: float | None = None
        self._play: Alarm | None = None
        self._vanished: Alarm | None = None
        self.is_still = False  # for long enough that the score may be old

    @property
    def alarm(self) -> Alarm | None:
        return self._vanished or self._play

    def see_state(self, state: MatchState, now: float, *, no_commentary: bool = False) -> None:
        if _position(state) != self._position:
            self._position, self.moved_at = _position(state), now
        trailing = balls_behind(state.scores, state.window.latest) >= FAR_AHEAD
        if not trailing or state.window.last != self._last_ball:
            self._trailing_since = None
        if trailing and self._trailing_since is None:
            self._trailing_since = now
        self._balls_since_scores += state.window.last != self._last_ball
        if state.scores != self._scores:
            self._scores, self._scores_at, self._balls_since_scores = state.scores, now, 0
        self._last_ball = state.window.last
        live, still = state.status.phase is Phase.LIVE, (now - self.moved_at) / self._poll
        self.is_still = live and still >= polls_allowed_still(state) * DOUBT_SHARE
        self._play = self._judge(state, now, no_commentary) if live else None

    def _judge(self, state: MatchState, now: float, no_commentary: bool) -> Alarm | None:
        fixture = state.fixture
        if (too_long := (now - self.moved_at) / self._poll - polls_allowed_still(state)) >= 0:
            return self._aged(stood_still(fixture), too_long)
        behind = 0 if self._trailing_since is None else (now - self._trailing_since) / self._poll
        if behind >= NO_BALLS_POLLS:
            return self._aged(missing_balls(fixture, bool(state.window.latest), no_commentary), behind)
        list_still = (now - self._scores_at) / self._poll
        if state.scores and self._balls_since_scores >= FAR_AHEAD and list_still >= PLAY_POLLS:
            text = f"the match list's entry for {match_name(fixture)} has stopped, while its balls go on"
            return self._aged(Alarm(text, True, fixture.id), list_still)
        return None

    def see_listing(self, state: MatchState | None, now: float, *, listed: bool) -> None:
        """Call it after each good read of the list."""
        if listed or not state or not can_vanish(state):
            self._unlisted_since = self._vanished = None
            return
        if self._unlisted_since is None:
            self._unlisted_since = now
        if (polls := (now - self._unlisted_since) / self._poll) >= VANISHED_POLLS:
            self._vanished = self._aged(vanished(state.fixture), polls)

    def _aged(self, alarm: Alarm | None, polls: float) -> Alarm | None:
        return alarm._replace(essential=False) if alarm and polls * self._poll >= ESSENTIAL_SECONDS else alarm
