"""A filter reaches into nested metadata by a dotted path."""

import pytest
from llama_index.core.vector_stores.types import MetadataFilter, MetadataFilters

from tests.support import BOB, ENGINE_MODES, doc, ids, refused

pytestmark = pytest.mark.on("lite", "3.0.3")
SELECTED = [
    ({"origin.app": "wiki"}, {"wiki"}),
    ({"origin.app": {"$ne": "wiki"}}, {"mail", "flat", "none"}),
    ({"origin.app": {"$in": ["wiki", "mail"]}}, {"wiki", "mail"}),
    ({"origin.app": {"$nin": ["wiki", "mail"]}}, {"flat", "none"}),
    ({"origin.app": {"$contains": "ai"}}, {"mail"}),
    ({"origin.app": {"$exists": True}}, {"wiki", "mail"}),
    ({"origin.page.number": {"$gt": 3}}, {"mail"}),
    ({"origin.tags": "b"}, {"wiki"}),
    ({"$or": [{"origin.page.number": 2}, {"origin": "wiki"}]}, {"wiki", "flat"}),
    ({"origin.app.deeper": "wiki"}, set()),
]


@pytest.fixture
def nested(open_store):
    store = open_store()
    store.add_documents(
        [
            doc("wiki", origin={"app": "wiki", "page": {"number": 2}, "tags": ["a", "b"]}),
            doc("mail", origin={"app": "mail", "page": {"number": 9}}),
            doc("flat", origin="wiki"),
            doc("none"),
            doc("hidden", groups="grp-hr", origin={"app": "wiki", "page": {"number": 9}}),
        ]
    )
    return store


def test_every_operator_follows_a_path_in_every_read(nested):
    for filter, expected in SELECTED:
        reads = [
            nested.find("pay", subject=BOB, k=9, mode=mode, filter=filter) for mode in ENGINE_MODES
        ]
        reads.append(nested.scan(filter, subject=BOB))
        assert [set(ids(found)) for found in reads] == [expected] * len(reads), filter
        assert nested.count(filter, subject=BOB) == len(expected)


def test_llamaindexs_filters_follow_a_path(nested, open_llama):
    filters = MetadataFilters(filters=[MetadataFilter(key="origin.app", value="mail")])
    assert ids(open_llama().get_nodes(filters=filters, subject=BOB)) == ["mail"]


def test_a_key_with_a_dot_in_it_keeps_working(open_store):
    store = open_store()
    store.add_documents(
        [
            doc("literal", **{"dc.title": "pay"}),
            doc("nested", dc={"title": "pay"}),
            doc("both", **{"dc.title": "leave"}, dc={"title": "pay"}),
        ]
    )
    for value, expected in [
        ("pay", {"literal", "nested"}),
        ("leave", {"both"}),
        ({"$ne": "pay"}, {"both"}),
    ]:
        assert set(ids(store.find("pay", subject=BOB, filter={"dc.title": value}))) == expected


@pytest.mark.on("lite")
@pytest.mark.parametrize("key", ["acl", "acl.groups"])
def test_a_path_does_not_reach_into_permissions(open_store, key):
    store = open_store(permissions_from=lambda found: {"allowed_groups": found["acl"]["groups"]})
    store.add_texts(["pay"], [{"acl": {"groups": ["grp-eng", "grp-secret"]}}])
    with refused("FILTER_INVALID"):
        store.find("pay", subject=BOB, filter={key: "grp-secret"})
