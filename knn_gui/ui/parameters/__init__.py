"""The Parameters dock: the classifier, its test, and LMNN."""

from PySide6.QtWidgets import QWidget

from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.layouts import column, holding, scrolling
from knn_gui.ui.parameters.classifier import ClassifierControls
from knn_gui.ui.parameters.lmnn import LmnnControls, TrainingControls


def parameters_panel(session: Session, actions: Actions) -> QWidget:
    """Train and Stop stay in sight however far the settings above them are scrolled."""
    settings = scrolling(holding(column(ClassifierControls(session, actions), LmnnControls(session), None)))
    return holding(column(settings, TrainingControls(session, actions), grow=settings, margin=5))
