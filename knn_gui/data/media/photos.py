"""The forward pass of DINOv2-small, a vision transformer, in numpy. A photo's vector is its class token."""

import time
from functools import lru_cache
from pathlib import Path

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.media.pictures import Pixels, resized

SIDE, PATCH, HEADS, LAYERS, WIDTH = 168, 14, 6, 12, 384
GRID = SIDE // PATCH
MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)


def encode_photo(file: Path, pixels: Pixels) -> Floats:
    """Shape (WIDTH,). The whole photo is squeezed into a square."""
    weights = _weights(file)

    def linear(name: str, tokens: Floats) -> Floats:
        return tokens @ weights[f"{name}.weight"].reshape(len(weights[f"{name}.bias"]), -1).T + weights[f"{name}.bias"]

    def normalized(name: str, tokens: Floats) -> Floats:
        centered = tokens - tokens.mean(axis=-1, keepdims=True)
        standard = centered / np.sqrt((centered**2).mean(axis=-1, keepdims=True) + 1e-6)
        return np.asarray(standard * weights[f"{name}.weight"] + weights[f"{name}.bias"])

    image = (resized(pixels, SIDE, SIDE, 3).astype(np.float32) / 255 - MEAN) / DEVIATION
    patches = image.reshape(GRID, PATCH, GRID, PATCH, 3).transpose(0, 2, 4, 1, 3).reshape(GRID**2, -1)
    tokens = np.vstack([weights["embeddings.cls_token"][0], linear("embeddings.patch_embeddings.projection", patches)])
    tokens += weights["positions"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        seen = normalized(f"{layer}.norm1", tokens)
        query, key, value = (linear(f"{layer}.attention.attention.{part}", seen) for part in ("query", "key", "value"))
        attended = linear(f"{layer}.attention.output.dense", _attention(query, key, value))
        tokens += weights[f"{layer}.layer_scale1.lambda1"] * attended
        hidden = _gelu(linear(f"{layer}.mlp.fc1", normalized(f"{layer}.norm2", tokens)))
        tokens += weights[f"{layer}.layer_scale2.lambda1"] * linear(f"{layer}.mlp.fc2", hidden)
    return normalized("layernorm", tokens[0])


def _attention(query: Floats, key: Floats, value: Floats) -> Floats:
    query, key, value = (each.reshape(len(each), HEADS, -1).transpose(1, 0, 2) for each in (query, key, value))
    scores = query @ key.transpose(0, 2, 1) / (WIDTH / HEADS) ** 0.5
    shares = np.exp((scores - scores.max(axis=2, keepdims=True)).clip(min=-60))
    return np.asarray((shares @ value / shares.sum(axis=2, keepdims=True)).transpose(1, 0, 2).reshape(-1, WIDTH))


def _gelu(values: Floats) -> Floats:
    """By the usual tanh form, which is within 0.001 of the exact one and many times quicker."""
    return np.asarray(0.5 * values * (1 + np.tanh(0.7978845608 * values * (1 + 0.044715 * values * values))))


@lru_cache(maxsize=1)
def _weights(file: Path) -> dict[str, Floats]:
    from safetensors import safe_open

    weights = {}
    with safe_open(file, "numpy") as stored_weights:
        for name in stored_weights.keys():  # noqa: SIM118
            weights[name] = stored_weights.get_tensor(name)
            time.sleep(0.001)  # The library keeps Python's lock while it copies, and the window needs its turns.
    stored = weights["embeddings.position_embeddings"][0]
    side = round((len(stored) - 1) ** 0.5)
    mix = _bicubic(side, GRID)
    grid = np.einsum("ai,bj,ijc->abc", mix, mix, stored[1:].reshape(side, side, WIDTH), optimize=True)
    return weights | {"positions": np.vstack([stored[:1], grid.reshape(-1, WIDTH)])}


def _bicubic(old: int, new: int) -> Floats:
    """Shape (new, old): the cubic convolution with a = −0.75 that the model's positions are resampled by."""
    mix = np.zeros((new, old), np.float32)
    for line, place in zip(mix, (np.arange(new) + 0.5) * old / new - 0.5, strict=True):
        for source in range(int(np.floor(place)) - 1, int(np.floor(place)) + 3):
            gap = abs(place - source)
            weight = (1.25 * gap - 2.25) * gap**2 + 1 if gap <= 1 else -0.75 * (gap - 1) * (gap - 2) ** 2
            line[min(max(source, 0), old - 1)] += weight
    return mix
