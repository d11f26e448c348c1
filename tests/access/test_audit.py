import pytest

from tests.support import ALICE, BOB, BOBS, refused

pytestmark = pytest.mark.on("lite")


def test_each_read_and_each_change_is_one_event_without_text(store, open_store, call):
    events = []
    audited = open_store(audit=events.append)
    view = audited.for_subject(BOB)
    call(view, "similarity_search", "pay scale", mode="hybrid")
    call(view, "get_by_ids", ["new", "hr"])
    call(view, "count")
    list(view.scan())
    call(audited, "set_permissions", ids="hr", allowed_groups=["grp-board"])

    assert [(e.kind, e.subject_id, set(e.ids), e.dropped) for e in events] == [
        ("hybrid", "bob", BOBS, 0),
        ("get", "bob", {"new"}, 1),
        ("count", "bob", set(), 0),
        ("scan", "bob", BOBS, 0),
        ("set_permissions", None, {"hr"}, 0),
    ]
    assert {"bind", "search"} <= events[0].seconds.keys()
    assert not any(word in repr(events) for word in ("pay", "grp-"))


def test_a_hook_may_be_async(store, open_store, call):
    events = []

    async def hook(event):
        events.append(event.kind)

    for audit in (hook, lambda event: hook(event)):
        call(open_store(audit=audit), "find", "pay", subject=BOB)
    assert events == ["vector"] * 2


def test_a_read_that_cannot_be_recorded_returns_nothing(store, open_store):
    view = open_store(audit=lambda event: 1 / 0).for_subject(BOB)
    for read in (lambda: view.find("pay"), lambda: next(view.scan())):
        with refused("AUDIT_FAILED"):
            read()


def test_an_administrator_can_ask_why_and_compare(store):
    store.set_permissions(ids="new", denied_groups="grp-eng")
    admin = store.unrestricted()
    assert admin.why(BOB, "eng").matches == {"allowed_groups": ["grp-eng"]}
    assert admin.why(BOB, "hr").reasons == ("no allow list includes the subject",)
    denied = admin.why(BOB, "new")
    assert not denied
    assert "denied_groups includes the subject" in denied.reasons
    assert "grp-" not in repr(denied)
    sides = admin.compare("pay", [ALICE, BOB], k=9)
    assert {id: len(hits) for id, hits in sides.items()} == {"alice": 3, "bob": 2}
    for lesser in (store, store.for_subject(BOB)):
        with refused("FORBIDDEN"):
            lesser.why(BOB, "hr")
        with refused("FORBIDDEN"):
            lesser.compare("pay", [ALICE])
