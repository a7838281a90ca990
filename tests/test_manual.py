"""What the manual shows is there: its commands, flags, JSON keys and Python names. So is what the release's showed."""

import contextlib
import inspect
import io
import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import knn_gui
from knn_gui.cli import main
from knn_gui.cli.arguments import COMMANDS, command_parser, window_parser
from knn_gui.learning.settings import Settings
from knn_gui.reading.samples import sample_path
from tests.tables import ROOT, as_csv, blobs, flat_folder, priced, priced_csv

MANUALS = {"today": ROOT / "docs", "0.2.0": ROOT / "tests" / "fixtures" / "manual-0.2.0"}


@pytest.fixture(params=MANUALS)
def page(request):
    return lambda name: (MANUALS[request.param] / f"{name}.md").read_text(encoding="utf-8")


def section(text, title):
    return text.split(f"## {title}\n")[1].split("\n## ")[0]


def table_of(text):
    """The cells of each line under the header of the text's tables."""
    lines = [line.strip("|").split("|") for line in text.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line] for line in lines[2:]]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def flags_of(parser):
    return set(parser._option_string_actions)


def usages_in(text):
    return dict(re.findall(r"^knn-gui ([a-z]+) (.*)", text, re.MULTILINE))


def test_todays_manual_shows_every_command():
    assert set(usages_in((MANUALS["today"] / "command-line.md").read_text(encoding="utf-8"))) == set(COMMANDS)


def test_each_command_takes_the_flags_of_its_usage_line(page):
    text = page("command-line")
    groups = {name: flags_in(section(text, name)) for name in ("READING", "DATA", "MODEL", "TEST")}
    groups["READING"].discard("--data")  # It is named there only as the way to use those flags on a project.
    groups["DATA"] |= groups["READING"]
    usages = usages_in(text)
    assert set(usages) >= {"evaluate", "train", "predict", "compare"}
    for command, usage in usages.items():
        shown = flags_in(usage).union(["--json"], *(flags for name, flags in groups.items() if f"[{name}]" in usage))
        assert shown - flags_of(command_parser(command)) == set(), command
    assert flags_in(text.replace("python -m", "")) <= flags_of(window_parser()).union(
        *(flags_of(command_parser(name)) for name in COMMANDS)
    )


def test_the_defaults_and_choices_of_the_model(page):
    parser = command_parser("evaluate")
    for flags, defaults, values in table_of(section(page("command-line"), "MODEL")):
        names = [flag.lstrip("-") for flag in quoted(flags)]
        if names not in (["cost"], ["sure"]):
            usual = [Settings().values()[name] for name in names]
            written = ["all" if value is None else str(value).removesuffix(".0") for value in usual]
            assert written == defaults.replace("`", "").split(", ")
        if names[0] in ("metric", "weights", "scaling"):
            for value in set(quoted(values.split(" with `nca`")[0])) - {"-p"}:
                assert getattr(parser.parse_args(["table.csv", f"--{names[0]}", value]), names[0]) == value


def keys_in(value):
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return set(value if isinstance(value, dict) else ()).union(*map(keys_in, items))


@pytest.fixture(scope="module")
def keys_by_command(tmp_path_factory):
    """At any depth, from runs that turn on every optional part."""
    folder = tmp_path_factory.mktemp("keys")
    lines = zip(["id", *range(100, 124)], as_csv(*blobs(24, 2)).splitlines(), strict=True)
    (table := folder / "table.csv").write_text("".join(f"{name},{line}\n" for name, line in lines))
    (prices := folder / "prices.csv").write_text(priced_csv(*priced(24)))
    (messages := folder / "messages.txt").write_text("Where is my card, please?\nMy card is lost\nI want a new card\n")
    truth = flat_folder(folder / "photos")
    (photos := folder / "photos.csv").write_text("file,class\n" + "".join(f"photos/{n},{truth[n]}\n" for n in truth))
    (begun := folder / "begun.csv").write_text(re.sub(r"(?m)^(11\d,.*,)\w+$", r"\1", table.read_text()))
    runs = [
        ["evaluate", prices, "--metric", "nca"],
        ["train", prices, "-o", folder / "prices.knn"],
        ["predict", folder / "prices.knn", prices],
        ["evaluate", table, "--metric", "lmnn", "--cost", "a=2", "--importance", "-o", folder / "tested.csv"],
        ["evaluate", table, "--sure", "0.6"],
        ["train", table, "--metric", "nca"],
        ["train", table, "--metric", "lmnn", "--name", "id", "--sure", "0.6", "-o", folder / "model.knn"],
        ["predict", folder / "model.knn", table, "--explain", "-o", folder / "new.csv"],
        ["compare", table],
        ["train", photos, "-o", folder / "photos.knn"],
        ["predict", folder / "photos.knn", folder / "photos", "--sort-into", folder / "sorted"],
        ["similar", table, "--name", "id", "--label", "class", "-o", folder / "similar.csv"],
        ["similar", messages, "-k", "1"],
        ["suggest", begun, "--name", "id", "-o", folder / "guessed.csv"],
        ["suggest", messages, "-n", "1"],
    ]
    keys = {}
    for words in runs:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            assert main([*map(str, words), "--json"]) == 0
        keys.setdefault(words[0], set()).update(keys_in(json.loads(output.getvalue())))
    return keys


def test_each_command_gives_its_json_keys(page, keys_by_command):
    values = {"helped", "hurt", "unclear"}
    absent_by_design = {"predict": {"fold"}, "compare": {"output"}}
    lines, commands = table_of(section(page("command-line"), "JSON")), []
    for who, keys in lines:
        commands = [name for name in usages_in(page("command-line")) if who == "all" or name in who] or commands
        shown = set(filter(str.isidentifier, quoted(keys))) - values
        for command in commands:
            assert shown - keys_by_command[command] - absent_by_design.get(command, set()) == set(), command
    assert len(lines) > 10


def test_the_command_lines_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "resources" / "samples", tmp_path / "resources" / "samples")
    monkeypatch.chdir(tmp_path)
    examples = [shlex.split(line) for line in re.findall(r"^\./run (.*)", page("command-line"), re.MULTILINE)]
    for words in examples:
        if words[0] == "compare":  # It is slow, and has run above.
            command_parser("compare").parse_args(words[1:])
        else:
            assert main(words) == 0, capsys.readouterr().err
    assert len(examples) > 3


def test_the_estimators_have_their_arguments_and_results(page):
    lines = table_of(section(page("python"), "Estimators"))
    for name, arguments, results in lines:
        estimator = getattr(knn_gui, *quoted(name))
        assert set(quoted(re.sub(r"\(.*?\)", "", arguments))) <= set(inspect.signature(estimator).parameters)
        fitted = estimator().fit(*blobs(24, 2))
        assert [result for result in quoted(results) if not hasattr(fitted, result)] == []
    assert {"LMNN", "NCA", "KNNClassifier"} <= {quoted(line[0])[0] for line in lines}


def test_a_loaded_model_has_its_names(page, report, tmp_path):
    model = knn_gui.load(ROOT / "tests" / "fixtures" / "version-1.knn")
    lines = table_of(section(page("python"), "A saved project"))
    for names, gives in lines:
        assert all(hasattr(model, name.removesuffix("()")) for name in quoted(names))
        if names == "`evaluate()`":
            assert set(quoted(gives)) <= set(model.evaluate())
        elif names == "`evaluate()` for a number":
            report("train", sample_path("rents"), "-o", tmp_path / "rents.knn")
            assert set(quoted(gives)) == set(knn_gui.load(tmp_path / "rents.knn").evaluate())
    with pytest.raises(knn_gui.Refusal) as refusal:
        model.predict(ROOT / "absent.csv")
    assert "absent.csv" in str(refusal.value.message) and "`evaluate()`" in dict(lines)


def test_the_python_examples_run_without_qt(page, tmp_path):
    shutil.copy(ROOT / "resources" / "samples" / "wine.csv", tmp_path)
    main(["train", str(tmp_path / "wine.csv"), "--metric", "lmnn", "-o", str(tmp_path / "wine.knn")])
    examples = re.findall(r"```python\n(.*?)```", page("python"), re.DOTALL)
    code = "\n".join([*examples, "import sys; assert 'PySide6' not in sys.modules"])
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert len(examples) > 1 and run.returncode == 0, run.stderr
