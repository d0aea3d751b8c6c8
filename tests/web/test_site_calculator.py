"""The calculator on the published site of an invented club, tested in Chromium."""

import json
from pathlib import Path

import pytest

from processor.text.language import Language
from tests.support import slow
from tests.support.publishing import change_setting, publish
from tests.support.running import run_cli, write_file
from tests.web.conftest import check_layout, public_list

OPENING_LIST = """id,name,rating,k,birth_year,total_games
    1,Ada Su,1800,20,1990,50
    2,Can Er,1900,20,1985,50
    3,Efe <b>Tan,1500,40,2013,45
    4,Nil Ay,1410,40,1999,27
    5,Oya Ak,0,,2015,
    6,Ali Uz,0,,2014,
    7,Ege Us,2380,10,1970,300"""
# Oya gets three games towards a rating, and Ali's first event is a zero.
DECEMBER_GAMES = """event,start,white_id,black_id,result
    Kupa,2025-12-05,5,3,1/2-1/2
    Kupa,2025-12-05,5,1,0-1
    Kupa,2025-12-05,5,2,0-1
    Kupa,2025-12-05,6,2,0-1
    Kupa,2025-12-05,6,1,0-1"""
RESULT_CODES = {"1-0": (2, 0), "1/2-1/2": (1, 1), "0-1": (0, 2)}
JANUARY_GAMES = [
    ("1", "2", "1-0"),
    ("1", "7", "1/2-1/2"),
    ("3", "4", "0-1"),
    ("4", "2", "1/2-1/2"),
    ("4", "7", "0-1"),
    ("5", "4", "1-0"),
    ("5", "3", "1-0"),
    ("6", "1", "0-1"),
    ("6", "5", "0-1"),
]
RULES_FROM_FEBRUARY = """format = 2
    name = "Kulüp"
    [[k]]
    from = 2026-02-01
    period_limit = 50
    [[first_rating]]
    from = 2026-02-01
    method = "linear"
    """


@pytest.fixture(autouse=True)
def _set_up_the_club():
    write_file("list.csv", OPENING_LIST)
    options = ["--type", "standard", "--list", "2025-12=list.csv"]
    assert run_cli("init", "club", *options).exit_code == 0
    write_file("club/2026-01/games.csv", DECEMBER_GAMES)


def publish_february():
    rows = [f"Lig,2026-01-10,{','.join(game)}" for game in JANUARY_GAMES]
    write_file("club/2026-02/games.csv", "\n".join(["event,start,white_id,black_id,result", *rows]))
    publish()


def calculator_address(query=""):
    return f"{Path('club/public/site/index.html').absolute().as_uri()}#/calculator{query}"


def open_afresh(page, address):
    page.goto("about:blank")
    page.goto(address)
    page.wait_for_selector("main h1")


def calculator_records():
    text = Path("club/public/site/data/calculator/0.js").read_text(encoding="utf-8-sig")
    return json.loads(text[text.index("{") : text.rindex(")")])


class Visitor:
    """Works the calculator in one language."""

    def __init__(self, page, language_code="en"):
        self.page = page
        self.language = Language(language_code)

    def say(self, key, **details):
        return self.language(f"site_calculator.{key}", **details)

    def click(self, key):
        self.page.get_by_role("button", name=self.say(key)).last.click()

    def pick(self, key, text, name):
        self.page.get_by_label(self.say(key)).last.fill(text)
        self.page.get_by_role("button", name=name).click()
        self.page.get_by_role("link", name=name).wait_for()

    def type_game(self, rating, result):
        self.page.get_by_label(self.say("opponent")).last.fill(str(rating))
        self.click(result)

    @property
    def headline(self):
        return self.page.locator(".headline > *").all_inner_texts()

    @property
    def text(self):
        return self.page.inner_text("main")


@slow.browser_details
@pytest.mark.parametrize(
    ("language_code", "decimal_sign"),
    [("en", "."), ("tr", ",")],
)
def test_a_player_enters_games_and_shares_the_link(page, language_code, decimal_sign):
    change_setting("language", language_code)
    publish()
    visitor = Visitor(page, language_code)
    open_afresh(page, calculator_address())
    visitor.pick("your_name", "ada", "Ada Su")
    visitor.pick("opponent", "efe", "Efe <b>Tan")
    # A gap of 300 expects 0.85, and K is 20.
    worths = [text.replace(".", decimal_sign) for text in ("+3.00", "−7.00", "−17.00")]
    assert page.locator(".results b").all_inner_texts() == worths
    visitor.click("draw")
    visitor.click("add_game")
    visitor.type_game(1900, "win")  # A gap of 100 expects 0.36, so this is +12.80.
    visitor.click("add_game")
    visitor.type_game(0, "loss")
    assert visitor.headline == [visitor.say("new_rating"), "1806 (+6)"]
    assert visitor.say("game_unrated-opponent") in visitor.text
    assert f"+5{decimal_sign}80" in visitor.text
    assert not page.locator(".event").is_visible()
    check_layout(page, f"{language_code}-site-calculator")

    visitor.click("copy")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == page.url
    shared_text = visitor.text.replace(visitor.say("copied"), visitor.say("copy"))
    open_afresh(page, link)
    assert visitor.text == shared_text

    page.get_by_label("K", exact=True).fill("40")
    assert visitor.headline[1] == "1812 (+12)"
    page.get_by_label("K", exact=True).fill("4o")
    assert visitor.headline[0] == visitor.say("fault")
    assert visitor.say("bad_k", most=100) in visitor.text
    page.get_by_label("K", exact=True).fill("")
    page.locator(".game .remove").first.click()
    assert visitor.headline[1] == "1813 (+13)"

    # With no rapid rating she starts from her standard one, with a newcomer's K.
    page.locator(".calculator select").first.select_option(index=1)
    assert visitor.say("source_standard", rating=1800) in visitor.text
    assert visitor.headline[1] == "1826 (+26)"


@slow.browser_details
def test_an_unrated_player_sees_the_way_to_a_first_rating(page):
    publish()
    visitor = Visitor(page)
    open_afresh(page, calculator_address("?id=5&type=standard"))
    assert visitor.headline == ["Games still needed: 2", "Unrated"]
    for earlier_game in ("1500 (½)", "1800 (0)", "1900 (0)"):
        assert earlier_game in visitor.text
    visitor.type_game(1400, "loss")
    visitor.click("add_game")
    visitor.type_game(1400, "loss")
    # 8000 and twice 1800 average 1657, and 1.5 of 7 is -230.
    assert visitor.headline == ["First rating", "1427"]
    check_layout(page, "site-calculator-first-rating")

    open_afresh(page, calculator_address())
    visitor.type_game(1400, "loss")
    assert visitor.say("game_disregarded") in visitor.text
    visitor.click("add_event")
    for number in range(5):
        if number:
            visitor.click("add_game")
        visitor.type_game(1400, "loss")
    # 7000 and twice 1800 average 1514, and 1 of 7 is -309.
    assert "No rating yet, as 1205 is under 1400." in visitor.text
    page.locator(".event select").last.select_option(label=visitor.say("match"))
    open_afresh(page, page.url)
    assert visitor.headline == ["Games still needed: 5", "Unrated"]


@slow.browser_details
def test_a_link_that_is_damaged_or_out_of_date_says_so(page):
    publish()
    visitor = Visitor(page)
    open_afresh(page, calculator_address("?id=1"))
    visitor.pick("opponent", "efe", "Efe <b>Tan")
    visitor.click("win")
    visitor.click("add_game")
    visitor.type_game(1850, "win")
    link = page.url
    query = link.partition("?")[2]
    damaged_queries = [query[:length] for length in range(len("list"), len(query))]
    damaged_queries += [query.replace("w1850", "l1850"), "type=constructor", "k=0", "g=w1500"]
    render = """async (query) => (await renderCalculator(new URLSearchParams(query)))
        .map((element) => element.textContent).join()"""
    for damaged_query in damaged_queries:
        assert visitor.say("damaged") in page.evaluate(render, damaged_query), damaged_query

    write_file("club/players.csv", "id,hidden\n3,yes")
    publish_february()
    open_afresh(page, link)
    assert visitor.say("old_link", month="February 2026") in visitor.text
    assert visitor.say("missing_player") in visitor.text
    assert "3" not in calculator_records()


@slow.browser_details
@pytest.mark.parametrize("has_new_rules", [False, True])
def test_the_forecast_is_what_the_next_list_publishes(page, has_new_rules):
    publish()
    if has_new_rules:
        write_file("club/rules.toml", RULES_FROM_FEBRUARY)
        change_setting("rules", "rules.toml")
        publish()
    games_by_id = {}
    for white, black, result in JANUARY_GAMES:
        white_score, black_score = RESULT_CODES[result]
        games_by_id.setdefault(white, []).append({"id": black, "score": white_score})
        games_by_id.setdefault(black, []).append({"id": white, "score": black_score})
    open_afresh(page, calculator_address())
    render = """async ([id, games]) => {
        const query = calculatorQuery({ id, type: "standard", events: [{ day: 1, games }] });
        const page = (await renderCalculator(query)).pop();
        return [page.querySelector(".headline b").textContent, page.textContent];
    }"""
    forecasts = {entry[0]: page.evaluate(render, list(entry)) for entry in games_by_id.items()}

    publish_february()
    rows = public_list("2026-02")
    assert sorted(row["id"] for row in rows) == ["1", "2", "3", "4", "5", "7"]
    for row in rows:
        figure, text = forecasts[row["id"]]
        assert figure.split()[0] == row["rating"]
        assert f"Your K on the new list is {row['k']}." in text
    assert "Games still needed: 4" in forecasts["6"][1]


@pytest.mark.parametrize(
    ("public_birth", "ages", "figures"),
    [
        ("year", [13, 13], [1500, 40, 30, 0]),
        ("age-group", [13, 14], [1500, 40, 30, 0]),
        # K 40 beside 30 games would tell that he is a junior.
        ("none", [0, 1000], [1500, 40]),
    ],
)
def test_the_data_tells_no_more_of_an_age_than_the_setting_allows(public_birth, ages, figures):
    change_setting("public_birth", public_birth)
    publish()
    assert calculator_records()["3"] == ["Efe <b>Tan", ages, {"standard": figures}, {}]


@slow.browser_details
def test_a_k_that_turns_on_a_private_age_is_said_to_be_assumed(page):
    rules = """format = 2
        [[k]]
        from = 2026-02-01
        steps = [{ k = 50, age_to = 16 }, { k = 24 }]"""
    change_setting("public_birth", "none")
    write_file("club/rules.toml", rules)
    change_setting("rules", "rules.toml")
    publish()
    visitor = Visitor(page)
    open_afresh(page, calculator_address("?id=3&type=rapid"))
    visitor.type_game(1500, "win")
    assert visitor.headline[1] == "1512 (+12)"
    assert visitor.say("k_assumed", k=24, others=50) in visitor.text
    assert visitor.say("new_k_unknown", k=24, others=50) in visitor.text


@slow.browser_details
def test_an_event_is_asked_its_first_day_if_the_rules_change_within_the_month(page):
    write_file("club/rules.toml", "format = 2\n[[gap_cap]]\nfrom = 2026-01-15\ngap = 100")
    change_setting("rules", "rules.toml")
    publish()
    visitor = Visitor(page)
    open_afresh(page, calculator_address("?rating=1600&k=20"))
    visitor.type_game(1900, "win")
    assert visitor.headline[1] == "1617 (+17)"
    page.get_by_label(visitor.say("began")).select_option(label="From 15 January 2026")
    open_afresh(page, page.url)
    assert visitor.headline[1] == "1613 (+13)"


@slow.browser_details
def test_a_game_without_an_opponent_is_not_left_out_in_silence(page):
    publish()
    open_afresh(page, calculator_address("?id=1"))
    visitor = Visitor(page)
    box = page.get_by_label(visitor.say("opponent"))
    box.fill("ada su")
    page.get_by_text(visitor.say("no_match")).wait_for()
    visitor.click("loss")
    assert visitor.say("left_out", count=1) in visitor.headline[0]

    # The only player found is taken. 1800 beats 1900 for 20 x (1 - 0.36).
    box.fill("can er")
    page.wait_for_selector(".match")
    visitor.click("win")
    page.get_by_role("link", name="Can Er").wait_for()
    assert visitor.headline == [visitor.say("new_rating"), "1813 (+13)"]


@slow.browser_details
def test_a_rating_under_the_floor_is_called_a_likely_slip(page):
    publish()
    open_afresh(page, calculator_address("?id=1&rating=180"))
    assert "Ratings start at 1400, so check the number." in Visitor(page).text
    assert "No rating on the list" not in Visitor(page).text
