"""The three reports of the samples equal figures worked out from their monthly workbooks."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.committee.club import report
from tests.support.running import REPO_ROOT, read_csv, run_cli

MONTHS = ["2026-01", "2026-02", "2026-03"]
pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")
TYPES = ["standard", "rapid", "blitz"]


@pytest.fixture(scope="module")
def sheets(demo):
    """Returns each month's sheets, as stock pandas reads them."""
    return {
        month: pd.read_excel(
            demo / f"reports/ratings-{month}.xlsx",
            sheet_name=None,
            dtype={"ID": str, "Opponent's ID": str},
            engine="calamine",
        )
        for month in MONTHS
    }


def rating_list(sheets, month, rating_type):
    return sheets[month][f"{rating_type.title()} list"].set_index("ID")


def counted_games(sheets, months, rating_type):
    games = pd.concat([sheets[month]["Games"].assign(month=month) for month in months])
    return games[(games["Status"] == "counted") & (games["Type"].str.lower() == rating_type)]


def number(cell):
    return float(cell) if cell else None


def test_the_season(demo, sheets):
    rows = report("season", "--from", "2026-02", "--to", "2026-03", folder=demo)["season"]
    for rating_type in TYPES:
        old_list = rating_list(sheets, "2026-01", rating_type)["Rating"]
        new_list = rating_list(sheets, "2026-03", rating_type)["Rating"]
        expected = {
            player_id: (
                old_list.get(player_id),
                new_list.get(player_id),
                len(games),
                games["Score"].sum(),
            )
            for player_id, games in counted_games(sheets, MONTHS[1:], rating_type).groupby("ID")
        }
        assert len(expected) > 10
        assert expected == {
            row["id"]: tuple(
                number(row[key]) for key in ("old_rating", "new_rating", "games", "score")
            )
            for row in rows
            if row["type"] == rating_type
        }


@pytest.mark.parametrize("rating_type", ["standard", "rapid"])
def test_a_selection(demo, sheets, rating_type):
    options = ["--type", rating_type, "--born-from", "2000", "--min-games", "5", "--by", "average"]
    rows = report("select", *options, folder=demo)["selection"]
    lists = pd.concat([rating_list(sheets, month, rating_type) for month in MONTHS]).groupby("ID")
    first_ratings = pd.concat([sheets[month]["First ratings"] for month in MONTHS])
    first_ratings = first_ratings[first_ratings["Type"].str.lower() == rating_type]
    games = counted_games(sheets, MONTHS, rating_type).groupby("ID").size()
    games = games.add(first_ratings.groupby("ID")["Games"].sum(), fill_value=0)
    latest = rating_list(sheets, "2026-03", rating_type).assign(
        average=lists["Rating"].mean(), peak=lists["Rating"].max(), games=games
    )
    expected = latest[(latest["Birth year"] >= 2000) & (latest["games"] >= 5)]
    assert len(expected) > 10
    ranks = expected["average"].rank(method="min", ascending=False)
    assert {
        row["id"]: tuple(number(row[key]) for key in ("rank", "average", "peak", "games"))
        for row in rows
    } == {
        player_id: (ranks[player_id], round(row["average"], 2), row["peak"], row["games"])
        for player_id, row in expected.iterrows()
    }
    assert [int(row["rank"]) for row in rows] == sorted(ranks)


def test_the_health(demo, sheets):
    health = json.loads(run_cli("health", demo, "--json").stdout)
    assert list(health) == TYPES
    games = counted_games(sheets, MONTHS, "standard")
    birth_years = sheets["2026-03"]["Carry-over players"].set_index("ID")["Birth year"]
    first_ratings = pd.concat(
        [sheets[month]["First ratings"].assign(month=month) for month in MONTHS]
    )
    rated_on = first_ratings[first_ratings["Type"] == "Standard"].set_index("ID")["month"]
    later_games = games[games["month"] > games["ID"].map(rated_on).fillna("never")]
    gaps = games["Rating"] - games["Opponent's rating"]
    is_junior = games["ID"].map(birth_years) >= 2008
    samples = [
        (health["standard"]["favourites"], games[gaps > 0]),
        (health["standard"]["favourites"]["bands"][1], games[gaps.between(100, 199)]),
        (
            health["standard"]["juniors_against_adults"],
            games[is_junior & (games["Opponent's ID"].map(birth_years) < 2008)],
        ),
        (health["standard"]["newcomers"], later_games.groupby("ID").head(15)),
    ]
    for measure, sample in samples:
        assert measure["games"] == len(sample) > 30
        mean = (sample["Score"] - sample["Expected score"]).mean()
        assert measure["mean"] == pytest.approx(mean, abs=1e-6)
        assert measure["low"] < measure["mean"] < measure["high"]


@pytest.mark.parametrize("name", ["folder-1", "folder-2", "folder-no-list"])
def test_an_earlier_releases_folder_is_reported_on(name):
    shutil.copytree(REPO_ROOT / "tests" / "stored" / name, "club")
    assert run_cli("health", "club").exit_code == 0
    tables = report("season", "--public") | report("select", "--public")
    assert run_cli("publish", "club").exit_code == 0
    latest_list = read_csv(max(Path("club/public").glob("ratings-*.csv")))
    ratings_by_name = {row["name"]: row["rating"] for row in latest_list}
    assert {row["name"]: row["rating"] for row in tables["selection"]} == ratings_by_name
    assert tables["season"]
    for row in tables["season"]:
        assert row["new_rating"] == ratings_by_name.get(row["name"], "")
