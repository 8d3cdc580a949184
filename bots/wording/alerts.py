"""The alerts for what happens on a ball: wickets, milestones, scores and forecasts."""

from msgspec.structs import replace

from bots.wording import figures as fig
from bots.wording.figures import dotted, lines
from bots.wording.forecasts import heading, segment
from bots.wording.language import _, ngettext, pgettext
from bots.wording.names import short_name, team_name
from bots.wording.reasons import why
from bots.wording.scene import Scene, alert, correction, words
from core.cricket.match import Format
from core.engine.facts.overs import OverForecast, OverScore
from core.engine.facts.play import Arrival, BatterMilestone, FiveWickets, HatTrick, Wicket
from core.engine.rules.overs import MULTI_DAY_SCORE_OVERS, SEGMENT_OVERS
from storage.bot.alerts import Content
from storage.bot.preferences import Switch


@words.register
def _arrival(fact: Arrival, scene: Scene) -> Content:
    story = _("{player} is at the crease").format(player=fact.player.name)
    return alert("🚶", story, scene.situation, switch=Switch.WICKETS, rank=70)


@words.register
def _wicket(fact: Wicket, scene: Scene) -> Content:
    if fact.dismissal and fact.batting:
        story = _("WICKET · {player} {how_out} {score}").format(
            player=fact.dismissal.player.name,
            how_out=fig.how_out(fact.dismissal),
            score=fig.made(fact.batting),
        )
    else:
        story = _("WICKET · {team} lose their {nth}").format(
            team=team_name(scene.score.team), nth=fig.ordinal(fact.number)
        )
    stand = _("stand of {runs} ends").format(runs=fact.stand) if fact.stand >= 50 else ""
    detail = dotted(scene.scoreline, fig.need_or_lead(scene.score, fact.lead), stand)
    return alert("🔴", story, detail, switch=Switch.WICKETS, rank=0, sound=True, urgent=True)


@words.register
def _batter_milestone(fact: BatterMilestone, scene: Scene) -> Content:
    batting, hundred = fact.batting, fact.mark % 100 == 0
    hits = " ".join(f"{count}×{worth}" for count, worth in ((batting.fours, 4), (batting.sixes, 6)) if count)
    text = _milestone(fact.mark, exactly=batting.runs == fact.mark)
    story = dotted(text.format(player=batting.player.name, mark=fact.mark, score=fig.made(batting)), hits)
    icon = "💯" if hundred else "🏏"
    return alert(icon, story, scene.situation, switch=Switch.MILESTONES, rank=10, sound=hundred)


def _milestone(mark: int, *, exactly: bool) -> str:
    """Other languages have a word for each of the great marks."""
    match mark:
        case 50:
            on, past = pgettext("fifty", "{player} {score}"), _("{player} reaches 50: {score}")
        case 100:
            on, past = pgettext("hundred", "{player} {score}"), _("{player} reaches 100: {score}")
        case 200:
            on, past = pgettext("double hundred", "{player} {score}"), _("{player} reaches 200: {score}")
        case _:
            on, past = pgettext("another mark", "{player} {score}"), _("{player} reaches {mark}: {score}")
    return on if exactly else past


@words.register
def _five_wickets(fact: FiveWickets, scene: Scene) -> Content:
    story = _("Five wickets for {player}: {figures}").format(
        player=fact.bowling.player.name, figures=fig.took(fact.bowling, scene.match_format)
    )
    return alert("🖐", story, scene.situation, switch=Switch.MILESTONES, rank=12)


@words.register
def _hat_trick(fact: HatTrick, scene: Scene) -> Content:
    count = fact.wickets
    if count == 3:
        text = _("HAT-TRICK for {player}")
    else:
        text = ngettext(
            "{count} in {count} ball for {player}", "{count} in {count} balls for {player}", count
        )
    story = text.format(count=count, player=fact.bowling.player.name)
    return alert("🎩", story, scene.situation, switch=Switch.MILESTONES, rank=11)


def usual_score_overs(match_format: Format) -> int:
    return MULTI_DAY_SCORE_OVERS if match_format is Format.MULTI_DAY else SEGMENT_OVERS


@words.register
def _over_score(fact: OverScore, scene: Scene) -> Content:
    story = dotted(scene.scoreline, fig.need_or_lead(scene.score, fact.lead))
    odds = scene.chances(fact.forecast) if fact.last_session else ""
    content = alert("📊", story, fig.not_out(fact.batters), odds, switch=Switch.SCORES)
    usual = SEGMENT_OVERS if fact.last_session else usual_score_overs(scene.match_format)
    return replace(content, rank=60, replaceable=True, over=fact.over, usual_overs=usual)


@words.register
def _over_forecast(fact: OverForecast, scene: Scene) -> Content:
    score, match_format, forecast = scene.score, scene.match_format, fact.forecast
    odds, reasons = scene.chances(forecast, fact.earlier_win), why(forecast, beside_last_overs=True)
    now = _("{team} {score} after {overs}").format(
        team=short_name(score.team), score=fig.runs_for(score), overs=fig.span(score.balls, match_format)
    )
    recent = ""
    if fact.over > SEGMENT_OVERS:
        runs, wickets = fact.segment
        recent = _("last {overs} {score}").format(overs=segment(match_format), score=f"{runs}/{wickets}")
    ending = heading(forecast, score, match_format, named=True)
    if wanted := fig.need(score):
        story, outlook = f"{now}, {wanted}", dotted(ending, reasons)
    else:
        story, outlook = ", ".join(lines(now, heading(forecast, score, match_format))), reasons
    return replace(
        alert("📈", story, dotted(odds, recent), fig.capitalised(outlook), switch=Switch.FORECASTS, rank=40),
        joined=lines(f"📈 {dotted(ending, odds)}", fig.capitalised(why(forecast))),
        replaceable=True,
        over=fact.over,
        overs_covered=SEGMENT_OVERS,
        usual_overs=SEGMENT_OVERS,
    )


@correction.register
def _not_out(fact: Wicket, scene: Scene) -> str:
    if fact.dismissal:
        return _("Correction: {player} is not out.").format(player=fact.dismissal.player.name)
    return _("Correction: the {nth} wicket did not fall.").format(nth=fig.ordinal(fact.number))


@correction.register
def _no_milestone(fact: BatterMilestone, scene: Scene) -> str:
    text = _("Correction: {player} has not reached {mark}.")
    return text.format(player=fact.batting.player.name, mark=fact.mark)


@correction.register
def _not_five_wickets(fact: FiveWickets, scene: Scene) -> str:
    return _("Correction: {player} does not have five wickets.").format(player=fact.bowling.player.name)


@correction.register
def _no_hat_trick(fact: HatTrick, scene: Scene) -> str:
    return ngettext(
        "Correction: {player} did not take {count} in {count} ball.",
        "Correction: {player} did not take {count} in {count} balls.",
        fact.wickets,
    ).format(player=fact.bowling.player.name, count=fact.wickets)
