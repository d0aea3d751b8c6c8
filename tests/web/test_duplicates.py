"""Which pairs are proposed as duplicates, and what the buttons do. All the people are invented."""

import html
import re
import shutil
from pathlib import Path

import pytest

from tests.support.running import REPO_ROOT, run_cli, write_file
from tests.support.sharing import made_once
from tests.web.conftest import club_status, public_list
from tests.web.site_client import Site

OPENING_LIST = """
id,name,birth_year,national_id,rating
1,"Aksoy, Levent",,,1700
2,Levent Aksoy,,,1710
3,"Karaosmanoglu, Abdurrahman",1980,,1720
L000000004,"Karaosmanoglu, Abdur",,,1730
5,"Tekin, Mehmet",,,1740
L000000006,"Tekin, Mehmt",,,1750
7,"Uysal, Zeynep",,,1760
L000000008,"Uysal, Z.",,,1770
9,"Polat, Ayse",,41000000001,1780
10,"Gunes, Ayse",,41000000001,1790
11,"Demir, Ali",1970,,1800
L000000012,"Demir, Ali",2001,,1810
13,"Ozturk, Baris",,,1820
L000000014,"Ozturk, Selin",,,1830
L000000015,Ozturk,,,1840
L000000016,"Yaman, Baris",,,1850
17,"Kaya, Eren",,,1860
L000000018,"Kaya, Ceren",,,1870
19,"Bulut, Eren",,,1880
20,"Duman, Ceren",,,1890
21,"Sahin, Murat",,,1900
L000000022,"Sahin, Murat",,,1910
"""
LIKELY_PAIRS = [
    ("9", "10"),
    ("3", "L000000004"),
    ("1", "2"),
    ("5", "L000000006"),
    ("7", "L000000008"),
]


def write_games(month, start, *pairs):
    lines = [f"Cup,standard,{start},1,{white},{black},1-0" for white, black in pairs]
    header = "event,type,start,round,white_id,black_id,result"
    write_file(f"club/{month}/cup.csv", "\n".join([header, *lines]))


@made_once
def publish_january():
    write_file("list.csv", OPENING_LIST)
    run_cli("init", "club", "--list", "2025-12=list.csv", "--type", "standard")
    write_games("2026-01", "2025-12-06", ("21", "1"), ("L000000022", "5"))
    assert run_cli("publish", "club").exit_code == 0


@pytest.fixture
def site():
    publish_january()
    return Site("club")


def proposed(page):
    return re.findall(r"merge\?keep=(\w+)&drop=(\w+)", html.unescape(page))


def test_the_likely_pairs_come_best_first_and_lead_to_the_merge(site):
    page = site.get("duplicates")
    assert proposed(page) == LIKELY_PAIRS
    assert "Cup <small>2025-12-06" in page

    merged = site.press(site.get("duplicates/merge", keep="5", drop="L000000006"), "Merge them")
    assert ("5", "L000000006") not in proposed(merged)
    assert "L000000006" not in [row["id"] for row in public_list("2026-01")]
    write_games("2026-02", "2026-01-10", ("7", "1"), ("L000000008", "5"))
    assert proposed(site.get("duplicates")) == LIKELY_PAIRS[:3]


def test_two_people_are_remembered_and_no_list_is_stale(site):
    Path("club/kept").mkdir(exist_ok=True)
    shutil.copy(REPO_ROOT / "tests/stored/two-people-1.json", "club/kept/two-people.json")
    site.press(site.get("duplicates"), "Two people")
    page = Site("club").get("duplicates")
    assert proposed(page) == [LIKELY_PAIRS[1], *LIKELY_PAIRS[3:]]
    assert club_status()["changed"] == []

    site.press(page, "Undo")
    assert proposed(site.get("duplicates")) == [*LIKELY_PAIRS[:2], *LIKELY_PAIRS[3:]]

    write_file("club/kept/two-people.json", "[")
    assert "is damaged" in site.get("duplicates")


def test_newcomers_are_merged_before_any_list_is_published():
    run_cli("init", "club", "--type", "standard")
    for event, name in (("Cup", "Tekin Mehmet"), ("Open", "Tekin Mehmt")):
        game = f"{event},2025-12-0{len(event)},{name},{event} Rival,1-0"
        write_file(f"club/2026-01/{event}.csv", f"event,start,white,black,result\n{game}")
    site = Site("club")
    ((kept, duplicate),) = proposed(site.get("duplicates"))
    merged = site.press(site.get("duplicates/merge", keep=kept, drop=duplicate), "Merge them")
    assert "Nobody seems" in merged
    assert site.get("split", id=kept).count('name="event"') == 2
