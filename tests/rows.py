"""Rows and changes by hand in a few characters, for tests of the pure rules."""

from ntk_core import MetadataACLAuthorizer
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Change, Target
from ntk_core._data.rows import Origin, Row

POLICY = Policy(MetadataACLAuthorizer())
THEN, LATER = 10, 20
"""When a change was made, and a time after that."""


def groups(names):
    """Each letter is a name."""
    return {"allowed_groups": list(names)}


def row(id, text="", source="s", said=None, owner=None, **origin):
    """Its text and source stand for their own digests, and `said` is its metadata."""
    origin["said"] = origin.pop("said_at", origin.get("written", 0))
    metadata = groups("AB") if said is None else said
    return Row(id, text, metadata, owner, Origin(source, text, **origin))


def change(verb, on="s", value=None, key=None, order=THEN, **more):
    """`on` is a source or a row. Unless told otherwise, a "set" turns the groups AB into BC."""
    is_chunk = isinstance(on, Row)
    target = Target(on.origin.source, chunk=on.id, text=on.text) if is_chunk else Target(on)
    if verb == "set" and value is None:
        value, more = ["B", "C"], {"taken_out": ("A",), **more}
    key = key or ("denied_users" if verb in ("deny", "undeny") else "allowed_groups")
    id = f"{verb} {key} {target.source} {target.chunk} {order}"
    value = ["a"] if value is None else value
    return Change(id, order, target, verb, key, value, **{"before": (groups("AB"),), **more})
