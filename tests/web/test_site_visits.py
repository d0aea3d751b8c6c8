"""What a visit to the website may meet: Back, a failed load, an old browser, a new edition."""

import re
import shutil
from collections import Counter
from pathlib import Path

from processor.writers.site.bundles import ASSETS_FOLDER
from tests.support import slow
from tests.support.running import run_cli, write_file
from tests.web.conftest import running_app
from tests.web.visitor import (
    publish_club,
    serve_folder,
    shown_rows,
    site_address,
    visit,
    wait_for_page,
)

OPENING_LIST = "id,name,rating,k\n1,<i>Demir Ali,1800,20\n2,Can Ece,1800,20"


def follow_and_come_back(page, link):
    """Returns how far the page was scrolled before and after."""
    link.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    name = link.inner_text()
    link.click()
    page.get_by_role("heading", name=name).wait_for()
    assert page.evaluate("scrollY") == 0
    assert page.input_value("#search") == ""
    page.go_back()
    wait_for_page(page)
    return top, page.evaluate("scrollY")


@slow.browser_details
def test_back_returns_to_the_same_filter_search_and_place(page, demo):
    visit(page, f"{site_address(demo)}#/list?sex=M")
    page.get_by_role("button", name="Show more").click()
    rows = shown_rows(page)
    top, top_after = follow_and_come_back(page, page.locator("tbody a").nth(150))
    assert top > 3000
    assert top_after == top
    assert shown_rows(page) == rows
    assert page.input_value("select[name=sex]") == "M"

    page.reload()
    wait_for_page(page)
    assert page.evaluate("scrollY") == top

    page.fill("#search", "a")
    top, top_after = follow_and_come_back(page, page.locator("#found tbody a").nth(60))
    assert top > 1000
    assert top_after == top
    assert page.input_value("#search") == "a"


@slow.browser_details
def test_whatever_fails_to_load_says_so_and_can_be_tried_again(page, demo):
    site = shutil.copytree(demo / "public/site", Path("club/public/site"))
    address = site_address("club")
    try_again = page.get_by_role("button", name="Try again")
    files_by_route = {
        "": ["edition.js", "about.js", "2026-03/news.js"],
        "list": ["names.js"],
        "player?id=99111286": ["players"],
    }
    for route, names in files_by_route.items():
        for name in names:
            lost_file = (site / "data" / name).rename("lost")
            page.goto("about:blank")
            page.goto(f"{address}#/{route}")
            assert "could not be loaded" in page.get_by_role("alert").inner_text()
            lost_file.rename(site / "data" / name)
            try_again.click()
            page.wait_for_selector("h1")

    # An upload that broke off leaves an empty file, which loads without any error.
    shard = site / "data/search/0.js"
    content = shard.read_bytes()
    shard.write_bytes(b"")
    page.fill("#search", "defne yalin")
    try_again.wait_for()
    shard.write_bytes(content)
    try_again.click()
    page.locator("#found").get_by_role("link", name="Yalın, Defne").wait_for()


@slow.browser_details
def test_a_browser_that_cannot_run_the_site_is_led_to_the_lists(page):
    address = publish_club(OPENING_LIST, ["1,2,1-0"])
    browser = page.context.browser
    without_scripts = browser.new_page(java_script_enabled=False)
    without_a_method = browser.new_page()
    without_a_method.add_init_script("delete Element.prototype.replaceChildren")
    without_the_syntax = browser.new_page()
    without_the_syntax.route("**/site.js?*", lambda route: route.fulfill(body="const a = b ?!? c"))
    for old_page in (without_scripts, without_a_method, without_the_syntax):
        old_page.goto(address)
        assert "needs JavaScript and a recent browser" in old_page.inner_text("body")
        assert not old_page.locator("#search").is_visible()
        old_page.get_by_role("link", name="Standard").click()
        old_page.wait_for_selector("table")
        cells = old_page.locator("td").all_inner_texts()
        assert list(filter(None, cells)) == ["1", "<i>Demir Ali", "1810", "2", "Can Ece", "1790"]

    visit(page, address)
    assert "needs JavaScript" not in page.inner_text("body")


@slow.browser_details
def test_neither_a_cache_nor_an_open_page_mixes_two_editions(page):
    publish_club(OPENING_LIST, ["1,2,1-0"])
    with serve_folder("club/public/site") as host:
        visit(page, f"{host}/")
        write_file("club/2026-02/b.csv", "event,white_id,black_id,result\nSpring Cup,1,2,0-1")
        assert run_cli("publish", "club").exit_code == 0

        # The page that was left open moves on to the new edition.
        page.get_by_role("link", name="Lists", exact=True).click()
        page.get_by_role("heading", name="February 2026").wait_for()
        assert page.url == f"{host}/#/list"

        # So does a visitor who gets the old page from their cache.
        page.goto("about:blank")
        page.goto(f"{host}/")
        page.get_by_role("link", name="Spring Cup").wait_for()

        # Half an upload gives a message, and no endless reloading.
        write_file("club/public/site/data/edition.js", 'received("edition",1);')
        page.get_by_role("link", name="Lists", exact=True).click()
        assert "middle of an update" in page.get_by_role("alert").inner_text()


@slow.browser_details
def test_the_site_works_as_the_apps_preview(page):
    publish_club(OPENING_LIST, ["1,2,1-0"])
    with running_app("club") as address:
        page.goto(address)
        page.get_by_role("link", name="Website").first.click()
        visit(page, page.get_by_role("link", name="Preview").evaluate("(link) => link.href"))
        page.fill("#search", "ece")
        page.keyboard.press("Enter")
        page.get_by_role("heading", name="Can Ece").wait_for()


def test_no_two_scripts_declare_one_name():
    """The files share one scope, in which a second function would silently replace the first."""
    script = "".join(path.read_text(encoding="utf-8") for path in ASSETS_FOLDER.glob("*/*.js"))
    names = re.findall(r"(?m)^(?:async )?(?:function\*?|const|let|class) (\w+)", script)
    assert "findPlayers" in names
    assert [name for name, count in Counter(names).items() if count > 1] == []
