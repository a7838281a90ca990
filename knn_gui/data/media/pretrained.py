"""The pretrained models: where they come from, and the vectors that they have given so far."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.messages import MediaCode, Message, Refusal
from knn_gui.work import Work

MOST_REMEMBERED = 200_000


@dataclass(frozen=True)
class Pretrained:
    encoder: str
    repository: str
    files: tuple[str, ...]
    megabytes: int
    license: str = "Apache-2.0"
    dimensions: int = 384

    def absence(self) -> Message:
        facts = {"megabytes": self.megabytes, "license": self.license}
        return MediaCode.MODEL_ABSENT(encoder=self.encoder, model=self.repository, **facts)

    def misfit(self, folder: Path) -> Refusal:
        return Refusal(MediaCode.BAD_MODEL(folder=folder.name, model=self.repository, files=self.files))


MODELS = {
    "photos": Pretrained("photos", "facebook/dinov2-small", ("model.safetensors",), 88),
    "meaning": Pretrained("meaning", "Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model_quantized.onnx"), 23),
}

_folders: dict[str, Path] = {}
_permitted: set[str] = set()
_vectors: dict[tuple[str, int], Floats] = {}


def use_folder(encoder: str, folder: Path) -> None:
    """Take the model from the user's own copy."""
    if not all((folder / name).is_file() for name in MODELS[encoder].files):
        raise MODELS[encoder].misfit(folder)
    _folders[encoder] = folder


def permit_download(*encoders: str) -> None:
    """Nothing is downloaded until the user has agreed, and nothing is ever uploaded."""
    _permitted.update(encoders)


def model_files(model: Pretrained, work: Work) -> list[Path]:
    if folder := _folders.get(model.encoder):
        return [folder / name for name in model.files]
    from huggingface_hub import try_to_load_from_cache

    cached = [try_to_load_from_cache(model.repository, name) for name in model.files]
    if all(isinstance(path, str) for path in cached):
        return [Path(str(path)) for path in cached]
    if model.encoder not in _permitted:
        raise Refusal(model.absence())
    return _download(model, work)


def _download(model: Pretrained, work: Work) -> list[Path]:
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    from knn_gui.work import Stopped

    received = 0.0

    class Progress(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += n or 0
            work.progress(min(1.0, received / model.megabytes / 1e6))

    constants.HF_HUB_DISABLE_XET = True  # Its transfers run outside Python, where Stop could not end them.
    try:
        return [Path(hf_hub_download(model.repository, name, tqdm_class=Progress)) for name in model.files]
    except Stopped:
        raise
    except Exception as fault:  # The hub's client raises its own errors, and those of its HTTP library.
        raise Refusal(MediaCode.MODEL_UNREACHABLE(model=model.repository)) from fault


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

    for _ in work.between(0.2, 1).each(encode_some, [unknown[part] for part in blocks(len(unknown), batch)]):
        pass
    return vectors
