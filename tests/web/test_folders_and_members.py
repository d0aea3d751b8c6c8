"""A folder is one card, and any member of a folder, zip or mail can be left out alone."""

import html
import re
from pathlib import Path

import pytest

from tests.support import club, layouts, pages, slow
from tests.support.club import PLAYERS
from tests.support.running import read_csv, run_cli
from tests.web.conftest import club_status, public_list, ratings_in
from tests.web.site_client import Site

MONTH = "2026-01"
SWISS = club.swiss_event()
ROUND_ROBIN = club.round_robin_event()
VEGA_SITE = pages.vega_site(SWISS, PLAYERS)
ROUND_ROBIN_TRF = layouts.trf(ROUND_ROBIN, PLAYERS[:4])
HEADER = "event,start,round,white_id,black_id,result\n"
CUP = HEADER + "Cup,2025-12-06,1,9901,9902,1-0\n"


@pytest.fixture
def site():
    club.rating_list().to_csv("list.csv", index=False)
    assert (
        run_cli("init", "club", "--list", "2025-12=list.csv", "--type", "standard").exit_code == 0
    )
    Path("club", MONTH).mkdir()
    return Site("club")


def files_of(month=MONTH):
    folder = Path("club", month)
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def card_count(page):
    return page.count('class="card file')


def published_ratings(site):
    site.publish(MONTH)
    return ratings_in(public_list(MONTH))


def files_in_answers(month=MONTH):
    return [(row["event"], row["event_file"]) for row in read_csv(f"club/{month}/answers.csv")]


def test_a_folder_keeps_its_names_and_is_one_card(site):
    folder = "wwwA.B.LaleKupası2025"
    page = site.add_folder(MONTH, folder, VEGA_SITE | {".DS_Store": "x", ".git/HEAD": "x"})
    assert files_of() == {f"{folder}/{name}" for name in VEGA_SITE}
    assert card_count(page) == 1
    assert published_ratings(site) == club.reference_ratings(SWISS)


def test_equal_files_in_a_folder_are_all_kept_and_the_folder_again_adds_nothing(site):
    contents = {"a.csv": CUP, "flags/a.css": "", "flags/b.css": ""}
    site.add_folder(MONTH, "cup", contents)
    assert "Here already: cup" in site.add_folder(MONTH, "cup", contents)
    assert "Here already: cup" in site.add_folder(MONTH, "renamed", contents)
    assert files_of() == {"cup/a.csv", "cup/flags/a.css", "cup/flags/b.css"}


def test_a_newer_copy_is_kept_apart_until_the_officer_lets_it_replace_the_older(site):
    site.add_folder(MONTH, "v1.0", {"a.csv": CUP, "old.css": ""})
    site.post(f"{MONTH}/answer", kind="type", event="Cup", value="rapid")
    page = site.add_folder(MONTH, "v1.0", {"a.csv": CUP.replace("1-0", "0-1")})
    assert "kept beside it as “v1.0 (2)”" in page
    assert files_of() == {"v1.0/a.csv", "v1.0/old.css", "v1.0 (2)/a.csv", "answers.csv"}

    page = site.press(page, "replace the older one")
    assert files_of() == {"v1.0/a.csv", "answers.csv"}
    assert "0-1" in Path("club", MONTH, "v1.0/a.csv").read_text()
    assert files_in_answers() == [("Cup", "v1.0/a.csv")]
    assert "Removed and replaced files (1)" in site.get(f"{MONTH}/")


def test_a_second_folder_called_rapid_gives_the_type_too(site):
    site.add_folder(MONTH, "rapid", {"a.csv": CUP})
    page = site.add_folder(MONTH, "rapid", {"b.csv": HEADER + "Open,2025-12-07,1,9903,9904,1-0"})
    assert page.count("<span>Rapid</span>") == 2


def test_the_review_says_that_two_folders_of_one_name_are_both_read(site):
    site.add_folder(MONTH, "sent", {"a.csv": CUP})
    site.add_folder(MONTH, "sent", {"b.trf": ROUND_ROBIN_TRF})
    assert "“sent” and “sent (2)” are both read" in site.get(f"{MONTH}/review")


def test_a_replaced_folder_has_none_of_the_old_files(site):
    site.add_folder(MONTH, "cup", {"a.csv": CUP, "old.css": ""})
    site.replace_folder(MONTH, "cup", {"b.csv": CUP})
    assert files_of() == {"cup/b.csv"}


def test_a_folder_is_removed_put_back_and_moved_whole_with_its_answers(site):
    contents = {"a.csv": CUP, "sub/b.css": ""}
    site.add_folder(MONTH, "Cup", contents)
    site.add_folder(MONTH, "Cup #2", {"a.csv": HEADER + "Open,2025-12-07,1,9903,9904,1-0"})
    for event in ("Cup", "Open"):
        site.post(f"{MONTH}/answer", kind="type", event=event, value="rapid")
    all_files = files_of()
    for put_back in (
        lambda: site.press(site.get(f"{MONTH}/"), "Get it back"),
        lambda: site.add_folder(MONTH, "Cup", contents),
    ):
        site.post(f"{MONTH}/remove", name="Cup")
        assert files_in_answers() == [("Open", "Cup #2/a.csv")]
        put_back()
        assert files_of() == all_files
        assert ("Cup", "Cup/a.csv") in files_in_answers()

    Path("club/2026-02/Cup").mkdir(parents=True)
    site.press(site.get(f"{MONTH}/"), "Move it to February")
    assert files_of("2026-02") == {"Cup (2)/a.csv", "Cup (2)/sub/b.css", "answers.csv"}
    assert files_in_answers("2026-02") == [("Cup", "Cup (2)/a.csv")]


def test_a_folder_in_the_wrong_month_is_moved_whole_from_its_question(site):
    site.add_folder(MONTH, "cup", {"a.csv": CUP.replace("2025-12", "2026-01"), "b.css": ""})
    site.press(site.get(f"{MONTH}/questions"), "Move it to February")
    assert files_of("2026-02") == {"cup/a.csv", "cup/b.css"}


@slow.further_scenario
def test_a_folder_dropped_into_a_published_month_is_abandoned_whole(site):
    site.add(MONTH, CUP)
    site.publish(MONTH)
    site.add_folder(MONTH, "www", VEGA_SITE)
    page = site.get("correction")
    assert f"{len(VEGA_SITE)} files in www were added." in page
    site.press(page, "Abandon")
    assert club_status()["changed"] == []
    assert not Path("club", MONTH, "www").exists()
    assert "Removed and replaced files (1)" in site.get(f"{MONTH}/")


def test_every_path_stays_in_the_folder_and_suits_windows(site):
    names = ["a.css", "A.css", "aux/nul.css", "b:c?.css", "d./e.css", "D"]
    site.add_folder(MONTH, "CON", dict.fromkeys([*names, "../../h.css"], "x"))
    inner_files = {"A.css", "a (2).css", "_aux/_nul.css", "b_c_.css", "D", "d (2)/e.css"}
    assert files_of() == {"h.css", *(f"_CON/{name}" for name in inner_files)}


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        ({"Thumbs.db": ""}, "only hidden ones"),
        ({"a.csv": CUP, "deep/" * 40 + "b.csv": CUP}, "limit of 160 characters"),
        ({f"{number}.css": "x" for number in range(5003)}, "5000 files at one time"),
    ],
    ids=["empty", "too deep", "too many"],
)
def test_a_folder_past_a_limit_adds_nothing(site, contents, words):
    assert words in site.add_folder(MONTH, "cup", contents)
    assert files_of() == set()


def add_container(site, kind, contents):
    """Adds the files as one folder, zip or mail, and returns its name."""
    if kind == "folder":
        site.add_folder(MONTH, "sent", contents)
        return "sent"
    content = pages.make_zip(contents) if kind == "zip" else pages.make_email(contents).as_bytes()
    site.add(MONTH, content, f"sent.{kind}")
    return f"sent.{kind}"


@pytest.mark.parametrize("kind", slow.after_the_first(["folder", "zip", "eml"]))
def test_a_faulty_member_is_left_out_and_taken_back_from_its_card(site, kind):
    add_container(site, kind, {"a.csv": CUP.replace("1-0", "won?"), "b.trf": ROUND_ROBIN_TRF})
    page = site.press(site.get(f"{MONTH}/"), "Leave out")
    assert "Has errors" not in site.get(f"{MONTH}/")
    site.press(site.get(f"{MONTH}/"), "Take it back")
    page = site.get(f"{MONTH}/")
    assert "Has errors" in page
    site.press(page, "Leave out")
    assert "Files left out" in site.get(f"{MONTH}/review")
    assert published_ratings(site) == club.reference_ratings(ROUND_ROBIN)
    assert club_status()["changed"] == []


@slow.further_scenario
@pytest.mark.parametrize("kind", ["folder", "zip"])
@pytest.mark.parametrize("wrong_file", ["a.trf", "z.trf"])
def test_a_member_that_is_left_out_gives_nothing_to_the_event_of_another(site, kind, wrong_file):
    wrong_trf = layouts.trf(club.swiss_event(forfeit=False), PLAYERS)
    name = add_container(site, kind, VEGA_SITE | {wrong_file: wrong_trf})
    site.post(f"{MONTH}/leave-out", name=f"{name}/{wrong_file}")
    assert published_ratings(site) == club.reference_ratings(SWISS)


def test_members_with_nearly_one_name_are_left_out_each_by_itself(site):
    other_game = HEADER + "Open,2025-12-07,1,9903,9904,1-0"
    name = add_container(
        site, "zip", {"1.1  .csv": CUP, "11.csv": other_game, "b": ROUND_ROBIN_TRF}
    )
    for member in ("1.1  .csv", "11.csv"):
        site.post(f"{MONTH}/leave-out", name=f"{name}/{member}")
    assert published_ratings(site) == club.reference_ratings(ROUND_ROBIN)


def test_the_answers_about_a_left_out_member_wait_for_it(site):
    name = add_container(site, "zip", {"a.csv": CUP, "b.trf": ROUND_ROBIN_TRF})
    site.post(f"{MONTH}/answer", kind="type", event="Cup", value="rapid")
    site.post(f"{MONTH}/leave-out", name=f"{name}/a.csv")
    assert "There are no open questions" in site.get(f"{MONTH}/questions")
    site.press(site.get(f"{MONTH}/"), "Take it back")
    assert "<span>Rapid</span>" in site.get(f"{MONTH}/")


def test_a_rating_list_in_a_folder_can_be_left_out(site):
    wrong_list = club.rating_list().assign(rating=1500).to_csv(index=False)
    add_container(site, "folder", {"list.csv": wrong_list, "b.trf": ROUND_ROBIN_TRF})
    site.post(f"{MONTH}/leave-out", name="sent/list.csv")
    assert published_ratings(site) == club.reference_ratings(ROUND_ROBIN)


def test_a_rar_is_refused_with_the_advice_to_drop_the_folder(site):
    assert "Unpack it, drop the folder here" in site.add(MONTH, b"Rar!\x1a\x07\x00", "a.rar")


def test_one_cause_in_thirty_files_is_one_message_with_a_link_to_the_rest(site):
    for number in range(30):
        Path("club", MONTH, f"poster {number:02}.pdf").write_text(f"%PDF {number}")
    page = site.get(f"{MONTH}/")
    assert page.count("It seems to be a PDF") == 1
    assert "The same goes for 29 more files: poster 01.pdf; poster 02.pdf" in page
    link = re.search(r'href="([^"]*)">Show in full', page)[1]
    full_page = site.client.get(html.unescape(link)).text
    assert full_page.count("It seems to be a PDF") == 30


def test_the_arbiter_is_told_only_of_faults_in_their_own_file(site):
    games = "event,start,white,white_rating,black,result\n"
    games += "Cup,2025-12-06,Kaya Erem,,Şen Umut,1-0\nCup,2025-12-06,Tan Ece,1900,Şen Umut,won?\n"
    faulty_answers = "decision,id,value\nrating,9901,secret\n"
    page = site.add_folder(MONTH, "sent", {"games.csv": games, "mine.csv": faulty_answers})
    assert "secret" in page
    assert "Kaya Erem" in site.get(f"{MONTH}/questions")
    (letter,) = re.findall(r"<textarea.*?</textarea>", page, re.DOTALL)
    (line,) = re.findall(r"^- .*", letter, re.MULTILINE)
    assert "won?" in line
