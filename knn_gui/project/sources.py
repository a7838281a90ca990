"""Where a project's table came from, and whether that file has changed since."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from knn_gui.project.codec import Json


@dataclass(frozen=True)
class SourceFile:
    path: Path  # absolute
    digest: str = ""  # of what was read from it; empty where that is unknown

    @staticmethod
    def of(path: Path | None) -> "SourceFile | None":
        return None if path is None else SourceFile(path.absolute(), _digest(path))

    def has_changed(self) -> bool:
        """A file that is gone has not: there is nothing to reload."""
        return bool(self.digest) and _digest(self.path) not in ("", self.digest)

    def to_json(self, project: Path) -> Json:
        relative = None
        with suppress(ValueError):  # On Windows no relative path leads to another drive.
            relative = Path(os.path.relpath(self.path, project.absolute().parent)).as_posix()
        return {"relative": relative, "absolute": str(self.path), "digest": self.digest}

    @staticmethod
    def from_json(stored: Json, project: Path) -> "SourceFile":
        """Beside the project if the two were moved together, else where it was."""
        places = [Path(stored["absolute"])]
        if stored["relative"] is not None:
            places.insert(0, Path(os.path.normpath(project.absolute().parent / stored["relative"])))
        return SourceFile(next(filter(os.path.exists, places), places[0]), str(stored["digest"]))


def _digest(path: Path) -> str:
    """Of a file's bytes, or of the names and sizes of a folder's files. A pipe cannot be read twice, and has none."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.is_file())
            listing = [(file.relative_to(path).as_posix(), file.stat().st_size) for file in files]
            return hashlib.sha256(ascii(listing).encode()).hexdigest()
    return ""
