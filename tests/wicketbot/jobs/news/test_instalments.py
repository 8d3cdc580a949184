from core.news.model import DAY, HOUR, Item
from storage.news.mentions import Taken
from wicketbot.jobs.news_sync import newsroom


def test_a_story_that_straddles_two_instalments_of_an_import_stays_whole(room, monkeypatch):
    monkeypatch.setattr(newsroom, "INSTALMENT_HEADLINES", 1)
    began = room.clock.now() - 40 * DAY
    seam = began + newsroom.INSTALMENT_SECONDS
    told = [
        ("Opener One calls time on Test career", seam + HOUR),
        ("Board raises ticket prices", began),
        ("Opener One retires from Test cricket", seam - HOUR),
    ]
    items = [Item(text, f"https://{n}.example/a", at, f"Outlet {n}") for n, (text, at) in enumerate(told)]
    assert room.take(items) == {Taken.NEW: 3}
    (story,) = room.news.stories.spread()
    assert [each.site for each in story.arrivals] == ["Outlet 2", "Outlet 0"]
