import pytest

from bots.commands.presets import clauses
from storage.bot.preferences import Preset


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("CSK everything", [("CSK", Preset.EVERYTHING)]),
        ("IPL, Results only", [("IPL", Preset.RESULT_ONLY)]),
        ("india tests (key moments)", [("india tests", Preset.KEY_MOMENTS)]),
        ("results of the IPL", [("the IPL", Preset.RESULT_ONLY)]),
        ("CSK all, IPL and WPL result", [("CSK", Preset.EVERYTHING), ("IPL and WPL", Preset.RESULT_ONLY)]),
        ("CSK key-moments and Kohli", [("CSK", Preset.KEY_MOMENTS), ("Kohli", None)]),
        ("CSK default", [("CSK", None)]),
        ("Turkey", [("Turkey", None)]),
        ("all india matches", [("all india matches", None)]),
    ],
)
def test_a_preset_is_read_apart_from_what_is_followed(typed, meant):
    assert [(each.text, each.preset) for each in clauses(typed)] == meant


async def test_an_alert_comes_once_if_any_follow_wants_it(anywhere):
    rig = anywhere
    game = rig.list_match()
    loud, quiet, twice = (rig.chat.private(n) for n in (1, 2, 3))
    await rig.ask(loud, "/settings result")
    await rig.ask(loud, "/follow india everything, australia result")
    await rig.ask(quiet, "/follow india result")
    await rig.ask(twice, "/follow india key, australia")
    await rig.wicket(game)
    assert [len(rig.heard(chat, "WICKET")) for chat in (loud, quiet, twice)] == [1, 0, 1]
    listed = (await rig.ask(loud, "/following")).text
    assert "India (men): everything" in listed
    assert "Australia (men): result only" in listed
    assert "India (men): everything" in (await rig.ask(loud, "/settings")).text


async def test_a_follows_preset_can_be_changed_and_taken_away_with_no_backlog(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow india result")
    assert "Already following India (men): result only" in (await rig.ask(chat, "/follow india")).text
    await rig.wicket(game)
    assert "Already" not in (await rig.ask(chat, "/follow india default")).text
    ball = await rig.wicket(game)
    (only,) = rig.heard(chat, "WICKET")
    assert ball.dismissals[0].player.name in only


@pytest.mark.parametrize("typed", ["thrillers everything", "news result"])
async def test_what_takes_no_preset_says_so(on_telegram, typed):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    assert "takes no preset" in (await rig.ask(chat, f"/follow {typed}")).text
    assert "follows nothing" in (await rig.ask(chat, "/following")).text
