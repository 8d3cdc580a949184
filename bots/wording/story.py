"""The story of a match: its preview, the sides, the best performers, a day's play and the turning point."""

from collections.abc import Mapping, Sequence

from bots.chat import Command
from bots.wording import figures as fig
from bots.wording.forecasts import percent
from bots.wording.language import N_, _, ngettext, pgettext
from bots.wording.lookups import WHICH_MATCH
from bots.wording.names import short_name, team_name
from core.cricket.match import Fixture, Format, Player, Status, Team
from core.cricket.performances import DayOfPlay, Performers, best_performers
from core.cricket.result import Outcome
from core.cricket.scorecard import SIDE, Scorecard
from core.engine.facts.match import TurningPoint
from storage.history.previews import Changes, Preview

SUMMARY = Command("summary", N_("What you missed, in a few lines"), "match", WHICH_MATCH, lookup=True)
XI = Command("xi", N_("Both sides, and the changes"), "match", WHICH_MATCH, lookup=True)

_TURNED = 0.12  # a smaller swing in the chance is not called a turning point


def _labelled(label: str, text: str) -> str:
    return _("{label}: {text}").format(label=label, text=text) if text else ""


def _figures(side: Performers) -> str:
    batters = (
        f"{each.batting.player.short} {fig.made(each.batting, not_out=each.not_out)}" for each in side.batters
    )
    bowlers = (f"{each.player.short} {each.wickets}/{each.runs}" for each in side.bowlers)
    return fig.dotted(", ".join(batters), ", ".join(bowlers))


def performer_lines(sides: Sequence[Performers]) -> tuple[str, ...]:
    """ "IND: Iyer 105 (90), Gill 104 (97) · Ashwin 3/41", for each side."""
    return tuple(_labelled(short_name(each.team), _figures(each)) for each in sides)


def innings_lines(fixture: Fixture, card: Scorecard) -> tuple[str, ...]:
    """ "IND 399/5 (50) · Iyer 105 (90) · Green 2/103", for each innings that has begun."""
    return tuple(
        fig.dotted(
            fig.scoreline(each.score, fixture.format), *map(_figures, best_performers(fixture, (each,)))
        )
        for each in card
        if each.at
    )


def award_line(players: Sequence[Player]) -> str:
    text = ngettext("Player of the match: {names}", "Players of the match: {names}", len(players))
    return text.format(names=fig.together([each.name for each in players])) if players else ""


def day_lines(day: DayOfPlay | None, match_format: Format) -> tuple[str, ...]:
    if not day:
        return ()
    if not (day.balls or day.runs):
        return (_("There was no play today"),)
    total = _("Today: {runs} and {wickets} in {overs}").format(
        runs=_runs(day.runs), wickets=_wickets(day.wickets), overs=fig.span(day.balls, match_format)
    )
    return total, *performer_lines(day.performers)


def _runs(count: int) -> str:
    return ngettext("{count} run", "{count} runs", count).format(count=count)


def _wickets(count: int) -> str:
    return ngettext("{count} wicket", "{count} wickets", count).format(count=count)


def swing_line(swing: TurningPoint | None, match_format: Format, *, finished: bool = True) -> str:
    """ "Turning point: ball 14.6 of CSK's innings, a four by Jadeja · CSK 42% → 100%"."""
    if not swing:
        return ""
    if not finished:
        text = _("Biggest swing so far: {when}, {what}")
    elif swing.now - swing.was < _TURNED:
        text = _("Biggest swing: {when}, {what}")
    else:
        text = _("Turning point: {when}, {what}")
    story = text.format(when=_when(swing, match_format), what=_what(swing))
    return fig.dotted(story, f"{short_name(swing.team)} {percent(swing.was)}% → {percent(swing.now)}%")


def _when(swing: TurningPoint, match_format: Format) -> str:
    first, last, per_over = swing.first_ball, swing.last_ball, match_format.balls_per_over
    in_super_over = match_format.is_super_over(swing.innings)
    if in_super_over:
        innings = _("{team}'s super over")
    elif match_format is Format.MULTI_DAY:
        innings = _("{team}'s first innings") if swing.innings < 3 else _("{team}'s second innings")
    else:
        innings = _("{team}'s innings")
    by_count = in_super_over or match_format is Format.HUNDRED
    label = str if by_count else fig.ball_number
    if first == last:
        text = _("ball {last} of {innings}")
    elif by_count or last % per_over or last - first + 1 != per_over:
        text = _("balls {first}–{last} of {innings}")
    else:
        text = _("the {nth} over of {innings}")
    return text.format(
        first=label(first),
        last=label(last),
        nth=fig.ordinal(last // per_over),
        innings=innings.format(team=short_name(swing.batting)),
    )


def _what(swing: TurningPoint) -> str:
    if swing.hit_by:
        text = _("a six by {batter}") if swing.runs == 6 else _("a four by {batter}")
        return text.format(batter=swing.hit_by.short)
    runs = _runs(swing.runs) if swing.runs else _("no run")
    if not swing.out:
        return runs
    names = [each.short for each in swing.out if each]
    if len(names) < len(swing.out):
        return _("{runs} and {wickets}").format(runs=runs, wickets=_wickets(len(swing.out)))
    if swing.runs:
        text = ngettext("{runs}, with {names} out", "{runs}, with {names} out", len(names))
    else:
        text = ngettext("{names} out", "{names} out", len(names))
    return text.format(names=fig.together(names), runs=runs)


def side_lines(fixture: Fixture, names: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """A line for each side whose players `names` has, by team id."""
    return fig.lines(
        *(_labelled(short_name(team), ", ".join(names.get(team.id, ()))) for team in fixture.teams)
    )


def side_not_named(team: Team) -> str:
    return _("The feed has not named {team}'s side.").format(team=team_name(team))


def sides_not_named(fixture: Fixture, *, tossed: bool) -> str:
    if tossed:
        text = _("The feed has not named the sides for {match}.")
    else:
        text = _("The sides for {match} are not out yet. They come with the toss.")
    return text.format(match=fig.versus(fixture))


def change_lines(sides: Sequence[Changes]) -> tuple[str, ...]:
    """Each gives the date of the side that it compares with, as the history may lack a later one."""
    return tuple(map(_changes, sides))


def _changes(side: Changes) -> str:
    if side.came_in and side.left_out:
        text = _("{team} changes from {day}: {came} in; {left} out")
    elif side.came_in:
        text = _("{team} changes from {day}: {came} in")
    elif side.left_out:
        text = _("{team} changes from {day}: {left} out")
    else:
        text = _("{team} are unchanged from {day}")
    came, left = (fig.together([each.name for each in players]) for players in (side.came_in, side.left_out))
    line = text.format(team=short_name(side.team), day=fig.day(side.since), came=came, left=left)
    note = ngettext("{count} played that day", "{count} played that day", side.played).format(
        count=side.played
    )
    return fig.dotted(line, note if side.left_out and side.played > SIDE else "")


def preview_lines(fixture: Fixture, preview: Preview) -> tuple[str, ...]:
    return fig.lines(_form(fixture, preview), _head_to_head(fixture, preview), _ground(preview))


def _form(fixture: Fixture, preview: Preview) -> str:
    runs = (
        pgettext("a side's form", "{team} {results}").format(
            team=short_name(team), results=" ".join(_letter(each.status, team) for each in recent)
        )
        for team, recent in zip(fixture.teams, preview.form, strict=True)
        if recent
    )
    if not (form := fig.dotted(*runs)):
        return ""
    latest = max(each.day for recent in preview.form for each in recent)
    return _("Form to {day}, latest first: {form}").format(day=fig.day(latest), form=form)


def _letter(status: Status, team: Team) -> str:
    match status.outcome:
        case Outcome.WON if status.winner and status.winner.id == team.id:
            return pgettext("won", "W")
        case Outcome.WON:
            return pgettext("lost", "L")
        case Outcome.DRAW:
            return pgettext("drawn", "D")
        case Outcome.TIE:
            return pgettext("tied", "T")
    return pgettext("no result", "NR")


def _head_to_head(fixture: Fixture, preview: Preview) -> str:
    if not (met := preview.head_to_head):
        return ""
    text = ngettext(
        "Head to head: {team} {won}–{lost} {other}, in {count} match on record",
        "Head to head: {team} {won}–{lost} {other}, in {count} matches on record",
        met.matches,
    )
    team, other = fixture.teams
    return text.format(
        team=short_name(team), other=short_name(other), won=met.won, lost=met.lost, count=met.matches
    )


def _ground(preview: Preview) -> str:
    text = ngettext(
        "Usual first innings here: {runs}, from the last {count} match",
        "Usual first innings here: {runs}, from the last {count} matches",
        preview.matches_at_ground,
    )
    return (
        text.format(runs=preview.usual_score, count=preview.matches_at_ground) if preview.usual_score else ""
    )
