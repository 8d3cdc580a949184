"""The history commands' menus and refusals, and the words for results and rivalries."""

from collections.abc import Sequence

from bots.chat import Command
from bots.questions.understood import Understood
from bots.wording import figures as fig
from bots.wording.language import N_, _, ngettext
from bots.wording.names import proper_name, short_name, team_name
from bots.wording.result import status_words
from bots.wording.scopes import matches_of, scope_name
from bots.wording.state import title
from bots.wording.times import duration
from core.cricket.match import Phase, Team
from core.cricket.played import PlayedMatch
from core.cricket.records import Scope
from core.identity.scopes import ScopeKind, ScopeParts, has_records, parts_of, scopes_of
from storage.history.lookups import Meeting, Results

STATS = Command(
    "stats", N_("A player's figures"), "player", N_("Kohli, Kohli IPL 2016, or Kohli v Starc"), lookup=True
)
TOP = Command("top", N_("The leading players"), "of", N_("Runs IPL 2025, wickets ODI, or sixes"), lookup=True)
RECORDS = Command(
    "records", N_("The highest and the best"), "of", N_("A format, competition, team or ground"), lookup=True
)
H2H = Command(
    "h2h", N_("Two teams' record against each other"), "teams", N_("IND-AUS, or Ashes"), lookup=True
)

_FIRST_YEAR = 2002
_AFGHANISTAN = "afghanistan"


def whose_career() -> str:
    return _("Whose figures?")


def stats_example() -> str:
    return _("Try /stats Kohli, /stats Kohli IPL 2016, /stats Kohli v Starc or /stats Root, Smith Tests.")


def top_example() -> str:
    return _("Try /top runs IPL 2025, /top wickets ODI 2023 or /top sixes.")


def records_example() -> str:
    return _("Try /records ODI, /records IPL 2025, /records India Tests or /records Wankhede.")


def h2h_example() -> str:
    return _("Try /h2h IND-AUS, /h2h IND PAK T20 or /h2h Ashes.")


def scorecard_example() -> str:
    return _("Try /scorecard IND-AUS 19 Nov 2023, or /scorecard 2011 World Cup final.")


def name_two_teams() -> str:
    return _("Name two teams, as in /h2h IND-AUS.")


def no_history() -> tuple[str, str]:
    return _("I have no past matches yet."), _("They come with the first history sync. Try again later.")


def loading(done: int, total: int) -> tuple[str, str]:
    if total:
        so_far = _("{done} of {total} matches are in ({percent}%). Try again in a minute.").format(
            done=f"{done:,}", total=f"{total:,}", percent=min(100 * done // total, 99)
        )
    else:
        so_far = _("0 matches are in: the download has yet to finish. Try again later.")
    return _("My history of past matches is still loading."), so_far


def rebuilding(matches: int) -> tuple[str, str]:
    left = ngettext(
        "{count} match is left to do. Try again in a minute.",
        "{count} matches are left to do. Try again in a minute.",
        matches,
    )
    return _("I am rebuilding my records after an upgrade."), left.format(count=f"{matches:,}")


def delayed(delay: float) -> str:
    return "⏱ " + _("Live play is {duration} behind, as this chat asked.").format(duration=duration(delay))


def lacks_matches(scopes: Sequence[Scope]) -> bool:
    """Whether any is of men's internationals, where the record's gaps are widest."""
    parts = filter(None, (parts_of(each.id) for each in scopes))
    return any(
        not each.women and (each.kind is ScopeKind.INTERNATIONAL or _is_global(each)) for each in parts
    )


def _is_global(parts: ScopeParts) -> bool:
    return parts.name in ("World Cup", "T20 World Cup", "Champions Trophy", "Asia Cup")


def gaps(scopes: Sequence[Scope] = ()) -> str:
    if lacks_matches(scopes):
        return _("The record has gaps: it starts in 2002, and lacks matches with Afghanistan's men.")
    return _("The record has gaps, so official figures may differ.")


def nothing_on_record(what: str) -> str:
    return (
        _("I have no match on record for {what}.").format(what=what)
        if what
        else _("I have no match on record.")
    )


def why_missing(understood: Understood) -> tuple[str, ...]:
    """Why the record lacks all of those matches, where that can be told."""
    if _lacks_a_side(understood):
        return (_("The record lacks Afghanistan's men's matches: its source, Cricsheet, withholds them."),)
    if understood.period and understood.period.first.year < _FIRST_YEAR + 2:
        return (_("The record starts in 2002, and its early years have gaps."),)
    return ()


def why_short(understood: Understood, *, of_nations: bool) -> tuple[str, ...]:
    """Why the record may not hold a whole rivalry."""
    if reason := why_missing(understood):
        return reason
    if understood.period or understood.latest or not of_nations:
        return (gaps(),)
    return (_("The record starts in 2002, and its early years have gaps."),)


def _lacks_a_side(understood: Understood) -> bool:
    return any(each and each.id == _AFGHANISTAN for each in (understood.team, understood.opponent))


def only_championship_finals() -> tuple[str, str]:
    headline = _("The record marks only the finals of the World Test Championship.")
    return headline, _("Ask for WTC finals, or for Tests in some years.")


def rivalry_headline(what: str) -> str:
    return "⚔️ " + _("{what}, in the matches on record").format(what=what)


def results_line(results: Results, team: Team, opponent: Team | None) -> str:
    no_result = results.matches - results.won - results.lost - results.ties - results.draws
    if opponent:
        tally = [f"{short_name(team)} {results.won}", f"{short_name(opponent)} {results.lost}"]
    else:
        tally = [_("won {count}").format(count=results.won), _("lost {count}").format(count=results.lost)]
    rest = (
        (results.draws, ngettext("{count} drawn", "{count} drawn", results.draws)),
        (results.ties, ngettext("{count} tied", "{count} tied", results.ties)),
        (no_result, ngettext("{count} no result", "{count} no result", no_result)),
    )
    tally += [text.format(count=count) for count, text in rest if count]
    return f"{matches_of(results.scope, results.matches)}: {', '.join(tally)}"


def among_them() -> str:
    return _("Among them:")


def latest() -> str:
    return _("Latest:")


def records_button(name: str) -> str:
    return _("Records: {name}").format(name=name)


def meeting_line(meeting: Meeting) -> str:
    result = status_words(meeting.status) if meeting.status.phase is Phase.OVER else _("no result yet")
    return fig.dotted(fig.day(meeting.day), scope_name(meeting.scope), result)


def results_headline(what: str, meetings: Sequence[Meeting]) -> str:
    if len(meetings) > 1:
        return "🏆 " + fig.dotted(_("Results"), what)
    status = meetings[0].status
    return f"{'🏆' if status.winner else '🤝'} {fig.dotted(status_words(status), what)}"


def result_lines(meetings: Sequence[Meeting]) -> tuple[str, ...]:
    """The result of a lone match is in the headline."""
    if len(meetings) == 1:
        return (_meeting_line(meetings[0]),)
    return tuple(line for each in meetings for line in ("", _meeting_line(each), status_words(each.status)))


def _meeting_line(meeting: Meeting) -> str:
    sides = fig.against(*(team_name(team) for team in meeting.teams))
    scope = scope_name(meeting.scope) if has_records(meeting.scope) else ""
    return fig.dotted(sides, scope, fig.day(meeting.day))


def only_the_latest() -> str:
    return _("There are more. Give a side, a month or a day for others.")


def card_headline(match: PlayedMatch) -> str:
    """ "India v Sri Lanka · Final, Mumbai · World Cup 2011"."""
    scope = scopes_of(match.fixture, match.match_type)[-1]
    name = scope_name(scope) if has_records(scope) else ""
    series = "" if ":" in scope.id and name else proper_name(match.fixture.competition)
    return fig.dotted(title(match.fixture), series, f"{name} {match.fixture.start.year}".strip())
