"""A report for FIDE keeps the teams, signs and records that came in, while they are true."""

import re
import struct
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from tests.loaders.test_real_files import FOLDER as REAL_FILES
from tests.support import club, pages, sites
from tests.support.layouts import save_file
from tests.support.running import rate
from tests.support.swiss_manager import own_file
from tests.support.team_league import (
    CELLS,
    DAYS,
    HEADER,
    NAMES,
    RATINGS,
    TEAMS,
    cells_in,
    league_list,
    league_trf,
    records,
    team_lines,
    teams_in,
)
from tests.writers.test_trf import DATES, DETAILS, error_codes_in, run_trf, trf_files

EXPECTED_TEAMS = {
    "Marti SK": ["Bal, Banu", "Acar, Ali"],
    "Kale SK": ["Can, Cem", "Dal, Defne"],
    "Fil Gucu": ["Er, Emre", "Fidan, Filiz"],
}
# Each match has its round and teams, and then its boards: the home player, the result, the visitor.
MATCHES = [
    (1, "Martı SK", "Kale SK", [(2, "½ - ½", 3), (1, "1 - 0", 4)]),
    (2, "Fil Gücü", "Martı SK", [(5, "0 - 1", 2), (6, "½ - ½", 1)]),
    (3, "Kale SK", "Fil Gücü", [(3, "1 - 0", 5), (4, "0 - 1", 6)]),
]
NEW_TEAM_LINES = [
    f"310 {number:3} {name:32} {'':32}" + " ".join(f"{rank:4}" for rank in ranks)
    for number, (name, ranks) in enumerate(TEAMS.items(), 1)
]


def write_report(content, *options, name="league.trf"):
    """Returns the command's result, and the text of the file that it wrote."""
    for path in trf_files():
        path.unlink()
    source = content if isinstance(content, Path) else save_file(Path(name), content)
    result = run_trf(source, *options)
    (path,) = trf_files()
    return result, path.read_text(encoding="ascii")


def decide(*row):
    header = ["decision", "event", "id", "round", "value", "reason"]
    return ["--decisions", save_file(Path("d.csv"), [header, [*row, "by appeal"]])]


@pytest.mark.parametrize("lines", [team_lines(), NEW_TEAM_LINES], ids=["013", "310"])
def test_the_teams_and_every_sign_are_written_as_they_came(lines):
    result, text = write_report(league_trf(lines))
    assert result.exit_code == 0
    assert teams_in(text) == EXPECTED_TEAMS
    assert records(text, "082") == ["3"]
    assert records(text, "092") == ["Team Round Robin"]
    assert cells_in(text) == CELLS
    assert write_report(text, name="again.trf")[1] == text


def test_a_team_whose_name_was_padded_by_its_bytes_keeps_its_first_player():
    name = (
        "Çiğli Gençlik Gücü"  # This has five bytes more than letters, which is one player's width.
    )
    lines = [f"013 {name:27}   2    1", *team_lines()[1:]]
    _, text = write_report(league_trf(lines))
    assert teams_in(text)["Cigli Genclik Gucu"] == ["Bal, Banu", "Acar, Ali"]


def board_rows(match_is_header):
    rows = [["Kent Kupası"]]
    for round_number, home, visitors, boards in MATCHES:
        rows.append([f"Round {round_number} on {DAYS[round_number - 1]:%Y/%m/%d}"])
        if match_is_header:
            rows.append(["Bo.", 1, home, "Rtg", "-", 2, visitors, "Rtg", "1½:½"])
        else:
            rows.append(["Bo.", "No.", "Name", "Rtg", "-", "No.", "Name", "Rtg", "Result"])
            rows.append([1, 1, home, "", "-", 2, visitors, "", "1½ - ½"])
        for board, (left, score, right) in enumerate(boards, 1):
            left_cells = ["", NAMES[left - 1], RATINGS[left - 1]]
            right_cells = ["", NAMES[right - 1], RATINGS[right - 1]]
            rows.append([f"1.{board}", *left_cells, "-", *right_cells, score])
    return rows


def league_pgn(team_of):
    text = ""
    for round_number, _, _, boards in MATCHES:
        for white, score, black in boards:
            tags = {"Event": "Kent Kupası", "Round": round_number, "Date": "2025.12.06"}
            tags["Result"] = score.replace(" ", "").replace("½", "1/2")
            for colour, number in (("White", white), ("Black", black)):
                tags |= {colour: NAMES[number - 1], f"{colour}Team": team_of(number)}
            text += "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + "\n*\n\n"
    return text


def team_of(number):
    return next(name for name, numbers in TEAMS.items() if number in numbers)


@pytest.mark.parametrize(
    "content", [board_rows(True), board_rows(False), league_pgn(team_of)], ids=range(3)
)
def test_the_teams_are_found_in_board_pairings_and_pgn(content):
    _, text = write_report(content, *DETAILS, name="league.txt")
    assert teams_in(text) == EXPECTED_TEAMS


def test_clubs_in_the_pgn_of_an_individual_event_are_no_teams():
    result, text = write_report(league_pgn(lambda number: f"Club {number % 3}"), *DETAILS)
    assert teams_in(text) == {}
    assert "team" not in result.output


def test_the_teams_of_swiss_managers_own_file_are_written():
    # In this round robin 1 and 2 meet, so each of the four is a team.
    event = club.round_robin_event()
    content = own_file(event, club.PLAYERS[:4])
    for team, player in zip((2, 1, 4, 3), club.PLAYERS, strict=False):
        fide_id = struct.pack("<I", int(player.id))
        content = content.replace(fide_id + bytes(4), fide_id + struct.pack("<2H", team, 1))
    teams = b"".join(b"\x01\x00" + name.encode("utf-16-le") + bytes(8 + 96) for name in "ABCD")
    content = content.replace(
        b"\xd3\xff\x89\x44", b"\xb5\xff\x89\x44" + teams + b"\xd3\xff\x89\x44"
    )
    Path("event.TUMX").write_bytes(content)
    _, text = write_report(Path("event.TUMX"))
    assert teams_in(text) == {
        "A": ["Isik, Cagan"],
        "B": ["Karadas, Bilge"],
        "C": ["Kaya, Eren"],
        "D": ["Ozturk, Ismail"],
    }


@pytest.mark.parametrize(
    ("teams", "code", "named"),
    [
        ({}, "trf-no-teams", "team event"),
        (TEAMS | {"Kale SK": [3]}, "trf-no-team", "Dal, Defne"),
        ({"A": [1, 2, 3], "B": [4], "C": [5, 6]}, "trf-same-team", "Bal, Banu - Can, Cem"),
    ],
)
def test_a_team_event_without_sound_teams_is_a_draft(teams, code, named):
    result, text = write_report(league_trf(team_lines(teams)))
    assert error_codes_in(result) == [code]
    assert named in result.output
    assert "### DRAFT" in text


def test_team_files_whose_teams_we_cannot_read_make_drafts():
    event = club.swiss_event()
    Path("event.TUMX").write_bytes(own_file(event, club.PLAYERS, teams=True))
    for source in (Path("event.TUMX"), pages.write_files(sites.orion_site(event, club.PLAYERS))):
        result, _ = write_report(Path(source), *DETAILS, *DATES)
        assert error_codes_in(result) == ["trf-no-teams"]


def test_a_crosstable_with_a_leagues_name_draws_a_warning():
    event = replace(club.swiss_event(), name="Bursa Ligi")
    result, _ = write_report(pages.pgn(event, club.PLAYERS), *DETAILS, *DATES)
    assert "Warning [trf-maybe-teams]" in result.output


def test_a_round_of_another_layout_has_one_allocated_bye_at_most():
    games = [("Round", "White", "Black", "Result"), (1, "A, A", "B, B", "1-0")]
    games += [(1, "C, C", "bye", "1"), (1, "D, D", "bye", "1"), (2, "A, A", "C, C", "1-0")]
    games += [(2, "B, B", "bye", "1"), (2, "D, D", "bye", "½")]
    _, text = write_report(games, *DETAILS, name="games.csv")
    signs = ["".join(cell[-1] for cell in cells) for cells in cells_in(text)]
    assert signs == ["11", "0U", "F0", "FH"]


OTHER_RECORDS = ["112 Öz, Can", "112 Su, Ada", "202 BH,SB", "240 H   3    1", "XXZ 4", "999 new"]


def test_other_records_are_kept_until_a_result_changes():
    national_line = f"TUR    1      {'Şahin, Æli':33} 2050 BUR 12345678901 1990/03/17"
    lines = [*team_lines(), *NEW_TEAM_LINES, *OTHER_RECORDS, national_line, "### a comment"]
    result, text = write_report(league_trf(lines))
    assert "trf-records-dropped" not in result.output
    assert records(text, "112") == ["Oz, Can", "Su, Ada"]
    assert {*OTHER_RECORDS[2:], "122 90 min + 30 sec per move"} <= set(text.splitlines())
    assert records(text, "310")[0] == f"  1 {'Marti SK':65}   2    1"
    assert records(text, "TUR") == [f"   1      {'Sahin, Aeli':33} 2050 BUR {'':11} 1990/00/00"]

    result, text = write_report(league_trf(lines), *decide("result", "league.trf", 6300101, 1, 0))
    assert "left out: 240, 310, 999, TUR, XXZ" in result.output.replace(";", ",")
    codes = {line[:3] for line in text.splitlines()}
    assert codes.isdisjoint({"240", "310", "999", "TUR", "XXZ"})
    assert {"013", "092", "112", "202"} <= codes
    assert cells_in(text)[0][0] == "   4 b 0"


def test_a_time_control_and_a_type_that_the_officer_changed_are_not_repeated():
    header = [line.replace("Round Robin", "(Standard)") for line in HEADER]
    decisions = [["decision", "event", "value"], ["time control", "league.trf", "15+10"]]
    decisions.append(["type", "league.trf", "rapid"])
    options = ["--decisions", save_file(Path("d.csv"), decisions)]
    _, text = write_report(league_trf(header=header), *options)
    assert records(text, "092") == ["Team Rapid"]
    assert records(text, "122") == ["15+10"]
    assert records(text, "222") == ["900+10"]


def points_and_ranks(text):
    return [tuple(line[76:85].split()) for line in records(text, "001")]


def test_points_follow_the_events_own_scoring():
    _, text = write_report(league_trf([*team_lines(), "162  W 3.0    D 1.0    P 2.0"]))
    assert records(text, "162") == [" W 3.0    D 1.0    P 2.0"]
    expected = [("8.0", "2"), ("4.0", "5"), ("9.0", "1"), ("3.0", "6"), ("6.0", "4"), ("7.0", "3")]
    assert points_and_ranks(text) == expected


@pytest.mark.parametrize(
    ("written_ranks", "ranks"), [("231546", "231546"), ("123465", "111446"), ("12345 ", "111446")]
)
def test_a_tie_break_is_kept_if_the_ranks_fit_the_points(written_ranks, ranks):
    # After two rounds the points are 1½, 1½, 1½, 1, 1 and ½.
    header = [line for line in HEADER if not line.startswith("092")]
    _, text = write_report(league_trf([], rounds=2, header=header, ranks=written_ranks))
    assert "".join(rank for _, rank in points_and_ranks(text)) == ranks


@pytest.fixture
def after_two_rounds():
    """Rates the league's first two rounds, and returns the options for going on from there."""
    first_part = save_file(Path("december.trf"), league_trf(rounds=2))
    rating_list = save_file(Path("list.csv"), league_list())
    rate(first_part, rating_list, period="2026-01").write(csv="january")
    return ["--list", "january"]


def test_a_continued_league_reports_only_its_new_rounds(after_two_rounds):
    result, text = write_report(league_trf([*team_lines(), *OTHER_RECORDS]), *after_two_rounds)
    assert result.exit_code == 0
    assert "list 2026-01, which had 4 of its games" in result.output
    assert "trf-repeats" not in result.output
    assert cells_in(text) == [cells[2:] for cells in CELLS]
    assert [float(points) for points, _ in points_and_ranks(text)] == [1.5, 0, 2, 0, 1, 2]
    assert records(text, "132")[0].split() == ["26/01/10", "26/01/24"]
    assert records(text, "042") == ["2026/01/10"]
    assert records(text, "142") == ["2"]
    assert records(text, "240") == []
    assert teams_in(text) == EXPECTED_TEAMS


def test_the_whole_league_says_that_it_repeats_games(after_two_rounds):
    result, text = write_report(league_trf(), *after_two_rounds, "--all-rounds")
    assert "repeats 4 games of list 2026-01" in result.output
    assert cells_in(text) == CELLS


def test_the_new_rounds_are_the_same_after_we_have_rated_them(after_two_rounds):
    rate(save_file(Path("all.trf"), league_trf()), "january", period="2026-02").write(
        csv="february"
    )
    result, text = write_report(league_trf(), "--list", "february")
    assert "repeats 4 games of list 2026-02" in result.output
    assert cells_in(text) == [cells[2:] for cells in CELLS]


def test_an_old_game_that_is_left_out_or_a_second_copy_brings_no_round_back(after_two_rounds):
    decision = decide("leave out game", "league.trf", 6300101, 1, "")
    copy = save_file(Path("a copy.trf"), league_trf(rounds=3))
    for options in (decision, [copy]):
        _, text = write_report(league_trf(), *after_two_rounds, *options)
        assert cells_in(text) == [cells[2:] for cells in CELLS]


@pytest.mark.parametrize(
    "dates", ["2026-01-11,2026-01-18", "2025-12-06,2025-12-20,2026-01-11,2026-01-18"]
)
def test_dates_may_be_given_for_the_new_rounds_or_for_all(after_two_rounds, dates):
    result, text = write_report(league_trf(), *after_two_rounds, "--round-dates", dates)
    assert result.exit_code == 0
    assert records(text, "132")[0].split() == ["26/01/11", "26/01/18"]


@pytest.mark.parametrize(
    ("dates", "codes"),
    [
        ("2025-12-06,2025-12-20,2026-01-10,2026-01-24", []),
        ("2025-12-06,2025-12-20,2026-01-10,2026-01-25", ["trf-round-late"]),
        ("2025-12-06,2025-12-20,2062-01-10,2026-01-24", ["trf-round-late"]),
        ("2025-12-05,2025-12-20,2026-01-10,2026-01-24", ["trf-round-early"]),
    ],
)
def test_a_round_outside_the_event_is_an_error_and_moves_no_date(dates, codes):
    result, text = write_report(league_trf(), "--round-dates", dates)
    assert error_codes_in(result) == codes
    assert records(text, "042") == ["2025/12/06"]
    assert records(text, "052") == ["2026/01/24"]


def test_a_round_in_the_future_is_an_error_where_no_end_is_stated():
    header = [line for line in HEADER if not line.startswith("052")]
    dates = ["--round-dates", "2025-12-06,2025-12-20,2026-01-10,2062-01-24"]
    days = [*DAYS[:3], date(2026, 1, 10)]
    result, text = write_report(league_trf(header=header, days=days), *dates)
    assert error_codes_in(result) == ["trf-round-future"]
    assert "Round 4 is dated after today" in result.output
    assert records(text, "052") == ["2026/01/10"]


@pytest.mark.parametrize(("host", "codes"), [("xyz", ["trf-host"]), ("FID", []), ("wls", [])])
def test_the_host_must_be_one_of_fides_federations(host, codes):
    assert error_codes_in(write_report(league_trf(), "--host", host)[0]) == codes


def test_a_players_unknown_federation_is_left_blank():
    result, text = write_report(league_trf().replace("2100 TUR", "2100 XYZ"))
    assert result.exit_code == 0
    assert "Acar, Ali (XYZ)" in result.output
    assert [line[49:52] for line in records(text, "001")] == ["   "] + ["TUR"] * 5


@pytest.mark.skipif(not REAL_FILES.is_dir(), reason="the real files are not here")
@pytest.mark.parametrize(
    "name", ["trf-lichess.trf", "trf06-league.tab", "trf16-team-rapid.trf", "trf25-team-sample.trf"]
)
def test_a_real_file_keeps_its_signs_and_teams(name):
    original = re.sub(r"[\r\n]+", "\n", (REAL_FILES / name).read_text(encoding="utf-8"))
    _, text = write_report(REAL_FILES / name, "--type", "standard")
    for old_cells, new_cells in zip(cells_in(original), cells_in(text), strict=True):
        old_signs = "".join(cell[7:].strip() or "Z" for cell in old_cells)
        assert "".join(cell[7] for cell in new_cells) == old_signs.ljust(len(new_cells), "Z")
    old_teams = [line[32:].split() for line in records(original, "013")]
    assert [line[32:].split() for line in records(text, "013")] == old_teams
    if "team" in name:
        assert [rank for _, rank in points_and_ranks(text)] == [
            rank for _, rank in points_and_ranks(original)
        ]
    assert records(text, "092") == [line.rstrip() for line in records(original, "092")]
