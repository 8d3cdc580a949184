"""The words for each kind of event, and how loudly they are said."""

from functools import singledispatch
from typing import NamedTuple

from bots.wording import figures as fig
from bots.wording.figures import dotted, lines
from bots.wording.forecasts import chances, heading, segment
from bots.wording.reasons import why, why_in_play
from core.cricket.forecast import Forecast
from core.cricket.match import Closure, Fixture, Format, Pause, Score
from core.engine.facts.fact import Fact
from core.engine.facts.match import InningsEnd, InningsTerms, Paused, Result, Resumed, TossWon
from core.engine.facts.overs import OverForecast, OverScore
from core.engine.facts.play import Arrival, BatterMilestone, FiveWickets, HatTrick, Started, SuperOver, Wicket
from core.engine.rules.overs import MULTI_DAY_SCORE_OVERS, SEGMENT_OVERS
from storage.bot.alerts import Content
from storage.bot.preferences import Switch

_PAUSES = {
    Pause.RAIN: ("🌧", "Rain stops play", "Rain delays the start"),
    Pause.WET_OUTFIELD: ("🌧", "A wet outfield holds up play", "A wet outfield delays the start"),
    Pause.BAD_LIGHT: ("🌥", "Bad light stops play", "Bad light delays the start"),
    Pause.DELAY: ("⏸", "Play is held up", "The start is delayed"),
}
_INTERVALS = {Pause.LUNCH: "🍽", Pause.TEA: "☕", Pause.DINNER: "🍽", Pause.STUMPS: "🌙"}


class Scene(NamedTuple):
    """Where an event happened. `score` is a blank one for what comes before the first ball."""

    fixture: Fixture
    score: Score

    @property
    def match_format(self) -> Format:
        return self.fixture.format

    @property
    def scoreline(self) -> str:
        return fig.scoreline(self.score, self.match_format)

    @property
    def situation(self) -> str:
        """The score and, in a chase, what is needed."""
        return dotted(self.scoreline, fig.need(self.score))

    def chances(self, forecast: Forecast | None, earlier: float | None = None) -> str:
        return chances(forecast, self.score.team, self.fixture, earlier) if forecast else ""


@singledispatch
def words(fact: Fact, scene: Scene) -> Content:
    raise NotImplementedError(f"no wording for {type(fact).__name__}")


@words.register
def _toss(fact: TossWon, scene: Scene) -> Content:
    toss, fixture = fact.toss, scene.fixture
    headline = f"🪙 {fig.toss_words(toss)}"
    match = dotted(fig.versus(fixture), fig.occasion(fixture))
    odds = dotted(scene.chances(fact.forecast), why(fact.forecast) if fact.forecast else "")
    return Content(lines(headline, match, odds), Switch.TOSS)


@words.register
def _start(fact: Started, scene: Scene) -> Content:
    score, match_format = scene.score, scene.match_format
    cut = (
        f"{fig.span(score.ball_limit, match_format)} a side"
        if 0 < score.ball_limit < match_format.ball_limit
        else ""
    )
    headline = dotted(f"▶️ {fig.short_versus(scene.fixture)} is under way", f"{score.team.name} batting", cut)
    return Content((headline,), Switch.TOSS)


@words.register
def _arrival(fact: Arrival, scene: Scene) -> Content:
    headline = f"🚶 {fact.player.name} is at the crease"
    return Content((headline, scene.situation), Switch.WICKETS, (headline,), rank=70)


@words.register
def _wicket(fact: Wicket, scene: Scene) -> Content:
    if fact.dismissal and fact.batting:
        story = f"{fact.dismissal.player.name} {fig.how_out(fact.dismissal)} {fig.made(fact.batting)}"
    else:
        story = f"{scene.score.team.name} lose their {fig.ordinal(fact.number)}"
    headline = f"🔴 WICKET · {story}"
    stand = f"stand of {fact.stand} ends" if fact.stand >= 50 else ""
    text = (headline, dotted(scene.scoreline, fig.need_or_lead(scene.score, fact.lead), stand))
    return Content(text, Switch.WICKETS, (headline,), rank=0, sound=True, urgent=True)


@words.register
def _batter_milestone(fact: BatterMilestone, scene: Scene) -> Content:
    batting, hundred = fact.batting, fact.mark % 100 == 0
    hits = " ".join(f"{count}×{worth}" for count, worth in ((batting.fours, 4), (batting.sixes, 6)) if count)
    reached = fig.made(batting)
    if batting.runs != fact.mark:
        reached = f"reaches {fact.mark}: {reached}"
    headline = dotted(f"{'💯' if hundred else '🏏'} {batting.player.name} {reached}", hits)
    return Content((headline, scene.situation), Switch.MILESTONES, (headline,), rank=10, sound=hundred)


@words.register
def _five_wickets(fact: FiveWickets, scene: Scene) -> Content:
    headline = f"🖐 Five wickets for {fact.bowling.player.name}: {fig.took(fact.bowling, scene.match_format)}"
    return Content((headline, scene.situation), Switch.MILESTONES, (headline,), rank=12)


@words.register
def _hat_trick(fact: HatTrick, scene: Scene) -> Content:
    feat = "HAT-TRICK" if fact.wickets == 3 else f"{fact.wickets} in {fact.wickets} balls"
    headline = f"🎩 {feat} for {fact.bowling.player.name}"
    return Content((headline, scene.situation), Switch.MILESTONES, (headline,), rank=11)


def usual_score_overs(match_format: Format) -> int:
    return MULTI_DAY_SCORE_OVERS if match_format is Format.MULTI_DAY else SEGMENT_OVERS


@words.register
def _over_score(fact: OverScore, scene: Scene) -> Content:
    headline = dotted(f"📊 {scene.scoreline}", fig.need_or_lead(scene.score, fact.lead))
    usual = usual_score_overs(scene.match_format)
    text = lines(headline, fig.not_out(fact.batters))
    return Content(text, Switch.SCORES, rank=60, replaceable=True, over=fact.over, usual_overs=usual)


@words.register
def _outlook(fact: OverForecast, scene: Scene) -> Content:
    score, match_format, forecast = scene.score, scene.match_format, fact.forecast
    going, wanted = heading(forecast, score, match_format), fig.need(score)
    odds, reasons = scene.chances(forecast, fact.earlier_win), why_in_play(forecast, score, match_format)
    now = f"📈 {score.team.short} {fig.runs_for(score)} after {fig.span(score.balls, match_format)}"
    recent = (
        f"last {segment(match_format)} {fact.segment[0]}/{fact.segment[1]}"
        if fact.over > SEGMENT_OVERS
        else ""
    )
    ending = f"{score.team.short} {going}" if going else ""
    if wanted:
        text = lines(f"{now}, {wanted}", dotted(odds, recent), fig.capitalised(dotted(ending, reasons)))
    else:
        text = lines(", ".join(lines(now, going)), dotted(odds, recent), fig.capitalised(reasons))
    joined = lines(f"📈 {dotted(ending, odds)}", fig.capitalised(reasons))
    return Content(
        text,
        Switch.FORECASTS,
        joined,
        rank=40,
        replaceable=True,
        over=fact.over,
        overs_covered=SEGMENT_OVERS,
        usual_overs=SEGMENT_OVERS,
    )


@words.register
def _innings_end(fact: InningsEnd, scene: Scene) -> Content:
    score, match_format = scene.score, scene.match_format
    if score.target:
        following = "scores level"
    else:
        following = _to_win(fact.chase, match_format) if fact.chase else fig.lead_words(fact.lead)
    ending = "Declaration" if score.closure is Closure.DECLARED else "Innings over"
    total = scene.scoreline
    if score.closure is Closure.FORFEITED:
        ending, total = f"{score.team.name} forfeit their innings", ""
    batter, bowler = fact.top_scorer, fact.top_bowler
    best = dotted(
        f"{batter.player.short} {fig.made(batter)}" if batter else "",
        f"{bowler.player.short} {fig.took(bowler, match_format)}" if bowler and bowler.wickets else "",
    )
    rest = lines("" if match_format.is_super_over(score.innings) else best, scene.chances(fact.forecast))
    if score.target:
        rest = ()
    alone = total if match_format.is_super_over(score.innings) else dotted(ending, total)
    text = (dotted(f"🏁 {alone}", following), *rest)
    return Content(text, Switch.INNINGS, (dotted(f"🏁 {ending}", following), *rest), rank=30)


def _to_win(chase: Score, match_format: Format) -> str:
    limit = f" from {fig.span(chase.ball_limit, match_format)}" if chase.ball_limit else " to win"
    return f"{chase.team.name} need {chase.target}{limit}"


@words.register
def _target(fact: InningsTerms, scene: Scene) -> Content:
    score, match_format = scene.score, scene.match_format
    if not score.target:
        headline = f"⏱ Overs revised: {score.team.name} now have {fig.span(score.ball_limit, match_format)}"
    else:
        headline = f"🎯 {'Revised target' if fact.revised else 'Target'}: {_to_win(score, match_format)}"
    return Content(lines(headline, scene.situation if fact.revised and score.balls else ""), Switch.INNINGS)


@words.register
def _super_over(fact: SuperOver, scene: Scene) -> Content:
    which = "Super over" if fact.number == 1 else f"{fig.ordinal(fact.number)} super over"
    return Content((f"⚡ {which}! {scene.score.team.name} bat first",), Switch.INNINGS)


@words.register
def _paused(fact: Paused, scene: Scene) -> Content:
    score = scene.score
    begun = bool(score.balls or score.runs or score.innings > 1)
    if fact.pause in _PAUSES:
        icon, stopped, delayed = _PAUSES[fact.pause]
        headline = f"{icon} {stopped if begun else delayed}"
    else:
        headline = f"{_INTERVALS.get(fact.pause, '⏸')} {fact.pause.capitalize()}"
        headline += f", day {fact.day}" if fact.day else ""
    if not begun:
        return Content((dotted(headline, fig.versus(scene.fixture)),), Switch.BREAKS)
    going = heading(fact.forecast, score, scene.match_format) if fact.forecast else ""
    text = lines(
        dotted(headline, scene.scoreline, fig.need_or_lead(score, fact.lead)),
        dotted(fig.not_out(fact.batters), going),
        scene.chances(fact.forecast),
        fig.capitalised(why(fact.forecast)) if fact.forecast else "",
    )
    return Content(text, Switch.BREAKS)


@words.register
def _resumed(fact: Resumed, scene: Scene) -> Content:
    what = f"Day {fact.day} begins" if fact.after is Pause.STUMPS and fact.day else "Play resumes"
    return Content((dotted(f"▶️ {what}", scene.situation),), Switch.BREAKS)


@words.register
def _result(fact: Result, scene: Scene) -> Content:
    headline = f"{'🏆' if fact.winner else '🤝'} {fact.summary or 'Match over'}"
    scores = fig.totals(fact.scores, scene.match_format)
    match = fig.versus(scene.fixture) if len(fact.scores) < 2 else ""
    text = lines(headline, match, *scores)
    return Content(text, Switch.RESULTS, rank=0, sound=True, urgent=True, chart=bool(fact.scores))


@singledispatch
def correction(fact: Fact, scene: Scene) -> str:
    """What is true instead, once the feed has taken a fact back."""
    return f"this no longer stands: {without_icon(words(fact, scene).lines[0])}"


def without_icon(line: str) -> str:
    return line.partition(" ")[2]


@correction.register
def _reprieve(fact: Wicket, scene: Scene) -> str:
    if fact.dismissal:
        return f"{fact.dismissal.player.name} is not out"
    return f"the {fig.ordinal(fact.number)} wicket did not fall"


@correction.register
def _short_of_it(fact: BatterMilestone, scene: Scene) -> str:
    return f"{fact.batting.player.name} has not reached {fact.mark}"


@correction.register
def _not_five(fact: FiveWickets, scene: Scene) -> str:
    return f"{fact.bowling.player.name} does not have five wickets"


@correction.register
def _no_hat_trick(fact: HatTrick, scene: Scene) -> str:
    return f"{fact.bowling.player.name} did not take {fact.wickets} in {fact.wickets} balls"


@correction.register
def _innings_goes_on(fact: InningsEnd, scene: Scene) -> str:
    return "the innings is not over"


@correction.register
def _match_goes_on(fact: Result, scene: Scene) -> str:
    return "the match is not over"
