"""Small inputs whose right results were worked out without this program."""

import runpy
from contextlib import chdir
from types import SimpleNamespace

import pytest

from knn_gui.cli import main
from tests.tables import SHARED, needs_shared


@needs_shared
@pytest.mark.parametrize("kind", ["reading", "files", "scores", "defaults", "answers"])
def test_the_shared_checks(kind, capsys):
    def in_this_process(*words, cwd="."):
        with chdir(cwd):
            status = main([*map(str, words), "--json"])
        return SimpleNamespace(returncode=status, **dict(zip(("stdout", "stderr"), capsys.readouterr(), strict=True)))

    checks = runpy.run_path(str(SHARED.parent / "check.py"))
    checks["check_file"].__globals__["knn_gui"] = in_this_process
    entries = checks["entries_of"](kind)
    for name, entry in entries.items():
        checks["CHECKS"][kind](name, entry, SHARED)
    assert len(entries) > 5
