"""The manual's commands run as written, and it leaves nothing out."""

import re
import shlex

from processor.model.report.month import VISIBLE_TABLES
from processor.text.language import language_texts
from tests.make_reference import command_reference
from tests.support import slow
from tests.support.running import REPO_ROOT, run_cli

PAGE_PATHS = [REPO_ROOT / "README.md", *sorted((REPO_ROOT / "docs").glob("*.md"))]
PAGES_BY_NAME = {path.name: path.read_text(encoding="utf-8") for path in PAGE_PATHS}

# This matches a link within the project, such as "](month.md#answers)", as its file and anchor.
LOCAL_LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
# This matches a table row that begins with a problem's code in backticks.
PROBLEM_ROW = re.compile(r"^\| `([\w-]+)`", re.MULTILINE)
# This matches a table row about a CSV file, as the file's stem and, two cells on, its columns.
CSV_FILE_ROW = re.compile(r"`(\w+)\.csv` \| [^|]+ \| ([^|]+) \|$", re.MULTILINE)


def code_blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in PAGES_BY_NAME.values() for block in pattern.findall(page)]


def heading_anchors(path):
    """Returns the anchors that a page's headings get. A file that is not a page has none."""
    headings = re.findall(r"^#+ (.*)", PAGES_BY_NAME.get(path.name, ""), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@slow.many_months
def test_the_commands_run():
    commands = [
        line
        for block in code_blocks("sh")
        for line in block.splitlines()
        if line.startswith("rating-processor ")
    ]
    assert len(commands) > 15
    for command in ["rating-processor demo", *commands]:
        _, *arguments = shlex.split(command)
        result = run_cli(*arguments)
        # The manual's `compare` finds differences, and says so by its exit code.
        expected_exit_code = 1 if " compare " in command else 0
        assert result.exit_code == expected_exit_code, command
        assert "Error" not in result.stderr, command


def test_the_python_example_runs(tmp_path):
    (example,) = code_blocks("python")
    exec(example, {})
    assert (tmp_path / "report.xlsx").exists()


def test_the_command_reference_is_current():
    assert PAGES_BY_NAME["commands.md"] == command_reference(), (
        "Run: python -m tests.make_reference"
    )


def test_every_link_and_picture_is_there():
    for path in PAGE_PATHS:
        for file, anchor in LOCAL_LINK.findall(PAGES_BY_NAME[path.name]):
            target = path.parent / file if file else path
            link = f"{path.name} links to {file}#{anchor}"
            assert target.exists(), link
            if anchor:
                assert anchor in heading_anchors(target), link


def test_every_problem_is_documented():
    keys = language_texts("en")
    codes = {key.removeprefix("problem.") for key in keys if key.startswith("problem.")}
    assert set(PROBLEM_ROW.findall(PAGES_BY_NAME["problems.md"])) == codes


def test_every_column_is_documented():
    columns_by_file_stem = {
        table.file_stem: ", ".join(column.name for column in table.columns)
        for table in VISIBLE_TABLES
    }
    assert dict(CSV_FILE_ROW.findall(PAGES_BY_NAME["report.md"])) == columns_by_file_stem
