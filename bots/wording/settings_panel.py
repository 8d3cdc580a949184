"""The panel that /settings shows: a chat's preferences, and a page of buttons that change them."""

from collections.abc import Iterator, Sequence

from bots.chat import Button
from bots.wording import replies
from bots.wording.figures import capitalised, lines
from bots.wording.following import some_of
from bots.wording.language import N_, _, ngettext
from bots.wording.language_choice import setting_line
from bots.wording.preferences import muted_matches, quiet_hours
from bots.wording.times import duration
from storage.bot.chats import Follow
from storage.bot.preferences import Preferences, Preset, Switch

_SCORE_OVERS = (0, 1, 2, 5, 10, 25)
# Each preset's button, and its line in the panel.
_PRESETS = {
    Preset.EVERYTHING: (N_("Everything"), N_("Alerts: everything")),
    Preset.KEY_MOMENTS: (N_("Key moments"), N_("Alerts: key moments")),
    Preset.HIGHLIGHTS: (N_("Highlights"), N_("Alerts: highlights")),
    Preset.RESULT_ONLY: (N_("Result only"), N_("Alerts: result only")),
}
_SWITCHES = {
    Switch.WICKETS: N_("wickets"),
    Switch.MILESTONES: N_("milestones"),
    Switch.FORECASTS: N_("forecasts"),
    Switch.SCORES: N_("scores"),
    Switch.RECORDS: N_("records"),
    Switch.TOSS: N_("toss"),
    Switch.BREAKS: N_("breaks"),
    Switch.INNINGS: N_("innings"),
    Switch.RESULTS: N_("results"),
    Switch.REMINDERS: N_("reminders"),
    Switch.FINISHES: N_("close finishes"),
    Switch.MINOR: N_("minor moments"),
}


def headline() -> str:
    return _("Settings for this chat")


def summary(
    preferences: Preferences, follows: Sequence[Follow], now: float, *, on_server: bool
) -> tuple[str, ...]:
    """A line for each preference, with an example of the command that changes it."""
    delay, muted = preferences.delay, preferences.muted_until - now
    delayed = _("Delay: {duration} (/delay 90)") if delay else _("Delay: none (/delay 90)")
    mute = _("Muted for another {duration} (/mute off)") if muted > 0 else _("Not muted (/mute 2h)")
    if preferences.quiet:
        quiet = _("Quiet hours: {hours} (/quiet 23:00-07:00)").format(hours=quiet_hours(preferences.quiet))
    else:
        quiet = _("Quiet hours: off (/quiet 23:00-07:00)")
    if preferences.zone is None:
        zone = _("Time zone: not set (/timezone Kolkata)")
    else:
        zone = _("Time zone: {zone} (/timezone Kolkata)").format(zone=preferences.tz)
    matches = muted_matches(preferences.matches_muted_at(now))
    own = some_of([each for each in follows if each.preset])
    return lines(
        _alerts_line(preferences),
        _("With a preset of their own: {follows}").format(follows=own) if own else "",
        "" if Switch.SCORES in preferences.off else _score_line(preferences.score_overs),
        delayed.format(duration=duration(delay)),
        mute.format(duration=duration(max(muted, 0))) if muted > 0 or not matches else "",
        *matches,
        quiet,
        zone,
        setting_line(),
        _role_line(preferences) if on_server else "",
    )


def _alerts_line(preferences: Preferences) -> str:
    if preset := preferences.preset:
        return _(_PRESETS[preset][1])
    kinds = ", ".join(_(_SWITCHES[each]) for each in Switch if each in preferences.off)
    return _("Alerts: all but {kinds}").format(kinds=kinds)


def _score_line(overs: int) -> str:
    if not overs:
        return _("Score: every 5 overs (15 in a Test)")
    return ngettext("Score: every over", "Score: every {count} overs", overs).format(count=overs)


def _role_line(preferences: Preferences) -> str:
    if preferences.role:
        return _("Role to ping: set (/settings role @Cricket)")
    return _("Role to ping: none (/settings role @Cricket)")


def _choice(label: str, chosen: bool, argument: str) -> Button:
    return Button(f"{'✓ ' * chosen}{label}", f"settings {argument}")


def _toggle(label: str, on: bool, name: str) -> Button:
    return Button(f"{'✅' if on else '⬜'} {label}", f"settings {name} {'off' if on else 'on'}")


def main_buttons(preferences: Preferences, *, on_server: bool) -> Iterator[tuple[Button, ...]]:
    presets = tuple(_choice(_(_PRESETS[each][0]), each is preferences.preset, each) for each in Preset)
    yield from (presets[:2], presets[2:])
    yield Button(_("Choose alerts ›"), "settings kinds"), Button(_("How often the score ›"), "settings every")
    yield (Button("🌐 " + _("Language ›"), "language"),)
    if on_server:
        yield (
            _toggle(_("A thread per match"), preferences.threads, "threads"),
            _toggle(_("Private lookups"), preferences.private, "private"),
        )


def kind_buttons(preferences: Preferences) -> list[Button]:
    return [_toggle(capitalised(_(_SWITCHES[each])), each not in preferences.off, each) for each in Switch]


def interval_buttons(preferences: Preferences) -> Iterator[Button]:
    for overs in _SCORE_OVERS:
        label = ngettext("{overs} over", "{overs} overs", overs).format(overs=overs) if overs else _("Usual")
        yield _choice(label, overs == preferences.score_overs, f"every {overs}")


def back_button() -> Button:
    return Button(replies.back(), "settings show")
