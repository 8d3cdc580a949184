import asyncio

import pytest

from tests.cluster.ground import Ground
from tests.cluster.services import running_cluster


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Kafka, Flink and the job, which all the tests share."""
    with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        asyncio.run(cluster.submit("--parallelism", 2))
        yield cluster


@pytest.fixture
async def ground(cluster, tmp_path):
    await cluster.revive()
    async with Ground(tmp_path) as ground:
        yield ground
    print(ground.logs)  # shown if the test failed
