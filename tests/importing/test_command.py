"""`import` on invented archives. The expected ratings are the reference's."""

import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from processor.archive.published import read_published_month
from processor.jobs.reading import open_report
from processor.loaders.containers import grid
from processor.model.federation import BirthDisplay
from processor.model.options import Options
from processor.report.privacy.censor import Censor
from processor.report.privacy.settings import PrivacySettings
from tests.importing.history import (
    DECEMBER_CUP,
    JANUARY_EVENING,
    MARCH_EVENING,
    MONTHS,
    contents_of,
    evening,
    first_rounds,
    game_rows,
    init_club,
    publish,
    question_codes,
    run_import,
    save_games,
    states,
)
from tests.support import layouts, pages, sites, slow
from tests.support.club import PLAYERS, reference_ratings_after
from tests.support.running import read_csv, run_cli, write_file
from tests.support.tournaments import with_changed_results

UNDATED_GAME = 'white,black,result\n"Kaya, Eren","Kaya, Ceren",1-0'


def in_folder(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def write_archive():
    """Writes a zip with a Vega folder, its stale copy, two other events and some clutter."""
    inner_zip = pages.make_zip({"march.csv": save_games("march.csv", MARCH_EVENING).read_bytes()})
    unplayed = [replace(game, result="*") for game in JANUARY_EVENING.games]
    unplayed_event = replace(JANUARY_EVENING, name="Yarın", games=unplayed)
    files = {
        **in_folder("2025/wwwLale", pages.vega_site(DECEMBER_CUP, PLAYERS)),
        **in_folder("old/wwwLale", pages.vega_site(first_rounds(DECEMBER_CUP, 2), PLAYERS)),
        "2026/january.csv": save_games("january.csv", JANUARY_EVENING).read_bytes(),
        "2026/tomorrow.csv": save_games("tomorrow.csv", unplayed_event).read_bytes(),
        "2026/list.csv": Path("list.csv").read_bytes(),
        "2026/poster.pdf": b"%PDF",
        "2026/more.zip": inner_zip,
    }
    Path("archive.zip").write_bytes(pages.make_zip(files))


@slow.many_months
def test_an_archive_gives_the_lists_of_its_months():
    init_club()
    write_archive()
    printed = run_import("archive.zip")
    assert sorted(states(printed), key=str) == [
        ("Lale Kupası", "copy", "2026-01"),
        ("Lale Kupası", "placed", "2026-01"),
        ("Mart Akşamı", "placed", "2026-04"),
        ("Ocak Akşamı", "placed", "2026-02"),
        ("Yarın", "empty", None),
    ]
    (cup,) = [event for event in printed["events"] if event["games"] == 11]
    assert (cup["start"], cup["end"], cup["type"]) == ("2025-12-13", "2025-12-15", "standard")
    assert "archive.zip/2025/wwwLale/crosstable.html" in cup["files"]
    assert not Path("club/reports").exists()
    assert publish("2026-04") == reference_ratings_after(MONTHS)


def test_what_holds_no_games_is_named_and_not_copied():
    init_club()
    write_archive()
    result = run_cli("import", "club", "archive.zip")
    assert "[not-imported] archive.zip/2026/poster.pdf" in result.stderr
    assert "[not-an-event] archive.zip/2026/list.csv" in result.stderr
    assert [path.name for path in Path("club/2026-02").iterdir()] == ["january.csv"]


@slow.many_months
def test_a_dry_run_says_the_same_and_a_second_run_adds_nothing():
    init_club()
    write_archive()
    untouched = contents_of(".")
    dry_run = run_import("archive.zip", "--dry-run")
    assert contents_of(".") == untouched
    assert run_import("archive.zip") == dry_run

    imported = contents_of(".")
    shutil.unpack_archive("archive.zip", "unpacked")
    for path in ("archive.zip", "unpacked"):
        assert sorted(states(run_import(path)), key=str) == sorted(states(dry_run), key=str)
    shutil.rmtree("unpacked")
    assert contents_of(".") == imported


def test_an_event_that_a_month_has_in_another_form_is_a_copy():
    init_club()
    layouts.save_file(Path("club/2026-01/cup.trf"), layouts.trf(DECEMBER_CUP, PLAYERS))
    publish("2026-01")
    layouts.save_file(Path("in/cup.xlsx"), layouts.chess_results(DECEMBER_CUP, PLAYERS))
    (event,) = run_import("in")["events"]
    assert event["state"] == "copy"
    assert event["copy_of"] == "2026-01/cup.trf"


@pytest.mark.parametrize(
    ("other", "is_folded"),
    [
        (first_rounds(JANUARY_EVENING, 9), True),
        (with_changed_results(first_rounds(JANUARY_EVENING, 9), 2), True),
        (replace(JANUARY_EVENING, name="Renamed"), True),
        # Neither of two equally full versions is known to be the later.
        (with_changed_results(JANUARY_EVENING, 2), False),
        (replace(first_rounds(JANUARY_EVENING, 3), start=date(2026, 1, 21)), False),
        (evening(JANUARY_EVENING.name, JANUARY_EVENING.start, seed=9), False),
    ],
)
def test_only_a_sure_copy_is_folded(other, is_folded):
    init_club()
    save_games("in/a/games.csv", JANUARY_EVENING)
    save_games("in/b/games.csv", other)
    events = run_import("in")["events"]
    assert [event["files"] for event in events if event["state"] == "copy"] == (
        [["in/b/games.csv"]] if is_folded else []
    )


def test_a_pgn_file_never_outranks_a_crosstable():
    init_club()
    pages.write_files({"a/cup.pgn": pages.pgn(DECEMBER_CUP, PLAYERS, forfeits="played")})
    layouts.save_file(Path("in/b/cup.trf"), layouts.trf(DECEMBER_CUP, PLAYERS))
    events = run_import("in")["events"]
    assert [event["state"] for event in events if event["files"] == ["in/b/cup.trf"]] == ["placed"]


@slow.many_months
def test_each_event_of_a_seasons_workbook_is_rated_once_in_its_month():
    init_club()
    save_games("season.xlsx", DECEMBER_CUP, JANUARY_EVENING, MARCH_EVENING)
    assert [period for _, _, period in states(run_import("season.xlsx"))] == [
        "2026-01",
        "2026-02",
        "2026-04",
    ]
    assert not any(event["is_new"] for event in run_import("season.xlsx")["events"])
    assert publish("2026-04") == reference_ratings_after(MONTHS)
    sheet = openpyxl.load_workbook("club/reports/ratings-2026-02.xlsx")["Events"]
    assert [row[0] for row in sheet.iter_rows(min_row=2, values_only=True)] == ["Ocak Akşamı"]


@slow.many_months
def test_a_running_game_list_is_rated_month_by_month():
    init_club("--type", "standard")
    days = [date(2025, 12, 17), date(2026, 1, 14), date(2026, 4, 22)]
    evenings = [evening("Ladder", day, seed) for seed, day in enumerate(days)]
    rows = [
        [event.start, game.white, game.black, game.result]
        for event in evenings
        for game in event.games
    ]
    layouts.save_file(Path("ladder.csv"), [["date", "white_id", "black_id", "result"], *rows])
    printed = run_import("ladder.csv")
    assert [(event["period"], event["games"]) for event in printed["events"]] == [
        ("2026-01", 15),
        ("2026-02", 15),
        ("2026-05", 15),
    ]
    assert not any(event["is_new"] for event in run_import("ladder.csv")["events"])
    months = [evenings[:1], evenings[1:2], [], [], evenings[2:]]
    assert publish("2026-05") == reference_ratings_after(months)


def test_a_type_from_a_folder_or_a_name_goes_with_the_event():
    init_club()
    text = "event,date,white_id,black_id,result\n{},2025-12-13,9901,9902,1-0"
    write_file("in/rapid/2025/a.csv", text.format("Friday"))
    write_file("in/b.csv", text.format("Yıldırım Kupası"))
    events = run_import("in")["events"]
    assert [(event["type"], event["type_from"]) for event in events] == [
        ("rapid", "folder"),
        ("blitz", "proposal"),
    ]
    answers = read_csv("club/2026-01/answers.csv")
    assert {row["event"]: row["value"] for row in answers} == {
        "Friday": "rapid",
        "Yıldırım Kupası": "blitz",
    }


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (UNDATED_GAME, "import-undated"),
        ("date,white_id,black_id,result\n03/04/2026,9901,9902,1-0", "import-date-two-ways"),
        ("date,white_id,black_id,result\n2062-03-14,9901,9902,1-0", "import-in-future"),
        ("date,white_id,black_id,result\n2025-03-14,9901,9902,1-0", "import-before-opening"),
        ("Spieler A;Spieler B;Wer gewann\nAli;Can;Ali\nCan;Ece;Ece", "no-games"),
    ],
)
def test_an_event_whose_list_is_not_known_is_asked_about(text, code):
    init_club()
    write_file("in/games.csv", text)
    printed = run_import("in")
    assert question_codes(printed) == [code]
    assert [event["state"] for event in printed["events"]] == ["asked"]
    assert not list(Path("club").rglob("games.csv"))


@slow.further_scenario
def test_a_mistyped_year_makes_no_decades_of_lists():
    init_club(with_list=False)
    save_games("in/a.csv", JANUARY_EVENING)
    save_games("in/b.csv", MARCH_EVENING)
    save_games("in/c.csv", evening("Şubat", date(2006, 2, 11), seed=3))
    assert question_codes(run_import("in")) == ["import-far-from-others"]


@slow.further_scenario
def test_other_files_show_whether_the_day_or_the_month_comes_first():
    init_club()
    write_file("in/a/games.csv", "date,white_id,black_id,result\n03/04/2026,9901,9902,1-0")
    write_file("in/b/games.csv", "date,white_id,black_id,result\n01/25/2026,9903,9904,1-0")
    printed = run_import("in")
    assert [event["start"] for event in printed["events"]] == ["2026-01-25", "2026-03-04"]
    assert printed["questions"] == []


def save_misspelt_events():
    """Saves two months' events without IDs, which both have the same slip in one name."""
    for event in (JANUARY_EVENING, MARCH_EVENING):
        rows = [[*row[:6], row[7], *row[9:]] for row in game_rows(event)]
        rows = [[str(cell).replace("Karadaş", "Karadaaş") for cell in row] for row in rows]
        layouts.save_file(Path(f"in/{event.name}.csv"), rows)


@slow.many_months
def test_a_doubt_of_several_months_is_asked_once_and_answered_in_a_sheet():
    init_club()
    save_misspelt_events()
    (question,) = run_import("in", "-o", "questions.xlsx")["questions"]
    assert question["name"] == "Karadaaş, Bilge"
    assert question["candidates"] == "9901"
    assert question["file"] == "2026-02/Ocak Akşamı.csv"

    workbook = openpyxl.load_workbook("questions.xlsx")
    sheet = workbook["Decisions"]
    headers = [cell.value for cell in sheet[1]]
    sheet.cell(2, 1, "is")
    sheet.cell(2, headers.index("ID") + 1, "9901")
    workbook.save("questions.xlsx")
    assert run_import("--decisions", "questions.xlsx")["questions"] == []
    assert publish("2026-04") == reference_ratings_after([[], *MONTHS[1:]])


@slow.many_months
def test_many_rated_strangers_are_one_question():
    init_club()
    names = ["Nyberg, Kaisa", "Oduya, Femi", "Petrov, Ilya", "Quist, Lars", "Rossi, Anna"]
    lines = [f'2026-0{month}-14,9901,"{name}",1900,1-0' for month, name in enumerate(names, 1)]
    for number, line in enumerate(lines):
        write_file(f"in/{number}.csv", f"date,white_id,black,black_rating,result\n{line}")
    assert question_codes(run_import("in")) == ["many-unlisted"]
    assert run_import("--unlisted", "guest")["questions"] == []
    assert set(publish("2026-06")) == {player.id for player in PLAYERS if player.rating}


def test_too_many_files_are_refused_before_any_is_read(monkeypatch):
    init_club()
    write_archive()
    real_setting = grid.setting
    monkeypatch.setattr(
        grid, "setting", lambda *key: 5 if key[1] == "import_files" else real_setting(*key)
    )
    result = run_cli("import", "club", "archive.zip")
    assert result.exit_code == 1
    assert "5 files in one import" in result.stderr
    assert not Path("club/2026-01").exists()


def test_a_zip_cannot_name_a_place_outside_its_month():
    init_club()
    content = save_games("games.csv", DECEMBER_CUP).read_bytes()
    Path("bad.zip").write_bytes(pages.make_zip({"../../con/answers.csv": content}))
    run_import("bad.zip")
    assert list(contents_of("club/2026-01")) == [Path("club/2026-01/_con/_answers.csv")]


def test_the_federations_own_folder_is_not_imported_into_itself():
    init_club()
    save_games("club/2026-01/cup.csv", DECEMBER_CUP)
    assert run_import(".")["events"] == []


def test_an_event_read_from_a_page_a_round_keeps_all_its_games_in_public():
    init_club("--type", "standard")
    pages.write_files(in_folder("site", sites.sevilla_site(DECEMBER_CUP, PLAYERS)))
    for page in Path("in/site").glob("*.html"):
        if "-Rd" not in page.name:
            page.unlink()
    run_import("in")
    publish("2026-01")
    month = read_published_month(open_report(Path("club/reports/ratings-2026-01.xlsx"), Options()))
    privacy = PrivacySettings(BirthDisplay.NONE, "hidden", "unnamed", "withheld")
    games = Censor(month, privacy).censor_month().tables.games
    assert (games.opponent_id != "").sum() == 2 * sum(
        bool(game.black) for game in DECEMBER_CUP.games
    )
    assert set(games.file) == {"1"}
