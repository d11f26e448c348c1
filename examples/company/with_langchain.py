"""Reading the files with LangChain. Needs langchain-community and pypdf."""

from pathlib import Path

from langchain_community.document_loaders import PyPDFLoader, TextLoader
from langchain_text_splitters import RecursiveCharacterTextSplitter

from langchain_ntk import LocalEmbeddings, NTKVectorStore
from ntk_core import SyncReport


def open_store(model, **where) -> NTKVectorStore:
    return NTKVectorStore(model or LocalEmbeddings(), **where)


def sync_files(store: NTKVectorStore, files: dict[Path, dict], folders: dict) -> SyncReport:
    def pages():
        for path, metadata in files.items():
            is_pdf = path.suffix.lower() == ".pdf"
            for page in (PyPDFLoader(path) if is_pdf else TextLoader(path, "utf-8")).lazy_load():
                # The loader copies in a PDF's own properties, where an author could put a grant.
                page.metadata = {"page_label": page.metadata.get("page_label"), **metadata}
                yield page

    splitter = RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=100)
    return store.sync(pages(), splitter=splitter, folders=folders, delete_missing=True)
