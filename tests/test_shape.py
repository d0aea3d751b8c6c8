"""What docs/development.md says of the code's shape, beyond what import-linter holds."""

from collections import Counter

from tests.support.running import REPO_ROOT

MOST_MODULES_IN_A_FOLDER = 14


def test_no_folder_is_crowded():
    modules = (REPO_ROOT / "processor").rglob("*.py")
    counts = Counter(path.parent for path in modules if not path.name.startswith("__"))
    crowded = [folder for folder, count in counts.items() if count > MOST_MODULES_IN_A_FOLDER]
    assert crowded == []
