"""What the wording of every alert shares: its setting, its layout, and the two functions to register with."""

from functools import singledispatch
from typing import NamedTuple

from bots.wording import figures as fig
from bots.wording.forecasts import chances
from bots.wording.language import _
from core.cricket.forecast import Forecast
from core.cricket.match import Fixture, Format, Score
from core.engine.facts.fact import Fact
from storage.bot.alerts import Content
from storage.bot.preferences import Switch


class Scene(NamedTuple):
    """Where an event happened. `score` is a blank one for what comes before the first ball."""

    fixture: Fixture
    score: Score

    @property
    def match_format(self) -> Format:
        return self.fixture.format

    @property
    def scoreline(self) -> str:
        return fig.scoreline(self.score, self.match_format)

    @property
    def situation(self) -> str:
        """The score and, in a chase, what is needed."""
        return fig.dotted(self.scoreline, fig.need(self.score))

    def chances(self, forecast: Forecast | None, earlier: float | None = None) -> str:
        return chances(forecast, self.score.team, self.fixture, earlier) if forecast else ""


def alert(
    icon: str,
    story: str,
    *detail: str,
    switch: Switch,
    rank: int | None = None,
    sound: bool = False,
    urgent: bool = False,
) -> Content:
    """A headline over lines of detail. With a `rank`, its headline can join another alert of its ball."""
    headline = f"{icon} {story}"
    text = fig.lines(headline, *detail)
    if rank is None:
        return Content(text, switch, story=story, sound=sound, urgent=urgent)
    return Content(text, switch, story=story, joined=(headline,), rank=rank, sound=sound, urgent=urgent)


@singledispatch
def words(fact: Fact, scene: Scene) -> Content:
    """The alert for a fact. Each kind of fact registers its own."""
    raise NotImplementedError(f"no wording for {type(fact).__name__}")


@singledispatch
def correction(fact: Fact, scene: Scene) -> str:
    """The sentence that says what is true instead, once the feed has taken a fact back."""
    return _("Correction: this no longer stands: {story}.").format(story=words(fact, scene).story)
