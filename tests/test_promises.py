"""The released interface, the shared checks, and the manual's examples."""

import re
import runpy
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import griffe
import pytest

from knn_gui.cli import main
from tests.tables import ROOT, SHARED, needs_shared

RELEASES = ["5b03f84"]
# The test fails once one of these is read rightly, so that it is then taken off this list.
STILL_MISREAD = ("a-missing-mark-among-numeric-classes", "stray-quotes-swallow-rows")
NOT_PROMISED = ("knn_gui.ui", "knn_gui.session", "knn_gui.cli")


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.filterwarnings("ignore")
def test_every_released_name_and_argument_still_works(release, tmp_path):
    archive = subprocess.run(["git", "archive", release, "knn_gui"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("the history does not hold the release")
    subprocess.run(["tar", "-x", "-C", tmp_path], input=archive.stdout, check=True)
    old, new = (griffe.load("knn_gui", search_paths=[folder], try_relative_path=False) for folder in (tmp_path, ROOT))
    breaks = [
        each.explain()
        for each in griffe.find_breaking_changes(old, new)
        if not each.obj.path.startswith(NOT_PROMISED)
        # A message's words and a tuned constant may change, and a base class may come between.
        and each.kind not in (griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE, griffe.BreakageKind.CLASS_REMOVED_BASE)
    ]
    assert breaks == [] and "fit_encoder" in old["learning.encoding"].members


@needs_shared
@pytest.mark.parametrize("kind", ["reading", "scores"])
def test_the_shared_checks(kind, capsys):
    def in_this_process(*words):
        status = main([*map(str, words), "--json"])
        return SimpleNamespace(returncode=status, **dict(zip(("stdout", "stderr"), capsys.readouterr(), strict=True)))

    checks = runpy.run_path(str(SHARED.parent / "check.py"))
    checks["check_file"].__globals__["knn_gui"] = in_this_process
    entries = checks["entries_of"](kind)
    for name, entry in entries.items():
        with pytest.raises(AssertionError) if name in STILL_MISREAD else nullcontext():
            checks["check_file"](name, entry, SHARED)
    assert len(entries) > 5


def test_the_manuals_python_examples_run_without_qt(tmp_path):
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    (tmp_path / "wine.csv").write_bytes((ROOT / "resources" / "samples" / "wine.csv").read_bytes())
    main(["train", str(tmp_path / "wine.csv"), "--metric", "lmnn", "-o", str(tmp_path / "wine.knn")])
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    code = "\n".join([*examples, "import sys; assert 'PySide6' not in sys.modules"])
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert len(examples) > 1 and run.returncode == 0, run.stderr


def test_every_package_is_installed():
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "knn_gui").rglob("__init__.py")}
    assert all(f'"{name}"' in (ROOT / "pyproject.toml").read_text(encoding="utf-8") for name in found)
