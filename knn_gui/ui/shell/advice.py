"""What to say when Qt cannot start. It imports no Qt."""

import ctypes
import io
import os
import platform
import sys
from contextlib import suppress
from typing import NoReturn

from knn_gui.messages import Code

INSTALLERS = {
    "debian": "apt install libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxkbcommon-x11-0 libegl1 libgl1",
    "fedora": "dnf install xcb-util-cursor xcb-util-wm xcb-util-keysyms libxkbcommon-x11 mesa-libEGL mesa-libGL",
    "arch": "pacman -S xcb-util-cursor xcb-util-wm xcb-util-keysyms libxkbcommon-x11 mesa",
    "suse": "zypper install libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxkbcommon-x11-0 Mesa-libEGL1 Mesa-libGL1",
}


def qt_advice(reason: str) -> str:
    if wording := {"win32": Code.NO_QT_ON_WINDOWS, "darwin": Code.NO_QT_ON_MACOS}.get(sys.platform):
        return str(wording(reason=reason))
    with suppress(OSError):
        system = platform.freedesktop_os_release()
        for family in (system["ID"], *system.get("ID_LIKE", "").split()):
            if family in INSTALLERS:
                return f"{Code.NO_QT_PACKAGES(reason=reason)} sudo {INSTALLERS[family]}"
    return str(Code.NO_QT_LIBRARY(reason=reason))


def give_up(advice: str) -> NoReturn:
    """At once, since Qt would abort next. A program with no console has only a box of the system's to say it in."""
    print(f"knn-gui: {advice}", file=sys.stderr, flush=True)
    if sys.platform == "win32" and not isinstance(sys.stderr, io.TextIOWrapper):
        ctypes.windll.user32.MessageBoxW(None, advice, "knn-gui", 0)
    os._exit(2)
