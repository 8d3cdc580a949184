"""A few seeded cases of each parser, and what longer runs have found. `python -m tests.fuzzing` runs more."""

import pytest

from tests.fuzzing.chats import chats
from tests.fuzzing.series import Series


@pytest.mark.parametrize("cases", [25, pytest.param(1000, marks=pytest.mark.slow)])
async def test_nothing_typed_pressed_or_read_is_at_fault(home, cases):
    async with chats(home, seed=cases) as fuzzer:
        series = Series(fuzzer)
        typed = (fuzzer.command, fuzzer.question, fuzzer.spelling, fuzzer.button, fuzzer.inline)
        for case in (*typed, series.standings, series.calendar):
            for _ in range(cases):
                await case()
        assert fuzzer.finds.first == {}


async def test_hidden_characters_change_nothing_and_a_name_may_grow_in_english(home):
    async with chats(home, seed=1) as fuzzer:
        place, grows = fuzzer.places[2], "विकेट पाक " * 19
        for hidden in "\0\x1b\u200b\u200e\ufeff\ud83c":
            (reply,) = await fuzzer.ask(place, f"de{hidden}lay", f"{hidden}9{hidden}0")
            assert "90 s" in reply.text
        for command in ("trending", "unfollow", "pick"):
            await fuzzer.ask(place, command, grows)
        await fuzzer.dispatcher.share(place, "पाक " * 49)
        assert fuzzer.finds.first == {}


async def test_an_old_unfollow_button_ends_no_later_follow(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    old = await rig.ask(chat, "/follow IND, AUS")
    for text in ("/unfollow all", "/follow ENG"):
        await rig.ask(chat, text)
    assert "✕ England" in " ".join((await rig.press(old, "Unfollow")).buttons)
    assert "England" in (await rig.ask(chat, "/following")).text


async def test_a_question_that_a_tap_raises_opens_where_its_buttons_can_be_pressed(on_telegram):
    rig = on_telegram
    offer = await rig.ask(rig.chat.group(1), "/scorre@wicket_test_bot sydney")
    _, _, argument = (await rig.tap(offer, "/score sydney", admin=False)).partition("?start=")
    assert len((await rig.ask(rig.chat.private(1), f"/start {argument}")).buttons) > 1
