"""How a text or a picture becomes coordinates. Whatever is fitted is fitted on the training rows alone."""

import math
from collections import Counter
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
NEW_WORD = 2  # its weight against the rarest known word. At 1, "what is the" makes a stranger look familiar.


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

    def kept_lengths(self, values: Floats, are_training: bool) -> Floats:
        """How much of each text's length of 1 the coordinates hold, once its new words count too.

        A word is new if no training row has it, other than the text's own.
        """
        weights, places = self.vectorizer.idf_, self.vectorizer.vocabulary_
        rarest, kept = weights.max(), np.ones(len(values))
        known = np.flatnonzero(~np.isnan(values))
        texts = [self.content.words(item) for item in values[known].astype(np.intp).tolist()]
        for row, words in zip(known, texts, strict=True):
            held = whole = 0.0
            for word, count in Counter(words).items():
                weight = weights[places[word]] if word in places else 0.0
                is_new = weight == 0 or (are_training and weight == rarest)
                held += ((1 + math.log(count)) * weight) ** 2
                whole += ((1 + math.log(count)) * (NEW_WORD * rarest if is_new else weight)) ** 2
            kept[row] = math.sqrt(held / (whole or 1.0))
        if self.basis is not None and texts:
            kept[known] *= np.linalg.norm(self.vectorizer.transform(texts) @ self.basis, axis=1)
        return kept

    def names(self) -> list[str] | None:
        return [*self.vectorizer.get_feature_names_out(), "∅"] if self.basis is None else None
