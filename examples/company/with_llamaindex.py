"""Reading the files with LlamaIndex. Needs pypdf."""

from pathlib import Path

from llama_index.core import Document, SimpleDirectoryReader
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.readers.base import BaseReader
from pypdf import PdfReader

from llamaindex_ntk import LocalEmbedding, NTKVectorStore
from ntk_core import SyncReport


class PDFPages(BaseReader):
    """Stands in for the PDFReader of llama-index-readers-file, which needs an older pandas."""

    def lazy_load_data(self, file: Path, extra_info: dict):
        for number, page in enumerate(PdfReader(file).pages, 1):
            metadata = {"page_label": str(number), **extra_info}
            yield Document(text=page.extract_text(), metadata=metadata)


def open_store(model, **where) -> NTKVectorStore:
    # Each page is a Document with a new id. The source key makes one document of a file's pages.
    return NTKVectorStore(embed_model=model or LocalEmbedding(), source_key="source", **where)


def sync_files(store: NTKVectorStore, files: dict[Path, dict], folders: dict) -> SyncReport:
    reader = SimpleDirectoryReader(
        input_files=list(files),
        file_metadata=lambda path: dict(files[Path(path)]),
        file_extractor={".pdf": PDFPages()},
        raise_on_error=True,  # or a file that cannot be read would be skipped, and so deleted
    )

    def pages():
        for page in (page for file in reader.iter_data() for page in file):
            page.excluded_embed_metadata_keys.append("source")  # so that a move embeds nothing
            yield page

    splitter = SentenceSplitter(chunk_size=256, chunk_overlap=25)
    return store.sync(pages(), transformations=[splitter], folders=folders, delete_missing=True)
