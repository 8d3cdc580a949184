import pytest

from tests.core.rig import running


@pytest.fixture
async def rig():
    async with running() as each:
        yield each
