"""An innings' terms: its target and ball limit. The list and the balls can disagree on a revision."""

from msgspec.structs import replace

from core.cricket.match import Delivery, Score
from core.cricket.scorecard import Innings, Scorecard, innings_in

Terms = tuple[int, int]


def _fits(stated: Terms, terms: Terms) -> bool:
    return stated[0] in (0, terms[0]) and stated[1] in (0, terms[1])


def _is_news(stated: Terms, innings: Innings) -> bool:
    """Whether they are neither the innings' terms, nor ones that a revision has already replaced."""
    known = ((innings.target, innings.ball_limit), *innings.former_terms)
    return not any(_fits(stated, each) for each in known)


def _revised(innings: Innings, stated: Terms, at: int) -> Innings:
    current = (innings.target, innings.ball_limit)
    return replace(
        innings,
        target=stated[0] or current[0],
        ball_limit=stated[1] or current[1],
        former_terms=(*innings.former_terms, current) if any(current) else (),
        terms_at=at,
    )


def on_current_terms(ball: Delivery, card: Scorecard) -> Delivery:
    """The ball with the card's terms, if its own are missing or were out of date when it was bowled."""
    stated, innings = (ball.target, ball.ball_limit), innings_in(card, ball.innings)
    if not innings or stated == (innings.target, innings.ball_limit):
        return ball
    if ball.sequence > innings.terms_at and not _is_news(stated, innings):
        return replace(ball, target=innings.target, ball_limit=innings.ball_limit)
    return ball


def with_terms_from(
    innings: Innings, was: Innings | None, score: Score | None, latest: Delivery | None
) -> Innings:
    """The innings on the newest terms, of those that it had before, its balls' own, and the list's."""
    if was:
        own, at = (innings.target, innings.ball_limit), innings.terms_at
        differ = own != (was.target, was.ball_limit)
        if differ or was.former_terms or at != was.terms_at:
            innings = replace(
                innings,
                target=was.target,
                ball_limit=was.ball_limit,
                former_terms=was.former_terms,
                terms_at=was.terms_at,
            )
            if differ and _is_news(own, innings):
                innings = _revised(innings, own, at)
    if not score:
        return innings
    listed = (score.target, score.ball_limit)
    if _fits(listed, (innings.target, innings.ball_limit)):
        return innings
    if score.balls < innings.balls:  # a list from before the last ball can only fill a blank
        return replace(
            innings, target=innings.target or score.target, ball_limit=innings.ball_limit or score.ball_limit
        )
    # Earlier terms come back, as when a scorer undoes a slip, only if play goes on under them.
    borne_out = not (latest and innings.bowler) or _fits(listed, (latest.target, latest.ball_limit))
    if _is_news(listed, innings) or (borne_out and innings.at > innings.terms_at):
        return _revised(innings, listed, innings.at)
    return innings
