"""The released interface, the shared checks, and the manual's examples."""

import re
import runpy
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from knn_gui.cli import main
from tests.tables import ROOT, SHARED, needs_shared

# The test fails once one of these is read rightly, so that it is then taken off this list.
STILL_MISREAD = ("a-missing-mark-among-numeric-classes", "stray-quotes-swallow-rows")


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
