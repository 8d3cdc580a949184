"""The bot's profile, its short menu of commands, and /help, which groups them all."""

from collections.abc import Iterable

from bots.chat import Command, Message
from bots.wording.language import N_, _
from bots.wording.replies import needs_the_bot

HELP = Command("help", N_("What I can do"), lookup=True)
START = Command("start", N_("Get started"))

_MENU = "follow unfollow score matches scorecard predict live table stats game settings language help"
_GROUPS = (
    ("🔔", N_("Alerts"), "follow unfollow following live digest"),
    ("🏏", N_("Today's cricket"), "score matches scorecard summary xi predict chart trending"),
    ("🏆", N_("Tournaments"), "table results schedule"),
    ("📚", N_("Careers and records"), "stats top records h2h"),
    ("🎯", N_("The prediction game"), "game pick guess leaderboard forgetme"),
    ("⚙️", N_("This chat's settings"), "settings language delay mute quiet timezone forget"),
)


def description() -> str:
    """Fills a new Telegram chat, and is on the Discord profile, which takes at most 400 characters."""
    return _(
        "Follow a team, a league or a player, and get every wicket, milestone and forecast as it happens. "
        "Ask for live scores, scorecards, points tables and records, or add me to a group and predict the "
        "winners together."
    )


def short_description() -> str:
    """On the bot's profile. At most 120 characters."""
    return _("Live cricket: every wicket, milestone and forecast as it happens.")


def summary(command: Command) -> str:
    return _(command.summary)


def hint(command: Command) -> str:
    return _(command.hint) if command.hint else command.argument


def _named(commands: Iterable[Command], names: str) -> list[Command]:
    by_name = {each.name: each for each in commands}
    return [by_name[name] for name in names.split() if name in by_name]


def short_menu(commands: Iterable[Command]) -> list[Command]:
    """For a platform that also takes commands which its menu does not list."""
    return _named(commands, _MENU)


def help_message(commands: Iterable[Command], *, group: bool, inline_name: str = "") -> Message:
    notes = [_("Only admins can change follows and settings here.")] if group else []
    if inline_name:
        notes.append(_("Type {bot} and a team in any chat to share its score.").format(bot=inline_name))
    headline = _("Start with /follow IND-AUS, /follow RCB or /follow IPL")
    return Message(headline, (*_grouped(commands), *(("", *notes) if notes else ())))


def help_where_absent(commands: Iterable[Command]) -> Message:
    headline, *advice = needs_the_bot()
    return Message(headline, (*advice, *_grouped(commands)))


def _grouped(commands: Iterable[Command]) -> list[str]:
    rest, lines = [each for each in commands if each not in (HELP, START)], []
    for icon, heading, names in _GROUPS:
        if members := _named(rest, names):
            lines += ["", f"{icon} {_(heading)}", *map(_entry, members)]
            rest = [each for each in rest if each not in members]
    return [*lines, "", *map(_entry, rest)] if rest else lines


def _entry(command: Command) -> str:
    return f"/{command.name} – {summary(command)}"
