"""Where a project's table came from, and whether that file has changed since."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PureWindowsPath

from knn_gui import limits
from knn_gui.files import files_in
from knn_gui.project.forms import Json

MOST_LISTED = 4 * limits.PICTURES  # files, hidden ones too; a folder of more is refused anyway


@dataclass(frozen=True)
class SourceFile:
    path: Path  # absolute
    digest: str  # of what was read from it; empty where that is unknown
    private: bool = False  # a project stores its name alone, and looks for it beside itself

    @staticmethod
    def of(path: Path | None) -> "SourceFile | None":
        return None if path is None else SourceFile(path.absolute(), digest_of(path))

    def has_changed(self) -> bool:
        """A file that is gone has not: there is nothing to reload."""
        return bool(self.digest) and digest_of(self.path) not in ("", self.digest)

    def is_found_at(self, path: Path) -> bool:
        """By name and contents, which is how a private source is known outside its project's folder."""
        return self.private and path.name == self.path.name and digest_of(path) == self.digest != ""

    def to_json(self, project: Path) -> Json:
        if self.private:
            return {"relative": Path(os.path.normpath(self.path)).name, "absolute": None, "digest": self.digest}
        relative = None
        with suppress(ValueError):  # On Windows no relative path leads to another drive.
            relative = Path(os.path.relpath(self.path, project.absolute().parent)).as_posix()
        return {"relative": relative, "absolute": str(self.path), "digest": self.digest}

    @staticmethod
    def from_json(stored: Json, project: Path) -> "SourceFile":
        """Where it lies if the two were moved together, else where it was, else an exact copy beside the project.

        The stored paths may be those of another system.
        """
        folder, digest, places = project.absolute().parent, str(stored["digest"]), []
        if stored["relative"] is not None:
            places.append(Path(os.path.normpath(folder / stored["relative"])))
        if stored["absolute"] is not None:
            written = PureWindowsPath(stored["absolute"])
            places.append(Path(written.as_posix() if written.drive else stored["absolute"]))
        if (path := next(filter(os.path.exists, places), None)) is None:
            beside = folder / places[0].name
            path = beside if digest and digest_of(beside) == digest else places[0]
        return SourceFile(path, digest, private=stored["absolute"] is None)


def digest_of(path: Path) -> str:
    """Of a file's bytes, or of the names and sizes of a folder's files. A pipe cannot be read twice, and has none."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        if path.is_dir():
            files = filter(Path.is_file, islice(files_in(path), MOST_LISTED))
            listing = [(file.relative_to(path).as_posix(), file.stat().st_size) for file in files]
            return hashlib.sha256(ascii(listing).encode()).hexdigest()
    return ""
