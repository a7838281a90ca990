"""python -m benchmarks [--quick] [PART ...] prints each part's results as Markdown."""

import os
import platform
import sys
from importlib import import_module

from threadpoolctl import threadpool_limits

from benchmarks.tables import FILES, FOLDER

PARTS = ("lmnn", "scale", "memory", "search", "leaks", "opening", "growth", "window", "inspection")
PARTS += ("published", "recommendation", "sureness", "regression", "labelling", "chance", "media", "soak")
QUICK_PARTS = ("scale", "search", "opening", "window", "recommendation", "soak")

if __name__ == "__main__":
    wanted = [word for word in sys.argv[1:] if word != "--quick"]
    if "--quick" in sys.argv:
        os.environ["KNN_GUI_QUICK"] = "1"
    wanted = wanted or list(QUICK_PARTS if "--quick" in sys.argv else PARTS)
    if unknown := [name for name in wanted if name not in PARTS]:
        sys.exit(f"There is no part {unknown[0]}. The parts are: {', '.join(PARTS)}.")
    if missing := [name for name in FILES.values() if not (FOLDER / name).exists()]:
        sys.exit(f"Set KNN_GUI_TABLES to a folder that holds these public tables: {', '.join(missing)}.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in wanted:
        part = import_module(f"benchmarks.{name}")
        threadpool_limits(1)
        print(f"\n## {name}\n\n{part.__doc__}", flush=True)
        part.run()
