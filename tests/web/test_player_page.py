"""A player's page in Chromium, for a small invented club."""

import shutil
from pathlib import Path

import pytest

from processor.text.language import Language
from tests.support import slow
from tests.support.running import read_csv, run_cli, write_file
from tests.web.careers import (
    check_graph,
    check_peaks,
    earlier_peaks,
    listed_ratings,
    read_pages,
)
from tests.web.conftest import running_app
from tests.web.visitor import site_address

OPENING_LIST = """id,name,type,rating,k,total_games,peak
    1,Işık Çağan,standard,1800,20,50,1950
    2,Demir Ali,standard,1700,20,50,1700
    3,Can Ece,standard,1600,20,50,1600
    4,Gizli Bir,standard,2100,20,50,2100
    5,Saklı İki,standard,2000,20,50,2000
    6,Taban Oya,standard,1405,20,50,1500
    7,Eski Kayıt,standard,1650,20,50,1650
    8,Ayrılan Nur,standard,1750,20,50,1750
    9,Kocamanuzunbirsoyadıgillerdenoğlu Abdurrahman,rapid,1500,20,50,1500"""
HEADER = "event,type,start,round,white_id,black_id,result"
LEAGUE = [f"Lig,standard,2025-12-06,{game}" for game in ("1,1,2,1-0", "2,3,1,1/2-1/2")]
GAMES_BY_MONTH = {
    "2026-01": [
        *LEAGUE,
        *(
            f"Kupa,standard,2025-12-13,{game}"
            for game in ("1,1,4,1-0", "2,5,1,0-1", "3,1,8,+/-", "1,6,3,0-1", "2,6,2,0-1")
        ),
        "Kupa,standard,2025-12-13,1,7,8,1-0",
    ],
    # The league is sent again with one more round, and 6 starts towards a new rating.
    "2026-02": [
        *LEAGUE,
        "Lig,standard,2025-12-06,3,2,1,1-0",
        "Hızlı,rapid,2026-01-10,1,1,9,0-1",
        "Kış,standard,2026-01-17,1,6,8,1-0",
    ],
    "2026-03": [],
    "2026-04": [
        f"Bahar,standard,2026-03-07,{number},6,{opponent},1/2-1/2"
        for number, opponent in enumerate((2, 3, 8, 4), 1)
    ],
}
# Nobody had White here, as far as this file says.
CROSSTABLE = """No,Name,ID,1
    1,Işık Çağan,1,+2
    2,Can Ece,3,-1"""


def publish(folder, *options):
    result = run_cli("publish", folder, *options)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """Returns the published folder, in which 4 and 5 are hidden. Copy it before any change."""
    folder = tmp_path_factory.mktemp("careers") / "club"
    opening_list = write_file(folder.parent / "list.csv", OPENING_LIST)
    options = ["--type", "standard", "--list", f"2025-12={opening_list}"]
    assert run_cli("init", folder, *options).exit_code == 0
    for month, games in GAMES_BY_MONTH.items():
        (folder / month).mkdir()
        if games:
            write_file(folder / month / "games.csv", "\n".join([HEADER, *games]))
    write_file(folder / "2026-04/2026-03-14 Akşam.csv", CROSSTABLE)
    write_file(folder / "players.csv", "id,hidden\n4,yes\n5,yes")
    publish(folder)
    return folder


def copy_of(club):
    return Path(shutil.copytree(club, "club"))


def change_setting(folder, old_line, new_line):
    path = folder / "federation.toml"
    path.write_text(path.read_text(encoding="utf-8").replace(old_line, new_line), encoding="utf-8")


def open_player(page, folder, query):
    page.goto(f"{site_address(folder)}#/player?{query}")
    page.wait_for_selector(".statement")


def table_rows(locator):
    return [row.locator("td").all_inner_texts() for row in locator.locator("tbody tr").all()]


def months_of(points):
    return [text.split()[0] for text in points]


@slow.browser_details
def test_the_graphs_follow_a_lost_a_regained_and_a_borrowed_rating(page, club):
    ratings_by_id = listed_ratings(club)
    pages_by_id = read_pages(page, club, ratings_by_id)
    opening_ratings = {row["id"]: row["rating"] for row in read_csv(club.parent / "list.csv")}
    for player_id, shown in pages_by_id.items():
        opening_point = ("standard", f"December 2025: {opening_ratings[player_id]}")
        check_graph(shown, ratings_by_id[player_id], [opening_point])
        check_peaks(shown, ratings_by_id[player_id])

    assert months_of(pages_by_id["6"]["graph"]["standard"]) == ["December", "April"]
    assert pages_by_id["6"]["lineCount"] == 2
    assert months_of(pages_by_id["1"]["graph"]["rapid"]) == ["February", "March", "April"]
    # The standard rating that the rapid one began from is no rapid peak.
    assert earlier_peaks(pages_by_id["1"]) == {"standard": 1950}


@slow.browser_details
def test_a_merged_player_has_one_graph_and_the_games_of_both(page, club):
    folder = copy_of(club)
    write_file(folder / "players.csv", "id,hidden,duplicate,from\n4,yes,,\n5,yes,,\n3,,7,2026-04")
    publish(folder, "--replace")
    ratings_by_id = listed_ratings(folder)
    assert "2026-01" in ratings_by_id["7"]["standard"]
    pages_by_id = read_pages(page, folder, ["3", "7", "8"])
    assert pages_by_id["7"] == pages_by_id["3"]
    check_graph(pages_by_id["3"], ratings_by_id["3"], [("standard", "December 2025: 1600")])
    assert pages_by_id["3"]["records"]["Standard"]["colours"][-1][:5] == ["Total", *"5221"]
    assert "Can Ece" in [opponent["name"] for opponent in pages_by_id["8"]["opponents"]]

    open_player(page, folder, "id=7&month=2026-01")
    opponents = page.locator("details[open] td.named").all_inner_texts()
    assert sorted(opponents) == ["Ayrılan Nur", "Işık Çağan", "Taban Oya"]


@slow.browser_details
def test_a_member_has_a_graph_for_their_lists_and_is_not_called_unrated_on_leaving(page, club):
    folder = copy_of(club)
    rows = "1,,yes,\n8,,yes,\n8,,no,2026-03\n2,,yes,2026-03\n4,yes,,\n5,yes,,"
    write_file(folder / "players.csv", f"id,hidden,member,from\n{rows}")
    change_setting(folder, 'public_players = "all"', 'public_players = "members"')
    publish(folder, "--replace")

    ratings = listed_ratings(folder)["8"]["standard"]
    assert list(ratings) == ["2026-01", "2026-02"]
    pages_by_id = read_pages(page, folder, ["2", "8"])
    assert months_of(pages_by_id["2"]["graph"]["standard"]) == ["March", "April"]
    shown = pages_by_id["8"]
    assert months_of(shown["graph"]["standard"]) == ["December", "January", "February"]
    assert shown["past"]["Standard"][0] == f"Last listed at {ratings['2026-02']}, in February 2026."
    open_player(page, folder, "id=8")
    assert page.inner_text(".standing b") == "Not listed"


@slow.browser_details
def test_the_record_counts_each_game_once_and_names_no_hidden_opponent(page, club):
    open_player(page, club, "id=1")
    assert table_rows(page.locator(".record .tally")) == [
        ["White", "2", "2", "0", "0", "100%"],
        ["Black", "3", "1", "1", "1", "50%"],
        ["Not known", "1", "1", "0", "0", "100%"],
        ["Total", "6", "4", "1", "1", "75%"],
    ]
    best_wins = table_rows(page.locator(".best-wins"))
    assert [name for name, _, _ in best_wins] == ["Demir Ali", "Can Ece"]
    assert best_wins[0] == ["Demir Ali", "1700", "Jan 2026"]
    assert "not named here: 2." in page.inner_text(".record")
    page.get_by_role("button", name="Rapid").click()
    assert table_rows(page.locator(".record .tally"))[0] == ["White", "1", "0", "0", "1", "0%"]

    page.get_by_role("button", name="Show the opponents").click()
    page.wait_for_selector(".opponent-choices")
    names = page.locator(".opponent-choices span").all_inner_texts()
    assert sorted(name.split()[-1] for name in names) == ["Abdurrahman", "Ali", "Ece"]


@slow.browser_details
def test_an_opponent_is_typed_and_back_returns_to_them(page, club):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_player(page, club, "id=2")
    assert not any("opponents/" in url for url in requests)

    search_box = page.get_by_label("Type an opponent's name")
    search_box.fill("nobody")
    page.get_by_text("No opponent of that name").wait_for()
    search_box.fill("cagan ISIK")
    search_box.press("Enter")
    assert table_rows(page.locator(".opponents")) == [["Standard", "2", "1", "0", "1", "50%"]]
    assert page.locator(".meetings b").all_inner_texts() == ["Won", "Lost"]

    page.locator(".meetings").get_by_role("link", name="Lig").last.click()
    page.get_by_role("heading", name="Lig", level=1).wait_for()
    page.go_back()
    assert page.inner_text(".opponents h3") == "Işık Çağan"


@slow.browser_details
def test_links_lead_to_a_months_games_and_to_the_calculator(page, club):
    page.set_viewport_size({"width": 360, "height": 500})
    is_at_top = "() => Math.abs(document.querySelector('[open]').getBoundingClientRect().top) < 30"
    open_player(page, club, "id=1&month=2026-02")
    page.wait_for_function(is_at_top)
    assert page.locator("[open] > summary > span").all_inner_texts() == [
        "Rating list, February 2026"
    ]

    page.locator(".best-wins").get_by_role("link", name="Jan 2026").click()
    page.locator("[open]").get_by_text("Kupa").wait_for()
    page.wait_for_function(is_at_top)
    assert page.url.endswith("#/player?id=1&month=2026-01")

    links = page.get_by_role("link", name="Work out the next rating").all()
    assert [link.get_attribute("href") for link in links] == [
        "#/calculator?id=1&type=standard",
        "#/calculator?id=1&type=rapid",
    ]
    open_player(page, club, "id=1&month=2026-03")
    page.get_by_text("No games on the list of March 2026.").wait_for()


@slow.browser_details
def test_a_tap_on_the_graph_tells_that_lists_ratings(page, club):
    open_player(page, club, "id=1")
    page.locator(".graph .standard circle").nth(1).click()
    rating = listed_ratings(club)["1"]["standard"]["2026-01"]
    texts = page.locator(".legend > *").all_inner_texts()
    assert texts == ["January 2026", f"Standard {rating}", "This list's games"]


@slow.browser_details
@pytest.mark.parametrize(
    ("file", "opener", "content"),
    [
        ("2026-01/games-0.js", "summary >> text=January", "[open] >> text=Kupa"),
        ("opponents/0.js", "text=Show the opponents", ".opponent-choices"),
    ],
)
def test_games_that_fail_to_load_say_so_and_can_be_tried_again(page, club, file, opener, content):
    folder = copy_of(club)
    path = folder / "public/site/data" / file
    moved_path = path.rename("moved.js")
    open_player(page, folder, "id=1")
    page.click(opener)
    page.get_by_text("These games could not be loaded.").wait_for()
    moved_path.rename(path)
    page.get_by_role("button", name="Try again").click()
    page.wait_for_selector(content)
    assert page.get_by_text("could not be loaded").count() == 0


@slow.browser_details
def test_a_stand_in_is_not_shown_even_for_a_player_without_a_name(page):
    write_file("list.csv", "national_id,name,rating\n10000000146,Can Ece,1600\n10000000278,,1700")
    options = ["--type", "standard", "--list", "2025-12=list.csv"]
    assert run_cli("init", "club", *options).exit_code == 0
    write_file(
        "club/2026-01/a.csv", "event,white_id,black_id,result\nA,10000000146,10000000278,1-0"
    )
    publish("club")
    stand_ins = [row["id"] for row in read_csv("club/public/ratings-2026-01.csv")]
    assert len(stand_ins) == 2
    for stand_in in stand_ins:
        page.goto("about:blank")
        open_player(page, Path("club"), f"id={stand_in}")
        page.get_by_role("button", name="Show the opponents").click()
        page.click(".opponent-choices button")
        assert not any(text in page.inner_text("main") for text in stand_ins)


@slow.browser_details
@pytest.mark.parametrize("language_code", ["en", "tr"])
def test_nothing_is_cut_off_on_a_phone(page, club, language_code):
    folder = copy_of(club)
    change_setting(folder, 'language = "en"', f'language = "{language_code}"')
    publish(folder)
    page.set_viewport_size({"width": 360, "height": 700})
    find_cut_off = """() => [...document.querySelectorAll("main *")]
      .filter((element) => element.getBoundingClientRect().right > innerWidth
        || (element.matches(".scroll") && element.scrollWidth > element.clientWidth))
      .map((element) => element.textContent)"""
    for player_id in ("1", "6", "9"):
        page.goto("about:blank")
        open_player(page, folder, f"id={player_id}")
        page.get_by_role("button", name=Language(language_code)("site.show_opponents")).click()
        page.wait_for_selector(".opponent-choices")
        assert page.evaluate(find_cut_off) == []
        page.locator(".opponent-choices button").last.click()
        assert page.evaluate(find_cut_off) == []


@slow.browser_details
def test_the_app_shows_the_same_page_with_nobody_hidden(page, club):
    with running_app(copy_of(club)) as address:
        page.goto(address)
        page.goto(f"{page.url.rpartition('/')[0]}/player?id=1")
        page.wait_for_selector(".statement")
        points = page.locator(".graph .standard title").all_text_contents()
        assert points[0] == "December 2025: 1800"
        ratings = listed_ratings(club)["1"]["standard"].values()
        assert [int(point[-4:]) for point in points[1:]] == list(ratings)
        assert table_rows(page.locator(".record .tally"))[0] == [
            "White",
            "2",
            "2",
            "0",
            "0",
            "100%",
        ]
        assert table_rows(page.locator(".best-wins"))[0] == ["Gizli Bir", "2100", "Jan 2026"]
        assert page.get_by_text("Work out the next rating").count() == 0

        page.get_by_label("Type an opponent's name").fill("sakli")
        page.click(".opponent-choices button")
        page.locator(".meetings").get_by_role("link", name="Jan 2026").click()
        page.locator("[open]").get_by_text("Kupa").wait_for()
