import pytest

from tests.cluster.ground import Ground
from tests.cluster.services import running_cluster


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Kafka and Flink, which all the tests share."""
    with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
async def ground(cluster, tmp_path):
    await cluster.wipe()
    # On a busy machine a reply can miss Discord's three seconds, which is not what these tests are about.
    async with Ground(tmp_path, limits=False) as ground:
        yield ground
    print(ground.logs)  # shown if the test failed
