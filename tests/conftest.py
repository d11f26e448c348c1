import asyncio
import os
import signal
import uuid
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings
from pymilvus import MilvusClient

import langchain_ntk
import llamaindex_ntk
from tests.milvus_double import MilvusDouble
from tests.real_server.lacks import lacking_for
from tests.support import FIELDS, IS_BRIDGED, LlamaWords, Words, handbook

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

REAL_SERVER = os.environ.get("NTK_TEST_MILVUS_URI")
ENGINES = ["lite", "2.6", "3.0.0", "3.0.3"]
collect_ignore = [] if "NTK_TEST_OWN_SERVERS" in os.environ else ["real_server"]


def pytest_generate_tests(metafunc):
    """A test runs on every engine, unless it is marked `on("lite", ...)`.

    What runs on the newest double also runs on a real server, unless it looks inside the double.
    """
    if "engine" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("on")
        engines = list(marker.args if marker else ENGINES)
        if REAL_SERVER and "3.0.3" in engines and "server" not in metafunc.fixturenames:
            engines.append("real")
        metafunc.parametrize("engine", engines)


def pytest_collection_modifyitems(items):
    if IS_BRIDGED:
        params = (getattr(getattr(item, "callspec", None), "params", {}) for item in items)
        items[:] = [one for one, p in zip(items, params, strict=True) if p.get("engine") == "real"]
        for item in items:
            if what := lacking_for(item.nodeid):
                item.add_marker(pytest.mark.skip(f"Milvus 2.3.5 has no {what}"))


@pytest.fixture(scope="session")
def doubles():
    with ExitStack() as stack:
        profiles = ("2.6", "3.0.0", "3.0.3")
        yield {name: stack.enter_context(MilvusDouble(profile=name)) for name in profiles}


@pytest.fixture(scope="session")
def uris(doubles, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("lite") / "shared.db")
    keeps_it_running = MilvusClient(
        path, dedicated=True, grpc_options={"grpc.keepalive_time_ms": 2**30}
    )
    yield {"lite": path, "real": REAL_SERVER, **{name: one.uri for name, one in doubles.items()}}
    keeps_it_running.close()


@pytest.fixture
def server(doubles, engine):
    double = doubles[engine]
    double.reset()
    yield double
    double.reset()


@pytest.fixture
def client(uris, engine):
    client = MilvusClient(uris[engine], dedicated=True)
    yield client
    client.close()


@pytest.fixture
def name(client):
    name = f"test_{uuid.uuid4().hex}"
    yield name
    if client.has_collection(name):
        companion = client.describe_collection(name)["properties"].get("ntk.companion")
        for collection in filter(None, (name, companion)):
            client.drop_collection(collection)


@pytest.fixture
def opener(uris, engine, name):
    with ExitStack() as stack:
        where = {"uri": uris[engine], "collection_name": name}
        yield lambda kind, *args, **options: stack.enter_context(kind(*args, **where | options))


@pytest.fixture
def open_store(opener):
    """Opens LangChain stores on this test's one collection."""
    return lambda embedding=None, **options: opener(
        langchain_ntk.NTKVectorStore, embedding or Words(), **options
    )


@pytest.fixture
def open_llama(opener):
    """Opens LlamaIndex stores on the same collection."""
    return lambda **options: opener(
        llamaindex_ntk.NTKVectorStore, embed_model=LlamaWords(), **options
    )


@pytest.fixture
def store(open_store):
    store = open_store(fields=FIELDS)
    store.add_documents(handbook())
    return store


@pytest.fixture
def llama(store, open_llama):
    return open_llama()


@pytest.fixture(params=["sync", "async"])
def call(request):
    """`call(store, "count", ...)` is `store.count(...)` in one run, and `acount` in the other."""

    def call(target, method, /, *args, **kwargs):
        if request.param == "sync":
            return getattr(target, method)(*args, **kwargs)
        twin = f"async_{method}" if hasattr(target, f"async_{method}") else f"a{method}"
        return asyncio.run(getattr(target, twin)(*args, **kwargs))

    return call


@pytest.fixture(scope="module")
def vcr_config():
    """Cassettes are only replayed, unless `make cassettes` is recording them."""
    return {
        "record_mode": "none",
        "match_on": ["method", "uri", "body"],
        "filter_headers": ["authorization", "user-agent", "accept-encoding"],
        "decode_compressed_response": True,
    }


@pytest.fixture(scope="session", autouse=True)
def _ctrl_c_interrupts():
    """A shell starts a background job with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
