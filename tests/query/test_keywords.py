"""Keyword search finds what people type, and hidden chunks have no say in it."""

import pytest

from ntk_core import FunctionAuthorizer, Subject, TenantAuthorizer, copy_collection
from tests.support import ALICE, BOB, MODES, doc, ids, refused

pytestmark = pytest.mark.on("lite", "3.0.3")

PAGES = {
    "zx41": "Replace the seal of the ZX-41 pump once a year, with the motor stopped.",
    "zx14": "ZX-14 pump: the ZX-14 has 41 bolts. Check the ZX-14 at 41 psi.",
    "reset": "The client logs ERR_CONN_RESET if the peer goes away in the middle of a call.",
    "refused": "ERR_CONN_REFUSED: reset the conn. ERR_CONN_REFUSED again? Reset it again.",
    "v123": "What is new in v1.2.3 of the billing service, and how to upgrade to it.",
    "v132": "v1.3.2 fixes 2 bugs and 3 typos.",
    "signoff": "Each release needs a signoff.",
    "camel": "Call loadInvoiceTotals before closing the books.",
    "cpp": "Our style guide for C++ covers headers, naming and error handling.",
    "csharp": "Our style guide for C# covers projects, naming and async code.",
    "vitamin": "Vitamin C.",
    "it": "The IT policy covers laptops, phones and passwords.",
    "travel": "Travel policy: it is a policy.",
    "soft": "Our re\u00adim\u00adburse\u00adment rules.",
    "arabic": "الرَّاتِبُ الشهري",
    "hebrew": "מַשְׂכֹּרֶת חודשית",
    "greek": "ο μισθός",
    "russian": "ещё раз",
}
FIRST_HITS = {
    "ZX-41": "zx41",
    "ZX41": "zx41",
    "zx 41 seal": "zx41",
    "ERR_CONN_RESET": "reset",
    "v1.2.3": "v123",
    "sign-off": "signoff",
    "sign off": "signoff",
    "invoice": "camel",
    "C++": "cpp",
    "C#": "csharp",
    "IT policy": "it",
    "reimbursement": "soft",
    "الراتب": "arabic",
    "משכרת": "hebrew",
    "ΜΙΣΘΟΣ": "greek",
    "еще": "russian",
}


def first_hits(store, queries):
    found = {query: ids(store.find(query, subject=BOB, mode="keyword")) for query in queries}
    return {query: hits[0] if hits else None for query, hits in found.items()}


def test_the_page_that_was_meant_comes_first(open_store):
    store = open_store()
    store.add_documents([doc(id, text) for id, text in PAGES.items()])
    assert first_hits(store, FIRST_HITS) == FIRST_HITS


def test_turkish_has_two_kinds_of_i(open_store):
    store = open_store(analyzer="turkish")
    store.add_documents([doc("leave", "İZİN"), doc("heat", "ISITMA")])
    assert first_hits(store, ["izin", "ısıtma"]) == {"izin": "leave", "ısıtma": "heat"}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("hidden_word", ["zephyr", "budget"])
def test_words_in_hidden_chunks_change_no_score(open_store, mode, hidden_word):
    def seen():
        found = store.find("zephyr budget", subject=BOB, mode=mode)
        return [(hit.id, hit.score) for hit in found], found.relevance

    store = open_store()
    store.add_documents([doc("a", "zephyr plan"), doc("b", "budget plan"), doc("c", "other plan")])
    before = seen()
    store.add_documents([doc(f"h{i}", f"{hidden_word} {i}", "grp-hr") for i in range(20)])
    store.find("zephyr budget", subject=ALICE, mode=mode)
    assert seen() == before


@pytest.mark.parametrize("how", ["by hand", "by folder", "by a service"])
def test_nor_do_those_of_chunks_that_have_just_been_hidden(open_store, how):
    withdrawn = set()
    service = FunctionAuthorizer(lambda subject, hits: [h.id not in withdrawn for h in hits])
    store = open_store(authorizer=service if how == "by a service" else None)
    store.add_documents([doc("a", "zephyr plan"), doc("b", "budget plan")])

    def scores():
        found = store.find("zephyr budget", subject=BOB, mode="keyword", k=30)
        return {hit.id: hit.score for hit in found}

    before, others = scores(), [f"h{i}" for i in range(20)]
    store.set_folder("plans", allowed_groups="*")
    store.add_documents([doc(id, f"zephyr {id}", [], inherits_access="plans") for id in others])
    assert scores()["a"] < scores()["b"]
    if how == "by hand":
        store.deny(others, users="bob")
    elif how == "by folder":
        store.set_folder("plans", allowed_groups="grp-hr")
    else:
        withdrawn.update(others)
    assert scores() == before


@pytest.mark.on("lite", "2.6", "3.0.3")
def test_a_batch_judges_its_shared_sample_as_a_lone_search_does(open_store, call):
    def scores(store):
        return [(hit.id, hit.score) for hit in store.find("zephyr", subject=ann, mode="keyword")]

    ann, ben = (Subject(name, attributes={"tenant": "acme"}) for name in ("ann", "ben"))
    store, fresh = (open_store(authorizer=TenantAuthorizer()) for _ in range(2))
    store.add_texts(["zephyr plan", "budget plan"], [{"tenant": "acme"}] * 2)
    store.for_subject(ann).add_texts(["my zephyr"])
    store.for_subject(ben).add_texts(["his zephyr", "her zephyr", "their zephyr"])
    call(store.as_retriever(subject=ann, mode="keyword"), "batch", ["plan", "budget"])
    assert scores(store) == scores(fresh)


def test_the_sample_of_a_large_share_does_not_depend_on_what_is_hidden(open_store):
    def scores():
        return [(h.id, h.score) for h in store.find("w3 w5 w7", subject=BOB, mode="keyword", k=20)]

    store = open_store()
    store.add_documents([doc(f"a{i}", f"w{i % 7} w{i % 11} x{i}") for i in range(400)])
    before = scores()
    store.add_documents([doc(f"h{i}", f"w3 y{i}", "grp-hr") for i in range(400)])
    store.add_documents([doc(f"d{i}", f"w5 z{i}", denied_users="bob") for i in range(100)])
    assert scores() == before


def test_searchable_metadata_is_found_weighed_and_remembered(open_store):
    store = open_store(searchable={"title": 3, "file.name": 1})
    store.add_documents([
        doc("body", "The zephyr is mentioned here."),
        doc("title", "Nothing of the sort here.", title="Zephyr"),
        doc("file", "Nor here.", file={"name": "Q3_budget-final.xlsx"}),
    ])  # fmt: skip
    view = open_store().for_subject(BOB)
    assert ids(view.find("zephyr", mode="keyword")) == ["title", "body"]
    assert ids(view.find("budget", mode="keyword")) == ["file"]

    store.update_metadata("title", title="Mistral")
    assert ids(view.find("zephyr", mode="keyword")) == ["body"]
    assert ids(view.find("mistral sort", mode="keyword")) == ["title"]
    with refused("CONFIG_MISMATCH", "searchable"):
        open_store(searchable="author")


@pytest.mark.parametrize("key", ["allowed_groups", "inherits_access", "authorized_identities"])
def test_permissions_cannot_be_searchable(open_store, key):
    with refused("OPTION_INVALID", "holds permissions"):
        open_store(searchable=[key])


def test_a_copy_may_search_more(open_store, uris, engine, name):
    open_store().add_documents([doc("a", "Nothing here.", title="Zephyr")])
    uri, other = uris[engine], f"{name}_copy"
    copy_collection(
        uri, uri, collection_name=name, target_collection_name=other, searchable="title"
    )
    copy = open_store(collection_name=other)
    assert ids(copy.find("zephyr", subject=Subject("bob"), mode="keyword")) == ["a"]
    copy.drop()


@pytest.mark.on("lite")
def test_lite_and_a_server_rank_alike(open_store, doubles, name):
    stores = open_store(), open_store(uri=doubles["2.6"].uri)
    for store in stores:
        store.add_documents([doc(id, text) for id, text in PAGES.items()])
    for query in ("ZX-41 pump policy", "style guide for naming", "reset the 3 laptops"):
        here, there = (store.find(query, subject=BOB, mode="keyword", k=9) for store in stores)
        assert ids(here) == ids(there)
        assert [hit.score for hit in here] == pytest.approx([hit.score for hit in there], rel=1e-5)
    stores[1].drop()


def test_content_is_the_text_in_a_filter(store):
    search = {"subject": BOB, "filter": {"content": {"$contains": "scale"}}}
    assert set(ids(store.find("pay", **search))) == {"old", "new"}
    assert store.count(**search) == 2
