"""Embedding models on the CPU, through fastembed."""

import os
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ntk_core._errors import EmbeddingError, OptionError, choices, needs_extra, show, wrap_errors

MODEL = "Xenova/all-MiniLM-L6-v2"
_TRAINED_TOKENS = 256  # its tokenizer file allows 512, which is slower and scores worse
_loading = threading.Lock()


def embed_locally(texts: Sequence[str], name: str = MODEL) -> list[list[float]]:
    """The first call downloads the model. The default one is about 90 MB."""
    with _loading, wrap_errors(EmbeddingError, f"Loading {show(name)}"):
        model = _model(name)
    # A batch is padded to its longest text, so texts of like length go together.
    order = sorted(range(len(texts)), key=lambda position: len(texts[position]))
    vectors = dict(zip(order, model.embed([texts[i] for i in order], batch_size=8), strict=True))
    return [vectors[position].tolist() for position in range(len(texts))]


@cache
def _model(name: str) -> Any:
    with needs_extra("local"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "IProgress not found")  # in a notebook without widgets
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
    known = [one["model"] for one in TextEmbedding.list_supported_models()]
    if name != MODEL and str(name).lower() not in map(str.lower, known):
        raise OptionError(f"fastembed has no model {show(name)}. {choices(name, known)}")
    if MODEL not in known:
        TextEmbedding.add_custom_model(
            MODEL, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=MODEL), dim=384
        )
    # fastembed's own default is the temporary folder, which a reboot empties.
    folder = os.environ.get("FASTEMBED_CACHE_PATH") or str(Path.home() / ".cache" / "fastembed")
    model: Any = TextEmbedding(name, cache_dir=folder)
    if name == MODEL:
        model.model.tokenizer.enable_truncation(max_length=_TRAINED_TOKENS)
    return model
