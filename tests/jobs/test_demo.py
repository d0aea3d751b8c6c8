"""The demo is a federation with a name."""

import shutil
from pathlib import Path

from tests.jobs.test_publishing import filled_cells
from tests.support import slow
from tests.support.publishing import change_setting
from tests.support.running import run_cli
from tests.web.site_client import Site


def check_name(folder, name):
    assert name in (folder / "public/site/index.html").read_text(encoding="utf-8")
    assert [name] in filled_cells(folder / "public/ratings-2026-03.xlsx")


def test_the_demo_has_a_name(demo):
    check_name(demo, "Atlantis Chess Federation")


@slow.second_language
def test_the_name_is_in_the_demos_language_and_a_new_one_is_kept():
    assert run_cli("demo", "club", "--lang", "tr").exit_code == 0
    check_name(Path("club"), "Atlantis Satranç Federasyonu")
    assert "Atlantis Satranç Federasyonu" in Site("club").get()
    change_setting("name", "Moda")
    assert run_cli("demo", "club", "--lang", "tr").exit_code == 0
    check_name(Path("club"), "Moda")


@slow.further_scenario
def test_init_may_follow_the_demo_once(demo):
    shutil.copytree(demo, "club")
    assert run_cli("init", "club", "--name", "Moda").exit_code == 0
    assert run_cli("publish", "club").exit_code == 0
    check_name(Path("club"), "Moda")
    assert "[federation-exists]" in run_cli("init", "club", "--name", "Other").stderr
