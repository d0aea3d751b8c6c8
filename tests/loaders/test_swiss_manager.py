"""Swiss-Manager's own files: invented ones, and real ones where they are at hand."""

import struct
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

import processor
from processor.jobs.month_inputs import read_inputs
from processor.model.inputs import Venue
from processor.model.options import Options
from tests.jobs.test_publishing import find_leaks
from tests.loaders.test_layouts import assert_read_rightly
from tests.loaders.test_real_files import FOLDER, played_sides
from tests.support import club, layouts, pages, swiss_manager
from tests.support.club import PLAYERS
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    problem_codes,
    rate,
    rating_errors,
    read_csv,
    run_cli,
    write_file,
)
from tests.support.swiss_manager import EMPTY_BOARD, NOT_PAIRED, national_id, own_file

EVENT = club.swiss_event()
FILE = own_file(EVENT, PLAYERS)
NATIONAL_RULES = 'format = 2\nname = "Ours"\nprinted_rating = "national"'
REAL_FOLDER = FOLDER / "swiss-manager"
needs_real_files = pytest.mark.skipif(
    not REAL_FOLDER.is_dir(), reason="the real files are not part of the project"
)


def save(content, name="event.TUNX"):
    return pages.write_files({name: content}) / name


def with_pairing(round_index, board_index, pairing):
    rounds = swiss_manager.pairings_by_round(EVENT, PLAYERS)
    rounds[round_index][board_index] = pairing
    return own_file(EVENT, PLAYERS, rounds)


# In round 3, Güneş lost to Kaya Eren on board 3.
UNKNOWN_CODE_FILE = with_pairing(2, 2, (6, 4, 17))


@pytest.mark.parametrize("name", ["event.TUNX", "event.dat", "event.xlsx"])
def test_the_file_is_known_by_its_content(name):
    report = assert_read_rightly(save(FILE, name), EVENT)
    assert report.tables["games"]["status"].value_counts()["forfeit"] == 2


def test_the_details_of_the_event_and_its_players_are_read():
    games = read_inputs(Options(events=[save(FILE)])).games
    (event,) = games.events
    assert event.references == {"tnr4242"}
    assert event.round_count == 4
    assert event.time_control == "90 min + 30 sec"
    assert event.venue == Venue("Ankara", "TUR", "Hakem, Hale")
    dates = [games.dates[index].dates_by_order[""] for index in games.pairings.written_date]
    assert [day.day for day in dates] == [13] * 8 + [14] * 8
    assert games.entries.birth_year.tolist() == [player.birth_year for player in PLAYERS]
    assert games.entries.sex.tolist() == [player.sex for player in PLAYERS]
    assert games.entries.national_id[0] == "77700009901"

    report = rate(save(FILE))
    player = player_row(report, "list", "9901")
    assert player["name"] == "Karadaş, Bilge"
    assert player["title"] == "WFM"
    assert player["club"] == "Martı SK"


def test_what_the_file_does_not_say_is_not_made_up():
    players = [replace(player, sex="M", title="I") for player in PLAYERS]
    entries = read_inputs(Options(events=[save(own_file(EVENT, players))])).games.entries
    assert set(entries.sex) == {""}
    assert set(entries.title) == {""}


def test_the_rules_choose_between_fides_ratings_and_national_ones():
    rules = write_file("rules.toml", NATIONAL_RULES)
    assert player_row(rate(save(FILE)), "changes", "9904")["old_rating"] == 1800
    assert player_row(rate(save(FILE), rules=rules), "changes", "9904")["old_rating"] == 1700


@pytest.mark.parametrize("pairing", [(7, NOT_PAIRED, 1), (7, EMPTY_BOARD, 4), (EMPTY_BOARD, 7, 5)])
def test_a_row_without_an_opponent_is_no_game_whatever_its_code(pairing):
    report = assert_read_rightly(save(with_pairing(0, 3, pairing)), EVENT)
    bye = report.tables["games"].query("id == '9907' and round == '1'").iloc[0]
    assert bye["status"] == "bye"
    assert bye["score"] == 1


def test_a_team_file_has_further_sections():
    assert_read_rightly(save(own_file(EVENT, PLAYERS, teams=True), "event.TUMX"), EVENT)


@pytest.mark.parametrize(
    "pack", [pages.make_zip, lambda files: pages.make_email(files).as_bytes()], ids=["zip", "mail"]
)
def test_the_file_may_be_packed(pack):
    report = rate(save(pack({"event.TUNX": FILE}), "packed"), club.rating_list())
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)


@pytest.mark.parametrize("lists", [[club.rating_list()], []], ids=["listed", "no list"])
def test_the_file_and_its_export_are_rated_once(lists):
    folder = pages.write_files({"event.TUNX": FILE})
    export = layouts.chess_results(replace(EVENT, name="Other"), PLAYERS, event_number=4242)
    layouts.save_file(folder / "chessResultsList.xlsx", export)
    report = rate(folder, lists)
    assert report.tables["events"]["file"].tolist() == ["event.TUNX"]
    assert club.ratings_by_id(report) == club.ratings_by_id(rate(save(FILE), lists))


def test_a_second_copy_adds_nothing_and_one_with_another_result_is_asked_about():
    folder = pages.write_files({"a.TUNX": FILE, "b.TUNX": FILE})
    assert club.ratings_by_id(rate(folder, club.rating_list())) == club.reference_ratings(EVENT)
    save(with_pairing(0, 0, (1, 4, 3)), "b.TUNX")
    assert error_codes(folder, club.rating_list()) == ["copies-differ"]


def test_sections_that_share_a_number_but_no_players_are_both_rated():
    others = [replace(player, id=f"1{player.id}", name=f"Z{player.name}") for player in PLAYERS]
    rounds = swiss_manager.pairings_by_round(club.round_robin_event(), PLAYERS)
    section = own_file(replace(EVENT, name="Lale Kupası B"), others, rounds)
    report = rate(pages.write_files({"a.TUNX": FILE, "b.TUNX": section}))
    assert len(report.tables["events"]) == 2


def test_an_event_that_is_not_yet_paired_is_told_so():
    (message,) = rating_errors(save(own_file(EVENT, PLAYERS, [[], []])))["message"]
    assert "has no games yet" in message


def test_an_unknown_result_is_asked_by_round_and_board():
    (error,) = rating_errors(save(UNKNOWN_CODE_FILE), club.rating_list()).to_dict("records")
    assert error["code"] == "unknown-result-code"
    assert "Round 3, board 3: Güneş, Ufuk - Kaya, Eren" in error["message"]


@pytest.mark.parametrize(
    ("answer", "result"),
    [({"Decision": "result", "Value": 0.5}, "1/2-1/2"), ({"Decision": "leave out game"}, "*")],
)
def test_an_unknown_result_is_settled_on_the_sheet_of_findings(answer, result):
    club.rating_list().to_csv("list.csv", index=False)
    arguments = [save(UNKNOWN_CODE_FILE), "--list", "list.csv", "--period", "2026-01"]
    assert run_cli("check", *arguments, "-o", "findings.xlsx").exit_code == 1
    workbook = openpyxl.load_workbook("findings.xlsx")
    sheet = workbook["Decisions"]
    for header, cell in zip(sheet[1], sheet[2], strict=True):
        cell.value = (answer | {"Reason": "The arbiter said so"}).get(header.value, cell.value)
    workbook.save("findings.xlsx")

    event = club.swiss_event()
    event.games[10].result = result
    report = rate(arguments[0], club.rating_list(), decisions=[Path("findings.xlsx")])
    assert club.ratings_by_id(report) == club.reference_ratings(event)
    assert problem_codes(report) == []


def test_an_answered_file_and_its_export_are_rated_once():
    folder = pages.write_files({"event.TUNX": UNKNOWN_CODE_FILE})
    export = layouts.chess_results(EVENT, PLAYERS, event_number=4242)
    layouts.save_file(folder / "chessResultsList.xlsx", export)
    assert error_codes(folder, club.rating_list()) == ["unknown-result-code"]
    decisions = parse_table("decision,id,event,round,value\nresult,9906,event.TUNX,3,0")
    report = rate(folder, club.rating_list(), decisions=decisions)
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)


def test_a_given_result_also_settles_two_cells_that_disagree():
    text = layouts.trf(EVENT, PLAYERS).replace("   4 w 1", "   4 w 0", 1)
    assert "no-mirror" in error_codes(save(text, "event.trf"), club.rating_list())
    decisions = parse_table("decision,id,event,round,value\nresult,9901,event.trf,1,1")
    report = rate(save(text, "event.trf"), club.rating_list(), decisions=decisions)
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)


def test_the_answer_for_one_game_does_not_settle_another():
    decisions = parse_table("decision,id,event,round,value\nresult,9906,Lale Kupası,1,1")
    codes = error_codes(save(UNKNOWN_CODE_FILE), club.rating_list(), decisions=decisions)
    assert codes == ["unknown-result-code"]


def with_count(offset, count):
    content = bytearray(FILE)
    struct.pack_into("<H", content, FILE.index(b"\x95\xff\x89\x44") + 4 + offset, count)
    return bytes(content)


@pytest.mark.parametrize(
    "content",
    [
        *(FILE[:length] for length in (4, 200, 3000, 7000, len(FILE) - 100, len(FILE) - 1)),
        FILE + FILE,
        with_count(0, 3),
        with_count(0x13, 6),
        with_count(0x13, 0xFFFF),
        with_pairing(0, 0, (1, 8, 1)),
        with_pairing(0, 0, (1, 1, 1)),
        with_pairing(0, 0, (1, 5, 1)),
    ],
    ids=len,
)
def test_a_damaged_file_is_one_error(content):
    assert error_codes(save(content)) == ["swiss-manager-damaged"]


@pytest.mark.parametrize("content", [with_count(0, 0xFFFF), FILE + bytes(11 << 20)], ids=len)
def test_a_file_past_the_limits_is_refused(content):
    assert error_codes(save(content)) == ["over-limit"]


def national_list():
    """Returns a list in Swiss-Manager's layout, on which every other player has no FIDE ID."""
    lines = ["ID_No,Name,Fide_No,Rtg_Int"]
    for index, player in enumerate(PLAYERS[:5]):
        fide_id = "" if index % 2 else player.id
        lines.append(f'{national_id(player)},"{player.name}",{fide_id},{player.rating}')
    return "\n".join(lines)


@pytest.mark.parametrize("opening_list", [club.rating_list(PLAYERS[:5]), national_list()], ids=len)
def test_national_ids_reach_no_public_file(opening_list):
    text = opening_list if isinstance(opening_list, str) else opening_list.to_csv(index=False)
    write_file("list.csv", text)
    run_cli("init", "club", "--type", "standard", "--list", "2025-12=list.csv")
    content = own_file(EVENT, PLAYERS, without_fide_id=("9902", "9904", "9906", "9907"))
    pages.write_files({"event.TUNX": content}, "club/2026-01")
    write_file("club/2026-01/decisions.csv", 'decision,name\nrated player,"Güneş, Ufuk"')
    result = run_cli("publish", "club")
    assert result.exit_code == 0, result.output
    assert len(read_csv("club/public/ratings-2026-01.csv")) == 6
    assert find_leaks([*map(national_id, PLAYERS), "Ufuk"]) == ["Ufuk"]


@needs_real_files
def test_each_real_file_gives_the_figures_of_a_separate_reader():
    expected_rows = [row for row in read_csv(REAL_FOLDER / "expected.csv") if row["played"]]
    assert len(expected_rows) == 10
    for expected in expected_rows:
        path = REAL_FOLDER / expected["file"]
        if expected["played"] == "0":
            assert error_codes(path) == ["no-games"]
            continue
        report = processor.rate(path)
        sides = played_sides(report)
        half_points = 2 * sides["score"]
        total_by_player = half_points.groupby(sides["id"]).sum()
        weighted_sum = (half_points * sides["opponent_id"].map(total_by_player)).sum()

        assert report.tables["events"]["players"].sum() == int(expected["players"]), path.name
        assert len(sides) / 2 == int(expected["played"]), path.name
        assert weighted_sum == int(expected["weighted"]), path.name


@needs_real_files
def test_the_real_file_with_unknown_codes_asks_about_each():
    codes = error_codes(REAL_FOLDER / "unknown-codes.TUNX", period=None)
    assert codes == ["unknown-result-code"] * 6
