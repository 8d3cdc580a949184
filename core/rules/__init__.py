"""The rules that raise events. A new alert is a fact in `core.events`, a rule here, and its wording."""

from core.rules import careers, course, play, records, turns

PLAY_RULES = (
    play.start,
    play.arrivals,
    play.wickets,
    play.batter_milestones,
    play.five_wickets,
    play.hat_tricks,
    careers.career_runs,
    careers.career_wickets,
    careers.best_scores,
    careers.best_bowling,
    turns.century_stands,
    turns.collapses,
    records.highest_scores,
    records.best_bowling,
    records.highest_stands,
    records.highest_totals,
    play.over_scores,
    play.outlooks,
    turns.swings,
)
COURSE_RULES = (course.toss, course.innings_ends, course.terms, course.breaks, course.result)
