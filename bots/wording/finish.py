"""The alerts of a close finish: the call, the line after each over, and the last over that edits itself."""

from msgspec.structs import replace

from bots.wording import figures as fig
from bots.wording.figures import dotted, lines
from bots.wording.forecasts import percent
from bots.wording.language import _, ngettext, pgettext
from bots.wording.names import short_name
from bots.wording.scene import Scene, alert, correction, words
from core.cricket.match import Format, Score
from core.cricket.scorecard import WICKETS
from core.engine.facts.finish import CloseFinish, FinishBall, FinishFact, FinishOver, LastOver
from core.engine.rules.overs import SEGMENT_OVERS
from storage.bot.alerts import Content
from storage.bot.preferences import Switch

_FEW_WICKETS = 3  # from here on, the wickets left matter as much as the balls


def _equation(fact: FinishFact, scene: Scene) -> str:
    """ "CSK need 22 from 13 balls", with the wickets left where they may decide it."""
    score, left = scene.score, WICKETS - scene.score.wickets
    wanted = fig.need(score, named=True) or dotted(short_name(score.team), fig.lead_words(fact.lead))
    if left > _FEW_WICKETS and scene.match_format is not Format.MULTI_DAY:
        return wanted
    text = ngettext("{need}, {count} wicket left", "{need}, {count} wickets left", left)
    return text.format(need=wanted, count=left)


@words.register
def _close_finish(fact: CloseFinish, scene: Scene) -> Content:
    story = _("Close finish: {need}").format(need=_equation(fact, scene))
    outlook = dotted(scene.chances(fact.forecast), fig.not_out(fact.batters))
    # For a chat that follows thrillers, this is the first word of the match.
    match = dotted(scene.scoreline, fig.versus(scene.fixture), fig.occasion(scene.fixture))
    content = alert("🔥", story, outlook, match, switch=Switch.FINISHES, rank=5, sound=True, urgent=True)
    return replace(content, joined=lines(content.lines[0], outlook))


@correction.register
def _not_close(fact: FinishFact, scene: Scene) -> str:
    return _("Correction: the score has changed, and the finish is not that close.")


@words.register
def _finish_over(fact: FinishOver, scene: Scene) -> Content:
    odds, came = scene.chances(fact.forecast, fact.earlier_win), ""
    if fact.runs is not None:
        text = _("{runs} off the set") if scene.match_format is Format.HUNDRED else _("{runs} off the over")
        came = text.format(runs=fact.runs)
    story = dotted(_equation(fact, scene), odds)
    content = alert(
        "⏳", story, dotted(scene.scoreline, came, fig.not_out(fact.batters)), switch=Switch.FINISHES
    )
    # Under another alert of its ball, only the chance is news, and every fifth over the forecast gives that.
    forecast_too = scene.match_format is not Format.MULTI_DAY and fact.over % SEGMENT_OVERS == 0
    return replace(
        content, joined=(f"⏳ {odds}",) if odds and not forecast_too else (), rank=45, replaceable=True
    )


@words.register
def _last_over(fact: LastOver, scene: Scene) -> Content:
    score = scene.score
    if scene.match_format.is_super_over(score.innings):
        icon, story, standing = "⚡", scene.situation, ""
    else:
        icon, story, standing = "🎯", _last_over_story(fact, scene), scene.scoreline
    decided = bool(score.closure and score.target)
    outlook = (
        () if decided else (scene.chances(fact.forecast), "" if score.closure else fig.not_out(fact.batters))
    )
    balls = (_ball_line(each, scene, decided and each is fact.balls[-1]) for each in fact.balls)
    content = alert(icon, story, dotted(standing, *outlook), *balls, switch=Switch.FINISHES, urgent=True)
    return replace(content, joined=content.lines, rank=55, running=True)


def _last_over_story(fact: LastOver, scene: Scene) -> str:
    score, match_format = scene.score, scene.match_format
    limit = score.ball_limit or match_format.ball_limit
    # Once it is over, the headline goes back to what was needed. Only the result says who won.
    shown = fact.opening if score.closure else score
    wanted = _needed(shown) if score.closure else _equation(fact, scene)
    if not limit or limit - shown.balls > match_format.balls_per_over:
        return _("Ball by ball: {need}").format(need=wanted)
    return (_("Last set: {need}") if match_format is Format.HUNDRED else _("Last over: {need}")).format(
        need=wanted
    )


def _needed(opening: Score) -> str:
    left = opening.ball_limit - opening.balls
    if left > 0:
        text = ngettext(
            "{team} needed {runs} from {balls} ball", "{team} needed {runs} from {balls} balls", left
        )
    else:
        text = _("{team} needed {runs} to win")
    return text.format(team=short_name(opening.team), runs=opening.target - opening.runs, balls=left)


def _ball_line(ball: FinishBall, scene: Scene, ended_it: bool) -> str:
    """ "19.5 Jadeja: SIX · need 4 · CSK 38%"."""
    score = scene.score
    hundred = scene.match_format is Format.HUNDRED
    number = fig.overs(ball.number, Format.HUNDRED) if hundred else fig.ball_number(ball.number)
    out = (_("{player} out").format(player=each.short) if each else _("a wicket falls") for each in ball.out)
    what = ", ".join(lines(_runs_off(ball) if ball.runs or not ball.out else "", *out))
    if ball.batter and (ball.runs or not ball.out):
        what = _("{batter}: {outcome}").format(batter=ball.batter.short, outcome=what)
    needed = score.target - ball.total
    if ended_it:
        return f"{number} {what}"
    return dotted(
        f"{number} {what}",
        _("need {runs}").format(runs=needed) if needed > 0 else "",
        "" if ball.win is None else f"{short_name(score.team)} {percent(ball.win)}%",
    )


def _runs_off(ball: FinishBall) -> str:
    runs = ball.runs
    if ball.wide:
        text = ngettext("{runs} wide", "{runs} wides", runs)
    elif ball.no_ball:
        text = ngettext("no-ball, {runs} run", "no-ball, {runs} runs", runs)
    elif ball.byes:
        text = ngettext("{runs} bye", "{runs} byes", runs)
    elif ball.leg_byes:
        text = ngettext("{runs} leg bye", "{runs} leg byes", runs)
    elif ball.boundary and runs in (4, 6):
        text = pgettext("a boundary", "FOUR") if runs == 4 else pgettext("a boundary", "SIX")
    else:
        text = ngettext("{runs} run", "{runs} runs", runs) if runs else _("no run")
    return text.format(runs=runs)
