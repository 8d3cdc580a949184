"""The words of /leaderboard."""

from collections.abc import Sequence

from bots.chat import Command, Message
from bots.wording import figures as fig
from bots.wording.game import player, points
from bots.wording.language import N_, _, ngettext
from bots.wording.names import proper_name
from bots.wording.ordinals import ordinal
from core.cricket.match import Fixture
from storage.bot.leaderboards import BOT, Standing

LEADERBOARD = Command(
    "leaderboard",
    N_("Who leads the prediction game"),
    "board",
    N_("week, competition or all"),
    lookup=True,
    of_chat=True,
    names_asker=True,
)


def this_week() -> str:
    return _("This week")


def this_competition(fixture: Fixture) -> str:
    return fig.dotted(_("This competition"), proper_name(fixture.series))


def all_time() -> str:
    return _("All time")


def nothing_scored() -> Message:
    return Message(_("Nobody has scored yet. The leaderboard starts with the first result."))


def which_board() -> str:
    return _("Use /leaderboard alone, or with week, competition or all.")


def board(title: str, standings: Sequence[Standing], asker: str | None, most: int) -> list[str]:
    """The leaders, then the bot and the asker wherever they stand."""
    if not standings:
        return [title, _("No results yet.")]
    shown = [*standings[:most], *(each for each in standings[most:] if each.user in (BOT, asker))]
    return [title, *(_line(each, is_asker=each.user == asker) for each in shown)]


def _line(standing: Standing, *, is_asker: bool) -> str:
    name = "🤖 " + _("The bot") if standing.user == BOT else player(standing.name)
    return fig.dotted(f"{standing.place}. {name}", points(standing.points)) + " ◀" * is_asker


def own_place(standing: Standing, players: int, streak: int) -> tuple[str, str]:
    place = _("All-time place for {name}: {place} of {count}").format(
        name=player(standing.name), place=ordinal(standing.place), count=f"{players:,}"
    )
    text = ngettext("Streak: {count} right pick", "Streak: {count} right picks in a row", streak)
    return place, text.format(count=streak)


def not_placed() -> str:
    return _("You have no place yet. Pick the next match to get one.")


def leaderboard(boards: Sequence[Sequence[str]], own: Sequence[str]) -> Message:
    """Boards that are alike, as all are in a chat's first week, are given once under all their titles."""
    titles: dict[tuple[str, ...], list[str]] = {}
    for title, *standings in boards:
        titles.setdefault(tuple(standings), []).append(title)
    blocks = ((*each, *standings) for standings, each in titles.items())
    body = (line for lines in (*blocks, own) if lines for line in ("", *lines))
    return Message("🏅 " + _("Leaderboard"), tuple(body))
