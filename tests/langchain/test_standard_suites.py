"""LangChain's own conformance suites, on a subject's view."""

import pytest
from langchain_tests.integration_tests import (
    RetrieversIntegrationTests,
    VectorStoreIntegrationTests,
)

from langchain_ntk import NTKRetriever
from tests.support import BOB


class TestVectorStore(VectorStoreIntegrationTests):
    @pytest.fixture
    def vectorstore(self, open_store):
        return open_store(self.get_embeddings()).for_subject(BOB)


class TestRetriever(RetrieversIntegrationTests):
    retriever_constructor = NTKRetriever
    retriever_query_example = "pay"

    @pytest.fixture(autouse=True)
    def _view(self, store):
        self.view = store.for_subject(BOB)

    @property
    def retriever_constructor_params(self):
        return {"vectorstore": self.view, "k": 2}
