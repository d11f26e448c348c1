from datetime import datetime, timezone

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from ntk_core import InputError
from tests.support import ALICE, BOB, BOBS, PUBLIC, doc, refused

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


def test_every_change_of_who_can_read_is_an_event_with_its_actor(open_store):
    events, start = [], datetime.now(timezone.utc)
    store = open_store(audit=events.append, actor="nightly")
    store.add_documents([doc("a", source="a.md"), doc("b", source="b.md")])
    store.add_documents([doc("a", "pay, edited", source="a.md")])  # which changes no access
    store.add_documents([doc("a", groups="grp-hr", source="a.md")], actor="ann")
    store.update_metadata("a", status="official")
    store.deny("b", users="bob", actor="ops")
    store.set_folder("hr", allowed_groups="grp-hr", actor="ops")
    store.sync([doc("a", groups="grp-eng", source="a.md")], delete_missing=True)
    store.delete("unknown")
    store.delete("a", actor="ops")
    assert [(e.kind, e.actor, sorted(e.ids), e.folders) for e in events] == [
        ("add", "nightly", ["a", "b"], ()),
        ("add", "ann", ["a"], ()),
        ("deny", "ops", ["b"], ()),
        ("set_folder", "ops", [], ("hr",)),
        ("sync", "nightly", ["a", "b"], ()),
        ("delete", "ops", ["a"], ()),
    ]
    assert all(start <= event.time <= datetime.now(timezone.utc) for event in events)
    assert {(event.before, event.after) for event in events} == {(None, None)}


def test_the_permissions_before_and_after_are_there_on_request(open_store):
    events, hr = [], {"allowed_groups": ["grp-hr"]}
    store = open_store(audit=events.append, audit_permissions=True)
    store.add_documents([doc("a", source="a.md")])
    store.sync([doc("a", "pay, edited", "grp-hr", source="a.md")], delete_missing=True)
    store.deny("a", users="bob")
    store.set_folder("hr", **hr)
    store.delete_folder("hr")
    store.clear()
    denied = {**hr, "denied_users": ["bob"]}
    assert [(event.before, event.after) for event in events] == [
        ({"a": None}, {"a": PUBLIC}),
        ({"a": PUBLIC}, {"a": hr}),
        ({"a": hr}, {"a": denied}),
        ({"folder:hr": None}, {"folder:hr": hr}),
        ({"folder:hr": hr}, {"folder:hr": None}),
        ({"a": denied}, {"a": None}),
    ]
    assert "grp-" not in repr(events)


def test_a_refused_read_is_one_event(store, open_store):
    events = []
    audited = open_store(audit=events.append)
    view, as_alice = audited.for_subject(BOB), {"configurable": {"subject": ALICE}}
    for read in (
        lambda: audited.find("pay"),
        lambda: audited.scan(),
        lambda: view.get("old", subject=ALICE),
        lambda: view.count({"allowed_groups": "grp-hr"}),
        lambda: view.why(BOB, "hr"),
        lambda: audited.as_retriever().invoke("pay"),
        lambda: audited.as_retriever().invoke("pay", as_alice, subject=BOB),
    ):
        with pytest.raises(InputError):
            read()
    assert [(event.kind, event.subject_id, event.refused) for event in events] == [
        ("search", None, "MISSING_SUBJECT"),
        ("scan", None, "MISSING_SUBJECT"),
        ("get", "bob", "SUBJECT_CONFLICT"),
        ("count", "bob", "FILTER_INVALID"),
        ("why", "bob", "FORBIDDEN"),
        ("search", None, "MISSING_SUBJECT"),
        ("search", None, "SUBJECT_CONFLICT"),
    ]


@pytest.fixture
def tracing(monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr("opentelemetry.trace.get_tracer", provider.get_tracer)
    return provider, exporter


def test_a_write_that_is_refused_is_a_failed_span_and_no_event(store, open_store, tracing):
    events, (_, exporter) = [], tracing
    audited = open_store(audit=events.append)
    audited.deny("gone", users="bob", missing_ok=True)
    with refused("NOT_FOUND"):
        audited.deny("gone", users="bob")
    spans = [span for span in exporter.get_finished_spans() if span.name == "ntk.deny"]
    assert [span.status.description for span in spans] == [None, "NOT_FOUND"]
    assert [(event.kind, event.ids) for event in events] == [("deny", ())]


def test_searches_and_writes_are_spans_with_no_text_query_or_group(store, tracing, call):
    provider, exporter = tracing
    with provider.get_tracer("app").start_as_current_span("request"):
        call(store, "find", "pay", subject=BOB, mode="hybrid")
        call(store, "deny", "old", groups="grp-eng")
        with refused("MISSING_SUBJECT"):
            store.find("pay")
    spans = exporter.get_finished_spans()
    names = {span.context.span_id: span.name for span in spans}
    assert [(names[span.parent.span_id], span.name) for span in spans[:-1]] == [
        *(("ntk.hybrid", f"ntk.{s}") for s in ("parse", "bind", "plan", "search", "rerank")),
        ("request", "ntk.hybrid"),
        ("ntk.deny", "ntk.write"),
        ("request", "ntk.deny"),
        ("request", "ntk.search"),
    ]
    assert spans[-2].status.description == "MISSING_SUBJECT"
    assert not any(word in span.to_json() for span in spans for word in ("pay", "grp-", "bob"))


def test_a_folders_event_has_what_it_replaced(open_store):
    events = []
    store = open_store(audit=events.append, audit_permissions=True)
    for group in ("old", "new"):
        store.set_folder("f", allowed_groups=group)
    assert events[-1].before == {"folder:f": {"allowed_groups": ["old"]}}
