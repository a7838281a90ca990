"""Builds a self-contained application into dist/, from the knn-gui that is installed beside PyInstaller."""

import ast
import platform
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from licenses import license_text
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from knn_gui import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK, DIST = ROOT / "build" / "package", ROOT / "dist"
ICON = Path(str(files("knn_gui.resources") / "icons" / "knn-gui.svg"))
DESKTOP_FILES = {"linux": ("knn-gui.desktop", "knn-gui.xml", "register.sh"), "win32": ("register.cmd",)}


def make_icons() -> None:
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(WORK / "knn-gui.png"))
    for suffix in ("ico", "icns"):
        Image.open(WORK / "knn-gui.png").save(WORK / f"knn-gui.{suffix}")


def bundled_libraries() -> list[str]:
    """Where each came from, as PyInstaller noted it."""
    [entries] = ast.literal_eval((WORK / "knn-gui" / "COLLECT-00.toc").read_text(encoding="utf-8"))
    return [source for _, source, kind in entries if kind == "BINARY"]


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    make_icons()
    options = ["--noconfirm", "--log-level", "WARN", "--workpath", WORK, "--distpath", DIST]
    subprocess.run([sys.executable, "-P", "-m", "PyInstaller", *options, HERE / "knn-gui.spec"], check=True)
    folder = DIST / "knn-gui"
    if sys.platform == "darwin":  # The bundle holds all that the folder did.
        shutil.rmtree(folder)
        folder.mkdir()
        shutil.move(DIST / "knn-gui.app", folder)
    for source in (ICON, ROOT / "LICENSE", *(HERE / name for name in DESKTOP_FILES.get(sys.platform, ()))):
        shutil.copy(source, folder)
    (folder / "THIRD-PARTY-LICENSES.txt").write_text(license_text(bundled_libraries()), encoding="utf-8")
    name = f"knn-gui-{__version__}-{platform.system()}-{platform.machine()}".lower()
    print(shutil.make_archive(str(DIST / name), "zip" if sys.platform == "win32" else "gztar", DIST, folder.name))


if __name__ == "__main__":
    main()
