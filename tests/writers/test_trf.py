"""The `trf` command writes files that FIDE can take, as an independent reader confirms."""

import re
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest
import trf as independent

from processor.text.names.folding import to_ascii
from tests.loaders.test_layouts import LAYOUTS
from tests.loaders.test_lists import FIDE_HEADER_START
from tests.loaders.test_pages import TEXT_LAYOUTS
from tests.support import club, layouts, pages
from tests.support.club import PLAYERS
from tests.support.layouts import SIGNS_BY_RESULT, save_file
from tests.support.running import rate, run_cli

EVENT = club.swiss_event()
DETAILS = ["--city", "Eskişehir", "--host", "tur", "--arbiter", "Tan, Ece", "--type", "standard"]
DATES = ["--round-dates", "2025-12-13,2025-12-13,2025-12-14,2025-12-15"]


def write_fide_list(players=PLAYERS, month="DEC25"):
    lines = [f"{FIDE_HEADER_START}FOA {month} Gms K  B-day Flag"]
    for player in players:
        identity = f"{player.id:15}{to_ascii(player.name):61}TUR {player.sex:4}{player.title:29}"
        lines.append(f"{identity}{player.rating or '':<6}0   20 {player.birth_year}")
    return save_file(Path(f"standard_{month}.txt"), "\n".join(lines))


def read_independently(path):
    """Reads a TRF file with the `trf` package, after blanking the women's titles.

    That package knows only titles of two letters, and the specification's WFM has three.
    """
    text = re.sub(r"(?m)^(001.{7})W..", r"\1   ", path.read_text(encoding="ascii"))
    return independent.loads(text)


def games_in(path):
    """Returns the round, White's name, Black's name and White's result of each game played."""
    players_by_rank = {player.startrank: player for player in read_independently(path).players}
    return {
        (game.round, player.name, players_by_rank[game.startrank].name, game.result)
        for player in players_by_rank.values()
        for game in player.games
        if game.color == "w" and game.result in "1=0"
    }


def run_trf(*arguments):
    return run_cli("trf", *arguments, "-o", "out")


def error_codes_in(result):
    return re.findall(r"Error \[([\w-]+)\]", result.output)


def trf_files():
    return sorted(Path("out").glob("*.trf"))


@pytest.mark.parametrize(
    "layout", ["by final rank", "turkish", "pairings", "game list", "team boards", "vega", "pgn"]
)
def test_the_file_reads_back_to_the_same_games(layout):
    source = save_file(Path("event.txt"), (TEXT_LAYOUTS | LAYOUTS)[layout](EVENT))
    result = run_trf(source, "--list", write_fide_list(), *DETAILS, *DATES)
    assert result.exit_code == 0, result.output
    (path,) = trf_files()
    assert path.name == "Lale Kupasi.trf", result.output

    names_by_id = {player.id: to_ascii(player.name) for player in PLAYERS}
    expected = set()
    for game in EVENT.games:
        if game.black and game.result != "+/-":
            white_sign = SIGNS_BY_RESULT[game.result][0].replace("½", "=")
            expected.add((game.round, names_by_id[game.white], names_by_id[game.black], white_sign))
    assert games_in(path) == expected

    report = rate(path, club.rating_list(), type=None)
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)


def test_the_columns_are_those_of_the_specification():
    source = save_file(Path("e.csv"), LAYOUTS["by starting rank"](EVENT))
    run_trf(source, "--list", write_fide_list(), *DETAILS, *DATES)
    (path,) = trf_files()
    lines = path.read_bytes().decode("ascii").split("\r\n")
    heading = ["012 Lale Kupasi", "022 Eskisehir", "032 TUR", "042 2025/12/13", "052 2025/12/15"]
    assert lines[:5] == heading
    assert {"062 7", "072 6", "102 Tan, Ece", "222 5400+30"} <= set(lines)
    assert f"{'132':91}25/12/13  25/12/13  25/12/14  25/12/15" in lines

    # The specification gives each field's first and last column, counting from 1.
    fields_by_columns = {
        (5, 8): "1",
        (10, 10): "w",
        (11, 13): "WFM",
        (15, 47): "Karadas, Bilge",
        (49, 52): "2210",
        (54, 56): "TUR",
        (58, 68): "9901",
        (70, 79): "1990/00/00",
        (81, 84): "3.5",
        (86, 89): "1",
    }
    first_player = lines[-8]
    for (start, end), expected in fields_by_columns.items():
        assert first_player[start - 1 : end].strip() == expected
    fourth_player = lines[-5]
    assert fourth_player[91:] == "   1 b 0     5 w +     6 b 1  0000 - U"


def test_what_is_missing_is_asked_for_and_never_made_up():
    source = save_file(Path("e.csv"), LAYOUTS["by final rank"](EVENT))
    result = run_trf(source)
    assert result.exit_code == 1
    (path,) = trf_files()
    assert path.name == "Lale Kupasi.draft.trf"
    expected_codes = ["trf-missing"] * 3 + ["trf-no-fide-id", "trf-round-dates"]
    assert sorted(error_codes_in(result)) == expected_codes
    tournament = read_independently(path)
    assert tournament.city == ""
    assert tournament.chiefarbiter == ""
    assert tournament.rounddates == []
    assert {player.id for player in tournament.players} == {None}

    result = run_trf(source, "--list", write_fide_list(), *DETAILS, *DATES)
    assert result.exit_code == 0
    assert [path.name for path in trf_files()] == ["Lale Kupasi.trf"]


def test_details_that_a_page_gives_need_not_be_typed():
    event = replace(EVENT, end=EVENT.start)
    pages_by_name = {
        "a.html": TEXT_LAYOUTS["crosstable"](event),
        "b.html": TEXT_LAYOUTS["pairings"](event),
    }
    result = run_trf(pages.write_files(pages_by_name), "--list", write_fide_list())
    assert result.exit_code == 0
    (path,) = trf_files()
    tournament = read_independently(path)
    assert tournament.city == "Eskisehir"
    assert tournament.federation == "TUR"
    assert tournament.chiefarbiter == "Tan, Ece"


def test_local_and_national_ids_are_not_taken_for_fide_ids():
    rating_list = club.rating_list().replace({"id": {"9907": "L000000001"}})
    rating_list["national_id"] = ["9901"] + [""] * 6
    rating_list.to_csv("list.csv", index=False)
    source = save_file(Path("e.csv"), LAYOUTS["pairings"](EVENT))
    result = run_trf(source, "--list", "list.csv", *DETAILS, *DATES)
    assert error_codes_in(result) == ["trf-no-fide-id"]
    assert "2 have none: Karadaş, Bilge; Şen, Umut" in result.output
    (path,) = trf_files()
    assert "9901" not in path.read_text(encoding="ascii")


def test_a_name_or_rating_that_does_not_fit_the_id_is_reported():
    wrong_rating = replace(PLAYERS[0], rating=2150)
    wrong_name = replace(PLAYERS[1], name="Başka, Biri")
    text = layouts.trf(EVENT, [wrong_rating, wrong_name, *PLAYERS[2:]])
    source = save_file(Path("e.trf"), text.replace(" 9903 ", "  555 "))
    result = run_trf(source, "--list", write_fide_list(), *DETAILS, *DATES)
    assert result.exit_code == 1
    assert {"id-other-name", "trf-id-unknown"} <= set(error_codes_in(result))
    assert "Karadas, Bilge (2150 / 2210)" in result.output
    (path,) = trf_files()
    assert read_independently(path).players[0].rating == 2210


def test_the_rating_is_that_of_the_list_in_force():
    january_players = [
        replace(player, rating=player.rating + 9) if player.rating else player for player in PLAYERS
    ]
    lists = ["--list", write_fide_list(), "--list", write_fide_list(january_players, "JAN26")]
    source = save_file(Path("e.trf"), layouts.trf(EVENT, PLAYERS))
    run_trf(source, *lists, *DETAILS, *DATES)
    (path,) = trf_files()
    ratings = [player.rating for player in read_independently(path).players]
    assert ratings == [player.rating for player in PLAYERS]


def test_decisions_are_applied_and_an_event_that_we_have_rated_is_still_written():
    source = save_file(Path("e.trf"), layouts.trf(EVENT, PLAYERS))
    rate(source, club.rating_list()).write(csv="report")
    header = ["decision", "event", "id", "round", "reason"]
    decision = ["leave out game", "e.trf", "9901", 1, "fair play"]
    decisions = save_file(Path("d.csv"), [header, decision])
    result = run_trf(source, "--list", "report", "--decisions", decisions, *DETAILS, *DATES)
    assert result.exit_code == 0, result.output
    (path,) = trf_files()
    assert len(games_in(path)) == 10
    assert read_independently(path).players[0].games[0].result == "W"


@pytest.mark.parametrize(
    ("content", "code", "file_count"),
    [
        (layouts.round_robin(club.round_robin_event(), PLAYERS[:4]), "trf-no-rounds", 0),
        (layouts.crosstable(EVENT, PLAYERS, "swiss-perfect"), "trf-no-colours", 1),
        (pages.pgn(EVENT, PLAYERS, forfeits="*"), "trf-unfinished", 1),
    ],
    ids=range(3),
)
def test_games_that_fide_cannot_take_are_an_error(content, code, file_count):
    source = save_file(Path("e.txt"), content)
    result = run_trf(source, "--list", write_fide_list(), *DETAILS, *DATES)
    assert result.exit_code == 1
    assert error_codes_in(result) == [code]
    assert len(trf_files()) == file_count


@pytest.mark.parametrize(("days_ago", "is_late"), [(20, False), (130, True)])
def test_a_missed_deadline_and_a_short_time_control_only_draw_warnings(days_ago, is_late):
    day = date.today() - timedelta(days_ago)
    text = layouts.trf(replace(EVENT, start=day, end=day), PLAYERS).replace("90 min", "30 min")
    result = run_trf(save_file(Path("e.trf"), text), *DETAILS)
    assert result.exit_code == 0
    assert ("[trf-late]" in result.output) == is_late
    assert "[time-too-short]" in result.output


def test_an_input_is_never_written_over():
    source = save_file(Path("out/Lale Kupasi.trf"), layouts.trf(EVENT, PLAYERS))
    original = source.read_bytes()
    assert error_codes_in(run_trf(source, *DETAILS, *DATES)) == ["output-is-input"]
    assert source.read_bytes() == original


def test_missing_rounds_and_too_few_dates_are_errors():
    without_round_2 = EVENT.games[:4] + EVENT.games[8:]
    source = save_file(Path("e.pgn"), pages.pgn(EVENT, PLAYERS, without_round_2))
    result = run_trf(source, *DETAILS, "--round-dates", "2025-12-13,2025-12-15")
    assert error_codes_in(result) == ["trf-round-count", "trf-rounds-missing"]


def test_games_that_all_bear_the_first_days_date_do_not_date_the_rounds():
    pgn = save_file(Path("e.pgn"), pages.pgn(EVENT, PLAYERS))
    crosstable = save_file(Path("e.txt"), LAYOUTS["by final rank"](EVENT))
    arguments = [pgn, crosstable, "--list", write_fide_list(), *DETAILS]
    assert error_codes_in(run_trf(*arguments)) == ["trf-round-dates"]
    assert error_codes_in(run_trf(*arguments, *DATES)) == []
