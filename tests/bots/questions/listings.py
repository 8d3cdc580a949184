"""Match lists to resolve against."""

from datetime import UTC, datetime

from core.cricket.match import Fixture, Format, Phase, Status, Update
from core.identity.teams import make_team


def listing(one, other, phase=Phase.LIVE, series="", women=False, shorts=("", "")):
    teams = tuple(
        make_team(name, women=women, short=short) for name, short in zip((one, other), shorts, strict=True)
    )
    start = datetime(2026, 3, 1, tzinfo=UTC)
    fixture = Fixture(
        id=f"{teams[0].id}.{teams[1].id}",
        teams=teams,
        format=Format.T20,
        start=start,
        women=women,
        series=series,
    )
    return Update(fixture, Status(phase))


BUSY_DAY = [
    listing("India Under-19s", "Australia Under-19s", Phase.COMING, "ICC Under-19 World Cup 2026"),
    listing("India A", "Australia A", series="Australia A tour of India 2025/26"),
    listing("Australia", "India", women=True, series="India Women tour of Australia 2025/26"),
    listing("India", "Australia", series="Australia tour of India 2025/26"),
    listing("MI Cape Town", "Paarl Royals", Phase.COMING, "SA20"),
    listing("Mumbai", "Delhi", series="Ranji Trophy"),
    listing("Easterns", "Knights", series="CSA 4-Day Series Division 2", shorts=("EASTN", "KNGHT")),
    listing("Mumbai Indians", "UP Warriorz", women=True, series="Women's Premier League"),
    listing("England", "Pakistan", Phase.OVER, "Pakistan tour of England 2026"),
]
