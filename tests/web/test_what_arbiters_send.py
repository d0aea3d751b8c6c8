"""By clicking, the officer handles a mail with a zip of saved pages, and a list without IDs."""

from pathlib import Path

from tests.support import club, pages, slow
from tests.support.running import rate, run_cli
from tests.web.conftest import running_app
from tests.web.officer import Officer
from tests.writers.test_trf import games_in

EVENT = club.swiss_event()


def fill_in_the_details_for_fide(officer):
    page = officer.page
    details = {"trf_city": "Eskişehir", "trf_host": "tur", "trf_arbiter": "Tan, Ece"}
    for label, value in details.items():
        page.get_by_label(officer.words(label), exact=True).fill(value)
    for round_number, day in enumerate((13, 13, 14, 15), 1):
        page.get_by_label(officer.words("trf_round", number=round_number)).fill(f"2025-12-{day}")


def test_a_mailed_event_is_rated_and_reported_to_fide(page):
    officer = Officer(page, "en")
    club.rating_list().to_csv("list.csv", index=False)
    options = ["--list", "2025-12=list.csv", "--type", "standard"]
    assert run_cli("init", "club", *options).exit_code == 0
    Path("club/2026-01").mkdir()
    attachment = pages.make_zip(pages.vega_site(EVENT, club.PLAYERS))
    mail = Path("sent.eml")
    mail.write_bytes(pages.make_email({"site.zip": attachment}).as_bytes())
    with running_app("club") as address:
        page.goto(address)
        officer.click("work_on")
        officer.add(mail)
        officer.check_layout("mail")
        page.get_by_role("link", name=EVENT.name).click()
        officer.click("trf_title")
        officer.sees("trf_incomplete")
        officer.check_layout("trf-draft")
        fill_in_the_details_for_fide(officer)
        officer.click("trf_check")
        officer.sees("trf_download")
        officer.check_layout("trf")
        with page.expect_download() as download:
            officer.click("trf_download")
        report = Path(download.value.suggested_filename)
        download.value.save_as(report)
        officer.publish("2026-01")
        assert officer.download_ratings() == club.reference_ratings(EVENT)
    assert report.name == "Lale Kupasi.trf"
    assert len(games_in(report)) == 11
    assert b"022 Eskisehir" in report.read_bytes()
    assert club.ratings_by_id(rate(report, "list.csv")) == club.reference_ratings(EVENT)


@slow.browser_details
def test_a_list_without_ids_is_numbered_with_one_click(page):
    officer = Officer(page, "en")
    club.rating_list().assign(id="").to_csv("list.csv", index=False)
    Path("event.html").write_bytes(pages.as_bytes(pages.vega_swiss(EVENT, club.PLAYERS)))
    with running_app() as address:
        officer.create_federation(address, "2026-01", "list.csv")
        officer.add("event.html")
        officer.click("questions")
        officer.check_layout("no-ids")
        officer.click("button.number-players")
        officer.sees("answered")
        page.get_by_role("button", name="Standard").click()
        officer.sees("no_questions")
        officer.publish("2026-01")
        ratings = officer.download_ratings()
    assert {player_id[0] for player_id in ratings} == {"L"}
    assert sorted(ratings.values()) == sorted(club.reference_ratings(EVENT).values())
