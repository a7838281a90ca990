"""The vectors that the pretrained models have given so far. A project brings its own, and so needs no model."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.data.media.pretrained import MODELS, model_files
from knn_gui.work import Work

MOST_REMEMBERED = 200_000

_vectors: dict[tuple[str, int], Floats] = {}


def digests_of(items: Sequence[bytes]) -> Ints:
    return np.frombuffer(b"".join(hashlib.blake2b(item, digest_size=8).digest() for item in items), "<i8")


def remember(encoder: str, digests: Ints, vectors: Floats) -> None:
    _vectors.update(zip(((encoder, digest) for digest in digests.tolist()), vectors, strict=True))
    for key in list(_vectors)[: max(0, len(_vectors) - max(MOST_REMEMBERED, len(digests)))]:
        _vectors.pop(key, None)


def vectors_for(
    encoder: str, digests: Ints, encode: Callable[[list[Path], list[int]], Floats], batch: int, work: Work
) -> Floats:
    """Shape (items, dimensions), each of length 1. `encode` gets the model's files and the items not yet known."""
    model = MODELS[encoder]
    vectors = np.empty((len(digests), model.dimensions), np.float32)
    unknown = []
    for item, digest in enumerate(digests.tolist()):
        if (known := _vectors.get((encoder, digest))) is None:
            unknown.append(item)
        else:
            vectors[item] = known
    files = model_files(model, work.between(0, 0.2)) if unknown else []

    def encode_some(items: list[int]) -> None:
        new = encode(files, items)
        vectors[items] = new / np.linalg.norm(new, axis=1, keepdims=True)
        remember(encoder, digests[items], vectors[items])

    batches = [unknown[part] for part in blocks(len(unknown), batch)]
    work.aside().do(encode_some, batches[:1])  # By itself, or each worker would load a model of its own.
    work.between(0.2, 1).do(encode_some, batches[1:])
    return vectors
