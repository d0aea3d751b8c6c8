from pathlib import Path

from tests.support.running import read_csv, run, write
from tests.web.conftest import running_app, shot

GAMES = "event,type,start,white_id,black_id,result\nCup,standard,{},1,2,1-0"


def club():
    write("list.csv", "id,name,rating,birth_year,total_games\n1,Ada Su,1490,1990,50\n2,Can Er,1405,1990,50")
    assert run("init", "club", "--list", "2025-12=list.csv").exit_code == 0
    write("club/2026-01/games.csv", GAMES.format("2025-12-05"))
    assert run("publish", "club").exit_code == 0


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
        assert page.get_by_role("row", name="Ada Su").inner_text().split()[-5:] == ["1498", "1501", "+3", "20", "30"]
        assert "1400" in page.get_by_role("row", name="Can Er").inner_text()
        assert page.get_by_role("row", name="1500+").inner_text().split() == ["1500+", "0", "1"]
        shot(page, "rules")
        assert not list(Path("club").glob("*rules*"))
        page.get_by_role("button", name="Save these rules").click()
        page.get_by_text("February 2026").wait_for()
    write("club/2026-02/games.csv", GAMES.format("2026-01-05"))
    done = run("publish", "club")
    assert (done.exit_code, Path("club/reports/ratings-2026-01.xlsx").read_bytes()) == (0, report), done.output
    assert [(own["rating"], own["k"]) for own in read_csv("club/public/ratings-2026-02.csv")] == [("1498", "30")]
    site = "".join(path.read_text("utf-8") for path in Path("club/public/site").rglob("*.js"))
    assert "Otherwise it is 30 for: rated under 1600." in site and "K is 30: rated under 1600." in site
