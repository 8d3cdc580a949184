"""A follow's label is stored in English. For a chat in another language it is worded again from its topic."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import permutations, product

from bots.commands.context import Services
from bots.questions.question import Kind
from bots.wording import following as words
from bots.wording.language import current_language, in_english
from bots.wording.names import proper_name
from bots.wording.players import label as player_label
from bots.wording.scopes import subject_label
from core.cricket.match import Format, Team
from core.identity import well_known
from core.identity.teams import Level, SideName
from core.identity.topics import IN_FORMAT, THRILLERS, Competition, edition
from storage.bot.chats import MATCH, NEWS, PLAYER, Follow
from storage.bot.preferences import ENGLISH

Wording = Callable[[], str]


def as_shown(services: Services, follows: Iterable[Follow]) -> list[Follow]:
    """With their labels in the current language."""
    if current_language() == ENGLISH:
        return list(follows)
    teams = {each.id: each for each in services.store.states.known_teams()} | _well_known_teams()
    return [each._replace(label=_label(services, each, teams)) for each in follows]


def _label(services: Services, follow: Follow, teams: dict[str, Team]) -> str:
    """A topic does not say which side was named first, say, so the wording that gave the label is sought."""
    wordings = list(_wordings(services, follow, teams))
    same = (each for each in wordings if in_english(each) == follow.label)
    return next(same, wordings[0])() if wordings else proper_name(follow.label)


def _wordings(services: Services, follow: Follow, teams: dict[str, Team]) -> Iterator[Wording]:
    topic = follow.topic
    kind, _, key = topic.partition(":")
    if topic in (NEWS, THRILLERS):
        yield words.news_label if topic == NEWS else words.thrillers_label
    elif topic.startswith(PLAYER):
        if person := services.people.get(key):
            yield partial(player_label, person)
    elif topic.startswith(MATCH):
        yield from _of_match(services, key, follow.label)
    elif kind == "series":
        lesser = Competition(key, follow.label.removesuffix(" (women)"), women=key.endswith("-women"))
        yield partial(subject_label, _well_known_competitions().get(key, lesser))
    else:
        yield from _of_sides(key, teams)


def _of_match(services: Services, match: str, label: str) -> Iterator[Wording]:
    fixture = next((each.fixture for each in services.tracker.listed if each.fixture.id == match), None)
    if not fixture and (saved := services.store.states.as_of(match)):
        fixture = saved.state.fixture
    if fixture:
        wording = partial(words.match_label, fixture)
        # A play-off's sides may have been named since, by a result that the chat has yet to see.
        if not fixture.stage or in_english(wording) == label:
            yield wording


def _of_sides(key: str, teams: dict[str, Team]) -> Iterator[Wording]:
    pair, _, match_format = key.partition(IN_FORMAT)
    ids = pair.split("|")
    for sides in permutations(teams[each] for each in ids) if teams.keys() >= set(ids) else ():
        if match_format:
            kinds = (Kind(Format(match_format), international) for international in (False, True))
            yield from (partial(words.in_format, sides, each) for each in kinds)
        else:
            yield partial(subject_label, sides)


@cache
def _well_known_teams() -> dict[str, Team]:
    names = product((each.name for each in well_known.sides()), Level, (False, True))
    return {team.id: team for team in (SideName(*each).team for each in names)}


@cache
def _well_known_competitions() -> dict[str, Competition]:
    editions = (edition(each, women) for each in well_known.contests() for women in (False, True))
    return {each.id: each for each in editions}
