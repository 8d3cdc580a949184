"""A background job's process, when it is killed, hangs or fails."""

import asyncio
import os
import signal
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from tests.delivery_rig import on_a_simulated_clock
from wicketbot.app.settings import Settings
from wicketbot.jobs import background
from wicketbot.jobs.background import BackgroundJob
from wicketbot.ops.monitor import Monitor

JOB = """
import os, sys, time
from pathlib import Path
from core.batches import in_batches

HERE = Path(__file__).parent

def work(batch):
    (HERE / f"{os.getpid()}.worker").touch()
    time.sleep(600)

if __name__ == "__main__":
    if (HERE / "hang").exists():
        list(in_batches(work, iter(range(1000))))
    sys.exit("wicketbot: HTTP 500" if (HERE / "fail").exists() else 0)
"""


# Each starts a child that is busy for long, and that leaves its id in a file.
PARENTS = {
    "job": """
import asyncio, pathlib
from wicketbot.app.settings import Settings
from wicketbot.jobs.background import BackgroundJob

asyncio.run(BackgroundJob("busy_job", "", Settings.model_construct(home=pathlib.Path()), print).run())
""",
    "charts": "from bots.charts.process import ChartProcess; ChartProcess().open().wait()",
}
BUSY = """
import os, pathlib, time
from wicketbot.jobs.background import run_job

def work(settings):
    pathlib.Path(f"{os.getpid()}.worker").touch()
    time.sleep(600)

run_job(work) if __name__ == "__main__" else work(None)
"""


@pytest.fixture
def monitor():
    return Monitor()


@pytest.fixture
def job(tmp_path, monkeypatch, monitor):
    (tmp_path / "some_job.py").write_text(JOB)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
    return BackgroundJob("some_job", "download", Settings.model_construct(home=tmp_path), monitor.report)


async def until(predicate):
    async with asyncio.timeout(60):
        while not predicate():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def workers(folder):
    return [each.stem for each in folder.glob("*.worker")]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


async def test_a_job_that_fails_is_named_and_the_bot_stays_healthy(job, monitor, tmp_path):
    (tmp_path / "fail").touch()
    await job.run()
    assert (monitor.problems, monitor.is_healthy) == ({"download": "HTTP 500"}, True)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_a_job_that_is_killed_leaves_no_worker_and_the_next_one_runs(job, monitor, tmp_path):
    (tmp_path / "hang").touch()
    running = asyncio.create_task(job.run())
    await until(lambda: len(workers(tmp_path)) == 2)
    os.kill(int(workers(tmp_path)[0]), signal.SIGSTOP)  # so that it cannot end by itself
    job._process.kill()
    await until(lambda: running.done() and not any(map(is_running, workers(tmp_path))))
    assert monitor.problems == {"download": "it was killed by signal 9"}
    (tmp_path / "hang").unlink()
    await job.run()
    assert not monitor.problems


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.usefixtures("job")
async def test_workers_end_with_a_command_that_is_killed(tmp_path):
    (tmp_path / "hang").touch()
    command = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "some_job", stderr=subprocess.DEVNULL
    )
    await until(lambda: len(workers(tmp_path)) == 2)
    command.kill()
    await command.wait()
    await until(lambda: not any(map(is_running, workers(tmp_path))))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.usefixtures("job")
@pytest.mark.parametrize("child", PARENTS)
async def test_a_busy_child_ends_with_a_bot_that_is_killed(child, tmp_path):
    for module in ("busy_job", "matplotlib"):
        (tmp_path / f"{module}.py").write_text(BUSY)
    bot = await asyncio.create_subprocess_exec(sys.executable, "-P", "-c", PARENTS[child], cwd=tmp_path)
    await until(lambda: workers(tmp_path))
    (pid,) = workers(tmp_path)
    bot.kill()
    await bot.wait()
    try:
        await asyncio.wait_for(until(lambda: not is_running(pid)), 5)
    finally:
        if is_running(pid):
            os.kill(int(pid), signal.SIGKILL)


async def test_a_job_that_hangs_is_ended(job, monitor, tmp_path, monkeypatch):
    monkeypatch.setattr(background, "LONGEST_RUN", 0.01)
    (tmp_path / "hang").touch()
    await job.run()
    assert "was stopped after" in monitor.problems["download"]
    assert job._process.returncode == -signal.SIGKILL


async def test_jobs_take_turns_and_one_that_is_stopped_as_it_waits_never_starts(job, monitor, tmp_path):
    (tmp_path / "hang").touch()
    stopped, last = (BackgroundJob("some_job", name, job._settings, monitor.report) for name in "ab")
    runs = asyncio.gather(job.run(), stopped.run(), last.run())
    await until(lambda: workers(tmp_path))
    assert not stopped._process and not last._process
    (tmp_path / "hang").unlink()
    await stopped.stop()
    await job.stop()
    await runs
    assert not stopped._process and last._process.returncode == 0


@pytest.mark.parametrize("end", ["finished", "stopped"])
@on_a_simulated_clock
async def test_unfinished_work_is_tried_again_with_back_off_until_it_is(end, monitor, tmp_path):
    runs, left = [], ["work"]
    settings = Settings.model_construct(home=tmp_path, poll_seconds=10)
    job = BackgroundJob("some_job", "download", settings, monitor.report, unfinished=lambda: left)

    async def fail(module):
        runs.append(asyncio.get_running_loop().time())
        return "HTTP 500"

    job._run_process = fail
    job.start()
    await asyncio.sleep(8000)
    assert [round(b - a) for a, b in pairwise(runs)] == [30, 60, 120, 240, *[300] * 11, 1800, 1800]
    runs.clear()
    left.clear() if end == "finished" else await job.stop()
    await asyncio.sleep(8000)
    assert len(runs) == (end == "finished")


@pytest.mark.parametrize("module", ["history_sync.__main__", "history_upgrade"])
def test_a_history_job_does_not_load_pydantic(module):
    code = f"import sys, wicketbot.jobs.{module}; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
