"""The published website, in Chromium."""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openpyxl
import pytest

from processor.text.language import Language
from tests.support.running import run_cli, write_file
from tests.web.conftest import shot

TYPES = ("Standard", "Rapid", "Blitz")
# Every player's page, with each month opened, as the text of its parts.
READ_PAGES = """async (ids) => {
  const pages = {};
  const texts = (root, selector) => [...root.querySelectorAll(selector)].map((own) => own.textContent);
  for (const id of ids) {
    const main = document.createElement("main");
    main.append(...(await player(new URLSearchParams({ id }))));
    const months = {};
    for (const box of main.querySelectorAll("details")) {
      box.open = true;
      while (!box.querySelector(".statement")) await new Promise((done) => setTimeout(done));
      for (const part of box.querySelectorAll(".statement")) {
        const changes = [...part.querySelectorAll("h4:has(a) + div table")].flatMap((table) => {
          const at = texts(table, "th").indexOf("Change");
          return [...table.tBodies[0].rows].map((row) => row.cells[at]?.textContent || "");
        });
        months[`${texts(box, "summary")} ${texts(part, "h3")}`] = { changes, says: texts(part, "li").join(" ") };
      }
    }
    const cards = [...main.querySelectorAll(".standing")].map((own) => [texts(own, "h2"), texts(own, "p > *")]);
    pages[id] = { months, standing: Object.fromEntries(cards), graph: texts(main, "circle title") };
  }
  return pages;
}"""


@contextmanager
def served(folder):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def sheet(book, name):
    head, *rows = book[name].values
    return [dict(zip(head, row, strict=True)) for row in rows]


def test_every_demo_player_s_figures_equal_the_reports(page, demo):
    names = {"01": "January 2026", "02": "February 2026", "03": "March 2026"}
    books = {
        name: openpyxl.load_workbook(demo / f"reports/ratings-2026-{own}.xlsx")
        for own, name in names.items()
    }
    latest = {kind: sheet(books["March 2026"], f"{kind} list") for kind in TYPES}
    page.goto((demo / "public/site/index.html").as_uri())
    page.wait_for_selector("h1")
    pages = page.evaluate(
        READ_PAGES, sorted({str(row["ID"]) for rows in latest.values() for row in rows})
    )
    assert len(pages) > 200
    for kind, rows in latest.items():
        for row in rows:
            shown = [str(row["Rating"]), *([f"rank {row['Rank']}"] if row["Rank"] else [])]
            assert pages[str(row["ID"])]["standing"][kind] == shown
    for month, book in books.items():
        games = {}
        for row in [row for row in sheet(book, "Games") if str(row["ID"]) in pages]:
            games.setdefault((str(row["ID"]), row["Type"]), []).append(row["Change"] or 0)
        for (player, kind), changes in games.items():
            shown = pages[player]["months"][f"Rating list, {month} {kind}"]["changes"]
            assert sorted(float(own or 0) for own in shown) == sorted(changes)
        for row in [
            row for row in sheet(book, "Changes") if str(row["ID"]) in pages and row["New rating"]
        ]:
            own = pages[str(row["ID"])]
            assert (
                str(row["New rating"])
                in own["months"][f"Rating list, {month} {row['Type']}"]["says"]
            )
            assert f"{month}: {row['New rating']}" in own["graph"]


@pytest.mark.parametrize(("code", "is_on_disk"), [("en", True), ("tr", False)])
def test_a_player_finds_their_way(page, demo, code, is_on_disk):
    say = Language(code)
    shutil.copytree(demo, "club")
    assert run_cli("init", "club", "--name", "Moda Satranç", "--lang", code).exit_code == 0
    assert run_cli("publish", "club").exit_code == 0
    site = shutil.copytree("club/public/site", Path("host/chess/elo listesi").absolute())
    with served("host") as host:
        page.goto((site / "index.html").as_uri() if is_on_disk else f"{host}/chess/elo listesi/")
        page.get_by_text(say("site.gains")).wait_for()
        shot(page, f"{code}-site-news")
        page.get_by_label(say("site.search")).press_sequentially("DEFNE yalin")
        page.locator("#found").get_by_role("link", name="Yalın, Defne").click()
        page.wait_for_selector(".statement")
        page.reload()
        page.wait_for_selector(".statement")
        assert page.locator("h1").inner_text() == "Yalın, Defne"
        shot(page, f"{code}-site-player")
        page.locator("h4 a").first.click()
        page.get_by_text(say("site.event_key")).wait_for()
        assert page.get_by_role("link", name="Yalın, Defne").count() == 1
        shot(page, f"{code}-site-event")
        page.get_by_role("link", name=say("site.lists"), exact=True).click()
        page.wait_for_selector("select[name=sex]")
        assert page.locator("tbody tr").count() == 100
        page.select_option("select[name=sex]", "F")
        page.wait_for_selector("option[value=F][selected]", state="attached")
        page.select_option("select[name=age]", "U18")
        listed = sheet(
            openpyxl.load_workbook(demo / "reports/ratings-2026-03.xlsx"), "Standard list"
        )
        women = [
            row["Name"] for row in listed if row["Sex"] == "F" and (row["Birth year"] or 0) >= 2008
        ]
        page.wait_for_function(
            "(count) => document.querySelectorAll('tbody tr').length === count", arg=len(women)
        )
        assert sorted(page.locator("tbody a").all_inner_texts()) == sorted(women)
        shot(page, f"{code}-site-list")
        page.get_by_role("link", name=say("site.rules"), exact=True).click()
        page.get_by_text(say("rule.floor_drop", rating=1400)).wait_for()
        shot(page, f"{code}-site-rules")


def test_text_stays_text_and_an_event_and_the_floor_are_explained(page):
    name = "<img src=x onerror=alert(1)> </script>"
    listed = write_file(
        "list.csv",
        f"id,name,rating,k,club\n1,{name},1450,20,<i>Kule\n2,Demir Ali,1410,20,\n3,Can Ece,0,,",
    )
    assert (
        run_cli("init", "club", "--type", "standard", "--list", f"2025-12={listed}").exit_code == 0
    )
    games = ["1,2,1-0", "3,1,0-1", "3,2,0-1", "1,3,1-0", "2,3,1-0", "3,2,1/2-1/2"]
    write_file(
        "club/2026-01/a.csv",
        "\n".join(["event,white_id,black_id,result", *(f"<b>Kupa,{own}" for own in games)]),
    )
    assert run_cli("publish", "club").exit_code == 0
    address = Path("club/public/site/index.html").absolute().as_uri()
    page.goto(f"{address}#/player?id=3")
    page.wait_for_selector(".statement")
    # Five games against 7130 and two draws against 3600 average 1533, and 1.5 of 7 is -230.
    assert ("1303" in page.inner_text(".standing"), "1400" in page.inner_text(".standing")) == (
        True,
        True,
    )
    page.locator("h4 a").click()
    page.get_by_role("heading", name="<b>Kupa").wait_for()
    # The performance is that of one win against 1410; the change is 20 × (1 - 0.56).
    assert page.locator("tbody tr").first.locator("td").all_inner_texts()[1:7] == [
        *(name, "1450", "3", "3", "2210", "+8.80")
    ]
    assert page.locator("main img, main i, main b").count() == 0
