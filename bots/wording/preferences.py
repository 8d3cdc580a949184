"""The words of /settings, /delay, /mute, /quiet, /timezone and /forget."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from bots.chat import Button, Command, Message
from bots.wording.figures import dotted, short_versus, together
from bots.wording.language import N_, _, current_language, in_english, in_other_languages, ngettext, pgettext
from bots.wording.names import match_title
from bots.wording.state import title
from bots.wording.times import clock_time, duration, in_days, in_hours, in_minutes, in_seconds, time_of_day
from core.cricket.match import Fixture
from core.identity.topics import match_topic
from storage.bot.preferences import MutedMatch, Preferences

SETTINGS = Command("settings", N_("Choose which alerts come"), "change", N_("Leave empty for buttons"))
DELAY = Command("delay", N_("Hold alerts back to match a stream"), "time", N_("90, 2m or off"))
MUTE = Command("mute", N_("Skip alerts for a while, or one match's"), "time", N_("2h, IND-AUS or off"))
QUIET = Command("quiet", N_("Hours when alerts make no sound"), "hours", N_("23:00-07:00 or off"))
TIMEZONE = Command(
    "timezone", N_("Show times in this chat's own zone"), "zone", N_("Kolkata, Sydney or UTC+5:30")
)
FORGET = Command(
    "forget", N_("Delete all that is stored about this chat"), "answer", N_("Leave empty, and I ask first")
)

_CITIES = {
    "kolkata": N_("Kolkata"),
    "karachi": N_("Karachi"),
    "dhaka": N_("Dhaka"),
    "london": N_("London"),
    "sydney": N_("Sydney"),
    "johannesburg": N_("Johannesburg"),
}


def _off(command: str) -> Button:
    return Button(_("Off"), f"{command} off")


def only_on_servers() -> str:
    return _("That setting is only for a Discord server's channels.")


def unknown_setting(typed: str) -> str:
    return _("I don't know the setting “{typed}”.").format(typed=typed)


def settings_button() -> Button:
    return Button(_("Open settings"), "settings")


def not_a_role() -> str:
    return _("Pick a role from Discord's list: /settings role @Cricket. To stop: /settings role off.")


def too_long(most: float) -> str:
    return _("That is too long: the most is {duration}.").format(duration=duration(most))


def delay_buttons() -> list[Button]:
    return [*(Button(in_seconds(each), f"delay {each} s") for each in (30, 60, 90)), _off("delay")]


def delay_question(delay: int) -> str:
    if not delay:
        return _("Delay: none. How far behind is your stream?")
    return _("Delay: {duration}. How far behind is your stream?").format(duration=duration(delay))


def unreadable_delay(typed: str) -> str:
    return _("I can't read “{typed}” as a length of time. Try /delay 90 or /delay 2m.").format(typed=typed)


def delay_set(delay: int) -> str:
    if not delay:
        return _("No delay: alerts come as they happen.")
    text = _("Alerts, scores and forecasts now run {duration} behind. /delay off ends that.")
    return text.format(duration=duration(delay))


def _hours_button(count: int) -> Button:
    return Button(pgettext("outside a sentence", "1 h") if count == 1 else in_hours(count), f"mute {count} h")


def mute_buttons() -> list[Button]:
    hours = (_hours_button(each) for each in (1, 4))
    return [*hours, Button(in_days(1), "mute 1 day"), _off("mute")]


def mute_question() -> str:
    return _("Mute for how long?")


def unit_question() -> str:
    return _("Minutes or hours?")


def unit_buttons(count: int) -> list[Button]:
    return [Button(in_minutes(count), f"mute {count} min"), _hours_button(count)]


def unreadable_mute(typed: str) -> str:
    return _("I can't read “{typed}” as a length of time or a match. Try /mute 2h or /mute IND-AUS.").format(
        typed=typed
    )


def mute_set(seconds: float) -> Message:
    if not seconds:
        return Message(_("Alerts are back on."))
    headline = _("Muted for {duration}. Alerts until then are skipped.").format(duration=duration(seconds))
    return Message(headline, buttons=((Button(_("Unmute"), "mute off"),),))


def muted_match(fixture: Fixture, until: float) -> MutedMatch:
    """With its title in every language, as the chat may change its own."""
    word = partial(title, fixture)
    return MutedMatch(fixture.id, in_english(word), until, tuple(in_other_languages(word).items()))


def _title(muted: MutedMatch) -> str:
    return dict(muted.translations).get(current_language(), muted.title)


def mute_match_button(fixture: Fixture) -> Button:
    label = _("Only {match}").format(match=dotted(short_versus(fixture), match_title(fixture)))
    return Button(label, f"mute {match_topic(fixture.id)}")


def unmute_match_button(muted: MutedMatch) -> Button:
    return Button(_("Unmute {match}").format(match=_title(muted)), f"mute {match_topic(muted.id)} off")


def match_muted(muted: MutedMatch) -> Message:
    return Message(
        _("Muted {match}").format(match=_title(muted)),
        (_("Its alerts are skipped, the result too. Other matches come as before."),),
        ((Button(_("Unmute"), unmute_match_button(muted).command),),),
    )


def matches_unmuted(matches: Sequence[MutedMatch]) -> str:
    return _("Unmuted {match}").format(match=together(list(map(_title, matches))))


def muted_matches(matches: Sequence[MutedMatch]) -> tuple[str, ...]:
    return tuple(_("Muted: {match} (/mute off)").format(match=_title(each)) for each in matches)


def match_not_muted() -> str:
    return _("That match has no mute of its own.")


def no_match_to_mute() -> str:
    return _("No match that this chat follows is listed. Name one: /mute IND-AUS.")


def too_many_muted(most: int) -> str:
    return ngettext(
        "This chat has muted {count} match, the most it can. /mute off ends that.",
        "This chat has muted {count} matches, the most it can. /mute off ends that.",
        most,
    ).format(count=most)


def quiet_hours(minutes: tuple[int, int]) -> str:
    start, end = map(time_of_day, minutes)
    return pgettext("hours of the day", "{start}–{end}").format(start=start, end=end)


def quiet_buttons() -> list[Button]:
    return [*(Button(each, f"quiet {each}") for each in ("22:00-07:00", "23:00-07:00")), _off("quiet")]


def quiet_question(minutes: tuple[int, int] | None) -> str:
    if not minutes:
        return _("Quiet hours: off. Alerts then come without sound.")
    return _("Quiet hours: {hours}. Alerts then come without sound.").format(hours=quiet_hours(minutes))


def unreadable_hours(typed: str) -> str:
    return _("I can't read “{typed}” as two different times. Try /quiet 23:00-07:00.").format(typed=typed)


def quiet_set(preferences: Preferences) -> Message:
    if not preferences.quiet:
        return Message(_("Quiet hours are off."))
    headline = _("No sound {hours}, {zone} time.").format(
        hours=quiet_hours(preferences.quiet), zone=preferences.tz
    )
    advice = (_("That is UTC until you set a zone: /timezone Kolkata."),) if preferences.zone is None else ()
    return Message(headline, advice)


def zone_question(typed: str) -> tuple[str, str]:
    problem = (
        _("I don't know the time zone “{typed}”.").format(typed=typed) if typed else _("Which time zone?")
    )
    return problem, _("Name a big city, or an offset such as UTC+5:30.")


def zone_buttons() -> list[Button]:
    return [Button(_(name), f"timezone {city}") for city, name in _CITIES.items()]


def zone_set(preferences: Preferences, now: float) -> str:
    there = datetime.fromtimestamp(now, preferences.tz)
    return _("Time zone: {zone}, where it is now {time}.").format(zone=preferences.tz, time=clock_time(there))


def forget_question() -> Message:
    return Message(
        _("Delete all that I have stored about this chat?"),
        (
            _("Its follows, settings and prediction game go for good, with every member's points."),
            forget_only_me(),
        ),
        ((Button(_("Yes, delete it all"), "forget yes"), Button(_("No, keep it"), "forget no")),),
    )


def forget_takes_no_name() -> str:
    return _("/forget is for all that I store about this chat. To stop following something, use /unfollow.")


def forget_only_me() -> str:
    return _("To erase only your own record in the game, use /forgetme.")


def not_forgotten() -> str:
    return _("I have deleted nothing.")


def forgotten() -> str:
    return _("Done. I have deleted all that I stored about this chat.")
