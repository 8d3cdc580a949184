"""Forecasts in words."""

from bots.wording.figures import dotted, ordinal, span
from core.cricket.forecast import Forecast
from core.cricket.match import Fixture, Format, Score, Team
from core.engine.rules.overs import SEGMENT_OVERS


def segment(match_format: Format) -> str:
    """The play between two forecasts: "5 overs", or "25 balls" in The Hundred."""
    return span(SEGMENT_OVERS * match_format.balls_per_over, match_format)


def _percent(chance: float) -> int:
    """Rounded, but never to a certainty that it is not."""
    return round(chance * 100) if chance in (0, 1) else min(max(round(chance * 100), 1), 99)


def chances(forecast: Forecast, side: Team, fixture: Fixture, earlier: float | None = None) -> str:
    """ "Win chance IND 78% ▲4", from a forecast for `side`."""
    other = fixture.opponent(side)
    if fixture.format is Format.MULTI_DAY:
        shares = [_percent(each) for each in (forecast.win, forecast.draw, 1 - forecast.win - forecast.draw)]
        shares[shares.index(max(shares))] += 100 - sum(shares)
        return dotted(
            f"Win chance {side.short} {shares[0]}%", f"draw {shares[1]}%", f"{other.short} {shares[2]}%"
        )
    now = _percent(forecast.win)
    moved = 0 if earlier is None else now - _percent(earlier)
    if now == 50:
        return "Win chance 50–50"
    if now < 50:
        side, now, moved = other, 100 - now, -moved
    arrow = f" {'▲' if moved > 0 else '▼'}{abs(moved)}" if moved else ""
    return f"Win chance {side.short} {now}%{arrow}"


def heading(forecast: Forecast, score: Score, match_format: Format) -> str:
    """Where the innings is going: its total, or how a chase ends."""
    if score.closure or not forecast.total:
        return ""
    if score.target and forecast.finish:
        if match_format is Format.HUNDRED:
            return f"likely to get there in {forecast.finish} balls"
        return f"likely to get there in the {ordinal((forecast.finish + 5) // 6)} over"
    if score.target:
        return f"likely to end on {forecast.total}" if forecast.total < score.target else ""
    spread = f" ({forecast.low}–{forecast.high})" if forecast.high > forecast.low else ""
    return f"heading for {forecast.total}{spread}"
