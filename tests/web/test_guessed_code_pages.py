"""A guessed code page must neither change by itself nor become permanent."""

import json
from pathlib import Path

from processor.jobs.federation.federation import Federation
from tests.support import slow
from tests.support.running import run_cli
from tests.web.site_client import Site
from tests.web.test_slips import edit_player

RUSSIAN_LIST = "id;name;rating\n1;Смирнова, Ольга;1800\n2;Кузнецов, Сергей;1800\n"
RUSSIAN_GAMES = """type;start;white;black;result
standard;2025-12-06;Смирнова, Ольга;Кузнецов, Сергей;1-0
"""


def published_club(list_encoding):
    Path("list.csv").write_bytes(RUSSIAN_LIST.encode(list_encoding))
    assert run_cli("init", "club", "--list", "2025-12=list.csv").exit_code == 0
    Path("club/2026-01").mkdir()
    site = Site("club")
    site.add("2026-01", RUSSIAN_GAMES)
    assert "is published" in site.publish("2026-01")
    return site


def stale_months():
    return json.loads(run_cli("status", "club", "--json").stdout)["changed"]


def federation():
    return Federation.at(Path("club"))


@slow.further_scenario
def test_the_language_switch_leaves_a_published_month_as_it_was_read():
    site = published_club("cp1251")
    site.post("settings", language="tr")
    assert not stale_months()
    assert run_cli("publish", "club", "--replace").exit_code == 0
    public_list = Path("club/public/ratings-2026-01.csv").read_text(encoding="utf-8-sig")
    assert "Смирнова, Ольга" in public_list
    assert "1810" in public_list


def test_a_language_changed_by_hand_makes_such_a_month_stale():
    published_club("cp1251")
    settings = Path("club/federation.toml")
    settings.write_bytes(settings.read_bytes().replace(b'language = "en"', b'language = "tr"'))
    assert stale_months()


@slow.further_scenario
def test_with_nothing_guessed_the_code_page_follows_the_new_language():
    site = published_club("utf-8")
    site.post("settings", language="tr")
    assert federation().reading_options.encoding_language == "tr"


@slow.further_scenario
def test_editing_a_player_keeps_the_bytes_of_a_misread_register():
    site = published_club("utf-8")
    Path("club/players.csv").write_bytes("id;club\n1;Łódź\n".encode("cp1250"))
    edit_player(site, "2", club="Moda")
    site.post("settings", encoding="cp1250")
    assert federation().register["1"].club == "Łódź"
    assert federation().register["2"].club == "Moda"


def test_a_letter_that_a_guessed_register_cannot_hold_is_refused():
    site = published_club("utf-8")
    register = "id;club\n1;Łódź\n".encode("cp1250")
    Path("club/players.csv").write_bytes(register)
    assert "Nothing was saved" in edit_player(site, "2", club="Płock")
    assert Path("club/players.csv").read_bytes() == register


@slow.further_scenario
def test_a_register_from_excel_survives_a_setting_that_is_meant_for_the_arbiters_files():
    site = published_club("utf-8")
    site.post("settings", encoding="cp857")
    Path("club/players.csv").write_bytes("id;club\n1;Karşıyaka\n".encode("cp1254"))
    Path("club/2026-02").mkdir(exist_ok=True)
    site.add("2026-02", RUSSIAN_GAMES.replace("2025-12-06", "2026-01-10").replace("1-0", "0-1"))
    assert "not saved as Unicode, and reads as: Kar■²yaka" in site.get("2026-02/review")

    edit_player(site, "2", club="Moda")
    site.post("settings", encoding="cp1254")
    assert federation().register["1"].club == "Karşıyaka"
    assert federation().register["2"].club == "Moda"
