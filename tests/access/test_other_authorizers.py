"""Under an authorizer of the user's own, a change of permissions is enforced or refused."""

import pytest

from ntk_core import AllOf, FunctionAuthorizer, OPAAuthorizer, Subject, TenantAuthorizer
from tests.scripted_http import scripted
from tests.support import ALICE, BOB, ENGINE_MODES, ids, refused

pytestmark = pytest.mark.on("lite", "3.0.3")
DENIALS = [
    lambda store: store.set_permissions("a", denied_users="bob"),
    lambda store: store.set_permissions("a", denied_groups="GRP-ENG"),
    lambda store: store.deny("a", users="bob"),
    lambda store: store.add_texts(["pay"], [{"level": 1, "denied_users": "bob"}], ids=["a"]),
]


def up_to(level):
    def check(subject, hits):
        return [hit.metadata["level"] <= level for hit in hits]

    return FunctionAuthorizer(check, keys="level")


@pytest.mark.parametrize("deny", DENIALS)
def test_a_denial_holds_under_a_function_that_reads_other_keys(open_store, deny):
    store = open_store(authorizer=up_to(1))
    store.add_texts(["pay"], [{"level": 1}], ids=["a"])
    deny(store)
    for _ in range(2):
        assert [store.find("pay", subject=BOB, mode=mode) for mode in ENGINE_MODES] == [[]] * len(
            ENGINE_MODES
        )
        assert ids(store.find("pay", subject=ALICE)) == ["a"]
        store.add_texts(["pay again"], [{"level": 1}], ids=["a"])


@pytest.mark.on("lite")
@pytest.mark.parametrize("deny", DENIALS)
def test_and_under_a_policy_server_that_allows_everyone(open_store, deny):
    with scripted(*[(200, {"result": ["a"]})] * 2) as (url, _):
        store = open_store(authorizer=OPAAuthorizer(url, keys="level"))
        store.add_texts(["pay"], [{"level": 1}], ids=["a"])
        deny(store)
        assert (store.count(subject=BOB), store.count(subject=ALICE)) == (0, 1)


def test_so_does_an_allow_list_though_it_cannot_overrule_the_function(open_store):
    store = open_store(authorizer=up_to(1))
    store.add_texts(["pay"] * 2, [{"level": 1}, {"level": 2}], ids=["a", "b"])
    store.set_permissions(["a", "b"], allowed_groups="grp-hr")
    assert (ids(store.scan(subject=BOB)), ids(store.scan(subject=ALICE))) == ([], ["a"])
    with refused("PERMISSIONS_INVALID", "nobody in"):
        store.grant("b", users="bob")


def test_a_denial_under_tenants_alone_is_refused(open_store):
    store = open_store(authorizer=TenantAuthorizer())
    store.add_texts(["pay"], [{"tenant": "acme"}], ids=["a"])
    for deny in DENIALS[:3]:
        with refused("PERMISSIONS_INVALID"):
            deny(store)


@pytest.mark.parametrize("wrap", [lambda one: one, AllOf], ids=["alone", "in AllOf"])
def test_older_views_stop_when_the_rule_gets_stricter(open_store, wrap, call):
    store = open_store(authorizer=wrap(up_to(2)))
    store.add_texts(["pay"] * 2, [{"level": 1}, {"level": 2}], ids=["a", "b"])
    view, other = store.for_subject(BOB), open_store(authorizer=wrap(up_to(2)))
    retriever, unread = store.as_retriever(subject=BOB), store.scan(subject=BOB)
    call(store, "change_authorizer", wrap(up_to(1)))
    for read in (
        lambda: call(view, "find", "pay"),
        lambda: call(view, "get_by_ids", ["b"]),
        lambda: call(other, "count", subject=Subject("kim")),
        lambda: call(retriever, "invoke", "pay"),
        lambda: list(unread),
    ):
        with refused("CONFIG_MISMATCH", "Make it again"):
            read()
    assert ids(store.for_subject(BOB).scan()) == ["a"]
