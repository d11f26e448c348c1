import time
from datetime import date, datetime, timedelta, timezone
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from langchain_core.documents import Document
from langchain_core.stores import InMemoryStore
from llama_index.core.schema import NodeWithScore, TextNode

from langchain_ntk import CheckedDocStore
from llamaindex_ntk import RecheckPermissions
from ntk_core import (
    AllOf,
    AnyOf,
    FunctionAuthorizer,
    MetadataACLAuthorizer,
    PermissionedRetriever,
    Store,
    Subject,
    TenantAuthorizer,
    copy_collection,
)
from ntk_core._access import folders
from ntk_core._milvus import collection
from ntk_core.backends.milvus import MilvusBackend
from tests.support import ENGINE_MODES, embed, ids, refused

pytestmark = pytest.mark.on("lite", "3.0.3")
STAFF, PAYROLL = Subject("sam", "staff"), Subject("pat", ["staff", "payroll"])
CONTRACTOR, EVE = Subject("cy", "payroll"), Subject("eve@example.com")
EVERYONE = (STAFF, PAYROLL, CONTRACTOR, EVE)
SOON = datetime.now(timezone.utc) + timedelta(days=3)


def page(id, **permissions):
    return Document(f"pay {id}", id=id, metadata={"source": id, **permissions})


def readers(store, id, subjects=EVERYONE):
    """Who finds it. Milvus's filter and the gate must agree, so that nothing has to be dropped."""
    found = set()
    for subject in subjects:
        by_search = {
            id in ids(store.find("pay", subject=subject, k=50, mode=m)) for m in ENGINE_MODES
        }
        assert by_search == {bool(store.get(id, subject=subject))}
        assert by_search == {store.unrestricted().why(subject, id).allowed}
        found |= {subject} if True in by_search else set()
    return found


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.time())
    monkeypatch.setattr(folders, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


@pytest.fixture
def events():
    return []


@pytest.fixture
def wiki(open_store, events):
    store = open_store(audit=events.append)
    store.set_folder("wiki", allowed_groups="staff")  # before the collection exists
    store.set_folder("wiki/pay", requires_access="wiki", allowed_groups="payroll")
    store.set_folder("wiki/pay/2026", inherits_access="wiki/pay")
    store.set_folder("audit", allowed_users="eve@example.com", readable_until=SOON)
    store.add_documents(
        [
            page("home", inherits_access="wiki"),
            page("bands", inherits_access=["wiki/pay/2026", "audit"]),
            page("memo", allowed_groups="payroll", requires_access="wiki"),
            page("share", allowed_groups="*", readable_until=SOON),
        ]
    )
    return store


@pytest.mark.on("lite", "2.6", "3.0.0", "3.0.3")
def test_folders_pass_access_down_and_milvus_does_the_filtering(wiki, events, clock, engine):
    assert readers(wiki, "home") == {STAFF, PAYROLL}
    assert readers(wiki, "bands") == {PAYROLL, EVE}
    assert readers(wiki, "memo") == {PAYROLL}
    assert readers(wiki, "share") == set(EVERYONE)
    clock.now = SOON.timestamp() + 61
    assert readers(wiki, "bands") == {PAYROLL}
    assert readers(wiki, "share") == set()
    dropped = sum(event.dropped for event in events if event.kind in ENGINE_MODES)
    assert not dropped or engine == "2.6"  # which cannot be trusted with a negation
    assert wiki.get("bands", subject=PAYROLL)[0].metadata == {"source": "bands"}


def test_access_ends_at_the_very_second(wiki, clock):
    clock.now = SOON.timestamp() - 0.001
    assert EVE in readers(wiki, "bands") & readers(wiki, "share")
    clock.now = SOON.timestamp()
    assert EVE not in readers(wiki, "bands") | readers(wiki, "share")


def test_a_denial_reaches_down_however_the_reader_got_in(wiki, call):
    wiki.add_documents([page("own", allowed_users="pat", inherits_access="wiki/pay/2026")])
    call(wiki, "set_folder", "wiki/pay", allowed_groups="payroll", denied_users=" PAT")
    assert readers(wiki, "own") == {CONTRACTOR}
    assert call(wiki, "get_folder", "wiki/pay") == {
        "allowed_groups": ["payroll"],
        "denied_users": ["PAT"],
    }
    assert wiki.unrestricted().why(PAYROLL, "own").reasons == (
        "allowed_users includes the subject",
        "it inherits from 'wiki/pay/2026' > 'wiki/pay', whose deny list includes the subject",
    )


def test_why_shows_the_path(wiki):
    why = wiki.unrestricted().why
    assert why(PAYROLL, "bands").reasons == (
        "it inherits from 'wiki/pay/2026' > 'wiki/pay', whose allow list includes the subject",
    )
    assert "'wiki/pay/2026' > 'wiki/pay' > 'wiki', whose allow lists do not" in " ".join(
        why(CONTRACTOR, "bands").reasons
    )


def test_nobody_reads_an_unknown_folder_or_takes_defaults_through_it(open_store):
    store = open_store(default_permissions={"allowed_groups": "*"})
    store.add_documents([page("a", inherits_access="x"), page("b", requires_access="x")])
    assert readers(store, "a") == readers(store, "b") == set()
    store.set_folder("x", allowed_users="sam")
    assert readers(store, "a") == readers(store, "b") == {STAFF}


def test_a_change_by_hand_must_cut_the_chunk_off_and_then_outlives_ingest(wiki):
    with refused("PERMISSIONS_INVALID", "inherits_access too"):
        wiki.set_permissions("home", allowed_groups="payroll")
    wiki.set_permissions("home", allowed_groups="payroll", inherits_access=[])
    assert readers(wiki, "home") == {PAYROLL, CONTRACTOR}
    wiki.add_documents([page("home", inherits_access="wiki")])
    assert readers(wiki, "home") == {PAYROLL}
    wiki.set_permissions("share", readable_until=date(2020, 1, 1))
    wiki.add_documents([page("share", allowed_groups="*", readable_until=SOON)])
    assert readers(wiki, "share") == set()
    wiki.reset_permissions(["home", "share"])
    assert readers(wiki, "home") == {STAFF, PAYROLL}
    assert readers(wiki, "share") == set(EVERYONE)


def test_an_older_copy_keeps_the_denials_of_both_folders(open_store):
    store = open_store()
    store.set_folders({name: {"denied_users": "sam"} for name in ("old", "new")})
    for id in ("old", "new"):
        metadata = {"source": "s", "allowed_users": "sam", "inherits_access": id}
        store.add_documents([Document("pay", id=id, metadata=metadata)])
    assert readers(store, "old") == readers(store, "new") == set()


def test_an_owner_keeps_an_upload_whose_share_has_ended(wiki):
    wiki.for_subject(EVE).add_texts(["pay mine"], ids=["mine"])
    wiki.set_permissions("mine", readable_until=SOON)
    assert readers(wiki, "mine") == {EVE}
    wiki.set_permissions("mine", inherits_access="wiki")
    assert readers(wiki, "mine") == {EVE, STAFF, PAYROLL}
    wiki.set_permissions("mine", readable_until=0)
    assert readers(wiki, "mine") == {EVE}


@pytest.mark.parametrize("combine", [AllOf, AnyOf])
def test_each_tenant_has_its_own_folders(open_store, combine):
    store = open_store(authorizer=combine(TenantAuthorizer(), MetadataACLAuthorizer()))
    a, b = (Subject("sam", "staff", {"tenant": tenant}) for tenant in "ab")
    store.set_folder("wiki", allowed_groups="staff", tenant="a")
    store.set_folders({"wiki": {"allowed_groups": []}}, tenant="b")
    store.add_documents([page(t, inherits_access="wiki", tenant=t) for t in "ab"])
    assert readers(store, "a", [a, b]) == {a}
    assert readers(store, "b", [a, b]) == ({b} if combine is AnyOf else set())
    store.delete("b")
    store.delete_folder("wiki", tenant="b")
    assert readers(store, "a", [a, b]) == {a}
    with refused("MISSING_PERMISSIONS", "tenant="):
        store.set_folder("wiki", allowed_groups="*")


def test_folders_hold_beside_an_authorizer_of_the_users(open_store):
    anyone = FunctionAuthorizer(lambda subject, hits: [True] * len(hits))
    store = open_store(authorizer=anyone)
    store.set_folder("wiki", allowed_groups="staff")
    store.add_documents([page("home", inherits_access="wiki"), page("gone", readable_until=1)])
    assert readers(store, "home") == {STAFF, PAYROLL}
    assert readers(store, "gone") == set()


def test_an_authorizer_that_could_not_enforce_them_refuses_them(open_store):
    store = open_store(authorizer=TenantAuthorizer())
    with refused("PERMISSIONS_INVALID", "would not enforce"):
        store.set_folder("wiki", allowed_groups="staff", tenant="a")
    with refused("PERMISSIONS_INVALID", "would not enforce readable_until"):
        store.add_documents([page("a", tenant="a", readable_until=SOON)])


@pytest.mark.on("3.0.3")
def test_another_process_sees_each_change_at_once(wiki, open_store, monkeypatch):
    monkeypatch.setattr(collection, "_shared", {})
    other = open_store()
    for groups, expected in (("payroll", {PAYROLL, CONTRACTOR}), ([], set()), ("*", set(EVERYONE))):
        other.set_folder("wiki", allowed_groups=groups)
        assert readers(wiki, "home") == expected


@pytest.mark.on("lite")
def test_a_cycle_that_two_writers_made_lets_nobody_in(wiki, monkeypatch):
    monkeypatch.setattr("ntk_core._write.folders.check_shape", lambda *_: None)
    wiki.set_folder("wiki", allowed_groups="*", inherits_access="wiki/pay/2026")
    assert readers(wiki, "home") == readers(wiki, "bands") == set()
    assert "cycle" in " ".join(wiki.unrestricted().why(STAFF, "home").reasons)


BAD_FOLDERS = [
    ({"wiki": {"inherits_access": "wiki/pay/2026"}}, "PERMISSIONS_INVALID", "cycle"),
    ({"wiki": {"requires_access": "wiki"}}, "PERMISSIONS_INVALID", "cycle"),
    ({7: {"allowed_groups": "*"}}, "PERMISSIONS_INVALID", "must be a string"),
    ({"x": {"inherits_access": [None]}}, "PERMISSIONS_INVALID", "must be a string"),
    ({"x": {"allowed_group": "a"}}, "PERMISSIONS_INVALID", "allowed_groups"),
    ({"x": {}}, "MISSING_PERMISSIONS", "who may read"),
    ({f"f{i}": {"inherits_access": f"f{i + 1}"} for i in range(300)}, "LIMIT_EXCEEDED", "256"),
    *(
        ({"x": {"readable_until": bad}}, "PERMISSIONS_INVALID", "ISO 8601")
        for bad in ("Friday", "01/02/2027", 20270131, True, float("nan"), pd.NaT, 1.8e12)
    ),
]


@pytest.mark.on("lite")
def test_bad_folders_change_nothing(wiki):
    for given, code, message in BAD_FOLDERS:
        with refused(code, message):
            wiki.set_folders({"audit": {"allowed_groups": "*"}, **given})
    assert readers(wiki, "bands") == {PAYROLL, EVE}
    with refused("FORBIDDEN"):
        wiki.for_subject(STAFF).get_folder("wiki")
    with refused("FORBIDDEN"):
        wiki.for_subject(STAFF).add_documents([page("mine", inherits_access="wiki")])


@pytest.mark.on("lite")
def test_every_spelling_of_a_time_is_one_time(open_store, clock):
    moment = datetime(2030, 1, 1, tzinfo=timezone.utc)
    spellings = [moment, moment.date(), "2030-01-01", "2030-01-01T01:00+01:00", moment.timestamp()]
    spellings += [np.datetime64("2030-01-01"), pd.Timestamp(moment), np.int64(moment.timestamp())]
    store = open_store()
    store.add_documents(
        [page(f"p{i}", allowed_groups="*", readable_until=one) for i, one in enumerate(spellings)]
    )
    for offset, expected in ((-1, len(spellings)), (0, 0)):
        clock.now = moment.timestamp() + offset
        assert store.count(subject=STAFF) == expected


def test_a_folder_takes_a_list_that_a_chunk_cannot(wiki):
    names = [f"user{number}@example.com" for number in range(20_000)]
    for count in (4_500, 20_000):
        with refused("LIMIT_EXCEEDED", "set_folder"):
            wiki.add_documents([page("big", allowed_users=names[:count])])
    wiki.set_folder("wiki", allowed_users=names)
    last = Subject(names[-1])
    assert readers(wiki, "home", [STAFF, last]) == {last}


def test_a_folder_is_deleted_only_when_nothing_names_it(wiki, call):
    for name, user in (("wiki/pay", "folder 'wiki/pay/2026'"), ("audit", "chunk 'bands'")):
        with refused("FORBIDDEN", user):
            call(wiki, "delete_folder", name)
    wiki.set_permissions("bands", inherits_access=[])
    with refused("FORBIDDEN", "chunk 'bands'"):  # a reset would bring it back
        wiki.delete_folder("audit")
    wiki.delete("bands")
    call(wiki, "delete_folder", "audit")
    assert wiki.get_folder("audit") is None
    with refused("NOT_FOUND"):
        wiki.delete_folder("audit")


def test_the_guards_outside_the_store_follow_folders(wiki, open_llama, client, name):
    parents = InMemoryStore()
    CheckedDocStore(parents, wiki).mset([("p", page("p", inherits_access="wiki"))])
    recheck = RecheckPermissions(open_llama(), STAFF)
    bare = PermissionedRetriever(MilvusBackend(client, name, embed))

    def reached():
        return [
            CheckedDocStore(parents, wiki.for_subject(STAFF)).mget(["p"]) != [None],
            bool(recheck.postprocess_nodes([NodeWithScore(node=TextNode(id_="home"))])),
            "home" in ids(bare.retrieve("pay", subject=STAFF)),
        ]

    assert reached() == [True] * 3
    wiki.set_folder("wiki", allowed_groups=[])
    assert reached() == [False] * 3


def test_folders_are_copied_reopened_and_dropped(wiki, uris, engine, name, tmp_path):
    copy_collection(uris[engine], tmp_path / "copy.db", collection_name=name)
    with Store(embed, uri=tmp_path / "copy.db", collection_name=name) as copy:
        assert readers(copy, "bands") == {PAYROLL, EVE}
    wiki.drop()
    wiki.add_documents([page("home", inherits_access="wiki")])
    assert wiki.get_folder("wiki") is None
    assert readers(wiki, "home") == set()
