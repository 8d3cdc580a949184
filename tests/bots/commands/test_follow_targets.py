"""The reader's own words must not hide any side or competition of the directory."""

from types import SimpleNamespace

import pytest

from bots.commands.context import CommandContext, Refusal
from bots.commands.follow_targets import targets_with_presets
from bots.questions import resolve
from bots.questions.subjects import CurrentTeams
from core.identity import well_known
from core.identity.topics import edition


@pytest.fixture
def followed(on_telegram):
    services = on_telegram.bot.dispatcher._services

    def topics(typed):
        context = CommandContext(SimpleNamespace(command="follow", argument=typed), services, None)
        try:
            return [each.follow.topic for each in targets_with_presets(context, [])]
        except Refusal as refusal:
            return refusal.message.headline

    return topics


def names():
    current = CurrentTeams((), ())
    for side in well_known.sides():
        yield from (side.name, side.short, *side.called, *side.was, *side.spelt, *side.women_called)
        yield from (f"{side.name} women", f"{side.short} v India", f"India v {side.short}")
    for contest in well_known.contests():
        yield from (contest.name, *contest.called, *contest.spelt)
        yield from (current.target(edition(contest, women)).typed for women in (False, True))


@pytest.mark.slow
async def test_every_name_in_the_directory_is_followed_as_what_it_names(followed):
    meant = {typed: chosen for typed in names() if (chosen := resolve(typed, []).chosen)}
    meant |= {each.typed: each for each in meant.values()}  # as buttons and autocomplete give them
    for typed in ("Boland", "Wellington"):  # well-known players too, so only quotes make them sides
        assert followed(typed) == f"Which “{typed}” do you mean?"
        meant[f'"{typed}"'] = meant.pop(typed)
    wrong = {typed: got for typed, each in meant.items() if (got := followed(typed)) != [each.topic]}
    assert not wrong, "\n".join(map(str, wrong.items()))
