import pytest

from tests.core.feeds.failover.rig import running


@pytest.fixture
async def rig(tmp_path):
    async with running(tmp_path) as each:
        yield each
