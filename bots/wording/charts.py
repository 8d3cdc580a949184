"""The words on a match's chart."""

from enum import StrEnum
from typing import NamedTuple

from bots.wording import figures as fig
from bots.wording.language import N_, _, pgettext
from bots.wording.names import short_name
from bots.wording.result import status_words
from core.cricket.match import Fixture, Format, Score
from core.engine.state import MatchState


class ChartKind(StrEnum):
    """A match's charts, by the word that asks for each."""

    FORECASTS = "forecasts"  # the runs against the forecasts, and the win chance
    INNINGS = "innings"  # the innings laid over one another
    OVERS = "overs"  # runs per over


# Each chart's button, and its description for those who cannot see the picture.
_KINDS = {
    ChartKind.FORECASTS: (N_("Win chance"), N_("{match}: runs scored against the forecasts")),
    ChartKind.INNINGS: (N_("Innings compared"), N_("{match}: the innings laid over one another")),
    ChartKind.OVERS: (N_("Runs per over"), N_("{match}: the runs off each over")),
}


class Legend(NamedTuple):
    """The name of each kind of mark."""

    runs: str
    wicket: str
    forecast: str
    forecast_range: str
    total: str
    draw: str


def legend() -> Legend:
    return Legend(
        runs=pgettext("chart", "Runs"),
        wicket=pgettext("chart", "Wicket"),
        forecast=pgettext("chart", "Forecast total"),
        forecast_range=pgettext("chart", "{share} range").format(share="80%"),
        total=pgettext("chart", "Real total"),
        draw=pgettext("chart", "Draw"),
    )


def button(kind: ChartKind) -> str:
    return _(_KINDS[kind][0])


def description(fixture: Fixture, kind: ChartKind) -> str:
    return _(_KINDS[kind][1]).format(match=fig.versus(fixture))


def headline(state: MatchState) -> str:
    return (state.finished and status_words(state.status)) or fig.versus(state.fixture)


def notes(state: MatchState) -> tuple[str, ...]:
    fixture = state.fixture
    begun = tuple(each.score for each in state.card if each.at)
    about = fig.dotted(fig.short_versus(fixture) if state.finished else "", fig.occasion(fixture))
    if not begun:
        return fig.lines(
            about, _("No ball was bowled") if state.finished else _("No ball has been bowled yet")
        )
    return fig.lines(
        fig.dotted(about, "" if state.finished else fig.need(state.card[-1].score, named=True)),
        *fig.totals(begun, fixture.format)[1:],
        _("From scores alone, so wickets are placed roughly") if state.score_only else "",
    )


def chance_title() -> str:
    return _("Win chance")


def finish_title(match_format: Format, last_innings: int) -> str:
    if match_format.is_super_over(last_innings):
        return _("The finish and the super over, ball by ball")
    return _("The finish, ball by ball")


def ball_mark(runs: int, *, wicket: bool) -> str:
    """A ball in one character, as a scorer writes it."""
    return pgettext("a wicket, in one letter", "W") if wicket else str(runs or "·")


def innings_key(score: Score, match_format: Format) -> str:
    if match_format is not Format.MULTI_DAY:
        return f"{short_name(score.team)} {fig.runs_for(score)}"
    return _("{nth}: {team} {score}").format(
        nth=fig.ordinal(score.innings), team=short_name(score.team), score=fig.runs_for(score)
    )


def per_over_title(score: Score, match_format: Format) -> str:
    text = _("Runs per set") if match_format is Format.HUNDRED else _("Runs per over")
    return fig.dotted(fig.scoreline(score, match_format), text)


def overs_missed() -> str:
    return _("Overs that the feed missed are left blank")


def as_it_stood(score: Score | None, match_format: Format) -> str:
    if not score:
        return _("As it stood at the toss")
    return _("As it stood at {score}").format(score=fig.scoreline(score, match_format))


def axis_unit(match_format: Format) -> str:
    return pgettext("axis", "balls") if match_format is Format.HUNDRED else pgettext("axis", "overs")


def target(runs: int) -> str:
    return _("Target {runs}").format(runs=runs)


def innings_length(score: Score, match_format: Format) -> str:
    """ "35 overs", or "20.1 of 33 overs" where the innings was shortened."""
    if not score.balls < score.ball_limit < match_format.ball_limit:
        return fig.span(score.balls, match_format)
    return _("{bowled} of {overs}").format(
        bowled=fig.overs(score.balls, match_format), overs=fig.span(score.ball_limit, match_format)
    )
