"""The page of an event's report for FIDE: its messages, and the FIDE IDs that it remembers."""

import html
import re
from pathlib import Path

import pytest

from processor.jobs.trf import _WARNINGS_FOR_FIDE
from processor.text.language import language_texts
from tests.support import slow
from tests.support.running import read_csv, run_cli
from tests.support.team_league import CELLS, HEADER, IDS, cells_in, league_list, league_trf, records
from tests.web.conftest import club_status, public_list, running_app
from tests.web.officer import Officer
from tests.web.site_client import Site

ADDRESS = "league.trf"
NEW_ID = "6309999"
# Filiz Fidan is on no list, and her line has no ID.
IDS_IN_FILE = [*IDS[:5], ""]
FIRST_PART = league_trf(rounds=2, ids=IDS_IN_FILE)


def make_club(content=FIRST_PART, unlisted="rated"):
    Path("list.csv").write_text(league_list(range(5)), encoding="utf-8")
    assert run_cli("init", "club", "--list", "2025-12=list.csv").exit_code == 0
    path = Path("club/federation.toml")
    settings = re.sub(r"(?m)^unlisted = .*\n", "", path.read_text(encoding="utf-8"))
    path.write_text(f'unlisted = "{unlisted}"\n{settings}', encoding="utf-8")
    Path("club/2026-01").mkdir()
    Path("club/2026-01", ADDRESS).write_text(content, encoding="utf-8")
    return Site("club")


def open_page(site, month="2026-01", **details):
    return html.unescape(site.get(f"{month}/trf", address=ADDRESS, **details))


def type_id(site, text, name="Fidan, Filiz", month="2026-01"):
    page = open_page(site, month)
    field = re.search(rf'<label>{name}[^<]*<input type="text" name="([^"]+)"', page)[1]
    return html.unescape(site.press(page, "Check again", **{field: text}))


def ids_in_report(site, month="2026-01"):
    text = site.get(f"{month}/trf-file", address=ADDRESS)
    return [line[53:64].strip() for line in records(text, "001")]


@pytest.mark.parametrize(
    ("is_published", "unlisted"),
    slow.after_the_first([(False, "rated"), (True, "rated"), (True, "guest")]),
)
def test_a_typed_id_is_written_and_remembered_and_changes_no_list(is_published, unlisted):
    site = make_club(unlisted=unlisted)
    if is_published:
        site.publish("2026-01")
    assert "1 has none: Fidan, Filiz" in open_page(site)
    page = type_id(site, "630 9999")
    assert "saved in the register" in page
    assert "Download the TRF file" in page
    assert ids_in_report(Site("club")) == [*IDS[:5], NEW_ID]
    assert [row["fide_id"] for row in read_csv("club/players.csv")] == [NEW_ID]
    if not is_published:
        site.publish("2026-01")
    assert not club_status()["changed"]
    listed_ids = [row["id"] for row in public_list("2026-01")]
    assert NEW_ID not in listed_ids
    assert len(listed_ids) == (6 if unlisted == "rated" else 5)

    site.add("2026-02", league_trf(ids=IDS_IN_FILE), ADDRESS)
    assert ids_in_report(site, "2026-02") == [*IDS[:5], NEW_ID]


@slow.further_scenario
def test_a_later_file_with_the_typed_id_means_the_same_player():
    site = make_club()
    site.publish("2026-01")
    type_id(site, NEW_ID)
    site.add("2026-02", league_trf(ids=[*IDS[:5], NEW_ID]), ADDRESS)
    site.publish("2026-02")
    january_ids = {row["id"] for row in public_list("2026-01")}
    assert {row["id"] for row in public_list("2026-02")} == january_ids


def test_a_wrong_id_is_shown_again_and_not_saved():
    site = make_club()
    for text, message in [
        ("63O9999", "is not a FIDE ID"),
        ("12345678901", "is not a FIDE ID"),
        ("0630999", "is not a FIDE ID"),
        (IDS[0], "is that of Acar, Ali"),
    ]:
        page = type_id(site, text)
        assert message in page
        assert re.search(f'value="{text}"[^>]*aria-invalid', page)
    assert ids_in_report(site)[-1] == ""


@pytest.mark.parametrize("unlisted", ["guest", ""])
def test_the_id_of_a_guest_or_of_somebody_in_question_is_taken(unlisted):
    site = make_club(league_trf(rounds=2), unlisted)
    assert "is that of Fidan, Filiz" in type_id(site, IDS[5], name="Acar, Ali")


def test_somebody_in_question_gets_no_field_until_that_is_answered():
    page = open_page(make_club(unlisted=""))
    assert "Answer this month's questions first" in page
    assert "<label>Fidan" not in page


@slow.further_scenario
def test_an_id_that_a_list_was_made_with_can_be_corrected_but_not_taken_away():
    site = make_club()
    type_id(site, NEW_ID)
    site.publish("2026-01")
    assert "A published list was made with this ID" in type_id(site, "")
    type_id(site, "6308888")
    assert ids_in_report(site)[-1] == "6308888"
    assert not club_status()["changed"]


def test_errors_name_the_fields_and_mark_them_and_stop_no_list():
    header = [line.replace("032 TUR", "032 XYZ") for line in HEADER if line[:3] != "022"]
    site = make_club(league_trf(rounds=2, header=header))
    page = open_page(site, **{"round-2": "2062-12-20"})
    assert "Fill in “City”" in page
    assert "In “Federation”" in page
    assert "Round 2 is dated after the event's end" in page
    assert re.findall(r'name="([\w-]+)"[^>]*aria-invalid', page) == ["city", "host", "round-2"]
    site.publish("2026-01")
    assert len(public_list("2026-01")) == 6


def test_the_finished_files_button_never_gives_a_draft():
    site = make_club(league_trf(rounds=2))
    page = open_page(site)
    assert site.press(page, "Download the TRF file").startswith("012 Kent Kupasi")
    assert "Not complete" in site.press(page, "Download the TRF file", host="XYZ")


@pytest.mark.parametrize("language", ["en", "tr"])
def test_no_message_on_the_page_speaks_of_an_option_or_a_record(language):
    texts = language_texts(language)
    keys = [key for key in texts if key.startswith(("problem.trf-", "trf_record."))]
    keys += [f"problem.{code}" for code in _WARNINGS_FOR_FIDE]
    for key in keys:
        text = texts.get(f"app_{key}", texts[key])
        assert not re.search(r"--[a-z]|\b0\d[23]\b|\{codes\}", text), key


@slow.browser_details
def test_an_officer_reports_the_second_part_of_a_league(page):
    site = make_club()
    site.publish("2026-01")
    header = [line for line in HEADER if line[:3] != "022"]
    site.add("2026-02", league_trf(ids=IDS_IN_FILE, header=header), ADDRESS)
    officer = Officer(page, "en")
    with running_app("club") as address:
        page.goto(address)
        officer.click("work_on")
        page.get_by_role("link", name="Kent Kupası").first.click()
        officer.click("trf_title")
        officer.check_layout("trf-league-draft")
        page.get_by_label(officer.words("trf_city")).fill("Bursa")
        page.get_by_label("Fidan, Filiz").fill(IDS[0])
        page.keyboard.press("Enter")
        page.wait_for_selector(".fault")
        officer.check_layout("trf-league-wrong-id")
        page.get_by_label("Fidan, Filiz").fill(NEW_ID)
        page.keyboard.press("Enter")
        officer.sees("trf_download")
        officer.check_layout("trf-league")
        with page.expect_download() as download:
            officer.click("trf_download")
        # The form still works after a download.
        page.get_by_label(officer.words("trf_city")).fill("İznik")
        with page.expect_download() as download:
            officer.click("trf_download")
        text = Path(download.value.path()).read_text(encoding="ascii")
    assert records(text, "022") == ["Iznik"]
    assert NEW_ID in text
    assert cells_in(text) == [cells[2:] for cells in CELLS]
