"""Texts, pictures and grids of pixels as one feature each."""

import math
from collections.abc import Sequence

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Floats
from knn_gui.data.features import Feature
from knn_gui.data.media.content import PIXEL_SIDE, Album, Content, Texts
from knn_gui.data.media.pictures import Pictures, as_bytes
from knn_gui.data.media.pretrained import MODELS
from knn_gui.data.roles import Roles
from knn_gui.data.table import Column, Kind, Table
from knn_gui.data.values.categories import NONE
from knn_gui.data.values.compact import Compact
from knn_gui.messages import Code, Message, Refusal
from knn_gui.work import Work


def text_feature(columns: Sequence[Column], at: int, roles: Roles, work: Work) -> Feature:
    """`columns` are the first file's, then the second's."""
    items: dict[str, int] = {}
    values = []
    for column in columns:
        names, codes = column.categories.names, column.categories.codes
        if long := [code for code, text in enumerate(names) if len(text) > limits.CHARACTERS]:
            row = int(np.argmax(codes == long[0])) + 1
            raise Refusal(Code.TOO_LONG_TEXT(row=row, column=column.name, limit=limits.CHARACTERS))
        numbers = np.array([*(items.setdefault(text, len(items)) for text in names), np.nan])
        values.append(numbers[np.where(codes == NONE, -1, codes)])
    texts = Texts(roles.text_encoder, list(items))
    texts.prepare(work)
    return Feature(columns[0].name, at, Kind.TEXT, Compact(np.concatenate(values)), content=texts)


def picture_feature(
    columns: Sequence[Column], at: int, roles: Roles, notices: list[Message], work: Work, like: Content | None = None
) -> Feature:
    """Given an album to be `like`, its pixels are seen at the same size."""
    parts: list[Pictures] = []
    values = []
    for column in columns:
        if (pictures := column.pictures) is None or not pictures.content.size:
            raise Refusal(Code.NOT_PICTURES(column=column.name, example=next(iter(column.categories.names), "–")))
        present = [pictures.has(row) for row in range(len(column.cells))]
        values.append(np.where(present, sum(map(len, parts)) + np.arange(len(present)), np.nan))
        parts.append(pictures)
    album = Album(roles.picture_encoder or "pixels", parts, roles.straighten)
    if isinstance(like, Album):
        album.shape = like.shape
    album.prepare(work)
    first = album.pixels(int(np.nanmin(np.r_[values[0], len(parts[0]) - 1])))
    if not album.is_pretrained and first is not None and max(first.shape) > 2 * PIXEL_SIDE:
        model = MODELS["photos"]
        question = Code.CHOOSE_ENCODER(model=model.repository, megabytes=model.megabytes, license=model.license)
        notices.append(Code.BY_PIXELS() if roles.picture_encoder else question)
    return Feature(columns[0].name, at, Kind.PICTURE, Compact(np.concatenate(values)), content=album)


def grid_feature(pixels: Sequence[Feature], first: Table, roles: Roles, work: Work) -> Feature:
    """Number features, line by line, as one picture. The `first` file's rows set black and white."""
    assert roles.grid is not None
    width, height = roles.grid
    if len(pixels) != width * height:
        raise Refusal(Code.BAD_GRID(width=width, height=height, pixels=width * height, count=len(pixels)))
    own = [first.columns[pixel.column].numbers.compact for pixel in pixels]
    low = min(float(np.fmin.reduce(values[:], initial=np.inf)) for values in own)
    high = max(float(np.fmax.reduce(values[:], initial=-np.inf)) for values in own)
    stack = np.stack([as_bytes(pixel.values[:], low, high) for pixel in pixels], axis=1).reshape(-1, height, width, 1)
    album = Album(roles.picture_encoder or "pixels", [Pictures(stack)], roles.straighten)
    album.prepare(work)
    return Feature(
        "picture", pixels[0].column, Kind.PICTURE, Compact(np.arange(len(stack), dtype=float)), content=album
    )


def likely_grid(features: Sequence[Feature]) -> tuple[int, int] | None:
    """A square number of features on one scale, each of which resembles the one a line further on."""
    side = math.isqrt(len(features))
    if side < 5 or side**2 != len(features) or any(feature.kind is not Kind.NUMBER for feature in features):
        return None
    highs = np.array([feature.span[1] for feature in features])
    if np.median(highs) < 0.8 * highs.max():
        return None
    values: Floats = np.nan_to_num([feature.values[:500] for feature in features]) / (np.abs(highs).max() or 1.0)
    values -= values.mean(axis=1, keepdims=True)

    def likeness(step: int) -> float:
        return float(np.vdot(values[step:], values[:-step]) / (np.vdot(values, values) or 1.0))

    return (side, side) if likeness(side) > max(0.25, likeness(side // 2) + 0.1) else None
