"""How many messages each preset sends in real matches: `python -m benchmarks.presets HOME [MATCHES]`."""

import random
import sys
from pathlib import Path
from statistics import median

from benchmarks.costs import HISTORY
from core.cricket.played import updates
from core.importers.cricsheet.files import find_matches
from core.importers.cricsheet.reader import read_match
from storage.bot.alerts import wants
from storage.bot.preferences import Preferences, Preset
from wicketbot.app.knowledge import Knowledge
from wicketbot.app.replay import alerts_by_ball

ARCHIVES = ("odis", "t20s", "club_t20s", "tests")


def sample(archive, count, knowledge, seed=0):
    """The alerts of matches drawn at random, ball by ball."""
    files = list(find_matches([HISTORY / f"{archive}_json.zip"]))
    for file in random.Random(seed).sample(files, count):
        yield list(alerts_by_ball(updates(read_match(file), 60), knowledge.context))


def messages(balls, preset):
    preferences = Preferences(off=preset.off)
    return sum(
        any(each.event.change != "amend" and wants(preferences, each.content) for each in ball)
        for ball in balls
    )


def main(home, count=40):
    knowledge = Knowledge(Path(home))
    for archive in ARCHIVES:
        matches = list(sample(archive, int(count), knowledge))
        for preset in Preset:
            sent = [messages(each, preset) for each in matches]
            print(f"{archive}, {preset}: {median(sent):g} at the median, {min(sent)} to {max(sent)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
