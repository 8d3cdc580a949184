"""Times and lengths of time in words."""

from datetime import datetime

from bots.chat import Timed
from bots.wording.figures import counted
from storage.bot.preferences import Preferences


def duration(seconds: float) -> str:
    """ "90 s", "3 h 20 min", "2 days 4 h"."""
    if seconds < 120:
        return f"{round(seconds)} s"
    if seconds < 3600 and seconds % 60 and seconds == int(seconds):
        return f"{seconds // 60:.0f} min {seconds % 60:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    days, hours = divmod(hours, 24)
    parts = (days and counted(days, "day"), hours and f"{hours} h", minutes and not days and f"{minutes} min")
    return " ".join(part for part in parts if part)


def timed(prefix: str, at: datetime, now: float, preferences: Preferences) -> Timed:
    """ "in 3 h 20 min", with the clock time once the chat has set its zone."""
    ahead = round((at.timestamp() - now) / 60) * 60
    words = (
        f"in {duration(ahead)}" if ahead > 60 else f"{duration(-ahead)} ago" if ahead < -60 else "about now"
    )
    if preferences.zone is not None:
        local = at.astimezone(preferences.tz)
        words += f" ({local:%a} {local.day} {local:%b, %H:%M %Z})"
    return Timed(prefix, at, words)


def start_line(start: datetime, now: float, preferences: Preferences) -> Timed:
    return timed("Was due to start " if start.timestamp() < now - 90 else "Starts ", start, now, preferences)
