"""Real Kafka and Flink on loopback, each a process that a test may kill and start again."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from inspect import isawaitable
from pathlib import Path

import httpx
from confluent_kafka import OFFSET_END, ConsumerGroupTopicPartitions, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient

from tests.process import COMMAND, environment
from wicketbot.cluster.bus import Bus
from wicketbot.cluster.messages import LazyProgress, Reading, RefreshAnswer, Stamp, Topic, job_group
from wicketbot.cluster.settings import ClusterSettings

JARS = Path(sys.prefix) / "jars"
PREFIX = "wicketbot"
KEYS = [f"no match {number}" for number in range(24)]  # enough to reach every task
PATIENCE = 300  # seconds, for anything at all on a busy machine
# The quick compiler and the plain collector halve the time that a small machine spends starting a JVM.
LIGHT_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


async def until(condition, what, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        value = condition()
        if value := await value if isawaitable(value) else value:
            return value
        await asyncio.sleep(0.1)
    raise TimeoutError(f"waited in vain for {what}")


def connect(**settings):
    return Bus(ClusterSettings.model_construct(**settings))


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Service:
    def __init__(self, log, command, env=None):
        self.log, self._command, self._env = log, [str(each) for each in command], env
        self._process = None

    def start(self):
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                self._command,
                env=self._env,
                cwd=self.log.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def signal(self, number):
        """To its children too, as when a machine fails."""
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, number)

    def kill(self):
        if self._process:
            self.signal(signal.SIGKILL)
            self._process.wait()
            self._process = None

    @property
    def alive(self):
        return bool(self._process) and self._process.poll() is None

    @property
    def exit_code(self):
        return self._process.poll()

    @property
    def output(self):
        return self.log.read_text(errors="replace")


class Kafka(Service):
    """One KRaft node, from Apache's own jars."""

    port = 9092

    def __init__(self, folder):
        properties = folder / "kafka.properties"
        options = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": "1@127.0.0.1:9093",
            "listeners": f"PLAINTEXT://127.0.0.1:{self.port},CONTROLLER://127.0.0.1:9093",
            "controller.listener.names": "CONTROLLER",
            "log.dirs": folder / "kafka",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            # Or a broker that is killed brings back what was deleted in the minute before.
            "log.flush.start.offset.checkpoint.interval.ms": 500,
            "log.initial.task.delay.ms": 0,
            "log.cleaner.dedupe.buffer.size": 2**24,
        }
        properties.write_text("".join(f"{name}={value}\n" for name, value in options.items()))
        java = ("java", *LIGHT_JVM, "-Xmx512m", "-cp", JARS / "broker" / "*")
        layout = ("format", "--cluster-id", "d2lja2V0Ym90LWNsdXN0ZQ", "--config", properties)
        subprocess.run([*java, "kafka.tools.StorageTool", *layout], check=True, capture_output=True)
        super().__init__(folder / "kafka.log", (*java, "kafka.Kafka", properties))

    def admin(self):
        return AdminClient({"bootstrap.servers": f"127.0.0.1:{self.port}"})

    async def ready(self):
        await until(lambda: listening(self.port), "Kafka")


class Flink:
    """A job manager and one task manager with two slots, from PyFlink's own distribution."""

    url = "http://127.0.0.1:8081"

    def __init__(self, folder, jvm):
        scripts = Path(find_spec("pyflink").origin).parent / "bin"
        self.env = {"FLINK_LOG_DIR": str(folder), "FLINK_PID_DIR": str(folder), "JVM_ARGS": " ".join(jvm)}
        options = {
            "io.tmp.dirs": folder,
            "rest.bind-address": "127.0.0.1",
            "taskmanager.numberOfTaskSlots": 2,
            "execution.checkpointing.dir": (folder / "checkpoints").as_uri(),
            # A dead task manager refuses the next heartbeat, so these find it soon and mistake no slow one.
            "heartbeat.interval": "1s",
            "heartbeat.timeout": "180s",
            "pekko.ask.timeout": "120s",
        }
        flags = [part for name, value in options.items() for part in ("-D", f"{name}={value}")]
        self.job_manager, self.task_manager = (
            Service(
                folder / f"{name}.log",
                (scripts / f"{name}.sh", "start-foreground", *flags),
                os.environ | self.env,
            )
            for name in ("jobmanager", "taskmanager")
        )

    def call(self, method, path, **more):
        with suppress(httpx.HTTPError):
            reply = httpx.request(method, self.url + path, trust_env=False, timeout=30, **more)
            return reply.raise_for_status().json()
        return {}

    def get(self, path):
        return self.call("GET", path)

    async def ready(self):
        await until(lambda: self.get("/overview").get("taskmanagers"), "Flink")

    @property
    def jobs(self):
        """Those that have not ended."""
        overview = self.get("/jobs/overview").get("jobs", ())
        return [each for each in overview if each["state"] not in ("CANCELED", "FAILED")]

    @property
    def running(self):
        """The ids of the jobs whose every task is running."""
        return [each["jid"] for each in self.jobs if each["tasks"]["running"] == each["tasks"]["total"] > 0]

    async def cancel_all(self):
        for job in self.running:
            await asyncio.to_thread(self.call, "PATCH", f"/jobs/{job}?mode=cancel")
        await until(lambda: self.get("/overview").get("slots-available") == 2, "the slots")

    def checkpoints(self, job):
        return self.get(f"/jobs/{job}/checkpoints").get("counts", {"in_progress": 0, "restored": 0})


class Cluster:
    def __init__(self, folder, jvm):
        self.folder, self.kafka, self.flink = folder, Kafka(folder), Flink(folder, jvm)

    async def revive(self):
        """Start whatever is not running, and wait for it."""
        for each in (self.kafka, self.flink.job_manager, self.flink.task_manager):
            if not each.alive:
                each.start()
        await self.kafka.ready()
        await self.flink.ready()

    async def wipe(self):
        """Leave the running job with empty topics, so that a test meets nothing of the ones before it."""
        await self.revive()
        if not self.flink.jobs:
            await self.submit("--parallelism", 2)
        for _ in range(2):  # a process that was just killed may have had more on its way
            await self.checkpoint()
        admin = self.kafka.admin()
        everything = [
            TopicPartition(topic.under(PREFIX), partition, OFFSET_END)
            for topic, partitions in connect().ends.items()
            for partition in partitions
        ]
        for each in admin.delete_records(everything, request_timeout=PATIENCE).values():
            each.result()

    async def checkpoint(self):
        """Wait for one that covers every update so far. All that those led to is then in Kafka."""
        admin, bus, group = self.kafka.admin(), connect(), job_group(PREFIX)
        ends = bus.ends[Topic.UPDATES]

        def covered():
            with suppress(KafkaException):  # the group's coordinator may be starting
                asked = admin.list_consumer_group_offsets([ConsumerGroupTopicPartitions(group)])
                done = {each.partition: each.offset for each in asked[group].result().topic_partitions}
                if all(done.get(partition, 0) >= end for partition, end in ends.items()):
                    return True
            for job in self.flink.running:  # rather than wait up to ten seconds for the next
                if not self.flink.checkpoints(job)["in_progress"]:
                    self.flink.call("POST", f"/jobs/{job}/checkpoints", json={})
            for key in KEYS:  # an idle source commits only when its poll returns; the job drops these
                bus.send(Topic.UPDATES, key, Reading(key, Stamp(0, 0), 0))
            return False

        await until(lambda: asyncio.to_thread(covered), "a checkpoint")

    async def submit(self, *options, **settings):
        """`wicketbot cluster process`. Returns what it printed, once the job runs."""
        await self.revive()
        connector = next((JARS / "connector").iterdir())
        env = environment(self.folder / "home", flink_connector=connector, **settings) | self.flink.env
        command = (*COMMAND, "cluster", "process", *map(str, options))
        done = await asyncio.to_thread(
            subprocess.run,
            command,
            env=env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert done.returncode == 0, done.stderr
        await until(lambda: any(job in done.stdout for job in self.flink.running), "the job to run")
        await warm_up(connect(**settings))
        return done.stdout


async def warm_up(bus):
    """A running job starts its Python workers only when it has something for them."""
    waiting, stamp = set(KEYS), Stamp(time.time_ns(), 1)

    async def take(progress, origin):
        waiting.discard(progress.match)

    reader = asyncio.create_task(bus.read(Topic.EVENTS, LazyProgress, take, offsets=bus.ends[Topic.EVENTS]))
    for key in waiting:
        bus.send(Topic.UPDATES, key, Reading(key, stamp, 0, answer=RefreshAnswer(key)))
    await until(lambda: not waiting, "the job to answer")
    reader.cancel()


@contextmanager
def running_cluster(folder, jvm=LIGHT_JVM):
    if {name for _, name in socket.if_nameindex() if is_up(name)} != {"lo"}:
        raise RuntimeError(
            "this needs a network with only loopback: use `make test-cluster` or `make bench-cluster`"
        )
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # or the JVMs would outlive a cancelled run
    cluster = Cluster(folder, jvm)
    try:
        yield cluster
    finally:
        for each in (cluster.flink.task_manager, cluster.flink.job_manager, cluster.kafka):
            each.kill()


def is_up(interface):
    return bool(subprocess.check_output(["ip", "link", "show", "up", "dev", interface]))
