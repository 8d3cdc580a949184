"""The full scorecard, narrow enough for a phone."""

import textwrap
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bots.chat import Line, Table
from bots.wording import figures as fig
from bots.wording.fixed_width import has_simple_letters
from bots.wording.language import _, pgettext
from core.cricket.match import Batting, Bowling, Closure, Fixture, Format, Lineups, Player
from core.cricket.scorecard import Fall, Innings, Scorecard
from core.identity.short_names import short_names, with_initial

WIDTH = 34  # characters of a fixed-width font
_BATTER_COLUMNS = "{:1}{:>4}{:>3}{:>3}{:>4}"  # after the runs: star, balls, fours, sixes, strike rate
_BOWLER_COLUMNS = "{:>3}{:>4}{:>3}{:>5}"  # after the overs: maidens, runs, wickets, economy


def match_card(fixture: Fixture, lineups: Lineups, card: Scorecard, *, finished: bool) -> tuple[Line, ...]:
    """Every innings that has begun, each after a blank line."""
    players = short_names(fixture, lineups, card)
    begun = [each for each in card if each.at or each.closure]
    body: list[Line] = []
    for innings in begun:
        body += ["", fig.scoreline(innings.score, fixture.format)]
        if innings.batters:
            over = finished or bool(innings.closure) or innings is not begun[-1]
            waiting = _not_batted(innings, lineups.get(innings.team.id, ()), fixture.format, over=over)
            body += _InningsCard(innings, fixture.format, players).lines(waiting)
    return tuple(body)


def _not_batted(innings: Innings, lineup: Sequence[Player], match_format: Format, *, over: bool) -> str:
    seen = {*innings.batters, *(each.id for each in innings.absent)}
    names = ", ".join(each.name for each in lineup if each.id not in seen)
    # A batter whose balls the feed has lost would seem not to have batted.
    unsure = not all(fall.dismissal for fall in innings.falls) or innings.closure is Closure.ALL_OUT
    if not names or unsure or match_format.is_super_over(innings.number):
        return ""
    return (_("Did not bat: {players}") if over else _("Yet to bat: {players}")).format(players=names)


class _InningsCard:
    def __init__(self, innings: Innings, match_format: Format, players: dict[str, Player]) -> None:
        self._innings, self._format, self._players = innings, match_format, players

    def lines(self, not_batted: str) -> tuple[Line, ...]:
        rows = (*self._batting(), "", *self._bowling())
        return (Table("\n".join(rows)), *fig.lines(self._falls(), not_batted))

    def _batting(self) -> Iterator[str]:
        innings = self._innings
        heads = (pgettext("balls faced", "B"), _("4s"), _("6s"), pgettext("strike rate", "SR"))
        yield from _labelled(_("Batting"), pgettext("runs", "R"), _BATTER_COLUMNS.format("", *heads))
        for batting in innings.batters.values():
            yield from self._batter(batting)
        for player in innings.absent:
            yield _row(self._names(player), "-", _BATTER_COLUMNS.format(*[""] * 5))
            yield "  " + _("absent hurt")
        extras = innings.runs - sum(each.runs for each in innings.batters.values())
        # With a batter unaccounted for, what is left over is not just extras.
        if extras >= 0 and all(fall.dismissal for fall in innings.falls):
            blank = _BATTER_COLUMNS.format(*[""] * 5)
            yield (
                _row([_("Extras")], str(extras), blank) if has_simple_letters() else f"{_('Extras')} {extras}"
            )

    def _batter(self, batting: Batting) -> Iterator[str]:
        innings, key = self._innings, batting.player.id
        rate = int(100 * batting.runs / batting.balls + 0.5) if batting.balls else "-"
        star = "*" * innings.is_not_out(key)
        figures = _BATTER_COLUMNS.format(star, batting.balls, batting.fours, batting.sixes, rate)
        yield _row(self._names(batting.player), str(batting.runs), figures)
        if left := innings.dismissal_of(key) or innings.retirements.get(key):
            how = fig.how_out(replace(left, bowler=left.bowler and self._named(left.bowler)))
            yield from textwrap.wrap(how, WIDTH, initial_indent="  ", subsequent_indent="    ")

    def _bowling(self) -> Iterator[str]:
        by_balls = self._format is Format.HUNDRED
        rate = pgettext("runs a ball", "RPB") if by_balls else pgettext("economy", "Econ")
        heads = (pgettext("maidens", "M"), pgettext("runs", "R"), pgettext("wickets", "W"), rate)
        length = pgettext("balls bowled", "B") if by_balls else pgettext("overs", "O")
        yield from _labelled(_("Bowling"), length, _BOWLER_COLUMNS.format(*heads))
        yield from map(self._bowler, self._innings.bowlers.values())

    def _bowler(self, bowling: Bowling) -> str:
        maidens = self._innings.maidens.get(bowling.player.id, 0)
        # Two decimals, unless they would not fit the column.
        rate = fig.run_rate(bowling.runs, bowling.balls, self._format, digits=2)
        if len(rate) > 4:
            rate = fig.run_rate(bowling.runs, bowling.balls, self._format, digits=1)
        figures = _BOWLER_COLUMNS.format(maidens, bowling.runs, bowling.wickets, rate or "-")
        length = (
            str(bowling.balls) if self._format is Format.HUNDRED else fig.overs(bowling.balls, self._format)
        )
        return _row(self._names(bowling.player), length, figures)

    def _falls(self) -> str:
        falls = ", ".join(self._fall(number, each) for number, each in enumerate(self._innings.falls, 1))
        return falls and _("Fall of wickets: {falls}").format(falls=falls)

    def _fall(self, number: int, fall: Fall) -> str:
        score, overs = f"{fall.runs}/{number}", fig.overs(fall.balls, self._format)
        if not fall.dismissal:  # the score is only the first that showed it
            return _("by {score}").format(score=score)
        return f"{score} ({self._named(fall.dismissal.player).short}, {overs})"

    def _named(self, player: Player) -> Player:
        return self._players.get(player.id, player)

    def _names(self, player: Player) -> list[str]:
        player = self._named(player)
        return [player.name, with_initial(player), player.short]


def _labelled(label: str, first: str, rest: str) -> tuple[str, ...]:
    """A row of heads. A label whose width is not known has a line to itself."""
    return (_row([label], first, rest),) if has_simple_letters() else (label, _row([""], first, rest))


def _row(names: Sequence[str], first: str, rest: str) -> str:
    """The first of the names that fits, then the figures, flush right."""
    room = WIDTH - len(first) - len(rest) - 1
    name = next((each for each in names if len(each) <= room), names[-1][: room - 1] + "…")
    return f"{name:{room}} {first}{rest}".rstrip()
