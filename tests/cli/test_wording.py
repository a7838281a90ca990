"""What the command line adds to a message, and how it writes it."""

import os
import re
import subprocess
import sys

from knn_gui.cli.arguments import COMMANDS, command_parser
from knn_gui.cli.hints import HINTS, with_hint
from knn_gui.messages import Code

FLAG = re.compile(r"--[a-z][a-z-]*")


def test_only_what_the_window_never_shows_names_a_flag():
    naming = {code.name for code in Code if FLAG.search(str(code.value))}
    assert naming == {
        "OTHERS_WORKBOOK",
        "OTHERS_PROJECT",
        "ONLY_ONE",
        "FIRST_NEEDS_HOLDOUT",
        "NOT_FOR_CLASSES",
        "NO_SOFT_VOTES",
        "NO_EFFECT",
        "WHOLE_COPY",
        "COLUMNS_NEED_OUTPUT",
    }


def test_every_hint_names_a_flag_that_exists():
    flags = set().union(*(command_parser(name)._option_string_actions for name in COMMANDS))
    for hint in HINTS.values():
        assert set() < set(FLAG.findall(hint)) <= flags


def test_a_notice_about_a_second_file_keeps_its_hint():
    notice = Code.IN_FILE(file="new.csv", notice=Code.MISSING_CODE(column="age", code="-999"))
    assert "--" not in str(notice) and with_hint(notice) == f"{notice} Use --missing=-999."


def test_output_is_utf_8_whatever_the_locale(write):
    table = write("x,class\n" + "".join(f"{at},{'好坏'[at > 4]}\n" for at in range(10)))
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    run = subprocess.run([sys.executable, "-m", "knn_gui", "evaluate", table], env=environment, capture_output=True)
    assert "好" in run.stdout.decode("utf-8") and "1 feature," in run.stdout.decode("utf-8")
