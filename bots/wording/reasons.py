"""A few plain words on why a forecast stands as it does."""

from bots.wording.language import N_, _, ngettext
from bots.wording.names import proper_name
from core.cricket.forecast import Factor, Forecast, Reason
from core.cricket.match import Format, Score
from core.cricket.scorecard import WICKETS

_PHRASES = {
    Factor.SET_BATTER: N_("{name} well set"),
    Factor.SURGE: N_("scoring freely"),
    Factor.SQUEEZE: N_("runs drying up"),
    Factor.ASKING_RATE: N_("{rate} an over needed"),
    Factor.ASKING_RATE_A_BALL: N_("{rate} a ball needed"),
    Factor.STRONGER_SIDE: N_("{name} the stronger side"),
    Factor.AT_HOME: N_("{name} at home"),
    Factor.HIGH_SCORING_GROUND: N_("a high-scoring ground"),
    Factor.LOW_SCORING_GROUND: N_("a low-scoring ground"),
    Factor.TIME_SHORT: N_("time running out"),
}
_IN_THE_SCORE = (Factor.WICKETS_IN_HAND, Factor.WICKETS_DOWN)


def _phrase(reason: Reason) -> str:
    count = round(reason.value)
    match reason.factor:
        case Factor.WICKETS_IN_HAND:
            text = ngettext("{count} wicket in hand", "{count} wickets in hand", count)
        case Factor.WICKETS_DOWN:
            text = ngettext("{count} wicket down", "{count} wickets down", count)
        case Factor.COLLAPSE:
            text = ngettext("{count} quick wicket", "{count} quick wickets", count)
        case factor:
            text = _(_PHRASES[factor])
    return text.format(name=proper_name(reason.name), count=count, rate=f"{reason.value:.1f}")


def why(forecast: Forecast, *, beside_last_overs: bool = False) -> str:
    """Such as "Kohli well set, 7 wickets in hand"; empty unless it adds to the scores that go with it."""
    shown = (*_IN_THE_SCORE, Factor.COLLAPSE) if beside_last_overs else _IN_THE_SCORE
    if all(each.factor in shown for each in forecast.why):
        return ""
    return ", ".join(map(_phrase, forecast.why))


def why_in_play(forecast: Forecast, score: Score, match_format: Format) -> str:
    """As `why` or, when nothing stands out, the rate and the wickets that the forecast starts from."""
    reasons = why(forecast)
    if reasons or score.closure or not score.balls or match_format.is_super_over(score.innings):
        return reasons
    by_ball = match_format is Format.HUNDRED
    balls, left = 1 if by_ball else 6, score.ball_limit - score.balls
    if score.target and left > 0:
        factor = Factor.ASKING_RATE_A_BALL if by_ball else Factor.ASKING_RATE
        rate = _phrase(Reason(factor, (score.target - score.runs) * balls / left))
    else:
        text = _("going at {rate} a ball") if by_ball else _("going at {rate} an over")
        rate = text.format(rate=f"{score.runs * balls / score.balls:.1f}")
    return f"{rate}, {_phrase(Reason(Factor.WICKETS_IN_HAND, WICKETS - score.wickets))}"
