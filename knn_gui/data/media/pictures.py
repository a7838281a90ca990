"""A column's pictures, small enough to keep in memory and in a project."""

import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from knn_gui import limits
from knn_gui.arrays import Ints
from knn_gui.messages import Code, Refusal

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels = NDArray[np.uint8]  # shape (height, width, 1 or 3)
SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pbm")
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "PPM")  # None of these starts another program.
KEPT_SIDE = 224
LOSSLESS_SIDE = 64


@dataclass(frozen=True, eq=False)
class Pictures:
    """One per row: a stack of shape (rows, height, width, channels), or small image files end to end."""

    content: Pixels
    ends: Ints | None = None  # of each file; a row with no picture has an empty one

    def __post_init__(self) -> None:
        is_stack = self.ends is None and self.content.ndim == 4 and self.content.shape[3] in (1, 3)
        if self.content.dtype != np.uint8 or not (is_stack or (self.ends is not None and self.content.ndim == 1)):
            raise ValueError("inconsistent pictures")

    @staticmethod
    def of_files(files: Sequence[bytes]) -> "Pictures":
        return Pictures(np.frombuffer(b"".join(files), np.uint8), np.cumsum([len(file) for file in files]))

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
        from PIL import Image

        return np.atleast_3d(np.asarray(Image.open(io.BytesIO(self.stored(row)), formats=FORMATS)))


def shrunk(file: IO[bytes], name: str) -> bytes:
    """An upright, opaque copy of at most KEPT_SIDE pixels a side, or nothing if the file is no picture."""
    from PIL import Image, ImageOps

    too_large = Refusal(Code.TOO_MANY_PIXELS(file=name, limit=limits.PIXELS))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as opened:
            if opened.width * opened.height > limits.PIXELS:
                raise too_large
            opened.draft(None, (2 * KEPT_SIDE, 2 * KEPT_SIDE))
            image = _opaque(ImageOps.exif_transpose(opened))
    except Image.DecompressionBombError as fault:
        raise too_large from fault
    except (OSError, ValueError, SyntaxError, EOFError):
        return b""
    image.thumbnail((KEPT_SIDE, KEPT_SIDE))
    small = io.BytesIO()
    image.save(small, "PNG" if max(image.size) <= LOSSLESS_SIDE else "JPEG", quality=92)
    return small.getvalue()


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


def _opaque(image: "Image") -> "Image":
    """Gray or RGB with 8 bits, on white where it was transparent."""
    from PIL import Image

    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        return Image.fromarray(as_bytes(values, 0, 65535 if image.mode.startswith("I") else float(values.max())))
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert(mode)
