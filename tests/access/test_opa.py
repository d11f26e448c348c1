"""Cassettes hold a real OPA server's answers under policy.rego."""

import pytest

from ntk_core import Hit, OPAAuthorizer, Subject
from ntk_core.testing import check_authorizer
from tests.scripted_http import scripted
from tests.support import BOB, ids, refused

pytestmark = pytest.mark.on("lite")
URL = "http://127.0.0.1:8181/v1/data/ntk"
CLEARED = Subject("carol", attributes={"clearance": 2})


def filled(open_store, url, **options):
    store = open_store(authorizer=OPAAuthorizer(url, keys="level", **options))
    levels = [{"level": level, "note": "SECRET"} for level in (1, 2, 3)]
    store.add_texts(["pay", "pay scale", "SECRET pay bands"], levels, ids=["1", "2", "3"])
    return store


@pytest.mark.vcr
def test_a_page_of_hits_is_one_request(open_store, vcr_cassette, call):
    store = filled(open_store, f"{URL}/readable")
    assert ids(call(store, "find", "pay", subject=CLEARED)) == ["1", "2"]
    assert len(vcr_cassette.requests) == 1


@pytest.mark.vcr
def test_it_passes_the_conformance_kit():
    authorizer = OPAAuthorizer(f"{URL}/readable", keys="level")
    assert check_authorizer(authorizer, [CLEARED], [{"level": 1}, {"level": 3}]) is None


@pytest.mark.vcr
@pytest.mark.parametrize("rule", ["allow", "undefined"])
def test_a_rule_of_another_shape_grants_nothing(open_store, rule):
    with refused("AUTHORIZER_FAILED", "chunk ids"):
        filled(open_store, f"{URL}/{rule}").find("pay", subject=CLEARED)


@pytest.mark.parametrize(
    "reply",
    [
        "hang",
        (500, {"result": ["1"]}),
        (200, b"ok"),
        (200, ["1"]),
        (200, {"result": [True] * 3}),
        (200, {"result": ["9"]}),
    ],
)
def test_a_timeout_an_error_or_nonsense_returns_nothing(open_store, reply):
    with scripted(reply) as (url, _), refused("AUTHORIZER_FAILED"):
        filled(open_store, url, timeout=0.2).find("pay", subject=BOB)


def test_a_policy_is_told_of_aliases(open_store):
    with scripted((200, {"result": []})) as (url, requests):
        filled(open_store, url).get("1", subject=Subject("42", aliases="eve@example.com"))
    assert requests[0][1]["input"]["subject"]["aliases"] == ["eve@example.com"]


KEYS = ["teams", "barred", "public", "site", "owner", "level"]
PEOPLE = [Subject("carol", ["a", "b"], {"clearance": 2}), Subject("dan", [], {"clearance": 0})]
CHUNKS = [
    {"teams": ["a"], "site": "north", "level": 1},
    {"teams": ["b", "c"], "site": "south", "barred": ["carol"]},
    {"teams": ["c"], "site": "north", "public": False, "level": 2.5},
    {"teams": [], "public": True, "owner": {"name": "dan"}, "level": 2},
    {"owner": {"name": "dan"}, "level": 3},
]


@pytest.mark.vcr
@pytest.mark.parametrize(
    ("rule", "passed"),
    [
        ("readable", [[0, 3], []]),
        ("by_team", [[0, 1, 3], [3]]),  # The check keeps Carol out of the second.
        ("by_anything", [[0, 1], [4]]),  # And here too.
        ("by_flag", [[3], [3]]),
        ("by_other_chunk", [[0, 1, 2, 3, 4]] * 2),  # Nothing here says anything of the chunk.
        ("by_exclusion", [[0, 1, 2, 3, 4]] * 2),
        ("undefined", [[], []]),
    ],
)
def test_a_compiled_filter_passes_what_the_policy_allows_and_little_more(rule, passed):
    authorizer = OPAAuthorizer(f"{URL}/{rule}", keys=KEYS, filter_for="compile")
    filters = [authorizer.filter_for(subject) for subject in PEOPLE]
    assert [[i for i, one in enumerate(CHUNKS) if f.matches(one)] for f in filters] == passed
    hits = [Hit(str(i), "", 1, metadata) for i, metadata in enumerate(CHUNKS)]
    for subject, own in zip(PEOPLE, passed, strict=True) if rule != "undefined" else ():
        assert {i for i, yes in enumerate(authorizer.check(subject, hits)) if yes} <= set(own)


@pytest.mark.vcr
def test_a_condition_that_only_looks_translatable_hides_nothing():
    authorizer = OPAAuthorizer(f"{URL}/by_lookalike", keys=KEYS, filter_for="compile")
    chunk = {
        "teams": ["north", "b"],
        "barred": [["a"]],
        "site": "north",
        "public": [False],
        "level": 1,
    }
    for case in [
        "a field in a field",
        "a value in an item",
        "a field in an object",
        "a whole list",
        "the order of text",
        "the order of an item",
        "a list that holds false",
        "text above a number",
    ]:
        assert authorizer.check(Subject(case), [Hit("1", "", 1, chunk)]) == [True], case
        assert authorizer.filter_for(Subject(case)).matches(chunk), case


@pytest.mark.vcr
@pytest.mark.parametrize(("rule", "passed"), [("by_id", ["3"]), ("by_pointer", ["2", "3"])])
def test_a_filter_is_made_only_from_the_chunk_whose_id_is_given(rule, passed):
    filter = OPAAuthorizer(f"{URL}/{rule}", keys=KEYS, filter_for="compile").filter_for(BOB)
    assert [id for id in "23" if filter.matches({}, id)] == passed


@pytest.mark.vcr
def test_the_conformance_kit_finds_that_a_negation_holds_for_a_value_of_the_wrong_type():
    authorizer = OPAAuthorizer(f"{URL}/by_team", keys=["teams", "barred"])
    with pytest.raises(AssertionError, match=r"conform:\n.*'barred' is malformed$"):
        check_authorizer(authorizer, PEOPLE[:1], CHUNKS[:2])


@pytest.mark.vcr
def test_a_narrow_reader_is_filtered_inside_milvus(open_store, vcr_cassette):
    store = open_store(authorizer=OPAAuthorizer(f"{URL}/by_team", keys=KEYS, filter_for="compile"))
    teams = [{"teams": ["c" if i % 100 else "a"]} for i in range(300)]
    store.add_texts([f"pay {i}" for i in range(300)], teams, ids=range(300))
    assert set(ids(store.find("pay", subject=PEOPLE[0]))) == {"0", "100", "200"}
    compiling, checking = vcr_cassette.requests
    assert (compiling.path, checking.body.count(b"teams")) == ("/v1/compile", 3)


@pytest.mark.parametrize("reply", [(200, {}), (200, {"result": {"queries": [[{}]]}}), (500, {})])
def test_a_compile_that_fails_returns_nothing(open_store, reply):
    with scripted(reply) as (url, _), refused("AUTHORIZER_FAILED"):
        filled(open_store, f"{url}/v1/data/r", filter_for="compile").find("pay", subject=BOB)
