"""Every graph, peak and record on the site equals figures that are worked out separately.

Of the real club's archive, three folders are used. WHOLE_ARCHIVE=1 takes all, in some minutes.
"""

import json
import os
import shutil
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import openpyxl
import pytest

from tests.loaders.test_real_files import FOLDER as REAL_FILES
from tests.support import slow
from tests.support.running import REPO_ROOT, read_csv, run_cli
from tests.web.careers import check_every_page, earlier_peaks, played_games, read_pages
from tests.web.visitor import site_address, visit

TYPES_BY_TURKISH_WORD = {"Standart": "standard", "Hızlı": "rapid", "Yıldırım": "blitz"}
KEMAL_BULUT = "99111175"
QUICK_FOLDERS = ("HonourableBob2024", "Blitz12024", "PurdyCup2024")


@slow.browser_details
def test_every_page_of_the_demo(page, demo):
    opening_points_by_id = defaultdict(set)
    opening_peaks = {}
    sheet = openpyxl.load_workbook(demo / "list-2025-12.xlsx").active
    rows = sheet.iter_rows(min_row=5, values_only=True)
    for player_id, _, word, rating, *_, peak, _ in rows:
        rating_type = TYPES_BY_TURKISH_WORD[word]
        opening_points_by_id[player_id].add((rating_type, f"December 2025: {rating}"))
        opening_peaks[player_id, rating_type] = max(peak or 0, rating or 0)
    for row in read_csv(demo / "list-2025-11.csv"):
        key = (row["id"], row["type"])
        opening_peaks[key] = max(opening_peaks.get(key, 0), int(row["rating"] or 0))

    pages_by_id = check_every_page(page, demo, opening_points_by_id)
    assert sum(bool(shown["records"]) for shown in pages_by_id.values()) > 200
    shown_peaks = {
        (player_id, rating_type): peak
        for player_id, shown in pages_by_id.items()
        for rating_type, peak in earlier_peaks(shown).items()
    }
    assert len(shown_peaks) > 100
    assert shown_peaks.items() <= opening_peaks.items()

    # He lost his rating on the site's first list.
    assert pages_by_id[KEMAL_BULUT]["graph"] == {}
    assert pages_by_id[KEMAL_BULUT]["past"] == {
        "Standard": ["Last listed at 1404, in December 2025."]
    }


def test_the_reports_colours_and_scores_are_those_of_a_trf_file(demo):
    lines = (demo / "2026-03/antalya.trf").read_text(encoding="utf-8-sig").splitlines()
    games_by_id = played_games(demo)
    player_lines = [line for line in lines if line.startswith("001")]
    compared_count = 0
    for line in player_lines:
        cells = [line[start : start + 8] for start in range(91, len(line), 10)]
        expected = [
            ({"w": "White", "b": "Black"}[cell[5]], {"1": 1, "=": 0.5, "0": 0}[cell[7]])
            for cell in cells
            if cell[7:] in ("1", "=", "0")
        ]
        if games := games_by_id.get(line[57:68].strip()):
            found = [(game.colour, game.score) for game in games if "Antalya" in game.event]
            assert found == expected
            compared_count += 1
    assert compared_count > len(player_lines) * 0.8


@slow.browser_details
def test_a_folder_of_an_earlier_release_has_its_colours_and_is_not_stale(page):
    folder = Path(shutil.copytree(REPO_ROOT / "tests/stored/folder-1", "club"))
    reports = {path: path.read_bytes() for path in folder.glob("reports/*.xlsx")}
    assert run_cli("publish", folder).exit_code == 0
    assert json.loads(run_cli("status", folder, "--json").stdout)["changed"] == []
    assert all(path.read_bytes() == content for path, content in reports.items())

    rows = [row for path in folder.glob("2026-*/*.csv") for row in read_csv(path)]
    expected = Counter()
    for row in rows:
        expected.update([(row["white_id"], "White"), (row["black_id"], "Black")])
    pages_by_id = read_pages(page, folder, {player_id for player_id, _ in expected})
    found = {
        (player_id, colour): int(count)
        for player_id, shown in pages_by_id.items()
        for colour, count, *_ in shown["records"]["Standard"]["colours"][:-1]
    }
    assert found
    assert found == expected


def accept_suggestions(path):
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook["Decisions"].rows
    for row in rows:
        cells = {title.value: cell for title, cell in zip(header, row, strict=True)}
        cells["Decision"].value = cells["Suggestion"].value or "new player"
        cells["ID"].value = cells["Suggested ID"].value
    workbook.save(path)


@slow.real_archive
@pytest.mark.skipif(not REAL_FILES.is_dir(), reason="the real files are not part of the project")
def test_every_page_of_a_real_club(page):
    prefixes = ("club-archive/",)
    if not os.environ.get("WHOLE_ARCHIVE"):
        prefixes = tuple(f"club-archive/www{name}/" for name in QUICK_FOLDERS)
    with zipfile.ZipFile(REAL_FILES / "club-archive.zip") as archive:
        archive.extractall(
            members=[name for name in archive.namelist() if name.startswith(prefixes)]
        )

    # Under FIDE's rules hardly anyone in this club would have a rating.
    rules = REPO_ROOT / "config/club_rules.toml"
    assert run_cli("init", "club", "--type", "standard", "--rules", rules).exit_code == 0
    arguments = ["club-archive", "--unlisted", "rated"]
    for number in range(3):
        questions = f"questions-{number}.xlsx"
        if run_cli("import", "club", *arguments, "-o", questions).exit_code == 0:
            break
        accept_suggestions(questions)
        arguments = ["--decisions", questions]
    assert run_cli("publish", "club").exit_code == 0

    # There is no opening list, so no graph may begin before the site's first list.
    pages_by_id = check_every_page(page, Path("club"), opening_points_by_id={})
    assert sum(bool(shown["graph"]) for shown in pages_by_id.values()) > 10
    assert sum(bool(shown["opponents"]) for shown in pages_by_id.values()) > 40


@slow.browser_details
def test_a_childs_page_gives_her_change_and_places_and_leads_to_her_row(page, demo):
    header, *rows = openpyxl.load_workbook(demo / "reports/ratings-2026-03.xlsx")[
        "Standard list"
    ].values
    players = [dict(zip(header, row, strict=True)) for row in rows]
    (defne,) = (player for player in players if player["Name"] == "Yalın, Defne")

    def place(label, is_member):
        group = [player for player in players if not player["Inactive"] and is_member(player)]
        rank = 1 + sum(player["Rating"] > defne["Rating"] for player in group)
        return f"{label} {rank} of {len(group)}"

    def is_under_12(player):
        return (player["Birth year"] or 0) >= 2014

    visit(page, f"{site_address(demo)}#/player?id={defne['ID']}")
    assert page.locator(".places li").all_inner_texts() == [
        place("Active players", lambda player: True),
        place("Women", lambda player: player["Sex"] == "F"),
        place("U12", is_under_12),
        place("U12 · Girls", lambda player: is_under_12(player) and player["Sex"] == "F"),
    ]
    assert page.inner_text(".latest-change") == f"{defne['Change']} on the list of March 2026"

    page.get_by_role("link", name="Antalya Şubat Açık").click()
    page.wait_for_function("scrollY > 0")
    assert "Yalın, Defne" in page.inner_text(".sought")
    page.go_back()
    page.get_by_role("link", name="U12 · Girls").click()
    page.wait_for_selector(".ranking")
    assert page.locator("select[name=age]").input_value() == "U12"
