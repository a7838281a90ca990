"""What differs on Windows. `./run test --windows` runs these there, with the other tests that need no window."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from knn_gui.export.folders import LONGEST_PATH
from knn_gui.export.quoting import command_line
from knn_gui.files import files_in
from knn_gui.project.sources import SourceFile
from knn_gui.reading.samples import sample_path
from knn_gui.ui.shell.advice import qt_advice
from tests.shell import shell_words

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this limit")
WORDS = [
    "knn-gui",
    r"C:\a b\$1 & 2\价格.csv",
    "--cost",
    "<=50K=2",
    "--cost",
    "<$price=2",
    "--only=%price%",
    "--use=a,b",
]
WORDS += ["--only=a b\\", "--merge=5%=(x);y", "--label=it's ^|#@{}", "./$price.csv"]


def as_argparse_reads(words):
    return [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]


def test_the_systems_shell_passes_a_command_on_as_it_is():
    assert as_argparse_reads(shell_words(command_line(WORDS))) == as_argparse_reads(WORDS)


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_so_does_powershell():
    words = shell_words(command_line(WORDS, windows=True), shutil.which("pwsh"))
    assert as_argparse_reads(words) == as_argparse_reads(WORDS)


def test_windows_gets_quotes_that_both_its_shells_take():
    words = ["knn-gui", r"C:\a b.csv", "--cost", "<=50K=2", "--cost", "<$5=2"]
    assert command_line(words, windows=True) == r'knn-gui "C:\a b.csv" --cost "<=50K=2" --cost="<"$"5=2"'


def test_files_come_in_one_order_on_every_system(tmp_path):
    for name in ("a.png", "B.png", "_c.png"):
        (tmp_path / name).touch()
    assert [path.name for path in files_in(tmp_path)] == ["B.png", "_c.png", "a.png"]


@pytest.mark.parametrize("absolute", [r"Q:\data\table.csv", "/no/such/home/table.csv"])
@pytest.mark.parametrize("relative", [None, "table.csv", "../elsewhere/table.csv"])
def test_a_project_from_another_system_or_drive_finds_its_table_beside_it(write, tmp_path, absolute, relative):
    table = write("a,b")
    stored = {"relative": relative, "absolute": absolute, "digest": SourceFile.of(table).digest}
    assert SourceFile.from_json(stored, tmp_path / "moved.knn").path == table
    table.write_text("another table of the same name")
    found = SourceFile.from_json(stored, tmp_path / "moved.knn").path
    assert found.name == "table.csv" and (found == table) == (relative == "table.csv")


def test_output_is_utf_8_whatever_the_console(write):
    table = write("长度,种类\n" + "".join(f"{at},{'猫狗'[at // 6]}\n" for at in range(12)), "表.csv")
    command = [sys.executable, "-m", "knn_gui", "evaluate", table]
    options = {"env": os.environ | {"PYTHONIOENCODING": "cp437"}, "input": b"", "capture_output": True}
    assert "猫" in subprocess.run(command, check=True, **options).stdout.decode()
    assert json.loads(subprocess.run([*command, "--json"], check=True, **options).stdout)["label"] == "种类"
    assert "种类" in subprocess.run([*command, "--label", "无"], **options).stderr.decode()


@on_windows
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_file_that_is_open_elsewhere_stays_whole_and_the_cause_is_named(write, refusal, tmp_path, name):
    with write("mine", name).open("rb"):  # as Excel holds it: others may not remove it
        said = refusal("evaluate", sample_path("wine"), "-o", tmp_path / name, "--overwrite")
    assert "such as Excel" in said
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_folder_is_not_taken_for_a_file_in_use(refusal, tmp_path):
    (tmp_path / "out.csv").mkdir()
    assert "it is a folder" in refusal("evaluate", sample_path("wine"), "-o", tmp_path / "out.csv")


def test_sorted_pictures_keep_within_the_longest_path(report, tmp_path, monkeypatch):
    longest = min(LONGEST_PATH, len(str(tmp_path)) + 90)
    monkeypatch.setattr("knn_gui.export.folders.LONGEST_PATH", longest)
    for color in ("red", "blue"):
        for at in range(3):
            path = Path(tmp_path, "in", color.ljust(60, "x"), f"{'y' * 50}{at}.png")
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (8, 8 + at), color).save(path)
    report("train", tmp_path / "in", "--encoder", "pixels", "-k", 1, "-o", tmp_path / "model.knn")
    result = report("predict", tmp_path / "model.knn", tmp_path / "in", "--sort-into", tmp_path / "out")
    copies = list((tmp_path / "out").glob("*/*.png"))
    assert sorted(result["folders"].values()) == [3, 3] and len(copies) == 6
    assert max(len(str(copy)) for copy in copies) <= longest


@pytest.mark.parametrize(
    ("platform", "family", "named"),
    [
        ("win32", "", "Visual C++"),
        ("darwin", "", "macOS"),
        ("linux", "ubuntu debian", "apt install libxcb-cursor0"),
        ("linux", "rocky rhel centos fedora", "dnf install xcb-util-cursor"),
        ("linux", "manjaro arch", "pacman -S xcb-util-cursor"),
        ("linux", "opensuse-leap suse opensuse", "zypper install libxcb-cursor0"),
        ("linux", "nixos", "libxcb-cursor"),
    ],
)
def test_a_missing_qt_library_gets_advice_for_the_users_own_system(monkeypatch, platform, family, named):
    own, _, like = family.partition(" ")
    with monkeypatch.context() as patched:
        patched.setattr("sys.platform", platform)
        patched.setattr("platform.freedesktop_os_release", lambda: {"ID": own, "ID_LIKE": like})
        advice = qt_advice("a library is missing")
    assert named in advice and ("apt " in advice) == ("debian" in family)
