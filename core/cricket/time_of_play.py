"""How far through its days a multi-day match is. Overs alone do not say, since weather takes time away."""

from core.cricket.match import Delivery, Pause, Status, Value

SESSIONS = 3  # in a day
SESSION_BALLS = 180  # as a rule


class TimeOfPlay(Value, frozen=True, kw_only=True):
    """The session that is in progress or, during an interval, the one to come."""

    day: int
    session: int  # from 1; 0 if only the day is known
    began: int  # the legal balls that the match had had when this session began


def time_of_ball(before: TimeOfPlay | None, ball: Delivery, bowled: int) -> TimeOfPlay:
    """For a ball that states its day. `bowled` counts the match's legal balls before it."""
    session = min(ball.session, SESSIONS)
    if before and (before.day, before.session) == (ball.day, session):
        return before
    return TimeOfPlay(day=ball.day, session=session, began=bowled)


def time_of_status(before: TimeOfPlay | None, status: Status, bowled: int) -> TimeOfPlay | None:
    """Moved on by the match list, which alone tells of an interval, or of a day lost to rain."""
    now = before
    if status.day > (before.day if before else 0):
        now = TimeOfPlay(day=status.day, session=int(bool(before) or not bowled), began=bowled)
    if not now or now.day > (status.day or now.day):
        return now
    # With no day stated, an interval that has already moved the time on shows only by the lack of balls.
    played = max(bowled - now.began, 0)
    if status.pause is Pause.STUMPS and (status.day or played):
        return TimeOfPlay(day=now.day + 1, session=1, began=bowled)
    if status.pause is Pause.LUNCH:
        session = 2
    elif status.pause in (Pause.TEA, Pause.DINNER) and (played or not now.session):
        # Under lights either can come first, so they are told apart by the session that they end.
        ended = max(round(played / SESSION_BALLS), 1)
        session = min(now.session + ended, SESSIONS) if now.session else SESSIONS
    else:
        return now
    return TimeOfPlay(day=now.day, session=session, began=bowled) if session > now.session else now
