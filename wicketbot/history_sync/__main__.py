"""The process that the running bot starts for a sync. It is given its settings as JSON on standard input."""

import json
import os
import signal
import sys
from datetime import UTC, datetime

from core.errors import WicketbotError
from wicketbot.history_sync.display import Display
from wicketbot.history_sync.run import Sync
from wicketbot.settings import Settings


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if hasattr(os, "nice"):
        os.nice(10)
    sync = Sync(Settings.model_validate(json.load(sys.stdin)), Display())
    try:
        sync.run(datetime.now(UTC).date(), when_due=True)
    except WicketbotError as error:
        sys.exit(f"wicketbot: {error}")
    sys.exit(sync.failed)


if __name__ == "__main__":
    main()
