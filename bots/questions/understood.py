"""What a question is about once its names are settled: for slicing the history, and for the first line."""

from dataclasses import dataclass
from datetime import date, timedelta, tzinfo

from bots.questions.periods import Period
from bots.questions.question import Kind, Latest, StageFilter
from core.cricket.match import Fixture, Team
from core.cricket.records import Scope
from core.identity.grounds import ground_of, town_of
from core.identity.stages import KNOCKOUTS, stage_key
from core.identity.teams import name_key
from core.identity.topics import Competition, series_in, topics_of
from storage.history.match_rows import Name, NameKind
from storage.history.slices import Slice


@dataclass(frozen=True, kw_only=True)
class Understood:
    """Each field narrows the matches that are meant."""

    team: Team | None = None
    opponent: Team | None = None
    both_sides: bool = False  # the two teams only pick the matches, and both teams' players count
    competition: Competition | None = None
    scopes: tuple[Scope, ...] = ()  # once the history has said which of its own the rest comes to
    kind: Kind | None = None
    international: bool = False
    women: bool | None = None
    period: Period | None = None
    place: Name | None = None
    host: Team | None = None
    stage: StageFilter | None = None
    number: int = 0
    home: bool | None = None
    won: bool | None = None
    chasing: bool | None = None
    latest: Latest | None = None

    def slice(self, *, any_day: bool = False) -> Slice:
        period, place = self.period, self.place
        return Slice(
            scopes=tuple(each.id for each in self.scopes),
            format=self.kind.format if self.kind else None,
            women=None if self.scopes or self.team or self.opponent else self.women,
            series=series_in(self.competition) if self.competition and not self.scopes else (),
            season=period.season if period else "",
            first=period.first if period else date.min,
            last=period.last if period else date.max,
            any_day=any_day,
            ground=place.key if place and place.kind is NameKind.GROUND else "",
            town=place.key if place and place.kind is NameKind.TOWN else "",
            host=self.host.id if self.host else "",
            stages=self.stage.keys if self.stage else (),
            before_knockouts=self.stage == StageFilter(()),
            number=self.number,
            team=self.team.id if self.team else "",
            opponent=self.opponent.id if self.opponent else "",
            both_sides=self.both_sides,
            home=self.home,
            won=self.won,
            chasing=self.chasing,
        )

    def fits(self, fixture: Fixture, zone: tzinfo) -> bool:
        """Whether a listed match is one of those meant. Its days are taken in the chat's time zone."""
        kind, period, place, stage = self.kind, self.period, self.place, stage_key(fixture.stage)
        first = fixture.start.astimezone(zone).date()
        last = first + timedelta(days=len(fixture.days) - 1)
        playing = {each.id for each in fixture.teams}
        where = place and (ground_of(fixture) if place.kind is NameKind.GROUND else town_of(fixture).name)
        wants_international = self.international or (kind and kind.international)
        return all(
            (
                all(each.id in playing for each in (self.team, self.opponent) if each),
                not self.competition
                or any(f"series:{it}" in topics_of(fixture) for it in series_in(self.competition)),
                not kind or fixture.format is kind.format,
                not wants_international or fixture.international,
                self.women in (None, fixture.women),
                not period or (first <= period.last and last >= period.first),
                not place or name_key(where or "") == place.key,
                not self.host or town_of(fixture).host == self.host.id,
                not self.stage or (stage in self.stage.keys if self.stage.keys else stage not in KNOCKOUTS),
                self.number in (0, fixture.number),
            )
        )
