"""What an event's page shows of byes, hidden players and events that are sent twice.

All the players and games are invented.
"""

import shutil
from pathlib import Path

import openpyxl
import pytest

from processor.jobs.federation.federation import Federation
from processor.jobs.public.folder import build_public_files
from processor.model.options import Options
from tests.support import slow
from tests.support.running import REPO_ROOT, write_file
from tests.support.site_events import (
    NAMES,
    RATINGS,
    Row,
    check_page_adds_up,
    event_pages,
    publish,
    standings,
    start_club,
    write_event,
)

FIRST_ROUNDS = [
    *("1,1,2,1-0", "1,3,4,+/-", "1,5,6,1/2-1/2"),
    *("2,2,3,0-1", "2,4,5,1-0", "2,6,1,0-1"),
    *("3,1,3,1/2-1/2", "3,2,5,1-0", "3,4,6,0-1"),
    *("4,4,1,0-1", "4,6,2,1/2-1/2", "4,5,3,1-0"),
]
LAST_ROUND = ["5,1,5,0-1", "5,2,4,1-0", "5,3,6,1-0"]


def only_page(month="2026-01", folder="club"):
    (page,) = event_pages(month, folder).values()
    check_page_adds_up(page)
    return page


def totals(page):
    return [(row.place, row.name, row.games, row.points) for row in standings(page)]


def test_byes_forfeits_and_games_that_are_not_rated_all_score():
    start_club()
    write_file(
        "club/2026-01/cup.csv",
        """Cup
        Date : 2025/12/06

        No.,Name,1.Rd,2.Rd,3.Rd,Pts.
        1,Acar Ali,4w1,2b0,-0,1
        2,Bulut Banu,-½,1w1,3b0,1.5
        3,Cengiz Melis,-1,4b+,2w1,3
        4,Demir Deniz,1b0,3w-,-1,1
        5,Erol Ece,-0,-0,-0,0""",
    )
    answers = "decision,event,id,round,reason\nleave out game,Cup,1,2,A phone rang"
    write_file("club/2026-01/answers.csv", answers)
    publish()
    page = only_page()
    assert totals(page) == [
        ("1", "Cengiz Melis", "1", "3"),
        ("2", "Bulut Banu", "2", "1.5"),
        ("3", "Acar Ali", "2", "1"),
        ("3", "Demir Deniz", "1", "1"),
    ]
    assert sorted(page["met"][1]) == [["1", 0, "½"], ["2", 3, "1†"], ["3", 1, "0"]]
    assert page["notes"] == ["1 entrant who had no game is not in the table."]


def test_a_continued_league_scores_every_round_and_says_which_list_rated_them():
    start_club()
    write_event("club/2026-01/league.csv", "League", "2025-12-06", FIRST_ROUNDS)
    write_event("club/2026-02/league.csv", "League", "2025-12-06", FIRST_ROUNDS + LAST_ROUND)
    publish()
    page = only_page("2026-02")
    assert page["rounds"] == ["1", "2", "3", "4", "5"]
    assert totals(page)[:2] == [("1", "Acar Ali", "5", "3.5"), ("1", "Cengiz Melis", "4", "3.5")]
    # The forfeit of round 1 is still one.
    assert [symbol for round_name, _, symbol in page["met"][1] if round_name == "1"] == ["+"]
    # The leader lost round 5 to a player 200 points lower: 20 × (0 - 0.76).
    assert standings(page)[0].change == "-15.20"
    assert page["notes"][:2] == [
        "The list of January 2026 rated rounds 1–4 (11 games).",
        "This list rated round 5 (3 games).",
    ]
    sheet = openpyxl.load_workbook("club/public/ratings-2026-02.xlsx")["Events"]
    header, league = [row for row in sheet.values if row[0] in ("Event", "League")]
    assert league[header.index("Games")] == 11 + 3


def test_a_file_of_later_rounds_says_that_it_lacks_the_earlier_points():
    start_club()
    write_event("club/2026-01/league.csv", "League", "2025-12-06", LAST_ROUND)
    publish()
    (note,) = only_page()["notes"]
    assert "begins at round 5" in note


def test_rounds_that_were_pasted_twice_score_once():
    start_club()
    games = ["1,1,2,1-0", "1,3,4,0-1", "1,5,bye,1-0", "2,2,3,1-0", "2,4,5,1-0", "2,1,bye,1-0"]
    games += ["3,1,4,1/2-1/2", "3,5,2,1-0", "3,3,bye,1-0"]
    write_event("club/2026-01/cup.csv", "Cup", "2025-12-06", games * 2)
    write_file("club/2026-01/answers.csv", "decision,event\nsame event,Cup")
    publish()
    assert [row.points for row in standings(only_page())] == ["2.5", "2.5", "2", "1", "1"]


def publish_with_hidden(folder, hidden_ids, games, names=NAMES, ratings=RATINGS):
    start_club(folder, names, ratings)
    write_event(f"{folder}/2026-01/cup.csv", "Cup", "2025-12-06", games)
    lines = [f"{player_id},yes" for player_id in hidden_ids]
    write_file(f"{folder}/players.csv", "\n".join(["id,hidden", *lines]))
    publish(folder)
    return only_page(folder=folder)


def test_a_hidden_player_keeps_a_row_with_only_its_points_and_rounds():
    page = publish_with_hidden("club", [1], FIRST_ROUNDS + LAST_ROUND)
    first, second = standings(page)[:2]
    # The hidden player is higher both in rating and in the alphabet, yet stands second.
    assert (first.place, first.name) == ("1", "Cengiz Melis")
    assert second == Row("1", "(name withheld)", "", "5", "3.5", "", "", "")
    assert len(page["met"][1]) == 5
    assert sum(float(row.points) for row in standings(page)) == 15
    assert "Acar" not in str(page)
    assert "1900" not in str(page)


@pytest.mark.parametrize("has_rounds", [True, False])
@slow.further_scenario
def test_a_page_is_the_same_whoever_its_hidden_players_are(has_rounds):
    games = [(1, 0, 2), (1, 3, 1), (1, 4, 5), (2, 2, 1), (2, 5, 0), (2, 3, 4)]

    def page_with(folder, ids, names):
        lines = [
            f"{round_number if has_rounds else ''},{ids[white]},{ids[black]},1/2-1/2"
            for round_number, white, black in games
        ]
        return publish_with_hidden(folder, [1, 2], lines, (*names, *NAMES[2:]), [1800] * 6)

    page = page_with("first", [1, 2, 3, 4, 5, 6], ["Acar Ali", "Zorlu Zeki"])
    assert [row.name for row in standings(page)][-2:] == ["(name withheld)"] * 2
    assert page_with("second", [1, 2, 3, 4, 5, 6], ["Zorlu Zeki", "Acar Ali"]) == page
    assert page_with("third", [2, 1, 3, 4, 5, 6], ["Acar Ali", "Zorlu Zeki"]) == page


@pytest.mark.parametrize("name", ["folder-1", "folder-2", "folder-3"])
def test_the_reports_of_earlier_releases_give_standings_as_they_are(name):
    shutil.copytree(REPO_ROOT / "tests/stored" / name, "club")
    build_public_files(Federation.at(Path("club"), Options()))
    rows = standings(only_page())
    assert [row.points.replace(",", ".") for row in rows] == ["1.5", "1", "0.5"]
