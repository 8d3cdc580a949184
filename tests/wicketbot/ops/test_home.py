"""The data folder and its backups."""

import sqlite3
from contextlib import closing

import pytest

from core.errors import WicketbotError
from storage.bot.chats import Follow
from storage.bot.place import Place
from storage.bot.store import Store
from tests.damage import from_a_newer_release, overwrite_tables
from wicketbot.ops.home import Restored, back_up, restore


@pytest.fixture
def saved(home, tmp_path):
    """A backup of a data folder that has one follow and a trained model."""
    with closing(Store(home)) as store:
        store.chats.follow(Place("telegram", "1"), Follow("team:india", "India"))
    (home / "models").mkdir()
    (home / "models" / "weights").write_text("fitted")
    back_up(home, tmp_path / "saved")
    return tmp_path / "saved"


def follows_in(home):
    with closing(Store(home)) as store:
        return store.chats.count_follows()


def names_in(folder):
    return sorted(str(each.relative_to(folder)) for each in folder.rglob("*"))


def test_a_database_from_a_newer_release_is_refused_unchanged(saved):
    from_a_newer_release(path := saved / "wicketbot.db")
    before = path.read_bytes()
    with pytest.raises(WicketbotError, match="newer wicketbot"):
        Store(saved)
    assert path.read_bytes() == before


def test_a_data_folder_that_is_a_file_is_called_one(home):
    home.touch()
    with pytest.raises(WicketbotError, match=r"a file stands where a folder should\. Check WICKETBOT_HOME"):
        Store(home)


def test_a_file_that_is_no_database_is_called_damaged(home):
    home.mkdir()
    (home / "wicketbot.db").write_text("words " * 100)
    with pytest.raises(WicketbotError, match=r"wicketbot\.db is damaged"):
        Store(home)


def test_a_backup_never_overwrites(home, saved):
    with pytest.raises(WicketbotError, match="already exists"):
        back_up(home, saved)


def test_a_backup_fills_an_empty_folder_in_place_as_a_mounted_disk_needs(home, saved, tmp_path):
    (mounted := tmp_path / "disk").mkdir()
    before = mounted.stat().st_ino
    back_up(home, mounted)
    assert (mounted.stat().st_ino, names_in(mounted)) == (
        before,
        ["models", "models/weights", "wicketbot.db"],
    )


def test_a_backup_needs_no_writing_to_be_read(saved):
    with closing(sqlite3.connect(saved / "wicketbot.db")) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)


def test_a_damaged_database_makes_no_backup(home, saved, tmp_path):
    overwrite_tables(home / "wicketbot.db")
    with pytest.raises(WicketbotError, match=r"home.wicketbot\.db is damaged"):
        back_up(home, tmp_path / "later")
    assert not names_in(tmp_path / "later")


@pytest.mark.parametrize(("kept", "cause"), [(0.5, "damaged"), (0, "empty")])
def test_a_backup_that_was_cut_short_is_never_restored(home, saved, kept, cause):
    whole = (saved / "wicketbot.db").read_bytes()
    (saved / "wicketbot.db").write_bytes(whole[: int(len(whole) * kept)])
    with pytest.raises(WicketbotError, match=cause):
        restore(saved, home, home / "aside")
    assert follows_in(home) == 1


def test_restoring_the_data_folder_into_itself_is_refused(home, saved):
    with pytest.raises(WicketbotError, match="the data folder itself"):
        restore(home, home, home / "aside")
    assert follows_in(home) == 1


def test_a_restore_that_cannot_copy_leaves_the_data_in_place(home, saved, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("shutil.copyfile", full)
    with pytest.raises(WicketbotError, match="No space left"):
        restore(saved, home, home / "aside")
    assert (follows_in(home), (home / "models" / "weights").read_text()) == (1, "fitted")


def test_a_restore_passes_over_what_windows_and_macos_add(saved, tmp_path):
    for name in ("Thumbs.db", "._wicketbot.db", "models/.DS_Store"):
        (saved / name).write_text("not ours")
    fresh = tmp_path / "fresh"
    assert restore(saved, fresh, fresh / "aside") is Restored.NOTHING
    assert (follows_in(fresh), names_in(fresh / "models")) == (1, ["weights"])


def test_a_restore_keeps_what_it_replaces(home, saved):
    assert restore(saved, home, home / "aside") is Restored.LATER_DATA
    assert (follows_in(home / "aside"), follows_in(home)) == (1, 1)
