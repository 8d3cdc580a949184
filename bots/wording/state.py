"""A match as it stands: for /score, /predict, /matches and the pinned card."""

from bots.chat import Line, Message
from bots.wording import figures as fig
from bots.wording.figures import dotted, lines
from bots.wording.forecasts import chances, heading
from bots.wording.in_play import in_play_lines, named_at_the_crease
from bots.wording.language import N_, _
from bots.wording.names import proper_name, team_name
from bots.wording.pauses import pause_name
from bots.wording.reasons import why, why_in_play
from bots.wording.result import match_over, status_words
from bots.wording.times import start_line
from core.cricket.forecast import Forecast, SimilarMatch
from core.cricket.match import Fixture, Format, Pause, Phase, Score, Status
from core.cricket.scorecard import Innings, latest_begun, match_lead
from core.engine.state import MatchState
from storage.bot.preferences import Preferences

_SIMILAR = {  # by whether the side won
    True: N_("{match}, {date}: made {total} and won"),
    False: N_("{match}, {date}: made {total} and lost"),
    None: N_("{match}, {date}: made {total}"),
}


def title(fixture: Fixture) -> str:
    return dotted(fig.versus(fixture), fig.occasion(fixture))


def pause_words(status: Status) -> str:
    if status.pause is None or status.pause is Pause.DRINKS:
        return ""
    return pause_name(status.pause, status.day)


def _need_or_lead(state: MatchState, innings: Innings) -> str:
    lead = match_lead(state.card[: innings.number], state.fixture.format)
    return fig.need_or_lead(innings.score, lead)


def brief(state: MatchState) -> str:
    """ "IND 187/3 (31.2) · Gill 84*, Rahul 12*"."""
    innings, match_format = latest_begun(state.card), state.fixture.format
    if state.finished:
        return status_words(state.status)
    if not innings:
        return pause_words(state.status) or _("About to start")
    story = _need_or_lead(state, innings)
    batters = "" if innings.closure else fig.not_out(named_at_the_crease(state, innings))
    return dotted(fig.scoreline(innings.score, match_format), story, batters, pause_words(state.status))


def listed_score(scores: tuple[Score, ...], status: Status, match_format: Format) -> str:
    if status.phase is Phase.OVER:
        return status_words(status)
    begun = [each for each in scores if each.balls or each.runs]
    latest = dotted(fig.scoreline(begun[-1], match_format), fig.need(begun[-1])) if begun else ""
    return dotted(latest, pause_words(status)) or status_words(status)


def score_message(state: MatchState, now: float, preferences: Preferences) -> Message:
    fixture, match_format, innings = state.fixture, state.fixture.format, latest_begun(state.card)
    scores = tuple(each.score for each in state.card if each.at)
    if state.finished:
        return Message(
            status_words(state.status) or match_over(), (*fig.totals(scores, match_format), title(fixture))
        )
    if not innings:
        return Message(title(fixture), _before_play(state, now, preferences))
    story = _need_or_lead(state, innings)
    chase = state.card[-1]
    to_come = _("{team} need {runs}").format(team=team_name(chase.team), runs=chase.target)
    body = lines(
        *(() if innings.closure else in_play_lines(state, innings)),
        to_come if chase.target and not chase.at else "",
        *fig.totals(scores[:-1], match_format),
        title(fixture),
    )
    return Message(dotted(fig.scoreline(innings.score, match_format), story, pause_words(state.status)), body)


def _before_play(state: MatchState, now: float, preferences: Preferences) -> tuple[Line, ...]:
    toss = state.toss
    won = fig.toss_words(toss) if toss else ""
    if state.status.phase is Phase.COMING and not state.status.pause:
        return (*lines(won), start_line(state.fixture.start, now, preferences))
    return lines(won, brief(state))


def forecast_lines(state: MatchState, forecast: Forecast) -> tuple[str, ...]:
    fixture = state.fixture
    if not state.card:
        return lines(chances(forecast, fixture.teams[0], fixture), fig.capitalised(why(forecast)))
    score = state.card[-1].score
    return lines(
        chances(forecast, score.team, fixture),
        heading(forecast, score, fixture.format, named=True),
        fig.capitalised(why_in_play(forecast, score, fixture.format)),
    )


def similar_lines(matches: tuple[SimilarMatch, ...]) -> tuple[str, ...]:
    rows = (
        _(_SIMILAR[each.won]).format(
            match=fig.against(proper_name(each.batting), proper_name(each.bowling)),
            date=fig.day(each.played),
            total=each.total,
        )
        for each in matches
    )
    return ("", _("Most like this:"), *(f"• {row}" for row in rows)) if matches else ()


def live_card(state: MatchState, forecast: Forecast | None, now: float, preferences: Preferences) -> Message:
    message, innings = score_message(state, now, preferences), latest_begun(state.card)
    if state.finished or not innings:
        # The start time is left out: keeping "in 20 min" true would take an edit a minute.
        return Message(
            f"📌 {message.headline}",
            tuple(each for each in message.body if isinstance(each, str)),
            sound=False,
        )
    extra = lines(dotted(*forecast_lines(state, forecast)[:2]) if forecast else "")
    return Message(f"📌 {message.headline}", (*message.body[:-1], *extra, message.body[-1]), sound=False)
