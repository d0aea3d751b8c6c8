"""What earlier lists and months mean for this one. The expected values are worked from the regulations."""

import pytest

from tests.support.running import parse_table, player_row, rate, write_file


def test_a_peak_reached_later_does_not_lower_the_k_of_an_earlier_list():
    lists = {
        month: parse_table(f"id,rating,total_games\n1,{rating},100\n2,2390,100")
        for month, rating in (("2025-11", 2390), ("2025-12", 2405))
    }
    change = player_row(
        rate(parse_table("white_id,black_id,result,start\n1,2,1-0,2025-11-20"), lists),
        "changes",
        "1",
    )
    assert (change["k"], change["new_rating"], change["new_k"]) == (20, 2415, 10)


@pytest.mark.parametrize(
    ("last_game", "flag", "inactive"),
    [
        ("2025-02", "no", False),
        ("2025-01", "no", True),  # the twelfth idle period is this one
        (
            "2024-12",
            "no",
            False,
        ),  # the list calls an idle player active, so it knows of a later game
        ("2024-12", "yes", True),
    ],
)
def test_inactivity_at_the_twelfth_period(last_game, flag, inactive):
    listed = parse_table(f"id,rating,last_game,inactive\n1,1800,{last_game},{flag}")
    assert player_row(rate([], {"2025-12": listed}), "list", "1")["inactive"] == inactive


def test_a_first_rating_waits_for_a_month_in_which_a_game_is_added():
    # Half a point of five against 1400s gives 1331: under the floor in January, above it from February.
    floors = (
        "[[floor]]\nfrom = 2024-03-01\nrating = 1400\n[[floor]]\nfrom = 2026-02-01\nrating = 1000"
    )
    rules = write_file("rules.toml", f"format = 1\n{floors}")
    listed = parse_table("id,rating\n" + "\n".join(f"{n},1400" for n in range(1, 6)))
    games = parse_table(
        "white_id,black_id,result\nme,1,1/2-1/2\n" + "\n".join(f"me,{n},0-1" for n in range(2, 6))
    )
    rate(games, listed, rules=rules).write(csv="january")
    assert rate([], "january", period=None, rules=rules).tables["first_ratings"].empty
    one_more = parse_table("white_id,black_id,result,event,start\n2,me,1/2-1/2,Next,2026-01-10")
    assert (
        player_row(rate(one_more, "january", period=None, rules=rules), "first_ratings", "me")[
            "games"
        ]
        == 6
    )
