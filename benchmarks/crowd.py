"""10,000 Telegram chats on one T20 at the free rate, on a simulated clock."""

import asyncio
from bisect import bisect_right
from statistics import median
from typing import NamedTuple

from benchmarks.figures import scratch
from tests.delivery_rig import EPOCH, delivery_rig, simulated

CHATS = 10_000
SECONDS_A_BALL = 40


class Crowd(NamedTuple):
    key_moments: int  # the wickets and the result
    whole: int  # chats that heard them all, each once and in order
    lags: list[float]  # of each of those in each chat
    behind: float  # the longest from any alert, even one replaced unsent, to a chat's next message
    messages: int
    refused: int


async def crowd_at_a_t20(home, chats):
    async with delivery_rig(home, jitter=0.02) as rig:
        rig.follow(range(chats))
        match, fell = rig.play(), {}
        while (events := match.ball()) is not None:
            for event in events:
                if event.fact.kind in ("wicket", "result"):
                    fell[rig.store.alerts.latest_content(event.key).lines[0]] = rig.clock.monotonic()
            await asyncio.sleep(SECONDS_A_BALL)
        await rig.settled(5)

        owed, _ = rig.store.alerts.unserved(rig.chat(0)._replace(served=0))
        raised = {each.created - EPOCH for each in owed}
        platform, whole, lags, behind = rig.platform, 0, [], rig.worst_lag
        for sent in platform.by_chat.values():
            heard = [
                (line, each.at) for each in sent for line in each.message.text.split("\n") if line in fell
            ]
            whole += [line for line, _ in heard] == list(fell)
            lags += [at - fell[line] for line, at in heard]
            times = [each.at for each in sent]
            behind = max(behind, *(times[bisect_right(times, at)] - at for at in raised))
        return Crowd(len(fell), whole, lags, behind, len(platform.sent), platform.refused)


def main():
    with scratch() as folder:
        crowd = simulated(crowd_at_a_t20(folder, CHATS))
    heard = f"all {crowd.key_moments - 1} wickets and the result, each once and in order"
    print(f"{crowd.whole:,} of {CHATS:,} chats heard {heard}")
    print(f"Delay of those: median {median(crowd.lags):.0f} s, worst {max(crowd.lags):.0f} s")
    print(f"Furthest that any chat fell behind on any alert: {crowd.behind:.0f} s")
    print(f"{crowd.messages:,} messages, {crowd.refused} 429s")


if __name__ == "__main__":
    main()
