"""A federation without an opening list counts games from zero. All players are invented."""

import random
import shutil
from pathlib import Path

import pytest

from processor.archive.carry_tables import CarriedPlayers, CarriedRatings
from processor.jobs.corrections.remedies import apply_remedy
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.setting_up import change_settings
from processor.jobs.reading import open_report
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Remedy, RemedyKind
from tests.support import reference, slow
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file
from tests.web.conftest import club_status

HEADER = "event,type,start,round,white,white_rating,black,black_rating,result"
NAMES = ["Ada Su", "Can Er", "Efe Tan", "Gül Ok", "Naz Bal", "Umut Şen"]


def write_game(period, white, black, rating_type="standard"):
    """Writes an event in which White beats Black, and both are printed at 1800."""
    day = Month.parse(period).previous.first_day
    row = f"{rating_type} {period},{rating_type},{day},1,{white},1800,{black},1800,1-0"
    write_file(f"club/{period}/{rating_type}.csv", f"{HEADER}\n{row}")


def public_figures(period, *columns):
    rows = read_csv(f"club/public/ratings-{period}.csv")
    return {(row["type"], row["name"]): tuple(int(row[key]) for key in columns) for row in rows}


def test_every_type_equals_the_reference_with_no_question_and_no_warning():
    run_cli("init", "club", "--unlisted", "rated")
    draw = random.Random(22)
    printed = dict(zip(NAMES, (1650, 1720, 1800, 1910, 2050, 2430), strict=True))
    first = reference.month_index(2026, 1)
    expected = reference.ReferenceFederation(birth_years={})
    for rating_type in reference.TYPES:
        expected.lists[rating_type][first - 1] = {}
    # A newcomer joins in the second month. Rapid starts then too, and blitz in the third.
    plan = [
        {"standard": NAMES[:4]},
        {"standard": NAMES[:5], "rapid": NAMES[1:]},
        {"standard": NAMES, "blitz": NAMES},
    ]
    for period, names_by_type in enumerate(plan, first):
        start = reference.first_day(period - 1)
        events = []
        lines = [HEADER]
        for rating_type, names in names_by_type.items():
            for name in names:
                entry = reference.ListEntry(printed[name], 10 if printed[name] >= 2400 else 40)
                expected.lists[rating_type][period - 1].setdefault(name, entry)
            games = []
            for number in range(1, 31):
                white, black = draw.sample(names, 2)
                result = draw.choice(["1-0", "0-1", "1/2-1/2"])
                games.append(reference.Game(number, white, black, result))
                sides = f"{white},{printed[white]},{black},{printed[black]}"
                lines.append(
                    f"{rating_type} {period},{rating_type},{start},{number},{sides},{result}"
                )
            events.append(reference.Event(f"{rating_type} {period}", rating_type, start, games))
        write_file(f"club/{reference.first_day(period):%Y-%m}/games.csv", "\n".join(lines))
        expected.rate(period, events)

    result = run_cli("publish", "club")
    assert result.exit_code == 0
    assert "Warning" not in result.stderr
    expected_rows = {key: row[:5] for key, row in expected.list_rows(first + 2).items()}
    assert {k for _, k, *_ in expected_rows.values()} == {10, 20, 40}
    report = open_report(Path("club/reports/ratings-2026-03.xlsx"), Options())
    players = report.read_table(CarriedPlayers)
    name_by_id = dict(zip(players.id, players.name, strict=True))
    carried = report.read_table(CarriedRatings)
    keys = zip(carried.type, map(name_by_id.get, carried.id), strict=True)
    columns = (carried.rating, carried.k, carried.games, carried.total_games, carried.peak)
    assert dict(zip(keys, zip(*columns, strict=True), strict=True)) == expected_rows


def test_an_opening_list_that_is_put_in_by_hand_ends_that():
    run_cli("init", "club", "--unlisted", "rated")
    write_file("club/2025-12 standard.csv", "id,name,rating\n1,Ada Su,1800")
    write_game("2026-01", "Ada Su", "Can Er")
    assert run_cli("publish", "club").exit_code == 0
    assert public_figures("2026-01", "rating", "k")["standard", "Can Er"] == (1790, 20)
    write_game("2026-02", "Ada Su", "Can Er", "rapid")
    assert "[no-list-of-type]" in run_cli("publish", "club").stderr


@slow.further_scenario
def test_a_new_list_obeys_the_standing_answer_about_printed_ratings():
    run_cli("init", "club", "--unlisted", "unrated")
    write_game("2026-01", "Ada Su", "Can Er")
    write_game("2026-02", "Ada Su", "Can Er", "rapid")
    assert run_cli("publish", "club").exit_code == 0
    # They start from their standard 1820 and 1780, so the winner expected 0.56: 40 × 0.44.
    assert public_figures("2026-02", "rating")["rapid", "Ada Su"] == (1838,)


def test_a_list_on_which_nobody_can_get_a_rating_is_warned_of_as_it_starts():
    run_cli("init", "club")
    for period, day, is_warned in (
        ("2026-01", "2025-12-06", True),
        ("2026-02", "2026-01-03", False),
    ):
        write_file(f"club/{period}/a.csv", f"{HEADER}\n{period},rapid,{day},1,Ada Su,,Can Er,,1-0")
        result = run_cli("publish", "club")
        assert result.exit_code == 0
        assert ("[nobody-rated]" in result.stderr) == is_warned


@slow.many_months
def test_clearing_out_the_oldest_months_changes_no_later_list():
    run_cli("init", "club", "--unlisted", "rated")
    write_game("2026-01", "Ada Su", "Can Er")
    write_game("2026-02", "Efe Tan", "Gül Ok")
    run_cli("publish", "club")
    shutil.rmtree("club/2026-01")
    remedy = Remedy(RemedyKind.MAKE_OPENING_LIST, month=Month.parse("2026-01"))
    apply_remedy(Federation.at(Path("club")), remedy)
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert public_figures("2026-02", "rating")["standard", "Efe Tan"] == (1820,)


@slow.many_months
def test_what_release_2_published_stands_until_the_officer_changes_the_setting():
    shutil.copytree(REPO_ROOT / "tests/stored/folder-no-list", "club")
    assert club_status()["why"] == {}
    write_game("2026-03", "Efe Tan", "Gül Ok")
    assert run_cli("publish", "club").exit_code == 0
    assert run_cli("publish", "club", "--replace").exit_code == 0
    figures = public_figures("2026-03", "rating")
    assert figures["standard", "Kaya, Eren"] == figures["standard", "Efe Tan"] == (1810,)

    change_settings(Path("club"), {"from_zero": "auto"})
    assert club_status()["why"]["2026-01"] == ["setting: from_zero"]
    assert run_cli("publish", "club").exit_code == 1
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert public_figures("2026-03", "rating")["standard", "Kaya, Eren"] == (1820,)


@slow.many_months
@pytest.mark.parametrize("year", [2015, 2023])
def test_old_lists_can_be_made_and_the_age_of_the_rules_is_told_once(year):
    run_cli("init", "club", "--unlisted", "rated")
    for period in (f"{year}-03", f"{year}-04"):
        write_game(period, "Ada Su", "Can Er")
        write_game(period, "Efe Tan", "Gül Ok", "blitz")
    result = run_cli("publish", "club")
    assert result.exit_code == 0
    assert result.stderr.count("Warning") == result.stderr.count("[before-rules]") == 1
    assert "2024-03-01" in result.stderr
    assert public_figures(f"{year}-03", "rating")["blitz", "Efe Tan"] == (1820,)
