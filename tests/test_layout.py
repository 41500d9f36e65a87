"""What the import contracts cannot say about the source."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import grimp

import boxcars
from scripts.references import KIT

PACKAGE = Path(boxcars.__file__).parent


def nodes(folder, kind):
    for file in folder.rglob("*.py"):
        tree = ast.parse(file.read_text(encoding="utf-8"))
        yield from (node for node in ast.walk(tree) if isinstance(node, kind))


def test_no_module_leads_back_to_itself_even_for_annotations():
    graph = grimp.build_graph("boxcars", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len([*TopologicalSorter(imports).static_order()]) > 300


def test_no_two_classes_share_a_name():
    names = Counter(node.name for node in nodes(PACKAGE, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_house_rules_import_only_what_the_manual_offers():
    offered = {(module, name) for module in KIT for name in import_module(module).__all__}
    imported = {
        (node.module, one.name)
        for node in nodes(PACKAGE / "rules", ast.ImportFrom)
        if node.module.startswith("boxcars") and not node.module.startswith("boxcars.rules")
        for one in node.names
    }
    assert imported and imported - offered == set()
