"""The pages without a browser."""

import html
import io
import json
import re
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from processor.jobs.federation import replay
from processor.resources import language_codes
from processor.text.language import language_texts
from processor.web import tasks
from processor.web.application import make_app
from processor.writers.atomic import folder_lock
from tests.support.pages import make_zip
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file
from tests.support.tournaments import (
    OPENING_LISTS,
    club_cup,
    with_changed_results,
    with_rounds,
    write_event_file,
)
from tests.writers.test_faults import files

GAMES = "event,type,start,round,white,white_rating,black_id,result\n"


class Site:
    """One federation's pages."""

    def __init__(self, folder):
        self.client = make_app(Path(folder)).test_client()
        self.root = self.client.get("/begin").location

    def get(self, path="", **query):
        return self._text(
            self.client.get(self.root + path, query_string=query, follow_redirects=True)
        )

    def post(self, path, /, **form):
        return self._text(self.client.post(self.root + path, data=form, follow_redirects=True))

    def _text(self, response):
        assert response.status_code < 500, response.text
        return response.text

    def add(self, month, content, name="games.csv"):
        return self.post(
            f"{month}/upload",
            files=(io.BytesIO(content if isinstance(content, bytes) else content.encode()), name),
        )

    def field(self, path, name):
        return html.unescape(re.search(f'name="{name}" value="([^"]*)"', self.get(path))[1])

    def publish(self, month):
        return self.post(f"{month}/publish", stamp=self.field(f"{month}/review", "stamp"))


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr(tasks, "_PATIENCE", 120)


@pytest.fixture
def site():
    OPENING_LISTS["2025-12"].to_csv("list.csv", index=False)
    assert run_cli("init", "club", "--list", "2025-12=list.csv").exit_code == 0
    Path("club/2026-01").mkdir()
    return Site("club")


def status():
    return json.loads(run_cli("status", "club", "--json").stdout)


def test_the_apps_report_is_the_commands(site):
    site.add("2026-01", GAMES + 'Open,standard,2025-12-06,1,"Far, Away",1900,700,1-0')
    site.post("2026-01/answer", kind="guest", name="Far, Away")
    assert "is published" in site.publish("2026-01")
    shutil.copytree("club", "copy", ignore=shutil.ignore_patterns("reports"))
    assert run_cli("replay", "copy").exit_code == 0
    assert (
        len({Path(own, "reports/ratings-2026-01.xlsx").read_bytes() for own in ("club", "copy")})
        == 1
    )


@pytest.mark.parametrize(
    "name",
    [
        "../../x.csv",
        "..\\..\\x.csv",
        "/etc/x.csv",
        "C:x.csv",
        "..",
        ".x.csv",
        "CON.csv",
        "a\0b",
        "ratings-2026-01.xlsx",
        "ANSWERS.CSV",
        "ş" * 300,
    ],
)
def test_an_uploads_name_stays_in_the_month(site, name):
    before = files()
    site.add("2026-01", "some text", name)
    (added,) = files().keys() - before.keys()
    assert (added.parent, added.name[0] != ".", status()["published"]) == (
        Path("club/2026-01"),
        True,
        [],
    )


def test_an_upload_over_the_limit(site):
    site.client.application.config["MAX_CONTENT_LENGTH"] = 1000
    assert "past the limit of 500 MB" in site.add("2026-01", "x" * 2000)
    assert list(Path("club/2026-01").iterdir()) == []


def test_users_text_stays_text(site):
    evil = "<script>alert(1)</script>{{7*7}}"
    site.add("2026-01", GAMES + f"{evil},standard,2025-12-06,1,{evil},1900,700,1-0", f"{evil}.csv")
    pages = [site.get("2026-01/"), site.get("2026-01/questions")]
    site.post("2026-01/answer", kind="rated-player", name=evil)
    site.publish("2026-01")
    found = site.get("players", q="script")
    pages += [
        found,
        site.get("player", id=re.search(r"id=(L\d+)", found)[1]),
        site.get("2026-01/review"),
    ]
    assert [
        ("<script>alert" in page, "&lt;script&gt;alert(1)&lt;/script&gt;{{7*7}}" in page)
        for page in pages
    ] == [(False, True)] * 5


def test_no_file_is_lost(site):
    for content in ("first", "first", "second"):
        site.add("2026-01", content)
    site.post("2026-01/replace", name="games.csv", file=(io.BytesIO(b"third"), "new.csv"))
    for _ in range(2):
        site.post("2026-01/remove", name="games (2).csv")
    assert {path.name: path.read_text() for path in Path("club/2026-01").iterdir()} == {
        "games.csv": "third"
    }
    for key in ("1/games.csv", "2/games (2).csv", "../../federation.toml"):
        site.post("2026-01/restore", key=key)
    assert sorted(path.read_text() for path in Path("club/2026-01").iterdir()) == [
        "first",
        "second",
        "third",
    ]


def test_only_the_list_that_was_shown_is_published(site):
    stamp = site.field("2026-01/review", "stamp")
    site.add("2026-01", write_event_file(club_cup()).read_bytes())
    assert "have changed since this page was shown" in site.post("2026-01/publish", stamp=stamp)
    assert "not the next one" in site.get("2026-02/")
    assert status()["published"] == []


def test_like_questions_are_answered_together_and_undone_singly(site):
    site.add(
        "2026-01",
        GAMES
        + "\n".join(
            f"Open,standard,,1,{name},1900,70{at},1-0"
            for at, name in enumerate(["Aa Bb", "Cc Dd", "Ee Ff"])
        ),
    )
    form = {"code": "unlisted", "stamp": site.field("2026-01/questions", "stamp")}
    site.post("2026-01/answer-all", **form, kind="guest")
    site.post("2026-01/answer-all", **form, kind="new-player")  # from the page as it was
    assert [own["decision"] for own in read_csv("club/2026-01/answers.csv")] == ["guest"] * 3
    site.post("2026-01/undo", file="answers.csv", key=site.field("2026-01/questions", "key"))
    assert "Ee Ff has rating 1900" in site.get("2026-01/questions")


def test_an_answer_in_the_officers_own_file_can_be_undone(site):
    write_file("club/2026-01/mine.csv", "decision,id,value\nK,700,10\nK,701,10")
    site.post("2026-01/undo", file="mine.csv", key=site.field("2026-01/questions", "key"))
    assert [own["id"] for own in read_csv("club/2026-01/answers.csv")] == ["700"]
    assert Path("club/kept/removed/2026-01/1/mine.csv").exists()


def test_an_events_details_and_games_are_corrected(site):
    site.add("2026-01", write_event_file(club_cup()).read_bytes())
    assert "cannot be read" in site.post("2026-01/event", event="games.csv", start="soon")
    site.post("2026-01/event", event="games.csv", type="rapid", start="2025-12-07")
    assert "How should it start?" in site.get("2026-01/questions")
    site.post("2026-01/answer", kind="start-list", type="rapid")
    site.post(
        "2026-01/answer",
        kind="leave-out-game",
        event="games.csv",
        id="700",
        opponent="707",
        reason="Appeal",
    )
    page = site.get("2026-01/event", address="games.csv", view="games")
    assert ("Appeal" in page, "2025-12-07" in page, "27 / 28" in site.get("2026-01/review")) == (
        True,
        True,
        True,
    )


def test_a_later_sending_corrects_a_published_month(site):
    site.add("2026-01", write_event_file(with_rounds(club_cup(), range(1, 6))).read_bytes())
    site.publish("2026-01")
    site.add("2026-02", write_event_file(with_changed_results(club_cup(), 5)).read_bytes())
    site.post("2026-02/answer", kind="corrects-event", event="Club Cup")
    assert "January 2026: 2" in site.post("2026-02/amend")
    site.post("correction/confirm", stamp=site.field("correction", "stamp"), start="2026-01")
    assert "8 / 28" in site.get("2026-02/review")


def test_a_correction_rates_only_the_months_from_its_own(site, monkeypatch):
    for month in ("2026-02", "2026-04"):
        write_file(
            f"club/{month}/games.csv",
            "white_id,black_id,result,type\n700,701,1-0,standard".replace("701", f"70{month[-1]}"),
        )
    assert run_cli("publish", "club").exit_code == 0
    rated, rate_month = [], replay.rate_month
    monkeypatch.setattr(
        replay,
        "rate_month",
        lambda *given: rated.append(str(given[0].period)) or rate_month(*given),
    )
    write_file("club/2026-03/late.csv", "white_id,black_id,result,type\n705,706,1-0,standard")
    assert "2026-04" in site.get("correction") and rated == ["2026-03", "2026-04"]
    rated.clear()
    assert (run_cli("publish", "club", "--replace").exit_code, rated) == (0, ["2026-03", "2026-04"])


def test_a_change_made_outside_is_noticed_and_holds_up_the_next_list(site):
    site.publish("2026-01")
    write_event_file(club_cup(), folder="club/2026-01")
    assert "Confirm or abandon" in site.get("2026-02/review")
    assert "changed outside the app" in site.get("correction")


def test_the_app_waits_for_a_command(site, monkeypatch):
    monkeypatch.setattr("processor.jobs.federation.federation.SHORT_LOCK_TIMEOUT", 0.01)
    with folder_lock(Path("club")), ThreadPoolExecutor(1) as other:
        assert "being worked on just now" in other.submit(site.add, "2026-01", "text").result()
    assert list(Path("club/2026-01").iterdir()) == []


def test_long_work_shows_progress(site, monkeypatch):
    monkeypatch.setattr(tasks, "_PATIENCE", 0.01)
    stamp = None
    while not stamp:
        stamp = re.search('name="stamp" value="(.*?)"', site.get("2026-01/review"))
    with folder_lock(Path("club")):
        assert (
            "<progress>" in site.post("2026-01/publish", stamp=stamp[1]).partition('id="busy"')[0]
        )
    while not status()["published"]:
        site.get()


def test_the_cache_may_be_lost_or_damaged(demo):
    site = Site(shutil.copytree(demo, "club"))
    page = site.get("players", q="DEFNE yalin")
    for cache in [path for path in Path("club/.cache").rglob("*") if path.is_file()]:
        cache.write_bytes(b"not a database")
    assert run_cli("publish", "club").exit_code == 0
    assert ("Yalın, Defne" in page, site.get("players", q="DEFNE yalin")) == (True, page)


def test_every_link_in_the_demo_leads_to_a_page(demo):
    site, seen = Site(shutil.copytree(demo, "club")), Counter()
    waiting = [site.root]
    while waiting:
        response = site.client.get(address := waiting.pop(), follow_redirects=True)
        assert response.status_code == 200, address
        for link in (
            re.findall(r'<a [^>]*href="(/f/[^"#]*)', response.text)
            if response.mimetype == "text/html"
            else []
        ):
            kind = re.sub(r"\d{4}-\d\d|(?<!view)=[^&]*", "", link := html.unescape(link))
            seen[kind] += 1
            if seen[kind] == 1:
                waiting.append(link)
    assert len(seen) > 25


@pytest.mark.parametrize(
    ("which", "query", "words"),
    [
        (
            "first",
            "opponent=1902&opponent=1877&opponent=1884&opponent=2012&opponent=1832&result=draw&result=draw&result=win&result=loss&result=win",
            "First rating: 1922",
        ),
        ("change", "rating=1800&opponent=1800&result=win&k=15", "1808 (1800 +8)"),
        ("change", "rating=1800&opponent=1800&result=win&other_games=38", "K 17 is used"),
        ("change", "rating=1200&opponent=1800&result=win", "use “First rating”"),
        ("change", "rating=x&opponent=1800&result=win", "from 0 to 3500"),
        ("change", "rating=1800&opponent=1800&result=", "both the opponent"),
    ],
)
def test_the_calculators_need_no_federation(which, query, words):
    assert (
        words in make_app(None).test_client().get(f"/calculator/{which}?type=standard&{query}").text
    )


def test_every_key_in_a_template_exists():
    sources = "".join(
        path.read_text(encoding="utf-8")
        for path in (REPO_ROOT / "processor" / "web").rglob("*.html")
    )
    sources = re.sub(r"url_for\([\"'][\w.]+", "", sources)
    sections = {key.partition(".")[0] for key in language_texts("en")} - {
        "month",
        "problem",
        "file",
        "calculators",
    }
    keys = {
        key
        for key in re.findall(r"[\"'](\w+\.[\w-]*[a-z])[\"']", sources)
        if key.partition(".")[0] in sections
    }
    assert (len(keys) > 150, keys - language_texts("en").keys()) == (True, {"app.css", "app.js"})


# No page can meet these.
OF_COMMANDS = "companion-not-used event-after-list folder-after-list answers-would-be-lost nothing-to-compare report-replaced"
OF_COMMANDS += " replay-held-back port-in-use"


@pytest.mark.parametrize("code", language_codes())
def test_messages_speak_of_no_option_or_command(code):
    words = language_texts(code)
    said = {
        key: words.get(f"app_{key}", words[key])
        for key in words
        if key.startswith(("problem.", "seems.", "statement."))
    }
    typed = {
        key
        for key, own in said.items()
        if re.search(r"--|rating-processor|replay|” (decision|kararı)", own)
    }
    assert typed - {f"problem.{own}" for own in OF_COMMANDS.split()} == set()
    assert {
        key[4:] for key in words if key.startswith("app_") and not key.startswith("app_hint")
    } <= words.keys()


def test_a_zip_shows_its_events_and_names_its_faulty_member(tmp_path):
    OPENING_LISTS["2025-12"].to_csv("list.csv", index=False)
    assert run_cli("init", "club", "--list", "2025-12=list.csv").exit_code == 0
    site = Site("club")
    site.post("first-month", period="2026-01")
    page = site.add(
        "2026-01",
        make_zip(
            {"cup.trf": write_event_file(club_cup(), "report.trf").read_bytes(), "b.pdf": b"%PDF"}
        ),
        "all.zip",
    )
    assert ("Club Cup" in page, page.count("all.zip/b.pdf"), "1 file" in page) == (True, 2, True)
