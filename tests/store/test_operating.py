"""Who can read a file, erasing a person, another model, and backups."""

import time
import uuid

import pytest
from pyarrow.parquet import read_table

from langchain_ntk import NTKVectorStore
from ntk_core import (
    AllOf,
    AnyOf,
    Audience,
    MetadataACLAuthorizer,
    Subject,
    TenantAuthorizer,
    copy_collection,
)
from tests.support import (
    ALICE,
    BOB,
    ENGINE_MODES,
    Words,
    doc,
    embed,
    ids,
    refused,
)

pytestmark = pytest.mark.on("lite", "3.0.3")
TENANTS = AllOf(TenantAuthorizer(), MetadataACLAuthorizer())


def test_an_audience_reads_only_what_every_member_may(store, call):
    store.set_folder("both", allowed_groups=["grp-hr", "grp-eng"])
    store.add_documents([
        doc("each", groups="grp-hr", allowed_users="bob"),
        doc("folder", groups=[], inherits_access="both"),
        doc("denied", denied_users="alice"),
    ])  # fmt: skip
    store.for_subject(BOB).add_texts(["pay slip"])
    channel, expected = Audience(ALICE, BOB), {"old", "new", "each", "folder"}
    for mode in ENGINE_MODES:
        assert set(ids(call(store, "find", "pay", subject=channel, k=20, mode=mode))) == expected
    assert set(ids(store.for_subject(channel).get([*expected, "denied", "hr", "eng"]))) == expected
    assert store.count(subject=Audience([BOB])) == store.count(subject=BOB)
    assert not store.unrestricted().why(channel, "denied")
    assert channel == Audience(BOB, Audience(ALICE, BOB)) != Audience(BOB)


def test_an_audience_has_members_and_cannot_write(store):
    view = store.for_subject(Audience(ALICE, BOB))
    for write in (lambda: view.add_texts(["pay"]), lambda: view.delete("old"), view.clear):
        with refused("FORBIDDEN"):
            write()
    for members in ([], [[]], ["bob"]):
        with refused("OPTION_INVALID"):
            Audience(*members)


def test_sources_lists_the_documents_that_a_subject_may_read(store, call):
    store.add_documents([doc("more", source="old.md"), doc("none"), doc("x", source="<b>.md")])
    found = call(store, "sources", subject=BOB)
    assert (found, found.chunks["old.md"]) == (["<b>.md", "eng.md", "new.md", "old.md"], 2)
    assert "&lt;b&gt;.md" in found._repr_html_()
    assert store.sources({"year": 2026}, subject=BOB) == ["new.md"]
    with refused("MISSING_SUBJECT"):
        store.sources()


def test_who_can_read_says_through_what(open_store, call):
    store = open_store()
    store.set_folders({
        "company": {"allowed_groups": "staff", "denied_users": "mallory"},
        "hr": {"inherits_access": "company", "allowed_users": ["Mallory", "hal"]},
        "vetted": {"allowed_groups": "vetted"},
        "audit": {"allowed_users": "eve", "requires_access": "vetted"},
        "ended": {"allowed_users": "ex", "readable_until": time.time() - 1},
    })  # fmt: skip
    folders = ["hr", "audit", "ended"]
    store.add_documents(
        [doc(id, groups="board", source="a.md", inherits_access=folders) for id in "ab"]
    )
    store.grant("a", users="<ann>")
    readers = call(store.unrestricted(), "who_can_read", "a.md")
    assert {name: sorted(ways)[0] for name, ways in readers.users.items()} == {
        "<ann>": "a change by hand (1 of 2 chunks)",
        "eve": "folder 'audit', only with access to folder 'vetted'",
        "hal": "folder 'hr'",
    }
    assert readers.groups == {"board": ("its own list",), "staff": ("folder 'hr' > 'company'",)}
    assert readers.denied_users == {"mallory": ("folder 'hr' > 'company'",)}
    assert ("&lt;ann&gt;" in readers._repr_html_(), "staff" in repr(readers)) == (True, True)
    with refused("NOT_FOUND"):
        store.unrestricted().who_can_read("b.md")
    for lesser in (store, store.for_subject(BOB)):
        with refused("FORBIDDEN"):
            lesser.who_can_read("a.md")


def test_who_can_read_never_mixes_tenants(open_store):
    admin = open_store(authorizer=TENANTS).unrestricted()
    admin.add_documents(
        [doc(t, groups=f"{t}-staff", source="a.md", tenant=t) for t in ("acme", "b")]
    )
    with refused("FILTER_INVALID", "where="):
        admin.who_can_read("a.md")
    readers = admin.who_can_read("a.md", where={"tenant": "acme"})
    assert (list(readers.groups), readers.conditions) == (["acme-staff"], ("tenant is 'acme'",))


def test_erasing_takes_one_persons_uploads_or_one_tenants(open_store, call):
    store = open_store(authorizer=TENANTS)
    people = {f"{t} {id}": Subject(id, [], {"tenant": t}) for t in "ab" for id in ("bob", "eve")}
    store.add_documents([doc("shared", tenant="a")])
    for id, person in people.items():
        store.for_subject(person).add_texts(["pay slip"], ids=[id])
    store.set_permissions("a bob", tenant="a", allowed_groups="*")
    with refused("MISSING_PERMISSIONS", "tenant="):
        store.erase_subject(Subject("bob"))
    assert call(store, "erase_subject", people["a bob"]) == 1
    assert ids(store.unrestricted().scan()) == ["a eve", "b bob", "b eve", "shared"]
    assert store.erase_subject(tenant="b") == 2
    assert ids(store.scan(subject=people["a eve"])) == ["a eve", "shared"]
    with refused("FORBIDDEN"):
        store.for_subject(people["a eve"]).erase_subject(people["a eve"])


def test_on_lite_no_file_then_holds_the_text(tmp_path):
    def found_on_disk():
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        tables = [repr(read_table(path).to_pylist()) for path in files if path.suffix == ".parquet"]
        everything = repr([path.read_bytes() for path in files]) + "".join(tables)
        return {text for text in texts if text in everything}

    texts = [uuid.uuid4().hex for _ in range(3)]
    with NTKVectorStore(Words(), uri=tmp_path / "a.db") as store:
        store.add_documents([doc("kept", texts[0]), doc("denied")])
        store.deny("denied", users="alice")
        view = store.for_subject(BOB)
        view.add_texts(texts[1:], [{"note": text} for text in texts[1:]], ids=["a", "b"])
        view.delete("b")
        assert found_on_disk() == set(texts)
        assert store.erase_subject(BOB) == 1
        assert found_on_disk() == {texts[0]}
        assert ids(store.find("pay", subject=ALICE)) == ["kept"]


class Shorter:
    """Another model, of another size, that fails on request."""

    def __init__(self, calls_left=99):
        self.seen, self._calls_left = [], calls_left

    def embed_query(self, text):
        return embed(text)[:12]

    def embed_documents(self, texts):
        if (calls_left := self._calls_left) == 0:
            raise ConnectionError
        self.seen, self._calls_left = self.seen + texts, calls_left - 1
        return list(map(self.embed_query, texts))


def test_a_copy_under_another_model_resumes_with_its_vectors_and_no_old_permission(
    open_store, uris, engine, name, monkeypatch
):
    monkeypatch.setattr("ntk_core._write.reembed.BATCH", 2)
    store, uri, other = open_store(embedding_name="old"), uris[engine], f"{name}_new"
    store.add_documents([doc(id, source=id) for id in "abcdef"])
    store.for_subject(BOB).add_texts(["pay slip"], ids=["upload"])
    where = {"collection_name": name, "target_collection_name": other}
    with refused("EMBEDDING_FAILED"):
        copy_collection(uri, uri, embedding=Shorter(calls_left=2), **where)
    with refused("CONFIG_MISMATCH", "not finished"):
        open_store(Shorter(), collection_name=other)

    store.deny("a", users="alice")
    store.delete("b")
    store.add_documents(
        [doc("c", groups="grp-eng", source="c"), doc("d", "pay edited", source="d")]
    )
    model = Shorter()
    assert copy_collection(uri, uri, embedding=model, **where) == 6
    assert model.seen == ["pay edited", "pay e", "pay f", "pay slip"]
    copy = open_store(model, collection_name=other)
    assert ids(copy.scan(subject=ALICE)) == ["d", "e", "f"]
    assert ids(copy.find("pay slip", subject=BOB, k=1)) == ["upload"]
    assert copy.sync([doc("a", source="a")], delete_missing=False).held == ["a"]
    copy.drop()


@pytest.mark.on("lite")
def test_an_attempt_with_one_model_lends_nothing_to_another(
    store, client, name, tmp_path, monkeypatch
):
    monkeypatch.setattr("ntk_core._write.reembed.BATCH", 2)
    target, seen = tmp_path / "copy.db", []
    with refused("EMBEDDING_FAILED"):
        copy_collection(client, target, collection_name=name, embedding=Shorter(calls_left=1))
    another = lambda text: seen.append(text) or embed(text)[12:]  # noqa: E731
    assert copy_collection(client, target, collection_name=name, embedding=another) == len(seen) - 1


def test_a_backup_restores_everything(open_store, uris, engine, name, tmp_path):
    store, backup = open_store(), tmp_path / "backup.db"
    store.set_folder("eng", allowed_groups="grp-eng")
    store.add_documents([doc("a"), doc("b", groups=[], inherits_access="eng"), doc("c")])
    store.for_subject(ALICE).add_texts(["pay slip"], ids=["upload"])
    store.deny("c", users="bob")
    copy_collection(uris[engine], backup, collection_name=name)

    store.drop()
    copy_collection(backup, uris[engine], collection_name=name)
    restored = open_store()
    assert ids(restored.scan(subject=BOB)) == ["a", "b"]
    assert ids(restored.scan(subject=ALICE)) == ["a", "c", "upload"]


def test_a_subject_is_erased_only_from_their_own_tenant(open_store):
    store, bob = open_store(authorizer=TENANTS), Subject("bob", [], {"tenant": "a"})
    store.for_subject(bob).add_texts(["pay slip"])
    with refused("SUBJECT_CONFLICT"):
        store.erase_subject(bob, tenant="b")
    assert store.erase_subject(bob, tenant="a") == 1


@pytest.mark.on("lite")
def test_who_can_read_gives_each_condition_once_and_passes_over_an_unknown_folder(open_store):
    admin = open_store(authorizer=AnyOf(MetadataACLAuthorizer(), TenantAuthorizer())).unrestricted()
    admin.set_folder("vetted", allowed_groups="vetted", tenant="t")
    admin.set_folder("f", denied_users="eve", requires_access="vetted", tenant="t")
    own = {"inherits_access": ["f", "unknown"], "requires_access": "vetted", "tenant": "t"}
    admin.add_documents([doc("a", groups="board", source="a.md", **own)])
    readers = admin.who_can_read("a.md")
    assert readers.groups == {"board": ("its own list",)}
    assert readers.denied_users == {"eve": ("folder 'f'",)}
    assert readers.conditions[0] == "only with access to folder 'vetted'"
    assert readers.conditions[-1].startswith("the authorizer decides")
