"""The manual's commands run as written, and it leaves nothing out."""

import re
import shlex

from processor.model.report.month import VISIBLE_TABLES
from processor.text.language import language_texts
from tests.make_reference import reference
from tests.support.running import REPO_ROOT, run_cli

PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in (REPO_ROOT / "README.md", *sorted((REPO_ROOT / "docs").glob("*.md")))
}


def blocks(language):
    return [
        block
        for page in PAGES.values()
        for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    ]


def test_the_commands_run():
    lines = [
        line
        for block in blocks("sh")
        for line in block.splitlines()
        if line.startswith("rating-processor ")
    ]
    assert len(lines) > 15
    for line in ["rating-processor demo", *lines]:
        done = run_cli(*shlex.split(line)[1:])
        assert (done.exit_code, "Error" in done.stderr) == (" compare " in line, False), line


def test_the_python_example_runs(tmp_path):
    (example,) = blocks("python")
    exec(example, {})
    assert (tmp_path / "report.xlsx").exists()


def test_the_command_reference_is_current():
    assert PAGES["commands.md"] == reference(), "Run: python -m tests.make_reference"


def test_every_link_and_picture_is_there():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", PAGES.get(path.name, ""), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings)}

    for name, page in PAGES.items():
        source = REPO_ROOT / name if name == "README.md" else REPO_ROOT / "docs" / name
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page):
            target = source.parent / file if file else source
            assert (target.exists(), anchor in anchors(target)) == (True, True), (
                name,
                file,
                anchor,
            )


def test_every_problem_and_column_is_documented():
    codes = {
        key.removeprefix("problem.") for key in language_texts("en") if key.startswith("problem.")
    }
    assert set(re.findall(r"^\| `([\w-]+)`", PAGES["problems.md"], re.MULTILINE)) == codes
    documented = dict(
        re.findall(r"`(\w+)\.csv` \| [^|]+ \| ([^|]+) \|$", PAGES["report.md"], re.MULTILINE)
    )
    assert documented == {
        own.file_stem: ", ".join(column.name for column in own.columns) for own in VISIBLE_TABLES
    }
