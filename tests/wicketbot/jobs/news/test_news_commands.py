import json
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from core.errors import WicketbotError
from core.news.model import DAY, HOUR, Item
from tests import news_data as data
from tests.shared_data import needs_shared
from wicketbot.cli.news import app
from wicketbot.jobs.news_sync.forecasts import refit_when_due

HEADLINES = """outlet,headline,url,published,first_seen
Outlet 1,Opener One retires from Tests,https://one.example/1,2026-07-01T10:00:00Z,2026-07-04T00:00:00Z
Outlet 2,Opener One announces Test retirement,https://two.example/1,2026-07-01T09:00:00Z,
Outlet 3,Test retirement for Opener One,https://three.example/1,,2026-07-01T15:00:00Z
Outlet 1,Board bans Spinner Two for doping,https://one.example/2,2026-07-01T11:00:00Z,
Outlet 2,Spinner Two gets doping ban,https://two.example/2,2026-07-01T11:30:00Z,
Outlet 3,North v South: where to watch,https://three.example/2,2026-07-01T11:00:00Z,
"""


def news(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def top(*arguments):
    return [json.loads(each) for each in news("top", "--json", *arguments).stdout.splitlines()]


@pytest.fixture
def imported():
    Path("headlines.csv").write_text(HEADLINES)
    return news("import", "headlines.csv")


def test_an_import_says_what_it_took(imported):
    assert imported.stdout == "Headlines: 5 new, 1 left out as filler.\n"


def test_a_second_import_adds_nothing(imported):
    assert news("import", "headlines.csv").stdout.startswith("Headlines: 0 new, 5 already held")


def test_one_bad_file_imports_none_of_them(pipeline):
    Path("good.csv").write_text(HEADLINES)
    with pytest.raises(WicketbotError, match=r"absent\.csv: No such file"):
        news("import", "good.csv", "absent.csv")
    assert pipeline.news.mentions.count() == 0


def test_top_lists_the_widest_story_first(imported):
    assert [(each["outlets"], each["first"]) for each in top("--at", "2026-07-02")] == [
        (3, "Outlet 2"),
        (2, "Outlet 1"),
    ]


def test_top_at_a_time_knows_nothing_later(imported):
    assert [each["sites"] for each in top("--at", "2026-07-01 16:00+05:30")] == [["Outlet 2", "Outlet 1"]]


def test_top_falls_back_on_the_last_headline_and_says_so(imported):
    result = news("top")
    assert len(result.stdout.splitlines()) == 2
    assert " · seen at Outlet 2, 6 h ago · ▲ rising · " in result.stdout
    assert "outlets" not in result.stdout
    assert "2026-07-01 15:00 UTC" in result.stderr


def test_top_refuses_a_time_that_could_be_two_days():
    with pytest.raises(WicketbotError, match="--at: '01/07/2026' could be more than one day"):
        news("top", "--at", "01/07/2026")


def test_a_source_is_added_crawled_listed_and_removed(new_site):
    site = new_site()
    site.post("Opener One retires from Tests")
    assert news("add", site.feed).stdout == "Sources: 1 added.\n"
    assert news("crawl").stdout == "Sources: 1 read. New headlines: 1.\n"
    assert f"Outlet 1  {site.feed}  (read " in news("sources").stdout
    assert news("remove", "outlet 1").stdout == "Sources: 1 removed.\n"
    assert news("sources").stdout.startswith("0 sources")


def test_the_analyses_say_when_there_is_too_little_data(imported):
    assert "Too little data to tell hot sites by their pages" in news("sources").stdout
    assert news("patterns").stdout.startswith("Too little data for patterns")


def test_patterns_are_named_and_charted(pipeline):
    pipeline.import_items(data.made_up_headlines(1500, 20, time.time()))
    assert "One-day spike" in news("patterns", "--chart", "chart.png").stdout
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


def test_the_classifier_reports_on_a_crawl_of_enough_sites(pipeline, new_site):
    for index, site in enumerate([new_site("/feed") for _ in range(25)]):
        for day, headline in enumerate(("Opener One retires hurt", "Board bans Spinner Two")):
            site.post(
                headline, time.time() - (day + 3) * DAY + (index >= 5) * 25 * HOUR, *["/more"] * (index < 5)
            )
    pipeline.crawl()
    assert "5 of 5 hot sites and 20 of 20 others called right" in news("sources").stdout


def test_a_forecast_never_exceeds_the_sites_that_there_are(pipeline):
    now = time.time()
    pipeline.import_items(
        [Item("Opener One retires", f"https://{n}.example/", now - n * 60, f"O{n}") for n in range(4)]
    )
    assert [each["forecast"] for each in top()] == [4]


def test_a_crawl_with_enough_stories_comes_to_use_its_own_model(pipeline):
    now = time.time()
    pipeline.import_items(data.made_up_headlines(4000, 50, now))
    refit_when_due(pipeline.news, now)
    assert pipeline.news.stories.last_fit()[1]
    pipeline.import_items(
        [Item("Opener One retires", f"https://{n}.example/", now - DAY + n, f"O{n}") for n in range(2)]
    )
    (story,) = pipeline.news.stories.top(now, 1, ["opener"])
    assert story.forecast == 2


@needs_shared
def test_the_real_opml_is_imported():
    assert news("import", data.NEWS / "awesome_rss_cricket.opml").stdout == "Sources: 22 added.\n"


@needs_shared
def test_one_outlet_alone_makes_no_trend():
    assert news("import", data.NEWS / "cricinfo_feed_history.csv.gz").stdout.startswith("Headlines: 1,")
    assert top() == []
