"""The words of /matches, /score, /predict, /chart, /scorecard and /live, apart from the match itself."""

from bots.chat import Command
from bots.wording import figures as fig
from bots.wording.language import N_, _, ngettext
from bots.wording.times import duration
from core.cricket.match import Fixture

WHICH_MATCH = N_("A team, a pair or a player; by default, what this chat follows")
MATCHES = Command(
    "matches", N_("Live and coming matches"), "of", N_("A team, a competition, a day or live"), lookup=True
)
SCORE = Command("score", N_("The score now"), "match", WHICH_MATCH, lookup=True)
PREDICT = Command("predict", N_("The likely total and each side's chance"), "match", WHICH_MATCH, lookup=True)
SCORECARD = Command(
    "scorecard", N_("The full scorecard; add a date for a past match"), "match", WHICH_MATCH, lookup=True
)
CHART = Command("chart", N_("Runs and forecasts as a chart"), "match", WHICH_MATCH, lookup=True)
LIVE = Command("live", N_("Pin a scorecard that updates itself"), "match", WHICH_MATCH)

_BUTTONS = {"predict": N_("Predict"), "scorecard": N_("Scorecard"), "chart": N_("Chart")}


def lookup_label(command: str) -> str:
    """For the button that runs that command on a match."""
    return _(_BUTTONS[command])


def see_matches() -> str:
    return _("/matches shows what is on.")


def see_schedule() -> str:
    return _("/schedule with a team or a competition looks more than a week ahead.")


def schedule_button() -> str:
    return _("Later fixtures")


def feed_down() -> str:
    return _("The score feed is not answering. Try again in a minute.")


def none_listed_for(label: str) -> tuple[str, str]:
    return _("No match is listed for {name}.").format(name=label), see_matches()


def none_listed() -> str:
    return _("No match is on or listed just now.")


def cannot_see_match(*, feed_failing: bool) -> str:
    if feed_failing:
        return _("The score feed is not answering. /matches shows what is on.")
    return _("That match is no longer listed. /matches shows what is on.")


def stale_score(age: float, *, feed_failing: bool) -> str:
    if feed_failing:
        return "⚠️ " + _("The feed is not answering: this is at least {duration} old.").format(
            duration=duration(age)
        )
    return "⚠️ " + _("This may be out of date: it is at least {duration} old.").format(duration=duration(age))


def stale_list(age: float) -> str:
    return "⚠️ " + _("The feed is not answering: this list is {duration} old.").format(duration=duration(age))


def too_soon_for_delay(delay: float) -> str:
    text = _("I only just looked, and this chat runs behind. Ask again in {duration}.")
    return text.format(duration=duration(delay))


def delayed(delay: float) -> str:
    return "⏱ " + _("At least {duration} behind, as this chat asked.").format(duration=duration(delay))


def empty_list(what: str, *, narrowed: bool) -> str:
    if what:
        return _("No match is live or listed in the coming week for {name}.").format(name=what)
    if narrowed:
        return _("No such match is live or coming up just now.")
    return _("No match is live or coming up just now.")


def list_headline(what: str, live: int, coming: int) -> str:
    if live and coming:
        text = _("{live} live, {coming} coming up. Tap one to follow it.")
    else:
        text = (
            _("{live} live. Tap one to follow it.")
            if live
            else _("{coming} coming up. Tap one to follow it.")
        )
    counts = text.format(live=live, coming=coming)
    return f"{what}: {counts}" if what else counts


def matches_on(count: int) -> str:
    return ngettext("{count} match is on", "{count} matches are on", count).format(count=count)


def no_forecast(standing: str) -> str:
    return _("No forecast at this point: {score}").format(score=standing)


def nothing_to_draw(fixture: Fixture) -> str:
    return _("Nothing to draw yet: {match} has not begun.").format(match=fig.versus(fixture))


def chart_failed() -> str:
    return _("I could not draw that chart.")


def card_opened() -> str:
    return _("That card will keep itself up to date. /live off stops it.")


def card_not_pinned() -> str:
    return _("I could not pin it: I need the permission to pin messages.")


def card_closed(*, had_one: bool) -> str:
    return _("The live card has stopped.") if had_one else _("This chat has no live card.")
