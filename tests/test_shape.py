"""Checks what docs/development.md says of the code's shape, beyond what import-linter checks."""

from collections import Counter

from tests.support.running import REPO_ROOT

MAX_MODULES_PER_FOLDER = 14


def test_no_folder_is_crowded():
    modules = (REPO_ROOT / "processor").rglob("*.py")
    counts = Counter(path.parent for path in modules if not path.name.startswith("__"))
    crowded_folders = [folder for folder, count in counts.items() if count > MAX_MODULES_PER_FOLDER]
    assert crowded_folders == []
