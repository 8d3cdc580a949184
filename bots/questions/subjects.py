"""Teams, pairs and competitions as things to follow, and how each stands in the current match list."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property

from bots.questions.phrase import words_of
from bots.questions.series import Series, family_of, series_among
from bots.questions.sides import Sides, sides_among
from core.cricket.match import Fixture, Phase, Team, Update, Value
from core.identity.teams import GENDER, senior_id
from core.identity.topics import Competition, competition_of, pair_topic, series_of, series_topic, team_topic

Subject = tuple[Team, ...] | Competition  # one team or two

_TODAY_SECONDS = 18 * 3600  # either side of now
_BUTTON_ROOM = 57  # bytes: a Telegram button holds 64, and "follow " comes first


class Followable(Value, frozen=True):
    """A team, a pair or a competition, as a command offers it."""

    topic: str
    subject: Subject  # a pair is in the order typed
    typed: str  # resolves to this target and no other, for buttons and autocomplete

    @property
    def teams(self) -> tuple[Team, ...]:
        return self.subject if isinstance(self.subject, tuple) else ()

    @property
    def competition(self) -> Competition | None:
        return self.subject if isinstance(self.subject, Competition) else None


class Activity(IntEnum):
    """How soon a subject plays. Of two that fit a name, the lower is meant."""

    LIVE = 0
    TODAY = 1
    COMING = 2
    RELATIVE_PLAYING = 3  # such as the women's team, when the men's is meant
    IDLE = 4


def topic_of(subject: Subject) -> str:
    if isinstance(subject, Competition):
        return series_topic(subject)
    return team_topic(subject[0]) if len(subject) == 1 else pair_topic(*subject)


def subjects_of(fixture: Fixture) -> Iterator[Subject]:
    yield fixture.teams
    yield from ((team,) for team in fixture.teams)
    yield from filter(None, (competition_of(fixture), series_of(fixture)))


def _family(subject: Subject) -> str | tuple[str, ...]:
    return family_of(subject) if isinstance(subject, Competition) else tuple(sorted(map(senior_id, subject)))


class CurrentTeams:
    """The names in use today, and who is playing. Few questions need it all, so it is made on demand."""

    def __init__(self, listed: Sequence[Update], known: Iterable[Team], now: float = 0) -> None:
        self._matches, self._known, self._now = listed, frozenset(known), now

    @cached_property
    def sides(self) -> Sides:
        teams = frozenset(team for each in self._matches for team in each.fixture.teams)
        return sides_among(teams, self._known)

    @cached_property
    def series(self) -> Series:
        return series_among(frozenset(it for _, it in self._subjects if isinstance(it, Competition)))

    @cached_property
    def listed(self) -> set[str]:
        return {topic_of(subject) for _, subject in self._subjects}

    @cached_property
    def today(self) -> set[str]:
        return {
            topic_of(subject)
            for each in self._matches
            if each.status.phase is Phase.LIVE
            or abs(each.fixture.start.timestamp() - self._now) < _TODAY_SECONDS
            for subject in subjects_of(each.fixture)
        }

    @cached_property
    def playing(self) -> dict[Subject, Activity]:
        playing: dict[Subject, Activity] = {}
        for phase, subject in self._subjects:
            if phase is not Phase.OVER:
                coming = Activity.TODAY if topic_of(subject) in self.today else Activity.COMING
                playing.setdefault(subject, Activity.LIVE if phase is Phase.LIVE else coming)
        return playing

    @cached_property
    def _subjects(self) -> list[tuple[Phase, Subject]]:
        matches = _soonest_first(self._matches)
        return [(each.status.phase, it) for each in matches for it in subjects_of(each.fixture)]

    @cached_property
    def _activities(self) -> dict[str, Activity]:
        return {topic_of(it): activity for it, activity in reversed(self.playing.items())}

    def activity(self, subject: Subject) -> Activity:
        if (own := self._activities.get(topic_of(subject))) is not None:
            return own
        return Activity.RELATIVE_PLAYING if self.relatives(subject) else Activity.IDLE

    def relatives(self, subject: Subject) -> list[Subject]:
        """The same sides' other teams that are playing, or the same competition's other half."""
        family, topic = _family(subject), topic_of(subject)
        return [each for each in self.playing if _family(each) == family and topic_of(each) != topic]

    def target(self, subject: Subject) -> Followable:
        if not isinstance(subject, Competition):
            return Followable(topic=topic_of(subject), subject=subject, typed=self._typed(subject))
        unsaid = subject.women and not any(GENDER.findall(subject.name))
        return Followable(topic=topic_of(subject), subject=subject, typed=subject.name + " women" * unsaid)

    def _typed(self, teams: tuple[Team, ...]) -> str:
        text = " v ".join(team.name for team in teams)
        # Quotes make a name literal: "Mumbai" is the state's side, and never Mumbai Indians.
        if any(len(self.sides.fits(words_of(team.name))) > 1 for team in teams):
            return f'"{text}"'
        return text if len(text.encode()) <= _BUTTON_ROOM else " v ".join(map(self.sides.spelling, teams))


def _soonest_first(listed: Sequence[Update]) -> list[Update]:
    return sorted(
        listed,
        key=lambda each: (
            each.status.phase is not Phase.LIVE,
            not each.fixture.international,
            each.fixture.start,
        ),
    )
