"""A decision about who is who lasts, until a later file contradicts it."""

import pandas as pd
import pytest

from tests.support.running import error_codes, parse_table, rate

RATING_LIST = parse_table("""id,name,rating
    1,Bulut Kemal,1900
    2,Kaya Eren,1800
    3,Demir Ali,1700""")


def game(event, white_id=""):
    cells = {"white": "Kaya Erem", "white_id": white_id, "black_id": "2", "result": "1-0"}
    return pd.DataFrame([{"event": event, **cells}])


@pytest.mark.parametrize("other_players_id", ["1", "3"])
def test_a_newcomer_under_another_players_id_is_asked_about_again(other_players_id):
    decision = pd.DataFrame([{"decision": "new player", "name": "Kaya Erem"}])
    rate(game("First"), RATING_LIST, decisions=decision).write("january.xlsx")
    later_game = game("Second", other_players_id)
    assert error_codes(later_game, "january.xlsx", period=None) == ["decision-contradicted"]
