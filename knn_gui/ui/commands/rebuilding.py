"""A change of looks builds the window's parts anew, even while a job that one of them started is running."""

from typing import TypeVar

from PySide6.QtCore import QObject

Part = TypeVar("Part", bound=QObject)


def present(window: QObject, kind: type[Part]) -> Part:
    """The part that the window has now. What is called when a job ends must use this, and not a part that it kept."""
    part = window.findChild(kind)
    assert part is not None
    return part
