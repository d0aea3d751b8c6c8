from pathlib import Path

import pytest

from tests.support import club, layouts
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    problem_codes,
    rate,
    write_file,
)

GAME = parse_table("white_id,black_id,result\n1,2,1-0")
CROSSTABLE = "No,Name,ID,1.Rd\n1,A,1,2w1\n2,B,2,1b0"


def listed(rating=1700):
    return parse_table(
        f"id,standard,rapid,blitz,standard_k,rapid_k,blitz_k\n1,{rating},1700,1700,20,20,20\n2,1700,1700,1700,20,20,20"
    )


@pytest.mark.parametrize(
    ("path", "top", "option", "kind"),
    [
        ("in/blitz/a.csv", "Time control (Rapid) : 90+30", "blitz", "rapid"),
        ("in/blitz/a.csv", "Time control : 15+10", "standard", "rapid"),
        ("in/Yıldırım/a.csv", "Rapid Wien Open", "rapid", "blitz"),
        ("in/a.csv", "", "rapid", "rapid"),
    ],
)
def test_where_the_type_comes_from(path, top, option, kind):
    write_file(path, f"{top}\n{CROSSTABLE}")
    assert rate("in", listed(), type=option).tables["events"]["type"].tolist() == [kind]


def test_no_type_at_all():
    path = write_file("a.csv", CROSSTABLE)
    assert error_codes(path, listed(), type=None) == ["type-unknown"]
    assert "type-assumed" in problem_codes(rate(path, type=None))
    assert "type-assumed" in problem_codes(rate(GAME, listed(), type=None))


def test_a_forgotten_rapid_list():
    standard, rapid_game = (
        parse_table("id,rating,type\n1,1700,standard\n2,1700,standard"),
        GAME.assign(type="rapid"),
    )
    assert error_codes(rapid_game, standard) == ["no-list-of-type"]
    assert (
        player_row(rate(rapid_game, standard, start_lists=["rapid"]), "changes", "1")["new_rating"]
        == 1720
    )
    assert "no-standard-list" in problem_codes(rate(rapid_game, standard.assign(type="rapid")))


def start_of(report):
    return str(report.tables["events"].loc[0, "start"])


def test_a_date_is_settled_by_the_files_other_dates_or_the_period():
    by_file = rate(GAME.assign(start="11/12/2025", end="11/13/2025"), listed())
    assert (start_of(by_file), "date-doubtful" in problem_codes(by_file)) == ("2025-11-12", False)
    by_period = rate(GAME.assign(start="12/05/2025"), listed())
    assert (start_of(by_period), "date-doubtful" in problem_codes(by_period)) == (
        "2025-12-05",
        True,
    )


def test_a_date_that_reads_two_ways_is_an_error_only_if_it_matters():
    games = GAME.assign(start="11/12/2025", event="Open")
    assert "date-doubtful" in problem_codes(rate(games, {"2025-11": listed(), "2025-12": listed()}))
    differing = {"2025-11": listed(1900), "2025-12": listed()}
    assert error_codes(games, differing) == ["date-two-ways"]
    assert (
        start_of(
            rate(
                games,
                differing,
                decisions=parse_table("decision,event,value\nstart,Open,2025-11-12"),
            )
        )
        == "2025-11-12"
    )


def test_with_no_list_each_event_uses_its_own_printed_ratings():
    games = parse_table("""event,start,white_id,white_rating,black_id,black_rating,result
        Later,2025-12-20,1,1900,2,1900,1/2-1/2
        Earlier,2025-11-20,1,1700,2,1900,1-0""")
    change = player_row(rate(games), "changes", "1")
    assert (change["old_rating"], change["change_exact"]) == (1900, 15.2)


def test_printed_ratings_are_ignored_beside_a_list():
    players = [layouts.Player(p.id, p.name, p.rating and p.rating + 90) for p in club.PLAYERS]
    report = rate(
        layouts.save_file(Path("a.trf"), layouts.trf(club.swiss_event(), players)),
        club.rating_list(),
    )
    assert (club.ratings_by_id(report), problem_codes(report)) == (
        club.reference_ratings(club.swiss_event()),
        ["printed-rating"],
    )
