import numpy as np
import pytest

from ntk_core import (
    AllOf,
    AnyOf,
    FunctionAuthorizer,
    In,
    MetadataACLAuthorizer,
    ShortResultsWarning,
    Subject,
    TenantAuthorizer,
    _limits,
)
from ntk_core.testing import check_authorizer
from tests.support import ALICE, BOB, MODES, PUBLIC, doc, ids, refused

ACME = Subject("bob", ["grp-eng"], {"tenant": "acme"})
INITECH = Subject("bob", ["grp-eng"], {"tenant": "initech"})


def low_level(subject, hits):
    return [hit.metadata.get("level") == 1 for hit in hits]


@pytest.mark.parametrize("mode", MODES)
def test_a_denial_wins_and_names_match_exactly(open_store, mode):
    store = open_store()
    store.add_documents([
        doc("public"),
        doc("by-name", groups=[], allowed_users="bob"),
        doc("nobody", groups=[]),
        doc("case", groups="GRP-ENG"),
        doc("prefix", groups=["grp-en", "grp-eng2", "bob"]),
        doc("user-denied", denied_users=["bob"]),
        doc("group-denied", groups=[], allowed_users=["bob"], denied_groups="grp-eng"),
        doc("wide", groups=[*"abcdef", "grp-eng"]),
        doc("wide-denied", groups=[*"abcdef", "grp-eng"], denied_users="bob"),
    ])  # fmt: skip
    found = store.find("pay", k=20, subject=BOB, mode=mode)
    assert set(ids(found)) == {"public", "by-name", "wide"}


@pytest.mark.parametrize("mode", MODES)
def test_k_results_come_back_however_little_the_subject_may_read(open_store, mode):
    store = open_store()
    hidden = [doc(f"h{i}", "pay", denied_users="bob") for i in range(300)]
    store.add_documents(
        [*hidden, *(doc(f"v{i}", f"pay for task {i}", "grp-eng") for i in range(4))]
    )
    assert len(store.find("pay", k=4, subject=BOB, mode=mode)) == 4


def test_tenants_are_kept_apart_even_with_equal_user_ids(open_store):
    store = open_store(authorizer=AllOf(TenantAuthorizer(), MetadataACLAuthorizer()))
    store.add_documents([doc("a", tenant="acme"), doc("i", tenant="initech")])
    store.for_subject(ACME).add_texts(["pay upload"], ids=["mine"])
    assert set(ids(store.find("pay", subject=ACME))) == {"a", "mine"}
    assert ids(store.find("pay", subject=INITECH)) == ["i"]
    assert store.find("pay", subject=BOB) == []
    assert "tenant" not in store.find("pay", subject=INITECH)[0].metadata
    with refused("MISSING_PERMISSIONS"):
        store.add_documents([doc("none")])
    with refused("FORBIDDEN", "another tenant"):
        store.add_documents([doc("a", tenant="initech")])


def test_any_of_takes_either_word(open_store):
    by_level = FunctionAuthorizer(low_level, lambda subject: In("level", 1), keys="level")
    store = open_store(authorizer=AnyOf(MetadataACLAuthorizer(), by_level))
    store.add_documents(
        [doc("a", groups=[], level=1), doc("b", level=2), doc("c", groups=[], level=2)]
    )
    assert set(ids(store.find("pay", subject=BOB))) == {"a", "b"}


@pytest.mark.parametrize("mode", MODES)
def test_without_a_filter_more_is_fetched_until_k_are_found(open_store, mode, call):
    store = open_store(authorizer=FunctionAuthorizer(low_level, keys="level"))
    texts = ["pay"] * 250 + ["pay and much else besides"] * 3
    store.add_texts(texts, [{"level": 2}] * 250 + [{"level": 1}] * 3)
    assert len(call(store, "find", "pay", k=3, subject=BOB, mode=mode)) == 3


@pytest.mark.on("lite")
def test_post_filtering_warns_when_its_cap_leaves_it_short(open_store, monkeypatch):
    monkeypatch.setattr(_limits, "HITS", 40)
    store = open_store(authorizer=FunctionAuthorizer(low_level, keys="level"))
    store.add_texts(["pay"] * 50, [{"level": 2}] * 50)
    with pytest.warns(ShortResultsWarning):
        assert store.find("pay", subject=BOB) == []


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    "check",
    [
        lambda subject, hits: 1 / 0,
        lambda subject, hits: True,
        lambda subject, hits: ["no"] * len(hits),
        lambda subject, hits: [1] * len(hits),
        lambda subject, hits: [True],
        lambda subject, hits: None,
    ],
)
def test_an_authorizer_that_fails_returns_nothing(open_store, check, call):
    store = open_store(authorizer=FunctionAuthorizer(check))
    store.add_texts(["pay", "pay too"])
    for method, args in [("find", ["pay"]), ("count", [])]:
        with refused("AUTHORIZER_FAILED"):
            call(store, method, *args, subject=BOB)


@pytest.mark.on("lite")
def test_any_object_with_a_check_is_an_authorizer_and_always_sees_the_text(open_store):
    class NoSecrets:
        def check(self, subject, hits):
            return np.array(["SECRET" not in hit.text for hit in hits])

    store = open_store(authorizer=NoSecrets())
    store.add_texts(["pay", "SECRET pay"])
    assert store.count(subject=BOB) == len(store.find("pay", subject=BOB)) == 1


def test_a_collection_remembers_its_kind_of_authorizer(open_store):
    first = open_store(authorizer=TenantAuthorizer())
    first.add_documents([doc("a", tenant="acme")])
    stale = first.for_subject(ACME)
    for other in (None, MetadataACLAuthorizer(), TenantAuthorizer("org")):
        with refused("CONFIG_MISMATCH", "change_authorizer"):
            open_store(authorizer=other)
    first.change_authorizer(MetadataACLAuthorizer())
    assert ids(open_store().find("pay", subject=ALICE)) == ["a"]
    with refused("CONFIG_MISMATCH"):
        stale.find("pay")


SAMPLES = [
    {**PUBLIC, "tenant": "acme", "level": 1},
    {"allowed_groups": ["grp-hr"], "tenant": "initech", "level": 2},
    {**PUBLIC, "denied_users": ["bob"], "tenant": "acme", "level": 2},
]


@pytest.mark.parametrize(
    "authorizer",
    [
        MetadataACLAuthorizer(),
        TenantAuthorizer(),
        AllOf(TenantAuthorizer(), MetadataACLAuthorizer()),
        AnyOf(TenantAuthorizer(), MetadataACLAuthorizer()),
        FunctionAuthorizer(low_level, lambda subject: In("level", 1), keys="level"),
    ],
)
def test_ours_pass_the_conformance_kit(authorizer):
    assert check_authorizer(authorizer, [ALICE, ACME, INITECH], SAMPLES) is None


@pytest.mark.parametrize(
    ("check", "filter", "fault"),
    [
        (low_level, In("level", 2), "would hide it"),
        (
            lambda s, hits: [h.metadata.get("level") != 2 for h in hits],
            None,
            "no permissions at all",
        ),
        (lambda s, hits: [h.metadata["level"] != 2 for h in hits], None, "malformed"),
        (lambda s, hits: [i == 0 for i in range(len(hits))], None, "other hits"),
        (lambda s, hits: [False] * len(hits), None, "prove little"),
        (low_level, In("tenant", "acme"), "not in keys"),
    ],
)
def test_the_kit_finds_each_kind_of_fault(check, filter, fault):
    with pytest.raises(AssertionError, match=fault):
        check_authorizer(FunctionAuthorizer(check, lambda s: filter, keys="level"), [BOB], SAMPLES)


@pytest.mark.on("lite")
def test_a_stricter_subclass_is_not_mistaken_for_its_base(open_store):
    class Stricter(MetadataACLAuthorizer):
        def check(self, subject, hits):
            return [False] * len(hits)

    open_store(authorizer=Stricter()).add_documents([doc("a")])
    with refused("CONFIG_MISMATCH"):
        open_store()


@pytest.mark.on("lite")
def test_lists_that_would_not_be_enforced_are_refused(open_store):
    store = open_store(authorizer=TenantAuthorizer())
    for lists in ({"groups": "grp-hr"}, {"denied_users": "bob"}):
        with refused("PERMISSIONS_INVALID", "AllOf"):
            store.add_documents([doc("a", tenant="acme", **lists)])


@pytest.mark.on("lite")
def test_lists_that_a_function_reads_undeclared_survive_an_edit_and_can_be_set(open_store):
    store = open_store(
        authorizer=FunctionAuthorizer(
            lambda subject, hits: [
                subject.id not in h.metadata.get("denied_users", []) for h in hits
            ]
        )
    )
    store.add_documents([doc("a", denied_users=["bob"])])
    store.add_documents(store.get_by_ids(["a"], subject=ALICE))
    assert store.count(subject=BOB) == 0
    store.set_permissions(ids="a", denied_users=["alice"])
    assert (store.count(subject=BOB), store.count(subject=ALICE)) == (1, 0)
