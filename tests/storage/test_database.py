from concurrent.futures import ThreadPoolExecutor

from storage.bot.store import Store


def test_many_openers_of_a_new_database_do_not_trip_over_each_other(tmp_path):
    def follows_in(home):
        store = Store(home)
        count = store.chats.count_follows()
        store.close()
        return count

    with ThreadPoolExecutor(4) as pool:
        homes = [tmp_path / str(number) for number in range(5) for _ in range(4)]
        assert set(pool.map(follows_in, homes)) == {0}
