"""A denial matches a name however it is spelt. An allow list does not."""

import unicodedata

import pytest

from ntk_core import Subject
from tests.support import BOB, ENGINE_MODES, PUBLIC, doc, ids, plain_id, refused

pytestmark = pytest.mark.on("lite", "3.0.3")
SPELLINGS = [
    ("Bob@Example.com", "bob@example.com"),
    ("Contractors", "contractors"),
    (" eng", "eng"),
    ("ops\n", "ops"),
    ("\ufeffsales", "sales"),
    (unicodedata.normalize("NFD", "zoë"), "zoë"),
    ("te\u200bmps", "temps"),
    ("legal\u00a0", "legal"),
    ("STRASSE", "straße"),
    ("ＱＡ", "qa"),
    ("İK", "ik"),
]


def readable(store, subject):
    found = [set(ids(store.find("pay", subject=subject, mode=mode, k=99))) for mode in ENGINE_MODES]
    assert found == [set(ids(store.scan(subject=subject)))] * len(ENGINE_MODES)
    return found[0]


def holding(name, kind):
    return Subject(name) if kind == "users" else Subject("someone", [name])


@pytest.mark.parametrize("kind", ["users", "groups"])
@pytest.mark.parametrize("way", ["ingest", "set_permissions", "deny"])
def test_a_denial_matches_whichever_side_has_the_odd_spelling(open_store, kind, way):
    store, pairs = open_store(), [*SPELLINGS, *(pair[::-1] for pair in SPELLINGS)]
    denials = {str(i): {f"denied_{kind}": denied} for i, (denied, _) in enumerate(pairs)}
    store.add_documents([doc(id, **one if way == "ingest" else {}) for id, one in denials.items()])
    for id, denial in denials.items():
        if way == "set_permissions":
            store.set_permissions(id, **denial)
        elif way == "deny":
            store.deny(id, **{kind: denial[f"denied_{kind}"]})
    for i, (_, held) in enumerate(pairs):
        both_ways = {str(i), str((i + len(SPELLINGS)) % len(pairs))}
        assert denials.keys() - set(ids(store.scan(subject=holding(held, kind)))) == both_ways


def test_a_default_denial_is_as_loose_in_every_mode(open_store):
    store = open_store(default_permissions={**PUBLIC, "denied_groups": " Contractors\n"})
    store.add_texts(["pay"], ids=["a"])
    assert readable(store, Subject("kim", ["CONTRACTORS"])) == set()
    assert readable(store, BOB) == {"a"}


def test_undeny_finds_a_name_under_another_spelling(open_store):
    store = open_store()
    store.add_documents([doc("a", denied_users="Bob "), doc("b")])
    store.deny("b", users="BOB")
    store.undeny(["a", "b"], users="bob")
    assert readable(store, BOB) == {"a", "b"}


@pytest.mark.parametrize("kind", ["users", "groups"])
def test_an_allow_list_lets_in_no_lookalike(open_store, kind):
    store = open_store()
    allowed = [" admin\n", "Kim@Example.com", "zoë"]
    store.add_documents([doc("a", groups=[], **{f"allowed_{kind}": allowed})])
    for name in ("admin", "kim@example.com", "KIM@EXAMPLE.COM", "zoë"):
        assert readable(store, holding(name, kind)) == {"a"}
    kelvin = "\u212aim@example.com"
    for name in ("Admin", "admin ", "ad\u200bmin", "ａdmin", kelvin, "zoe\u0308"):
        assert readable(store, holding(name, kind)) == set()


@pytest.mark.on("lite")
@pytest.mark.parametrize(
    "names",
    [['["hr", "eng"]'], ["['hr']"], ['{"hr": 1}'], '["hr"]', "hr,eng", "hr; eng", "hr\neng"],
    ids=plain_id,
)
def test_a_list_that_was_never_parsed_is_refused_wherever_names_are_taken(open_store, names):
    store = open_store()
    store.add_documents([doc("a")])
    for attempt in (
        lambda: store.add_documents([doc("b", groups=names)]),
        lambda: store.add_documents([doc("b", denied_groups=names)]),
        lambda: store.set_permissions("a", allowed_users=names),
        lambda: store.grant("a", groups=names),
        lambda: store.deny("a", groups=names),
        lambda: store.undeny("a", users=names),
        lambda: open_store(default_permissions={"denied_groups": names, **PUBLIC}),
    ):
        with refused("PERMISSIONS_INVALID"):
            attempt()
    assert store.get_permissions(["a", "b"]) == {"a": PUBLIC}


@pytest.mark.parametrize("groups", ["eng,hr", "eng; hr", "eng|hr", '["eng"]', ['["eng", "hr"]']])
def test_a_subject_is_refused_groups_that_were_never_split(groups):
    with refused("OPTION_INVALID"):
        Subject("bob", groups)


@pytest.mark.parametrize(
    "group", ["CN=Temps,OU=Staff", "cn=Temps, ou=Staff, dc=example, dc=com", ["Smith, Jones"]]
)
def test_a_name_may_hold_a_comma(open_store, group):
    store = open_store()
    store.add_documents([doc("allowed", groups=group), doc("denied", denied_groups=group)])
    assert readable(store, Subject("kim", group)) == {"allowed"}
    assert readable(store, Subject("lee", ["CN=Temps", "Smith"])) == {"denied"}
