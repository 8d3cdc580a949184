"""The stories, ranked and ready to show, and those that were announced."""

from collections.abc import Sequence

import msgspec
from sqlite_utils import Database

from core.news.model import Mention, Story
from core.news.ranking import FRESH, distinct, heat, least_fresh_heat
from core.news.terms import terms_of
from storage.database import transaction

_decode = msgspec.msgpack.Decoder(Story).decode
_READ_FOR_EACH_SHOWN = 10  # some are passed over as repeats


class Stories:
    """The tables of stories, of those announced, and of this crawl's popularity model."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def replace(self, stories: Sequence[tuple[Story, list[Mention]]]) -> None:
        """Put these in place of the stories that their mentions were in."""
        members = [(story.id, each.id) for story, mentions in stories for each in mentions]
        rows = (
            (
                each.id,
                heat(each),
                each.outlets,
                each.first.at,
                each.arrivals[-1].at,
                f" {' '.join(each.topics)} ",
                msgspec.msgpack.encode(each),
            )
            for each, _ in stories
        )
        with transaction(self._db):
            run = self._db.conn.executemany
            run("DELETE FROM stories WHERE id = ?", [(mention,) for _, mention in members])
            run("UPDATE mentions SET story = ?1 WHERE id = ?2 AND story IS NOT ?1", members)
            run("INSERT INTO stories VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def top(self, now: float, count: int, topics: Sequence[str] = ()) -> list[Story]:
        """The best of the fresh stories on two sites or more that have all of `topics`."""
        rows = self._db.execute(
            f"""SELECT body FROM stories WHERE outlets > 1 AND heat >= ? AND latest >= ? AND began <= ?
            {"AND instr(topics, ?) " * len(topics)} ORDER BY heat DESC LIMIT ?""",
            (
                least_fresh_heat(now),
                now - FRESH,
                now,
                *(f" {each} " for each in topics),
                count * _READ_FOR_EACH_SHOWN,
            ),
        )
        # Every story on a player shares his name, and that makes none of them a repeat.
        asked = set(terms_of(" ".join(each for each in topics if each.isalnum())))
        return distinct((_decode(body) for (body,) in rows.fetchall()), count, asked)

    def shared(self, since: float = 0) -> list[Story]:
        """The stories on two sites or more, in order of time."""
        query = "SELECT body FROM stories WHERE outlets > 1 AND began >= ? ORDER BY began"
        return [_decode(body) for (body,) in self._db.execute(query, (since,))]

    def announced(self, since: float) -> list[tuple[str, float, Story]]:
        """The stories announced since then, each as it stood, with its key and its time."""
        rows = self._db.execute("SELECT key, at, body FROM breaks WHERE at > ? ORDER BY at", (since,))
        return [(key, at, _decode(body)) for key, at, body in rows]

    def was_announced(self, story: Story) -> bool:
        """Judged by its mentions, since regrouping may split a story or join it to another."""
        query = "SELECT 1 FROM mentions WHERE story = ? AND announced"
        return bool(self._db.execute(query, (story.id,)).fetchone())

    def announce(self, story: Story, now: float) -> None:
        with transaction(self._db):
            self._db.execute("UPDATE mentions SET announced = 1 WHERE story = ?", (story.id,))
            row = (f"{story.id}-{now:.0f}", now, msgspec.msgpack.encode(story))
            self._db.execute("INSERT INTO breaks VALUES (?, ?, ?)", row)

    def last_fit(self) -> tuple[float, bytes | None]:
        """When a popularity model was last fitted to this crawl, and its weights if it was kept."""
        return self._db.execute("SELECT at, weights FROM fits").fetchone() or (0, None)

    def keep_fit(self, now: float, weights: bytes | None) -> None:
        with transaction(self._db):
            self._db.execute("DELETE FROM fits")
            self._db.execute("INSERT INTO fits VALUES (?, ?)", (now, weights))
