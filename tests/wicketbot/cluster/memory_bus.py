"""Kafka's topics as lists in memory."""

import asyncio
from collections import defaultdict

import msgspec

from wicketbot.cluster.messages import Origin


class MemoryBus:
    def __init__(self):
        self.topics, self.ends = defaultdict(list), defaultdict(dict)

    def send(self, topic, key, message):
        self.topics[topic].append(msgspec.json.encode(message))

    async def read(self, topic, kinds, take, *, offsets=None, caught_up=None):
        taken = 0
        while True:
            for value in self.topics[topic][taken:]:
                await take(msgspec.json.decode(value, type=kinds), Origin(topic, 0, taken))
                taken += 1
            if caught_up:
                caught_up.set()
            await asyncio.sleep(0.005)
