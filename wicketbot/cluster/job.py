"""The Flink job: readings in from Kafka, `step` with state keyed by match, progress out to Kafka."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pyflink.common import Configuration, Row, Time, Types
from pyflink.datastream import KeyedProcessFunction, RuntimeContext, StreamExecutionEnvironment
from pyflink.datastream.state import StateTtlConfig, ValueStateDescriptor
from pyflink.table import DataTypes, Schema, StreamTableEnvironment, TableDescriptor

from predictor.load import best_fitted
from wicketbot.cluster.bus import Bus
from wicketbot.cluster.initial_states import read_initial_states
from wicketbot.cluster.messages import MAX_BYTES, Origin, Topic, job_group
from wicketbot.cluster.processor import Processor
from wicketbot.cluster.settings import ClusterSettings

KEPT_DAYS = 30  # longer than Kafka keeps a state that a crawler might go on from

_FLINK = {
    "execution.checkpointing.interval": "10 s",
    "execution.checkpointing.tolerable-failed-checkpoints": "10",
    "restart-strategy.type": "exponential-delay",
    "restart-strategy.exponential-delay.max-backoff": "10 s",
    # Left alone, these two hold each ball back for most of a second.
    "python.fn-execution.bundle.time": "10",
    "execution.buffer-timeout.interval": "2 ms",
    "python.fn-execution.bundle.size": "100",  # a bundle's output waits in the heap, at 100 KB a ball
}
_SINK = {
    # Exactly-once would hold each alert until the next checkpoint. The nodes drop repeats instead.
    "sink.delivery-guarantee": "at-least-once",
    "properties.enable.idempotence": "true",
    "properties.delivery.timeout.ms": str(2**31 - 1),  # one given up would leave a gap
    "properties.linger.ms": "0",
    "properties.compression.type": "lz4",
    "properties.max.request.size": str(MAX_BYTES),
}
_BYTES = Types.PRIMITIVE_ARRAY(Types.BYTE())


class Step(KeyedProcessFunction):  # type: ignore[misc]
    """Flink's operator: it gives each message to the `Processor`, with that match's keyed state."""

    def __init__(self, prefix: str, processor: Processor) -> None:
        self._prefix, self._processor = prefix, processor

    def open(self, runtime_context: RuntimeContext) -> None:
        descriptor = ValueStateDescriptor("match", _BYTES)
        # With the stricter visibility, PyFlink would fetch the state from the JVM for every ball.
        cached = StateTtlConfig.StateVisibility.ReturnExpiredIfNotCleanedUp
        expiry = StateTtlConfig.new_builder(Time.days(KEPT_DAYS)).set_state_visibility(cached)
        descriptor.enable_time_to_live(expiry.build())
        self._stored = runtime_context.get_state(descriptor)

    def process_element(self, value: Row, ctx: KeyedProcessFunction.Context) -> Iterator[Row]:
        key, body, partition, offset = value
        origin = Origin(Topic.UPDATES.under(self._prefix), partition, offset)
        outcome = self._processor.process(key or "", bytes(body or b""), origin, self._stored.value())
        if outcome.stored:
            self._stored.update(outcome.stored)
        if outcome.message:
            yield Row(key or "", outcome.message, outcome.topic.under(self._prefix))


def _kafka(servers: str, topics: list[str], more: dict[str, str], **metadata: object) -> TableDescriptor:
    """The Table API's connector, since the DataStream one cannot write a key from Python."""
    schema = Schema.new_builder().column("key", DataTypes.STRING()).column("body", DataTypes.BYTES())
    for name, kind in metadata.items():
        schema.column_by_metadata(name, kind)
    table = TableDescriptor.for_connector("kafka").schema(schema.build())
    options = {
        "topic": ";".join(topics),
        "properties.bootstrap.servers": servers,
        "key.format": "raw",
        "key.fields": "key",
        "value.format": "raw",
        "value.fields-include": "EXCEPT_KEY",
    }
    for name, each in (options | more).items():
        table.option(name, each)
    return table.build()


def main(servers: str, prefix: str, home: str) -> None:
    config = Configuration()
    for name, each in _FLINK.items():
        config.set_string(name, each)
    tables = StreamTableEnvironment.create(StreamExecutionEnvironment.get_execution_environment(config))
    # Each checkpoint commits its offsets, once all that they led to is in Kafka. So the last states there
    # are never behind those offsets, and a new job can go on from the two.
    from_the_last_job = {
        "scan.startup.mode": "group-offsets",
        "properties.group.id": job_group(prefix),
        "properties.auto.offset.reset": "earliest",
    }
    with closing(Bus(ClusterSettings.model_construct(kafka_servers=servers, kafka_prefix=prefix))) as bus:
        processor = Processor(best_fitted(Path(home)).parameters, asyncio.run(read_initial_states(bus)))
    source = _kafka(
        servers,
        [Topic.UPDATES.under(prefix)],
        from_the_last_job,
        partition=DataTypes.INT(),
        offset=DataTypes.BIGINT(),
    )
    outputs = [each.under(prefix) for each in (Topic.EVENTS, Topic.DEAD_LETTERS)]
    rows = Types.ROW_NAMED(["key", "body", "topic"], [Types.STRING(), _BYTES, Types.STRING()])
    stepped = (
        tables.to_data_stream(tables.from_descriptor(source))
        .key_by(lambda row: row[0] or "", Types.STRING())
        .process(Step(prefix, processor), rows)
        .name("step")
        .uid("step")
    )
    tables.from_data_stream(stepped).execute_insert(_kafka(servers, outputs, _SINK, topic=DataTypes.STRING()))


if __name__ == "__main__":
    main(*sys.argv[1:])
