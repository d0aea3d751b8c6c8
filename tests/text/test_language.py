import ast
import re
import string

import pytest

from processor.archive.carry_tables import CARRY_OVER_TABLES
from processor.archive.decisions import QuestionsTable
from processor.cli import main
from processor.model.codes import GameNote, GameStatus, KReason, RatingSource
from processor.model.decisions import DecisionKind
from processor.model.months import Month
from processor.model.report.key import KEY_SHEET
from processor.model.report.month import VISIBLE_TABLES
from processor.model.report.tables import DifferencesTable
from processor.resources import language_codes
from processor.text.language import Language, language_texts
from tests.support.running import REPO_ROOT, run_cli

ENGLISH = language_texts("en")
SOURCES = [path.read_text(encoding="utf-8") for path in (REPO_ROOT / "processor").rglob("*.py")]
CALLS = [
    node
    for source in SOURCES
    for node in ast.walk(ast.parse(source))
    if isinstance(node, ast.Call) and node.args
]
# The section that each function's first argument is a key of.
SECTIONS = {
    "error": "problem.",
    "warn": "problem.",
    "note": "problem.",
    "refusal": "problem.",
    "say": "",
    "phrase": "",
    "UnreadableCell": "expected.",
}
SECTIONS |= {"unusable_error": "seems.", "check_limit": "limit."}


def blanks(words):
    return {name for _, name, _, _ in string.Formatter().parse(words) if name}


@pytest.mark.parametrize("code", language_codes())
def test_every_language_has_every_key_with_the_same_blanks(code):
    own = {
        key: blanks(words)
        for key, words in language_texts(code).items()
        if not key.startswith("help.")
    }
    assert own == {key: blanks(words) for key, words in ENGLISH.items()}


@pytest.mark.parametrize("command", ["", *main.commands])
def test_help_is_translated(command):
    english, turkish = (
        run_cli("--lang", code, *command.split(), "--help").stdout for code in ("en", "tr")
    )
    assert set(re.findall(r"--[a-z]+", english)) <= set(re.findall(r"--[a-z]+", turkish)) != set()
    assert (re.findall(r"\b(?:the|Usage|Options)\b", turkish), "Usage:" in english) == ([], True)


def test_plurals_months_and_decimals():
    english, turkish = Language("en"), Language("tr")
    one, two = (run_cli("first", *["1800:1"] * games).stdout for games in (4, 3))
    assert ("Still needed: 1 game." in one, "Still needed: 2 games." in two) == (True, True)
    assert [say.format_month(Month.parse("2025-06")) for say in (english, turkish)] == [
        "June 2025",
        "Haziran 2025",
    ]
    said = run_cli("calc", "1800", "1900:0.5", "--k", "20", "--lang", "tr").stdout
    assert ("0,36" in said, "+2,80" in said, re.findall(r"\d\.\d\d\b", said)) == (True, True, [])


def test_turkish_keeps_to_its_glossary():
    words = language_texts("tr").values()
    plain = [
        re.sub(r"\{[^}]*\}|rating-processor|--\S+|\S*rating_\S*|“[^”]*”", "", own) for own in words
    ]
    assert [own for own in plain if re.search(r"(?i)\brating\b|puan değişimi", own)] == []


def test_every_key_in_the_source_exists_and_is_given_its_details():
    checked = 0
    for call in CALLS:
        function = getattr(call.func, "attr", getattr(call.func, "id", ""))
        if (
            function in SECTIONS
            and isinstance(call.args[0], ast.Constant)
            and isinstance(call.args[0].value, str)
        ):
            needed, given = (
                blanks(ENGLISH[SECTIONS[function] + call.args[0].value]),
                {keyword.arg for keyword in call.keywords},
            )
            # A statement's sentences are all given the player's figures; tests of the commands run each.
            given_elsewhere = (
                None in given
                or function in ("check_limit", "UnreadableCell")
                or call.args[0].value.startswith("statement.")
            )
            assert given_elsewhere or needed <= given, call.args[0].value
            checked += 1
    assert checked > 200


def test_every_column_and_code_has_its_words():
    tables = (*VISIBLE_TABLES, *CARRY_OVER_TABLES, DifferencesTable, QuestionsTable)
    keys = {f"column.{column.heading}" for table in tables for column in table.columns}
    for section, kind in {
        "status": GameStatus,
        "outcome": GameStatus,
        "note": GameNote,
        "source": RatingSource,
        "k_reason": KReason,
    }.items():
        keys |= {f"{section}.{member.code}" for member in kind if member.name != "NONE"}
    keys |= {
        f"{section}.{kind}" for kind in DecisionKind for section in ("decision", "decision_help")
    }
    assert keys <= ENGLISH.keys()


def test_no_problem_text_is_left_unused():
    code = "\n".join(SOURCES)
    unused = [key for key in ENGLISH if key.startswith("problem.") and f'"{key[8:]}"' not in code]
    assert [key for key in unused if "k-guessed" not in key] == []


@pytest.mark.parametrize("code", language_codes())
def test_sheet_names_suit_excel(code):
    names = [words for key, words in language_texts(code).items() if key.startswith("sheet.")]
    assert len({name.lower() for name in (*names, KEY_SHEET)}) == len(names) + 1
    assert all(len(name) <= 27 and not re.search(r"[\[\]:*?/\\']", name) for name in names)
