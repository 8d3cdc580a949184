"""A process that draws charts. In the bot's own, matplotlib would slow every reply and keep its memory."""

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bots.wording.charts import ChartKind
from bots.wording.language import in_language
from core.engine.state import MatchState
from core.errors import WicketbotError
from core.lifetime import end_with_input
from core.memory import give_back_memory

LOAD_SECONDS = 60  # the first time, matplotlib lists the system's fonts
DRAW_SECONDS = 8


class ChartProcess:
    """Its calls block. The process ends with its input, so it does not outlive a bot that is killed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded: subprocess.Popen[bytes] | None = None  # the last one that said it was ready

    def open(self) -> subprocess.Popen[bytes]:
        if self._process and self._process.poll() is not None:
            self.close()
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # so that Ctrl-C leaves it to finish the charts still owed
        )
        return self._process

    def draw(self, state: MatchState, kind: ChartKind, language: str) -> bytes:
        process = self.open()
        assert process.stdin and process.stdout
        try:
            if self._loaded is not process:
                with _killed_after(process, LOAD_SECONDS):
                    pickle.load(process.stdout)
                self._loaded = process
            with _killed_after(process, DRAW_SECONDS):
                pickle.dump((state, kind, language), process.stdin)
                process.stdin.flush()
                drawn: bytes | str = pickle.load(process.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self.close()
            raise WicketbotError("the process that draws charts has stopped, or hung") from None
        if isinstance(drawn, str):
            raise WicketbotError(drawn)
        return drawn

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


@contextmanager
def _killed_after(process: subprocess.Popen[bytes], seconds: float) -> Iterator[None]:
    """Killing it ends a read or write that is blocked on it."""
    timer = threading.Timer(seconds, process.kill)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _answer(answer: bytes | str) -> None:
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _serve() -> None:
    end_with_input()
    gc.disable()  # loading makes no garbage worth the search
    from bots.charts.match_chart import draw

    gc.freeze()
    gc.enable()

    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        _answer("ready")
        while True:
            state, kind, language = pickle.load(sys.stdin.buffer)
            try:
                with in_language(language):
                    drawn: bytes | str = draw(state, kind)
            except Exception:
                drawn = traceback.format_exc()
            _answer(drawn)
            gc.collect()  # a figure is a tangle of cycles, which hold 7 MB
            give_back_memory()


if __name__ == "__main__":
    _serve()
