import pytest

from tests.real_server.bridge import Bridge
from tests.real_server.process import RealServer


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """One at a time, since the port of its etcd is fixed."""
    with RealServer(tmp_path_factory.mktemp("milvus")) as server:
        yield server


@pytest.fixture(scope="module")
def bridge(real):
    with Bridge(real.address) as bridge:
        yield bridge
