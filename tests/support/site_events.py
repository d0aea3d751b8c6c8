"""Publishes an invented club's events, and reads their pages back from the site's data."""

import json
from pathlib import Path
from typing import NamedTuple

from tests.support.running import run_cli, write_file

NAMES = ("Acar Ali", "Bulut Banu", "Cengiz Melis", "Demir Deniz", "Erol Ece", "Fidan Fuat")
RATINGS = (1900, 1850, 1800, 1750, 1700, 1650)
_GAME_COLUMNS = "event,start,round,white_id,black_id,result"
_POINTS_BY_SYMBOL = {"1": 1, "+": 1, "½": 0.5, "0": 0, "-": 0, "*": 0}


class Row(NamedTuple):
    place: str
    name: str
    rating: str
    games: str
    points: str
    performance: str
    change: str
    id: str


def start_club(folder="club", names=NAMES, ratings=RATINGS):
    """Makes a folder whose players have the IDs 1, 2, 3 and so on."""
    players = enumerate(zip(names, ratings, strict=True), 1)
    lines = [f"{number},{name},{rating},20" for number, (name, rating) in players]
    write_file("list.csv", "\n".join(["id,name,rating,k", *lines]))
    options = ["--type", "standard", "--list", "2025-12=list.csv"]
    assert run_cli("init", folder, *options).exit_code == 0


def write_event(path, name, start, games):
    """Writes a list of games, each given as `round,white_id,black_id,result`."""
    lines = [f"{name},{start},{game}" for game in games]
    write_file(path, "\n".join([_GAME_COLUMNS, *lines]))


def publish(folder="club"):
    result = run_cli("publish", folder, "--replace")
    assert result.exit_code == 0, result.output


def read_site_data(path):
    _, _, argument = Path(path).read_text("utf-8-sig").partition(",")
    return json.loads(argument.removesuffix(");\n"))


def event_pages(month, folder="club"):
    """Returns the pages of a list's events, by the IDs in their links."""
    pages = {}
    for path in Path(folder, "public/site/data", month).glob("events-*.js"):
        pages |= read_site_data(path)
    return pages


def standings(page):
    return [Row(*row) for row in page["rows"]]


def check_page_adds_up(page):
    """Checks that the places, points, games and rounds of a page bear each other out."""
    rows = standings(page)
    all_points = [float(row.points.replace(",", ".")) for row in rows]
    assert all_points == sorted(all_points, reverse=True)
    for number, (row, points) in enumerate(zip(rows, all_points, strict=True), 1):
        results = page["met"][number - 1]
        assert int(row.place) == 1 + sum(other > points for other in all_points)
        assert points == sum(_POINTS_BY_SYMBOL[symbol[0]] for _, _, symbol in results)
        games = [symbol for _, opponent, symbol in results if opponent and symbol[0] in "1½0"]
        assert int(row.games) == len(games)
        for round_name, opponent, _ in results:
            assert not round_name or round_name in page["rounds"]
            if opponent:
                assert (round_name, number) in [
                    game[:2] for game in map(tuple, page["met"][opponent - 1])
                ]
