"""How a chat likes its alerts."""

from datetime import UTC, datetime, timedelta, timezone, tzinfo
from enum import StrEnum
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from core.cricket.match import Value

MAX_DELAY = 15 * 60
ENGLISH = "en"


class Switch(StrEnum):
    """The kinds of alert that a chat can turn off."""

    WICKETS = "wickets"
    MILESTONES = "milestones"
    FORECASTS = "forecasts"
    SCORES = "scores"
    RECORDS = "records"
    TOSS = "toss"
    BREAKS = "breaks"
    INNINGS = "innings"
    RESULTS = "results"
    REMINDERS = "reminders"
    FINISHES = "finishes"
    MINOR = "minor"  # of the kinds that are on, the alerts that are no highlights


class Preset(StrEnum):
    """A named set of switches."""

    EVERYTHING = "everything"
    KEY_MOMENTS = "key"
    HIGHLIGHTS = "highlights"
    RESULT_ONLY = "result"

    @property
    def off(self) -> frozenset[Switch]:
        return _SWITCHED_OFF[self]


_PRESETS = {
    Preset.EVERYTHING: set(Switch),
    Preset.KEY_MOMENTS: {
        Switch.WICKETS,
        Switch.MILESTONES,
        Switch.RECORDS,
        Switch.INNINGS,
        Switch.FINISHES,
        Switch.RESULTS,
        Switch.MINOR,
    },
    Preset.HIGHLIGHTS: {
        Switch.WICKETS,
        Switch.MILESTONES,
        Switch.FORECASTS,
        Switch.RECORDS,
        Switch.INNINGS,
        Switch.FINISHES,
        Switch.RESULTS,
    },
    Preset.RESULT_ONLY: {Switch.RESULTS, Switch.MINOR},
}
_SWITCHED_OFF = {preset: frozenset(Switch) - on for preset, on in _PRESETS.items()}


class MutedMatch(Value, frozen=True):
    """One match whose alerts a chat skips, until that time."""

    id: str
    title: str
    until: float
    translations: tuple[tuple[str, str], ...] = ()  # each a language and the title in it


class Preferences(Value, frozen=True):
    """One chat's settings."""

    off: frozenset[Switch] = frozenset()
    score_overs: int = 0  # 0 leaves it to the format
    delay: int = 0  # seconds by which alerts are held back, to match a stream
    muted_until: float = 0
    zone: str | int | None = None  # a name in the time zone database, or minutes east of UTC
    quiet: tuple[int, int] | None = None  # from and to, in minutes of the chat's day
    role: str = ""  # the Discord role to ping
    threads: bool = False  # each match gets a thread of its own
    private: bool = False  # only the asker sees the reply to a lookup
    language: str = ENGLISH  # the name of a catalogue in bots/wording/locales
    language_offered: bool = False  # it was offered another language, or has chosen one
    muted_matches: tuple[MutedMatch, ...] = ()
    channel: str = ""  # of a Discord thread: the id of the channel that it is in

    @property
    def preset(self) -> Preset | None:
        return next((each for each in Preset if each.off == self.off), None)

    def mute_ends(self, match: str) -> float:
        """Until when that match's alerts are skipped, by its own mute or the chat's."""
        own = (each.until for each in self.muted_matches if each.id == match)
        return max(self.muted_until, *own, 0) if self.muted_matches else self.muted_until

    def matches_muted_at(self, now: float) -> list[MutedMatch]:
        return [each for each in self.muted_matches if each.until > now]

    def under(self, preset: str | None) -> "Preferences":
        """As they apply to a follow, which may have a preset of its own."""
        return replace(self, off=Preset(preset).off) if preset else self

    @property
    def tz(self) -> tzinfo:
        if isinstance(self.zone, str):
            return ZoneInfo(self.zone)
        return timezone(timedelta(minutes=self.zone)) if self.zone else UTC

    def is_quiet(self, now: float) -> bool:
        if not self.quiet:
            return False
        start, end = self.quiet
        local = datetime.fromtimestamp(now, self.tz)
        return (local.hour * 60 + local.minute - start) % 1440 < (end - start) % 1440
