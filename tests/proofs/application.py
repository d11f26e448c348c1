"""A program that writes to a collection: directly, and through the frameworks' update paths."""

import warnings

from langchain_core.documents import Document
from langchain_core.indexing import InMemoryRecordManager, index
from llama_index.core import Document as LlamaDocument
from llama_index.core import StorageContext, VectorStoreIndex
from llama_index.core.ingestion import DocstoreStrategy, IngestionPipeline
from llama_index.core.node_parser import TextSplitter
from llama_index.core.schema import NodeRelationship, RelatedNodeInfo, TextNode, TransformComponent
from llama_index.core.storage.docstore import SimpleDocumentStore

import langchain_ntk
import llamaindex_ntk
from ntk_core import NTKError
from tests.proofs.setups import RULES, SETUPS
from tests.support import LlamaWords, Words

# A framework chooses ids, and what to skip, so the model is told of each call that it made.
CALLS = []


class LangChainStore(langchain_ntk.NTKVectorStore):
    def add_documents(self, documents, **options):
        ids = super().add_documents(documents, **options)
        CALLS.append(("add", [(id, d.page_content) for id, d in zip(ids, documents, strict=True)]))
        return ids

    def delete(self, ids=None, **options):
        done = super().delete(ids, **options)
        CALLS.append(("delete", ids))
        return done


class LlamaStore(llamaindex_ntk.NTKVectorStore):
    def add(self, nodes, **options):
        ids = super().add(nodes, **options)
        CALLS.append(("add", [(node.node_id, node.text) for node in nodes]))
        return ids

    def delete(self, ref_doc_id, **options):
        super().delete(ref_doc_id, **options)
        CALLS.append(("delete", ref_doc_id))


class Lines(TextSplitter):
    def split_text(self, text):
        return text.splitlines()


def number_of(text):
    """The field that filters and chains read. It follows from the text, so twins agree on it."""
    return int(text[-2]) % 3


def metadata_of(draft):
    source, tenant, _ = draft.document
    metadata = {"n": number_of(draft.text), "source": source, "tenant": tenant}
    return {key: value for key, value in metadata.items() if value is not None} | (
        draft.named or {}
    )


def as_document(draft):
    return Document(draft.text, id=draft.id, metadata=metadata_of(draft))


def as_node(draft):
    node = TextNode(id_=draft.id, text=draft.text, metadata=metadata_of(draft))
    if draft.document.source:
        node.relationships[NodeRelationship.SOURCE] = RelatedNodeInfo(node_id=draft.document.source)
    return node


class NumberNodes(TransformComponent):
    def __call__(self, nodes, **options):
        for node in nodes:
            node.metadata["n"] = number_of(node.text)
        return nodes


class Application:
    def __init__(self, uri, name, setup, scored=None):
        self.where, self.setup = {"uri": uri, "collection_name": name}, SETUPS[setup]
        self.scored = [] if scored is None else scored
        self.records, self.docstore = {}, SimpleDocumentStore()
        self.store = self.llama = None

    def run(self, action, *args, **options):
        """Gives the code of the refusal if there was one, the result, and the calls it made."""
        CALLS.clear()
        try:
            return None, getattr(self, action)(*args, **options), list(CALLS)
        except NTKError as error:
            return error.code, str(error), list(CALLS)

    def open(self, rule):
        self.close()
        options = self.where | {
            "authorizer": RULES[rule].authorizer(),
            "default_permissions": self.setup.defaults,
            "fields": {"n": int},
            "models": {"spy": lambda query, texts: self.scored.extend(texts) or [1] * len(texts)},
        }
        self.store = LangChainStore(Words(), **options)
        self.llama = LlamaStore(embed_model=LlamaWords(), **options)
        self.steps = [
            llamaindex_ntk.HidePermissions(self.llama.permission_keys),
            Lines(),
            NumberNodes(),
        ]
        self.index_of_nodes = VectorStoreIndex(
            [],
            storage_context=StorageContext.from_defaults(vector_store=self.llama),
            embed_model=LlamaWords(),
            transformations=self.steps,
        )

    def close(self):
        for store in (self.store, self.llama):
            if store is not None:
                store.close()

    def drop(self):
        self.store.drop()

    def add(self, drafts, as_nodes):
        if as_nodes:
            return self.llama.add(list(map(as_node, drafts)))
        return self.store.add_documents(list(map(as_document, drafts)))

    def upload(self, subject, draft):
        return self.store.for_subject(subject).add_documents([as_document(draft)])

    def delete(self, ids, subject=None, filter=None):
        return self.store.delete(ids, filter=filter, subject=subject)

    def replace_source(self, document, drafts):
        where = {"tenant": document.tenant} if document.tenant else None
        documents = list(map(as_document, drafts))
        return self.store.replace_source(document.source, documents, where=where)

    def by_hand(self, verb, options):
        return getattr(self.llama, verb)(**options)

    def call(self, method, *args, **options):
        return getattr(self.store, method)(*args, **options)

    def change_authorizer(self, rule):
        authorizer = RULES[rule].authorizer()
        self.store.change_authorizer(authorizer, default_permissions=self.setup.defaults)

    def index(self, drafts, **options):
        source = drafts[0].document.source
        records = self.records.setdefault(source, InMemoryRecordManager(source))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Using SHA-1")
            documents = list(map(as_document, drafts))
            index(documents, records, self.store, source_id_key="source", **options)

    def upserts(self, drafts):
        IngestionPipeline(
            transformations=[*self.steps, LlamaWords()],
            vector_store=self.llama,
            docstore=self.docstore,
            docstore_strategy=DocstoreStrategy.UPSERTS,
        ).run(documents=[_whole(drafts)])

    def update_ref_doc(self, drafts):
        self.index_of_nodes.update_ref_doc(_whole(drafts))

    def refresh_ref_docs(self, drafts):
        self.index_of_nodes.refresh_ref_docs([_whole(drafts)])


def _whole(drafts):
    text = "\n".join(draft.text for draft in drafts)
    return LlamaDocument(id_=drafts[0].document.source, text=text, metadata=metadata_of(drafts[0]))
