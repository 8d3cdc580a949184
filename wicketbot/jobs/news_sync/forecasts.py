"""Forecasting the stored stories, with this crawl's own model once it does better than the shipped one."""

from io import BytesIO

from msgspec.structs import replace

from core.news.model import DAY, Story
from predictor.news.cascades import Cascade
from predictor.news.popularity import HORIZON, Reputations, fit_own, load_popularity
from predictor.news.traits import as_numbers
from storage.news import News

_MEMORY = 90 * DAY
_BETWEEN_FITS = 7 * DAY


def with_forecasts(news: News, stories: list[Story], now: float) -> list[Story]:
    """The same stories, with a forecast for each that is in its first week and on two sites or more."""
    fitted_at, own = news.stories.last_fit()
    model = load_popularity(BytesIO(own)) if own and fitted_at <= now else load_popularity()
    reputations = Reputations(_cascades(news, now), now, as_numbers(news.sites.traits()))
    sites = news.mentions.count_sites(now - HORIZON, now)

    def forecast(story: Story) -> Story:
        if story.outlets < 2 or not 0 <= now - story.first.at < HORIZON:
            return story
        reach = model.forecast(story.arrivals, now - story.first.at, reputations)
        return replace(story, forecast=max(min(round(reach), sites), story.outlets))

    return list(map(forecast, stories))


def refit_when_due(news: News, now: float) -> None:
    if now - news.stories.last_fit()[0] >= _BETWEEN_FITS:
        weights = BytesIO()
        if model := fit_own(_cascades(news, now), now, as_numbers(news.sites.traits())):
            model.save(weights)
        news.stories.keep_fit(now, weights.getvalue() or None)


def _cascades(news: News, now: float) -> list[Cascade]:
    return [each.arrivals for each in news.stories.shared(now - _MEMORY)]
