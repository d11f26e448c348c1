"""A running store keeps up with what other processes do to its collection."""

import pytest

from ntk_core import (
    AllOf,
    FunctionAuthorizer,
    MetadataACLAuthorizer,
    TenantAuthorizer,
)
from ntk_core._milvus import collection
from tests.support import ALICE, BOB, BOBS, ENGINE_MODES, MODES, doc, ids, lite_server, refused

pytestmark = pytest.mark.on("lite", "2.6", "3.0.3")
STRICTER = AllOf(MetadataACLAuthorizer(), TenantAuthorizer())
READS = [
    *(lambda store, mode=mode: store.find("pay", subject=BOB, mode=mode) for mode in ENGINE_MODES),
    lambda store: store.get_by_ids(["a"], subject=BOB),
    lambda store: list(store.scan(subject=BOB)),
]


@pytest.fixture(scope="module")
def uris(uris, tmp_path_factory):
    """Here Lite is behind a URL, as it must be for a second process to reach it."""
    with lite_server(tmp_path_factory.mktemp("served")) as uri:
        yield {**uris, "lite": uri}


@pytest.fixture
def elsewhere(open_store, monkeypatch):
    """Opens a store that shares nothing in memory with any other, like one in another process."""

    def open_apart(**options):
        with monkeypatch.context() as patch:
            patch.setattr(collection, "_shared", {})
            return open_store(**options)

    return open_apart


@pytest.mark.parametrize("has_changes", [False, True])
def test_a_collection_that_is_made_again_is_not_read_under_the_old_rule(elsewhere, has_changes):
    first = elsewhere()
    first.add_documents([doc("a")])
    if has_changes:
        first.deny("a", users="eve")
    *readers, writer = [elsewhere() for _ in range(len(READS) + 1)]
    first.drop()
    elsewhere(authorizer=STRICTER).add_documents([doc("a", "SECRET pay", tenant="acme")])
    for read, reader in zip(READS, readers, strict=True):
        with refused("CONFIG_MISMATCH", "authorizer"):
            read(reader)
    with refused("CONFIG_MISMATCH", "authorizer"):
        writer.add_documents([doc("b")])


def test_one_that_is_made_again_alike_is_read_with_its_own_revocations(elsewhere, call):
    running = elsewhere()
    running.add_documents([doc("old")])
    assert running.count(subject=BOB) == 1
    other = elsewhere()
    other.drop()
    other.add_documents([doc("a"), doc("b")])
    other.deny("a", users="bob")
    assert ids(call(running, "find", "pay", subject=BOB)) == ["b"]


@pytest.mark.on("lite")
def test_an_alias_that_is_moved_is_not_read_under_the_old_rule(elsewhere, client, name):
    alias, strict = f"{name}_alias", f"{name}_strict"
    elsewhere().add_documents([doc("a")])
    elsewhere(collection_name=strict, authorizer=STRICTER).add_documents(
        [doc("a", "SECRET pay", tenant="acme")]
    )
    client.create_alias(name, alias)
    readers = [elsewhere(collection_name=alias) for _ in READS]
    assert ids(READS[0](readers[0])) == ["a"]
    client.alter_alias(strict, alias)
    for read, reader in zip(READS, readers, strict=True):
        with refused("CONFIG_MISMATCH", "authorizer"):
            read(reader)
    client.drop_alias(alias)


@pytest.mark.parametrize(
    "options", [{"fields": {"year": int | None}}, {"embedding_name": "small"}, {}], ids=str
)
def test_a_process_with_older_settings_cannot_undo_a_change_of_authorizer(elsewhere, options):
    admin = elsewhere()
    admin.add_documents([doc("a")])
    stale = elsewhere(**options)
    admin.change_authorizer(STRICTER)
    with refused("CONFIG_MISMATCH", "authorizer"):
        stale.add_documents([doc("b", source="b.md")])
    with refused("CONFIG_MISMATCH", "authorizer"):
        elsewhere()
    assert elsewhere(authorizer=STRICTER).count(subject=BOB) == 0


def just_before(monkeypatch, store, method, action):
    """Another process acts between the store's last look and its next call of this method."""
    original, pending = getattr(store.client, method), [action]

    def late(*args, **kwargs):
        if pending:
            pending.pop()()
        return original(*args, **kwargs)

    monkeypatch.setattr(store.client, method, late)
    return pending


@pytest.mark.on("2.6", "3.0.3")
def test_not_even_if_the_two_overlap(elsewhere, monkeypatch):
    admin = elsewhere()
    admin.add_documents([doc("a")])
    stale = elsewhere(fields={"year": int | None})
    just_before(
        monkeypatch, stale, "alter_collection_properties", lambda: admin.change_authorizer(STRICTER)
    )
    stale.add_documents([doc("b")])
    with refused("CONFIG_MISMATCH", "authorizer"):
        elsewhere()
    assert elsewhere(authorizer=STRICTER).count(subject=BOB) == 0


@pytest.mark.parametrize("has_changes", [False, True])
def test_a_reader_elsewhere_stops_when_a_function_is_swapped(elsewhere, has_changes):
    def allowing(verdict):
        return FunctionAuthorizer(lambda subject, hits: [verdict] * len(hits))

    admin = elsewhere(authorizer=allowing(True))
    admin.add_texts(["pay"], ids=["a"])
    if has_changes:
        admin.deny("a", users="eve")
    readers = [elsewhere(authorizer=allowing(True)) for _ in READS]
    admin.change_authorizer(allowing(False))
    for read, reader in zip(READS, readers, strict=True):
        with refused("CONFIG_MISMATCH", "authorizer"):
            read(reader)


@pytest.mark.on("2.6", "3.0.3")
@pytest.mark.parametrize(
    "change",
    [
        lambda store: store.set_permissions(["a", "b"], allowed_groups="grp-hr"),
        lambda store: store.grant(where={"source": "pay.md"}, users="alice"),
    ],
)
def test_a_change_does_not_bring_back_a_row_that_was_just_deleted(elsewhere, monkeypatch, change):
    store = elsewhere()
    store.add_documents([doc(id, groups="grp-eng", source="pay.md") for id in "ab"])
    other = elsewhere()
    pending = just_before(monkeypatch, store, "upsert", lambda: other.delete(["a"]))
    change(store)
    assert (pending, ids(store.unrestricted().scan())) == ([], ["b"])
    assert ids(store.find("pay", subject=ALICE)) == ["b"]


@pytest.mark.on("2.6", "3.0.3")
def test_nor_the_old_text_of_one_that_was_just_edited(elsewhere, monkeypatch):
    store = elsewhere()
    store.add_documents([doc("a", "old pay")])
    other = elsewhere()
    just_before(monkeypatch, store, "upsert", lambda: other.add_documents([doc("a", "new pay")]))
    store.deny("a", users="bob")
    assert [hit.text for hit in store.find("pay", subject=ALICE)] == ["new pay"]
    assert store.count(subject=BOB) == 0


def test_a_first_revocation_made_elsewhere_holds_at_once(elsewhere):
    admin = elsewhere()
    admin.add_documents([doc("a")])
    readers = [elsewhere() for _ in READS]
    admin.deny("a", users="bob")
    assert [read(reader) for read, reader in zip(READS, readers, strict=True)] == [[]] * len(READS)


def test_nothing_is_read_or_written_without_the_changes_by_hand(elsewhere, client, name, call):
    running = elsewhere()
    running.add_documents([doc("a"), doc("b")])
    running.deny("a", users="bob")
    client.drop_collection(client.describe_collection(name)["properties"]["ntk.companion"])
    for store in (running, elsewhere()):
        with refused("CONFIG_MISMATCH", "missing"):
            call(store, "find", "pay", subject=BOB)
        with refused("CONFIG_MISMATCH", "missing"):
            call(store, "add_documents", [doc("a")])
    running.drop()
    assert running.add_documents([doc("a")]) == ["a"]


@pytest.mark.on("2.6", "3.0.3")
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("has_changes", [False, True])
def test_a_search_on_a_server_makes_one_lookup(
    store, server, engine, name, mode, has_changes, call
):
    if has_changes:
        store.deny(["old", "new"], users="eve")
    call(store, "find", "pay", subject=BOB, mode=mode)
    server.calls.clear()
    assert set(ids(call(store, "find", "pay", subject=BOB, mode=mode))) == BOBS
    lookups = [one for rpc, one in server.calls if rpc == "Query" and one.collection_name != name]
    # 2.6 cannot filter out denials. So its legs run apart, and the keywords' sample is checked too.
    most = {"vector": 1, "keyword": 2, "hybrid": 3}[mode] if engine == "2.6" else 1
    assert 1 <= len(lookups) <= most
    assert {rpc for rpc, _ in server.calls} <= {"Search", "HybridSearch", "Query"}


@pytest.mark.on("2.6", "3.0.3")
def test_an_update_of_metadata_cannot_put_back_what_ingest_has_just_revoked(elsewhere, monkeypatch):
    store = elsewhere()
    store.add_documents([doc("a", source="a.md")])
    other, narrowed = elsewhere(), [doc("a", groups="grp-hr", source="a.md")]
    just_before(monkeypatch, store, "upsert", lambda: other.add_documents(narrowed))
    with refused("MILVUS_FAILED", "at the same moment"):
        store.update_metadata("a", status="official")
    assert store.get("a", subject=BOB) == []
    assert other.sync(narrowed, delete_missing=True).embedded == 0
    assert (store.count(subject=ALICE), store.count(subject=BOB)) == (1, 0)
