"""k, the metric, votes, scaling, and how to test."""

from collections.abc import Mapping

from knn_gui.language import tr
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.settings import SCALINGS, TESTS, WEIGHTS
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.fields import Choice, Number, form
from knn_gui.ui.common.panel import Panel

LARGEST_P = 1e6


class ClassifierControls(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.document.changed, even_hidden=True)
        document = session.document
        tip = tr("How many of the nearest rows vote. Few follow every quirk of the data; many blur the classes.")
        k = Number(tr("Neighbors k"), tip, (1, 1_000_000), slide=(1, 100), logarithmic=True, object_name="k")
        tip = tr("How the distance between two rows is measured.")
        metric = Choice(tr("Metric"), tip, _translated({name: each.title for name, each in METRICS.items()}), "metric")
        tip = tr(
            "1 adds up the differences (Manhattan), 2 is the straight line (Euclidean), and a large p heeds only the"
            " largest difference. Changing it selects the Minkowski metric."
        )
        self._p = Number(
            "p", tip, (1, LARGEST_P), decimals=2, step=0.25, slide=(1, 16), logarithmic=True, object_name="p"
        )
        tip = tr("Whether every neighbor has one vote, or nearer ones count more (1 / distance).")
        weights = Choice(tr("Votes"), tip, _translated(WEIGHTS), "weights")
        tip = tr("Puts the features on one scale. Without it, the feature with the largest numbers decides.")
        scaling = Choice(tr("Scaling"), tip, _translated(SCALINGS), "scaling")
        self._settings: dict[str, Number | Choice] = {"k": k, "metric": metric, "weights": weights, "scaling": scaling}
        tip = tr("Which rows are kept out of training, so that the score is about rows the model has not seen.")
        self._kind = Choice(tr("Test by"), tip, object_name="test")
        tip = tr("The rows are dealt into this many parts, and each part is tested by the rest.")
        self._folds = Number(tr("Folds"), tip, (2, 100), object_name="folds")
        tip = tr("The share of the rows to test on.")
        self._share = Number(tr("Rows to test"), tip, (0.1, 99.9), decimals=1, step=5, object_name="share")
        self._share.spin.setSuffix("%")
        self._form = form(k, metric, self._p, weights, scaling, self._kind, self._folds, self._share)
        self.setLayout(self._form)

        for name, control in self._settings.items():
            control.chosen.connect(lambda value, name=name: document.change_settings(**{name: value}))
        self._p.chosen.connect(lambda p: document.change_settings(metric="minkowski", p=p))
        self._kind.chosen.connect(lambda kind: document.change_protocol(kind=kind))
        self._folds.chosen.connect(lambda folds: document.change_protocol(folds=folds))
        self._share.chosen.connect(lambda share: document.change_protocol(share=round(share / 100, 6)))
        actions.more_k.triggered.connect(k.spin.stepUp)
        actions.less_k.triggered.connect(k.spin.stepDown)
        self._k = k

    def refresh(self) -> None:
        state = self.session.document.state
        settings, protocol = state.settings, state.protocol
        self._k.slide_between(1, max(2, min(200, len(state.dataset.labelled) // 2)))
        for name, control in self._settings.items():
            control.show_value(getattr(settings, name))
        # Only where the metric is a p-norm with a p that the box can show.
        self._p.setEnabled(not (settings.learned or settings.angular or settings.metric == "chebyshev"))
        self._p.show_value(min(LARGEST_P, settings.order if self._p.isEnabled() else settings.p))
        kinds = {kind: title for kind, title in TESTS.items() if kind != "file" or state.dataset.second}
        self._kind.offer(_translated(kinds))
        self._kind.show_value(protocol.kind)
        self._folds.spin.setMaximum(max(100, protocol.folds))
        self._folds.show_value(protocol.folds)
        self._share.show_value(100 * protocol.share)
        self._form.setRowVisible(self._folds, protocol.kind == "folds")
        self._form.setRowVisible(self._share, protocol.kind in ("holdout", "first"))


def _translated(titles: Mapping[str, str]) -> dict[str, str]:
    return {name: tr(title) for name, title in titles.items()}
