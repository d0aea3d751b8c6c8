"""Files that real programs wrote. They may not be copied, so they are read from beside the checkout."""

from pathlib import Path

import pandas as pd
import pytest

import processor
from processor.text.names.folding import name_key, to_ascii
from tests.support.running import REPO_ROOT, error_codes, problem_codes, read_csv, run_cli
from tests.writers.test_trf import games_in

FOLDER = REPO_ROOT.parent / "shared" / "real-files"
pytestmark = pytest.mark.skipif(
    not FOLDER.is_dir(), reason="the real files are not part of the project"
)
NOT_PLAYED = ["forfeit", "bye", "unfinished"]


def test_each_gives_the_figures_of_a_separate_reader():
    for expected in [line for line in read_csv(FOLDER / "expected.csv") if line["played"]]:
        tables = processor.rate(FOLDER / expected["file"]).tables
        games, counted = tables["games"], tables["games"].query("status == 'counted'")
        distance = round((counted["score"] - counted["expected"]).abs().sum() * 100)
        found = (
            tables["events"]["players"].sum(),
            (~games["status"].isin(NOT_PLAYED)).sum() / 2,
            len(counted) / 2,
            distance,
        )
        assert found == tuple(
            int(expected[name]) for name in ("players", "played", "counted", "distance")
        ), expected["file"]


def test_a_cut_table_is_one_error():
    assert error_codes(FOLDER / "chess-results-cut-at-150.xlsx") == ["table-cut"]


def test_the_starting_rank_gives_the_ids():
    report = processor.rate(list(FOLDER.glob("chess-results-rapid-may*")))
    with_id = report.tables["games"].drop_duplicates("id")["id"].str.isdigit()
    listed = pd.read_excel(
        FOLDER / "chess-results-rapid-may-starting-rank.xlsx", header=4, engine="openpyxl"
    )
    assert (len(with_id), with_id.sum()) == (53, listed["FideID"].notna().sum())
    assert "starting-rank-lacks" not in problem_codes(report)


def test_rapid_by_its_time_control_and_a_shared_id():
    report = processor.rate(FOLDER / "trf16-team-rapid.trf")
    assert report.tables["events"]["type"].tolist() == ["rapid"]
    assert "id-twice-unplayed" in problem_codes(report)


def test_the_combined_list():
    listed = processor.rate([], FOLDER / "fide-combined-list.txt", period="2026-01").tables["list"]
    assert listed["type"].value_counts().to_dict() == {"standard": 145, "rapid": 75, "blitz": 48}


def test_three_months_of_one_club_chain_without_a_question():
    lists = []
    for month in ("march", "april", "may"):
        report = processor.rate(
            sorted(FOLDER.glob(f"chess-results-rapid-{month}*")), lists, unlisted="rated"
        )
        report.write(csv=month)
        lists = [month]
    names = [name_key(own["name"]) for own in read_csv("may/carry_players.csv")]
    assert (report.period, len(set(names))) == ("2025-06", len(names))


def played(report):
    return report.tables["games"].query("status not in @NOT_PLAYED and status != 'not-rated'")


def test_each_page_gives_the_figures_of_a_separate_reader():
    for expected in [line for line in read_csv(FOLDER / "web" / "expected.csv") if line["played"]]:
        games = played(processor.rate(FOLDER / "web" / expected["file"]))
        half_points = 2 * games["score"]
        weighted = (
            half_points * games["opponent_id"].map(half_points.groupby(games["id"]).sum())
        ).sum()
        assert (len(games) / 2, weighted) == (int(expected["played"]), int(expected["weighted"])), (
            expected["file"]
        )


@pytest.mark.parametrize(
    ("patterns", "count"),
    [(["chess-results-round-robin*"], 35), (["vega-pgn", "vega-swiss.html"], 82)],
)
def test_the_views_of_one_event(patterns, count):
    report = processor.rate(
        [path for pattern in patterns for path in (FOLDER / "web").glob(pattern)]
    )
    assert (len(report.tables["events"]), len(played(report)) / 2) == (1, count)
    assert played(report)["id"].str.isdigit().mean() > 0.9


def test_each_event_with_rounds_reads_back_from_our_trf():
    def games_of(report):
        own = played(report)
        names = [
            own[column].map(lambda name: name_key(to_ascii(name)[:33]))
            for column in ("name", "opponent_name")
        ]
        return sorted(zip(own["round"], *names, own["score"], strict=True))

    checked = 0
    for folder in (FOLDER, FOLDER / "web"):
        for name in [line["file"] for line in read_csv(folder / "expected.csv") if line["played"]]:
            result = run_cli("trf", folder / name, "-o", name)
            if "[trf-no-rounds]" in result.output or "[trf-no-colours]" in result.output:
                continue
            (path,) = Path(name).iterdir()
            ours = games_of(processor.rate(path))
            assert ours == games_of(processor.rate(folder / name)), name
            theirs = [
                (str(at), name_key(w), name_key(b), "0=1".index(sign) / 2)
                for at, w, b, sign in games_in(path)
            ]
            assert set(theirs) <= set(ours) and 2 * len(theirs) == len(ours), name
            checked += 1
    assert checked >= 18
