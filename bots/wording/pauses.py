"""Breaks in play, by name."""

from bots.wording.language import N_, _
from bots.wording.ordinals import Numbered
from core.cricket.match import Pause

_NAMES = {
    Pause.RAIN: N_("Rain"),
    Pause.WET_OUTFIELD: N_("Wet outfield"),
    Pause.BAD_LIGHT: N_("Bad light"),
    Pause.DELAY: N_("Delay"),
    Pause.LUNCH: N_("Lunch"),
    Pause.TEA: N_("Tea"),
    Pause.DINNER: N_("Dinner"),
    Pause.STUMPS: N_("Stumps"),
    Pause.INNINGS_BREAK: N_("Innings break"),
    Pause.DRINKS: N_("Drinks"),
}


def pause_name(pause: Pause, day: int = 0) -> str:
    """ "Rain", or "Lunch, day 2"."""
    name = _(_NAMES[pause])
    return _("{pause}, day {day}").format(pause=name, day=Numbered(day)) if day else name
