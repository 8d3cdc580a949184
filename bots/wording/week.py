"""The words of /results, /schedule and /digest."""

from collections.abc import Sequence
from datetime import date, tzinfo
from typing import NamedTuple

from bots.chat import Button, Command, Line, Message
from bots.wording import figures as fig
from bots.wording.language import N_, _, ngettext
from bots.wording.names import proper_name
from bots.wording.result import match_over, status_words
from bots.wording.scopes import competition_name, scope_name
from bots.wording.tables import move
from bots.wording.times import start_line, time_of_day, zoned_time
from core.cricket.match import Fixture, Format, Phase, Update
from core.game import PickStage, stage_of
from core.identity.scopes import ScopeKind, parts_of, scopes_of
from core.identity.topics import Competition, competition_of, series_of
from core.tournaments.table import Move
from storage.bot.alerts import Content
from storage.bot.preferences import Preferences

_OF = N_("A side or a competition; by default, what this chat follows")
RESULTS = Command("results", N_("Finished matches"), "of", _OF, lookup=True)
SCHEDULE = Command("schedule", N_("Fixtures to the end of the series"), "of", _OF, lookup=True)
DIGEST = Command("digest", N_("One quiet round-up a day"), "time", N_("A time such as 08:00, or off"))

_FORMATS = {
    Format.T20: N_("T20"),
    Format.HUNDRED: N_("100-ball"),
    Format.ONE_DAY: N_("One-day"),
    Format.MULTI_DAY: N_("Multi-day"),
}
USUAL_MINUTE = 8 * 60
_DIGEST_ROWS = 6  # of each kind, so that it fits one Discord message
_DIGEST_TABLES = 3


class TableMoves(NamedTuple):
    """How some sides have moved in one competition."""

    competition: Competition
    moves: Sequence[Move]


def format_name(fixture: Fixture) -> str:
    """ "ODI" for an international, and "One-day" for any other such match."""
    scope = scopes_of(fixture)[0]
    parts = parts_of(scope.id)
    is_international = parts and parts.kind is ScopeKind.INTERNATIONAL
    return fig.capitalised(scope_name(scope)) if is_international else _(_FORMATS[fixture.format])


def competition_and_format(fixture: Fixture) -> str:
    """ "Indian Premier League · T20"."""
    competition = competition_of(fixture) or series_of(fixture)
    return fig.dotted(competition_name(competition) if competition else "", format_name(fixture))


def _outcome(match: Update) -> str:
    return status_words(match.status) or match_over()


def _in_play(match: Update) -> str:
    """The feed lists a match as live from its toss, and through any delay to its start."""
    return (
        _("No ball has been bowled yet")
        if match.status.summary and stage_of(None, match) is PickStage.OPEN
        else _("In play")
    )


def result_row(match: Update, zone: tzinfo) -> tuple[str, ...]:
    fixture = match.fixture
    # The record has only the date at the ground, which no time zone should move.
    day = fixture.days[0] if fixture.dates else fixture.start.astimezone(zone).date()
    scores = fig.totals(match.scores, fixture.format) if len(match.scores) > 1 else (fig.versus(fixture),)
    icon = "🏆" if match.status.winner else "🤝"
    about = fig.dotted(fig.day(day), proper_name(fixture.stage), competition_and_format(fixture))
    return f"{icon} {_outcome(match)}", *scores, about


def fixture_row(match: Update, now: float, preferences: Preferences) -> tuple[Line, ...]:
    fixture, live = match.fixture, match.status.phase is Phase.LIVE
    first = f"{'🔴' if live else '🕒'} {fig.dotted(fig.short_versus(fixture), fig.occasion(fixture))}"
    day = fig.day(fixture.start.astimezone(preferences.tz).date()) if preferences.zone is None else ""
    when = _in_play(match) if live else start_line(fixture.start, now, preferences)
    return first, fig.dotted(competition_and_format(fixture), day), when


def example(command: str) -> str:
    return _("Name a side or a competition: /{command} India, or /{command} IPL.").format(command=command)


def results_headline(name: str) -> str:
    return _("Results: {name}").format(name=name) if name else _("Latest results")


def schedule_headline(name: str, count: int) -> str:
    if name:
        text = ngettext("{name}: {count} match to come", "{name}: {count} matches to come", count)
    else:
        text = ngettext("{count} match to come", "{count} matches to come", count)
    return text.format(name=name, count=count)


def no_results(name: str) -> str:
    return _("I have no result for {name}.").format(name=name) if name else _("No match has finished lately.")


def no_fixtures(name: str) -> str:
    return _("No fixture is listed for {name}.").format(name=name) if name else _("No fixture is listed.")


def may_be_incomplete() -> str:
    return "⚠️ " + _("The feed has not given every day's matches, so some may be missing.")


def digest(
    day: date, results: Sequence[Update], today: Sequence[Update], tables: Sequence[TableMoves], zone: tzinfo
) -> Content:
    lines = ["🗞 " + _("Your cricket for {day}").format(day=fig.day(day))]
    if results:
        rows = [
            fig.dotted(fig.short_versus(each.fixture), _outcome(each), competition_and_format(each.fixture))
            for each in reversed(results)
        ]
        lines += ["", _("Results"), *_first_few(rows, "results")]
    if today:
        rows = [_today_row(each, zone) for each in today]
        lines += ["", _("Today"), *_first_few(rows, "schedule")]
    for competition, moves in tables[:_DIGEST_TABLES]:
        heading = _("Table: {competition}").format(competition=competition_name(competition))
        lines += ["", heading, *_first_few([move(each) for each in moves], "table")]
    coming = (each for each in today[:_DIGEST_ROWS] if each.status.phase is not Phase.LIVE)
    return Content(tuple(lines), times={_today_row(each, zone): each.fixture.start for each in coming})


def _today_row(match: Update, zone: tzinfo) -> str:
    fixture, live = match.fixture, match.status.phase is Phase.LIVE
    when = _in_play(match) if live else zoned_time(fixture.start.astimezone(zone))
    return fig.dotted(fig.short_versus(fixture), competition_and_format(fixture), when)


def _first_few(rows: list[str], command: str) -> list[str]:
    rest = len(rows) - _DIGEST_ROWS
    if rest <= 0:
        return rows
    more = ngettext("And {count} more: /{command}", "And {count} more: /{command}", rest)
    return [*rows[:_DIGEST_ROWS], more.format(count=rest, command=command)]


def digest_state(minute: int | None, preferences: Preferences, *, follows: bool) -> Message:
    if minute is None:
        about = _(
            "It is one silent message a day: results, today's matches and table moves for what you follow."
        )
        offered = tuple(Button(time_of_day(hour * 60), f"digest {hour:02}:00") for hour in (7, 8, 9))
        return Message(
            _("The daily digest is off."), (about, _("Pick a time, or type one: /digest 08:00.")), (offered,)
        )
    headline = _("The daily digest comes at {time} ({zone}).").format(
        time=time_of_day(minute), zone=preferences.tz
    )
    body = fig.lines(
        _("To go by your own clock, set a zone: /timezone Kolkata.") if preferences.zone is None else "",
        _("It is silent, and nothing comes on a day with no cricket for you.")
        if follows
        else _("It will be empty until you follow something: /follow IPL."),
    )
    return Message(headline, body, ((Button(_("Turn it off"), "digest off"),),))


def unreadable_time(typed: str) -> str:
    return _("I can't read “{typed}” as a time. Try /digest 08:00, /digest 7am or /digest off.").format(
        typed=typed
    )


def set_the_zone_first(typed: str) -> str:
    return _("The digest goes by this chat's time zone. Set that first: /timezone {zone}").format(zone=typed)
