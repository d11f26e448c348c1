"""Permissions on the way in, and as they change."""

import numpy as np
import pandas as pd
import pytest
from langchain_core.documents import Document

from ntk_core import FunctionAuthorizer, Subject, TenantAuthorizer
from tests.support import ALICE, BOB, BOBS, ENGINE_MODES, MODES, PUBLIC, Words, doc, ids, refused


def readable(store, subject):
    return set(ids(store.scan(subject=subject)))


def test_a_read_needs_one_subject(store, call):
    with refused("MISSING_SUBJECT"):
        call(store, "find", "pay")
    for impostor in ("bob", {"id": "bob"}):
        with refused("MISSING_SUBJECT"):
            call(store, "find", "pay", subject=impostor)
    with refused("SUBJECT_CONFLICT"):
        call(store.for_subject(BOB), "find", "pay", subject=Subject("bob", ["grp-hr"]))


def test_an_empty_store_asks_for_a_subject_too(open_store):
    with refused("MISSING_SUBJECT"):
        open_store().find("pay")
    assert open_store().find("pay", subject=BOB, mode="hybrid") == []


def test_only_the_unrestricted_view_shows_permissions(store):
    assert store.unrestricted().count() == 5
    assert store.unrestricted().get_by_ids(["hr"])[0].metadata["allowed_groups"] == ["grp-hr"]
    assert "grp-" not in repr([d.metadata for d in store.scan(subject=BOB)])
    assert store.unrestricted().count(subject=BOB) == 3


def test_a_list_with_one_unlabelled_chunk_is_neither_embedded_nor_stored(open_store, call):
    store = open_store()
    batch = [*(doc(str(i)) for i in range(300)), Document("x", metadata={"denied_users": "eve"})]
    with refused("MISSING_PERMISSIONS", "Nothing was stored"):
        call(store, "add_documents", batch)
    assert (store.embeddings.seen, store.unrestricted().count()) == ([], 0)


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    "permissions",
    [
        *({"denied_users": bad} for bad in (None, float("nan"), 7, [7], {"bob": 1}, [""], "*")),
        {"denied_users": iter(["bob"])},
        {"denied_users": b"bob"},
        *({"denied_users": cell} for cell in ("bob, eve", "bob;eve", "['bob']", " ")),
        *({"denied_groups": cell} for cell in ("{eng}", "{'eng'}", "eng\nhr", "eng|hr")),
        {"denied_groups": pd.DataFrame({"group": ["eng"]})},
        *({key: ["eng"]} for key in ("groups_denied", "usersBlocked", "not_allowed_groups")),
        {"allowed_users": "*"},
        *(
            {key: ["bob"]}
            for key in ("Denied_Users", "deniedUsers", "denied_user", "deny_users", "denied-groups")
        ),
        {"denied_users ": ["bob"], "denied_users": []},
        {"deneid_users": ["bob"]},
    ],
)
def test_permissions_that_might_be_lost_are_refused(open_store, permissions):
    with refused("PERMISSIONS_INVALID"):
        open_store().add_documents([doc("a", **permissions)])


@pytest.mark.on("lite")
def test_any_collection_of_names_will_do(open_store):
    store, names = open_store(), ["grp-eng"]
    forms = ["grp-eng", tuple(names), set(names), np.array(names), pd.Series(names)]
    store.add_documents(
        [doc(str(i), groups=form, followed_users="x") for i, form in enumerate(forms)]
    )
    assert store.count(subject=BOB) == 5
    assert store.get_permissions("3") == {"3": {"allowed_groups": names}}


@pytest.mark.parametrize("mode", MODES)
def test_a_revocation_holds_at_once_and_embeds_nothing(store, open_llama, mode, call):
    other, embedded = open_llama(), len(store.embeddings.seen)
    assert call(store, "set_permissions", ids=["new"], denied_users="bob") == 1
    assert call(store, "set_permissions", where={"year": {"$lt": 2021}}, allowed_groups=[]) == 1
    assert ids(other.find("pay scale", subject=BOB, mode=mode)) == ["eng"]
    assert store.get_permissions(["new", "gone"]) == {"new": {**PUBLIC, "denied_users": ["bob"]}}
    assert len(store.embeddings.seen) == embedded


def test_set_permissions_never_silently_does_nothing(store):
    with refused("NOT_FOUND", "gone"):
        store.set_permissions(ids=["new", "gone"], allowed_groups=[])
    with refused("NOT_FOUND"):
        store.set_permissions(where={"year": 1}, allowed_groups=[])
    with refused("PERMISSIONS_INVALID", "denied_users"):
        store.set_permissions(ids="new", denied_user="bob")
    with refused("MISSING_PERMISSIONS"):
        store.set_permissions(ids="new")
    for empty in ({}, {"$and": [{}]}, {"year": {"$nin": []}}):
        with refused("FILTER_INVALID"):
            store.set_permissions(where=empty, allowed_groups=[])
        with refused("FILTER_INVALID"):
            store.delete(filter=empty)
    assert readable(store, BOB) == BOBS
    assert store.set_permissions(ids=["new", "gone"], allowed_groups=[], missing_ok=True) == 1


def test_defaults_fill_in_for_new_ids_alone(open_store):
    store = open_store(default_permissions=PUBLIC)
    store.add_texts(["pay", "pay"], [{}, {"allowed_users": "alice"}], ids=["a", "hers"])
    store.set_permissions(ids="a", allowed_groups="grp-hr")
    [edited] = store.get_by_ids(["a"], subject=ALICE)
    store.add_documents([edited, Document("pay", id="b", metadata={"denied_users": "alice"})])
    assert (readable(store, ALICE), readable(store, BOB)) == ({"a", "hers"}, {"b"})


def test_a_revocation_during_embedding_is_not_undone(open_store):
    store = open_store(default_permissions=PUBLIC)
    store.add_texts(["pay"], ids=["a"])

    class Revoking(Words):
        def embed_documents(self, texts):
            store.set_permissions(ids="a", allowed_groups=[])
            return super().embed_documents(texts)

    open_store(Revoking(), default_permissions=PUBLIC).add_texts(["pay again"], ids=["a"])
    assert readable(store, BOB) == set()


@pytest.mark.parametrize(
    "authorizer", [None, TenantAuthorizer(), FunctionAuthorizer(lambda s, hits: [True] * len(hits))]
)
def test_an_upload_is_private_whatever_the_authorizer(open_store, authorizer):
    store = open_store(authorizer=authorizer)
    store.for_subject(BOB).add_texts(["pay slip"], ids=["slip"])
    assert ids(store.find("pay", subject=BOB, mode=ENGINE_MODES[-1])) == ["slip"]
    assert store.find("pay", subject=ALICE, mode=ENGINE_MODES[-1]) == []
    assert store.get_permissions("slip") == {"slip": {"owner": "bob"}}


def test_a_view_cannot_be_widened_and_touches_only_its_own(store):
    view = store.for_subject(BOB)
    view.add_texts(["pay slip"], [{"year": 2026}], ids=["slip"])
    for attempt in (
        view.unrestricted,
        lambda: view.set_permissions(ids="slip", **PUBLIC),
        lambda: view.get_permissions("slip"),
        lambda: view.change_authorizer(TenantAuthorizer()),
        lambda: view.add_documents([doc("shared")]),
        lambda: view.add_texts(["overwritten"], ids=["hr"]),
        lambda: view.add_texts(["overwritten"], ids=["new"]),
    ):
        with refused("FORBIDDEN"):
            attempt()
    with refused("SUBJECT_CONFLICT"):
        view.for_subject(ALICE)
    with refused("CHUNK_INVALID"):
        view.add_texts(["forged"], [{"_ntk_owner": '["alice"]'}])
    for shared in (
        lambda: view.delete(["slip", "new"]),
        lambda: view.delete(filter={"year": 2020}),
        lambda: view.replace_source("new.md", []),
    ):
        with refused("FORBIDDEN", "only that subject's uploads"):
            shared()
    assert "slip" in readable(store, BOB)
    view.delete(["hr"])  # hidden, and so like an unknown id
    view.delete(filter={"year": 2026})
    view.replace_source("hr.md", [])
    assert set(ids(store.unrestricted().scan())) == BOBS | {"hr", "board"}


def test_where_skips_uploads_and_an_id_shares_one(store):
    store.for_subject(BOB).add_texts(["pay slip"], [{"year": 2026}], ids=["slip"])
    assert store.set_permissions(where={"year": 2026}, allowed_groups="grp-hr") == 2
    assert "slip" not in readable(store, ALICE)
    store.set_permissions(ids="slip", allowed_users="alice")
    assert "slip" in readable(store, ALICE) & readable(store, BOB)
    store.set_permissions(ids="slip", denied_users="bob")
    assert "slip" not in readable(store, BOB)


def test_taking_an_id_first_does_not_win_its_text(open_store):
    store = open_store(default_permissions={"allowed_groups": "grp-hr"})
    store.for_subject(BOB).add_texts(["placeholder"], ids=["bands"])
    with refused("MISSING_PERMISSIONS"):
        store.add_texts(["SECRET"], ids=["bands"])
    store.add_documents([doc("bands", "SECRET", "grp-hr")])
    assert readable(store, BOB) == set()


def test_replace_source_leaves_no_older_copy(store, call):
    store.add_documents([doc("new-2", source="new.md"), doc("digest", source=["new.md", "b"])])
    store.for_subject(BOB).add_texts(["his own"], [{"source": "new.md"}], ids=["slip"])
    with refused("MISSING_PERMISSIONS"):
        call(store, "replace_source", "new.md", [Document("unlabelled")])
    assert "new-2" in readable(store, BOB)
    assert call(store, "replace_source", "new.md", [doc("v2", groups="grp-hr")]) == ["v2"]
    assert set(ids(store.unrestricted().scan({"source": "new.md"}))) == {"v2", "slip", "digest"}


def test_a_replacement_takes_the_old_permissions_and_not_the_defaults(store, open_store):
    open_store(default_permissions=PUBLIC).replace_source("hr.md", [Document("SECRET", id="v2")])
    assert store.get_permissions("v2") == {"v2": {"allowed_groups": ["grp-hr"]}}


def test_replace_source_spares_another_tenants_namesake(open_store):
    store = open_store(authorizer=TenantAuthorizer())
    store.add_documents([doc(tenant, tenant=tenant, source="faq") for tenant in ("a", "b")])
    with refused("FORBIDDEN", "where="):
        store.replace_source("faq", [doc("a2", tenant="a")])
    store.replace_source("faq", [doc("a2", tenant="a")], where={"tenant": "a"})
    assert ids(store.unrestricted().scan()) == ["a2", "b"]


def test_a_default_deny_list_always_stands(open_store):
    store = open_store(default_permissions={**PUBLIC, "denied_groups": "grp-eng"})
    store.add_documents([doc("a"), doc("b", denied_groups=[]), doc("c", denied_groups="x")])
    store.set_permissions(ids="a", denied_groups=[])
    with refused("PERMISSIONS_INVALID", "always stand"):
        store.undeny("a", groups="GRP-ENG")
    assert (readable(store, BOB), readable(store, ALICE)) == (set(), {"a", "b", "c"})


@pytest.mark.on("lite")
def test_an_authorizer_without_keys_does_not_let_an_edit_publish_an_upload(open_store):
    store = open_store(authorizer=FunctionAuthorizer(lambda s, hits: [True] * len(hits)))
    store.for_subject(BOB).add_texts(["pay slip"], ids=["slip"])
    with refused("MISSING_PERMISSIONS", "upload"):
        store.add_texts(["pay slip, edited"], [{"denied_users": "eve"}], ids=["slip"])
    store.add_documents(store.unrestricted().get_by_ids(["slip"]))
    assert (readable(store, BOB), readable(store, ALICE)) == ({"slip"}, set())
