"""all-MiniLM-L6-v2 on the CPU, through fastembed."""

import os
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ntk_core._errors import EmbeddingError, needs_extra, wrap_errors

MODEL = "Xenova/all-MiniLM-L6-v2"
_TRAINED_TOKENS = 256  # its tokenizer file allows 512, which is slower and scores worse
_loading = threading.Lock()


def embed_locally(texts: Sequence[str]) -> list[list[float]]:
    """384 numbers for each text. The first call downloads the model, about 90 MB."""
    with _loading, wrap_errors(EmbeddingError, f"Loading {MODEL}"):
        model = _model()
    # A batch is padded to its longest text, so texts of like length go together.
    order = sorted(range(len(texts)), key=lambda position: len(texts[position]))
    vectors = dict(zip(order, model.embed([texts[i] for i in order], batch_size=8), strict=True))
    return [vectors[position].tolist() for position in range(len(texts))]


@cache
def _model() -> Any:
    with needs_extra("local"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "IProgress not found")  # in a notebook without widgets
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
    if all(known["model"] != MODEL for known in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            MODEL, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=MODEL), dim=384
        )
    # fastembed's own default is the temporary folder, which a reboot empties.
    folder = os.environ.get("FASTEMBED_CACHE_PATH") or str(Path.home() / ".cache" / "fastembed")
    model: Any = TextEmbedding(MODEL, cache_dir=folder)
    model.model.tokenizer.enable_truncation(max_length=_TRAINED_TOKENS)
    return model
