import copy
import dataclasses
import pickle

import numpy as np
import pytest

from ntk_core import In, MetadataACLAuthorizer, Subject
from tests.support import ALICE, BOB, refused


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
