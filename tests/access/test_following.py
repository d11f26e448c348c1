"""What one write does to the changes by hand: which pass on, which stop widening, which end."""

from dataclasses import replace

import pytest

from ntk_core._access.follow import Write, follow, inherited, narrows
from ntk_core._data.changes import Changes, Edits
from ntk_core._data.rows import NARROWED
from tests.rows import LATER, POLICY, THEN, change, groups, row

X, Y, Z = row("1", "x"), row("2", "y"), row("3", "z")


def new(id, text, source="s", **more):
    return row(id, text, source, written=LATER, **more)


def after(changes, before, written=(), removed=(), whole="s", **kind):
    """The changes once the write is done. Other documents in the same write must not matter."""
    write = Write(before, frozenset(whole), written, removed, **kind)
    result = applied(write, changes)
    if write.is_by_document or not write.is_replacement:
        crowded = applied(*among_others(write, changes))
        assert {one.id: one for one in crowded if one.order != 1 and one.verb != "texts"} == {
            one.id: one for one in result if one.verb != "texts"
        }
    return result


def applied(write, changes):
    result = Changes(changes)
    edits = follow(write, result, POLICY)
    result.update(edits.saved, edits.dropped)
    return result


def among_others(write, changes):
    """With documents ahead of it that each leave one stage or another with nothing to do."""
    kept, partial, gone, loose = (
        row("k", "k", "K"),
        row("p", "p", "P"),
        row("g", "g", "G"),
        row("l", "l", ""),
    )
    interim = row("i", "i", "I", interim=NARROWED)
    others = [
        change(verb, on, order=1)
        for verb, on in [
            ("deny", "K"),
            ("grant", kept),
            ("deny", "P"),
            ("grant", "G"),
            ("deny", loose),
            ("set", "I"),
        ]
    ]
    write = replace(
        write,
        before=[kept, partial, gone, loose, interim, *write.before],
        whole=write.whole | {"K", "G", "I"},
        written=[kept, *write.written] if write.written else (),
        removed=[partial, gone, *write.removed],
    )
    return write, [*others, *changes]


def covered(changes, rows):
    return "".join(one.id for one in rows if changes.on(one))


def now(changes, one):
    return next((other for other in changes if other.id == one.id), None)


@pytest.mark.parametrize(
    ("one", "expected"),
    [
        (change("deny"), True),
        (change("undeny"), False),
        (change("grant"), False),
        (change("set"), True),
        (change("set", value=["A", "B", "C"]), False),
        (change("set", value=["*"], taken_out=("A",)), False),
        (change("set", value=3, key="level"), True),
    ],
)
def test_what_counts_as_narrowing(one, expected):
    assert narrows(one) is expected


MOVED_ON = [row("1", "x", said=groups("AC")), row("2", "y", said=groups("AC"))]


@pytest.mark.parametrize(
    ("write", "is_outdated"),
    [
        ({"written": [new("1", "edited")]}, True),
        ({"written": [new("9", "x")]}, True),
        ({"removed": MOVED_ON}, True),
        ({"written": [new("9", "more")]}, False),
        ({"removed": MOVED_ON[:1]}, False),
        ({"written": [new("1", "edited")], "whole": ""}, False),
    ],
)
def test_a_set_is_outdated_once_rows_with_other_lists_are_replaced(write, is_outdated):
    one, denial = change("set"), change("deny")
    result = after([one, denial], MOVED_ON, **write)
    assert (now(result, one).is_outdated, now(result, one).taken_out) == (is_outdated, ("A",))
    assert not now(result, denial).is_outdated


def test_a_name_stays_out_only_while_ingest_keeps_naming_it():
    one = change("set", X)
    result = after([one], [row("1", "x", said=groups("C"))], [new("1", "x")], whole="")
    assert now(result, one).taken_out == ()


@pytest.mark.parametrize("old", [X, row("1", "x", said=groups("C"), interim=NARROWED)])
def test_neither_the_same_lists_nor_those_of_an_unfinished_sync_outdate_a_set(old):
    one = change("set")
    assert now(after([one], [old], [new("1", "x")]), one) == one


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ({"4": "x", "5": "y", "6": "z"}, "4"),
        ({"5": "y", "6": "z"}, "6"),
        ({"1": "w", "6": "z"}, "1"),
    ],
)
def test_a_denial_of_a_chunk_with_no_source_passes_to_what_replaces_it(written, expected):
    old = [row("1", "x", ""), row("2", "y", "")]
    rows = [new(id, text, "") for id, text in written.items()]
    removed = [one for one in old if one.id not in written]
    result = after([change("deny", old[0])], old, rows, removed, is_replacement=True)
    assert covered(result, rows) == expected


@pytest.mark.parametrize("kind", [{}, {"is_replacement": True, "is_by_document": True}])
def test_an_id_that_leaves_its_document_takes_along_what_narrows(kind):
    rows = [new("1", "x", "t"), new("2", "y"), new("9", "other", "t")]
    result = after([change("deny"), change("grant")], [X, Y], rows, **kind)
    verbs = [sorted(one.verb for one in result.on(written)) for written in rows]
    assert verbs == [["deny"], ["deny", "grant"], []]


def test_a_denial_of_a_chunk_that_stays_does_not_pass_to_a_replacement_of_others():
    rows = [new("9", "other", "t")]
    result = after([change("deny", X)], [X, Y], rows, [Y], is_replacement=True)
    assert covered(result, rows) == ""


@pytest.mark.parametrize("written", [new("1", "x"), new("9", "x")])
@pytest.mark.parametrize("on", ["s", X])
def test_writing_the_same_text_again_makes_no_copy_of_a_change(on, written):
    write = Write([X], frozenset("s"), [written], [X] * (written.id != X.id), is_replacement=True)
    assert follow(write, Changes([change("deny", on)]), POLICY) == Edits([], [])


@pytest.mark.parametrize(
    ("one", "is_orphaned"),
    [
        (change("deny", X), True),
        (change("set", X), True),
        (change("set", X, ["A", "B", "C"]), False),
        (change("set"), False),
    ],
)
def test_after_a_delete_a_change_only_narrows(one, is_orphaned):
    grant = change("grant")
    result = after([one, grant], [X], removed=[X])
    assert now(result, one) == replace(one, may_widen=False, is_orphaned=is_orphaned)
    assert now(result, grant) is None


def test_a_chunk_with_no_source_leaves_no_orphan_and_needs_no_copy_when_it_is_edited():
    loose = row("1", "x", "")
    one = change("deny", loose)
    assert not now(after([one], [loose], removed=[loose]), one).is_orphaned
    assert list(after([one], [loose], [new("1", "edited", "")])) == [one]


def test_a_deleted_chunks_denial_passes_to_texts_that_were_added_since_it_was_made():
    one, back = change("deny", X), new("4", "back", first_written=THEN)
    added, leaving = new("5", "added", first_written=THEN), new("6", "too", first_written=THEN)
    changes = after([one], [X, Y, row("4", "back")], removed=[row("4", "back")])
    result = after(list(changes), [X, Y, back, added, leaving], removed=[X, leaving])
    assert covered(result, [Y, back, added, leaving]) == "5"


def test_an_id_that_is_edited_and_then_moved_is_followed_by_a_denial_and_not_by_a_grant():
    result = after([change("deny", X), change("grant", X)], [X], [new("1", "edited")])
    assert [one.verb for one in result.on(new("9", "edited"))] == ["deny"]
    result = after([change("grant", X)], [X], [new("1", "x", "t")])
    assert list(result) == []


@pytest.mark.parametrize(
    ("texts", "widened"),
    [
        ({"1": "edited", "2": "y"}, "1"),
        ({"1": "y"}, ""),
        ({"1": "preface", "2": "x"}, "2"),
    ],
)
@pytest.mark.parametrize("verb", ["grant", "set"])
def test_what_widens_does_not_pass_to_another_paragraph_that_takes_its_id(verb, texts, widened):
    denial, rows = change("deny", X), [new(id, text) for id, text in texts.items()]
    result = after([change(verb, X), denial], [X, Y], rows)
    widening = Changes(one for one in result if one.verb == verb and one.may_widen)
    assert covered(widening, rows) == widened
    assert now(result, denial) == denial
    assert (now(result, change(verb, X)) is None) == (verb == "grant" and widened != "1")


@pytest.mark.parametrize(
    ("text", "is_replacement", "heirs", "is_orphaned"),
    [("edited", True, "9", False), ("edited", False, "9", True), ("y", True, "", True)],
)
def test_an_orphan_waits_until_a_replacement_brings_new_text(
    text, is_replacement, heirs, is_orphaned
):
    one, rows = change("deny", X, may_widen=False, is_orphaned=True), [new("9", text)]
    result = after([one], [Y], rows, is_replacement=is_replacement, is_by_document=is_replacement)
    assert (covered(result, rows), now(result, one).is_orphaned) == (heirs, is_orphaned)


@pytest.mark.parametrize(
    ("leaving", "whole", "is_orphaned"), [(2, "s", False), (1, "s", True), (2, "", True)]
)
def test_an_orphan_that_has_an_heir_is_settled_when_the_whole_document_goes(
    leaving, whole, is_orphaned
):
    one, heirless = (change("deny", X, order=order, is_orphaned=True) for order in (THEN, LATER))
    result = after([one, heirless, inherited(one, Y, POLICY)], [Z, Y], (), [Z, Y][:leaving], whole)
    assert (now(result, one).is_orphaned, now(result, heirless).is_orphaned) == (is_orphaned, True)


@pytest.mark.parametrize(
    ("sibling", "texts", "expected"),
    [
        ("other", ["a b d"], "0"),
        ("other", ["a d e"], ""),
        ("a b c", ["a b d"], "0"),
        ("a b e", ["a b d"], ""),
        ("other", ["a b d", "a b c"], "1"),
    ],
)
def test_a_new_text_is_an_edit_of_the_stored_one_that_it_is_most_like(sibling, texts, expected):
    old = [row("old", "a b c"), row("sibling", sibling)]
    rows = [new(str(id), text) for id, text in enumerate(texts)]
    assert covered(after([change("deny", old[0])], old, rows), rows) == expected
    assert covered(after([change("grant", old[0])], old, rows[:1]), rows[:1]) == ""


@pytest.mark.parametrize("value", [["a"], ["b"]])
def test_an_edit_takes_each_denial_that_it_does_not_have_yet(value):
    first, second = (
        change("deny", X, is_orphaned=True),
        change("deny", Y, value, is_orphaned=True),
    )
    edit = new("9", "edited")
    result = after([first, second], [], [edit])
    assert sorted(one.value[0] for one in result.on(edit)) == sorted({"a", *value})


@pytest.mark.parametrize(
    ("one", "expected"),
    [(change("deny", X), [["y"]]), (change("grant", X), []), (change("deny"), [])],
)
def test_old_texts_are_remembered_only_where_one_chunk_was_narrowed(one, expected):
    result = after([one], [X, Y], removed=[Y])
    assert [other.value for other in result if other.verb == "texts"] == expected
