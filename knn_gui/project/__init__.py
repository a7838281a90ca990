"""The saved project: a versioned zip of JSON and arrays. docs/project-format.md describes it."""

from knn_gui.project.archive import (
    FORMAT,
    LARGEST_IN_FILES,
    MANIFEST,
    SUFFIX,
    is_project,
    load_project,
    save_project,
)
from knn_gui.project.contents import Project
from knn_gui.project.forms import Json
from knn_gui.project.migrations import VERSION

__all__ = [
    "FORMAT",
    "LARGEST_IN_FILES",
    "MANIFEST",
    "SUFFIX",
    "VERSION",
    "Json",
    "Project",
    "is_project",
    "load_project",
    "save_project",
]
