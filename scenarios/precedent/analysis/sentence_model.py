"""all-MiniLM-L6-v2 on ONNX Runtime. Its libraries are slow to load, so each waits until needed."""

import hashlib
import threading
from functools import cache
from pathlib import Path
from typing import Any

from forkyard.kit import Unavailable

MODEL = "Xenova/all-MiniLM-L6-v2"
# Other weights would give vectors that look right, and mean nothing beside the stored ones.
FILES = {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
}
MAX_TOKENS = 256
HASHING_ADVICE = "A desk with the hashing embedder needs no download."

_loading = threading.Lock()


def fetch() -> list[Path]:
    """Return the model's files from the Hugging Face cache, or else download them."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = []
    for name in FILES:
        cached = try_to_load_from_cache(MODEL, name)
        try:
            paths.append(Path(cached if isinstance(cached, str) else hf_hub_download(MODEL, name)))
        except Exception as error:  # The hub's client has no one base for its errors.
            detail = f"{MODEL} could not be downloaded ({type(error).__name__}). {HASHING_ADVICE}"
            raise Unavailable(detail, code="model_unavailable", retry_after=60) from error
    return paths


@cache
def _model() -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    vocabulary, weights = paths = fetch()
    for path, wanted in zip(paths, FILES.values(), strict=True):
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != wanted:
                detail = (
                    f"The {path.name} of {MODEL} is not the one that is expected. {HASHING_ADVICE}"
                )
                raise Unavailable(detail, code="model_unavailable", retry_after=60)
    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    # One tenant's question takes one core.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    return tokenizer.compile(), session


def embed(text: str) -> list[float]:
    import numpy

    with _loading:
        tokenizer, session = _model()
    tokens = numpy.array([tokenizer.encode(text).ids], dtype=numpy.int64)
    inputs = {
        "input_ids": tokens,
        "attention_mask": numpy.ones_like(tokens),
        "token_type_ids": numpy.zeros_like(tokens),
    }
    values: list[float] = session.run(None, inputs)[0][0].mean(axis=0).tolist()
    return values
