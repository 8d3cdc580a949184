"""How a ball, or a bare score, moves the scorecard on."""

from msgspec.structs import replace

from core.cricket.match import (
    NOT_OUT,
    UNKNOWN_PLAYER,
    Batting,
    Bowling,
    Closure,
    Delivery,
    Dismissal,
    Format,
    Player,
    Score,
    Stated,
    sequence_of,
)
from core.cricket.scorecard import WICKETS, DayStart, Fall, Innings, Scorecard, balls_bowled, time_of
from core.cricket.time_of_play import time_of_ball

_UNSTATED = Stated()
_UNKNOWN = UNKNOWN_PLAYER.id


def record_ball(card: Scorecard, ball: Delivery, match_format: Format) -> Scorecard:
    """The card after one more delivery; the same card if the delivery only repeats an earlier one."""
    if not card or card[-1].number != ball.innings:
        # A hat-trick can span a side's two innings.
        streaks = next((each.streaks for each in reversed(card) if each.team.id == ball.team.id), {})
        card = (*card, Innings(number=ball.innings, team=ball.team, streaks=streaks))
    innings, stated = card[-1], ball.stated or _UNSTATED
    if (ball.balls < innings.balls or ball.dismissals) and _is_repeat(innings, ball, stated):
        return card
    target, ball_limit = ball.target or innings.target, ball.ball_limit or innings.ball_limit
    if target != innings.target or ball_limit != innings.ball_limit:
        innings = replace(innings, target=target, ball_limit=ball_limit, terms_at=ball.sequence)
    if ball.day and (time := time_of(card)) and time.day < ball.day:
        innings = replace(innings, day_starts=(*innings.day_starts, DayStart.at(ball.day, innings.score)))

    runs = innings.runs + ball.runs if stated.runs is None else stated.runs
    balls = ball.balls if ball.balls > innings.balls else innings.balls
    striker, partner, bowler = ball.batter.id, ball.non_striker, ball.bowler
    crease = (striker, partner.id) if partner and striker != _UNKNOWN else _crease_from_one(innings, ball)
    if stated.wickets is not None and stated.wickets < len(innings.falls):
        innings = _with_reprieves(innings, crease)
    elif len(innings.crease) == 1 and innings.falls:
        innings = _with_the_right_batter_out(innings, ball)
    falls, streaks, retirements = innings.falls, innings.streaks, innings.retirements
    if striker in retirements:
        retirements = {key: each for key, each in retirements.items() if key != striker}
    batters = _batters_after(innings, ball, stated)
    taken, all_out = 0, False
    if ball.dismissals or (stated.wickets is not None and stated.wickets != len(falls)):
        leaving = _dismissals(innings, ball, stated)
        falls = _falls_after(innings, ball, leaving, runs, stated.wickets)
        gone = {each.player.id: each for each in leaving}
        retired = {key: each for key, each in gone.items() if each.kind in NOT_OUT}
        retirements = {key: each for key, each in retirements.items() if key not in gone} | retired
        crease = tuple(each for each in crease if each not in gone)
        if not leaving and len(falls) > len(innings.falls) and _same_pair(innings, ball):
            crease = ()  # one of the two is out, and nothing says which
        batters |= {key: Batting(player=each.player) for key, each in gone.items() if key not in batters}
        taken = sum(each.bowler is not None for each in leaving)
        all_out = (stated.wickets or 0) >= WICKETS or (bool(retired) and len(falls) == WICKETS - 1)
    if taken or bowler.id in streaks:
        streaks = {key: count for key, count in streaks.items() if key != bowler.id}
        if taken:
            streaks[bowler.id] = innings.streaks.get(bowler.id, 0) + 1
    bowlers = innings.bowlers
    if bowler.id != _UNKNOWN:
        credits = falls if taken or stated.bowler else None
        bowlers = {**bowlers, bowler.id: _bowling_after(innings, ball, stated, credits, match_format)}
    maiden_so_far = not (ball.bat_runs or ball.wides or ball.no_balls) and _keeps_a_maiden(innings, ball)
    if maiden_so_far or stated.maidens:
        ended = maiden_so_far and balls > innings.balls and balls % match_format.balls_per_over == 0
        innings = _with_maidens(innings, bowler, ended, stated)

    after = replace(
        innings,
        runs=runs,
        balls=balls,
        falls=falls,
        batters=batters,
        bowlers=bowlers,
        retirements=retirements,
        crease=crease,
        bowler=bowler.id,
        streaks=streaks,
        maiden_so_far=maiden_so_far,
        overs=_overs_after(innings, runs, balls, match_format),
        closure=_closure(innings, runs, WICKETS if all_out else len(falls), balls, match_format),
        at=ball.sequence,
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


def _is_repeat(innings: Innings, ball: Delivery, stated: Stated) -> bool:
    if ball.dismissals and all(innings.dismissal_of(each.player.id) for each in ball.dismissals):
        # A new batter's ball is no repeat, even if the last dismissal was left on it.
        return ball.balls <= innings.balls or bool(innings.dismissal_of(ball.batter.id))
    adds = (stated.runs or 0) > innings.runs or (stated.wickets or 0) > len(innings.falls)
    return ball.balls < innings.balls and not adds


def _crease_from_one(innings: Innings, ball: Delivery) -> tuple[str, ...]:
    """Who is in, when the ball names no more than one of the two."""
    named = (ball.non_striker or ball.batter).id
    if named == _UNKNOWN:
        return innings.crease
    # The other of the two is whoever was in before, if only one fits.
    others = [each for each in innings.crease if each != named]
    return (named, *others) if len(others) == 1 else (named,)


def _follows_on(innings: Innings, ball: Delivery) -> bool:
    """Whether no ball is missing between the innings and this one."""
    return ball.balls <= innings.balls + ball.legal


def _same_pair(innings: Innings, ball: Delivery) -> bool:
    """Whether nobody can have been out between the innings' last ball and this one."""
    facing = {each.id for each in (ball.batter, ball.non_striker) if each}
    if len(innings.crease) == len(facing) == 2:
        return facing == set(innings.crease)
    return _follows_on(innings, ball)


def _dismissals(innings: Innings, ball: Delivery, stated: Stated) -> tuple[Dismissal, ...]:
    """The ball's own; or the striker's, if the total and the bowler's figures both gained a wicket on it."""
    if ball.dismissals:
        return tuple(each for each in ball.dismissals if not innings.dismissal_of(each.player.id))
    earlier = innings.bowlers.get(ball.bowler.id)
    credited = stated.bowler and stated.bowler.wickets == (earlier.wickets if earlier else 0) + 1
    known = _UNKNOWN not in (ball.batter.id, ball.bowler.id) and not innings.dismissal_of(ball.batter.id)
    gained = (stated.wickets or 0) > len(innings.falls)
    if credited and known and gained and _follows_on(innings, ball) and _same_pair(innings, ball):
        return (Dismissal(ball.batter, "out", ball.bowler),)
    return ()


def _batters_after(innings: Innings, ball: Delivery, stated: Stated) -> dict[str, Batting]:
    batters, striker, partner = innings.batters.copy(), ball.batter, ball.non_striker
    if striker.id != _UNKNOWN:
        before, figures = batters.get(striker.id) or Batting(player=striker), stated.batter
        # ESPN's figures for the striker can lack the ball itself, as when the other batter is run out.
        if not figures or (figures == before and ball.balls > innings.balls):
            figures = Batting(
                player=striker,
                runs=before.runs + ball.bat_runs,
                balls=before.balls + (not ball.wides),
                fours=before.fours + (ball.boundary and ball.bat_runs == 4),
                sixes=before.sixes + (ball.boundary and ball.bat_runs == 6),
            )
        batters[striker.id] = figures
    # The non-striker's stated figures can be stale, so they serve only at the start and the end.
    if partner and partner.id not in batters:
        batters[partner.id] = stated.non_striker or Batting(player=partner)
    elif partner and ball.dismissals and (last := stated.non_striker):
        is_out = ball.dismissals[0].player.id == partner.id
        if is_out and last.balls >= batters[partner.id].balls:
            batters[partner.id] = last
    return batters


def _bowling_after(
    innings: Innings, ball: Delivery, stated: Stated, falls: tuple[Fall, ...] | None, match_format: Format
) -> Bowling:
    before = innings.bowlers.get(ball.bowler.id) or Bowling(player=ball.bowler)
    wickets = before.wickets if falls is None else _credited(falls, ball.bowler)
    # The innings' count takes a miscounted over as one over, be it of five balls or of seven.
    bowled = ball.balls - innings.balls
    if bowled not in (0, 1) and not (
        ball.bowler.id == innings.bowler and 0 < bowled < match_format.balls_per_over
    ):
        bowled = ball.legal
    if figures := stated.bowler:
        # ESPN's count of a bowler's balls can slip back by an over. A true correction takes runs away too.
        slipped = figures.balls < before.balls + bowled - 1 and figures.runs >= before.runs
        balls = before.balls + bowled if slipped else figures.balls
        return replace(figures, balls=balls, wickets=max(wickets, figures.wickets))
    conceded = ball.bat_runs + ball.wides + ball.no_balls
    return Bowling(
        player=ball.bowler, balls=before.balls + bowled, runs=before.runs + conceded, wickets=wickets
    )


def _keeps_a_maiden(innings: Innings, ball: Delivery) -> bool:
    """Whether a ball that cost nothing is an over's first, or follows on from the same bowler's like it."""
    if ball.sequence // 100 != innings.at // 100:
        return ball.sequence % 100 == 1
    return innings.maiden_so_far and ball.bowler.id == innings.bowler and _follows_on(innings, ball)


def _with_maidens(innings: Innings, bowler: Player, one_more: bool, stated: Stated) -> Innings:
    """The feed's count wins if it is higher, since the feed has seen any balls that were missed here."""
    before = innings.maidens.get(bowler.id, 0)
    count = max(before + one_more, stated.maidens)
    return innings if count == before else replace(innings, maidens={**innings.maidens, bowler.id: count})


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


def _with_the_right_batter_out(innings: Innings, ball: Delivery) -> Innings:
    """If the batter said to be run out faces on with a new partner, it was the other one who was out."""
    fall, (stayed,) = innings.falls[-1], innings.crease
    out, partner = fall.dismissal, ball.non_striker
    if (
        not (out and partner and out.player.id == ball.batter.id)
        or out.bowler
        or partner.id in innings.batters
    ):
        return innings
    righted = replace(fall, dismissal=replace(out, player=innings.batters[stayed].player))
    return replace(innings, falls=(*innings.falls[:-1], righted))


def _falls_after(
    innings: Innings, ball: Delivery, leaving: tuple[Dismissal, ...], runs: int, stated: int | None
) -> tuple[Fall, ...]:
    falls = innings.falls
    new = tuple(Fall(runs, ball.balls, each) for each in leaving if each.kind not in NOT_OUT)
    if stated is None:
        return falls + new
    if stated >= WICKETS and _same_pair(innings, ball):
        # A side that is all out has ten down by the feed's count, even with a batter absent or retired.
        stated = min(stated, len(falls) + (len(new) if leaving else 1))
    while falls and not falls[-1].dismissal and stated < len(falls) + len(new):
        falls = falls[:-1]  # the total moved first; this ball names the batter, or takes the wicket back
    return falls + (Fall(runs, ball.balls),) * (stated - len(falls) - len(new)) + new


def _overs_after(innings: Innings, runs: int, balls: int, match_format: Format) -> tuple[int, ...]:
    ended = balls // match_format.balls_per_over - len(innings.overs)
    return innings.overs + (runs,) * ended if ended > 0 else innings.overs


def _closure(innings: Innings, runs: int, wickets: int, balls: int, match_format: Format) -> Closure | None:
    if 0 < innings.target <= runs:
        return Closure.TARGET_REACHED
    if wickets >= WICKETS:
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
