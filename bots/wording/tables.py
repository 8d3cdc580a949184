"""Points tables, the score of a series, and what a result did to either."""

from collections.abc import Mapping, Sequence
from datetime import date

from bots import chat
from bots.chat import Command, Line
from bots.wording import figures as fig
from bots.wording.fixed_width import alignable
from bots.wording.language import N_, _, ngettext, pgettext
from bots.wording.names import proper_name, short_name, team_name
from bots.wording.scopes import competition_name
from bots.wording.times import duration
from core.cricket.match import Format, Team
from core.identity.topics import Competition
from core.tournaments.proof import Verdict
from core.tournaments.rules import Bonus, Playoffs
from core.tournaments.series import SeriesScore
from core.tournaments.table import Group, Move, PointsTable, TableRow
from storage.bot.alerts import Content
from storage.bot.preferences import Switch

TABLE = Command(
    "table",
    N_("The points table, and who can qualify"),
    "of",
    N_("A competition or a side, and a year; by default, what this chat follows"),
    lookup=True,
)
_LONGEST_NAME = 8
# A series in each format: between any sides, and between national ones.
_SERIES = {
    Format.MULTI_DAY: (N_("Multi-day"), N_("Tests")),
    Format.ONE_DAY: (N_("One-day"), N_("ODIs")),
    Format.T20: (N_("T20"), N_("T20Is")),
    Format.HUNDRED: (N_("100-ball"), N_("100-ball")),
}


def columns(rows: Sequence[Sequence[str]], line_after: int = 0) -> chat.Table:
    """The first column to the left and the rest to the right, with a line under so many rows of the body."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        " ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in rows
    ]
    if 0 < line_after < len(rows) - 1:
        lines.insert(line_after + 1, "-" * (sum(widths) + len(widths) - 1))
    return chat.Table("\n".join(lines))


def side(team: Team) -> str:
    """Its short name, which the column has room for."""
    return team.short[:_LONGEST_NAME]


def headline(competition: Competition | None, season: str) -> str:
    name = competition_name(competition) if competition else _("Points table")
    return f"📊 {name} {season}".rstrip()


def season_label(first: date, last: date) -> str:
    """ "2019", or "2023/24"."""
    return str(first.year) if first.year == last.year else f"{first.year}/{last.year % 100:02}"


def group_name(group: Group) -> str:
    """As a feed or the rules name it."""
    is_word = len(group.label) > 2 and group.label.isalpha()  # "North Group", but "Group A"
    label = (_("{label} Group") if is_word else _("Group {label}")).format(label=proper_name(group.label))
    return ", ".join(fig.lines(proper_name(group.name), label if group.label else ""))


def standings(group: Group, verdicts: Mapping[str, Verdict], *, has_points: bool) -> list[Line]:
    cells, meanings = alignable(lambda: _figures(group, verdicts, has_points))
    digits = len(str(len(group.rows)))
    names = ["", *(f"{number:>{digits}} {side(row.team)}" for number, row in enumerate(group.rows, 1))]
    places = group.stage.places if group.stage else 0
    table = columns(list(zip(names, *cells, strict=True)), places)
    return [*fig.lines(group_name(group)), table, *fig.lines(meanings)]


def _figures(group: Group, verdicts: Mapping[str, Verdict], has_points: bool) -> list[list[str]]:
    """The columns, each with its head."""
    rows = group.rows
    shown = {
        pgettext("played", "P"): [row.played for row in rows],
        pgettext("won", "W"): [row.won for row in rows],
        pgettext("lost", "L"): [row.lost for row in rows],
    }
    occasional = {
        pgettext("drawn", "D"): [row.drawn for row in rows],
        pgettext("tied", "T"): [row.tied for row in rows],
        pgettext("no result", "NR"): [row.no_result for row in rows],
    }
    shown |= {name: counts for name, counts in occasional.items() if any(counts)}
    cells = [[name, *map(str, counts)] for name, counts in shown.items()]
    if has_points:
        cells.append([pgettext("points", "Pts"), *(f"{row.points:g}" for row in rows)])
    if any(row.net_run_rate for row in rows):
        cells.append([pgettext("net run rate", "NRR"), *map(_rate, rows)])
    if verdicts:
        marks = {Verdict.THROUGH: pgettext("qualified", "Q"), Verdict.OUT: pgettext("eliminated", "E")}
        cells.append(["", *(marks[verdicts[row.team.id]] if row.team.id in verdicts else "" for row in rows)])
    return cells


def _rate(row: TableRow) -> str:
    text = "–" if row.net_run_rate is None else f"{row.net_run_rate:+.3f}"
    return "0.000" if text[1:] == "0.000" else text


def key(groups: Sequence[Group], verdicts: Mapping[str, Verdict]) -> str:
    """What the line and the marks mean."""
    stages = {each.stage.places for each in groups if each.stage}
    parts = []
    if len(stages) == 1 and (places := stages.pop()):
        parts.append(ngettext("The top side goes on", "The top {count} go on", places).format(count=places))
    if Verdict.THROUGH in verdicts.values():
        parts.append(_("Q is through"))
    if Verdict.OUT in verdicts.values():
        parts.append(_("E is out"))
    return fig.dotted(*parts)


def caveats(table: PointsTable) -> tuple[str, ...]:
    """Where the table is not simply the official one."""
    added, left_out = (
        fig.together([fig.short_versus(each.fixture) for each in matches[-3:]])
        for matches in (table.added, table.left_out)
    )
    stale = [
        short_name(row.team)
        for each in table.groups
        for row in each.rows
        if row.provisional and not row.rates
    ]
    return fig.lines(
        _("With {matches}, which ESPN's table does not count yet.").format(matches=added) if added else "",
        _("It does not count {matches} yet.").format(matches=left_out) if left_out else "",
        _("Net run rate is yet to be updated for {sides}.").format(sides=fig.together(stale))
        if stale
        else "",
    )


def past_caveats(table: PointsTable) -> tuple[str, ...]:
    if not table.rules:
        return (
            "⚠️ " + _("I don't know that season's rules, so there are no points, and the order is by wins."),
            _("Matches may be missing: the record has none that was washed out without a ball."),
        )
    estimated = _("In matches that rain revised, the ten-over bonus point is an estimate.")
    bonus = (estimated,) if table.rules.points.bonus is Bonus.HALFWAY_LEAD else ()
    if not table.missing:
        return bonus
    text = ngettext(
        "{count} match is missing, so points and places may differ from the official table.",
        "{count} matches are missing, so points and places may differ from the official table.",
        table.missing,
    )
    if table.rules.stages[0].games:  # a league of clubs
        why = _("The record has no match that was washed out without a ball.")
    else:
        why = _("The record has no match that was washed out without a ball, and none of Afghanistan's.")
    return "⚠️ " + text.format(count=table.missing), why, *bonus


def champions(team: Team | None) -> tuple[str, ...]:
    return ("🏆 " + _("{team} won the final.").format(team=team_name(team)),) if team else ()


def may_be_out_of_date() -> str:
    return "⚠️ " + _("The feed is not answering: this may be out of date.")


def out_of_date(age: float) -> str:
    return "⚠️ " + _("The feed is not answering: these standings are {duration} old.").format(
        duration=duration(age)
    )


def which_table() -> tuple[str, str]:
    return _("Which table?"), _("Name a competition or a side: /table IPL, or /table IPL 2019.")


def not_as_of_a_day() -> str:
    return _("This counts all of the season's results, not only those up to that date.")


def of_one_season() -> str:
    return _("This is one season only. For another, give its year.")


def no_table(name: str) -> str:
    return _("I have no table for {name}.").format(name=name)


def seasons_held(first: str, last: str) -> str:
    return _("The record runs from {first} to {last}.").format(first=first, last=last)


def series_line(score: SeriesScore) -> str:
    """ "India lead the series 2–0"."""
    (leader, other), (ours, theirs) = score.teams, score.wins
    over = score.left == 0 and not score.missing
    if not score.played:
        text = _("{team} v {other}: no match has been played yet")
    elif ours == theirs:
        text = (
            _("{team} and {other} drew the series {score}")
            if over
            else _("{team} and {other} are level at {score}")
        )
    elif over:
        text = _("{team} won the series {score}")
    else:
        text = (
            _("{team} have won the series, and lead {score}")
            if score.decided
            else _("{team} lead the series {score}")
        )
    return text.format(team=team_name(leader), other=team_name(other), score=f"{ours}–{theirs}")


def series_lines(scores: Sequence[SeriesScore]) -> list[str]:
    """A line for each format of a tour."""
    return [
        fig.dotted(_(_SERIES[each.format][each.international]), series_line(each), _series_rest(each))
        for each in scores
    ]


def _series_rest(score: SeriesScore) -> str:
    left = ngettext("{count} to play", "{count} to play", score.left or 0).format(count=score.left)
    missing = ngettext("{count} result is missing", "{count} results are missing", score.missing)
    return fig.dotted(
        left if score.left else "", missing.format(count=score.missing) if score.missing else ""
    )


def move(moved: Move) -> str:
    """ "RCB up to 4th on 14 points"."""
    count = round(moved.row.points)
    if moved.now < moved.was:
        text = ngettext(
            "{team} up to {place} on {points} point", "{team} up to {place} on {points} points", count
        )
    elif moved.now > moved.was:
        text = ngettext(
            "{team} down to {place} on {points} point", "{team} down to {place} on {points} points", count
        )
    else:
        text = ngettext("{team} {place} on {points} point", "{team} {place} on {points} points", count)
    return text.format(
        team=short_name(moved.row.team), place=fig.ordinal(moved.now), points=f"{moved.row.points:g}"
    )


def after_result(moved: Sequence[Move]) -> tuple[str, ...]:
    return ("📊 " + _("Table: {moves}").format(moves=fig.dotted(*map(move, moved))),)


def verdict_alert(
    competition: Competition, table: PointsTable, group: Group, team: Team, verdict: Verdict | None
) -> Content:
    """With no `verdict`, it takes back an earlier one, as after points are docked."""
    if verdict is Verdict.THROUGH:
        icon, text = "✅", _through(table, group)
    elif verdict is Verdict.OUT:
        icon, text = "❌", _("{team} are out of the {competition}")
    else:
        icon, text = "✏️", _("Correction: whether {team} go on in the {competition} is open again")
    name, place = competition_name(competition).removeprefix("The "), group.position(team.id)
    standing = move(Move(group.rows[place - 1], place, place, has_played=False))
    left = len(group.left_for(team.id))
    to_play = ngettext("{count} to play", "{count} to play", left).format(count=left) if left else ""
    first = f"{icon} {text.format(team=team_name(team), competition=name)}"
    return Content((first, fig.dotted(standing, to_play)), Switch.RESULTS, joined=(first,))


def _through(table: PointsTable, group: Group) -> str:
    rules = table.rules
    if not rules or group.stage != rules.stages[-1] or rules.playoffs is Playoffs.QUARTER_FINALS:
        return _("{team} are through to the next round of the {competition}")
    if rules.playoffs is Playoffs.SEMI_FINALS:
        return _("{team} are through to the semi-finals of the {competition}")
    return _("{team} are through to the play-offs of the {competition}")
