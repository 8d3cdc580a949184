"""The words for records, career marks and the turns of a match."""

from bots.wording import figures as fig
from bots.wording.alerts import Scene, correction, words
from bots.wording.figures import dotted
from bots.wording.scopes import matches_of, scope_name
from core.cricket.match import Player
from core.cricket.records import Best, Feat, Scope
from core.engine.facts.careers import CareerBest, CareerMark
from core.engine.facts.overs import Swing
from core.engine.facts.partnerships import Collapse, Partnership
from core.engine.facts.records import Record
from storage.bot.alerts import Content
from storage.bot.preferences import Switch


def basis(scope: Scope, on_record: int) -> str:
    """ "in IPL history", or where the record has gaps, what it rests on."""
    if not on_record:
        return f"in {scope_name(scope)} history"
    return (
        f"in the {matches_of(scope, on_record)} on record"
        if on_record > 1
        else f"in one {scope_name(scope)} match on record"
    )


def _names(players: tuple[Player, ...]) -> str:
    return " and ".join(each.name for each in players)


def _figure(feat: Feat, value: int, cost: int) -> str:
    return f"{value}/{cost}" if feat is Feat.BOWLING else str(value)


def _former(feat: Feat, best: Best) -> str:
    by = f" by {best.holder}" if best.holder else ""
    return f"{_figure(feat, best.value, best.cost)}{by} in {best.year or 'this match'}"


def _achievement(fact: Record, scene: Scene) -> tuple[str, str]:
    """Who has done what, and what that is the best of."""
    who = _names(fact.who) or scene.score.team.name
    match fact.feat:
        case Feat.STAND:
            did = "put on" if fact.final else "have added"
            return f"{who} {did} {fact.figure}", f"highest {fig.ordinal(fact.wicket)}-wicket stand"
        case Feat.TOTAL:
            return f"{who} {'finish on' if fact.final else 'reach'} {fact.figure}", "highest total"
        case Feat.SCORE:
            return f"{who} {'finishes on' if fact.final else 'reaches'} {fact.figure}", "highest score"
        case Feat.BOWLING:
            return (
                f"{who} {'finishes with' if fact.final else 'has'} {fact.figure}/{fact.cost}",
                "best bowling",
            )


@words.register
def _record(fact: Record, scene: Scene) -> Content:
    deed, title = _achievement(fact, scene)
    headline = f"🏅 {deed}, the {title} {basis(fact.scope, fact.on_record)}"
    former = f"Beats {_former(fact.feat, fact.previous)}"
    # One ball can close several records. The old mark was told when it fell, unless fewer runs beat it.
    joined = (headline,) if fact.final and fact.feat is not Feat.BOWLING else (headline, former)
    return Content((headline, dotted(former, scene.situation)), Switch.RECORDS, joined, rank=15)


@words.register
def _career_best(fact: CareerBest, scene: Scene) -> Content:
    who, best = _names(fact.who), fact.previous
    if fact.feat is Feat.BOWLING:
        story = f"{fact.figure}/{fact.cost}, beating {best.value}/{best.cost}"
    else:
        story = f"{fact.figure}, beating {best.value}"
    headline = f"⭐ A personal {scope_name(fact.scope)} best for {who}: {story}"
    return Content((headline, scene.situation), Switch.RECORDS, (headline,), rank=16)


def _mark(fact: CareerMark) -> str:
    return f"{fact.figure:,} {scope_name(fact.scope)} {'wickets' if fact.bowling else 'runs'}"


@words.register
def _career_mark(fact: CareerMark, scene: Scene) -> Content:
    headline = f"🌟 {_mark(fact)} for {_names(fact.who)}"
    return Content((headline, scene.situation), Switch.RECORDS, (headline,), rank=14)


@words.register
def _partnership(fact: Partnership, scene: Scene) -> Content:
    pair = " and ".join(each.short for each in fact.who)
    headline = f"👥 {fact.figure} stand for the {fig.ordinal(fact.wicket)} wicket: {pair}"
    return Content((headline, scene.situation), Switch.MILESTONES, (headline,), rank=20)


@words.register
def _collapse(fact: Collapse, scene: Scene) -> Content:
    headline = (
        f"📉 {scene.score.team.name} have lost {fact.wickets} wickets for {fig.counted(fact.runs, 'run')}"
    )
    return Content((headline, scene.situation), Switch.WICKETS, (headline,), rank=20)


@words.register
def _swing(fact: Swing, scene: Scene) -> Content:
    side = scene.score.team if fact.now > fact.was else scene.fixture.opponent(scene.score.team)
    headline = f"🔄 Big swing: {side.name} are now the favourites"
    return Content((headline, scene.situation), Switch.FORECASTS, (headline,), rank=45)


@correction.register
def _no_record(fact: Record, scene: Scene) -> str:
    if fact.final:
        return f"the record did not end at {_figure(fact.feat, fact.figure, fact.cost)}"
    return f"the record of {_former(fact.feat, fact.previous)} has not been passed"


@correction.register
def _short_of_the_mark(fact: CareerMark, scene: Scene) -> str:
    return f"{_names(fact.who)} has not reached {_mark(fact)}"


@correction.register
def _no_career_best(fact: CareerBest, scene: Scene) -> str:
    return f"{_names(fact.who)} has not set a new {scope_name(fact.scope)} best"


@correction.register
def _short_stand(fact: Partnership, scene: Scene) -> str:
    return f"the stand has not reached {fact.figure}"
