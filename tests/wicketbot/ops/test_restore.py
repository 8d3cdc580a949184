"""A restore puts back chats, follows and settings, and repeats nothing that the folder knows was sent."""

from contextlib import closing

import pytest

from storage.bot.chats import Follow
from storage.bot.place import Place
from storage.bot.store import Store
from tests.damage import from_a_newer_release, overwrite_tables
from wicketbot.app.ownership import release
from wicketbot.ops.home import Restored, back_up, restore

INDIA = Follow("team:india", "India")


async def test_alerts_sent_since_the_backup_are_not_sent_again(anywhere, home, tmp_path):
    rig, game = anywhere, anywhere.list_match()
    steady, lost, left, forgotten, late = chats = [rig.chat.private(number) for number in range(5)]
    for chat in chats[:4]:
        await rig.ask(chat, "/follow IND")
    await rig.wicket(game)
    back_up(home, tmp_path / "saved")
    await rig.ask(late, "/follow IND")
    await rig.wicket(game)
    rig.bot.store.chats.forget(rig.chat.place(lost))
    await rig.ask(left, "/unfollow IND")
    await rig.ask(steady, "/delay 600")
    await rig.ask(forgotten, "/forget yes")
    await rig.stop()

    assert restore(tmp_path / "saved", home, home / "aside") is Restored.LATER_DATA
    await rig.start()
    await rig.wicket(game)
    await rig.chat.until(lambda: all(len(rig.heard(chat, "WICKET")) >= 3 for chat in chats[:3]))
    assert [len(rig.heard(chat, "WICKET")) for chat in chats] == [3, 3, 3, 2, 1]
    assert not rig.bot.store.chats.find(rig.chat.place(forgotten))


def follow(home, *chats):
    with closing(Store(home)) as store:
        for chat in chats:
            store.chats.follow(Place("telegram", chat), INDIA)
        store.owners.set("telegram", "4242")


def from_another_folder(path):
    path.unlink()
    follow(path.parent, "7", "8")


def handed_to_another_bot(path):
    with closing(Store(path.parent)) as store:
        release(store, path.parent, "telegram")


@pytest.mark.parametrize(
    "mishap", [overwrite_tables, from_a_newer_release, from_another_folder, handed_to_another_bot]
)
def test_a_folder_that_cannot_say_what_happened_since_is_replaced_whole(home, tmp_path, mishap):
    follow(home, "1")
    back_up(home, tmp_path / "saved")
    mishap(home / "wicketbot.db")
    assert restore(tmp_path / "saved", home, home / "aside") is Restored.OTHER_DATA
    with closing(Store(home)) as store:
        assert store.chats.find(Place("telegram", "1"))
        assert (store.chats.count_follows(), store.owners.get("telegram")) == (1, "4242")


def test_a_backup_that_is_newer_than_the_folder_replaces_it_whole(home, tmp_path):
    follow(home, "1")
    back_up(home, tmp_path / "monday")
    follow(home, "2")
    back_up(home, tmp_path / "tuesday")
    other = tmp_path / "other"
    restore(tmp_path / "monday", other, other / "aside")
    assert restore(tmp_path / "tuesday", other, other / "aside") is Restored.OTHER_DATA
