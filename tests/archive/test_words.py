"""No rewording of the language files harms a stored report or a decisions sheet."""

import dataclasses
import shutil
import subprocess
from pathlib import Path
from unittest.mock import patch

import openpyxl
import pytest

from processor.archive.carry_in import read_report_as_list
from processor.archive.carry_tables import CARRY_OVER_TABLES
from processor.archive.decisions import QuestionsTable
from processor.archive.federation.report_content import (
    comparable_content,
    is_in_language,
    read_recorded_inputs,
)
from processor.archive.published import read_published_month
from processor.archive.statements import read_names_by_id, read_statements
from processor.archive.words import WorkbookWords, accepted_words, released_words
from processor.jobs.reading import open_report, read_decisions_file, reader_context_for
from processor.loaders.containers.discovery import make_source
from processor.model.decisions import DecisionKind
from processor.model.inputs import FileRole
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.model.report.key import KEY_SHEET
from processor.model.report.month import VISIBLE_TABLES
from processor.model.table import Table
from processor.resources import language_codes
from processor.text.language import language_texts
from processor.text.names.folding import fold_alphanumeric
from processor.text.vocabulary import load_vocabulary
from tests.support import club, slow
from tests.support.rewording import (
    CODED_SECTIONS,
    altered_wording,
    section_texts,
    swapped_wording,
    use_wording,
)
from tests.support.running import (
    REPO_ROOT,
    parse_table,
    player_row,
    problem_codes,
    rate,
    run_cli,
    write_file,
)

STORED = REPO_ROOT / "tests" / "stored"
WORKBOOKS = sorted(path.name for path in STORED.glob("report-*.xlsx"))
GAMES = """event,start,white_id,black_id,result
    Open,2025-12-06,9907,9904,1-0
    Open,2025-12-06,9901,9906,1-0
    Open,2025-12-06,9902,9903,+/-
    Open,2025-12-06,9908,9906,0-1"""


def to_comparable(value):
    """Returns the value as lists and texts, which can be compared."""
    if isinstance(value, Table):
        return {column.name: repr(value[column].tolist()) for column in value.columns}
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.name != "location"]
        return {name: to_comparable(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {key: to_comparable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_comparable(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def read_whole(path):
    """Returns all that the program reads from a report."""
    report = open_report(Path(path), Options())
    as_list = read_report_as_list(report)
    player_ids = sorted(read_names_by_id(report))
    parts = {
        "carry-over": [as_list.players, as_list.parts, as_list.carry_over],
        "published": read_published_month(report),
        "statements": [read_statements(report, player_id) for player_id in player_ids],
        "content": comparable_content(report),
        "inputs": read_recorded_inputs(report),
        "language": [code for code in language_codes() if is_in_language(report, code)],
    }
    return to_comparable(parts)


def read_decisions(path):
    context = reader_context_for(Options())
    decisions = read_decisions_file(make_source(Path(path), context), context)
    assert not context.problems.errors
    return to_comparable(decisions)


def write_january(path, language="en"):
    """Writes a report with women and men, an inactive player, a forfeit and a disregarded game."""
    players = club.rating_list().assign(sex="M", inactive="")
    players.loc[players["id"] == "9905", ["sex", "inactive"]] = ["F", "yes"]
    players.to_csv("list (old).csv", index=False)
    decisions = write_file("decisions.csv", "decision,id\nnew-player,9908")
    games = write_file("games.csv", GAMES)
    rate(games, "list (old).csv", decisions=decisions, lang=language).write(path)
    return path


def write_league(path, language="en"):
    """Writes a report whose reasons for K are a federation's own steps."""
    options = {"rules": STORED / "rules-2.toml", "decisions": STORED / "decisions-2-numbering.csv"}
    lists = {"2025-12": STORED / "league-list.csv"}
    rate(STORED / "league-games.csv", lists, lang=language, **options).write(path)
    return path


@pytest.mark.parametrize("name", WORKBOOKS)
def test_a_stored_sample_opens_whole_under_any_wording(name):
    expected = read_whole(STORED / name)
    assert expected["inputs"]
    assert expected["language"] == ["tr" if name.endswith("-tr.xlsx") else "en"]
    for wording in (altered_wording, swapped_wording):
        with use_wording(wording):
            assert read_whole(STORED / name) == expected


@pytest.mark.parametrize("name", ["en", "tr", "swapped"])
def test_a_sample_with_a_key_says_what_the_same_month_without_one_says(name):
    with_key = read_whole(STORED / f"report-2-key-{name}.xlsx")
    without_key = read_whole(STORED / "report-2-league-en.xlsx")
    for part in ("carry-over", "published", "statements", "content"):
        assert with_key[part] == without_key[part]


@pytest.mark.parametrize(
    "language", slow.after_the_first(language_codes(), mark=slow.second_language)
)
@pytest.mark.parametrize("write_report", [write_january, write_league])
@slow.further_scenario
def test_a_report_written_under_one_wording_is_read_under_another(write_report, language):
    expected = read_whole(write_report("today.xlsx", language))
    assert expected["language"] == [language]
    with use_wording(altered_wording):
        write_report("renamed.xlsx", language)
    with use_wording(swapped_wording):
        write_report("swapped.xlsx", language)
        assert read_whole("today.xlsx") == expected
        assert read_whole("renamed.xlsx") == expected
    assert read_whole("renamed.xlsx") == expected
    assert read_whole("swapped.xlsx") == expected


def test_flags_sexes_and_roles_are_read_by_the_key():
    with use_wording(swapped_wording):
        write_january("january.xlsx")
    player = player_row(rate([], "january.xlsx", period=None), "list", "9905")
    assert player["sex"] == "F"
    assert player["inactive"]
    role, _digest = read_whole("january.xlsx")["inputs"]["list (old).csv"]
    assert role is FileRole.LIST


def test_a_report_is_read_without_the_language_files():
    paths = [write_january("january.xlsx"), STORED / "report-2-league-tr.xlsx"]
    expected = [read_whole(path) for path in paths]
    with patch.dict(language_texts("en"), clear=True), patch.dict(language_texts("tr"), clear=True):
        assert [read_whole(path) for path in paths] == expected


def test_the_key_is_the_last_sheet_and_hidden():
    workbook = openpyxl.load_workbook(write_january("january.xlsx", "tr"))
    hidden_sheets = [sheet.title for sheet in workbook if sheet.sheet_state != "visible"]
    assert hidden_sheets == [workbook.sheetnames[-1]]
    words_by_code = dict(workbook["codes"].values)
    assert words_by_code["report_code"] == "shown_as"
    assert words_by_code["language"] == "tr"
    assert words_by_code["status.counted"] == language_texts("tr")["status.counted"]


@pytest.mark.parametrize("name", ["report-2-key-en.xlsx", "report-2-key-tr.xlsx"])
def test_a_report_whose_key_was_deleted_is_read_by_the_released_words(name):
    workbook = openpyxl.load_workbook(STORED / name)
    del workbook[KEY_SHEET]
    workbook.save("edited.xlsx")
    assert read_whole("edited.xlsx") == read_whole(STORED / name)


def test_an_officers_sheet_of_the_same_name_is_not_taken_for_the_key():
    workbook = openpyxl.load_workbook(STORED / "report-2-en.xlsx")
    workbook.create_sheet(KEY_SHEET).append(["Club", "Code"])
    workbook.save("edited.xlsx")
    assert read_whole("edited.xlsx") == read_whole(STORED / "report-2-en.xlsx")


def test_a_key_that_was_sorted_and_saved_again_still_works():
    original = STORED / "report-2-key-swapped.xlsx"
    workbook = openpyxl.load_workbook(original)
    sheet = workbook[KEY_SHEET]
    rows = sorted(sheet.values, reverse=True)
    sheet.delete_rows(1, len(rows))
    for row in rows:
        sheet.append(["my note", *row])
    workbook.save("edited.xlsx")
    assert read_whole("edited.xlsx") == read_whole(original)


@slow.other_programs
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_a_key_saved_again_by_libreoffice_still_works(extension, tmp_path):
    original = STORED / "report-2-key-swapped.xlsx"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, str(original)]
    subprocess.run(command, check=True, capture_output=True)
    assert read_whole(f"{original.stem}.{extension}") == read_whole(original)


def test_a_word_that_the_key_lacks_is_not_guessed():
    workbook = openpyxl.load_workbook(STORED / "report-2-key-en.xlsx")
    sheet = workbook[KEY_SHEET]
    (row_number,) = (cell.row for cell in sheet["A"] if cell.value == "status.counted")
    sheet.delete_rows(row_number)
    workbook.save("edited.xlsx")
    with pytest.raises(Refusal):
        read_whole("edited.xlsx")


def test_a_word_with_two_codes_is_not_guessed():
    words = WorkbookWords([("status.bye", "no game"), ("status.forfeit", "no game")])
    assert words.code_for("status", "no game") is None


def test_a_sex_may_be_corrected_in_words_that_the_key_does_not_have():
    turkish = language_texts("tr")
    workbook = openpyxl.load_workbook(write_january("january.xlsx", "tr"))
    sheet = workbook[turkish["sheet.list_standard"]]
    headers = [cell.value for cell in sheet[1]]
    sheet[2][headers.index(turkish["column.sex"])].value = "F"
    workbook.save("edited.xlsx")

    month = read_published_month(open_report(Path("edited.xlsx"), Options()))
    assert month.rating_list.sex[0] == "F"
    assert player_row(rate([], "edited.xlsx", period=None), "list", "9901")["sex"] == "F"


def test_the_key_beside_a_list_cut_out_of_a_report_is_not_read_as_a_table():
    workbook = openpyxl.load_workbook(STORED / "report-2-key-en.xlsx")
    for name in set(workbook.sheetnames) - {"Standard list", KEY_SHEET}:
        del workbook[name]
    workbook.save("with-key.xlsx")
    del workbook[KEY_SHEET]
    workbook.save("without.xlsx")
    with_key = rate([], {"2025-12": "with-key.xlsx"})
    without_key = rate([], {"2025-12": "without.xlsx"})
    assert problem_codes(with_key) == problem_codes(without_key)
    assert with_key.tables["list"].equals(without_key.tables["list"])


def test_a_reworded_report_among_the_events_is_passed_over():
    events = [parse_table(GAMES).head(1), STORED / "report-2-key-swapped.xlsx"]
    assert "report-passed-over" in problem_codes(rate(events, club.rating_list()))


@pytest.mark.parametrize("wording", [altered_wording, swapped_wording])
def test_released_decisions_sheets_and_codes_keep_their_meaning(wording):
    names = ["decisions-1.xlsx", "decisions-2.xlsx", "decisions-2-numbering.csv"]
    expected = [read_decisions(STORED / name) for name in names]
    with use_wording(wording):
        assert [read_decisions(STORED / name) for name in names] == expected


@pytest.mark.parametrize("language", language_codes())
def test_a_template_and_empty_findings_are_read_after_a_rewording(language):
    assert run_cli("template", "forms", "--lang", language).exit_code == 0
    inputs = [STORED / "december.csv", "--list", STORED / "report-2-en.xlsx"]
    run_cli("check", *inputs, "--lang", language, "-o", "findings.xlsx")
    paths = ["forms/decisions.xlsx", "findings.xlsx"]
    expected = [read_decisions(path) for path in paths]
    assert [len(decisions) for decisions in expected] == [1, 0]
    with use_wording(altered_wording):
        assert [read_decisions(path) for path in paths] == expected


def test_a_decision_may_be_typed_in_todays_words():
    write_file("decisions.csv", "decision,id\nAll quiet.,\nnew player (x),9908")
    with use_wording(altered_wording):
        (decision,) = read_decisions("decisions.csv")
    assert decision["kind"] is DecisionKind.NEW_PLAYER


def test_no_word_for_a_decision_has_two_meanings():
    kinds_by_word = {}
    for kind in DecisionKind:
        for word in (kind, *accepted_words(f"decision.{kind}")):
            first_meaning = kinds_by_word.setdefault(fold_alphanumeric(word), kind)
            assert first_meaning is kind, word


@pytest.mark.parametrize("language", language_codes())
def test_the_vocabulary_knows_the_other_words_of_a_decisions_sheet(language):
    vocabulary = load_vocabulary()
    texts = language_texts(language)
    unread_columns = {QuestionsTable.question, QuestionsTable.candidates}
    for column in set(QuestionsTable.report_columns()) - unread_columns:
        assert vocabulary.field_for_header(texts[f"column.{column.heading}"]) == column.name
    for key, word in section_texts(language, "type").items():
        assert f"type.{vocabulary.find_rating_type(word)}" == key
    assert vocabulary.has_meaning(texts["common.yes"], "yes")


@pytest.mark.parametrize("language", language_codes())
def test_todays_words_make_a_key_with_one_code_for_each_word(language):
    texts = language_texts(language)
    groups = [list(section_texts(language, name).values()) for name in ("sheet", *CODED_SECTIONS)]
    for table in (*VISIBLE_TABLES, *CARRY_OVER_TABLES):
        groups.append([texts[f"column.{column.heading}"] for column in table.sheet_columns()])
    for group in groups:
        assert len(set(group)) == len(group), group
        assert all(group), group
        assert all(words == words.strip() for words in group), group


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("has reached 2400", "top"),
        ("en az 30 oyun, 2400 puana hiç ulaşmamış", "ordinary"),
        ("en az 30 oyun", "games-from-30"),
        ("rated under 1800, aged 18 or under", "rating-under-1800 age-to-18"),
        ("en yüksek Elo 2300 altında", "peak-under-2300"),
        ("rated under 1800, and tall", None),
    ],
)
def test_the_released_reasons_for_k_are_read_as_their_codes(words, code):
    assert released_words().code_for("k_reason", words) == code
