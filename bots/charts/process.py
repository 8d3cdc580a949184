"""A process that draws charts. In the bot's own, matplotlib would slow every reply and keep its memory."""

import gc
import os
import pickle
import subprocess
import sys
import traceback
from contextlib import suppress

from bots.wording.language import in_language
from core.engine.state import MatchState
from core.errors import WicketbotError


class ChartProcess:
    """Its calls block. The process ends with its input, so it does not outlive a bot that is killed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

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

    def draw(self, state: MatchState, language: str) -> bytes:
        process = self.open()
        assert process.stdin and process.stdout
        try:
            pickle.dump((state, language), process.stdin)
            process.stdin.flush()
            drawn: bytes | str = pickle.load(process.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self.close()
            raise WicketbotError("the process that draws charts has stopped") from None
        if isinstance(drawn, str):
            raise WicketbotError(drawn)
        return drawn

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _serve() -> None:
    gc.disable()  # loading makes no garbage worth the search
    from bots.charts.match_chart import draw

    gc.freeze()
    gc.enable()

    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            state, language = pickle.load(sys.stdin.buffer)
            try:
                with in_language(language):
                    drawn: bytes | str = draw(state)
            except Exception:
                drawn = traceback.format_exc()
            pickle.dump(drawn, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            gc.collect()  # a figure is a tangle of cycles, which hold 7 MB


if __name__ == "__main__":
    _serve()
