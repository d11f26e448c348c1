"""The processes of the test in which some read while others change who may."""

import itertools
from collections import Counter

from ntk_core import Chunk, Store, Subject
from tests.support import PUBLIC, embed

BOB = Subject("bob")
WRITERS, KINDS = ("a", "b"), ("deny", "sync", "folder", "grant")


def write(uri, name, prefix, done, finished):
    """Each turn makes one chunk, and then takes it from Bob or gives it to him.

    `done` counts the turns that have returned.
    """
    with Store(embed, uri=uri, collection_name=name) as store:
        store.set_folder(f"{prefix} shut", allowed_groups="others")
        for turn in itertools.takewhile(lambda _: not finished.is_set(), itertools.count()):
            id, kind = f"{prefix} {turn}", KINDS[turn % len(KINDS)]

            def sync(**permissions):
                chunk = Chunk(id, f"pay {id}", {"source": id, **permissions})  # noqa: B023
                store.sync([chunk], delete_missing=False, where={"source": id})  # noqa: B023

            if kind == "folder":
                store.set_folder(id, **PUBLIC)
                sync(inherits_access=id)
                store.set_folder(id, inherits_access=f"{prefix} shut")
            elif kind == "grant":
                sync(allowed_groups=[])
                store.grant(id, users="bob")
            else:
                sync(**PUBLIC)
                store.deny(id, users="bob") if kind == "deny" else sync(allowed_groups="others")
            store.deny("shared", users=id)  # both writers change this one chunk
            done.value = turn + 1
            finished.wait(turn / 10)  # or each read would take ever longer


def read(uri, name, done, count):
    tally = Counter()
    with Store(embed, uri=uri, collection_name=name) as store:
        for _ in range(count):
            turns = {prefix: value.value for prefix, value in done.items()}
            found = {hit.id for hit in store.find("pay", subject=BOB, k=500)} - {"shared"}
            granted = {f"{p} {t}" for p in WRITERS for t in range(3, turns[p], len(KINDS))}
            settled = {id for id in found if int(id.split()[1]) < turns[id.split()[0]]}
            tally.update(reads=1, late=len(settled - granted), lost=len(granted - found))
    return tally
