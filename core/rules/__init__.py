"""The rules that raise events. A new alert is a fact in `core.events`, a rule here, and its wording."""

from core.rules import course, play

PLAY_RULES = (
    play.start,
    play.arrivals,
    play.wickets,
    play.batter_milestones,
    play.five_wickets,
    play.hat_tricks,
    play.over_scores,
    play.outlooks,
)
COURSE_RULES = (course.toss, course.innings_ends, course.terms, course.breaks, course.result)
