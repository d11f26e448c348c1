from contextlib import nullcontext

import pytest
from langchain_core.documents import Document
from langchain_text_splitters import MarkdownHeaderTextSplitter, RecursiveCharacterTextSplitter

from ntk_core import (
    AllOf,
    Chunk,
    FunctionAuthorizer,
    MetadataACLAuthorizer,
    Store,
    Subject,
    SyncReport,
    TenantAuthorizer,
)
from tests.support import ALICE, BOB, Words, doc, embed, ids, refused

pytestmark = pytest.mark.on("lite", "3.0.3")
FILES = {"a": "one|two", "b": "three|four", "c": "five"}


def chunks(files=FILES, **by_source):
    return [
        Document(text, metadata={"source": name, **by_source.get(name, {"allowed_groups": "*"})})
        for name, texts in files.items()
        for text in texts.split("|")
    ]


def texts(store, subject=BOB):
    return sorted(found.page_content for found in store.get(subject=subject))


@pytest.fixture
def model():
    return Words()


@pytest.fixture
def synced(open_store, model):
    store = open_store(model)
    assert store.sync(chunks(), delete_missing=True) == SyncReport(["a", "b", "c"], embedded=5)
    model.seen.clear()
    return store


def test_each_document_meets_its_fate_and_only_new_text_is_embedded(synced, model, call):
    night = chunks(
        {"a": "one|two", "b": "three|five|new", "d": "new"}, a={"allowed_groups": "grp-hr"}
    )
    expected = {"added": ["d"], "updated": ["b"], "permissions_changed": ["a"], "deleted": ["c"]}
    rehearsal = call(synced, "sync", night, delete_missing=True, dry_run=True)
    assert rehearsal == SyncReport(**expected, embedded=1, dry_run=True)
    assert (len(texts(synced)), model.seen) == (5, [])

    report = call(synced, "sync", iter([night[i] for i in (2, 0, 5, 3, 1, 4)]), delete_missing=True)
    assert (report, model.seen) == (SyncReport(**expected, embedded=1), ["new"])
    assert texts(synced) == ["five", "new", "new", "three"]
    assert synced.find("five", subject=BOB, k=1)[0].score == pytest.approx(1, abs=1e-5)
    assert "permissions_changed       1  'a'" in repr(report)
    assert synced.sync(night, delete_missing=True) == SyncReport(unchanged=["a", "b", "d"])


def test_ids_last_and_metadata_follows(synced, model):
    before = {found.page_content: found.id for found in synced.get(subject=BOB)}
    report = synced.sync(
        chunks({"a": "one|two"}, a={"allowed_groups": "*", "v": 2}), delete_missing=False
    )
    assert (report, model.seen) == (SyncReport(updated=["a"]), [])
    assert {found.page_content: found.id for found in synced.get(subject=BOB)} == before
    assert synced.count({"v": 2}, subject=BOB) == 2


def test_twins_stay_apart(synced):
    twins = chunks({"x": "same|same", "y": "same"}, x={"allowed_groups": "grp-hr"})
    assert synced.sync(twins, delete_missing=True).embedded == 1
    assert (texts(synced), texts(synced, ALICE)) == (["same"], ["same"] * 3)
    assert synced.sync(twins, delete_missing=True).unchanged == ["x", "y"]


def test_permissions_narrow_before_anything_is_embedded(synced, model, monkeypatch):
    secret = {"allowed_groups": "grp-hr"}
    night = chunks(
        {"a": "one|edited", "b": "three|four", "moved": "five"}, a=secret, b=secret, moved=secret
    )
    with monkeypatch.context() as patch, refused("EMBEDDING_FAILED"):
        patch.setattr(model, "seen", None)
        synced.sync(night, delete_missing=True)
    assert (texts(synced), len(texts(synced, ALICE))) == ([], 5)
    synced.sync(night, delete_missing=True)
    assert (texts(synced), texts(synced, ALICE)) == ([], ["edited", "five", "four", "one", "three"])


def test_changes_by_hand_hold_through_edits_and_renames(synced):
    synced.deny(where={"source": "a"}, users="bob")
    [three] = [found.id for found in synced.get(subject=BOB) if found.page_content == "three"]
    synced.set_permissions(three, allowed_groups="grp-hr")
    assert synced.sync(chunks(), delete_missing=True).held == ["a", "b"]
    report = synced.sync(
        chunks({"a2": "one|two", "b": "3|four", "c": "five|six"}), delete_missing=True
    )
    assert (report.held, report.deleted) == (["a2", "b"], ["a"])
    assert texts(synced) == ["five", "four", "six"]


def test_uploads_and_chunks_with_no_source_are_left_alone_and_lend_nothing(synced, model):
    view = synced.for_subject(BOB)
    view.add_embeddings(["mine"], [embed("misleading")], [{"source": "a"}], ids=["upload"])
    synced.add_texts(["loose"], [{"allowed_groups": "*"}])
    assert synced.sync(chunks({"a": "mine|loose"}), delete_missing=True).embedded == 1
    assert (texts(synced), model.seen) == (["loose", "loose", "mine", "mine"], ["loose", "mine"])
    with refused("FORBIDDEN", "upload"):
        synced.sync(
            [Document("x", id="upload", metadata={"source": "z", "allowed_groups": "*"})],
            delete_missing=True,
        )
    with refused("FORBIDDEN"):
        view.sync(chunks(), delete_missing=False)


def failing():
    yield from chunks({"a": "other"})
    raise OSError("The share went away.")


@pytest.mark.on("lite")
def test_bad_input_changes_nothing(synced, model):
    good = chunks({"a": "other"})
    for given, where, code, message in [
        ([], None, "CHUNK_INVALID", "delete them all"),
        (failing(), None, "CHUNK_INVALID", "Reading the documents"),
        (
            [*good, Document("x", metadata={"allowed_groups": "*"})],
            None,
            "CHUNK_INVALID",
            "no 'source'",
        ),
        ([*good, Document("x", metadata={"source": "z"})], None, "MISSING_PERMISSIONS", "who may"),
        ([*good, *chunks({"b": "x"})], {"source": "a"}, "CHUNK_INVALID", "outside where"),
        ([*good, "text"], None, "CHUNK_INVALID", "Expected a Document"),
    ]:
        with refused(code, message):
            synced.sync(given, delete_missing=True, where=where)
    assert (len(texts(synced)), model.seen) == (5, [])


def test_one_tenants_sync_leaves_the_others_alone(opener):
    store = opener(Store, embed, authorizer=AllOf(TenantAuthorizer(), MetadataACLAuthorizer()))

    def files(tenant, *names):
        return [
            Chunk(None, n, {"source": n, "tenant": tenant, "allowed_groups": "*"}) for n in names
        ]

    assert (
        len(store.sync(files("x", "a", "b") + files("y", "a", "b"), delete_missing=False).added)
        == 4
    )
    with refused("FILTER_INVALID", "every other tenant"):
        store.sync(files("x", "a"), delete_missing=True)
    assert store.sync(files("x", "a"), delete_missing=True, where={"tenant": "x"}).deleted == ["b"]
    assert [store.count(subject=Subject("s", [], {"tenant": t})) for t in "xy"] == [1, 2]


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    "splitter",
    [
        RecursiveCharacterTextSplitter(chunk_size=12, chunk_overlap=0),
        MarkdownHeaderTextSplitter([("#", "title")]),
    ],
)
def test_any_splitter_keeps_the_permissions(open_store, splitter):
    store = open_store(default_permissions={"allowed_groups": "*"})
    pages = [
        Document(
            f"# A\none{n}\n\n# B\ntwo{n}", metadata={"source": "a.pdf", "allowed_users": "alice"}
        )
        for n in range(2)
    ]
    assert store.sync(pages, splitter=splitter, delete_missing=True).added == ["a.pdf"]
    assert (len(texts(store)), len(texts(store, ALICE))) == (0, 4)
    assert store.sync(pages, splitter=splitter, delete_missing=True).unchanged == ["a.pdf"]


def test_replace_source_embeds_only_new_text(synced, model):
    synced.replace_source("a", chunks({"a": "two|five|new"}))
    assert model.seen == ["new"]
    synced.for_subject(BOB).replace_source("mine", [Document("five")])
    assert model.seen == ["new", "five"]


def test_update_metadata_changes_nothing_else(synced, model, call):
    synced.deny(where={"source": "a"}, users="bob")
    assert call(synced, "update_metadata", where={"source": "a"}, status="official") == 2
    assert [synced.count({"status": "official"}, subject=one) for one in (ALICE, BOB)] == [2, 0]
    assert model.seen == []
    for key in ("allowed_groups", "inherits_access", "acl", "denied_user"):
        with refused("PERMISSIONS_INVALID"):
            synced.update_metadata(where={"source": "a"}, **{key: "x"})
    with refused("CHUNK_INVALID", "names its document"):
        synced.update_metadata(where={"source": "a"}, source="b")
    with refused("NOT_FOUND"):
        synced.for_subject(BOB).update_metadata(where={"source": "b"}, status="mine")


def part(source, text, id=None, **metadata):
    return Document(text, id=id, metadata={"source": source, **metadata})


@pytest.fixture
def night(open_store, model):
    """Syncs a store whose defaults are public, and returns what Bob then reads."""

    def night(*parts, fails=False, **options):
        model.seen = None if fails else []
        with refused("EMBEDDING_FAILED") if fails else nullcontext():
            night.store.sync(parts, delete_missing=True, **options)
        return [text for text in texts(night.store) if not text.startswith("filler")]

    night.store = open_store(model, default_permissions={"allowed_groups": "*"})
    return night


def test_a_renamed_document_does_not_fall_back_to_the_defaults(night):
    night(part("a", "one", allowed_groups="grp-hr"), part("a", "two", allowed_groups="grp-hr"))
    assert night(part("b", "one"), part("b", "two")) == []
    assert night(part("c", "one"), part("c", "edited")) == []
    assert texts(night.store, ALICE) == ["edited", "one"]


@pytest.mark.parametrize("by_hand", [True, False])
def test_an_id_that_moves_to_a_later_batch_stays_protected(night, by_hand):
    night(part("a", "intro"), part("a", "secret", "x", allowed_groups="*" if by_hand else "grp-hr"))
    if by_hand:
        night.store.deny(where={"source": "a"}, users="bob")
    filler = [part("a", f"filler {number}", allowed_groups="*") for number in range(600)]
    assert night(*filler, part("b", "secret", "x")) == []
    assert "secret" in texts(night.store, ALICE)


def test_a_file_that_is_moved_over_another_keeps_its_denial(night):
    night(part("a", "secret"), part("b", "old"))
    night.store.deny(where={"source": "a"}, users="bob")
    assert night(part("b", "secret")) == []


def test_a_grant_follows_a_rename_unless_it_was_undone_meanwhile(night):
    night(part("a", "secret", allowed_groups=[]))
    night.store.grant(where={"source": "a"}, users="bob")
    assert night(part("b", "secret", allowed_groups=[])) == ["secret"]
    moved = part("c", "secret", allowed_groups=[]), part("d", "new")
    night(*moved, fails=True)
    night.store.reset_permissions(where={"source": "b"})
    assert night(*moved) == ["new"]


@pytest.mark.parametrize("secret", "123")
def test_a_chunk_is_narrowed_wherever_it_stands_among_those_that_stay(night, secret):
    def parts(**groups):
        return [part("a", id, id, allowed_groups=groups.get(id, "*")) for id in "123"]

    night(*parts())
    new = part("a", "new", allowed_groups="*")
    assert night(*parts(**{secret: "grp-hr"}), new, fails=True) == sorted({*"123"} - {secret})


def test_one_edited_chunk_is_narrowed_though_its_sibling_is_not(night):
    night(part("a", "intro"), part("a", "secret"))
    edited = part("a", "intro"), part("a", "more secret", allowed_groups="grp-hr")
    assert night(*edited, fails=True) == ["intro"]


def test_where_goes_by_what_ingest_said(night):
    night.store.set_folders({name: {"allowed_groups": "*"} for name in "uvw"})
    scope = {"where": {"inherits_access": {"$in": ["u", "v"]}}}
    night(part("a", "one", inherits_access="u"), part("b", "two", inherits_access="u"), **scope)
    night.store.set_permissions(where={"source": "a"}, inherits_access="w")
    assert night(part("b", "edited", inherits_access="v"), **scope) == ["edited"]
    assert night.store.unrestricted().count() == 1


def test_an_id_outside_where_is_not_overwritten(night):
    night(part("a", "one", "1", wiki="hr"))
    with refused("FORBIDDEN", "outside where"):
        night(part("b", "two", "1", wiki="eng"), where={"wiki": "eng"})
    assert texts(night.store) == ["one"]


@pytest.mark.parametrize("method", ["sync", "add"])
def test_a_generator_may_reuse_one_list(night, method):
    def load(groups):
        for text, group in (("secret", "grp-hr"), ("menu", "*")):
            groups[:] = [group]
            yield part(text, text, allowed_groups=groups)

    getattr(night.store, method)(load([]), **{"delete_missing": True} if method == "sync" else {})
    assert texts(night.store) == ["menu"]


def test_update_metadata_cannot_change_what_permissions_from_reads(open_store):
    store = open_store(
        authorizer=AllOf(TenantAuthorizer(), MetadataACLAuthorizer()),
        permissions_from=lambda metadata: {"allowed_groups": metadata["tenant"] + metadata["team"]},
    )
    store.add_documents([part("a", "one", "1", tenant="x", team="hr")])
    assert store.update_metadata("1", status="official") == 1
    with refused("PERMISSIONS_INVALID", "other permissions"):
        store.update_metadata("1", team="eng")


def test_a_level_that_only_the_authorizer_can_compare_closes_the_old_text(open_store, model):
    def check(subject, hits):
        return [hit.metadata["level"] == 1 for hit in hits]

    store = open_store(model, authorizer=FunctionAuthorizer(check, keys="level"))
    store.sync([part("a", "old", level=1), part("b", "old too", level=1)], delete_missing=True)
    model.seen, edited = None, [part("a", "new", level=2), part("b", "new too", level=1)]
    with refused("EMBEDDING_FAILED"):
        store.sync(edited, delete_missing=True)
    assert texts(store) == ["old too"]
    model.seen = []
    store.sync([part("a", "old", level=1)], delete_missing=True)
    assert texts(store) == ["old"]
    store.sync([part("a", "old", level=1, allowed_groups=[])], delete_missing=True)
    assert texts(store) == []


def test_new_default_denials_reach_a_document_that_is_otherwise_unchanged(synced, open_store):
    stricter = open_store(default_permissions={"allowed_groups": [], "denied_users": "bob"})
    assert stricter.sync(chunks(), delete_missing=True).permissions_changed == ["a", "b", "c"]
    assert texts(stricter) == []


def test_a_filter_never_updates_a_subjects_upload(synced):
    [id] = synced.for_subject(BOB).add_documents([part("a", "mine")])
    assert synced.update_metadata(where={"source": "a"}, status="old") == 2
    assert synced.update_metadata(id, status="old") == 1


@pytest.mark.on("3.0.3")
def test_old_permissions_that_land_on_new_text_do_not_open_it(night, client, name):
    night(part("a", "public", "1"))
    [old] = client.get(name, "1", ["metadata", "needtoknow_terms"])
    night(part("a", "secret", "1", allowed_groups="grp-hr"))
    client.upsert(name, [dict(old)], partial_update=True)  # as from a slow update_metadata
    assert (texts(night.store), len(night.store.find("secret", subject=BOB))) == ([], 0)


def test_a_report_prints_a_few_names_as_text():
    report = SyncReport([f"<{n}>" for n in range(7)], ["b"], unchanged=["c"], dry_run=True)
    assert repr(report).splitlines()[:5] == [
        "SyncReport (dry run: nothing was changed)",
        "added                     7  '<0>', '<1>', '<2>', '<3>', '<4>', …",
        "updated                   1  'b'",
        "permissions_changed       0",
        "unchanged                 1",
    ]
    assert "&lt;0&gt;" in report._repr_html_()
    assert "dry" not in repr(SyncReport())


def test_files_and_folders_change_in_step(night):
    def tree(public):
        return {name: {"allowed_groups": "*" if name == public else []} for name in "uv"}

    stays, edited = (part(text, text, inherits_access="u") for text in ("stays", "edited"))
    night(part("a", "left", inherits_access="u"), stays, folders=tree("v"))
    moved = part("a", "left, edited", inherits_access="v"), stays, edited
    assert night(*moved, folders=tree("u"), dry_run=True) == []
    assert night(*moved, folders=tree("u"), fails=True) == ["stays"]
    [left] = night.store.unrestricted().get(filter={"source": "a"})
    assert "a sync that has not finished" in night.store.unrestricted().why(BOB, left.id).reasons[0]
    assert night(*moved, folders=tree("u")) == ["edited", "stays"]
    with refused("PERMISSIONS_INVALID", "cycle"):
        night(stays, folders={"u": {"inherits_access": "u"}})
    assert texts(night.store) == ["edited", "stays"]


def test_a_chunk_that_update_metadata_takes_out_of_where_is_still_synced(open_store):
    store, options = open_store(), {"delete_missing": True, "where": {"wiki": "eng"}}
    store.sync([doc("a", source="a.md", wiki="eng")], **options)
    store.update_metadata("a", wiki="archive")
    store.sync([doc("b", "pay a", "grp-hr", source="a.md", wiki="eng")], **options)
    assert (ids(store.unrestricted().scan()), store.count(subject=BOB)) == (["b"], 0)


def test_a_chunk_that_stops_naming_its_readers_is_refused_though_its_text_is_the_same(synced):
    with refused("MISSING_PERMISSIONS"):
        synced.sync(chunks(a={}), delete_missing=True)


def test_after_a_rename_each_text_keeps_its_own_readers_and_gains_any_denial(night):
    night(part("a", "one", allowed_users="bob"), part("a", "two", allowed_groups="grp-hr"))
    assert night(part("b", "one"), part("b", "two")) == ["one"]
    assert night(part("c", "one", denied_users="bob"), part("c", "two")) == []
    assert texts(night.store, ALICE) == ["two"]


def test_a_denial_that_comes_with_a_rename_adds_to_the_old_one(night):
    night(part("a", "one", allowed_groups="*", denied_users="eve"))
    assert night(part("b", "one", denied_users="bob")) == []
    assert (texts(night.store, ALICE), texts(night.store, Subject("eve"))) == (["one"], [])


def test_what_may_be_a_rename_gets_no_more_than_either_its_old_readers_or_the_defaults(open_store):
    store = open_store(default_permissions={"allowed_groups": "grp-hr"})
    store.sync(chunks({"a": "one|two"}), delete_missing=True)
    store.sync(chunks({"b": "one|two"}, b={}), delete_missing=True)
    assert texts(store) == ["one", "two"]
    store.sync(chunks({"c": "one|edited"}, c={}), delete_missing=True)
    assert (texts(store), texts(store, ALICE)) == ([], ["edited", "one"])


@pytest.mark.parametrize(("text", "readable"), [("one|two|5|6", 0), ("one|5|6|7", 4)])
def test_a_denial_follows_a_renamed_document_that_keeps_half_its_text(open_store, text, readable):
    store = open_store()
    store.sync(chunks({"a": "one|two|three|four"}), delete_missing=True)
    store.deny(where={"source": "a"}, users="bob")
    store.sync(chunks({"b": text}), delete_missing=True)
    assert store.count(subject=BOB) == readable


def test_a_chunks_denial_stays_with_its_text_when_its_document_is_renamed_and_grows(night):
    night(part("a", "one", "1"), part("a", "two", "2"))
    night.store.deny("1", users="bob")
    assert night(part("b", "one"), part("b", "two"), part("b", "new")) == ["new", "two"]
