"""The licenses of all that goes into the application."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path

HERE = Path(__file__).resolve().parent
RESOURCES = Path(str(files("knn_gui.resources")))
LICENSE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
NOT_BUNDLED = {"knn-gui", "pip", "altgraph", "macholib", "pefile"}
QT = """Qt and PySide6 are used unchanged under the LGPL, version 3. They are separate libraries in this folder, and
you may replace them. Their source is at https://download.qt.io/official_releases/, and the licenses of what Qt itself
includes are at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def license_text(libraries: list[str]) -> str:
    """`libraries` are the paths that the bundled shared libraries were copied from."""
    sections = [*_python(), *_packages(), *_system(libraries)]
    sections += [("Qt", "\n\n".join([QT, _read(HERE / "LGPL-3.txt"), _read(HERE / "GPL-3.txt")]))]
    sections += [(f"The {name}", _read(RESOURCES / name / "CREDITS.md")) for name in ("samples", "icons")]
    return "".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}\n\n" for title, text in sections)


def _python() -> Iterator[tuple[str, str]]:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    texts = [_read(path) for folder in folders for path in folder.glob("LICENSE*")]
    yield f"Python {platform.python_version()}", "\n".join(texts) or "PSF-2.0, https://docs.python.org/3/license.html"


def _packages() -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        if package.name.lower() not in NOT_BUNDLED:
            about = package.metadata
            own = [path for path in package.files or () if LICENSE_FILE.search(path.name) and ".py" not in path.suffix]
            named = about.get("License-Expression") or about.get("License") or ""
            texts = dict.fromkeys([named, *(_read(Path(path.locate())) for path in own)])
            yield f"{package.name} {package.version}", "\n\n".join(texts)


def _system(libraries: list[str]) -> Iterator[tuple[str, str]]:
    """Those that came from Debian's or Ubuntu's packages."""
    patterns = [f"*/{Path(path).name}" for path in libraries if path.startswith(("/lib", "/usr/lib"))]
    if patterns and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
        for name in sorted({line.split(":")[0] for line in owners.splitlines()}):
            if (path := Path("/usr/share/doc", name, "copyright")).exists():
                yield name, _read(path)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
