import pytest
from llama_index.core import Document
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.schema import TransformComponent

from ntk_core import SyncReport
from tests.support import ALICE, BOB, LlamaWords, refused

pytestmark = pytest.mark.on("lite", "3.0.3")
SPLITTER = SentenceSplitter(chunk_size=80, chunk_overlap=0)
PAY, LEAVE = (
    " ".join(f"Rule {n} of {topic} applies." for n in range(25)) for topic in ("pay", "leave")
)


class Spy(TransformComponent):
    def __call__(self, nodes, **_):
        seen.append([dict(node.metadata) for node in nodes])
        return nodes


seen = []


def files(**groups):
    """As a reader makes them, with new ids each time. "pay" has two pages."""
    pages = [("pay", PAY, 1), ("pay", "The end.", 2), ("leave", LEAVE, 1)]
    return [
        Document(
            text=text,
            metadata={"file": name, "page_label": page, "allowed_groups": groups.get(name, "*")},
        )
        for name, text, page in pages
    ]


def files_read(store, subject):
    return {node.metadata["file"] for node in store.get_nodes(subject=subject)}


def test_permissions_reach_no_transformation_and_cost_no_embedding(open_llama, call):
    store, model = open_llama(source_key="file"), LlamaWords()
    steps = {"transformations": [Spy(), SPLITTER, model], "delete_missing": True}
    seen.clear()
    report = call(store, "sync", files(), **steps)
    assert (report.added, report.embedded) == (["leave", "pay"], len(model.seen))
    assert [len(nodes) for nodes in seen] == [1, 1, 1]
    assert "allowed_groups" not in repr((seen, model.seen))
    assert all(text.startswith("file: ") for text in model.seen)

    seen.clear()
    assert store.sync(files(), **steps) == SyncReport(unchanged=["leave", "pay"])
    report = store.sync(files(pay="grp-hr"), **steps)
    assert (report, seen) == (SyncReport(permissions_changed=["pay"], unchanged=["leave"]), [])
    assert (files_read(store, BOB), files_read(store, ALICE)) == ({"leave"}, {"leave", "pay"})

    edited = files(pay="grp-hr")
    edited[1].set_content("Another end.")
    assert store.sync(edited, **steps) == SyncReport(
        updated=["pay"], unchanged=["leave"], embedded=1
    )
    finer = [SentenceSplitter(chunk_size=64, chunk_overlap=0)]
    assert store.sync(edited, transformations=finer, delete_missing=True).updated == [
        "leave",
        "pay",
    ]


def test_changes_by_hand_follow_documents_whose_ids_are_new_each_time(open_llama):
    store = open_llama()
    store.sync(files(), transformations=[SPLITTER], delete_missing=True)
    store.deny(where={"file": "pay"}, users="bob")
    for _ in range(2):
        report = store.sync(files(), transformations=[SPLITTER], delete_missing=True)
        assert (len(report.deleted), len(report.held), report.embedded) == (3, 2, 0)
        assert files_read(store, BOB) == {"leave"}


@pytest.mark.on("lite")
def test_a_denial_that_a_transformation_adds_is_never_lost(open_llama):
    class Tagger(TransformComponent):
        key: str

        def __call__(self, nodes, **_):
            for node in nodes:
                node.metadata[self.key] = ["bob"]
            return nodes

    store = open_llama(source_key="file")
    for groups in ("*", "grp-eng"):
        store.sync(
            files(pay=groups), transformations=Tagger(key="denied_users"), delete_missing=True
        )
        assert files_read(store, BOB) == set()
    with refused("PERMISSIONS_INVALID", "in one place"):
        store.sync(files(), transformations=Tagger(key="allowed_users"), delete_missing=True)
