"""Reading rating lists, in FIDE's formats and as plain tables, and choosing among them."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

import processor
from tests.support.layouts import save_file
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    player_rows,
    problem_codes,
    rate,
)

GAME = parse_table("white_id,black_id,result\n11,22,1-0")
BOTH_PLAYERS = parse_table("id,rating\n11,1900\n22,1800")

# All of FIDE's text lists begin their header with these columns.
FIDE_HEADER_START = f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit OTit           "


def fide_line(player_id, name, last_columns, other_titles="", foa="    "):
    """Returns a player's line in FIDE's text list. `foa` fills the online arena's column."""
    return f"{player_id:<15}{name:61}TUR F   WFM  WFM  {other_titles:15}{foa}{last_columns}"


# FIDE's combined list, as lines of text and as XML.
COMBINED_LIST_LINES = [
    FIDE_HEADER_START + "FOA SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag",
    fide_line(11, "Işık, Şule", "1900  0   20 1850  4   40              1990  wi"),
    fide_line(
        22,
        "Long, Titles",
        "1800  0   0  0     0   0  1500  0   20 0000  w",
        other_titles="IA,FST,IO,NI,SI,FT ",
    ),
    fide_line(33, "", "                                       2015"),
]
COMBINED_LIST_XML = (
    '<?xml version="1.0" encoding="utf-8"?><playerslist>\n'
    "<player><fideid>11</fideid><name>Işık, Şule</name><country>TUR</country><sex>F</sex>\n"
    "<title></title><w_title>WFM</w_title>\n"
    "<rating>1900</rating><games>0</games><k>20</k>"
    "<rapid_rating>1850</rapid_rating><rapid_games>4</rapid_games>\n"
    "<rapid_k>40</rapid_k><blitz_rating/><birthday>1990</birthday><flag>wi</flag></player>\n"
    "<player><fideid>22</fideid><name>Long, Titles</name><country>TUR</country>"
    "<rating>1800</rating><k>0</k>\n"
    "<blitz_rating>1500</blitz_rating><blitz_k>20</blitz_k><birthday></birthday></player>"
    "</playerslist>"
)


def zip_file(path):
    with zipfile.ZipFile("download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(path)
    return Path("download.zip")


@pytest.mark.parametrize("is_zipped", [False, True], ids=["plain", "zipped"])
@pytest.mark.parametrize(
    "content", ["\r\n".join(COMBINED_LIST_LINES) + "\r\n", COMBINED_LIST_XML], ids=["text", "xml"]
)
def test_fides_combined_list_gives_all_three_types(content, is_zipped):
    path = save_file(Path("players_list.txt"), content)
    if is_zipped:
        path = zip_file(path)
    new_list = rate([], path, type=None).tables["list"]
    assert new_list[["type", "id", "rating", "inactive"]].to_numpy().tolist() == [
        ["standard", "11", 1900, True],
        ["standard", "22", 1800, False],
        ["rapid", "11", 1850, False],
        ["blitz", "22", 1500, False],
    ]
    details = new_list.loc[0, ["name", "sex", "title", "birth_year"]]
    assert details.tolist() == ["Işık, Şule", "F", "WFM", 1990]


def test_every_list_of_a_zip_is_read():
    with zipfile.ZipFile("two years.zip", "w") as archive:
        for index, month in enumerate(pd.period_range("2024-01", "2025-12", freq="M")):
            header = f"{FIDE_HEADER_START}FOA {month.strftime('%b%y').upper()} Gms K  B-day Flag"
            line = fide_line(11, "A, B", f"{1900 + index}  0   20 1990  w")
            archive.writestr(f"standard {month}.txt", f"{header}\n{line}\n")
    report = processor.rate([], "two years.zip")
    assert report.period == "2026-01"
    assert player_row(report, "list", "11")["rating"] == 1923


@pytest.mark.parametrize("foa_header", ["FOA ", ""])
def test_a_single_list_has_its_month_in_the_header_and_its_type_in_the_name(foa_header):
    header = f"{FIDE_HEADER_START}{foa_header}MAR26 Gms K  B-day Flag"
    line = fide_line(11, "A, B", "1900  0   20 1990  w", foa=" " * len(foa_header))
    path = save_file(Path("rapid_rating_list.txt"), f"{header}\n{line}\n")
    report = processor.rate([], zip_file(path))
    assert report.period == "2026-04"
    assert player_row(report, "list", "11")["type"] == "rapid"


def test_fides_list_is_refused_if_a_line_is_damaged_or_cut_off():
    text = "\n".join(COMBINED_LIST_LINES)
    mistyped_list = save_file(Path("list.txt"), text.replace("1900", "19O0"))
    assert error_codes([], mistyped_list) == ["bad-list-line"]
    cut_list = save_file(Path("list.txt"), text[:-50])
    assert error_codes([], cut_list) == ["damaged-file"]


def test_lists_of_one_month_merge_by_field():
    full_list = parse_table("""id,name,rating,k,birth_year
        11,One,1900,20,1990
        22,Two,1800,20,1980
        33,Three,1700,20,1970""")
    new_ratings = parse_table("id,rating\n11,2000\n33,")
    new_k = parse_table("id,k\n22,10")
    report = rate(GAME, [full_list, new_ratings, new_k])
    changes = report.tables["changes"][["name", "old_rating", "k"]]
    assert changes.to_numpy().tolist() == [["One", 2000, 20], ["Two", 1800, 10]]
    assert player_rows(report, "list", "33") == []


def test_a_player_absent_from_the_latest_list_is_unrated():
    lists = {"2025-11": BOTH_PLAYERS, "2025-12": parse_table("id,rating\n11,1900")}
    assert player_row(rate(GAME, lists), "games", "11")["status"] == "unrated-opponent"


def test_another_list_stands_in_for_one_that_was_not_supplied():
    lists = {"2025-09": parse_table("id,rating\n11,1700\n22,1800"), "2025-12": BOTH_PLAYERS}
    for start in ("2025-10-05", "2025-08-05"):
        report = rate(GAME.assign(start=start), lists)
        assert player_row(report, "games", "11")["rating"] == 1700
        assert player_row(report, "changes", "11")["new_rating"] == 1913
        assert "list-not-supplied" in problem_codes(report)


def test_an_event_in_the_new_lists_own_month_uses_the_latest_list():
    report = rate(GAME.assign(start="2026-01-01"), {"2025-12": BOTH_PLAYERS})
    assert player_row(report, "games", "11")["rating"] == 1900
    assert "list-not-yet" in problem_codes(report)
    assert "list-not-supplied" not in problem_codes(report)


def test_the_period_follows_the_latest_list_or_else_the_events():
    assert rate(GAME, {"2025-06": BOTH_PLAYERS}, period=None).period == "2025-07"
    dated_game = GAME.assign(start="2025-02-27", end="2025-03-02")
    assert rate(dated_game, BOTH_PLAYERS, period=None).period == "2025-04"
    assert error_codes(GAME, {"2026-01": BOTH_PLAYERS}) == ["list-too-new"]
    assert error_codes(GAME, {"2025-11": BOTH_PLAYERS}) == ["list-gap"]
    assert rate(GAME, {"2025-11": BOTH_PLAYERS}, allow_gap=True).period == "2026-01"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("id,name,rating\n11,One,1900\n11,Two,1800", "list-id-twice"),
        ("id,name,rating\n11,One,19000", "bad-cell"),
        ("id,name,rating\n,,1900", "empty-cell"),
        ("name,rating\nOne,1900", "list-without-ids"),
        ("id,name,k\n11,One,20", "list-without-ratings"),
        ("white,black,result\nA,B,1-0", "not-a-list"),
    ],
)
def test_a_faulty_list_is_refused(content, code):
    assert error_codes(GAME, parse_table(content)) == [code]


def test_an_impossible_birth_year_is_unknown():
    report = rate(GAME, parse_table("id,rating,k,birth_year\n11,1900,20,2091\n22,1800,20,1066"))
    assert report.tables["list"]["birth_year"].isna().all()
    assert "impossible-birth" in problem_codes(report)


def test_the_choice_to_publish_one_federation_carries_to_the_next_month():
    rating_list = parse_table("id,rating,k,federation\n11,1900,20,TUR\n22,1800,20,GER")
    rate(GAME, rating_list, federation="tur").write("january.xlsx")
    next_game = GAME.assign(start="2026-01-10", result="0-1", event="Again", round=2)
    report = rate(next_game, "january.xlsx", period=None)
    assert report.tables["list"]["id"].tolist() == ["11"]
    assert report.tables["changes"]["id"].tolist() == ["11"]
    assert player_row(report, "games", "11")["opponent_rating"] == 1793


def test_old_abbreviations_of_titles_in_fides_text_are_read():
    header, first_player, second_player = COMBINED_LIST_LINES[:3]
    lines = [
        header,
        first_player.replace("WFM  WFM", "g       "),
        second_player.replace("WFM  WFM", "     wg "),
    ]
    report = rate(GAME, save_file(Path("list.txt"), "\n".join(lines)))
    assert report.tables["list"].groupby("id")["title"].first().tolist() == ["GM", "WGM"]


@pytest.mark.parametrize(("id_header", "id_cell"), [("id,", ","), ("", "")])
def test_a_list_without_ids_is_one_question_and_the_ids_it_is_given_last(id_header, id_cell):
    lines = [
        f"{id_header}name,rating,k,birth_year",
        f"{id_cell}Ece Tan,1900,20,1990",
        f"{id_cell}Ali Su,1900,20,1980",
        f"{id_cell}Ali Su,1500,20,1960",
    ]
    rating_list = save_file(Path("list.csv"), "\n".join(lines))
    game = parse_table("white,black,black_rating,result\nEce Tan,Ali Su,1900,1-0")
    assert error_codes(game, rating_list) == ["list-without-ids"]

    decisions = parse_table("decision,event\nnumber players,list.csv")
    january = rate(game, rating_list, decisions=[decisions])
    january_list = january.tables["list"]
    rating_by_id = dict(zip(january_list["id"], january_list["rating"], strict=True))
    assert sorted(rating_by_id.values()) == [1500, 1890, 1910]

    january.write(csv="january")
    february = rate([], "january", period=None)
    assert set(february.tables["list"]["id"]) == set(rating_by_id)
