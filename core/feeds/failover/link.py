"""One match under both providers: translating each one's ids and spellings to the product's."""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from itertools import chain
from typing import TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from core.cricket.match import (
    Batting,
    Bowling,
    Delivery,
    Dismissal,
    Fixture,
    Lineups,
    Phase,
    Player,
    Score,
    Status,
    Team,
    Toss,
    Update,
)
from core.feeds.failover.fixtures import paired
from core.identity.player_matcher import PlayerMatcher

Figures = TypeVar("Figures", Batting, Bowling)


class Provider(IntEnum):
    """One of the two feeds. The numbers are stored in cursors."""

    ESPN = 1
    CRICBUZZ = 2

    @property
    def title(self) -> str:
        return "ESPN" if self is Provider.ESPN else "Cricbuzz"

    @property
    def other(self) -> "Provider":
        return Provider.CRICBUZZ if self is Provider.ESPN else Provider.ESPN


class Link(Struct):
    """One match's fixture under each provider, and which of their players are the same people."""

    fixture: Fixture  # as the provider that first listed it has it
    views: dict[Provider, Fixture]  # as each provider lists it
    matchers: dict[str, PlayerMatcher] = field(default_factory=dict, name="casts")  # by team id
    # Endings stay in the words of the provider that told them, or each switch would edit their alerts.
    endings: dict[int, tuple[Provider, Score]] = {}
    result: tuple[Provider, Status] | None = None
    changed: bool = False  # since it was stored

    def see(self, provider: Provider, view: Fixture) -> None:
        if self.views.get(provider) != view:
            self.views[provider], self.changed = view, True
            if view.id == self.fixture.id:
                self.fixture = view

    def theirs(self, provider: Provider, listed: Update) -> Update:
        """The product's listing, in that provider's terms."""
        return _relisted(listed, self.views[provider])

    def ours(self, listed: Update) -> Update:
        """A provider's listing, in the product's terms."""
        return _relisted(listed, self.fixture)

    def settled(self, provider: Provider, listed: Update) -> Update:
        """The product's listing, with each ending as it was first told."""
        scores = tuple(self._ending(provider, each) for each in listed.scores)
        status = listed.status
        if status.phase is Phase.OVER:
            if self.result and self.result[0] is not provider and self.result[1].winner == status.winner:
                status = self.result[1]
            elif self.matchers and self.result != (provider, status):
                self.result, self.changed = (provider, status), True
        return replace(listed, status=status, scores=scores)

    def lineups(self, view: Fixture, toss: Toss | None, lineups: Lineups) -> tuple[Toss | None, Lineups]:
        sides, ours = paired(view, self.fixture), {}
        for theirs, team in sides.items():
            if players := lineups.get(theirs.id):
                known = self._enrol(team, players, picked=True)
                ours[team.id] = tuple(replace(known[each], card_name=each.card_name) for each in players)
        return toss and Toss(sides.get(toss.winner, toss.winner), toss.bats), ours

    def deliveries(self, view: Fixture, balls: tuple[Delivery, ...]) -> tuple[Delivery, ...]:
        sides = paired(view, self.fixture)
        named: defaultdict[Team, dict[Player, None]] = defaultdict(dict)
        for ball in balls:
            batters = (ball.batter, ball.non_striker, *(each.player for each in ball.dismissals))
            named[sides[ball.team]] |= dict.fromkeys(filter(None, batters))
            named[self.fixture.opponent(sides[ball.team])][ball.bowler] = None
        known = {team: self._enrol(team, players) for team, players in named.items()}
        renamed = chain(sides.items(), *(each.items() for each in known.values()))
        if all(theirs == ours for theirs, ours in renamed):
            return balls
        return tuple(self._delivery(ball, sides[ball.team], known) for ball in balls)

    def _ending(self, provider: Provider, score: Score) -> Score:
        by, told = self.endings.get(score.innings, (provider, None))
        if told and by is not provider and (told.runs, told.wickets) == (score.runs, score.wickets):
            return told if score.balls <= told.balls or score.closure else score
        if score.closure and score != told and self.matchers:
            self.endings[score.innings], self.changed = (provider, score), True
        return score

    def _enrol(self, team: Team, players: Iterable[Player], *, picked: bool = False) -> dict[Player, Player]:
        matcher = self.matchers.setdefault(team.id, PlayerMatcher())
        self.changed |= matcher.enrol(players, picked=picked)
        return {each: matcher.first_seen(each) for each in players}

    def _delivery(self, ball: Delivery, team: Team, known: dict[Team, dict[Player, Player]]) -> Delivery:
        fielding = self.fixture.opponent(team)
        batters, bowler, stated = known[team], known[fielding][ball.bowler], ball.stated
        batter, partner = batters[ball.batter], ball.non_striker and batters[ball.non_striker]
        return replace(
            ball,
            team=team,
            batter=batter,
            non_striker=partner,
            bowler=bowler,
            dismissals=tuple(
                Dismissal(
                    batters[out.player],
                    out.kind,
                    out.bowler and bowler,
                    tuple(self._fielder(fielding, each) for each in out.fielders),
                )
                for out in ball.dismissals
            ),
            stated=stated
            and replace(
                stated,
                batter=_of(batter, stated.batter),
                non_striker=_of(partner, stated.non_striker),
                bowler=_of(bowler, stated.bowler),
            ),
        )

    def _fielder(self, team: Team, name: str) -> str:
        # Only the line-up is searched: players seen in play keep being added, and could change a told name.
        player = self.matchers[team.id].picked_as(name) if " " in name else None
        return player.short if player else name


def _of(player: Player | None, figures: Figures | None) -> Figures | None:
    return replace(figures, player=player) if player and figures else None


def _relisted(listed: Update, fixture: Fixture) -> Update:
    if listed.fixture == fixture:
        return Update(fixture, listed.status, listed.scores, toss=listed.toss)
    sides, status, toss = paired(listed.fixture, fixture), listed.status, listed.toss
    return Update(
        fixture,
        replace(status, winner=status.winner and sides.get(status.winner)),
        tuple(replace(each, team=sides.get(each.team, each.team)) for each in listed.scores),
        toss=toss and Toss(sides.get(toss.winner, toss.winner), toss.bats),
    )
