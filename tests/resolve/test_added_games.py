"""A game that an event's file lacks is added by a decision, and is never rated twice."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from tests.support import club, layouts, pages, slow
from tests.support.reference import Event, Game
from tests.support.running import (
    error_codes,
    player_rows,
    problem_codes,
    rate,
    read_csv,
    run_cli,
    write_file,
)

EVENT = club.swiss_event(forfeit=False)
MISSING = EVENT.games[0]  # Karadaş beat Kaya, Eren in round 1.
LACKING = replace(EVENT, games=EVENT.games[1:])
ADD_IT = "add game,,9901,Lale Kupası,1,9904,1"


def decisions(*rows):
    return write_file("said.csv", "\n".join(["Decision,Name,ID,Event,Round,Opponent,Value", *rows]))


def game_list(event, name="games.csv", with_rounds=True):
    rows = [
        f"{event.name},{event.type},{event.start},{game.round if with_rounds else ''},"
        f"{game.white},{game.result},{game.black}"
        for game in event.games
        if game.black
    ]
    return write_file(name, "\n".join(["Event,Type,Start,Round,White ID,Result,Black ID", *rows]))


def rate_with(events, *rows):
    return rate(events, club.rating_list(), decisions=decisions(*rows))


def crosstable(event):
    # The players of a missing game show as not paired.
    unpaired = [Game(1, player, None, "0") for player in (MISSING.white, MISSING.black)]
    games = event.games if MISSING in event.games else [*unpaired, *event.games]
    return replace(event, games=games)


def write_excel(event):
    return layouts.save_file(
        Path("cup.xlsx"), layouts.chess_results(crosstable(event), club.PLAYERS)
    )


def write_zipped_vega(event):
    files = pages.vega_site(crosstable(event), club.PLAYERS)
    site = {f"www/{name}": files[name] for name in files}
    Path("cup.zip").write_bytes(pages.make_zip(site))
    return "cup.zip"


@pytest.mark.parametrize("write", [game_list, write_excel, write_zipped_vega])
@pytest.mark.parametrize("event", [LACKING, EVENT], ids=["lacking", "corrected"])
def test_the_game_is_rated_once_whether_or_not_the_file_has_it(write, event):
    report = rate_with(write(event), ADD_IT)
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)
    assert ("added-game-in-file" in problem_codes(report)) == (event is EVENT)
    sides = player_rows(report, "games", "9901")
    (side,) = (row for row in sides if row["opponent_id"] == "9904")
    assert bool(side["cell"]) == (event is EVENT)


def test_the_report_for_fide_has_the_game():
    club.rating_list().to_csv("list.csv", index=False)
    options = ["--list", "2025-12=list.csv", "--decisions", decisions(ADD_IT)]
    run_cli("trf", write_excel(LACKING), *options, "-o", "out")
    (path,) = Path("out").iterdir()
    (line,) = (line for line in path.read_text("utf-8").splitlines() if "Karadas" in line)
    assert line[91:99] == "   4 w 1"


def test_players_may_be_named_and_new_to_the_event():
    event = club.round_robin_event()
    path = layouts.save_file(Path("rr.xlsx"), layouts.round_robin(event, club.PLAYERS[:4]))
    report = rate_with(path, "add game,Ufuk Güneş,,Dörtlü,,Eren Kaya,0.5")
    event.games.append(Game(4, "9906", "9904", "1/2-1/2"))
    assert club.ratings_by_id(report) == club.reference_ratings(event)


def test_a_corrected_copy_beside_the_first_has_the_game_once():
    files = [game_list(LACKING, "a.csv"), game_list(EVENT, "b.csv")]
    report = rate_with(files, "add game,,9901,a.csv,1,9904,1")
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)
    assert error_codes(files, club.rating_list(), decisions=decisions(ADD_IT)) == [
        "added-game-which-event"
    ]


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("add game,,9901,Lale Kupası,1,9904,0", "added-game-differs"),
        ("add game,,9904,Lale Kupası,,9901,0", "added-game-differs"),
        ("add game,,9901,Lale Kupası,1,9907,1", "added-game-clash"),
        ("add game,,9901,Lale Kupası,9,9901,1", "plays-self"),
        ("add game,,9901,Lale Kupası,9,9094,1", "added-game-unknown-id"),
        ("add game,,9901,Lale Kupası,9,,1", "decision-incomplete"),
    ],
)
def test_a_doubtful_game_stops_the_month(row, code):
    assert error_codes(game_list(EVENT), club.rating_list(), decisions=decisions(row)) == [code]


def test_a_return_game_is_not_taken_for_the_first():
    report = rate_with(game_list(EVENT), "add game,,9904,Lale Kupası,5,9901,0")
    event = replace(EVENT, games=[*EVENT.games, Game(5, "9904", "9901", "0-1")])
    assert club.ratings_by_id(report) == club.reference_ratings(event)


@pytest.mark.parametrize("with_rounds", slow.after_the_first([True, False]))
@pytest.mark.parametrize(
    "first_rounds", slow.after_the_first([LACKING, EVENT]), ids=["lacking", "corrected"]
)
def test_next_month_s_league_table_adds_only_its_new_games(first_rounds, with_rounds):
    club.rating_list().to_csv("list.csv", index=False)
    run_cli("init", "club", "--list", "2025-12=list.csv", "--name", "Club")
    game_list(LACKING, "club/2026-01/league.csv", with_rounds)
    decisions(ADD_IT if with_rounds else ADD_IT.replace(",1,", ",,")).rename(
        "club/2026-01/said.csv"
    )
    later_games = [Game(5, "9905", "9901", "1-0"), Game(5, "9902", "9906", "0-1")]
    league = Event(EVENT.name, "standard", date(2025, 12, 13), first_rounds.games + later_games)
    game_list(league, "club/2026-02/league.csv", with_rounds)
    result = run_cli("publish", "club")
    assert result.exit_code == 0, result.stderr
    counts = {row["id"]: int(row["games"]) for row in read_csv("club/public/ratings-2026-02.csv")}
    assert counts == {"9901": 1, "9902": 1, "9903": 0, "9904": 0, "9905": 1, "9906": 1}
