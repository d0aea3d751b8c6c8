"""An officer settles, by clicking, the results that a Swiss-Manager file has in unknown codes."""

from pathlib import Path

import pytest

from tests.support import club, slow, swiss_manager
from tests.web.conftest import running_app
from tests.web.officer import Officer


@slow.browser_details
@pytest.mark.parametrize("language_code", ["en", "tr"])
def test_one_game_gets_its_result_and_another_is_left_out(page, language_code):
    event = club.swiss_event()
    rounds = swiss_manager.pairings_by_round(event, club.PLAYERS)
    rounds[0][0] = (1, 4, 15)
    rounds[2][2] = (6, 4, 17)
    Path("kupa.TUNX").write_bytes(swiss_manager.own_file(event, club.PLAYERS, rounds))
    club.rating_list().to_csv("list.csv", index=False)
    officer = Officer(page, language_code)
    with running_app() as address:
        officer.create_federation(address, "2026-01", "list.csv")
        officer.add("kupa.TUNX")
        officer.click("to_questions", count=2)
        officer.check_layout("unknown-results")
        page.get_by_role("button", name="0-1").first.click()
        officer.sees("answered")
        card = page.locator(".question")
        card.get_by_label(officer.words("column.reason")).fill("Not played")
        officer.click("button.leave-out-game")
        officer.sees("no_questions")
        officer.publish("2026-01")
        ratings = officer.download_ratings()

    event.games[0].result = "0-1"
    event.games[10].result = "*"
    assert ratings == club.reference_ratings(event)
