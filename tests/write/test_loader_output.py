"""What loaders and parsers ordinarily produce does not stop a write."""

from uuid import uuid4

import pytest
from langchain_core.documents import Document
from llama_index.core import Document as LlamaDocument
from llama_index.core.llms import MockLLM
from llama_index.core.node_parser import MarkdownElementNodeParser
from llama_index.core.schema import NodeRelationship, RelatedNodeInfo, TextNode

from llamaindex_ntk import HidePermissions
from tests.support import (
    ALICE,
    BOB,
    ENGINE_MODES,
    PUBLIC,
    Words,
    doc,
    embed,
    ids,
    plain_id,
    refused,
)

pytestmark = pytest.mark.on("lite", "3.0.3")
BROKEN = [
    ("pay \ud83d day", "pay \ufffd day"),
    ("\udc00pay", "\ufffdpay"),
    ("pay \ude00\ud83d", "pay \ufffd\ufffd"),
]
TABLE = "Pay bands.\n\n| Band | Pay |\n|---|---|\n| A | 100 |\n| B | 200 |\n\nThat is all.\n"


class Fussy(Words):
    def embed_documents(self, texts):
        if not all(text.strip().encode() for text in texts):
            raise ValueError("Input cannot be empty.")
        return super().embed_documents(texts)


@pytest.mark.parametrize(("given", "stored"), BROKEN, ids=plain_id)
def test_half_a_surrogate_pair_is_stored_as_a_replacement_character(open_store, given, stored):
    store = open_store(Fussy())
    store.add_documents([doc("a"), doc("b", given, title=given, outline=[{"heading": given}])])
    [found] = store.get_by_ids(["b"], subject=BOB)
    assert found.page_content == stored
    assert found.metadata == {"title": stored, "outline": [{"heading": stored}]}
    assert len(store.find("pay", subject=BOB, mode=ENGINE_MODES[-1])) == 2


@pytest.mark.on("lite")
@pytest.mark.parametrize(("given", "stored"), BROKEN, ids=plain_id)
def test_in_a_node_too(open_llama, given, stored, call):
    llama = open_llama()
    call(llama, "add", [TextNode(text=given, metadata={**PUBLIC, "title": given})])
    assert [(n.text, n.metadata) for n in llama.scan(subject=BOB)] == [(stored, {"title": stored})]


@pytest.mark.on("lite")
def test_file_names_that_are_not_utf_8_are_stored_and_stay_distinct_documents(open_store):
    store = open_store()
    store.add_documents([doc("a", groups="grp-hr", source="caf\udce9.pdf")])
    store.grant("a", users="bob")
    store.add_documents([doc("b", groups="grp-hr", source="caf\udce8.pdf")])
    assert (ids(store.scan(subject=BOB)), store.count(subject=ALICE)) == (["a"], 2)


@pytest.mark.parametrize("blank", ["", " \n\f", "\u00a0"], ids=plain_id)
def test_a_blank_page_is_stored_though_the_model_refuses_empty_text(open_store, blank):
    store, pages = open_store(Fussy()), [doc(str(i)) for i in range(300)]
    pages[280] = Document(blank, id="280", metadata=PUBLIC)
    assert len(store.add_documents(pages)) == store.count(subject=BOB) == 300
    assert store.get_by_ids(["280"], subject=BOB)[0].page_content == blank


@pytest.mark.parametrize("as_objects", [False, True])
def test_a_table_is_stored_under_its_documents_permissions(open_llama, as_objects):
    llama, parser = open_llama(), MarkdownElementNodeParser(llm=MockLLM(5), show_progress=False)
    document = LlamaDocument(id_="bands", text=TABLE, metadata={"allowed_groups": "grp-hr"})
    nodes = parser.get_nodes_from_documents(HidePermissions()([document]))
    if as_objects:
        nodes = [node for some in parser.get_nodes_and_objects(nodes) for node in some]
    llama.add(nodes)
    found = repr([node.model_dump() for node in llama.scan(subject=ALICE)])
    assert ("200" in found, "grp-hr" in found) == (True, False)
    assert (llama.count(subject=ALICE), llama.count(subject=BOB)) == (len(nodes), 0)


def parent_of(children):
    parent = TextNode(id_="parent", text="pay", metadata=PUBLIC, embedding=embed("pay"))
    parent.relationships[NodeRelationship.CHILD] = [
        RelatedNodeInfo(node_id=id, metadata={"allowed_groups": "grp-hr"}) for id in children
    ]
    return parent


@pytest.mark.parametrize(
    "children",
    [[str(uuid4()) for _ in range(2_000)], [f"handbook.pdf#{i}" for i in range(10_000)]],
    ids=["random ids", "numbered ids"],
)
def test_a_node_may_have_thousands_of_children(open_llama, children):
    llama = open_llama()
    llama.add([parent_of(children)])
    [found] = llama.scan(subject=BOB)
    assert ids(found.child_nodes) == children
    assert "grp-hr" not in found.model_dump_json()


def test_one_whose_links_cannot_fit_in_a_row_is_refused_by_name(open_llama):
    with refused("LIMIT_EXCEEDED", "'parent'.*Nothing was stored"):
        open_llama().add([parent_of(str(uuid4()) for _ in range(10_000))])
