import copy
import dataclasses
import pickle

import numpy as np
import pytest

from ntk_core import In, MetadataACLAuthorizer, Subject
from tests.support import ALICE, BOB, doc, ids, refused


@pytest.mark.parametrize("groups", ["hr", ["hr"], {"hr"}, np.array(["hr"]), iter(["hr", "hr"])])
def test_groups_may_be_written_in_any_usual_way(groups):
    assert Subject("bob", groups) == Subject("bob", ("hr",))


@pytest.mark.parametrize(
    "args", [("",), (None,), (7,), ("*",), ("b", "*"), ("b", [1]), ("b", None), ("b", {"hr": 0})]
)
def test_a_doubtful_identity_is_refused(args):
    with refused("OPTION_INVALID"):
        Subject(*args)


def test_groups_are_in_no_repr_and_no_dump():
    assert "grp" not in repr([BOB, MetadataACLAuthorizer().filter_for(BOB), In("g", BOB.groups)])
    assert not dataclasses.is_dataclass(BOB)
    assert not hasattr(BOB, "__dict__")


def test_a_subject_is_immutable_and_can_be_copied():
    attributes = {"roles": ["a"]}
    subject = Subject("bob", attributes=attributes)
    attributes["roles"].append("admin")
    with pytest.raises(AttributeError):
        subject.groups = ALICE.groups
    assert subject.attributes == {"roles": ["a"]}
    assert pickle.loads(pickle.dumps(subject)) == copy.deepcopy(subject) == subject != BOB


def test_subjects_with_array_attributes_can_be_compared():
    one, same, other = (Subject("x", attributes={"sites": np.arange(n)}) for n in (2, 2, 3))
    assert one == same != other


@pytest.mark.on("lite", "3.0.3")
def test_an_address_always_counts_for_denials_and_for_grants_once_verified(open_store):
    store = open_store()
    store.add_documents(
        [
            doc("granted", groups=[], allowed_users="Eve@example.com"),
            doc("denied", denied_users="eve@example.com"),
        ]
    )
    store.for_subject(Subject("eve@example.com")).add_texts(["pay upload"])
    for verified, expected in ((True, ["granted"]), (False, []), ("true", []), (None, [])):
        claims = {"sub": "42", "email": "eve@example.com", "email_verified": verified}
        subject = pickle.loads(pickle.dumps(Subject.from_claims(claims)))
        assert subject == Subject.from_claims(claims) != Subject("42")
        assert ids(store.find("pay", subject=subject)) == expected
        assert ids(store.get(["granted", "denied"], subject=subject)) == expected


def test_groups_nest_even_in_a_circle():
    parents = {"payroll": "hr", "hr": ["staff", "payroll"]}
    for given in (parents, parents.get):
        subject = Subject.from_claims(
            {"oid": 7, "a": {"roles": "payroll"}}, "oid", "a.roles", given
        )
        assert subject == Subject("7", ["payroll", "hr", "staff"])


@pytest.mark.parametrize(
    ("claims", "options", "message"),
    [
        ({"sub": "a", "hasgroups": True}, {}, "left out"),
        ({"sub": "a", "_claim_names": {"groups": "src1"}}, {}, "left out"),
        ({"sub": "a", "_claim_names": {"roles": "src1"}}, {"groups_claim": "roles"}, "left out"),
        ({"email": "a@b.c", "email_verified": False}, {"id_claim": "email"}, "not verified"),
        ({"name": "a"}, {}, "no 'sub' claim"),
        ({"email": "a@example.com"}, {"id_claim": "email"}, "not verified"),
        ({"sub": "a", "groups": "hr,eng"}, {}, "looks like several"),
        ({"sub": "a", "groups": ["hr"]}, {"parents": {"hr": [1]}}, "parents must"),
        ("a.b.c", {}, "verified token"),
    ],
)
def test_claims_that_could_miss_a_denial_are_refused(claims, options, message):
    with refused("OPTION_INVALID", message):
        Subject.from_claims(claims, **options)
