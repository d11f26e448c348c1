"""Changes by hand, and what each kind of later write does to them."""

import pytest

from ntk_core import (
    AllOf,
    Chunk,
    Embedder,
    FunctionAuthorizer,
    MetadataACLAuthorizer,
    Store,
    Subject,
    TenantAuthorizer,
)
from tests.support import embed, refused

pytestmark = pytest.mark.on("lite", "3.0.3")
PEOPLE = [Subject(name, name.upper(), {"tenant": "x"}) for name in "abc"]
DOCUMENT = {"where": {"source": "s"}}


def chunk(id="1", text="pay", groups="AB", source="s", **metadata):
    lists = {} if groups is None else {"allowed_groups": list(groups)}
    return Chunk(id, text, {"source": source, **lists, **metadata})


def readers(store, id="1"):
    """Their names, in one string. A search and a fetch must agree."""
    found = [p.id for p in PEOPLE if id in [h.id for h in store.find("pay", subject=p, k=50)]]
    assert found == [person.id for person in PEOPLE if store.get(id, subject=person)]
    return "".join(found)


@pytest.fixture
def plain(opener):
    return opener(Store, embed, default_permissions={"allowed_groups": "*"})


def run(store, script):
    """Each step is a verb and the names that it takes, or "=" and who must be able to read."""
    steps = {
        "add": lambda names: store.add([chunk(groups=names.upper() if names else None)]),
        "add-denying": lambda names: store.add([chunk(denied_users=list(names))]),
        "delete": lambda _: store.delete("1"),
        "set": lambda names: store.set_permissions("1", allowed_groups=list(names.upper())),
        "set-denied": lambda names: store.set_permissions("1", denied_users=list(names)),
        "grant": lambda names: store.grant("1", groups=list(names.upper())),
        "deny": lambda names: store.deny("1", users=list(names)),
        "undeny": lambda names: store.undeny("1", users=list(names)),
        "reset": lambda _: store.reset_permissions("1"),
    }
    steps["sync"] = lambda names: store.sync([chunk(groups=names.upper())], delete_missing=True)
    for number, step in enumerate(script.split(", ")):
        verb, _, names = step.partition(" ")
        if verb == "=":
            assert readers(store) == names, f"step {number} of {script}"
        else:
            steps[verb](names)


@pytest.mark.parametrize(
    "script",
    [
        # Ingest says nothing.
        "add ab, set bc, = bc, add, = bc, reset, = ab",
        "add, = abc, set a, delete, add, = a",
        "add ab, deny a, delete, add, = b",
        # It repeats itself.
        "add ab, set bc, add ab, = b, add ab, = b, reset, = ab",
        "add *, set c, add *, = c",
        "sync ab, set bc, sync ab, = b, sync ac, = c",
        "add ab, set *, = abc, add ab, = ab",
        "add ab, set b, set a, add ab, = a",
        "add abc, set ab, set a, delete, add abc, = a",
        # It says something new.
        "add ab, set b, add ac, = c, add ac, = c",
        "add ab, set b, add c, = c, add ab, = ab",
        "add ab, set b, add ac, add abc, = bc, add ab, = b",
        # Grants and denials stay until they are undone by hand.
        "add a, grant c, add b, = bc, set b, = b, add b, = b",
        "add a, grant b, grant c, set ac, = ac, add b, = c",
        "add ab, deny ab, add abc, = c, undeny a, = ac, deny a, = c, set-denied a, = bc",
        "add ab, deny a, grant a, = b, set-denied, = ab",
        "add-denying a, undeny a, = ab, add, = ab, add-denying a, = b",
        "add-denying a, set-denied b, = a, add-denying a, =",
        # What narrows outlives a delete, and what widens does not.
        "add a, grant c, delete, add a, = a",
        "add ab, set bc, delete, add, = b",
        "add-denying a, undeny a, delete, add, add-denying a, = b",
        "add ab, deny a, reset, delete, add ab, = ab",
    ],
)
def test_the_rules(plain, script):
    run(plain, script)


def test_each_verb_has_an_async_form_and_counts_its_chunks(plain, call):
    plain.add([chunk("1"), chunk("2", "more"), chunk("3", source="other")])
    for verb, names, expected in [
        ("grant", {"users": "c"}, "abc"),
        ("deny", {"groups": ["A", "B"]}, "c"),
        ("undeny", {"groups": "a"}, "ac"),
        ("reset_permissions", {}, "ab"),
    ]:
        assert call(plain, verb, **DOCUMENT, **names) == 2
        assert [readers(plain, id) for id in "123"] == [expected, expected, "ab"]


def test_what_is_in_force_is_shown_and_explained(plain):
    run(plain, "add ab, set bc, deny c")
    assert plain.get_permissions("1")["1"] == {"allowed_groups": ["B", "C"], "denied_users": ["c"]}
    run(plain, "add ab")
    assert plain.get_permissions("1")["1"]["and_also"]["allowed_groups"] == ["A", "B"]
    a, b, _ = (" ".join(plain.unrestricted().why(person, "1").reasons) for person in PEOPLE)
    assert "a change by hand decides (set allowed_groups on its document, deny" in a
    assert "decides" not in b
    assert "must pass both" in b


def test_a_reader_may_pass_two_sets_of_lists_by_different_names(plain):
    run(plain, "add ab")
    plain.set_permissions("1", allowed_users=["a", "c"], allowed_groups=[])
    run(plain, "add ab, = a")


def test_a_rerun_lets_nobody_in_after_changes_to_both_allow_lists(plain):
    run(plain, "add ab")
    plain.set_permissions("1", allowed_users=["a", "c"])
    run(plain, "delete, add ab, = ab, set, = a, add ab, = a")


TEXTS = ["the pay of the board this year", "leave for parents", "how to book a desk"]
EDITED = "the pay of the board next year"


def parts(texts, ids="123"):
    return [chunk(id, text) for id, text in zip(ids, texts, strict=False)]


def hidden_texts(store):
    everything = {hit.text for hit in store.unrestricted().scan()}
    return everything - {hit.text for hit in store.scan(subject=PEOPLE[0])}


def replace_at_once(store, new):
    store.replace_source("s", new)


def delete_first(store, new):
    store.delete(filter={"source": "s"})
    for one in new:
        store.add([one])


def add_first(store, new):
    old = {hit.id for hit in store.unrestricted().scan()}
    store.add(new)
    store.delete(old - {one.id for one in new})


def sync(store, new):
    store.sync(new, delete_missing=True)


@pytest.mark.parametrize("rewrite", [replace_at_once, delete_first, add_first, sync])
def test_a_change_to_one_chunk_follows_its_text_and_then_its_edits(plain, rewrite):
    plain.add(parts(TEXTS))
    plain.deny("1", users="a")
    plain.grant("2", users="c")
    rewrite(plain, parts(TEXTS, "456"))
    assert hidden_texts(plain) == {TEXTS[0]}
    rewrite(plain, parts([EDITED, *TEXTS[1:]], "789"))
    assert hidden_texts(plain) == {EDITED}
    rewrite(plain, parts(["wholly rewritten", *TEXTS[1:]], "pqr"))
    assert hidden_texts(plain) == {"wholly rewritten"}
    rewrite(plain, parts(["wholly rewritten", *TEXTS[1:], "a new part"], "wxyz"))
    # Where old chunks go last, the store cannot know when an edit is over, and stays in doubt.
    assert hidden_texts(plain) - {"wholly rewritten"} == (
        {"a new part"} if rewrite is add_first else set()
    )
    assert plain.count(subject=PEOPLE[2]) == (rewrite is not delete_first)
    assert "may have replaced" in " ".join(plain.unrestricted().why(PEOPLE[0], "w").reasons)
    plain.reset_permissions(**DOCUMENT)
    rewrite(plain, parts(TEXTS))
    assert hidden_texts(plain) == set()


def test_an_edit_that_nothing_cleans_up_after_is_narrowed_too(plain):
    plain.add(parts(TEXTS))
    plain.deny("1", users="a")
    plain.add(parts([EDITED, "leave for new parents"], "45"))
    assert hidden_texts(plain) == {TEXTS[0], EDITED}


def test_ids_that_count_positions_may_shift(plain):
    plain.add(parts(TEXTS[:2]))
    plain.deny("1", users="a")
    plain.replace_source("s", parts(["a preface", *TEXTS[:2]]))
    plain.replace_source("s", parts(["a preface", EDITED, TEXTS[1]]))
    assert hidden_texts(plain) == {"a preface", EDITED}


def test_a_paragraph_that_shifts_keeps_its_own_permissions(plain):
    plain.add([chunk("1", "salaries", "B"), chunk("2", "lunch", "*")])
    plain.grant("2", users="a")
    with refused("MISSING_PERMISSIONS", "not all have the same"):
        plain.replace_source("s", [chunk("3", "lunch", None), chunk("1", "salaries!", None)])
    plain.replace_source("s", [chunk("1", "lunch", None), chunk("2", "salaries", None)])
    assert [readers(plain, id) for id in "12"] == ["abc", "b"]
    plain.replace_source("s", [chunk("1", "lunch", "B"), chunk("2", "salaries", "B")])
    assert [readers(plain, id) for id in "12"] == ["ab", "b"]


def test_a_reset_does_not_reach_a_chunk_that_has_left_the_document(plain):
    plain.add(parts(TEXTS))
    plain.deny("1", users="a")
    plain.add([chunk("1", TEXTS[0], source=None)])
    plain.reset_permissions(**DOCUMENT)
    assert readers(plain) == "b"


def test_a_change_to_one_twin_is_not_meant_for_the_other(plain):
    plain.add(parts(["pay", "pay"]))
    plain.grant("1", users="c")
    plain.deny("1", users="a")
    assert [readers(plain, id) for id in "12"] == ["bc", "ab"]
    plain.replace_source("s", parts(["pay", "pay"], "34"))
    assert [readers(plain, id) for id in "34"] == ["b", "b"]


def test_resetting_one_chunk_leaves_the_rest_of_its_document(plain):
    plain.add(parts(TEXTS))
    plain.deny(**DOCUMENT, users="a")
    plain.reset_permissions("1")
    plain.undeny("2", users="a")
    assert hidden_texts(plain) == {TEXTS[2]}


def test_a_chunk_that_changes_its_source_takes_along_only_what_narrows(plain):
    run(plain, "add ab, deny a, grant c")
    plain.add([chunk(source="other")])
    assert readers(plain) == "b"


def test_an_owner_who_rewrites_a_shared_upload_makes_it_private(plain):
    view = plain.for_subject(PEOPLE[0])
    view.add([chunk(groups=None)])
    run(plain, "= a, grant b, = ab")
    view.add([chunk(text="pay again", groups=None)])
    assert readers(plain) == "a"


def test_a_move_to_another_tenant_is_not_undone_by_ingest(opener):
    store = opener(Store, embed, authorizer=AllOf(TenantAuthorizer(), MetadataACLAuthorizer()))
    store.add([chunk(tenant="x"), chunk("2", tenant="y")])
    store.deny("2", users="a")
    assert readers(store) == "ab"
    with refused("FORBIDDEN", "another tenant"):
        store.add([chunk(tenant="y")])
    store.set_permissions("1", tenant="y")
    run(store, "=")
    store.add([chunk(tenant="x")])
    assert readers(store) == ""
    store.delete("1")
    store.add([chunk(tenant="x")])
    assert readers(store) == ""
    assert not store.get("1", subject=Subject("b", "B", {"tenant": "y"}))


def test_a_key_of_the_users_own_follows_suit(opener):
    def check(subject, hits):
        return [subject.id <= hit.metadata["up_to"] for hit in hits]

    store = opener(Store, embed, authorizer=FunctionAuthorizer(check, keys="up_to"))
    for ingested, by_hand, expected in [("b", "a", "a"), ("b", None, "a"), ("c", None, "abc")]:
        store.add([chunk(groups=None, up_to=ingested)])
        if by_hand:
            store.set_permissions("1", up_to=by_hand)
        assert readers(store) == expected
    with refused("PERMISSIONS_INVALID", "let nobody in"):
        store.grant("1", users="c")


def test_a_default_denial_cannot_be_lifted(opener):
    store = opener(Store, embed, default_permissions={"allowed_groups": "*", "denied_users": "a"})
    run(store, "add ab, = b, set-denied, = b")
    store.for_subject(PEOPLE[1]).add([chunk("upload", groups=None)])
    store.grant("upload", groups="*")
    assert readers(store, "upload") == "bc"
    with refused("PERMISSIONS_INVALID", "always stand"):
        store.undeny("1", users="A")
    with refused("MISSING_PERMISSIONS", "users= or groups="):
        store.deny("1")


def test_chunks_with_mixed_lists_are_not_replaced_by_a_guess(plain):
    plain.add([chunk("1", "one", "AB"), chunk("2", "two", "BC")])
    with refused("MISSING_PERMISSIONS", "not all have the same"):
        plain.replace_source("s", [chunk("3", "pay", None)])
    plain.deny(**DOCUMENT, users="d")
    plain.replace_source("s", [chunk("3", "pay", None)])
    assert readers(plain, "3") == "b"


def test_an_empty_list_beside_the_same_names_does_not_make_them_mixed(plain):
    plain.add([chunk("1", "one", "AB"), chunk("2", "two", "BA", denied_users=[])])
    plain.replace_source("s", [chunk("3", "pay", None)])
    assert readers(plain, "3") == "ab"


@pytest.mark.parametrize("meanwhile", ["an upload", "a narrower write", "a revocation"])
def test_all_is_decided_again_after_embedding(opener, plain, meanwhile):
    def slow(texts):
        if meanwhile == "an upload":
            plain.for_subject(PEOPLE[0]).add([chunk(groups=None)])
        else:
            run(plain, "add a" if meanwhile == "a narrower write" else "add *, set a")
        return list(map(embed, texts))

    store = opener(Store, Embedder(embed, slow), default_permissions={"allowed_groups": "*"})
    if meanwhile == "an upload":
        with refused("MISSING_PERMISSIONS", "private upload"):
            run(store, "add")
    else:
        run(store, "add")
    assert readers(store) == "a"
