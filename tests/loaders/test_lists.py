import zipfile
from pathlib import Path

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

START = f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit OTit           "
GAME = parse_table("white_id,black_id,result\n11,22,1-0")


def line(player_id, name, rest, other_titles="", foa="    "):
    return f"{player_id:<15}{name:61}TUR F   WFM  WFM  {other_titles:15}{foa}{rest}"


COMBINED = [
    START + "FOA SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag",
    line(11, "Işık, Şule", "1900  0   20 1850  4   40              1990  wi"),
    line(
        22, "Long, Titles", "1800  0   0  0     0   0  1500  0   20 0000  w", "IA,FST,IO,NI,SI,FT "
    ),
    line(33, "", "                                       2015"),
]
XML = """<?xml version="1.0" encoding="utf-8"?><playerslist>
<player><fideid>11</fideid><name>Işık, Şule</name><country>TUR</country><sex>F</sex>
<title></title><w_title>WFM</w_title>
<rating>1900</rating><games>0</games><k>20</k><rapid_rating>1850</rapid_rating><rapid_games>4</rapid_games>
<rapid_k>40</rapid_k><blitz_rating/><birthday>1990</birthday><flag>wi</flag></player>
<player><fideid>22</fideid><name>Long, Titles</name><country>TUR</country><rating>1800</rating><k>0</k>
<blitz_rating>1500</blitz_rating><blitz_k>20</blitz_k><birthday></birthday></player></playerslist>"""


def zipped(path):
    with zipfile.ZipFile("download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(path)
    return Path("download.zip")


@pytest.mark.parametrize("pack", [Path, zipped])
@pytest.mark.parametrize("content", ["\r\n".join(COMBINED) + "\r\n", XML], ids=["text", "xml"])
def test_fides_combined_list(content, pack):
    listed = rate([], pack(save_file(Path("players_list.txt"), content)), type=None).tables["list"]
    assert listed[["type", "id", "rating", "inactive"]].to_numpy().tolist() == [
        ["standard", "11", 1900, True],
        ["standard", "22", 1800, False],
        ["rapid", "11", 1850, False],
        ["blitz", "22", 1500, False],
    ]
    assert listed.loc[0, ["name", "sex", "title", "birth_year"]].tolist() == [
        "Işık, Şule",
        "F",
        "WFM",
        1990,
    ]


@pytest.mark.parametrize("foa", ["FOA ", ""])
def test_a_single_list_has_its_month_in_the_header_and_its_type_in_the_name(foa):
    content = f"{START}{foa}MAR26 Gms K  B-day Flag\n{line(11, 'A, B', '1900  0   20 1990  w', foa=' ' * len(foa))}\n"
    report = processor.rate([], zipped(save_file(Path("rapid_rating_list.txt"), content)))
    assert (report.period, player_row(report, "list", "11")["type"]) == ("2026-04", "rapid")


def test_a_damaged_line_of_fides_list():
    assert error_codes(
        [], save_file(Path("list.txt"), "\n".join(COMBINED).replace("1900", "19O0"))
    ) == ["bad-list-line"]
    assert error_codes([], save_file(Path("list.txt"), "\n".join(COMBINED)[:-50])) == [
        "damaged-file"
    ]


def test_lists_of_one_month_merge_by_field():
    first = parse_table(
        "id,name,rating,k,birth_year\n11,One,1900,20,1990\n22,Two,1800,20,1980\n33,Three,1700,20,1970"
    )
    report = rate(GAME, [first, parse_table("id,rating\n11,2000\n33,"), parse_table("id,k\n22,10")])
    assert [
        (c["name"], c["old_rating"], c["k"]) for c in report.tables["changes"].to_dict("records")
    ] == [
        ("One", 2000, 20),
        ("Two", 1800, 10),
    ]
    assert player_rows(report, "list", "33") == []


def test_a_player_absent_from_the_latest_list_is_unrated():
    report = rate(
        GAME,
        {
            "2025-11": parse_table("id,rating\n11,1900\n22,1800"),
            "2025-12": parse_table("id,rating\n11,1900"),
        },
    )
    assert player_row(report, "games", "11")["status"] == "unrated-opponent"


def test_a_list_that_was_not_supplied():
    lists = {
        "2025-09": parse_table("id,rating\n11,1700\n22,1800"),
        "2025-12": parse_table("id,rating\n11,1900\n22,1800"),
    }
    for start in ("2025-10-05", "2025-08-05"):
        report = rate(GAME.assign(start=start), lists)
        assert (
            player_row(report, "games", "11")["rating"],
            player_row(report, "changes", "11")["new_rating"],
        ) == (1700, 1913)
        assert "list-not-supplied" in problem_codes(report)


def test_an_event_in_the_new_lists_own_month():
    report = rate(
        GAME.assign(start="2026-01-01"), {"2025-12": parse_table("id,rating\n11,1900\n22,1800")}
    )
    assert player_row(report, "games", "11")["rating"] == 1900
    assert (
        "list-not-yet" in problem_codes(report),
        "list-not-supplied" in problem_codes(report),
    ) == (
        True,
        False,
    )


def test_the_period():
    listed = parse_table("id,rating\n11,1900\n22,1800")
    assert rate(GAME, {"2025-06": listed}, period=None).period == "2025-07"
    assert (
        rate(GAME.assign(start="2025-02-27", end="2025-03-02"), listed, period=None).period
        == "2025-04"
    )
    assert error_codes(GAME, {"2026-01": listed}) == ["list-too-new"]
    assert error_codes(GAME, {"2025-11": listed}) == ["list-gap"]
    assert rate(GAME, {"2025-11": listed}, allow_gap=True).period == "2026-01"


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
def test_faulty_lists(content, code):
    assert error_codes(GAME, parse_table(content)) == [code]


def test_an_impossible_birth_year_is_unknown():
    report = rate(GAME, parse_table("id,rating,k,birth_year\n11,1900,20,2091\n22,1800,20,1066"))
    assert report.tables["list"]["birth_year"].isna().all()
    assert "impossible-birth" in problem_codes(report)


def test_one_federation_is_published_and_stays_so():
    listed = parse_table("id,rating,k,federation\n11,1900,20,TUR\n22,1800,20,GER")
    rate(GAME, listed, federation="tur").write("january.xlsx")
    report = rate(
        GAME.assign(start="2026-01-10", result="0-1", event="Again", round=2),
        "january.xlsx",
        period=None,
    )
    assert report.tables["list"]["id"].tolist() == report.tables["changes"]["id"].tolist() == ["11"]
    assert player_row(report, "games", "11")["opponent_rating"] == 1793


def test_old_titles_in_fides_text():
    lines = [
        COMBINED[0],
        COMBINED[1].replace("WFM  WFM", "g       "),
        COMBINED[2].replace("WFM  WFM", "     wg "),
    ]
    report = rate(GAME, save_file(Path("list.txt"), "\n".join(lines)))
    assert report.tables["list"].groupby("id")["title"].first().tolist() == ["GM", "WGM"]


@pytest.mark.parametrize("ids", ["id,", ""])
def test_a_list_without_ids_is_one_question_and_its_numbers_last(ids):
    blank = "," * len(ids[:1])
    lines = [f"{ids}name,rating,k,birth_year"]
    lines += [
        f"{blank}Ece Tan,1900,20,1990",
        f"{blank}Ali Su,1900,20,1980",
        f"{blank}Ali Su,1500,20,1960",
    ]
    listed, game = (
        save_file(Path("list.csv"), "\n".join(lines)),
        parse_table("white,black,black_rating,result\nEce Tan,Ali Su,1900,1-0"),
    )
    assert error_codes(game, listed) == ["list-without-ids"]
    report = rate(game, listed, decisions=[parse_table("decision,event\nnumber players,list.csv")])
    first = dict(zip(report.tables["list"]["id"], report.tables["list"]["rating"], strict=True))
    assert sorted(first.values()) == [1500, 1890, 1910]
    report.write(csv="january")
    assert set(rate([], "january", period=None).tables["list"]["id"]) == set(first)
