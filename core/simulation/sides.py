"""Who plays in a simulated match: the XIs of the 2023 World Cup final, or players named for their roles."""

from typing import NamedTuple

from core.cricket.match import Player, Team
from core.identity.teams import slug


class SimulatedXI(NamedTuple):
    """A simulated XI: its batting order, keeper and bowlers."""

    order: tuple[Player, ...]
    keeper: Player
    attack: tuple[Player, ...]  # as they come on: three seamers, two spinners and a part-timer

    @property
    def spinners(self) -> tuple[Player, ...]:
        return self.attack[3:5]


class _Lineup(NamedTuple):
    names: tuple[tuple[str, str, str], ...]  # in full, short, and as on a scorecard
    keeper: int  # places in the batting order, from 1
    attack: tuple[int, ...]


_FINALISTS = {
    "india": _Lineup(
        (
            ("Rohit Sharma", "Rohit", "RG Sharma"),
            ("Shubman Gill", "Gill", "Shubman Gill"),
            ("Virat Kohli", "Kohli", "V Kohli"),
            ("Shreyas Iyer", "Iyer", "SS Iyer"),
            ("KL Rahul", "Rahul", "KL Rahul"),
            ("Suryakumar Yadav", "Suryakumar", "SA Yadav"),
            ("Ravindra Jadeja", "Jadeja", "RA Jadeja"),
            ("Mohammed Shami", "Shami", "Mohammed Shami"),
            ("Jasprit Bumrah", "Bumrah", "JJ Bumrah"),
            ("Kuldeep Yadav", "Kuldeep", "Kuldeep Yadav"),
            ("Mohammed Siraj", "Siraj", "Mohammed Siraj"),
        ),
        keeper=5,
        attack=(9, 11, 8, 10, 7, 3),
    ),
    "australia": _Lineup(
        (
            ("David Warner", "Warner", "DA Warner"),
            ("Travis Head", "Head", "TM Head"),
            ("Mitchell Marsh", "Marsh", "MR Marsh"),
            ("Steven Smith", "Smith", "SPD Smith"),
            ("Marnus Labuschagne", "Labuschagne", "M Labuschagne"),
            ("Glenn Maxwell", "Maxwell", "GJ Maxwell"),
            ("Josh Inglis", "Inglis", "JP Inglis"),
            ("Mitchell Starc", "Starc", "MA Starc"),
            ("Pat Cummins", "Cummins", "PJ Cummins"),
            ("Adam Zampa", "Zampa", "A Zampa"),
            ("Josh Hazlewood", "Hazlewood", "JR Hazlewood"),
        ),
        keeper=7,
        attack=(8, 11, 9, 10, 6, 3),
    ),
}
_ROLES = (
    *("Opener 1", "Opener 2", "Batter 3", "Batter 4", "Batter 5", "Keeper 6"),
    *("Spinner 7", "Spinner 8", "Seamer 9", "Seamer 10", "Seamer 11"),
)


def side_of(team: Team) -> SimulatedXI:
    by_role = tuple((f"{team.short} {role}", role, "") for role in _ROLES)
    lineup = _FINALISTS.get(team.id) or _Lineup(by_role, keeper=6, attack=(11, 10, 9, 8, 7, 5))
    order = tuple(
        Player(f"sim-{team.id}-{slug(short)}", name, short, card_name)
        for name, short, card_name in lineup.names
    )
    return SimulatedXI(order, order[lineup.keeper - 1], tuple(order[each - 1] for each in lineup.attack))
