"""The website's front page, lists and filters, for an invented club."""

from pathlib import Path

from processor.jobs.public import folder
from processor.writers.site.months import max_files_per_month
from tests.support import slow
from tests.support.running import run_cli
from tests.web.conftest import club_status
from tests.web.site_client import Site
from tests.web.visitor import cut_off_texts, publish_club, shown_rows, visit, wait_for_page

LONG_CLUB = "Büyükşehirbelediyesigençlikvesatranç Spor Kulübü"
OPENING_LIST = f"""id,name,title,sex,birth_year,club,flag,rating,k
    1,Usta Cem,IM,M,1960,Kale,i,2380,20
    2,Birinci Ela,WFM,F,1990,Kale,,2150,20
    3,Abdurrahmanoğulları Muhammed,,M,1970,{LONG_CLUB},,1900,20
    4,Denk Naz,,F,2017,Fil,,1600,40
    5,Denk Oya,,F,2016,Kale,,1600,40
    6,Minik Efe,,M,2016,Fil,,1500,40"""
# At 250 points apart the stronger is expected to score 0.81, so this win is worth 20 × 0.81.
GAMES = ["3,2,1-0"]
ABOUT = '''about = """<b>Hello</b>, see www.example.org/a?b=1&c=2.

Write to elo@example.org (or https://example.org/x)
javascript:alert(1)"""'''


def choose(page, name, value):
    page.locator(f"select[name={name}]").focus()
    page.select_option(f"select[name={name}]", value)
    wait_for_page(page)


def ranked_names(page, selector="main"):
    names = page.locator(f"{selector} tbody a").all_inner_texts()
    ranks = page.locator(f"{selector} tbody .place").all_inner_texts()
    return [f"{rank} {name.split()[-1]}" for rank, name in zip(ranks, names, strict=True)]


def chosen_filters(page):
    return page.locator(".filters option:checked").all_text_contents()


@slow.browser_details
def test_the_filters_say_what_applies_and_rank_within_it(page):
    address = publish_club(OPENING_LIST, GAMES)
    visit(page, f"{address}#/list")
    assert chosen_filters(page) == ["All", "All", "All", "Active"]
    assert shown_rows(page)[0] == ["1", "WFM Birinci Ela", "", "Kale", "2134", "-16", "1", "2"]
    assert ranked_names(page) == ["1 Ela", "2 Muhammed", "3 Naz", "3 Oya", "5 Efe"]

    # The children are all U10, and the seniors are 56 and 66.
    ages = page.locator("select[name=age] option").all_inner_texts()
    assert ages == ["All", "U10", "U12", "U14", "U16", "U18", "U20", "50+", "65+"]
    choose(page, "age", "U12")
    assert page.evaluate("document.activeElement.name") == "age"
    assert ranked_names(page) == ["1 Naz", "1 Oya", "3 Efe"]
    choose(page, "club", "Fil")
    assert ranked_names(page) == ["1 Naz", "2 Efe"]

    visit(page, f"{address}#/list?age=50%2B&activity=")
    assert ranked_names(page) == ["1 Cem", "2 Muhammed"]

    visit(page, f"{address}#/list?club=Gone&region=Ege&age=constructor")
    assert chosen_filters(page) == ["constructor", "All", "Gone", "Ege", "Active"]
    assert "No players match" in page.inner_text("main")
    page.get_by_role("link", name="Show everyone").click()
    wait_for_page(page)
    assert chosen_filters(page) == ["All"] * 4
    assert len(ranked_names(page)) == 6

    page.set_viewport_size({"width": 360, "height": 700})
    assert shown_rows(page)[0] == ["1", "IM Usta Cem\n65+ · Kale · Inactive", "2380", ""]
    assert cut_off_texts(page) == []


@slow.browser_details
def test_the_front_page_has_the_leaders_the_news_and_the_federations_text(page):
    visit(page, publish_club(OPENING_LIST, GAMES, ABOUT))
    assert ranked_names(page, ".leaders") == ["1 Ela", "2 Muhammed", "3 Naz", "3 Oya", "5 Efe"]
    assert ranked_names(page, ".top_women") == ["1 Ela", "2 Naz", "2 Oya"]
    assert ranked_names(page, ".top_juniors") == ["1 Naz", "1 Oya", "3 Efe"]
    assert page.locator(".month-figures dd").all_inner_texts() == ["6", "1"]
    gain = ["Abdurrahmanoğulları Muhammed", "Standard", "+16", "1916"]
    assert shown_rows(page, ".news-cards") == [gain]

    assert page.locator(".about p").all_inner_texts() == [
        "<b>Hello</b>, see www.example.org/a?b=1&c=2.",
        "Write to elo@example.org (or https://example.org/x)\njavascript:alert(1)",
    ]
    assert page.locator(".about a").evaluate_all("(links) => links.map((a) => a.href)") == [
        "https://www.example.org/a?b=1&c=2",
        "mailto:elo@example.org",
        "https://example.org/x",
    ]

    page.set_viewport_size({"width": 360, "height": 700})
    assert cut_off_texts(page) == []
    page.locator(".top_women .onward").click()
    wait_for_page(page)
    assert ranked_names(page) == ["1 Ela", "2 Naz", "2 Oya"]
    page.go_back()
    page.get_by_role("link", name="Winter Cup").click()
    page.get_by_role("heading", name="Winter Cup").wait_for()


@slow.browser_details
def test_the_lists_of_a_site_with_25_years_of_months_share_a_file(page, monkeypatch):
    monkeypatch.setattr(folder, "max_files_per_month", lambda _: max_files_per_month(25 * 12))
    visit(page, f"{publish_club(OPENING_LIST, GAMES)}#/list?sex=F")
    assert ranked_names(page) == ["1 Ela", "2 Naz", "2 Oya"]
    month_files = {path.stem for path in Path("club/public/site/data/2026-01").iterdir()}
    assert month_files == {"lists", "news", "games-0", "events-0"}


def test_the_text_is_edited_in_the_app_and_changes_only_the_site():
    publish_club(OPENING_LIST, GAMES)
    workbook = Path("club/public/ratings-2026-01.xlsx")
    time_written = workbook.stat().st_mtime_ns
    app = Site("club")
    app.press(app.get("settings"), "Save", about='One "line".\r\n\r\n</textarea>Two.')
    assert "&lt;/textarea&gt;Two.</textarea>" in app.get("settings")
    assert club_status()["changed"] == []
    app.get("public/site/index.html")
    about = Path("club/public/site/data/about.js").read_text(encoding="utf-8")
    assert r'"text":"One \"line\".\n\n</textarea>Two."' in about
    assert workbook.stat().st_mtime_ns == time_written


def test_a_hidden_player_leaves_the_front_page_the_search_and_the_plain_list():
    publish_club(OPENING_LIST, GAMES)

    def files_with_her():
        paths = [path for path in Path("club/public/site").rglob("*") if path.is_file()]
        return {path.name for path in paths if b"Denk Naz" in path.read_bytes()}

    assert files_with_her() >= {"news.js", "list-standard.html", "0.js"}
    Path("club/players.csv").write_text("id,hidden\n4,yes\n", encoding="utf-8")
    assert run_cli("publish", "club").exit_code == 0
    assert files_with_her() == set()
