"""A list without IDs, a mail with a zip of saved pages, and the event's report for FIDE, by clicking."""

from pathlib import Path

from tests.support import club, pages
from tests.support.running import rate, run_cli
from tests.web.conftest import running_app
from tests.web.officer import Officer
from tests.writers.test_trf import games_in

EVENT = club.swiss_event()


def test_from_a_mail_to_the_report_for_fide(page):
    officer = Officer(page, "en")
    club.rating_list().to_csv("list.csv", index=False)
    assert (
        run_cli("init", "club", "--list", "2025-12=list.csv", "--type", "standard").exit_code == 0
    )
    Path("club/2026-01").mkdir()
    sent = Path("sent.eml")
    sent.write_bytes(
        pages.make_email(
            {"site.zip": pages.make_zip(pages.vega_site(EVENT, club.PLAYERS))}
        ).as_bytes()
    )
    with running_app("club") as address:
        page.goto(address)
        officer.click("work_on")
        officer.add(sent)
        officer.take_screenshot("mail")
        page.get_by_role("link", name=EVENT.name).click()
        officer.click("trf_title")
        officer.sees("trf_incomplete")
        officer.take_screenshot("trf-draft")
        for label, value in (
            ("trf_city", "Eskişehir"),
            ("trf_host", "tur"),
            ("trf_arbiter", "Tan, Ece"),
        ):
            page.get_by_label(officer.words(label), exact=True).fill(value)
        for number, day in enumerate((13, 13, 14, 15), 1):
            page.get_by_label(officer.words("trf_round", number=number)).fill(f"2025-12-{day}")
        officer.click("trf_check")
        officer.sees("trf_download")
        officer.take_screenshot("trf")
        with page.expect_download() as download:
            officer.click("trf_download")
        report = Path(download.value.suggested_filename)
        download.value.save_as(report)
        officer.publish("2026-01")
        assert officer.listed() == club.reference_ratings(EVENT)
    assert (report.name, len(games_in(report)), b"022 Eskisehir" in report.read_bytes()) == (
        "Lale Kupasi.trf",
        11,
        True,
    )
    assert club.ratings_by_id(rate(report, "list.csv")) == club.reference_ratings(EVENT)


def test_a_list_without_ids_is_numbered_with_one_click(page):
    officer = Officer(page, "en")
    club.rating_list().assign(id="").to_csv("list.csv", index=False)
    Path("event.html").write_bytes(pages.as_bytes(pages.vega_swiss(EVENT, club.PLAYERS)))
    with running_app() as address:
        officer.create(address, "2026-01", "list.csv")
        officer.add("event.html")
        officer.click("questions")
        officer.take_screenshot("no-ids")
        officer.click("button.number-players")
        officer.sees("answered")
        page.get_by_role("button", name="Standard").click()
        officer.sees("no_questions")
        officer.publish("2026-01")
        listed = officer.listed()
    assert ({own[0] for own in listed}, sorted(listed.values())) == (
        {"L"},
        sorted(club.reference_ratings(EVENT).values()),
    )
