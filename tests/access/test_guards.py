"""The edges of authorizers, subjects and the gate, and what `why` says at each."""

import asyncio
import threading
import time

import numpy as np
import pytest

from ntk_core import (
    AllOf,
    AnyOf,
    Authorizer,
    Chunk,
    FunctionAuthorizer,
    In,
    MetadataACLAuthorizer,
    Store,
    Subject,
    TenantAuthorizer,
    _limits,
)
from tests.support import ALICE, BOB, PUBLIC, embed, ids, refused

pytestmark = pytest.mark.on("lite")
LISTS = MetadataACLAuthorizer()


def everyone(subject, hits):
    return [True] * len(hits)


@pytest.mark.parametrize(
    "make",
    [
        lambda: FunctionAuthorizer(True),
        lambda: FunctionAuthorizer(everyone, In("level", 1)),
        lambda: FunctionAuthorizer(everyone, keys=""),
        lambda: FunctionAuthorizer(everyone, keys=[1]),
    ],
)
def test_an_authorizer_needs_functions_and_names(make):
    with refused("OPTION_INVALID"):
        make()


def test_a_subclass_may_name_its_one_key_as_a_string():
    class Levels(Authorizer):
        keys = "level"

    assert AllOf(Levels()).keys == ("level",)


@pytest.mark.parametrize("answer", [{True}, {True: False}])
def test_verdicts_without_an_order_grant_nothing(answer):
    with refused("AUTHORIZER_FAILED", "one bool per hit"):
        AllOf(FunctionAuthorizer(lambda *_: answer)).check(BOB, [None])


def test_verdicts_may_mix_numpys_bools_with_pythons():
    mixed = FunctionAuthorizer(lambda *_: [np.True_, False])
    assert AllOf(mixed).check(BOB, [None, None]) == [True, False]


def test_a_subclass_of_a_combination_is_asked_itself(opener):
    class NotBob(AnyOf):
        def check(self, subject, hits):
            return [yes and subject != BOB for yes in super().check(subject, hits)]

    store = opener(Store, embed, authorizer=NotBob(LISTS))
    store.add([Chunk("1", "pay", PUBLIC)])
    assert (store.count(subject=ALICE), store.count(subject=BOB)) == (1, 0)


def test_in_a_combination_an_async_check_runs_on_the_callers_loop_and_a_blocking_one_off_it(opener):
    threads = {}

    async def waiting(subject, hits):
        threads["async"] = threading.current_thread()
        return everyone(subject, hits)

    def blocking(subject, hits):
        threads["blocking"] = threading.current_thread()
        return everyone(subject, hits)

    def filter_for(subject):
        threads["filter"] = threading.current_thread()

    parts = FunctionAuthorizer(waiting), FunctionAuthorizer(blocking, filter_for)
    store = opener(Store, embed, authorizer=AllOf(*parts))
    store.add([Chunk("1", "pay")])
    assert ids(asyncio.run(store.afind("pay", subject=BOB))) == ["1"]
    assert [name for name, one in threads.items() if one is threading.current_thread()] == ["async"]


def test_an_event_counts_the_hits_that_the_check_refused(opener):
    events, by_text = [], FunctionAuthorizer(lambda _, hits: [hit.text == "pay" for hit in hits])
    store = opener(Store, embed, authorizer=by_text, audit=events.append)
    store.add([Chunk("1", "pay"), Chunk("2", "secret"), Chunk("3", "secret")])
    assert (ids(store.get(["1", "2", "3"], subject=BOB)), events[-1].dropped) == (["1"], 2)
    assert store.count(subject=BOB) == 1


def test_a_filter_of_the_users_own_does_not_hide_what_a_folder_lets_in(opener):
    by_name = FunctionAuthorizer(
        LISTS.check, lambda subject: In("allowed_users", subject.id), keys="allowed_users"
    )
    store = opener(Store, embed, authorizer=by_name)
    store.set_folder("f", allowed_users="bob")
    store.add([Chunk("1", "pay", {"inherits_access": "f", "allowed_users": []})])
    assert ids(store.find("pay", subject=BOB)) == ["1"]


def test_a_subject_is_not_told_who_owns_a_shared_upload(opener):
    store = opener(Store, embed)
    store.add([Chunk("1", "pay")], subject=ALICE)
    store.grant("1", users="bob")
    [hit] = store.get("1", subject=BOB)
    assert (hit.metadata, hit.owner) == ({}, None)


def test_a_key_that_only_looks_like_permissions_is_ordinary_without_permissions_from(opener):
    store = opener(Store, embed)
    for readers, fate in [("many", "added"), ("few", "updated")]:
        chunk = Chunk("1", "pay", {**PUBLIC, "source": "s", "readers": readers})
        assert getattr(store.sync([chunk], delete_missing=True), fate) == ["s"]
    [hit] = store.find("pay", subject=BOB, filter={"readers": "few"})
    assert hit.metadata == {"source": "s", "readers": "few"}


def test_editing_what_a_read_returned_changes_nobodys_access(opener):
    store = opener(Store, embed)
    store.add([Chunk("1", "pay", PUBLIC)])
    store.set_permissions("1", requires_access="locked")
    store.unrestricted().get("1")[0].metadata["requires_access"].clear()
    assert not store.unrestricted().why(BOB, "1")


def test_groups_past_the_limit_are_refused_and_not_cut_off():
    with refused("LIMIT_EXCEEDED"):
        Subject("bob", map(str, range(_limits.GROUPS + 1)))


def test_a_group_that_is_a_json_object_is_refused():
    with refused("OPTION_INVALID", "JSON"):
        Subject("bob", ['{"name": "hr"}'])


def test_a_verified_address_is_just_an_alias_even_with_a_comma():
    address = '"doe,jane"@example.com'
    claims = {"sub": "jane", "email": address, "email_verified": True}
    assert Subject.from_claims(claims) == Subject("jane", aliases=[address])


def reasons(store, subject, id="1"):
    return "; ".join(store.unrestricted().why(subject, id).reasons)


def test_why_says_whose_upload_it_is_and_which_change_decides(opener):
    store = opener(Store, embed)
    store.add([Chunk("1", "pay")], subject=BOB)
    assert reasons(store, BOB) == "the subject uploaded it"
    assert reasons(store, ALICE) == "another subject uploaded it"
    store.grant("1", users="alice")
    assert "grant allowed_users on this chunk" in reasons(store, ALICE)


def test_why_gives_each_authorizers_word(opener):
    only_a = FunctionAuthorizer(lambda subject, hits: [subject.id == "a"] * len(hits))
    store = opener(Store, embed, authorizer=AllOf(TenantAuthorizer(), only_a))
    store.add([Chunk("1", "pay", {"tenant": "a"})])
    assert [reasons(store, Subject(name, attributes={"tenant": name})) for name in "ab"] == [
        "tenant is the subject's; FunctionAuthorizer allows it",
        "tenant is not the subject's; FunctionAuthorizer refuses it",
    ]


def test_why_names_the_obstacle_and_an_expired_folder_follows_the_clock(opener, monkeypatch):
    store, end = opener(Store, embed), int(time.time()) + 1000
    store.set_folders(
        {
            "open": PUBLIC,
            "ending": {**PUBLIC, "readable_until": end},
            "denying": {**PUBLIC, "denied_users": "bob"},
            "shut": {"allowed_groups": []},
            "both": {**PUBLIC, "requires_access": ["shut", "denying"]},
            "below": {"inherits_access": "denying", "requires_access": "open", "readable_until": 1},
        }
    )
    cases = [
        ({**PUBLIC, "readable_until": 1}, "its readable_until has passed"),
        ({**PUBLIC, "requires_access": "both"}, "it requires 'both' > 'shut', whose allow lists"),
        ({"inherits_access": "below"}, "it inherits from 'below' > 'denying', whose deny list"),
        ({"inherits_access": "ending"}, "it inherits from 'ending', whose readable_until"),
    ]
    store.add([Chunk(str(id), "pay", metadata) for id, (metadata, _) in enumerate(cases)])
    monkeypatch.setattr(time, "time", lambda: end)
    for id, (_, reason) in enumerate(cases):
        assert reason in reasons(store, BOB, str(id))
    monkeypatch.setattr(time, "time", lambda: end - 1)
    assert store.unrestricted().why(BOB, "3")


@pytest.mark.parametrize(
    "given",
    [MetadataACLAuthorizer, "acl", lambda subject, hits: []],
    ids=["class", "text", "function"],
)
def test_an_authorizer_is_an_object_that_can_check(opener, given):
    with refused("OPTION_INVALID", "check method"):
        opener(Store, embed, authorizer=given)
