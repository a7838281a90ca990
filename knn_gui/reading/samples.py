"""The tables that come with the application."""

from importlib.resources import files
from pathlib import Path

from knn_gui.language import later

SAMPLES = {
    "wine": later("Wine"),
    "iris": later("Iris"),
    "penguins": later("Penguins"),
    "sheets": later("Sheets"),
    "rents": later("Rents"),
    "digits": later("Digits"),
}
GRIDS = {"digits": (8, 8)}  # of the samples that are pictures
DEFAULT_SAMPLE = "wine"


def sample_path(name: str) -> Path:
    return Path(str(files("knn_gui.resources") / "samples" / f"{name}.csv"))


def is_sample(path: Path | None) -> bool:
    return path is not None and path.resolve() in [sample_path(name).resolve() for name in SAMPLES]
