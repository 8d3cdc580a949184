"""Forecasts in words."""

from bots.wording.figures import ordinal, span
from bots.wording.language import _, ngettext
from bots.wording.names import short_name
from core.cricket.forecast import Forecast
from core.cricket.match import Fixture, Format, Score, Team
from core.engine.rules.overs import SEGMENT_OVERS

_LIKELY = 0.6  # how a chase ends is called likely only from this chance


def segment(match_format: Format) -> str:
    """The play between two forecasts: "5 overs", or "25 balls" in The Hundred."""
    return span(SEGMENT_OVERS * match_format.balls_per_over, match_format)


def percent(chance: float) -> int:
    """Rounded, but never to a certainty that it is not."""
    return round(chance * 100) if chance in (0, 1) else min(max(round(chance * 100), 1), 99)


def chances(forecast: Forecast, side: Team, fixture: Fixture, earlier: float | None = None) -> str:
    """ "Win chance IND 78% ▲4", from a forecast for `side`."""
    other = fixture.opponent(side)
    if fixture.format is Format.MULTI_DAY:
        shares = [percent(each) for each in (forecast.win, forecast.draw, 1 - forecast.win - forecast.draw)]
        shares[shares.index(max(shares))] += 100 - sum(shares)
        return _("Win chance {team} {win} · draw {draw} · {other} {loss}").format(
            team=short_name(side),
            win=f"{shares[0]}%",
            draw=f"{shares[1]}%",
            other=short_name(other),
            loss=f"{shares[2]}%",
        )
    now = percent(forecast.win)
    moved = 0 if earlier is None else now - percent(earlier)
    if now == 50:
        return _("Win chance 50–50")
    if now < 50:
        side, now, moved = other, 100 - now, -moved
    arrow = f" {'▲' if moved > 0 else '▼'}{abs(moved)}" if moved else ""
    return _("Win chance {team} {chance}").format(team=short_name(side), chance=f"{now}%{arrow}")


def heading(forecast: Forecast, score: Score, match_format: Format, *, named: bool = False) -> str:
    """Where the innings is going: its total, or how a chase ends. If `named`, the side is the subject."""
    if score.closure or not forecast.total:
        return ""
    total, balls = str(forecast.total), forecast.finish
    if not score.target:
        text = _("{team} heading for {total}") if named else _("heading for {total}")
        total += f" ({forecast.low}–{forecast.high})" if forecast.high > forecast.low else ""
    elif balls and forecast.win >= _LIKELY:
        text = _winning(balls, match_format, named)
    elif forecast.total < score.target and forecast.win <= 1 - _LIKELY:
        text = _("{team} likely to end on {total}") if named else _("likely to end on {total}")
    else:
        return ""
    return text.format(team=short_name(score.team), total=total, balls=balls, nth=ordinal((balls + 5) // 6))


def _winning(balls: int, match_format: Format, named: bool) -> str:
    if match_format is not Format.HUNDRED:
        if named:
            return _("{team} likely to get there in the {nth} over")
        return _("likely to get there in the {nth} over")
    if named:
        return ngettext(
            "{team} likely to get there in {balls} ball", "{team} likely to get there in {balls} balls", balls
        )
    return ngettext("likely to get there in {balls} ball", "likely to get there in {balls} balls", balls)
