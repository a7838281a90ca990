"""The tests' monkey, for many actions in the real window."""

import ctypes
import gc
import pkgutil
import platform
import sys
import tempfile
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import numpy as np

import knn_gui.ui
from benchmarks.harness import QUICK, heading, in_fresh_process, line, peak_megabytes
from knn_gui.data.media.photos import encode_photo
from knn_gui.data.media.pretrained import MODELS, model_files
from knn_gui.messages import Refusal
from knn_gui.work import UNWATCHED

ACTIONS = 1000 if QUICK else 20_000
REPORT_EVERY = ACTIONS // 10
COUNT_EVERY = min(250, REPORT_EVERY)
LIBRARIES = ("sklearn.ensemble", "scipy.spatial", "scipy.sparse.csgraph", "chardet", "xlsxwriter", "filelock", "regex")
LIBRARIES += ("huggingface_hub.file_download", "PIL.Image", "pi_heif", "dateutil.parser")


class Heap(ctypes.Structure):
    """glibc's `mallinfo2`."""

    _fields_ = tuple(
        (name, ctypes.c_size_t)
        for name in "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost".split()  # noqa: SIM905
    )


def heap_megabytes() -> dict[str, float]:
    if platform.libc_ver()[0] != "glibc":
        return {}
    measure = ctypes.CDLL(None).mallinfo2
    measure.restype = Heap
    heap = measure()
    return {"Heap in use, MB": (heap.uordblks + heap.hblkhd) / 1e6}


def census() -> dict[str, float]:
    """A leak would show in what is alive. The peak alone also rises with what the allocator keeps."""
    from PySide6.QtWidgets import QApplication

    gc.collect()
    return {
        **heap_megabytes(),
        "Python objects, in thousands": sys.getallocatedblocks() / 1000,
        "Widgets": len(QApplication.allWidgets()),
    }


def load_everything() -> None:
    """What loads once, whenever the monkey first comes upon it, is no leak."""
    for name in (*LIBRARIES, *(module.name for module in pkgutil.walk_packages(knn_gui.ui.__path__, "knn_gui.ui."))):
        import_module(name)
    with suppress(Refusal):  # where the model has not been downloaded
        encode_photo(model_files(MODELS["photos"], UNWATCHED)[0], np.zeros((8, 8, 3), np.uint8))


def soak(actions: int, seed: int) -> tuple[list[str], int, list[dict[str, float]]]:
    from knn_gui.session.document.origin import Origin
    from knn_gui.ui.shell.launch import prepare
    from tests.ui.monkey import Monkey

    counts: list[dict[str, float]] = []
    latest: list[dict[str, float]] = []

    def count(done: int) -> None:
        """On the same small table each time. The least of several counts leaves out what is only waiting to go."""
        if done % COUNT_EVERY == 0:
            monkey.app.session.document.open(Origin.of_sample("wine"))
            monkey.app.settle()
            latest.append(census())
        if done % REPORT_EVERY == 0:
            counts.append({name: min(each[name] for each in latest) for name in latest[0]})
            with monkey.without_a_window():  # Which pages it has built, and how large it is, then has no say.
                counts[-1] |= {f"{name}, with no window": number for name, number in census().items()}
            counts[-1]["Peak MB"] = peak_megabytes()
            latest.clear()
            print(f"{done:,} actions, {len(monkey.faults)} faults", counts[-1], file=sys.stderr, flush=True)

    with prepare(), tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as warned:
        load_everything()
        monkey = Monkey(Path(folder), seed)
        faults = monkey.run(actions, count)
    faults += [f"{warning.filename}:{warning.lineno}: {warning.message}" for warning in warned]
    words = ["".join(traceback.format_exception(each)) if isinstance(each, Exception) else str(each) for each in faults]
    return words, monkey.checks, counts


def run() -> None:
    faults, checks, counts = in_fresh_process(soak, ACTIONS, 0)
    heading("Actions", *(f"{mark:,}" for mark in range(REPORT_EVERY, ACTIONS + 1, REPORT_EVERY)))
    for name in counts[0]:
        line([name, *(f"{count[name]:,.0f}" for count in counts)])
    growth = (f"{name}: {counts[-1][name] / counts[3][name] - 1:+.1%}" for name in counts[0] if counts[3][name])
    print(f"\nAfter the first {4 * REPORT_EVERY:,} actions.", "; ".join(growth))
    print(f"\n{len(faults)} faults. The score was held against a fresh computation {checks} times.", *faults, sep="\n")
