"""A column's pictures, small enough to keep in memory and in a project."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knn_gui.arrays import Ints

Pixels = NDArray[np.uint8]  # shape (height, width, 1 or 3)
Levels = tuple[float, float]  # the values that count as black and as white
SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif", ".pgm", ".ppm", ".pbm")


@dataclass(frozen=True, eq=False)
class Pictures:
    """One per row: a stack of shape (rows, height, width, channels), or small image files end to end."""

    content: Pixels
    ends: Ints | None = None  # of each file; a row with no picture has an empty one
    levels: Levels | None = None  # of those that came with more than 8 bits; a second file's are read by the same

    def __post_init__(self) -> None:
        is_stack = self.ends is None and self.content.ndim == 4 and self.content.shape[3] in (1, 3)
        if self.content.dtype != np.uint8 or not (is_stack or (self.ends is not None and self.content.ndim == 1)):
            raise ValueError("inconsistent pictures")

    @staticmethod
    def of_files(files: Sequence[bytes], levels: Levels | None = None) -> "Pictures":
        return Pictures(np.frombuffer(b"".join(files), np.uint8), np.cumsum([len(file) for file in files]), levels)

    def __len__(self) -> int:
        return len(self.content if self.ends is None else self.ends)

    def stored(self, row: int) -> bytes:
        if self.ends is None:
            return bytes(self.content[row].tobytes())
        return self.content[self.ends[row - 1] if row else 0 : self.ends[row]].tobytes()

    def has(self, row: int) -> bool:
        return row < len(self) and (self.ends is None or bool(self.ends[row] > (self.ends[row - 1] if row else 0)))

    def pixels(self, row: int) -> Pixels:
        if self.ends is None:
            return np.asarray(self.content[row])
        return _decoded(self.stored(row))

    def file(self, row: int) -> bytes:
        """As a small image file, which is empty where the row has no picture."""
        if not self.has(row):
            return b""
        if self.ends is not None:
            return self.stored(row)
        from PIL import Image

        pixels, file = self.content[row], io.BytesIO()
        Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(file, "PNG")
        return file.getvalue()

    def extended(self, files: Sequence[bytes]) -> "Pictures":
        """With a row more for each. A stack takes them at its own size."""
        if self.ends is not None:
            more = Pictures.of_files(files)
            assert more.ends is not None
            return Pictures(
                np.r_[self.content, more.content], np.r_[self.ends, len(self.content) + more.ends], self.levels
            )
        _, height, width, channels = self.content.shape
        blank = np.zeros((height, width, channels), np.uint8)
        stack = [resized(_decoded(file), width, height, channels) if file else blank for file in files]
        return Pictures(np.concatenate([self.content, stack]), None, self.levels)


def _decoded(file: bytes) -> Pixels:
    from PIL import Image

    return np.atleast_3d(np.asarray(Image.open(io.BytesIO(file), formats=("PNG", "JPEG"))))


def is_picture_name(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def resized(pixels: Pixels, width: int, height: int, channels: int) -> Pixels:
    if pixels.shape == (height, width, channels):
        return pixels
    from PIL import Image

    image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).convert("L" if channels == 1 else "RGB")
    return np.atleast_3d(np.asarray(image.resize((width, height), Image.Resampling.BICUBIC)))


def as_bytes(values: NDArray[np.generic], low: float, high: float) -> Pixels:
    """Numbers of any type, with `low` as black and `high` as white."""
    scaled = (np.nan_to_num(values.astype(np.float32), nan=low) - low) * (255 / ((high - low) or 1))
    return np.asarray(scaled.round().clip(0, 255), np.uint8)
