"""The officer tries out and saves a federation's own rules, in a browser."""

from datetime import date
from pathlib import Path

import pytest

from processor.archive.federation.folder import FederationFolder
from processor.archive.federation.settings import read_settings
from processor.rules.files import fide_rules, load_rules
from tests.support import slow
from tests.support.running import run_cli, write_file
from tests.support.sharing import made_once
from tests.web.conftest import check_layout, public_list, running_app

OPENING_LIST = """id,name,rating,birth_year,total_games
    1,Ada Su,1490,1990,50
    2,Can Er,1405,1990,50"""


def write_one_game(month, start):
    """Writes an event into the month's folder, in which Ada beats Can."""
    header = "event,type,start,white_id,black_id,result\n"
    write_file(f"club/{month}/games.csv", header + f"Cup,standard,{start},1,2,1-0")


@pytest.fixture(autouse=True)
@made_once
def _publish_january():
    write_file("list.csv", OPENING_LIST)
    assert run_cli("init", "club", "--list", "2025-12=list.csv").exit_code == 0
    write_one_game("2026-01", start="2025-12-05")
    assert run_cli("publish", "club").exit_code == 0


def rules_file_name():
    return read_settings(FederationFolder(Path("club"))).rules


def preview_rules(page):
    page.get_by_role("button", name="See what it would do").click()


def save_rules(page, since):
    """Saves the form's rules, and returns them as the folder has them.

    They hold from the month `since`, or from the beginning if it is "".
    """
    preview_rules(page)
    page.get_by_label("They hold").select_option(since)
    page.get_by_role("button", name="Save these rules").click()
    page.wait_for_selector(".notices")
    return load_rules(Path("club", rules_file_name()))


def ordinary_k_by_month(rules):
    """Returns the K for everyone else, for each month from January to May 2026."""
    return [rules.edition_on("rapid", date(2026, month, 1)).k.steps[-1].k for month in range(1, 6)]


@slow.browser_details
def test_the_rules_are_tried_on_the_published_months_and_saved_from_a_later_one(page):
    january_report = Path("club/reports/ratings-2026-01.xlsx").read_bytes()
    with running_app("club") as address:
        page.goto(address)
        page.get_by_role("link", name="Settings").click()
        page.get_by_role("link", name="Change the rules").click()
        page.get_by_label("step 4 of K: K", exact=True).fill("30")
        page.get_by_label("step 4 of K: Highest rating from").fill("2500")
        preview_rules(page)
        page.get_by_text("step 4 of K can never be reached").wait_for()
        page.get_by_label("step 4 of K: Highest rating from").fill("")
        page.get_by_label("step 4 of K: Rating under").fill("1600")
        page.get_by_label("Under the floor").select_option("hold")
        preview_rules(page)
        # Ada expects 0.62, and gains 30 × 0.38 in place of 20 × 0.38.
        adas_cells = page.get_by_role("row", name="Ada Su").inner_text().split()
        # The cells are her rating before and after, the difference, and her K before and after.
        assert adas_cells[-5:] == ["1498", "1501", "+3", "20", "30"]
        # Can is held at the floor, where the published list dropped him.
        assert "1400" in page.get_by_role("row", name="Can Er").inner_text()
        # Nobody was rated 1500 or more, and now Ada is.
        assert page.get_by_role("row", name="1500+").inner_text().split() == ["1500+", "0", "1"]
        check_layout(page, "rules")
        assert not list(Path("club").glob("*rules*"))
        page.get_by_role("button", name="Save these rules").click()
        page.get_by_text("February 2026").wait_for()

    write_one_game("2026-02", start="2026-01-05")
    result = run_cli("publish", "club")
    assert result.exit_code == 0, result.output
    assert Path("club/reports/ratings-2026-01.xlsx").read_bytes() == january_report
    assert [(row["rating"], row["k"]) for row in public_list("2026-02")] == [("1498", "30")]
    site_text = "".join(path.read_text("utf-8") for path in Path("club/public/site").rglob("*.js"))
    assert "Otherwise it is 30 for: rated under 1600." in site_text
    assert "K is 30: rated under 1600." in site_text


@slow.browser_details
def test_a_change_is_brought_forward_and_taken_back(page):
    with running_app("club") as address:
        page.goto(address)
        home_url = page.url
        page.goto(home_url + "rules")
        page.get_by_label("step 1 of K: K", exact=True).fill("ten")
        preview_rules(page)
        page.get_by_text("must be a whole number").wait_for()

        page.goto(home_url + "rules")
        page.get_by_label("for everyone else").fill("18")
        assert ordinary_k_by_month(save_rules(page, since="2026-04")) == [20, 20, 20, 18, 18]
        page.get_by_text("Your rules change on: 2026-04-01").wait_for()
        check_layout(page, "rules-dated")
        assert ordinary_k_by_month(save_rules(page, since="2026-02")) == [20, 18, 18, 18, 18]
        page.get_by_role("link", name="Fill in FIDE's rules").click()
        rules = save_rules(page, since="2026-05")
        assert ordinary_k_by_month(rules) == [20, 18, 18, 18, 20]
        assert rules.edition_on("blitz", date.max) == fide_rules().edition_on("blitz", date.max)
        page.goto(home_url)
        assert "The rules have changed" not in page.inner_text("main")

        # A starting rating can only hold from the beginning, which makes the published list stale.
        page.goto(home_url + "rules")
        page.get_by_label("Where a file has both").select_option("national")
        page.get_by_label("Method").select_option("start")
        assert not page.get_by_label("Games needed").is_visible()
        page.get_by_label("Starting rating").fill("1500")
        preview_rules(page)
        page.get_by_text("cannot change from one list to the next").wait_for()
        assert page.locator("select[name=since] option").count() == 1
        save_rules(page, since="")
        page.goto(home_url)
        page.get_by_text("The rules have changed").wait_for()

        for label in ("FIDE's", "Our own: rules (4).toml"):
            page.goto(home_url + "settings")
            page.locator("select[name=rules]").select_option(label=label)
            page.get_by_role("button", name="Save").click()
            page.wait_for_selector(".notices")
    assert rules_file_name() == "rules (4).toml"
