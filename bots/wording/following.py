"""The words of /follow, /unfollow and /following."""

from collections.abc import Sequence

from bots.chat import Command
from bots.questions.question import Kind
from bots.wording.forecasts import segment
from bots.wording.language import N_, _, ngettext
from bots.wording.names import proper_name
from bots.wording.questions import format_name
from bots.wording.scopes import subject_label
from bots.wording.state import title
from bots.wording.times import duration
from core.cricket.match import Fixture, Format, Team
from core.identity.topics import Competition
from storage.bot.chats import Follow
from storage.bot.preferences import Preferences, Preset, Switch

FOLLOW = Command(
    "follow",
    N_("Get a team's, pair's, league's or player's alerts"),
    "target",
    N_("IND-AUS, RCB, Kohli, or IPL result"),
)
UNFOLLOW = Command("unfollow", N_("Stop following something"), "target", N_("What to unfollow, or all"))
FOLLOWING = Command("following", N_("What this chat follows"), lookup=True, of_chat=True)

_NAMED = 5  # follows that one line names
# Each preset's name, and what a follow that has it brings.
_PRESETS = {
    Preset.EVERYTHING: (N_("everything"), N_("You'll get every alert for {name}.")),
    Preset.KEY_MOMENTS: (
        N_("key moments"),
        N_("You'll get wickets, milestones, close finishes and results for {name}."),
    ),
    Preset.HIGHLIGHTS: (
        N_("highlights"),
        N_("You'll get the moments that move a match, and the results, for {name}."),
    ),
    Preset.RESULT_ONLY: (N_("result only"), N_("You'll get only the results for {name}.")),
}


def follow_what() -> str:
    return _("What would you like to follow?")


def examples() -> str:
    return _("Try a pair (IND-AUS), a team (RCB), a competition (IPL), a player (Kohli) or thrillers.")


def news_label() -> str:
    return _("cricket news")


def thrillers_label() -> str:
    return _("thrillers")


def thrillers_promise(preferences: Preferences) -> str:
    if Switch.FINISHES in preferences.off:
        return _("This chat has close finishes turned off: /settings finishes on ends that.")
    return _(
        "You'll get only close finishes and their results, from internationals and the well-known leagues."
    )


def match_label(fixture: Fixture) -> str:
    return _("{match} (this match only)").format(match=title(fixture))


def in_format(subject: tuple[Team, ...] | Competition, kind: Kind) -> str:
    return _("{name}, {matches} only").format(name=subject_label(subject), matches=format_name(kind))


def championship_tests() -> str:
    return _("Feeds don't mark its matches, so this is every Test between two of its nine sides.")


def too_many(most: int) -> tuple[str, str]:
    headline = ngettext(
        "This chat already follows {count} thing, the most it can.",
        "This chat already follows {count} things, the most it can.",
        most,
    )
    return headline.format(count=most), _("/unfollow one first.")


def match_is_over() -> str:
    return _("That match is over or no longer listed. /matches shows what is on.")


def followed(label: str, *, already: bool = False) -> str:
    return (_("Already following {name}") if already else _("Following {name}")).format(name=label)


def feed_down() -> str:
    return _("The score feed is not answering just now. Alerts will begin when it does.")


def live_now(fixture: Fixture) -> str:
    return _("Live now: {match}").format(match=title(fixture))


def next_match(fixture: Fixture) -> str:
    return _("Next: {match}").format(match=title(fixture))


def score_only() -> str:
    return _("The feed has no ball-by-ball for this match, so alerts come from the score alone.")


def muted(seconds: float) -> str:
    return _("This chat is muted for another {duration}: /mute off ends that.").format(
        duration=duration(seconds)
    )


def news_promise() -> str:
    return _("You'll hear when a story breaks widely, a few times a day at most.")


def player_promise() -> str:
    return _("You'll hear when they come in, pass a milestone, take a wicket or get out, in any match.")


def promise(preferences: Preferences, match_format: Format | None) -> str:
    """What the chat will be sent. The format is that of its next match, if one is listed."""
    chosen = preferences.preset is not Preset.EVERYTHING
    if not match_format:
        if chosen:
            return _("No match is listed yet. When one is, you'll get the alerts chosen in /settings.")
        return _("No match is listed yet. When one is, you'll get wickets, milestones and forecasts.")
    if chosen:
        return _("You'll get the alerts chosen in /settings.")
    if preferences.score_overs:
        return _("You'll get wickets, milestones and forecasts.")
    if match_format is Format.MULTI_DAY:
        return _("You'll get wickets, milestones, and the score at intervals.")
    return _("You'll get wickets, milestones and a forecast every {overs}.").format(
        overs=segment(match_format)
    )


def preset_promise(name: str, preset: Preset) -> str:
    return _(_PRESETS[preset][1]).format(name=name)


def with_preset(follow: Follow) -> str:
    """Its name and, if it has one of its own, its preset."""
    if not follow.preset:
        return follow.label
    return _("{name}: {preset}").format(name=follow.label, preset=_(_PRESETS[follow.preset][0]))


def send_the_rest(items: Sequence[str]) -> str:
    return _("Then, for the rest, send /follow {rest}").format(rest=", ".join(items))


def takes_no_preset(name: str) -> tuple[str, str]:
    return (
        _("A follow of {name} takes no preset.").format(name=name),
        _("Presets are for teams, competitions and matches: /follow IPL result."),
    )


def meant_another() -> str:
    return _("Meant another? Tap it below.")


def fewer_alerts_button() -> str:
    return _("Fewer alerts")


def unfollow_button() -> str:
    return _("Unfollow")


def unfollow_all_button() -> str:
    return _("Unfollow all")


def everything() -> str:
    return _("Everything")


def nothing_to_unfollow() -> str:
    return _("This chat follows nothing.")


def already_unfollowed() -> str:
    return _("That is already unfollowed.")


def unfollow_which(typed: str) -> str:
    if not typed:
        return _("Unfollow which?")
    return _("This chat does not follow “{typed}”. Unfollow which?").format(typed=proper_name(typed))


def unfollowed(dropped: Sequence[Follow]) -> str:
    count = len(dropped)
    if count == 1:
        return _("Unfollowed {name}").format(name=dropped[0].label)
    return ngettext("Unfollowed all {count}", "Unfollowed all {count}", count).format(count=count)


def still_following(follows: Sequence[Follow]) -> str:
    return _("Still following: {names}").format(names=some_of(follows))


def some_of(follows: Sequence[Follow]) -> str:
    names = "; ".join(map(with_preset, follows[:_NAMED]))
    return _("{names} and more").format(names=names) if len(follows) > _NAMED else names


def in_channel(chat: str) -> str:
    return _("In channel {channel}:").format(channel=chat)


def nothing_followed() -> tuple[str, str]:
    return _("This chat follows nothing yet."), _("Try /follow IND-AUS, or pick from /matches.")


def list_headline(*, any_here: bool) -> str:
    return _("This chat follows") if any_here else _("This channel follows nothing, but others here do")
