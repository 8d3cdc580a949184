"""A few plain words on why a forecast stands as it does."""

from bots.wording.figures import counted
from core.cricket.forecast import Factor, Forecast
from core.cricket.match import Format, Score

_PHRASES = {
    Factor.SET_BATTER: "{name} well set",
    Factor.WICKETS_IN_HAND: "{value:.0f} wickets in hand",
    Factor.WICKETS_DOWN: "{value:.0f} wickets down",
    Factor.COLLAPSE: "{value:.0f} quick wickets",
    Factor.SURGE: "scoring freely",
    Factor.SQUEEZE: "runs drying up",
    Factor.ASKING_RATE: "{value:.1f} an over needed",
    Factor.ASKING_RATE_A_BALL: "{value:.1f} a ball needed",
    Factor.STRONGER_SIDE: "{name} the stronger side",
    Factor.AT_HOME: "{name} at home",
    Factor.HIGH_SCORING_GROUND: "a high-scoring ground",
    Factor.LOW_SCORING_GROUND: "a low-scoring ground",
    Factor.TIME_SHORT: "time running out",
}


def why(forecast: Forecast) -> str:
    """Such as "Kohli well set, 7 wickets in hand"; empty when nothing stands out."""
    return ", ".join(_PHRASES[each.factor].format(name=each.name, value=each.value) for each in forecast.why)


def why_in_play(forecast: Forecast, score: Score, match_format: Format) -> str:
    """As `why` or, when nothing stands out, the rate and the wickets that the forecast starts from."""
    if forecast.why or score.closure or not score.balls:
        return why(forecast)
    unit, balls = ("a ball", 1) if match_format is Format.HUNDRED else ("an over", 6)
    left = score.ball_limit - score.balls
    if score.target and left > 0:
        rate = f"{(score.target - score.runs) * balls / left:.1f} {unit} needed"
    else:
        rate = f"going at {score.runs * balls / score.balls:.1f} {unit}"
    return f"{rate}, {counted(10 - score.wickets, 'wicket')} in hand"
