"""The published website, tested in Chromium."""

import shutil
from collections import defaultdict
from pathlib import Path

import openpyxl
import pytest

from processor.text.language import Language
from tests.support import slow
from tests.support.running import run_cli, write_file
from tests.web.conftest import check_layout
from tests.web.visitor import serve_folder

RATING_TYPES = ("Standard", "Rapid", "Blitz")
MONTH_NAMES = {"2026-01": "January 2026", "2026-02": "February 2026", "2026-03": "March 2026"}

# This builds each player's page with the site's own `player` function, opens every month on it,
# and returns the texts of the page's parts by player ID.
READ_PLAYER_PAGES = """async (ids) => {
  function texts(root, selector) {
    return [...root.querySelectorAll(selector)].map((element) => element.textContent);
  }

  function readChanges(table) {
    const column = texts(table, "th").indexOf("Change");
    return [...table.tBodies[0].rows].map((row) => row.cells[column]?.textContent || "");
  }

  async function readStatements(main) {
    const statements = {};
    for (const month of main.querySelectorAll("details")) {
      month.open = true;
      while (!month.querySelector(".statement")) {
        await new Promise((resolve) => setTimeout(resolve));
      }
      for (const statement of month.querySelectorAll(".statement")) {
        const title = `${texts(month, "summary > span")} ${texts(statement, "h3")}`;
        const eventTables = [...statement.querySelectorAll("h4:has(a) + div table")];
        statements[title] = {
          changes: eventTables.flatMap(readChanges),
          text: texts(statement, "li").join(" "),
        };
      }
    }
    return statements;
  }

  function readCards(main) {
    const cards = {};
    for (const card of main.querySelectorAll(".standing")) {
      cards[texts(card, "h2")] = texts(card, "p > *");
    }
    return cards;
  }

  const pages = {};
  for (const id of ids) {
    const main = document.createElement("main");
    main.append(...(await renderPlayer(new URLSearchParams({ id }))));
    pages[id] = {
      statements: await readStatements(main),
      cards: readCards(main),
      graph: texts(main, "circle title"),
    };
  }
  return pages;
}"""


def open_report(folder, month):
    return openpyxl.load_workbook(folder / f"reports/ratings-{month}.xlsx")


def sheet_rows(workbook, sheet_name):
    header, *rows = workbook[sheet_name].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def check_cards(pages_by_id, rating_type, list_rows):
    """Checks each listed player's rating and rank."""
    for row in list_rows:
        expected_texts = [str(row["Rating"])]
        if row["Rank"]:
            expected_texts.append(f"overall rank {row['Rank']}")
        assert pages_by_id[str(row["ID"])]["cards"][rating_type] == expected_texts


def check_game_changes(pages_by_id, month_name, report):
    changes_by_player_and_type = defaultdict(list)
    for row in sheet_rows(report, "Games"):
        player_id = str(row["ID"])
        if player_id in pages_by_id:
            changes_by_player_and_type[player_id, row["Type"]].append(row["Change"] or 0)
    for (player_id, rating_type), changes in changes_by_player_and_type.items():
        statement = pages_by_id[player_id]["statements"][f"Rating list, {month_name} {rating_type}"]
        assert sorted(float(text or 0) for text in statement["changes"]) == sorted(changes)


def check_new_ratings(pages_by_id, month_name, report):
    for row in sheet_rows(report, "Changes"):
        player_id = str(row["ID"])
        new_rating = row["New rating"]
        if player_id not in pages_by_id or not new_rating:
            continue
        player_page = pages_by_id[player_id]
        statement = player_page["statements"][f"Rating list, {month_name} {row['Type']}"]
        assert str(new_rating) in statement["text"]
        assert f"{month_name}: {new_rating}" in player_page["graph"]


@slow.large_input
def test_every_demo_players_figures_equal_those_in_the_reports(page, demo):
    reports = {month: open_report(demo, month) for month in MONTH_NAMES}
    latest_lists = {
        rating_type: sheet_rows(reports["2026-03"], f"{rating_type} list")
        for rating_type in RATING_TYPES
    }
    player_ids = sorted({str(row["ID"]) for rows in latest_lists.values() for row in rows})
    page.goto((demo / "public/site/index.html").as_uri())
    page.wait_for_selector("h1")
    pages_by_id = page.evaluate(READ_PLAYER_PAGES, player_ids)
    assert len(pages_by_id) > 200
    for rating_type, rows in latest_lists.items():
        check_cards(pages_by_id, rating_type, rows)
    for month, report in reports.items():
        check_game_changes(pages_by_id, MONTH_NAMES[month], report)
        check_new_ratings(pages_by_id, MONTH_NAMES[month], report)


def girls_under_18(demo):
    """Returns the names of the active girls under 18 on the demo's latest standard list."""
    rows = sheet_rows(open_report(demo, "2026-03"), "Standard list")
    rows = [row for row in rows if not row["Inactive"]]
    return [row["Name"] for row in rows if row["Sex"] == "F" and (row["Birth year"] or 0) >= 2008]


@pytest.mark.parametrize(
    ("language_code", "is_opened_from_disk"),
    slow.after_the_first([("en", True), ("tr", False)], mark=slow.second_language),
)
def test_a_player_finds_their_page_an_event_a_list_and_the_rules(
    page, demo, language_code, is_opened_from_disk
):
    say = Language(language_code)
    shutil.copytree(demo, "club")
    assert run_cli("init", "club", "--name", "Moda Satranç", "--lang", language_code).exit_code == 0
    assert run_cli("publish", "club").exit_code == 0
    site_folder = shutil.copytree("club/public/site", Path("host/chess/elo listesi").absolute())
    with serve_folder("host") as host:
        if is_opened_from_disk:
            page.goto((site_folder / "index.html").as_uri())
        else:
            page.goto(f"{host}/chess/elo listesi/")
        page.get_by_text(say("site.gains")).wait_for()
        check_layout(page, f"{language_code}-site-news")

        page.get_by_label(say("site.search")).press_sequentially("DEFNE yalin")
        page.locator("#found").get_by_role("link", name="Yalın, Defne").click()
        page.wait_for_selector(".statement")
        page.reload()
        page.wait_for_selector(".statement")
        assert page.locator("h1").inner_text() == "Yalın, Defne"
        check_layout(page, f"{language_code}-site-player")

        page.locator("h4 a").first.click()
        page.get_by_text(say("site.event_key")).wait_for()
        assert page.get_by_role("link", name="Yalın, Defne").count() == 1
        check_layout(page, f"{language_code}-site-event")

        page.get_by_role("link", name=say("site.lists"), exact=True).click()
        page.wait_for_selector("select[name=sex]")
        assert page.locator("tbody tr").count() == 100
        page.select_option("select[name=sex]", "F")
        page.wait_for_selector("option[value=F][selected]", state="attached")
        page.select_option("select[name=age]", "U18")
        girls = girls_under_18(demo)
        has_row_count = "(count) => document.querySelectorAll('tbody tr').length === count"
        page.wait_for_function(has_row_count, arg=len(girls))
        assert sorted(page.locator("tbody a").all_inner_texts()) == sorted(girls)
        check_layout(page, f"{language_code}-site-list")

        page.get_by_role("link", name=say("site.rules"), exact=True).click()
        page.get_by_text(say("rule.floor_drop", rating=1400)).wait_for()
        check_layout(page, f"{language_code}-site-rules")


@slow.browser_details
def test_markup_is_shown_as_text_and_an_event_and_the_floor_are_explained(page):
    name = "<img src=x onerror=alert(1)> </script>"
    opening_list = f"""id,name,rating,k,club
        1,{name},1450,20,<i>Kule
        2,Demir Ali,1410,20,
        3,Can Ece,0,,"""
    write_file("list.csv", opening_list)
    options = ["--type", "standard", "--list", "2025-12=list.csv"]
    assert run_cli("init", "club", *options).exit_code == 0
    games = ["1,2,1-0", "3,1,0-1", "3,2,0-1", "1,3,1-0", "2,3,1-0", "3,2,1/2-1/2"]
    rows = [f"<b>Kupa,{game}" for game in games]
    write_file("club/2026-01/a.csv", "\n".join(["event,white_id,black_id,result", *rows]))
    assert run_cli("publish", "club").exit_code == 0

    address = Path("club/public/site/index.html").absolute().as_uri()
    page.goto(f"{address}#/player?id=3")
    page.wait_for_selector(".statement")
    # Five games against 7130 and two draws against 3600 average 1533, and 1.5 of 7 is -230.
    assert "1303" in page.inner_text(".standing")
    assert "1400" in page.inner_text(".standing")

    page.locator("h4 a").click()
    page.get_by_role("heading", name="<b>Kupa").wait_for()
    # The performance is that of one win against 1410, and the change is 20 × (1 - 0.56).
    winners_cells = page.locator("tbody tr").first.locator("td").all_inner_texts()
    assert winners_cells[1:7] == [name, "1450", "3", "3", "2210", "+8.80"]
    assert page.locator("main img, main i, main b").count() == 0
