import re
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest
import trf as independent

from processor.text.names.folding import to_ascii
from tests.loaders.test_layouts import LAYOUTS
from tests.loaders.test_lists import START
from tests.loaders.test_pages import TEXTS
from tests.support import club, layouts, pages
from tests.support.club import PLAYERS
from tests.support.layouts import SIGNS_BY_RESULT, save_file
from tests.support.running import rate, run_cli

EVENT = club.swiss_event()
GIVEN = ["--city", "Eskişehir", "--host", "tur", "--arbiter", "Tan, Ece", "--type", "standard"]
DATES = ["--round-dates", "2025-12-13,2025-12-13,2025-12-14,2025-12-15"]


def fides_list(players=PLAYERS, month="DEC25"):
    lines = [f"{START}FOA {month} Gms K  B-day Flag"]
    for p in players:
        name = to_ascii(p.name)
        lines.append(
            f"{p.id:15}{name:61}TUR {p.sex:4}{p.title:29}{p.rating or '':<6}0   20 {p.born}"
        )
    return save_file(Path(f"standard_{month}.txt"), "\n".join(lines))


def read_independently(path):
    """That reader knows only titles of two letters, and the specification's WFM has three."""
    text = re.sub(r"(?m)^(001.{7})W..", r"\1   ", path.read_text(encoding="ascii"))
    return independent.loads(text)


def games_in(path):
    """Round, White, Black and White's result, of the games played."""
    players = {own.startrank: own for own in read_independently(path).players}
    return {
        (game.round, own.name, players[game.startrank].name, game.result)
        for own in players.values()
        for game in own.games
        if game.color == "w" and game.result in "1=0"
    }


def written(*arguments):
    result = run_cli("trf", *arguments, "-o", "out")
    return (
        result,
        re.findall(r"Error \[([\w-]+)\]", result.output),
        sorted(Path("out").glob("*.trf")),
    )


@pytest.mark.parametrize(
    "layout", ["by final rank", "turkish", "pairings", "game list", "team boards", "vega", "pgn"]
)
def test_it_reads_back_to_the_same_games(layout):
    source = save_file(Path("event.txt"), (TEXTS | LAYOUTS)[layout](EVENT))
    result, _, (path,) = written(source, "--list", fides_list(), *GIVEN, *DATES)
    assert (result.exit_code, path.name) == (0, "Lale Kupasi.trf"), result.output
    name = {own.id: to_ascii(own.name) for own in PLAYERS}
    assert games_in(path) == {
        (
            game.round,
            name[game.white],
            name[game.black],
            SIGNS_BY_RESULT[game.result][0].replace("½", "="),
        )
        for game in EVENT.games
        if game.black and game.result != "+/-"
    }
    assert club.ratings_by_id(rate(path, club.rating_list(), type=None)) == club.reference_ratings(
        EVENT
    )


def test_the_columns_are_the_specifications():
    _, _, (path,) = written(
        save_file(Path("e.csv"), LAYOUTS["by starting rank"](EVENT)),
        "--list",
        fides_list(),
        *GIVEN,
        *DATES,
    )
    lines = path.read_bytes().decode("ascii").split("\r\n")
    assert lines[:5] == [
        "012 Lale Kupasi",
        "022 Eskisehir",
        "032 TUR",
        "042 2025/12/13",
        "052 2025/12/15",
    ]
    assert {"062 7", "072 6", "102 Tan, Ece", "222 5400+30"} <= set(lines)
    assert f"{'132':91}25/12/13  25/12/13  25/12/14  25/12/15" in lines
    first, fourth = lines[-8], lines[-5]
    spans = [
        (5, 8),
        (10, 10),
        (11, 13),
        (15, 47),
        (49, 52),
        (54, 56),
        (58, 68),
        (70, 79),
        (81, 84),
        (86, 89),
    ]
    fields = [first[start - 1 : end].strip() for start, end in spans]
    assert fields == [
        "1",
        "w",
        "WFM",
        "Karadas, Bilge",
        "2210",
        "TUR",
        "9901",
        "1990/00/00",
        "3.5",
        "1",
    ]
    assert fourth[91:] == "   1 b 0     5 w +     6 b 1  0000 - U"


def test_what_is_missing_is_asked_for_and_never_made_up():
    source = save_file(Path("e.csv"), LAYOUTS["by final rank"](EVENT))
    result, codes, (path,) = written(source)
    assert (result.exit_code, path.name) == (1, "Lale Kupasi.draft.trf")
    assert sorted(codes) == ["trf-missing"] * 3 + ["trf-no-fide-id", "trf-round-dates"]
    read = read_independently(path)
    assert (read.city, read.chiefarbiter, read.rounddates, {own.id for own in read.players}) == (
        "",
        "",
        [],
        {None},
    )
    result, _, files = written(source, "--list", fides_list(), *GIVEN, *DATES)
    assert (result.exit_code, [own.name for own in files]) == (0, ["Lale Kupasi.trf"])


def test_a_pages_own_details_need_not_be_typed():
    event = replace(EVENT, end=EVENT.start)
    folder = pages.write_files(
        {"a.html": TEXTS["crosstable"](event), "b.html": TEXTS["pairings"](event)}
    )
    result, _, (path,) = written(folder, "--list", fides_list())
    read = read_independently(path)
    assert (result.exit_code, read.city, read.federation, read.chiefarbiter) == (
        0,
        "Eskisehir",
        "TUR",
        "Tan, Ece",
    )


def test_our_own_ids_and_national_ones_are_no_fide_ids():
    listed = (
        club.rating_list()
        .replace({"id": {"9907": "L000000001"}})
        .assign(national_id=["9901"] + [""] * 6)
    )
    listed.to_csv("list.csv", index=False)
    source = save_file(Path("e.csv"), LAYOUTS["pairings"](EVENT))
    result, codes, (path,) = written(source, "--list", "list.csv", *GIVEN, *DATES)
    assert codes == ["trf-no-fide-id"]
    assert "2 have none: Karadaş, Bilge; Şen, Umut" in result.output
    assert "9901" not in path.read_text(encoding="ascii")


def test_a_name_or_rating_that_does_not_fit_the_id():
    shown = [replace(PLAYERS[0], rating=2150), replace(PLAYERS[1], name="Başka, Biri")]
    source = save_file(
        Path("e.trf"), layouts.trf(EVENT, shown + PLAYERS[2:]).replace(" 9903 ", "  555 ")
    )
    result, codes, (path,) = written(source, "--list", fides_list(), *GIVEN, *DATES)
    assert {"id-other-name", "trf-id-unknown"} <= set(codes) and result.exit_code == 1
    assert "Karadas, Bilge (2150 / 2210)" in result.output
    assert read_independently(path).players[0].rating == 2210


def test_the_rating_is_that_of_the_list_in_force():
    later = [replace(own, rating=own.rating and own.rating + 9) for own in PLAYERS]
    lists = ["--list", fides_list(), "--list", fides_list(later, "JAN26")]
    _, _, (path,) = written(
        save_file(Path("e.trf"), layouts.trf(EVENT, PLAYERS)), *lists, *GIVEN, *DATES
    )
    assert [own.rating for own in read_independently(path).players] == [
        own.rating for own in PLAYERS
    ]


def test_decisions_are_applied_and_an_event_that_we_have_rated_is_still_written():
    source = save_file(Path("e.trf"), layouts.trf(EVENT, PLAYERS))
    rate(source, club.rating_list()).write(csv="report")
    header = ["decision", "event", "id", "round", "reason"]
    decisions = save_file(
        Path("d.csv"), [header, ["leave out game", "e.trf", "9901", 1, "fair play"]]
    )
    result, _, (path,) = written(
        source, "--list", "report", "--decisions", decisions, *GIVEN, *DATES
    )
    assert (result.exit_code, len(games_in(path))) == (0, 10)
    assert read_independently(path).players[0].games[0].result == "W"


@pytest.mark.parametrize(
    ("rows", "code", "files"),
    [
        (layouts.round_robin(club.round_robin_event(), PLAYERS[:4]), "trf-no-rounds", 0),
        (layouts.crosstable(EVENT, PLAYERS, "swiss-perfect"), "trf-no-colours", 1),
        (pages.pgn(EVENT, PLAYERS, forfeits="*"), "trf-unfinished", 1),
    ],
    ids=range(3),
)
def test_games_that_fide_cannot_take(rows, code, files):
    result, codes, found = written(
        save_file(Path("e.txt"), rows), "--list", fides_list(), *GIVEN, *DATES
    )
    assert (result.exit_code, codes, len(found)) == (1, [code], files)


@pytest.mark.parametrize(("days_ago", "is_late"), [(20, False), (130, True)])
def test_the_deadline_and_the_time_control(days_ago, is_late):
    day = date.today() - timedelta(days_ago)
    text = layouts.trf(replace(EVENT, start=day, end=day), PLAYERS).replace("90 min", "30 min")
    result, _, _ = written(save_file(Path("e.trf"), text), *GIVEN)
    assert (
        result.exit_code,
        "[trf-late]" in result.output,
        "[time-too-short]" in result.output,
    ) == (0, is_late, True)


def test_an_input_is_never_written_over():
    source = save_file(Path("out/Lale Kupasi.trf"), layouts.trf(EVENT, PLAYERS))
    before = source.read_bytes()
    assert (written(source, *GIVEN, *DATES)[1], source.read_bytes()) == (
        ["output-is-input"],
        before,
    )


def test_missing_rounds_and_too_few_dates_make_a_draft():
    source = save_file(Path("e.pgn"), pages.pgn(EVENT, PLAYERS, EVENT.games[:4] + EVENT.games[8:]))
    assert written(source, *GIVEN, "--round-dates", "2025-12-13,2025-12-15")[1] == [
        "trf-round-count",
        "trf-rounds-missing",
    ]


def test_games_all_stamped_with_the_first_day_do_not_date_the_rounds():
    files = (
        save_file(Path("e.pgn"), pages.pgn(EVENT, PLAYERS)),
        save_file(Path("e.txt"), LAYOUTS["by final rank"](EVENT)),
    )
    assert written(*files, "--list", fides_list(), *GIVEN)[1] == ["trf-round-dates"]
    assert written(*files, "--list", fides_list(), *GIVEN, *DATES)[1] == []
