"""A mistake in a filter must not delete, or open up, every chunk."""

import pytest
from llama_index.core.vector_stores.types import MetadataFilter, MetadataFilters

from tests.support import ALICE, BOB, doc, ids, refused

pytestmark = pytest.mark.on("lite", "3.0.3")
MISTAKES = [
    {"orign.app": {"$ne": "wiki"}},
    {"origin.ap": {"$nin": ["wiki"]}},
    {"origin": {"$ne": "wiki"}},
    {"yaer": {"$exists": False}},
    {"year": {"$ne": "2024"}},
    {"$not": {"yaer": {"$gte": 2024}}},
    {"$or": [{"year": 1999}, {"yaer": {"$ne": 2024}}]},
    {"year": {"$gt": 0}, "App": {"$ne": "wiki"}},
]


@pytest.fixture
def mixed(open_store):
    store = open_store()
    store.add_documents(
        [
            doc(app, groups="grp-hr", origin={"app": app}, year=2024, source="all.md")
            for app in ("chat", "mail", "wiki")
        ]
    )
    return store


@pytest.mark.parametrize(
    ("filter", "left"),
    [
        ({"origin.app": {"$ne": "wiki"}}, ["wiki"]),
        ({"origin.app": {"$nin": ["wiki", "chat"]}}, ["chat", "wiki"]),
        ({"$not": {"origin.app": "mail"}}, ["mail"]),
    ],
)
def test_a_delete_follows_a_path(mixed, filter, left, call):
    call(mixed, "delete", filter=filter)
    assert ids(mixed.scan(subject=ALICE)) == left


def test_a_change_of_permissions_follows_a_path(mixed):
    assert mixed.grant(where={"origin.app": {"$ne": "wiki"}}, users="bob") == 2
    assert ids(mixed.scan(subject=BOB)) == ["chat", "mail"]


@pytest.mark.on("lite")
@pytest.mark.parametrize("filter", MISTAKES, ids=str)
def test_a_negation_that_no_chunk_could_fail_is_refused(mixed, filter):
    for attempt in (
        lambda: mixed.delete(filter=filter),
        lambda: mixed.delete(["wiki"], filter=filter),
        lambda: mixed.replace_source("all.md", [], where=filter),
        lambda: mixed.set_permissions(where=filter, allowed_groups="*"),
        lambda: mixed.grant(where=filter, users="bob", missing_ok=True),
        lambda: mixed.deny(where=filter, users="alice"),
        lambda: mixed.undeny(where=filter, users="bob"),
        lambda: mixed.reset_permissions(where=filter),
    ):
        with refused("FILTER_INVALID", "spelling"):
            attempt()
    assert (mixed.count(subject=ALICE), mixed.count(subject=BOB)) == (3, 0)


@pytest.mark.parametrize(("operator", "value"), [("!=", "wiki"), ("nin", ["wiki"])])
def test_through_llamaindex_too(mixed, open_llama, operator, value, call):
    misspelt = MetadataFilter(key="orign.app", operator=operator, value=value)
    with refused("FILTER_INVALID", "orign.app"):
        call(open_llama(), "delete_nodes", filters=MetadataFilters(filters=[misspelt]))
    assert mixed.count(subject=ALICE) == 3


def test_a_key_that_only_the_spared_chunks_have_is_no_mistake(mixed):
    mixed.add_documents([doc("kept", keep=True)])
    mixed.delete(filter={"keep": {"$ne": True}})
    assert ids(mixed.unrestricted().scan()) == ["kept"]


def test_a_read_may_negate_any_key(mixed):
    assert mixed.count({"archived": {"$ne": True}}, subject=ALICE) == 3
