"""Times and lengths of time in words."""

from datetime import datetime

from bots.chat import Timed
from bots.wording.figures import lines, month
from bots.wording.language import N_, Inflected, _, ngettext, pgettext
from storage.bot.preferences import Preferences

_WEEKDAYS = (N_("Mon"), N_("Tue"), N_("Wed"), N_("Thu"), N_("Fri"), N_("Sat"), N_("Sun"))


def in_seconds(count: int) -> str:
    return ngettext("{count} s", "{count} s", count).format(count=count)


def in_minutes(count: int) -> str:
    return ngettext("{count} min", "{count} min", count).format(count=count)


def in_hours(count: int) -> str:
    return ngettext("{count} h", "{count} h", count).format(count=count)


def in_days(count: int) -> str:
    return ngettext("{count} day", "{count} days", count).format(count=f"{count:,}")


def duration(seconds: float) -> str:
    """ "90 s", "3 h 20 min", "2 days 4 h"."""
    if seconds < 120:
        return in_seconds(round(seconds))
    if seconds < 3600 and seconds % 60 and seconds == int(seconds):
        return f"{in_minutes(int(seconds // 60))} {in_seconds(int(seconds % 60))}"
    hours, minutes = divmod(round(seconds / 60), 60)
    days, hours = divmod(hours, 24)
    return " ".join(
        lines(
            in_days(days) if days else "",
            in_hours(hours) if hours else "",
            in_minutes(minutes) if minutes and not days else "",
        )
    )


def ago(length: str) -> str:
    return _("{duration} ago").format(duration=length)


def time_of_day(minute: int) -> str:
    """ "19:30", from a minute of the day. A translation may use `{time:2}`, which is "7:30", or "7"."""
    hours, minutes = divmod(minute, 60)
    if 4 <= hours < 12:
        text = pgettext("in the morning", "{time}")
    elif 12 <= hours < 16:
        text = pgettext("in the afternoon", "{time}")
    elif 16 <= hours < 20:
        text = pgettext("in the evening", "{time}")
    else:
        text = pgettext("at night", "{time}")
    of_twelve = f"{hours % 12 or 12}:{minutes:02}".removesuffix(":00")
    return text.format(time=Inflected(f"{hours:02}:{minutes:02}|{of_twelve}"))


def clock_time(at: datetime) -> str:
    return time_of_day(at.hour * 60 + at.minute)


def zoned_time(at: datetime) -> str:
    """ "19:30 IST"."""
    return f"{clock_time(at)} {at:%Z}"


def timed(sentence: str, at: datetime, now: float, preferences: Preferences) -> Timed:
    """The sentence with its `{time}` as "in 3 h 20 min", and the clock time once the chat has set a zone."""
    ahead = round((at.timestamp() - now) / 60) * 60
    if ahead > 60:
        words = _("in {duration}").format(duration=duration(ahead))
    else:
        words = ago(duration(-ahead)) if ahead < -60 else _("about now")
    if preferences.zone is not None:
        local = at.astimezone(preferences.tz)
        words = _("{relative} ({weekday} {day} {month}, {time})").format(
            relative=words,
            weekday=_(_WEEKDAYS[local.weekday()]),
            day=local.day,
            month=month(local),
            time=zoned_time(local),
        )
    prefix, _placeholder, suffix = sentence.partition("{time}")
    return Timed(prefix, at, words, suffix)


def start_line(start: datetime, now: float, preferences: Preferences) -> Timed:
    overdue = start.timestamp() < now - 90
    return timed(_("Was due to start {time}") if overdue else _("Starts {time}"), start, now, preferences)


def reminder_line(start: datetime, now: float, preferences: Preferences) -> Timed:
    return timed(_("Play starts {time}"), start, now, preferences)
