"""The site's event pages and its search of events, in Chromium."""

from itertools import combinations
from pathlib import Path

from tests.support import slow
from tests.support.running import write_file
from tests.support.site_events import publish, start_club, write_event
from tests.web.conftest import check_layout

# This counts the results that can be seen without scrolling sideways.
COUNT_RESULTS_IN_VIEW = """() => {
  const edge = document.querySelector(".crosstable .card").getBoundingClientRect().right;
  return [...document.querySelectorAll("td.results > span")]
    .map((span) => span.getBoundingClientRect())
    .filter((box) => box.width && box.left >= 0 && box.right <= Math.min(innerWidth, edge)).length;
}"""


def visit(page, folder, route, width=1280):
    page.set_viewport_size({"width": width, "height": 760})
    page.goto(f"{Path(folder, 'public/site/index.html').absolute().as_uri()}#/{route}")


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def expect_events(page, names):
    from playwright.sync_api import expect

    expect(page.locator(".event-list td a")).to_have_text(names)


@slow.browser_details
def test_a_swiss_shows_its_joint_winners_and_every_round_at_any_width(page, demo):
    visit(page, demo, "event?month=2026-03&id=1-standard")
    page.get_by_text("Tie-breaks are not known").wait_for()
    assert texts(page, "tbody .is-place")[:3] == ["1", "1", "3"]
    assert texts(page, "tbody .is-name")[:2] == ["Tekin, Gökhan", "Candan, Selim"]
    assert texts(page, "thead .results") == list("123456789")
    # In antalya.trf, Candan's rounds 3, 5 and 6 are two wins by forfeit and a loss to Tekin.
    results = texts(page, "tbody tr:nth-child(2) .results")
    assert [result[-1] for result in results] == list("11+1+011½")
    assert results[5] == "1:0"
    assert page.evaluate(COUNT_RESULTS_IN_VIEW) == 73 * 9
    check_layout(page, "event-swiss")

    page.set_viewport_size({"width": 360, "height": 760})
    page.wait_for_selector(".stacked")
    assert page.locator("td.is-points").first.is_visible()
    assert page.evaluate(COUNT_RESULTS_IN_VIEW) == 0
    page.get_by_label("Show rounds and ratings").check()
    assert page.evaluate(COUNT_RESULTS_IN_VIEW) == 73 * 9

    page.get_by_role("link", name="Candan, Selim").click()
    page.get_by_role("heading", name="Candan, Selim").wait_for()


@slow.browser_details
def test_an_event_without_rounds_has_a_column_for_each_opponent(page, demo):
    visit(page, demo, "event?month=2026-01&id=4-rapid")
    page.get_by_role("heading", name="Çanakkale Hızlı Dörtlü").wait_for()
    assert [text.strip() for text in texts(page, "tbody tr:nth-child(2) .results")] == [
        "0",
        "",
        "1",
        "1",
    ]

    visit(page, demo, "event?month=2026-02&id=1-standard")
    page.get_by_text("This list rated rounds 5–8 (20 games).").wait_for()
    assert set(texts(page, "td.is-games")) == {"8"}


@slow.browser_details
def test_a_long_round_robin_shows_every_round_on_a_desktop_and_a_tablet(page):
    player_count = 20
    names = [f"Oyuncu {first}{last}" for first, last in combinations("abcdefghijk", 2)]
    start_club(names=names[:player_count], ratings=range(1600, 1600 + player_count))
    round_count = player_count - 1
    games = []
    for white, black in combinations(range(player_count), 2):
        round_index = (2 * white if black == round_count else white + black) % round_count
        games.append(f"{round_index + 1},{white + 1},{black + 1},1/2-1/2")
    write_event("club/2026-01/league.csv", "League", "2025-12-01", games)
    write_file("club/players.csv", "id,hidden\n1,yes")
    publish()

    visit(page, "club", "event?month=2026-01&id=1-standard")
    page.wait_for_selector(".tight")
    assert page.evaluate(COUNT_RESULTS_IN_VIEW) == player_count * round_count
    assert texts(page, "td.is-name")[-1] == "(name withheld)"
    assert page.locator("td.is-name a").count() == player_count - 1
    page.set_viewport_size({"width": 768, "height": 760})
    page.wait_for_selector(".stacked")
    assert page.evaluate(COUNT_RESULTS_IN_VIEW) == player_count * round_count
    check_layout(page, "event-round-robin")


@slow.browser_details
def test_events_are_searched_across_months_and_back_returns_to_the_search(page, demo):
    visit(page, demo, "events")
    page.get_by_text("Events found: 19").wait_for()
    check_layout(page, "events")
    page.get_by_label("Event name").press_sequentially("ACIK yıldirim")
    expect_events(page, ["Bursa Yıldırım Açık", "Yılbaşı Yıldırım Açık"])

    page.get_by_label("Event name").fill("açık")
    page.select_option("select[name=type]", "standard")
    expect_events(page, ["Antalya Şubat Açık", "Uludağ Açık", "Kapadokya Kış Açık"])
    page.select_option("select[name=year]", "2026")
    expect_events(page, ["Antalya Şubat Açık", "Uludağ Açık"])

    page.get_by_role("link", name="Uludağ Açık").click()
    page.get_by_role("heading", name="Uludağ Açık").wait_for()
    page.go_back()
    expect_events(page, ["Antalya Şubat Açık", "Uludağ Açık"])
    assert page.get_by_label("Event name").input_value() == "açık"

    page.get_by_label("Event name").fill("İZMİR")
    page.reload()
    page.get_by_text("No events match this search.").wait_for()
    page.select_option("select[name=type]", "")
    expect_events(page, ["İzmir Hızlı Açık"])

    # Release 2.0 linked to a month's events so. A value that is not on offer filters nothing.
    visit(page, demo, "events?month=2026-03&year=1999")
    expect_events(page, ["Bursa Yıldırım Açık", "Karadeniz Hızlı Kupası", "Antalya Şubat Açık"])


@slow.browser_details
def test_a_link_outlasts_a_change_of_type_and_never_leads_to_another_event(page):
    start_club()
    write_file("club/2025-12 rapid.csv", "id,name,type,rating\n1,Acar Ali,rapid,1900")
    write_event("club/2026-01/cup.csv", "Cup", "2025-12-06", ["1,1,2,1-0"])
    publish()
    write_file("club/2026-01/answers.csv", "decision,event,value\ntype,Cup,rapid")
    publish()
    visit(page, "club", "event?month=2026-01&id=1-standard")
    page.get_by_role("heading", name="Cup").wait_for()
    assert page.inner_text(".facts").startswith("Rapid")

    visit(page, "club", "event?month=2026-02&id=1-rapid")
    page.get_by_text("This list has no such event.").wait_for()
    page.get_by_role("link", name="Show all events").click()
    expect_events(page, ["Cup"])
