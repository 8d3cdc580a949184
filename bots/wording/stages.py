"""The alerts for the stages of a match: the toss, the start, breaks, each innings' end, and the result."""

from msgspec.structs import replace

from bots.wording import figures as fig
from bots.wording.figures import dotted, lines
from bots.wording.forecasts import heading
from bots.wording.language import N_, _
from bots.wording.names import team_name
from bots.wording.ordinals import Numbered
from bots.wording.pauses import pause_name
from bots.wording.reasons import why
from bots.wording.result import match_over, result_words
from bots.wording.scene import Scene, alert, correction, words
from bots.wording.story import award_line, day_lines, performer_lines, side_lines, swing_line
from core.cricket.match import Closure, Format, Pause, Score
from core.engine.facts.match import (
    InningsEnd,
    InningsTerms,
    Paused,
    Postponed,
    Rescheduled,
    Result,
    Resumed,
    TossWon,
)
from core.engine.facts.play import Started, SuperOver
from storage.bot.alerts import Content
from storage.bot.preferences import Switch

# An icon, the words once play has begun, and the words before it.
_STOPPAGES = {
    Pause.RAIN: ("🌧", N_("Rain stops play"), N_("Rain delays the start")),
    Pause.WET_OUTFIELD: ("🌧", N_("A wet outfield holds up play"), N_("A wet outfield delays the start")),
    Pause.BAD_LIGHT: ("🌥", N_("Bad light stops play"), N_("Bad light delays the start")),
    Pause.DELAY: ("⏸", N_("Play is held up"), N_("The start is delayed")),
}
_INTERVAL_ICONS = {Pause.LUNCH: "🍽", Pause.TEA: "☕", Pause.DINNER: "🍽", Pause.STUMPS: "🌙"}


@words.register
def _toss(fact: TossWon, scene: Scene) -> Content:
    match = dotted(fig.versus(scene.fixture), fig.occasion(scene.fixture))
    odds = dotted(scene.chances(fact.forecast), why(fact.forecast) if fact.forecast else "")
    sides = side_lines(scene.fixture, fact.sides)
    return alert("🪙", fig.toss_words(fact.toss), match, odds, *sides, switch=Switch.TOSS)


@words.register
def _start(fact: Started, scene: Scene) -> Content:
    score, match_format = scene.score, scene.match_format
    shortened = 0 < score.ball_limit < match_format.ball_limit
    story = dotted(
        _("{match} is under way").format(match=fig.short_versus(scene.fixture)),
        _("{team} batting").format(team=team_name(score.team)),
        _("{overs} a side").format(overs=fig.span(score.ball_limit, match_format)) if shortened else "",
    )
    return alert("▶️", story, switch=Switch.TOSS)


@words.register
def _innings_end(fact: InningsEnd, scene: Scene) -> Content:
    score, match_format = scene.score, scene.match_format
    super_over = match_format.is_super_over(score.innings)
    if score.target:
        upshot = fig.lead_words(0)
    else:
        upshot = _to_win(fact.chase, match_format) if fact.chase else fig.lead_words(fact.lead)
    ending = _("Declaration") if score.closure is Closure.DECLARED else _("Innings over")
    total = scene.scoreline
    if score.closure is Closure.FORFEITED:
        ending, total = _("{team} forfeit their innings").format(team=team_name(score.team)), ""
    batter, bowler = fact.top_scorer, fact.top_bowler
    best = dotted(
        f"{batter.player.short} {fig.made(batter, not_out=fact.top_scorer_not_out)}" if batter else "",
        f"{bowler.player.short} {fig.took(bowler, match_format)}" if bowler and bowler.wickets else "",
    )
    detail = () if score.target else lines("" if super_over else best, scene.chances(fact.forecast))
    story = dotted("" if super_over else ending, total, upshot)
    content = alert("🏁", story, *detail, switch=Switch.INNINGS, rank=30)
    return replace(content, joined=(dotted(f"🏁 {ending}", upshot), *detail))


def _to_win(chase: Score, match_format: Format) -> str:
    text = _("{team} need {runs} from {overs}") if chase.ball_limit else _("{team} need {runs} to win")
    return text.format(
        team=team_name(chase.team), runs=chase.target, overs=fig.span(chase.ball_limit, match_format)
    )


@words.register
def _innings_terms(fact: InningsTerms, scene: Scene) -> Content:
    score, match_format = scene.score, scene.match_format
    if score.target:
        text = _("Revised target: {need}") if fact.revised else _("Target: {need}")
        icon, story = "🎯", text.format(need=_to_win(score, match_format))
    else:
        text = _("Overs revised: {team} now have {overs}")
        icon, story = (
            "⏱",
            text.format(team=team_name(score.team), overs=fig.span(score.ball_limit, match_format)),
        )
    return alert(icon, story, scene.situation if fact.revised and score.balls else "", switch=Switch.INNINGS)


@words.register
def _super_over(fact: SuperOver, scene: Scene) -> Content:
    text = _("Super over! {team} bat first") if fact.number == 1 else _("{nth} super over! {team} bat first")
    story = text.format(nth=fig.ordinal(fact.number), team=team_name(scene.score.team))
    return alert("⚡", story, switch=Switch.INNINGS, sound=True)


@words.register
def _paused(fact: Paused, scene: Scene) -> Content:
    score, forecast = scene.score, fact.forecast
    begun = bool(score.balls or score.runs or score.innings > 1)
    if fact.pause in _STOPPAGES:
        icon, stopped, delayed = _STOPPAGES[fact.pause]
        what = _(stopped if begun else delayed)
    else:
        icon, what = _INTERVAL_ICONS.get(fact.pause, "⏸"), pause_name(fact.pause, fact.day)
    if not begun:
        return alert(icon, dotted(what, fig.versus(scene.fixture)), switch=Switch.BREAKS)
    return alert(
        icon,
        dotted(what, scene.scoreline, fig.need_or_lead(score, fact.lead)),
        dotted(fig.not_out(fact.batters), heading(forecast, score, scene.match_format) if forecast else ""),
        *day_lines(fact.today, scene.match_format),
        scene.chances(forecast),
        fig.capitalised(why(forecast)) if forecast else "",
        switch=Switch.BREAKS,
    )


@words.register
def _resumed(fact: Resumed, scene: Scene) -> Content:
    new_day = fact.after is Pause.STUMPS and fact.day
    what = _("Day {day} begins").format(day=Numbered(fact.day)) if new_day else _("Play resumes")
    return alert("▶️", dotted(what, scene.situation), switch=Switch.BREAKS)


@words.register
def _postponed(fact: Postponed, scene: Scene) -> Content:
    story = _("{match} is postponed").format(match=fig.versus(scene.fixture))
    return alert("📅", story, fig.occasion(scene.fixture), switch=Switch.RESULTS)


@words.register
def _rescheduled(fact: Rescheduled, scene: Scene) -> Content:
    story = _("{match} is back on").format(match=fig.versus(scene.fixture))
    return replace(alert("📅", story, fig.occasion(scene.fixture), switch=Switch.RESULTS), starts=fact.start)


@words.register
def _result(fact: Result, scene: Scene) -> Content:
    story = result_words(fact.result, fact.winner, fact.summary) or match_over()
    content = alert(
        "🏆" if fact.winner else "🤝",
        # On a lock screen, "No result" alone would not say of which match.
        story if fact.winner else dotted(story, fig.short_versus(scene.fixture)),
        fig.versus(scene.fixture) if len(fact.scores) < 2 else "",
        *fig.totals(fact.scores, scene.match_format),
        *performer_lines(fact.performers),
        award_line(fact.players_of_match),
        swing_line(fact.turning_point, scene.match_format),
        switch=Switch.RESULTS,
        sound=True,
        urgent=True,
    )
    return replace(content, rank=0, chart=bool(fact.scores))


@correction.register
def _innings_goes_on(fact: InningsEnd, scene: Scene) -> str:
    return _("Correction: the innings is not over.")


@correction.register
def _match_goes_on(fact: Result, scene: Scene) -> str:
    return _("Correction: the match is not over.")
