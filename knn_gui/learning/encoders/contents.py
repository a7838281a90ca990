"""How a text or a picture becomes coordinates. Whatever is fitted is fitted on the training rows alone."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.data.media.content import Content, Texts
from knn_gui.learning.encoders.principal import principal_directions

if TYPE_CHECKING:
    from sklearn.feature_extraction.text import TfidfVectorizer

MOST_EXACT = 6_000_000  # rows × dimensions; past it, only the leading directions are kept
PIXEL_DIRECTIONS, WORD_DIRECTIONS = 164, 300
FITTED_PICTURES = 5000


@dataclass(frozen=True, eq=False)
class VectorEncoder:
    """A pretrained model's vectors as they are, or pixels with a total variance of 1, as one category has."""

    content: Content
    center: Floats
    scale: float = 1.0
    basis: Floats | None = None  # principal directions, as rows

    @staticmethod
    def fit(content: Content, items: Ints) -> "VectorEncoder":
        vectors = content.vectors(items[:: 1 + len(items) // FITTED_PICTURES]).astype(float)
        if content.is_pretrained:
            return VectorEncoder(content, np.zeros(vectors.shape[1]))
        is_large = len(items) * vectors.shape[1] > MOST_EXACT and vectors.shape[1] > PIXEL_DIRECTIONS
        basis = principal_directions(vectors, PIXEL_DIRECTIONS) if is_large else None
        return VectorEncoder(content, vectors.mean(axis=0), float(np.sqrt(vectors.var(axis=0).sum())) or 1.0, basis)

    def __len__(self) -> int:
        return len(self.center if self.basis is None else self.basis)

    def __call__(self, values: Floats) -> Floats:
        """From item numbers (rows,) to (rows, coordinates). A missing item lies far from every other."""
        points = np.zeros((len(values), len(self)))
        points[:, 0] = 2.0
        known = np.flatnonzero(~np.isnan(values))
        for part in blocks(len(known), 500_000 // len(self.center)):
            vectors = (self.content.vectors(values[known[part]].astype(np.intp)) - self.center) / self.scale
            points[known[part]] = vectors if self.basis is None else vectors @ self.basis.T
        return points


@dataclass(frozen=True, eq=False)
class WordEncoder:
    """TF-IDF, of length 1. A text with no known word gets an axis of its own, as far as can be from the others."""

    content: Texts
    vectorizer: "TfidfVectorizer"
    basis: Floats | None = None

    @staticmethod
    def fit(texts: Texts, items: Ints) -> "WordEncoder | None":
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.utils.extmath import randomized_svd

        if not any(map(texts.words, items.tolist())):
            return None
        vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True, max_features=30_000)
        weights = vectorizer.fit_transform(map(texts.words, items.tolist()))
        if weights.shape[0] * weights.shape[1] <= MOST_EXACT or weights.shape[1] <= WORD_DIRECTIONS:
            return WordEncoder(texts, vectorizer)
        basis = randomized_svd(weights, WORD_DIRECTIONS, n_iter=2, random_state=0)[2]
        return WordEncoder(texts, vectorizer, np.ascontiguousarray(basis.T))

    def __len__(self) -> int:
        return 1 + (len(self.vectorizer.idf_) if self.basis is None else self.basis.shape[1])

    def __call__(self, values: Floats) -> Floats:
        points = np.zeros((len(values), len(self)))
        if len(known := np.flatnonzero(~np.isnan(values))):
            weights = self.vectorizer.transform(map(self.content.words, values[known].astype(np.intp).tolist()))
            points[known, :-1] = weights.toarray() if self.basis is None else weights @ self.basis
        lengths = np.linalg.norm(points, axis=1)
        points[lengths == 0, -1] = 1.0
        return np.asarray(points / np.where(lengths > 0, lengths, 1.0)[:, None])

    def names(self) -> list[str] | None:
        return [*self.vectorizer.get_feature_names_out(), "∅"] if self.basis is None else None
