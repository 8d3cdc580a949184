import pytest

from core.news.fetcher import FetchLimits
from core.news.model import Source
from tests.rig import SkippingClock
from tests.standins.news_sites import NewsSite
from wicketbot.app.settings import Settings
from wicketbot.jobs.news_sync.pipeline import NewsPipeline


@pytest.fixture(autouse=True)
def _no_real_sites(monkeypatch, home, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WICKETBOT_HOME", str(home))
    monkeypatch.setenv("WICKETBOT_NEWS_DEFAULTS", "false")
    monkeypatch.setenv("WICKETBOT_NEWS_ENCODER", "false")


@pytest.fixture
def pipeline(home):
    with NewsPipeline.open(Settings(home=home, news_defaults=False)) as pipeline:
        pipeline.clock, pipeline.limits = SkippingClock(), FetchLimits(pause=0)
        yield pipeline


@pytest.fixture
def new_site(pipeline):
    """Starts a site, and lists those of its paths."""
    sites = []

    def start(*paths):
        sites.append(site := NewsSite(f"Outlet {len(sites) + 1}"))
        pipeline.news.sources.set_listing([Source(site.url + each) for each in paths], wanted=True)
        return site

    yield start
    for each in sites:
        each.close()


@pytest.fixture
def site(new_site):
    return new_site("/feed")


@pytest.fixture
def sites(new_site):
    return [new_site("/feed") for _ in range(4)]
