"""`wicketbot cluster process`: handing the job to a Flink cluster."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import httpx

from core.errors import WicketbotError
from wicketbot.cluster.bus import Bus
from wicketbot.cluster.settings import ClusterSettings

LOG_FILE = "flink-submit.log"
SUBMIT_SECONDS = 600
_ENDED = {"FINISHED", "FAILED", "CANCELED", "CANCELLING"}


def submit(settings: ClusterSettings, parallelism: int, replace: bool) -> str:
    """Start the job unless it is running, and say what was done."""
    flink = _flink_home()
    connector = settings.flink_connector
    if not (connector.is_file() if connector else any(flink.glob("lib/flink-sql-connector-kafka*.jar"))):
        raise WicketbotError(
            "Flink's Kafka connector is missing. Set WICKETBOT_FLINK_CONNECTOR to the path of "
            "flink-sql-connector-kafka-5.0.0-2.2.jar; docs/cluster.md shows how to get it."
        )
    running = _running(settings)
    if running and not replace:
        return f"The job is already running, as {running[0]}. --replace starts a new one."
    Bus(settings).close()  # which makes the topics
    for job in running:
        _rest(settings, "PATCH", f"/jobs/{job}?mode=cancel")
    command = [
        *(str(flink / "bin" / "flink"), "run", "--detached", "--jobmanager", settings.flink_address),
        f"-Dpipeline.name={settings.kafka_prefix}",
        *("--parallelism", str(parallelism)),
        *("--pyClientExecutable", sys.executable, "--pyExecutable", sys.executable),
        *(("--jarfile", str(connector.absolute())) if connector else ()),
        *("--pyModule", "wicketbot.cluster.job"),
        *(settings.kafka_servers, settings.kafka_prefix, str(settings.home.absolute())),
    ]
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    environment = {"FLINK_LOG_DIR": str(settings.home)} | os.environ | {"FLINK_HOME": str(flink)}
    try:
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, check=False, timeout=SUBMIT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise WicketbotError(
            f"Flink did not answer for {SUBMIT_SECONDS} s. Run this again to see whether it took the job."
        ) from None
    said = done.stdout + done.stderr
    if done.returncode or not (found := re.search(r"JobID (\w+)", said)):
        (settings.home / LOG_FILE).write_text(said)
        raise WicketbotError(f"Flink did not take the job. {settings.home / LOG_FILE} says why.")
    return f"Submitted the job as {found[1]}, with parallelism {parallelism}."


def _flink_home() -> Path:
    if not (spec := find_spec("pyflink")) or not spec.origin:
        raise WicketbotError('PyFlink is not installed. In wicketbot\'s folder: pip install ".[flink]"')
    return Path(spec.origin).parent


def _running(settings: ClusterSettings) -> list[str]:
    jobs = _rest(settings, "GET", "/jobs/overview").json()["jobs"]
    return [
        each["jid"] for each in jobs if each["name"] == settings.kafka_prefix and each["state"] not in _ENDED
    ]


def _rest(settings: ClusterSettings, method: str, path: str) -> httpx.Response:
    try:
        url = f"http://{settings.flink_address}{path}"
        return httpx.request(method, url, trust_env=False, timeout=30).raise_for_status()
    except httpx.HTTPError:
        raise WicketbotError(
            f"no Flink job manager answers at {settings.flink_address}. Check WICKETBOT_FLINK_ADDRESS."
        ) from None
