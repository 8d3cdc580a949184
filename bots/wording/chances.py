"""Chances of qualifying, what a side needs, and what is at stake in a match."""

from collections.abc import Sequence

from bots.chat import Line
from bots.wording import figures as fig
from bots.wording.fixed_width import alignable
from bots.wording.language import _, ngettext, pgettext
from bots.wording.names import short_name
from bots.wording.tables import columns, group_name, side
from core.cricket.match import Fixture, Format, Team
from core.tournaments.margin import Margin, Task
from core.tournaments.outlook import Outlook, SideOutlook
from core.tournaments.proof import Verdict
from core.tournaments.table import Group, PointsTable, plays_in

_MATTERS = 0.02  # a smaller swing may be only the luck of the simulation
_LIKELY = 0.9
_MOST_MARGINS = 3


def _chance(value: float, proved: Verdict | None = None) -> str:
    """Only arithmetic gives a certainty, however the simulated seasons fell."""
    if proved:
        return "100%" if proved is Verdict.THROUGH else "0%"
    return "<1%" if value < 0.005 else ">99%" if value > 0.995 else f"{min(max(round(value * 100), 1), 99)}%"


def _qualifying(own: SideOutlook) -> str:
    if own.verdict:
        return _("through") if own.verdict is Verdict.THROUGH else pgettext("of a competition", "out")
    return _chance(own.chances.qualify)


def _title(own: SideOutlook, group: Group) -> str:
    title = own.chances.title or 0
    # Once the table is final, only a defeat in the play-offs leaves a side with no simulated title.
    beaten = own.verdict is Verdict.OUT or not (group.remaining or title)
    return _chance(title, Verdict.OUT if beaten else None)


def _has_top_two(group: Group) -> bool:
    return bool(group.stage and group.stage.places > 2 and group.remaining)


def chances_table(group: Group, outlook: Outlook) -> list[Line]:
    """Nothing once there is nothing left to give a chance of."""
    sides = [(row.team, outlook[row.team.id]) for row in group.rows if row.team.id in outlook]
    titled = any(own.chances.title not in (None, 0, 1) for _team, own in sides)
    if not (sides and (group.remaining or titled)):
        return []
    if not group.remaining:
        sides = [(team, own) for team, own in sides if own.chances.title]
    cells, meanings = alignable(lambda: _chances(group, sides, titled))
    return [columns(list(zip(*cells, strict=True))), *fig.lines(meanings)]


def _chances(group: Group, sides: Sequence[tuple[Team, SideOutlook]], titled: bool) -> list[list[str]]:
    """The columns, each with its head."""
    cells = [[_("Chances"), *(side(team) for team, _own in sides)]]
    if group.remaining:
        cells.append([_("Qualify"), *(_qualifying(own) for _team, own in sides)])
    if _has_top_two(group):
        cells.append([_("Top 2"), *(_chance(own.chances.top_two, own.top_two) for _team, own in sides)])
    if titled:
        cells.append([_("Title"), *(_title(own, group) for _team, own in sides)])
    return cells


def why_no_chances(table: PointsTable) -> str:
    if not (table.rules and table.points):
        return _("I don't know how sides qualify here, so I give no chances.")
    return _("Not all of the fixtures are known yet, so I give no chances.")


def side_summary(group: Group, team: Team, own: SideOutlook) -> str:
    """ "RCB: 62% to qualify · top two 11% · title 14%"."""
    if own.verdict is Verdict.OUT:
        return _("{team} are out").format(team=short_name(team))
    text = _("{team} are through") if own.verdict else _("{team}: {chance} to qualify")
    top_two = _("top two {chance}").format(chance=_chance(own.chances.top_two, own.top_two))
    return fig.dotted(
        text.format(team=short_name(team), chance=_chance(own.chances.qualify)),
        top_two if _has_top_two(group) else "",
        "" if own.chances.title is None else _("title {chance}").format(chance=_title(own, group)),
    )


def side_needs(group: Group, team: Team, own: SideOutlook) -> tuple[str, ...]:
    """What a side that is neither through nor out must do, and whom it should cheer for."""
    return () if own.verdict else fig.lines(_wins_needed(team, own), _result_that_matters(group, team, own))


def _wins_needed(team: Team, own: SideOutlook) -> str:
    by_wins, sure = own.chances.by_wins, own.wins_to_be_sure
    left = len(by_wins) - 1
    if not left:
        return _("{team} have played all their matches, and need other results.").format(
            team=short_name(team)
        )
    seen = [(wins, chance) for wins, chance in enumerate(by_wins) if chance is not None]
    wins, chance = next((each for each in seen if each[1] >= _LIKELY), seen[-1])
    if sure == left:
        text = ngettext(
            "{team} need to win their last match to be sure.",
            "{team} need to win their last {left} to be sure.",
            left,
        )
    elif sure:
        wins = sure
        text = ngettext(
            "{team} need {wins} win from their last {left} to be sure.",
            "{team} need {wins} wins from their last {left} to be sure.",
            wins,
        )
    elif not wins:
        text = _("{team} need little more: {chance} even with no more wins.")
    elif chance >= _LIKELY and wins == left:
        text = ngettext(
            "{team} need to win their last match for a {chance} chance.",
            "{team} need to win their last {left} for a {chance} chance.",
            left,
        )
    elif wins < left:
        text = ngettext(
            "{team} need {wins} win from their last {left} for a {chance} chance.",
            "{team} need {wins} wins from their last {left} for a {chance} chance.",
            wins,
        )
    else:
        text = ngettext(
            "{team} need more than a win: their last match would bring them only to {chance}.",
            "{team} need more than wins: all {left} would bring them only to {chance}.",
            left,
        )
    return text.format(team=short_name(team), wins=wins, left=left, chance=_chance(chance))


def _result_that_matters(group: Group, team: Team, own: SideOutlook) -> str:
    swings = own.chances.swings
    others = [
        each.fixture for each in group.remaining if each.fixture.id in swings and not plays_in(team.id, each)
    ]
    fixture = max(others, key=lambda each: abs(swings[each.id].first - swings[each.id].second), default=None)
    if not fixture or (best := max(swings[fixture.id])) - (worst := min(swings[fixture.id])) < _MATTERS:
        return ""
    winner = fixture.teams[swings[fixture.id].second == best]
    return _(
        "The other result that matters most: {winner} to beat {loser} ({best} if so, {worst} if not)."
    ).format(
        winner=short_name(winner),
        loser=short_name(fixture.opponent(winner)),
        best=_chance(best),
        worst=_chance(worst),
    )


def margin_lines(margins: Sequence[Margin], supposed: int, match_format: Format) -> tuple[str, ...]:
    """`supposed` is the first innings' total, while that is only a forecast."""
    lines = [f"🧮 {_margin(each, match_format)}" for each in margins[:_MOST_MARGINS]]
    if lines and supposed:
        lines.insert(0, _("If the first innings ends on {total}:").format(total=supposed))
    return tuple(lines)


def _margin(margin: Margin, match_format: Format) -> str:
    match margin.task:
        case Task.HOLD_TO:
            text = _("{team} must hold {opponent} to {runs} or fewer to finish above {rival} on net run rate")
        case Task.WIN_WITHIN:
            text = _("{team} must win within {overs} to finish above {rival} on net run rate")
        case Task.REACH:
            text = _("Even in defeat, {team} finish above {rival} on net run rate if they reach {runs}")
        case Task.LAST:
            text = _("Even in defeat, {team} finish above {rival} on net run rate if the chase takes {overs}")
    names = {
        "team": short_name(margin.side),
        "opponent": short_name(margin.opponent),
        "rival": short_name(margin.rival),
    }
    return text.format(runs=margin.figure, overs=fig.span(margin.figure, match_format), **names)


def at_stake(table: PointsTable, outlook: Outlook, fixture: Fixture) -> tuple[str, ...]:
    """For a reminder: a line on each side."""
    if not (group := table.group_with(fixture.id)):
        return ()
    stakes = [_stake(group, team, outlook.get(team.id), fixture) for team in fixture.teams]
    heading = _("At stake in {group}:").format(group=group_name(group)) if group.name else _("At stake:")
    return (f"📊 {heading}", *stakes) if all(stakes) else ()


def _stake(group: Group, team: Team, own: SideOutlook | None, fixture: Fixture) -> str:
    place = group.position(team.id)
    names = {"team": short_name(team), "place": fig.ordinal(place)}
    swing = own.chances.swings.get(fixture.id) if own else None
    if own and own.verdict is Verdict.OUT:
        return _("{team} ({place}) are already out").format(**names)
    if own and own.verdict:
        if own.top_two or not _has_top_two(group):
            return _("{team} ({place}) are already through").format(**names)
        text = _("{team} ({place}) are already through, and {chance} to finish in the top two")
        return text.format(chance=_chance(own.chances.top_two), **names)
    if not (own and swing):
        row = group.rows[place - 1]
        text = ngettext(
            "{team} are {place} on {points} point", "{team} are {place} on {points} points", int(row.points)
        )
        return text.format(points=f"{row.points:g}", **names) if row.played else ""
    win, defeat = swing if team.id == fixture.teams[0].id else swing[::-1]
    is_next = group.left_for(team.id)[0].fixture.id == fixture.id
    match (is_next and own.with_a_win is Verdict.THROUGH, is_next and own.with_a_defeat is Verdict.OUT):
        case True, True:
            text = _("{team} ({place}) go through with a win, and out with a defeat")
        case True, False:
            text = _("{team} ({place}) go through with a win; {defeat} to qualify with a defeat")
        case False, True:
            text = _("{team} ({place}) go out with a defeat; {win} to qualify with a win")
        case _:
            text = _("{team} ({place}): {win} to qualify with a win, {defeat} with a defeat")
    return text.format(win=_chance(win), defeat=_chance(defeat), **names)
