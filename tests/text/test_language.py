"""The language files have every text that the program needs, each with the right blanks."""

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
# A function's first argument is a key in this section of the language files.
KEY_PREFIX_BY_FUNCTION = {
    "error": "problem.",
    "warn": "problem.",
    "note": "problem.",
    "refusal": "problem.",
    "say": "",
    "phrase": "",
    "UnreadableCell": "expected.",
    "unusable_error": "seems.",
    "check_limit": "limit.",
}


def find_blanks(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def find_options(help_text):
    return set(re.findall(r"--[a-z]+", help_text))


def calls_with_literal_keys(source):
    """Yields the function's name, the full key and the keywords of each call that names a text."""
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.Call) or not node.args:
            continue
        function = getattr(node.func, "attr", getattr(node.func, "id", ""))
        argument = node.args[0]
        is_literal = isinstance(argument, ast.Constant) and isinstance(argument.value, str)
        if function in KEY_PREFIX_BY_FUNCTION and is_literal:
            key = KEY_PREFIX_BY_FUNCTION[function] + argument.value
            yield function, key, {keyword.arg for keyword in node.keywords}


@pytest.mark.parametrize("code", language_codes())
def test_every_language_has_every_key_with_the_same_blanks(code):
    blanks_by_key = {
        key: find_blanks(text)
        for key, text in language_texts(code).items()
        if not key.startswith("help.")
    }
    assert blanks_by_key == {key: find_blanks(text) for key, text in ENGLISH.items()}


@pytest.mark.parametrize("command", ["", *main.commands])
def test_help_is_translated(command):
    english = run_cli("--lang", "en", *command.split(), "--help").stdout
    turkish = run_cli("--lang", "tr", *command.split(), "--help").stdout
    assert find_options(turkish)
    assert find_options(english) <= find_options(turkish)
    assert "Usage:" in english
    assert re.findall(r"\b(?:the|Usage|Options)\b", turkish) == []


def test_plurals_months_and_decimals_follow_the_language():
    assert "Still needed: 1 game." in run_cli("first", *["1800:1"] * 4).stdout
    assert "Still needed: 2 games." in run_cli("first", *["1800:1"] * 3).stdout

    june = Month.parse("2025-06")
    assert Language("en").format_month(june) == "June 2025"
    assert Language("tr").format_month(june) == "Haziran 2025"

    output = run_cli("calc", "1800", "1900:0.5", "--k", "20", "--lang", "tr").stdout
    assert "0,36" in output
    assert "+2,80" in output
    assert re.findall(r"\d\.\d\d\b", output) == []


def test_turkish_keeps_to_its_glossary():
    # Blanks, the command's name, options, identifiers and quotations are not translated.
    untranslated = re.compile(r"\{[^}]*\}|rating-processor|--\S+|\S*rating_\S*|“[^”]*”")
    texts = [untranslated.sub("", text) for text in language_texts("tr").values()]
    assert [text for text in texts if re.search(r"(?i)\brating\b|puan değişimi", text)] == []


def test_every_key_in_the_source_exists_and_is_given_its_blanks():
    calls = [call for source in SOURCES for call in calls_with_literal_keys(source)]
    assert len(calls) > 200
    for function, key, keywords in calls:
        assert key in ENGLISH
        # A call that passes **blanks has None among its keywords.
        is_filled_elsewhere = None in keywords or function in ("check_limit", "UnreadableCell")
        if not is_filled_elsewhere:
            assert find_blanks(ENGLISH[key]) <= keywords, key


def test_every_column_and_code_has_its_words():
    tables = (*VISIBLE_TABLES, *CARRY_OVER_TABLES, DifferencesTable, QuestionsTable)
    keys = {f"column.{column.heading}" for table in tables for column in table.columns}
    enums_by_section = {
        "status": GameStatus,
        "outcome": GameStatus,
        "note": GameNote,
        "source": RatingSource,
        "k_reason": KReason,
    }
    for section, enum in enums_by_section.items():
        keys |= {f"{section}.{member.code}" for member in enum if member.name != "NONE"}
    for kind in DecisionKind:
        keys |= {f"decision.{kind}", f"decision_help.{kind}"}
    assert keys <= ENGLISH.keys()


def test_no_problem_text_is_left_unused():
    source = "\n".join(SOURCES)
    codes = [key.removeprefix("problem.") for key in ENGLISH if key.startswith("problem.")]
    unused_codes = [code for code in codes if f'"{code}"' not in source]
    # The codes for a guessed K are put together from parts.
    assert [code for code in unused_codes if "k-guessed" not in code] == []


@pytest.mark.parametrize("code", language_codes())
def test_sheet_names_suit_excel(code):
    names = [text for key, text in language_texts(code).items() if key.startswith("sheet.")]
    assert len({name.lower() for name in (*names, KEY_SHEET)}) == len(names) + 1
    for name in names:
        # Excel allows 31 characters, and a long table's next sheet adds " (2)".
        assert len(name) <= 27
        assert not re.search(r"[\[\]:*?/\\']", name)
