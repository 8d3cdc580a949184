import os
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.ask import fan_of
from core.importers.cricsheet.files import find_matches
from storage.history import History
from tests.shared_data import SHARED


@pytest.fixture(scope="session")
def whole_home(tmp_path_factory):
    """The whole reference history. To save its import, name a folder that has it in WHOLE_HISTORY_HOME."""
    home = tmp_path_factory.mktemp("whole") / "home"
    if ready := os.environ.get("WHOLE_HISTORY_HOME"):
        return Path(ready)
    with closing(History(home)) as history:
        history.import_files(find_matches(sorted((SHARED / "history").glob("*.zip"))), print)
    return home


@pytest.fixture
async def fan(whole_home):
    async with fan_of(whole_home) as ready:
        yield ready
