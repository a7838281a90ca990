"""The pictures or texts behind a feature, whose values are only their item numbers."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.data.media.pictures import Pictures, Pixels, resized
from knn_gui.data.media.pretrained import MODELS
from knn_gui.data.media.vectors import digests_of, vectors_for
from knn_gui.data.media.words import words_of
from knn_gui.language import later
from knn_gui.work import UNWATCHED, Work

PICTURE_ENCODERS = {"pixels": later("Pixels"), "photos": later("Photo model")}
TEXT_ENCODERS = {"words": later("Words"), "meaning": later("English model")}
PIXEL_SIDE = 32


class Content:
    """Items are numbered from 0. One that the user makes up gets the next number, and no number ever changes."""

    def __init__(self, encoder: str, count: int) -> None:
        self.encoder, self.count = encoder, count
        self.digests: Ints = np.empty(0, np.int64)  # of the items, for a pretrained encoder
        self.encoded: Floats = np.empty((0, 0), np.float32)
        self._made_up: dict[int, Floats] = {}

    @property
    def is_pretrained(self) -> bool:
        return self.encoder in MODELS

    def prepare(self, work: Work = UNWATCHED) -> None:
        if self.is_pretrained:
            self.digests = digests_of([self._stored(item) for item in range(self.count)])
            self.encoded = vectors_for(self.encoder, self.digests, self._encode, 4, work)

    def vectors(self, items: Ints) -> Floats:
        """Shape (items, dimensions)."""
        vectors: Floats = self.encoded[items.clip(max=self.count - 1)]
        for place in np.flatnonzero(items >= self.count):
            vectors[place] = self._made_up[items[place]]
        return vectors

    def digest(self, items: Ints) -> bytes:
        digest = hashlib.sha256(self.encoder.encode())
        for item in items.tolist():
            digest.update(self._stored(item) + b"\0")
        return digest.digest()

    def first_alike(self, values: Floats) -> Floats:
        """Item numbers, each replaced by the first of them that has the same content."""
        first: dict[bytes, float] = {}
        return np.array(
            [value if np.isnan(value) else first.setdefault(self._stored(int(value)), value) for value in values]
        )

    def _adopt(self, item: int, work: Work) -> int:
        if self.is_pretrained:
            digest = digests_of([self._stored(item)])
            self._made_up[item] = vectors_for(
                self.encoder, digest, lambda files, _: self._encode(files, [item]), 1, work
            )[0]
        return item

    def _stored(self, item: int) -> bytes:
        raise NotImplementedError

    def _encode(self, files: list[Path], items: list[int]) -> Floats:
        raise NotImplementedError


class Texts(Content):
    def __init__(self, encoder: str, texts: Sequence[str]) -> None:
        super().__init__(encoder, len(texts))
        self.texts = list(texts)

    def add(self, text: str, work: Work = UNWATCHED) -> int:
        self.texts.append(text)
        return self._adopt(len(self.texts) - 1 - self.texts[::-1].index(text), work)

    @cached_property
    def _words(self) -> list[list[str]]:
        return [words_of(text) for text in self.texts[: self.count]]

    def words(self, item: int) -> list[str]:
        return self._words[item] if item < self.count else words_of(self.texts[item])

    def _stored(self, item: int) -> bytes:
        return self.texts[item].encode(errors="replace")

    def _encode(self, files: list[Path], items: list[int]) -> Floats:
        from knn_gui.data.media.meaning import encode_text

        return np.array([encode_text(files, self.texts[item]) for item in items])


class Album(Content):
    """The pictures of the first file, then those of the second."""

    def __init__(self, encoder: str, parts: Sequence[Pictures], straighten: bool = False) -> None:
        super().__init__(encoder, sum(map(len, parts)))
        self.parts, self.straighten = list(parts), straighten

    def add(self, pixels: Pixels, work: Work = UNWATCHED) -> int:
        self.parts.append(part := Pictures(pixels[None]))
        return self._adopt(sum(map(len, self.parts[: self.parts.index(part)])), work)

    def pixels(self, item: int) -> Pixels | None:
        part, row = self._find(item)
        return part.pixels(row) if part.has(row) else None

    @cached_property
    def shape(self) -> tuple[int, int, int]:
        """What the encoder "pixels" sees: the pictures' own height, width and channels if they are small and alike."""
        own = self.parts[0]
        shapes = {own.pixels(row).shape for row in range(0, len(own), 1 + len(own) // 200) if own.has(row)}
        sizes, channels = {shape[:2] for shape in shapes}, max((shape[2] for shape in shapes), default=1)
        height, width = sizes.pop() if len(sizes) == 1 else (np.inf, np.inf)
        return (int(height), int(width), channels) if height * width <= 64**2 else (PIXEL_SIDE, PIXEL_SIDE, channels)

    def prepare(self, work: Work = UNWATCHED) -> None:
        if self.is_pretrained:
            super().prepare(work)
        else:
            parts = [self._small(each, work) for each in self.parts]
            self._stack = np.concatenate(parts) if len(parts) > 1 else parts[0]

    def vectors(self, items: Ints) -> Floats:
        if self.is_pretrained:
            return super().vectors(items)
        stack = self._stack[items.clip(max=self.count - 1)]
        for place in np.flatnonzero(items >= self.count):
            stack[place] = self._small(self._find(int(items[place]))[0], UNWATCHED)[0]
        return np.asarray(stack.reshape(len(items), -1) / np.float32(255))

    def digest(self, items: Ints) -> bytes:
        return super().digest(items) + bytes([self.straighten])

    def _small(self, part: Pictures, work: Work) -> Pixels:
        height, width, channels = self.shape
        if part.ends is None and part.content.shape[1:] == self.shape:
            stack = part.content
        else:
            stack = np.zeros((len(part), *self.shape), np.uint8)
            for row in filter(part.has, range(len(part))):
                work.check()
                stack[row] = resized(part.pixels(row), width, height, channels)
        if self.straighten:
            stack = np.concatenate(
                list(work.each(lambda rows: straightened(stack[rows]), list(blocks(len(stack), 500))))
            )
        return stack

    def _find(self, item: int) -> tuple[Pictures, int]:
        for part in self.parts:
            if item < len(part):
                return part, item
            item -= len(part)
        raise IndexError(item)

    def _stored(self, item: int) -> bytes:
        part, row = self._find(item)
        return part.stored(row)

    def _encode(self, files: list[Path], items: list[int]) -> Floats:
        from knn_gui.data.media.photos import encode_photo

        blank = np.zeros((1, 1, 1), np.uint8)
        return np.array(
            [encode_photo(files[0], blank if (own := self.pixels(item)) is None else own) for item in items]
        )


def straightened(stack: Pixels) -> Pixels:
    """Shears each picture of shape (pictures, height, width, channels) until its ink stands upright, and centers it."""
    _, height, width, _ = stack.shape
    paper = stack[:, :1, :1].astype(np.float32)
    ink = np.abs(stack - paper).mean(axis=3) + 1e-9
    ink /= ink.sum(axis=(1, 2), keepdims=True)
    ys, xs = np.arange(height)[:, None], np.arange(width)

    def mean(values: Floats | Ints) -> Floats:
        return np.asarray((ink * values).sum(axis=(1, 2), keepdims=True))

    down, across = ys - mean(ys), xs - mean(xs)
    slant = (mean(down * across) / (mean(down**2) + 1e-9)).clip(-1, 1)
    sources = (xs + mean(xs) - (width - 1) / 2 + slant * down + 1).clip(0, width + 1 - 1e-6)[..., None]
    edge = np.broadcast_to(paper, (len(stack), height, 1, stack.shape[3]))
    padded, left = np.concatenate([edge, stack, edge], axis=2), sources.astype(np.intp)
    before, after = (np.take_along_axis(padded, left + step, axis=2) for step in (0, 1))
    return np.asarray((before + (sources - left) * (after - before)).round(), np.uint8)
