"""What docs/development.md says of the code's shape, beyond the directions that import-linter holds."""

import ast
from collections import Counter

from tests.support.running import ROOT

MODULES = [path for path in (ROOT / "processor").rglob("*.py") if not path.name.startswith("__")]


def test_no_two_classes_share_a_name():
    nodes = (node for path in MODULES for node in ast.walk(ast.parse(path.read_bytes())))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_is_crowded():
    assert [folder for folder, count in Counter(path.parent for path in MODULES).items() if count > 14] == []
