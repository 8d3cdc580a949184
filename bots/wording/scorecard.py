"""The full scorecard, narrow enough for a phone."""

from bots.chat import Line, Table
from bots.wording import figures as fig
from bots.wording.language import _
from core.cricket.match import Batting, Format
from core.cricket.scorecard import Innings

_NAME = 16


def innings_card(innings: Innings, match_format: Format) -> tuple[Line, ...]:
    title = fig.scoreline(innings.score, match_format)
    if not innings.batters:
        return (title,)
    rows = [row for batting in innings.batters.values() for row in _batter_rows(innings, batting)]
    extras = innings.runs - sum(each.runs for each in innings.batters.values())
    # With a batter unaccounted for, what is left over is not just extras.
    if extras >= 0 and all(fall.dismissal for fall in innings.falls):
        rows.append(_("Extras").ljust(_NAME) + f" {extras:3}")
    rows.append("")
    rows += [
        f"{each.player.short[:_NAME]:{_NAME}} {fig.overs(each.balls, match_format):>4} "
        f"{each.wickets:2}/{each.runs}"
        for each in innings.bowlers.values()
    ]
    falls = ", ".join(str(fall.runs) for fall in innings.falls)
    return (
        title,
        Table("\n".join(rows)),
        *fig.lines(falls and _("Wickets fell at {totals}").format(totals=falls)),
    )


def _batter_rows(innings: Innings, batting: Batting) -> list[str]:
    key = batting.player.id
    out = innings.dismissal_of(key)
    row = f"{batting.player.short[:_NAME]:{_NAME}} {batting.runs:3}{' ' if out else '*'}({batting.balls})"
    if out:
        return [row, f"  {fig.how_out(out)}"]
    return [row] if key in innings.crease or not innings.crease else [row, "  " + _("retired")]
