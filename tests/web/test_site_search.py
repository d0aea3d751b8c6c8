"""The website's search, in a small club and among 50,000 invented players."""

import shutil
import unicodedata
from pathlib import Path

from processor.model.inputs import Players
from processor.model.report.public import PublicList
from processor.writers.site.data import write_data_script
from processor.writers.site.search import search_files
from tests.support import slow
from tests.support.common_names import invent_members
from tests.web.visitor import count_bytes_of_search, shown_rows, site_address, visit

MAX_BYTES = 300_000
FIND_IDS = "async (text) => (await findPlayers(text)).players.map((player) => player.id)"


def index_files(members, former_ids, max_shards):
    """Returns the index of these members, who are all rated 1500."""
    ids, names, clubs = zip(*members, strict=True)
    players = Players(id=list(ids), name=list(names), club=list(clubs))
    rating_list = PublicList(id=list(ids), type="standard", rating=1500)
    return search_files(players, rating_list, former_ids, max_shards)


def site_with_index(demo, members, former_ids):
    """Returns the address of a copy of the demo's site, which searches these members instead."""
    site = shutil.copytree(demo / "public/site", Path("club/public/site"))
    for name, data in index_files(members, former_ids, max_shards=200).items():
        write_data_script(site, name, data)
    return site_address("club")


def plain_words(text):
    letters = unicodedata.normalize("NFD", text.replace("ı", "i")).encode("ascii", "ignore")
    return letters.decode().lower().replace(",", " ").split()


def test_a_small_club_is_searched_by_any_part_of_a_name_or_id(page, demo):
    members = [
        ("7", "Alican, Işık", "Kale"),
        ("P0123456789", "O'Hara, Łucja", ""),
        ("TR-77", "Veli, Ali", "Fil"),
        ("70", "Ωμέγα, Salih", "Kale"),
    ]
    visit(page, site_with_index(demo, members, {"E-5": "70"}))
    ids_by_text = {
        "ali": ["TR-77", "7", "70"],
        "ISIK ALİ": ["7"],
        "o’hara luc": ["P0123456789"],
        "ωμεγα": ["70"],
        "7": ["7", "TR-77", "70"],
        "tr-77": ["TR-77"],
        " E-5 ": ["70"],
        "P0123": [],
        "constructor": [],
        "?": [],
    }
    assert {text: page.evaluate(FIND_IDS, text) for text in ids_by_text} == ids_by_text

    page.fill("#search", "hara")
    page.wait_for_selector("#found tbody")
    assert shown_rows(page, "#found") == [["O'Hara, Łucja", "1500"]]
    page.keyboard.press("Enter")
    page.wait_for_url("**#/player?id=P0123456789")


@slow.browser_details
def test_a_slip_in_a_name_finds_the_nearest_and_says_so(page, demo):
    members = [("1", "Yalın, Defne", ""), ("2", "Yalın, Ahmet", ""), ("1234", "Şahin, Ahmet", "")]
    visit(page, site_with_index(demo, members, {}))
    ids_by_text = {
        "defne yallin": ["1"],
        "dafne": ["1"],
        "defen": ["1"],
        "yaln ahmet": ["2"],
        "sahin ahmed": ["1234"],
        "Defne Nur Yalin": ["1"],
        "1235": [],
        "kaya": [],
    }
    assert {text: page.evaluate(FIND_IDS, text) for text in ids_by_text} == ids_by_text
    page.fill("#search", "dafne")
    page.locator("#found").get_by_text("Nobody has exactly that name").wait_for()


@slow.large_input
def test_a_first_search_among_50000_is_small_and_finds_everyone(page, demo):
    members = invent_members(50_000)
    [some_id, some_name, _] = members[31_234]
    address = site_with_index(demo, members, {"990077": some_id})
    words_by_id = {player_id: [*plain_words(name), player_id] for player_id, name, _ in members}

    def ids_with_words(text, is_match):
        terms = plain_words(text)
        return {
            player_id
            for player_id, words in words_by_id.items()
            if all(any(is_match(word, term) for word in words) for term in terms)
        }

    for text in ("Mehmet Yılmaz", "OZTURK", some_name, some_id):
        assert 0 < count_bytes_of_search(page, address, text) <= MAX_BYTES, text
        assert set(page.evaluate(FIND_IDS, text)) == ids_with_words(text, str.startswith), text
    assert page.evaluate(FIND_IDS, "990077") == [some_id]

    # These names begin thousands of others, yet all who bear them come first.
    for text in ("Öz", "ali kaya"):
        assert count_bytes_of_search(page, address, text) <= MAX_BYTES, text
        bearers = ids_with_words(text, str.__eq__)
        assert len(bearers) > 10
        assert set(page.evaluate(FIND_IDS, text)[: len(bearers)]) == bearers
    page.fill("#search", "öz")
    page.locator("#found").get_by_text("only some of the players").wait_for()
    page.fill("#search", "k")
    page.locator("#found").get_by_text("Many players begin like that").wait_for()


def test_the_index_keeps_to_the_files_that_it_is_allowed():
    members = invent_members(5000)
    files = index_files(members, {}, max_shards=3)
    assert len(files.pop("search/directory")["starts"]) == len(files) <= 3
    assert len({player_id for shard in files.values() for player_id in shard["ids"]}) == 5000
