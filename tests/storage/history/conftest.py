from contextlib import closing

import pytest

from storage.history import History


@pytest.fixture
def history(home):
    with closing(History(home)) as opened:
        yield opened
