"""Unpacks the archive in dist/ somewhere else, and uses it with no Python on the path.

With --no-3d a display without OpenGL passes too.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
WINE = ROOT / "resources" / "samples" / "wine.csv"
PROGRAMS = {"linux": "knn-gui", "win32": "knn-gui.exe", "darwin": "knn-gui.app/Contents/MacOS/knn-gui"}


def write_inputs(folder: Path) -> None:
    """One for each library that is imported only when it is needed."""
    lines = [
        f"{text} number {at},{text.split()[-1]}" for at in range(9) for text in ("I lost my card", "the euro rate")
    ]
    (folder / "texts.csv").write_text("\n".join(["message,class", *lines]))
    sizes, classes = [at % 2 + at / 50 for at in range(12)], ["a", "b"] * 6
    table = Table.from_pydict({"x": Array(sizes, DataType.float64()), "class": Array(classes, DataType.string())})
    write_parquet(table, str(folder / "table.parquet"))
    trees = (f"{at % 2 + at / 50},{('jabloň', 'třešeň')[at % 2]}" for at in range(12))
    (folder / "czech.csv").write_text("\n".join(["šířka,třída", *trees]), encoding="cp1250")
    for color in ("red", "green"):
        (folder / "pictures" / color).mkdir(parents=True)
        for at in range(6):
            Image.new("RGB", (8 + at, 8), color).save(folder / "pictures" / color / f"{at}.jpg")
    shutil.copy(ROOT / "tests" / "fixtures" / "red-left-blue-right.heic", folder / "pictures")


def check(folder: Path) -> None:
    archive = max((path for path in (ROOT / "dist").glob("knn-gui-*") if path.is_file()), key=os.path.getmtime)
    shutil.unpack_archive(archive, folder)
    write_inputs(folder)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | {"PATH": ""}

    def run(*words: object) -> subprocess.CompletedProcess[str]:
        command = [folder / "knn-gui" / PROGRAMS[sys.platform], *map(str, words)]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=600)

    for words in (
        (WINE, "-o", "rows.xlsx"),
        *((WINE, "--metric", learner) for learner in ("lmnn", "nca", "forest")),
        ("rows.xlsx", "--label", "cultivar"),
        ("texts.csv",),
        ("table.parquet",),
        ("czech.csv", "--label", "třída"),
        ("pictures",),
    ):
        done = run("evaluate", *words, "--json")
        assert done.returncode == 0, (words, done.stderr)
        report = json.loads(done.stdout)
        assert report["errors"] < 0.1 * report["tested"] and "skipped" not in " ".join(report["notices"]), words
    window = run("--self-test")
    print(window.stdout, window.stderr)
    failed = [line for line in window.stdout.splitlines() if not line.startswith("ok")]
    assert "ok: LMNN trains" in window.stdout and all("--no-3d" in sys.argv and "3D" in line for line in failed)
    assert "GNU LESSER" in (folder / "knn-gui" / "THIRD-PARTY-LICENSES.txt").read_text(encoding="utf-8")
    print(f"{archive.name} works.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        check(Path(name))
