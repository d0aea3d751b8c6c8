"""The app's pages, tested without a browser."""

import html
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from processor.jobs.replaying import replayer
from processor.resources import language_codes
from processor.text.language import language_texts
from processor.writers.atomic import folder_lock
from tests.support import slow
from tests.support.pages import make_zip
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file
from tests.support.tournaments import (
    OPENING_LISTS,
    club_cup,
    with_changed_results,
    with_rounds,
    write_event_file,
)
from tests.web.conftest import club_status
from tests.web.site_client import Site, new_app
from tests.writers.test_faults import files

HEADER = "event,type,start,round,white,white_rating,black_id,result\n"


def init_club():
    OPENING_LISTS["2025-12"].to_csv("list.csv", index=False)
    assert run_cli("init", "club", "--list", "2025-12=list.csv").exit_code == 0


@pytest.fixture
def site():
    init_club()
    Path("club/2026-01").mkdir()
    return Site("club")


def january_files():
    return list(Path("club/2026-01").iterdir())


def test_the_app_writes_the_same_report_as_the_command(site):
    site.add("2026-01", HEADER + 'Open,standard,2025-12-06,1,"Far, Away",1900,700,1-0')
    site.post("2026-01/answer", kind="guest", name="Far, Away")
    assert "is published" in site.publish("2026-01")
    shutil.copytree("club", "copy", ignore=shutil.ignore_patterns("reports"))
    assert run_cli("replay", "copy").exit_code == 0
    report = "reports/ratings-2026-01.xlsx"
    assert Path("club", report).read_bytes() == Path("copy", report).read_bytes()


PATH_LIKE_NAMES = ["../../x.csv", "..\\..\\x.csv", "/etc/x.csv", "C:x.csv", ".."]
UNUSABLE_NAMES = [".x.csv", "CON.csv", "a\0b", "ratings-2026-01.xlsx", "ANSWERS.CSV", "ş" * 300]


@pytest.mark.parametrize("name", PATH_LIKE_NAMES + UNUSABLE_NAMES)
def test_an_upload_stays_in_its_month_whatever_its_name(site, name):
    files_before = files()
    site.add("2026-01", "some text", name)
    (new_file,) = files().keys() - files_before.keys()
    assert new_file.parent == Path("club/2026-01")
    assert not new_file.name.startswith(".")
    assert club_status()["published"] == []


def test_an_upload_over_the_limit_is_refused(site):
    site.client.application.config["MAX_CONTENT_LENGTH"] = 1000
    assert "past the limit of 500 MB" in site.add("2026-01", "x" * 2000)
    assert january_files() == []


def test_markup_in_a_users_text_is_escaped(site):
    markup = "<script>alert(1)</script>{{7*7}}"
    games = HEADER + f"{markup},standard,2025-12-06,1,{markup},1900,700,1-0"
    site.add("2026-01", games, f"{markup}.csv")
    pages = [site.get("2026-01/"), site.get("2026-01/questions")]
    site.post("2026-01/answer", kind="rated-player", name=markup)
    site.publish("2026-01")
    search_page = site.get("players", q="script")
    player_id = re.search(r"id=(L\d+)", search_page)[1]
    pages += [search_page, site.get("player", id=player_id), site.get("2026-01/review")]
    for page in pages:
        assert "<script>alert" not in page
        assert "&lt;script&gt;alert(1)&lt;/script&gt;{{7*7}}" in page


def test_replaced_and_removed_files_can_be_restored(site):
    for content in ("first", "first", "second"):
        site.add("2026-01", content)
    site.replace("2026-01", "games.csv", "third")
    for _ in range(2):
        site.post("2026-01/remove", name="games (2).csv")
    assert {path.name: path.read_text() for path in january_files()} == {"games.csv": "third"}
    for key in ("1/games.csv", "2/games (2).csv", "../../federation.toml"):
        site.post("2026-01/restore", key=key)
    assert sorted(path.read_text() for path in january_files()) == ["first", "second", "third"]


def test_only_the_list_that_was_shown_is_published(site):
    old_digest = site.field("2026-01/review", "stamp")
    site.add("2026-01", write_event_file(club_cup()).read_bytes())
    page = site.post("2026-01/publish", stamp=old_digest)
    assert "have changed since this page was shown" in page
    assert "not the next one" in site.get("2026-02/")
    assert club_status()["published"] == []


def test_like_questions_are_answered_together_and_undone_singly(site):
    games = [
        "Open,standard,,1,Aa Bb,1900,700,1-0",
        "Open,standard,,1,Cc Dd,1900,701,1-0",
        "Open,standard,,1,Ee Ff,1900,702,1-0",
    ]
    site.add("2026-01", HEADER + "\n".join(games))
    form = {"code": "unlisted", "stamp": site.field("2026-01/questions", "stamp")}
    site.post("2026-01/answer-all", **form, kind="guest")
    # This one comes from the page as it was before the first answer.
    site.post("2026-01/answer-all", **form, kind="new-player")
    assert [row["decision"] for row in read_csv("club/2026-01/answers.csv")] == ["guest"] * 3
    site.post("2026-01/undo", file="answers.csv", key=site.field("2026-01/questions", "key"))
    assert "Ee Ff has rating 1900" in site.get("2026-01/questions")


def test_an_answer_in_the_officers_own_file_can_be_undone(site):
    write_file("club/2026-01/mine.csv", "decision,id,value\nK,700,10\nK,701,10")
    site.post("2026-01/undo", file="mine.csv", key=site.field("2026-01/questions", "key"))
    assert [row["id"] for row in read_csv("club/2026-01/answers.csv")] == ["700"]
    assert Path("club/kept/removed/2026-01/1/mine.csv").exists()


def test_an_events_details_and_games_are_corrected(site):
    site.add("2026-01", write_event_file(club_cup()).read_bytes())
    assert "cannot be read" in site.post("2026-01/event", event="games.csv", start="soon")
    site.post("2026-01/event", event="games.csv", type="rapid", start="2025-12-07")
    assert "How should it start?" in site.get("2026-01/questions")
    site.post("2026-01/answer", kind="start-list", type="rapid")
    game = {"event": "games.csv", "id": "700", "opponent": "707"}
    site.post("2026-01/answer", kind="leave-out-game", **game, reason="Appeal")
    page = site.get("2026-01/event", address="games.csv", view="games")
    assert "Appeal" in page
    assert "2025-12-07" in page
    assert "27 / 28" in site.get("2026-01/review")


@slow.further_scenario
def test_a_later_submission_corrects_a_published_month(site):
    site.add("2026-01", write_event_file(with_rounds(club_cup(), range(1, 6))).read_bytes())
    site.publish("2026-01")
    site.add("2026-02", write_event_file(with_changed_results(club_cup(), 5)).read_bytes())
    site.post("2026-02/answer", kind="corrects-event", event="Club Cup")
    assert "January 2026: 2" in site.post("2026-02/amend")
    site.post("correction/confirm", stamp=site.field("correction", "stamp"), start="2026-01")
    assert "8 / 28" in site.get("2026-02/review")


@slow.many_months
def test_a_correction_does_not_rate_earlier_months_again(site, monkeypatch):
    header = "white_id,black_id,result,type\n"
    write_file("club/2026-02/games.csv", header + "700,702,1-0,standard")
    write_file("club/2026-04/games.csv", header + "700,704,1-0,standard")
    assert run_cli("publish", "club").exit_code == 0

    rated_months = []
    rate_month = replayer.rate_month

    def note_and_rate_month(options, *arguments):
        rated_months.append(str(options.period))
        return rate_month(options, *arguments)

    monkeypatch.setattr(replayer, "rate_month", note_and_rate_month)
    write_file("club/2026-03/late.csv", header + "705,706,1-0,standard")
    assert "2026-04" in site.get("correction")
    assert rated_months == ["2026-03", "2026-04"]
    rated_months.clear()
    assert run_cli("publish", "club", "--replace").exit_code == 0
    assert rated_months == ["2026-03", "2026-04"]


def test_a_change_made_outside_is_noticed_and_holds_up_the_next_list(site):
    site.publish("2026-01")
    write_event_file(club_cup(), folder="club/2026-01")
    assert "Confirm or abandon" in site.get("2026-02/review")
    assert "changed outside the app" in site.get("correction")


def test_the_app_changes_nothing_while_a_command_holds_the_folder(site, monkeypatch):
    monkeypatch.setattr("processor.jobs.federation.federation.SHORT_LOCK_TIMEOUT", 0.01)
    with folder_lock(Path("club")), ThreadPoolExecutor(1) as other_thread:
        page = other_thread.submit(site.add, "2026-01", "text").result()
    assert "being worked on just now" in page
    assert january_files() == []


def test_long_work_shows_progress(site, set_progress_delay):
    set_progress_delay(0.01)
    digest_field = None
    while not digest_field:
        digest_field = re.search('name="stamp" value="(.*?)"', site.get("2026-01/review"))
    with folder_lock(Path("club")):
        page = site.post("2026-01/publish", stamp=digest_field[1])
        # Every page has a hidden progress bar after this ID, so only the part before it counts.
        assert "<progress>" in page.partition('id="busy"')[0]
    while not club_status()["published"]:
        site.get()


@slow.large_input
def test_a_damaged_cache_is_made_again(demo):
    site = Site(shutil.copytree(demo, "club"))
    page = site.get("players", q="DEFNE yalin")
    assert "Yalın, Defne" in page
    cache_files = [path for path in Path("club/.cache").rglob("*") if path.is_file()]
    for path in cache_files:
        path.write_bytes(b"not a database")
    assert run_cli("publish", "club").exit_code == 0
    assert site.get("players", q="DEFNE yalin") == page


def federation_links(response):
    """Returns the links in a response that lead to a federation's pages."""
    if response.mimetype != "text/html":
        return []
    return [html.unescape(link) for link in re.findall(r'<a [^>]*href="(/f/[^"#]*)', response.text)]


def link_pattern(link):
    """Strips a link of its months, and of its query's values apart from that of `view`."""
    return re.sub(r"\d{4}-\d\d|(?<!view)=[^&]*", "", link)


@slow.large_input
def test_every_kind_of_link_in_the_demo_leads_to_a_page(demo):
    site = Site(shutil.copytree(demo, "club"))
    seen_patterns = set()
    addresses_to_visit = [site.root]
    while addresses_to_visit:
        address = addresses_to_visit.pop()
        response = site.client.get(address, follow_redirects=True)
        assert response.status_code == 200, address
        for link in federation_links(response):
            pattern = link_pattern(link)
            if pattern not in seen_patterns:
                seen_patterns.add(pattern)
                addresses_to_visit.append(link)
    assert len(seen_patterns) > 25


FIVE_GAMES = (
    "opponent=1902&opponent=1877&opponent=1884&opponent=2012&opponent=1832"
    "&result=draw&result=draw&result=win&result=loss&result=win"
)


@pytest.mark.parametrize(
    ("calculator", "query", "expected_text"),
    [
        ("first", FIVE_GAMES, "First rating: 1922"),
        ("change", "rating=1800&opponent=1800&result=win&k=15", "1808 (1800 +8)"),
        ("change", "rating=1800&opponent=1800&result=win&other_games=38", "K 17 is used"),
        ("change", "rating=1200&opponent=1800&result=win", "use “First rating”"),
        ("change", "rating=x&opponent=1800&result=win", "from 0 to 3500"),
        ("change", "rating=1800&opponent=1800&result=", "both the opponent"),
    ],
)
def test_the_calculators_need_no_federation(calculator, query, expected_text):
    client = new_app().test_client()
    assert expected_text in client.get(f"/calculator/{calculator}?type=standard&{query}").text


def test_every_key_in_a_template_exists():
    templates = (REPO_ROOT / "processor" / "web").rglob("*.html")
    source = "".join(path.read_text(encoding="utf-8") for path in templates)
    # The name of an endpoint or a file looks like a key.
    source = re.sub(r"\.(css|js|html)\b", "", source)
    source = re.sub(r"url_for\([\"'][\w.]+", "", source)
    english_keys = language_texts("en").keys()
    sections = {key.partition(".")[0] for key in english_keys}
    sections -= {"month", "problem", "file", "calculators"}
    dotted_strings = re.findall(r"[\"'](\w+\.[\w-]*[a-z])[\"']", source)
    template_keys = {key for key in dotted_strings if key.partition(".")[0] in sections}
    assert len(template_keys) > 150
    assert template_keys - english_keys == set()


# No page can meet these problems.
COMMAND_ONLY_KEYS = {
    "problem.companion-not-used",
    "problem.event-after-list",
    "problem.folder-after-list",
    "problem.answers-would-be-lost",
    "problem.nothing-to-compare",
    "problem.report-replaced",
    "problem.replay-held-back",
    "problem.port-in-use",
    "problem.public-name-on-several-lists",
}
COMMAND_LINE_WORDING = re.compile(r"--|rating-processor|replay|” (decision|kararı)")


@pytest.mark.parametrize("language_code", language_codes())
def test_the_apps_messages_speak_of_no_option_or_command(language_code):
    texts = language_texts(language_code)
    message_keys = [key for key in texts if key.startswith(("problem.", "seems.", "statement."))]
    # The app shows the text of `app_KEY` in place of that of `KEY`, where there is one.
    app_messages = {key: texts.get(f"app_{key}", texts[key]) for key in message_keys}
    command_keys = {key for key, text in app_messages.items() if COMMAND_LINE_WORDING.search(text)}
    assert command_keys - COMMAND_ONLY_KEYS == set()

    app_keys = [key for key in texts if key.startswith("app_") and not key.startswith("app_hint")]
    assert {key.removeprefix("app_") for key in app_keys} <= texts.keys()


def test_a_zip_shows_its_events_and_names_its_faulty_member():
    init_club()
    site = Site("club")
    site.post("first-month", period="2026-01")
    cup = write_event_file(club_cup(), "report.trf").read_bytes()
    page = site.add("2026-01", make_zip({"cup.trf": cup, "b.csv": ""}), "all.zip")
    assert "Club Cup" in page
    assert re.sub("<input [^>]*>", "", page).count("all.zip/b.csv") == 2
    assert "1 file" in page
