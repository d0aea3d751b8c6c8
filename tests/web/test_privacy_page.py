"""The Privacy page settles each question with a click, and hiding takes effect at once."""

from pathlib import Path

import pytest

from tests.privacy.club import GIRL, GUEST, OPENING_LIST, make_club, public_ids_by_name
from tests.privacy.test_ids import ALL_IDS, make_club_with_header
from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.publishing import publish
from tests.support.running import write_file
from tests.support.sharing import made_once
from tests.web.conftest import check_layout, club_status, running_app
from tests.web.site_client import Site

HER_CUP = "Nergül'ün Kupası"
HIDDEN_TAG = '<span class="tag warning">Hidden</span>'
OPEN_QUESTION = "1 question is open"


@made_once
def publish_january():
    make_club(HER_CUP)
    publish()


@pytest.fixture
def site():
    publish_january()
    return Site("club")


@pytest.mark.parametrize(
    ("query", "words"), slow.after_the_first([("nergul", GIRL), ("Wubbo", GUEST)])
)
def test_a_player_or_a_guest_is_hidden_and_shown_again_by_a_click(site, query, words):
    page = site.press(site.get("privacy", q=query), "Hide")
    assert "wherever they went: ratings-2026-01; swiss-manager-2026-01." in page
    assert find_leaks(words) == []
    assert club_status()["changed"] == []
    assert "is no longer hidden" in site.press(site.get("privacy"), "Show again")
    assert find_leaks(words) == words


@pytest.mark.parametrize(
    ("path", "query"),
    slow.after_the_first(
        [
            ("register", {}),
            ("players", {"merge": "001", "q": "Nergül"}),
            ("2026-01/review", {}),
            ("2026-01/event", {"address": "games.csv"}),
            ("2026-01/games", {"q": "Nergül"}),
        ],
        quick=2,
    ),
)
def test_a_hidden_player_is_marked_wherever_they_are_shown(site, path, query):
    assert HIDDEN_TAG not in site.get(path, **query)
    site.post("privacy/hide", id="003")
    assert HIDDEN_TAG in site.get(path, **query)
    assert "This player is hidden." in site.get("player", id="003")


@pytest.mark.parametrize(
    ("label", "typed", "public_name"),
    slow.after_the_first(
        [("Save", {"public": "Lale <Kupası>"}, "Lale"), ("keep the name", {}, "Nergül")]
    ),
)
def test_the_question_about_an_events_name_is_answered(site, label, typed, public_name):
    assert "Answer it under Privacy." in site.post("privacy/hide", id="003")
    assert OPEN_QUESTION in site.get("2026-01/published")
    assert OPEN_QUESTION in site.get("website")
    page = site.press(site.get("privacy"), label, **typed)
    assert "upload it again" in page
    assert "<Kupası>" not in page
    assert OPEN_QUESTION not in site.get("website")
    assert find_leaks(["Lale", "Nergül", "Gökbudak"]) == [public_name]


@pytest.mark.parametrize(
    ("label", "public_ids"), slow.after_the_first([("Yes", []), ("No", ALL_IDS)])
)
def test_the_question_about_ids_is_answered(label, public_ids):
    make_club_with_header("id")
    site = Site("club")
    assert OPEN_QUESTION in site.publish("2026-01")
    site.press(site.get("privacy"), label)
    assert find_leaks(ALL_IDS) == public_ids
    assert OPEN_QUESTION not in site.get("website")


@pytest.mark.parametrize(
    ("label", "public_id"), slow.after_the_first([("Keep", None), ("Show them", "008")])
)
def test_the_question_about_a_namesake_is_answered(label, public_id):
    make_club(opening_list=OPENING_LIST + '\n008,"Gökbudak, Nergül",2100,20,1970,TUR,')
    write_file("club/players.csv", 'id,name,hidden\n003,"Gökbudak, Nergül",yes')
    site = Site("club")
    assert OPEN_QUESTION in site.publish("2026-01")
    site.press(site.get("privacy"), label)
    assert OPEN_QUESTION not in site.get("website")
    assert public_ids_by_name().get("Gökbudak, Nergül") == public_id


def test_a_find_leaves_a_way_out(site):
    write_file("club/players.csv", "id,club,hidden\n001,Doruntay Özkarabaş SK,\n005,,yes")
    assert "would name the hidden player" in site.get("website")
    assert not Path("club/public/ratings-2026-01.csv").exists()
    site.press(site.get("privacy"), "It is about someone else")
    assert "Özkarabaş, Doruntay" not in public_ids_by_name()


@slow.browser_details
def test_the_page_in_a_browser(site, page):
    with running_app("club") as address:
        page.goto(address)
        page.get_by_role("link", name="Privacy").click()
        page.get_by_label("Find a player or a guest to hide").fill("gokb")
        page.get_by_role("button", name="Hide", exact=True).click()
        page.get_by_text("could give away a hidden player").wait_for()
        check_layout(page, "privacy")
        page.get_by_label("Name for the public").first.fill("Lale Kupası")
        page.get_by_role("button", name="Save").first.click()
        page.get_by_text("The public sees: Lale Kupası").wait_for()
    assert find_leaks([*GIRL, "Lale"]) == ["Lale"]


@slow.further_scenario
def test_a_name_for_an_event_that_is_gone_is_forgotten_with_a_click():
    make_club()
    publish()
    write_file("club/public-names.toml", '[[event]]\nname = "Gone"\npublic = "Cup"')
    site = Site("club")
    page = site.get("privacy")
    assert "no published event is called that now" in page
    assert "no published event" not in site.press(page, "Forget this name")
