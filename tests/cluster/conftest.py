import pytest

from tests.cluster.deployment import Deployment
from tests.cluster.services import running_cluster


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Kafka and Flink, which all the tests share."""
    with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
async def deployment(cluster, tmp_path):
    await cluster.wipe()
    # On a busy machine a reply can miss Discord's three seconds, which is not what these tests are about.
    async with Deployment(tmp_path, limits=False) as deployment:
        yield deployment
    print(deployment.logs)  # shown if the test failed
