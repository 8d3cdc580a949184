from core.news.model import DAY, HOUR, Item
from storage.news.mentions import Added
from wicketbot.jobs.news_sync.pipeline import BATCH_SECONDS


def test_a_story_that_straddles_two_batches_of_an_import_stays_whole(pipeline, monkeypatch):
    monkeypatch.setattr("wicketbot.jobs.news_sync.pipeline.BATCH_HEADLINES", 1)
    began = pipeline.clock.now() - 40 * DAY
    boundary = began + BATCH_SECONDS
    told = [
        ("Opener One calls time on Test career", boundary + HOUR),
        ("Board raises ticket prices", began),
        ("Opener One retires from Test cricket", boundary - HOUR),
    ]
    items = [Item(text, f"https://{n}.example/a", at, f"Outlet {n}") for n, (text, at) in enumerate(told)]
    assert pipeline.import_items(items) == {Added.NEW: 3}
    (story,) = pipeline.news.stories.shared()
    assert [each.site for each in story.arrivals] == ["Outlet 2", "Outlet 0"]
