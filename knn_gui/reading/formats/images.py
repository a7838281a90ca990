"""One picture file, as a small, upright, opaque picture of 8 bits."""

import io
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from knn_gui import limits
from knn_gui.data.media.pictures import Levels, as_bytes

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFile import ImageFile

KEPT_SIDE = 224
LOSSLESS_SIDE = 64
ALL_16_BITS = 0.0, 65535.0
NEARLY_WHITE = 230
_NO_DATA, _HUGE = (-9999, -32768), 1e30
_MOST_SPANS = 5  # beyond the middle 98% of a picture's values
_BITS, _PLANAR = 258, 284  # tags of TIFF
# What Pillow and its plug-in for HEIC raise on a file that is damaged, or is no picture.
PICTURE_FAULTS = OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, OverflowError


class Oversized(Exception):
    """Past the limit, which is known before anything is decoded."""


def value_range(file: IO[bytes]) -> Levels | None:
    """Of a picture with more than 8 bits. Any other is not decoded."""
    with _opened(file) as image:
        values = _deep_values(image, file)
    return None if values is None else finite_range(_without_outliers(values))


def _without_outliers(values: NDArray[Any]) -> NDArray[Any]:
    """A code for "no data", or a hot pixel, would leave the whole set a few shades of gray."""
    values = values[np.abs(values.astype(np.float64)) < _HUGE]
    values = values[~np.isin(values, _NO_DATA)]
    low, high = np.percentile(values[:: 1 + len(values) // 100_000], [1, 99]) if len(values) else (0, 0)
    reach = _MOST_SPANS * (high - low)
    return values[(values >= low - reach) & (values <= high + reach)] if reach else values


def finite_range(values: NDArray[Any]) -> Levels | None:
    finite = values[np.isfinite(values)] if values.dtype.kind == "f" else values
    return (float(finite.min()), float(finite.max())) if finite.size else None


def levels_for(ranges: Iterable[Levels | None]) -> Levels | None:
    """One black and one white for a whole set, so that a darker picture stays darker.

    A file does not say how many of its bits are used. Values that span a good part of 16 are left as they are.
    """
    if not (known := list(filter(None, ranges))):
        return None
    low, high = min(low for low, _ in known), max(high for _, high in known)
    black, white = ALL_16_BITS
    return ALL_16_BITS if black <= low and high <= white and not 0 < high - low < white / 4 else (low, high)


def shrunk(file: IO[bytes], levels: Levels | None) -> bytes:
    """As a PNG or JPEG of at most KEPT_SIDE pixels a side."""
    from PIL import Image, ImageOps

    with _opened(file) as opened:
        opened.draft(None, (2 * KEPT_SIDE, 2 * KEPT_SIDE))
        image: Image.Image = opened
        if (values := _deep_values(opened, file)) is not None:
            image = Image.fromarray(as_bytes(values, *(levels or ALL_16_BITS)))
            image.info = {key: opened.info[key] for key in opened.info.keys() & {"exif"}}
            if opened.mode == "RGBA":
                image.putalpha(opened.getchannel("A"))
        image = small_and_opaque(ImageOps.exif_transpose(image))
    small = io.BytesIO()
    image.save(small, "PNG" if max(image.size) <= LOSSLESS_SIDE else "JPEG", quality=92)
    return small.getvalue()


def small_and_opaque(image: "Image") -> "Image":
    """Gray or RGB. A clear ground becomes white, or black where what is drawn on it is white itself."""
    from PIL import Image, ImageStat

    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        image = image.convert("RGBA")
        drawn = ImageStat.Stat(image.convert("L"), image.getchannel("A"))
        ground = "black" if drawn.count[0] and drawn.mean[0] > NEARLY_WHITE else "white"
        image = Image.alpha_composite(Image.new("RGBA", image.size, ground), image)
    image = image.convert(mode)
    image.thumbnail((KEPT_SIDE, KEPT_SIDE))
    return image


@contextmanager
def _opened(file: IO[bytes]) -> Iterator["ImageFile"]:
    """One at a time: silencing Pillow's warnings is not safe across threads."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_formats()) as image:
            if image.width * image.height > limits.PIXELS:
                raise Oversized
            yield image
    except Image.DecompressionBombError as fault:
        raise Oversized from fault


@cache
def _formats() -> tuple[str, ...]:
    """None of these starts another program."""
    usual = "JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "PPM"
    if find_spec("pi_heif") is None:  # as on Windows on ARM
        return usual
    from pi_heif import register_heif_opener

    register_heif_opener()
    return *usual, "HEIF"


def _deep_values(image: "ImageFile", file: IO[bytes]) -> NDArray[Any] | None:
    """Shape (height, width) or (height, width, 3), if it has more than 8 bits."""
    if image.mode.startswith(("I", "F")):
        return np.asarray(image)
    tags = getattr(image, "tag_v2", {})
    if tags.get(_PLANAR) == 2 and max(tags.get(_BITS, [8])) > 8:
        raise ValueError("Pillow would mix up the bytes of a TIFF that keeps each deep color apart")
    if image.mode not in ("RGB", "RGBA") or not image.tile or not _layout(image.tile[0]).startswith(f"{image.mode};16"):
        return None
    # Of a color, Pillow keeps the high byte. With the order of the bytes turned round it gives the low one.
    high = np.asarray(image)
    with _opened(file) as again:
        again.tile = [_with_bytes_swapped(tile) for tile in again.tile]
        return np.asarray(high.astype(np.uint16) << 8 | np.asarray(again))[..., :3]


def _layout(tile: Any) -> str:
    """Pillow's "raw mode", such as RGB;16B."""
    return str(tile.args[0] if isinstance(tile.args, tuple) else tile.args)


def _with_bytes_swapped(tile: Any) -> Any:
    layout = _layout(tile)
    is_big_endian = layout.endswith("B") or (layout.endswith("N") and sys.byteorder == "big")
    swapped = layout[:-1] + ("L" if is_big_endian else "B")
    return tile._replace(args=(swapped, *tile.args[1:]) if isinstance(tile.args, tuple) else swapped)
