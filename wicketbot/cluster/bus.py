"""Kafka, as the crawlers and delivery nodes use it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import msgspec
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, OffsetSpec  # type: ignore[attr-defined]
from confluent_kafka.cimpl import NewTopic

from core.errors import StorageError, WicketbotError
from wicketbot.cluster.messages import MAX_BYTES, UNREADABLE, ClusterMessage, Origin, Topic
from wicketbot.cluster.settings import ClusterSettings

log = logging.getLogger(__name__)

CONNECT_SECONDS = 30
FLUSH_SECONDS = 2
_HOUR = 3_600_000
_LOG = {"retention.ms": 14 * 24 * _HOUR, "max.message.bytes": MAX_BYTES}
_LATEST = _LOG | {"cleanup.policy": "compact,delete", "segment.ms": _HOUR}
# Each topic's partitions and settings.
_TOPICS: dict[Topic, tuple[int, Mapping[str, object]]] = {
    Topic.REQUESTS: (1, _LATEST),
    Topic.BOARD: (1, _LATEST),
    Topic.UPDATES: (12, _LOG),
    # Whole for a day, for a node that was down; after that, each match's last state.
    Topic.EVENTS: (12, _LATEST | {"min.compaction.lag.ms": 24 * _HOUR}),
    Topic.DEAD_LETTERS: (1, _LOG),
}


class Bus:
    """Sends and reads the cluster's messages."""

    def __init__(self, settings: ClusterSettings) -> None:
        """Make whichever topics are missing, or raise `WicketbotError` if Kafka does not answer."""
        self._prefix = settings.kafka_prefix
        self._client: dict[str, Any] = {
            "bootstrap.servers": settings.kafka_servers,
            "message.max.bytes": MAX_BYTES,
            "reconnect.backoff.max.ms": 1000,
            "log_level": 2,  # it would log each failed attempt to connect
        }
        self._admin = AdminClient(self._client)
        try:
            self._make_topics()
            self.ends = {topic: self._ends(topic) for topic in _TOPICS}  # as they stood at this moment
        except KafkaException as error:
            raise WicketbotError(
                f"cannot use Kafka at {settings.kafka_servers}: {error.args[0].str()}. "
                "Check WICKETBOT_KAFKA_SERVERS."
            ) from None
        # A message is never given up, since those behind it would then leave a gap.
        ordered = {"enable.idempotence": True, "message.timeout.ms": 0}
        self._producer = Producer(self._client | ordered | {"linger.ms": 0, "compression.type": "lz4"})

    def _make_topics(self) -> None:
        found = self._admin.list_topics(timeout=CONNECT_SECONDS)
        copies = min(len(found.brokers), 3)
        for topic, (count, config) in _TOPICS.items():
            name = topic.under(self._prefix)
            if name not in found.topics:
                new = NewTopic(name, count, copies, config={key: str(each) for key, each in config.items()})
                try:
                    self._admin.create_topics([new], request_timeout=CONNECT_SECONDS)[name].result()
                except KafkaException as error:
                    if error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                        raise

    def _ends(self, topic: Topic) -> dict[int, int]:
        """The next offset of each partition. Those of a new topic take a moment to get their leaders."""
        name, deadline = topic.under(self._prefix), time.monotonic() + CONNECT_SECONDS
        while True:
            try:
                known = self._admin.list_topics(name, timeout=CONNECT_SECONDS).topics[name]
                if known.error:
                    raise KafkaException(known.error)
                latest = OffsetSpec.latest()  # type: ignore[no-untyped-call]
                wanted = {TopicPartition(name, each): latest for each in known.partitions}
                replies = self._admin.list_offsets(wanted, request_timeout=CONNECT_SECONDS)
                return {each.partition: reply.result().offset for each, reply in replies.items()}
            except KafkaException:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)

    def send(self, topic: Topic, key: str, message: ClusterMessage) -> None:
        """Queue it, for as long as Kafka is away. Raises `StorageError` if there is no room."""
        try:
            self._producer.produce(
                topic.under(self._prefix), msgspec.json.encode(message), key, on_delivery=_log_refusal
            )
        except BufferError:
            raise StorageError("Kafka has been away for so long that no more can wait for it") from None
        except KafkaException as error:
            kind = WicketbotError if error.args[0].code() == KafkaError._FATAL else StorageError
            raise kind(f"Kafka takes no {topic}: {error.args[0].str()}") from None
        self._producer.poll(0)

    async def read(
        self,
        topic: Topic,
        kinds: Any,
        take: Callable[[Any, Origin], Awaitable[None]],
        *,
        offsets: Mapping[int, int] | None = None,
        caught_up: asyncio.Event | None = None,
    ) -> None:
        """Give `take` each message in turn, for ever. One that it cannot take goes to the dead letters."""
        name, decoder, loop = (
            topic.under(self._prefix),
            msgspec.json.Decoder(kinds),
            asyncio.get_running_loop(),
        )
        consumer = Consumer(
            self._client
            | {
                "group.id": self._prefix,  # required, though no group is joined: each reader takes it all
                "enable.auto.commit": False,
                "enable.partition.eof": True,
                "auto.offset.reset": "earliest",
                "queued.max.messages.kbytes": MAX_BYTES // 1024,
                "fetch.queue.backoff.ms": 20,
            }
        )
        behind = set(self.ends[topic])
        consumer.assign(
            [TopicPartition(name, each, (offsets or {}).get(each, OFFSET_BEGINNING)) for each in behind]
        )
        thread = ThreadPoolExecutor(1, name)
        try:
            while True:
                record = await loop.run_in_executor(thread, consumer.poll, 0.25)
                if record is None:
                    continue
                origin = Origin(name, record.partition() or 0, record.offset() or 0)
                if not (error := record.error()):
                    await self._dispatch(record.value() or b"", origin, decoder, take)
                elif error.code() == KafkaError._PARTITION_EOF:
                    behind.discard(origin.partition)
                    if caught_up and not behind:
                        caught_up.set()
                else:
                    log.info("Reading %s: %s", name, error.str())
        finally:
            thread.submit(consumer.close)
            thread.shutdown(wait=False)

    async def _dispatch(
        self,
        value: bytes,
        origin: Origin,
        decoder: msgspec.json.Decoder[Any],
        take: Callable[[Any, Origin], Awaitable[None]],
    ) -> None:
        try:
            await take(decoder.decode(value), origin)
        except Exception as error:
            traced = not isinstance(error, UNREADABLE)
            log.warning("%s:%d at %d is a dead letter: %s", *origin, error, exc_info=traced)
            with suppress(StorageError):
                self.send(Topic.DEAD_LETTERS, origin.topic, origin.dead_letter(value, error))

    def close(self) -> None:
        self._producer.flush(FLUSH_SECONDS)


def _log_refusal(error: KafkaError | None, record: Any) -> None:
    if error:
        log.error("Kafka refused a message for %s: %s", record.topic(), error.str())
