"""A folder from release 0.1.0 has no bot's id, and loses no chat until its owner is proved."""

import asyncio
from contextlib import closing

import pytest

from bots.chat import ChatGone
from storage.bot.chats import Follow
from storage.bot.place import Place
from storage.bot.store import Store
from tests.delivery_rig import delivery_rig, on_a_simulated_clock
from tests.rig import Rig
from wicketbot.app.ownership import WrongBot, check_owner, claim, release

INDIA = Follow("team:india", "India")
NOT_FOUND = (ChatGone("chat not found"), 0)


def with_no_owner(home, *places):
    """Store the chats, then take back the migration that marks them, so that the next start runs it."""
    with closing(Store(home)) as store:
        for place in places:
            store.chats.follow(place, INDIA)
        store._db.execute("DROP TABLE unproven_chats")
        store._db.execute("DELETE FROM _sqlite_migrations WHERE name = 'mark_unproven_chats'")


def strict(count):
    return [Place("strict", str(number)) for number in range(count)]


@pytest.mark.parametrize("chats", [1, 2, 5])
@on_a_simulated_clock
async def test_another_bot_forgets_no_chat_and_says_what_to_check(home, chats):
    with_no_owner(home, *strict(chats))
    async with delivery_rig(home) as rig:
        rig.platform.down = NOT_FOUND[0]
        match = rig.at_a_wicket()
        assert not await rig.watch(600)
        assert "may be another bot's" in rig.monitor.problems["strict"]
    async with delivery_rig(home) as rig:
        await rig.settled()
        assert all(rig.platform.wickets(str(chat)) == rig.wickets(match) for chat in range(chats))


@on_a_simulated_clock
async def test_chats_that_are_new_or_have_addressed_the_bot_prove_nothing_of_the_rest(home):
    with_no_owner(home, *strict(2))
    async with delivery_rig(home) as rig:
        rig.follow(["new"])
        rig.courier.heard_from(rig.chat(0).id)
        rig.platform.broken["1"] = NOT_FOUND
        rig.at_a_wicket()
        await asyncio.sleep(600)
        assert (set(rig.platform.by_chat), rig.store.chats.count_follows()) == ({"0", "new"}, 3)


@pytest.mark.parametrize("proof", ["another chat accepts", "change-bot"])
@on_a_simulated_clock
async def test_once_the_owner_is_proved_a_chat_that_is_gone_is_forgotten(home, proof):
    with_no_owner(home, *strict(1 if proof == "change-bot" else 2))
    async with delivery_rig(home) as rig:
        if proof == "change-bot":
            release(rig.store, home, "strict")
        rig.platform.broken["0"] = NOT_FOUND
        rig.at_a_wicket()
        await rig.settled()
        assert not rig.chat(0)
        assert claim(rig.store, home, "strict", "42")


def test_no_server_is_forgotten_for_a_bot_that_may_not_be_the_owner(home):
    with_no_owner(home, *(Place("discord", each, server=each, group=True) for each in "12"))
    with closing(Store(home)) as store:
        store.forget_servers_left("discord", lambda server: server == "1")
        assert store.chats.count_follows() == 2
        store.owners.set("discord", "42")
        store.forget_servers_left("discord", lambda server: server == "1")
        assert store.chats.count_follows() == 1


def test_the_first_releases_inbox_shows_whose_the_chats_are(home):
    (home / "telegram" / "4242").mkdir(parents=True)
    with closing(Store(home)) as store:
        check_owner(store, home, "telegram", "777")  # there is nothing to lose yet
    with_no_owner(home, Place("telegram", "1"))
    with closing(Store(home)) as store:
        with pytest.raises(WrongBot):
            check_owner(store, home, "telegram", "777")
        assert claim(store, home, "telegram", "4242")
        assert not store.owners.has_unproven("telegram")


@pytest.mark.slow
async def test_a_run_with_the_wrong_token_does_not_shut_the_right_one_out(home):
    rig = Rig(home)
    fan, stranger, right = rig.chat.private(1), rig.chat.private(2), rig.chat.token
    with_no_owner(home, rig.chat.place(fan))
    rig.chat.token = "777:another"
    rig.chat.blocked.add(fan)
    async with rig:
        game = rig.list_match()
        await rig.ask(stranger, "/follow IND")
        await rig.wicket(game)
        await rig.chat.until(lambda: rig.heard(stranger, "WICKET"))
        await rig.stop()
        rig.chat.token = right
        rig.chat.blocked.clear()
        await rig.start()
        await rig.chat.until(lambda: rig.heard(fan, "WICKET"))
    with closing(Store(home)) as store:
        assert store.owners.get("telegram") == "4242"
