# What PyInstaller bundles. build.py runs it.
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from knn_gui import __version__

LOADED_BY_NAME = ("knn_gui", "arro3")
icons = Path(workpath).parent
# The graphics driver is the user's own, and needs the user's own copies of these.
SYSTEM_LIBRARIES = ("libstdc++", "libgcc_s", "libgbm", "libdrm", "libglapi", "libX11", "libxcb-glx", "libfontconfig")

analysis = Analysis(
    [find_spec("knn_gui.__main__").origin],
    datas=collect_data_files("knn_gui.resources"),
    hiddenimports=[name for package in LOADED_BY_NAME for name in collect_submodules(package)],
    excludes=["tkinter", "pytest", "setuptools", "PySide6.QtQml", "PySide6.QtQuick"],
)


def is_wanted(name, source):
    path = Path(name)
    if source.startswith(("/lib", "/usr/lib")) and path.name.startswith(SYSTEM_LIBRARIES):
        return False
    return path.name != "libqgtk3.so"  # which would bring all of GTK


def program(name, console):
    icon = str(icons / "knn-gui.ico") if sys.platform == "win32" else None
    return EXE(archive, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True)


archive = PYZ(analysis.pure)
programs = [program("knn-gui", console=sys.platform != "darwin")]
if sys.platform == "win32":  # There a program either has a console or never has one.
    programs.append(program("knn-gui-window", console=False))
contents = [entry for entry in (*analysis.binaries, *analysis.datas) if is_wanted(*entry[:2])]
folder = COLLECT(*programs, contents, name="knn-gui")

if sys.platform == "darwin":
    project = {"CFBundleTypeName": "knn-gui project", "CFBundleTypeExtensions": ["knn"], "CFBundleTypeRole": "Editor"}
    BUNDLE(
        folder,
        name="knn-gui.app",
        icon=str(icons / "knn-gui.icns"),
        bundle_identifier="knn-gui",
        version=__version__,
        info_plist={"CFBundleDocumentTypes": [project], "NSHighResolutionCapable": True},
    )
