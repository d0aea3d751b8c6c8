"""Files that real programs wrote.

They may not be copied into the project, so they are read from beside the checkout.
"""

from pathlib import Path

import pandas as pd
import pytest

import processor
from processor.text.names.folding import name_key, to_ascii
from tests.support import slow
from tests.support.running import REPO_ROOT, error_codes, problem_codes, read_csv, run_cli
from tests.writers.test_trf import games_in

FOLDER = REPO_ROOT.parent / "shared" / "real-files"
WEB_FOLDER = FOLDER / "web"
NOT_PLAYED = ["forfeit", "bye", "unfinished"]
TRF_NAME_WIDTH = 33
SCORE_BY_TRF_SIGN = {"0": 0, "=": 0.5, "1": 1}

pytestmark = pytest.mark.skipif(
    not FOLDER.is_dir(), reason="the real files are not part of the project"
)


def read_expected_figures(folder):
    """Returns a separate reader's figures for each of the folder's files that has games."""
    return [row for row in read_csv(folder / "expected.csv") if row["played"]]


def played_sides(report):
    """Returns two rows for each game played for rating: one for each player."""
    games = report.tables["games"]
    return games[~games["status"].isin([*NOT_PLAYED, "not-rated"])]


def test_each_file_gives_the_figures_of_a_separate_reader():
    for expected in read_expected_figures(FOLDER):
        name = expected["file"]
        tables = processor.rate(FOLDER / name).tables
        sides = tables["games"]
        is_played = ~sides["status"].isin(NOT_PLAYED)
        counted_sides = sides.query("status == 'counted'")
        # This checksum is wrong if any opponent is.
        distance = (counted_sides["score"] - counted_sides["expected"]).abs().sum()

        assert tables["events"]["players"].sum() == int(expected["players"]), name
        assert is_played.sum() / 2 == int(expected["played"]), name
        assert len(counted_sides) / 2 == int(expected["counted"]), name
        assert round(distance * 100) == int(expected["distance"]), name


def test_a_cut_table_is_one_error():
    assert error_codes(FOLDER / "chess-results-cut-at-150.xlsx") == ["table-cut"]


def test_the_starting_rank_gives_the_ids():
    report = processor.rate(list(FOLDER.glob("chess-results-rapid-may*")))
    player_ids = report.tables["games"]["id"].drop_duplicates()
    starting_rank_path = FOLDER / "chess-results-rapid-may-starting-rank.xlsx"
    starting_rank = pd.read_excel(starting_rank_path, header=4, engine="openpyxl")
    assert len(player_ids) == 53
    assert player_ids.str.isdigit().sum() == starting_rank["FideID"].notna().sum()
    assert "starting-rank-lacks" not in problem_codes(report)


def test_a_team_event_is_rapid_by_its_time_control_and_its_shared_id_is_reported():
    report = processor.rate(FOLDER / "trf16-team-rapid.trf")
    assert report.tables["events"]["type"].tolist() == ["rapid"]
    assert "id-twice-unplayed" in problem_codes(report)


def test_the_combined_list_gives_the_players_of_each_type():
    report = processor.rate([], FOLDER / "fide-combined-list.txt", period="2026-01")
    count_by_type = report.tables["list"]["type"].value_counts().to_dict()
    assert count_by_type == {"standard": 145, "rapid": 75, "blitz": 48}


def test_three_months_of_one_club_chain_without_a_question():
    lists = []
    for month in ("march", "april", "may"):
        event_files = sorted(FOLDER.glob(f"chess-results-rapid-{month}*"))
        report = processor.rate(event_files, lists, unlisted="rated")
        report.write(csv=month)
        lists = [month]
    names = [name_key(player["name"]) for player in read_csv("may/carry_players.csv")]
    assert report.period == "2025-06"
    assert len(set(names)) == len(names)


def test_each_page_gives_the_figures_of_a_separate_reader():
    for expected in read_expected_figures(WEB_FOLDER):
        name = expected["file"]
        sides = played_sides(processor.rate(WEB_FOLDER / name))
        # This checksum weights each score by the opponent's total.
        half_points = 2 * sides["score"]
        total_by_player = half_points.groupby(sides["id"]).sum()
        weighted_sum = (half_points * sides["opponent_id"].map(total_by_player)).sum()

        assert len(sides) / 2 == int(expected["played"]), name
        assert weighted_sum == int(expected["weighted"]), name


@pytest.mark.parametrize(
    ("patterns", "game_count"),
    [(["chess-results-round-robin*"], 35), (["vega-pgn", "vega-swiss.html"], 82)],
)
def test_several_views_are_joined_into_one_event_with_ids(patterns, game_count):
    report = processor.rate([path for pattern in patterns for path in WEB_FOLDER.glob(pattern)])
    sides = played_sides(report)
    assert len(report.tables["events"]) == 1
    assert len(sides) / 2 == game_count
    assert sides["id"].str.isdigit().mean() > 0.9


def read_sides(path):
    """Returns the round, name, opponent and score of each side, with names as TRF can hold them."""

    def trf_name_key(name):
        return name_key(to_ascii(name)[:TRF_NAME_WIDTH])

    sides = played_sides(processor.rate(path))
    names = sides["name"].map(trf_name_key)
    opponent_names = sides["opponent_name"].map(trf_name_key)
    return sorted(zip(sides["round"], names, opponent_names, sides["score"], strict=True))


def read_white_sides_independently(trf_path):
    """Returns White's side of each game, in the form of `read_sides`, by another TRF reader."""
    return [
        (str(round_number), name_key(white), name_key(black), SCORE_BY_TRF_SIGN[sign])
        for round_number, white, black, sign in games_in(trf_path)
    ]


@slow.real_archive
def test_each_event_with_rounds_reads_back_from_our_trf():
    checked_count = 0
    for folder in (FOLDER, WEB_FOLDER):
        for expected in read_expected_figures(folder):
            name = expected["file"]
            result = run_cli("trf", folder / name, "-o", name)
            if "[trf-no-rounds]" in result.output or "[trf-no-colours]" in result.output:
                continue
            (trf_path,) = Path(name).iterdir()
            sides = read_sides(trf_path)
            assert sides == read_sides(folder / name), name

            white_sides = read_white_sides_independently(trf_path)
            assert set(white_sides) <= set(sides), name
            assert 2 * len(white_sides) == len(sides), name
            checked_count += 1
    assert checked_count >= 18
