"""Sentence vectors from all-MiniLM-L6-v2: the mean of a text's tokens."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.messages import Code, Refusal

MOST_TOKENS = 256


def encode_text(files: list[Path], text: str) -> Floats:
    """One text at a time: the quantized model's rounding depends on all that is in a batch."""
    tokenizer, session = _loaded(*files)
    tokens = tokenizer.encode(text, padding=None, truncation=None).ids
    ids = np.array([tokens[:-1][: MOST_TOKENS - 1] + tokens[-1:]], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return np.asarray(session.run(None, inputs)[0][0].mean(axis=0))


@lru_cache(maxsize=1)
def _loaded(words: Path, network: Path) -> tuple[Any, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # The import itself would otherwise record a device id.
    try:
        import onnxruntime
        from tokenizers import Tokenizer
    except ImportError as fault:
        raise Refusal(Code.NO_TEXT_RUNTIME()) from fault
    onnxruntime.disable_telemetry_events()  # for Windows, and for a program that has imported it already
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return Tokenizer.from_file(str(words)).compile(), onnxruntime.InferenceSession(str(network), options)
