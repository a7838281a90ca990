"""The shape of the source. `./run lint` holds the layers."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

from tests.tables import ROOT

SOURCES = sorted((ROOT / "knn_gui").rglob("*.py"))


def test_no_folder_is_crowded():
    [(folder, count)] = Counter(path.parent for path in SOURCES).most_common(1)
    assert count <= 15, folder


def test_no_modules_import_each_other_even_inside_a_function():
    imports = {}
    for path in SOURCES:
        nodes = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)]
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        imports[module] = {node.module for node in nodes} | {
            f"{node.module}.{n.name}" for node in nodes for n in node.names
        }
    order = list(TopologicalSorter(imports).static_order())  # which raises CycleError
    assert order.index("knn_gui.learning.model.rule") < order.index("knn_gui.cli.reports")
