from datetime import date
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.archive.federation.settings import read_settings
from processor.rules.files import fide_rules, load_rules
from tests.support.running import read_csv, run_cli, write_file
from tests.web.conftest import running_app, shot

GAMES = "event,type,start,white_id,black_id,result\nCup,standard,{},1,2,1-0"


def club():
    write_file(
        "list.csv",
        "id,name,rating,birth_year,total_games\n1,Ada Su,1490,1990,50\n2,Can Er,1405,1990,50",
    )
    assert run_cli("init", "club", "--list", "2025-12=list.csv").exit_code == 0
    write_file("club/2026-01/games.csv", GAMES.format("2025-12-05"))
    assert run_cli("publish", "club").exit_code == 0


def test_the_rules_are_tried_on_the_published_months_and_saved_from_a_later_one(page):
    club()
    report = Path("club/reports/ratings-2026-01.xlsx").read_bytes()
    with running_app("club") as address:
        page.goto(address)
        page.get_by_role("link", name="Settings").click()
        page.get_by_role("link", name="Change the rules").click()
        page.get_by_label("step 4 of K: K", exact=True).fill("30")
        page.get_by_label("step 4 of K: Highest rating from").fill("2500")
        page.get_by_role("button", name="See what it would do").click()
        page.get_by_text("step 4 of K can never be reached").wait_for()
        page.get_by_label("step 4 of K: Highest rating from").fill("")
        page.get_by_label("step 4 of K: Rating under").fill("1600")
        page.get_by_label("Under the floor").select_option("hold")
        page.get_by_role("button", name="See what it would do").click()
        # Ada expects 0.62, and gains 30 × 0.38 in place of 20 × 0.38. Can is held, and was dropped.
        assert page.get_by_role("row", name="Ada Su").inner_text().split()[-5:] == [
            "1498",
            "1501",
            "+3",
            "20",
            "30",
        ]
        assert "1400" in page.get_by_role("row", name="Can Er").inner_text()
        assert page.get_by_role("row", name="1500+").inner_text().split() == ["1500+", "0", "1"]
        shot(page, "rules")
        assert not list(Path("club").glob("*rules*"))
        page.get_by_role("button", name="Save these rules").click()
        page.get_by_text("February 2026").wait_for()
    write_file("club/2026-02/games.csv", GAMES.format("2026-01-05"))
    done = run_cli("publish", "club")
    assert (done.exit_code, Path("club/reports/ratings-2026-01.xlsx").read_bytes()) == (
        0,
        report,
    ), done.output
    assert [(own["rating"], own["k"]) for own in read_csv("club/public/ratings-2026-02.csv")] == [
        ("1498", "30")
    ]
    site = "".join(path.read_text("utf-8") for path in Path("club/public/site").rglob("*.js"))
    assert (
        "Otherwise it is 30 for: rated under 1600." in site and "K is 30: rated under 1600." in site
    )


def save(page, since):
    page.get_by_role("button", name="See what it would do").click()
    page.get_by_label("They hold").select_option(since)
    page.get_by_role("button", name="Save these rules").click()
    page.wait_for_selector(".notices")
    return load_rules(Path("club", read_settings(FederationFolder(Path("club"))).rules))


def ordinary_k(rules):
    return [rules.edition_on("rapid", date(2026, month, 1)).k.steps[-1].k for month in range(1, 6)]


def test_a_change_is_brought_forward_and_taken_back(page):
    club()
    with running_app("club") as address:
        page.goto(address)
        home = page.url
        page.goto(home + "rules")
        page.get_by_label("step 1 of K: K", exact=True).fill("ten")
        page.get_by_role("button", name="See what it would do").click()
        page.get_by_text("must be a whole number").wait_for()
        page.goto(home + "rules")
        page.get_by_label("for everyone else").fill("18")
        assert ordinary_k(save(page, "2026-04")) == [20, 20, 20, 18, 18]
        page.get_by_text("Your rules change on: 2026-04-01").wait_for()
        shot(page, "rules-dated")
        assert ordinary_k(save(page, "2026-02")) == [20, 18, 18, 18, 18]
        page.get_by_role("link", name="Fill in FIDE's rules").click()
        back = save(page, "2026-05")
        assert ordinary_k(back) == [20, 18, 18, 18, 20]
        assert back.edition_on("blitz", date.max) == fide_rules().edition_on("blitz", date.max)
        page.goto(home)
        assert "The rules have changed" not in page.inner_text("main")

        page.goto(home + "rules")
        page.get_by_label("Where a file has both").select_option("national")
        page.get_by_label("Method").select_option("start")
        assert not page.get_by_label("Games needed").is_visible()
        page.get_by_label("Starting rating").fill("1500")
        page.get_by_role("button", name="See what it would do").click()
        page.get_by_text("cannot change from one list to the next").wait_for()
        assert page.locator("select[name=since] option").count() == 1
        save(page, "")
        page.goto(home)
        page.get_by_text("The rules have changed").wait_for()
        for chosen in ("FIDE's", "Our own: rules (4).toml"):
            page.goto(home + "settings")
            page.locator("select[name=rules]").select_option(label=chosen)
            page.get_by_role("button", name="Save").click()
            page.wait_for_selector(".notices")
    assert read_settings(FederationFolder(Path("club"))).rules == "rules (4).toml"
