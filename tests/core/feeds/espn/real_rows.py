"""ESPN's own rows for whole matches, through the decoders and the engine, beside Cricsheet's account."""

import csv
import importlib.util
import json
import zipfile
from functools import cache
from types import SimpleNamespace

import msgspec

from core.cricket.played import PlayedInnings, updates
from core.engine.facts.partnerships import Partnership
from core.engine.facts.play import BatterMilestone, FiveWickets, HatTrick, Wicket
from core.engine.step import step
from core.feeds.recording import Playback, Poll
from tests.core.feeds.espn.alarm_probe import AlarmProbe
from tests.core.rig import CONTEXT, of, standing
from tests.shared_data import SHARED, real_match


@cache
def _recordings():
    spec = importlib.util.spec_from_file_location("recordings", SHARED / "feeds/espn/recordings.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    # The same replies, in a fraction of the time.
    module.json = SimpleNamespace(loads=json.loads, dumps=lambda value: msgspec.json.encode(value).decode())
    return module


@cache
def _cricsheet_ids():
    with (SHARED / "history/register/people.csv").open() as file:
        return {
            f"cricinfo:{row[column]}": row["identifier"]
            for row in csv.DictReader(file)
            for column in ("key_cricinfo", "key_cricinfo_2", "key_cricinfo_3")
            if row.get(column)
        }


def match_ids():
    with zipfile.ZipFile(SHARED / "feeds/espn/rows.zip") as rows:
        return sorted(name.removesuffix(".csv") for name in rows.namelist())


def polls(wanted):
    """Each match's id, and the polls of its recording."""
    for match_id, rows, match in _recordings().matches(wanted=set(wanted)):
        yield match_id, (msgspec.convert(each, Poll) for each in _recordings().polls(match_id, rows, match))


def played(feed_updates, after_step=lambda update, state: None):
    """The last state, every event, and each innings as the log of live play would hold it."""
    state, events, balls = None, [], []
    for update in feed_updates:
        state, raised = step(CONTEXT, state, update)
        events += raised
        after_step(update, state)
        if recent := state.window.balls:
            while balls and balls[-1].sequence >= recent[0].sequence:
                balls.pop()
            balls += recent
    innings = [
        PlayedInnings(each.score, tuple(ball for ball in balls if ball.innings == each.number))
        for each in state.card
    ]
    return SimpleNamespace(state=state, events=events, innings=innings)


def from_espn(match_id, recorded):
    """As `played`, with the alarms that the replies would have raised."""
    playback, probe, latest = Playback(match_id), AlarmProbe(), []

    def feed_updates():
        for poll in recorded:
            latest[:] = [poll]
            yield playback.play(poll)

    match = played(filter(None, feed_updates()), lambda *step: probe.see(*latest, *step))
    match.alarms = probe.raised
    return match


def from_cricsheet(match_id):
    return played(updates(real_match(match_id), 60))


def _id(player):
    return _cricsheet_ids().get(player.id, player.id)


def account(match, innings):
    """What is compared, by subject, for the first so many innings: the rows have no super overs."""
    told = [each for each in standing(match.events).values() if each.score and each.score.innings <= innings]
    card, wickets = match.state.card[:innings], of(told, Wicket)

    def feats(kind):
        return {
            (each.score.innings, *sorted(map(_id, each.fact.players)), each.fact.value)
            for each in of(told, kind)
        }

    return {
        "wickets": {
            (each.score.innings, each.fact.number, each.fact.dismissal and _id(each.fact.dismissal.player))
            for each in wickets
        },
        "dismissals": {
            (each.score.innings, each.fact.number, out.kind, out.bowler and _id(out.bowler), each.fact.value)
            for each in wickets
            if (out := each.fact.dismissal)
        },
        "milestones": feats(BatterMilestone),
        "five wickets": feats(FiveWickets),
        "hat-tricks": feats(HatTrick),
        "century stands": feats(Partnership),
        "stands": {(each.score.innings, each.fact.number, each.fact.stand) for each in wickets},
        "totals": {(each.number, each.runs, each.wickets, each.balls) for each in card},
        "batters' runs": {
            (each.number, _id(it.player), it.runs) for each in card for it in each.batters.values()
        },
        "balls faced": {
            (each.number, _id(it.player), it.balls)
            for each in card
            for it in each.batters.values()
            if it.balls
        },
        "bowling": {
            (each.number, _id(it.player), it.balls, it.runs, it.wickets)
            for each in card
            for it in each.bowlers.values()
        },
    }
