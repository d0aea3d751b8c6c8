"""Earlier lists and months bear on this one. The expected values come from the regulations."""

import pytest

from tests.support.running import parse_table, player_row, rate, write_file


def test_a_peak_reached_later_does_not_lower_the_k_of_an_earlier_list():
    lists = {
        "2025-11": parse_table("id,rating,total_games\n1,2390,100\n2,2390,100"),
        "2025-12": parse_table("id,rating,total_games\n1,2405,100\n2,2390,100"),
    }
    games = parse_table("white_id,black_id,result,start\n1,2,1-0,2025-11-20")
    change = player_row(rate(games, lists), "changes", "1")
    assert change["k"] == 20
    assert change["new_rating"] == 2415
    assert change["new_k"] == 10


@pytest.mark.parametrize(
    ("last_game", "flag", "is_inactive"),
    [
        ("2025-02", "no", False),
        # This period is the twelfth without a game.
        ("2025-01", "no", True),
        # The list calls an idle player active, so it knows of a later game.
        ("2024-12", "no", False),
        ("2024-12", "yes", True),
    ],
)
def test_a_player_goes_inactive_in_the_twelfth_idle_period(last_game, flag, is_inactive):
    rating_list = parse_table(f"id,rating,last_game,inactive\n1,1800,{last_game},{flag}")
    assert player_row(rate([], {"2025-12": rating_list}), "list", "1")["inactive"] == is_inactive


def test_a_first_rating_waits_for_a_month_in_which_a_game_is_added():
    # Half a point from five games against 1400s gives 1331.
    # That is under the floor in January, and above it from February.
    rules_text = """format = 1
        [[floor]]
        from = 2024-03-01
        rating = 1400
        [[floor]]
        from = 2026-02-01
        rating = 1000"""
    rules = write_file("rules.toml", rules_text)
    rating_list = parse_table("id,rating\n1,1400\n2,1400\n3,1400\n4,1400\n5,1400")
    games = parse_table("""white_id,black_id,result
        me,1,1/2-1/2
        me,2,0-1
        me,3,0-1
        me,4,0-1
        me,5,0-1""")
    rate(games, rating_list, rules=rules).write(csv="january")
    assert rate([], "january", period=None, rules=rules).tables["first_ratings"].empty

    sixth_game = parse_table("white_id,black_id,result,event,start\n2,me,1/2-1/2,Next,2026-01-10")
    february = rate(sixth_game, "january", period=None, rules=rules)
    assert player_row(february, "first_ratings", "me")["games"] == 6
