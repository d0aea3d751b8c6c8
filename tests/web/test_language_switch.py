"""One switch sets the language of every page."""

import re
from pathlib import Path

import pytest

from processor.jobs.federation.federation import load_settings
from tests.support.running import run_cli
from tests.web.site_client import Site


@pytest.fixture
def site():
    assert run_cli("init", "club").exit_code == 0
    return Site("club")


def page_languages(site):
    """Returns the languages of some pages inside the federation and outside it."""
    outside = ["/", "/new", "/no-such-page"]
    inside = [site.root + path for path in ("", "settings", "players", "website")]
    pages = [site.client.get(address).text for address in (*outside, *inside)]
    return {re.search(r'<html lang="(\w+)"', page)[1] for page in pages}


def test_the_switch_in_a_federation_sets_its_reports_too(site):
    assert page_languages(site) == {"en"}
    site.post("settings", language="tr")
    assert page_languages(site) == {"tr"}
    assert page_languages(Site("club")) == {"tr"}
    assert load_settings(Path("club")).language == "tr"


def test_the_switch_on_the_first_page_offers_to_change_the_reports(site):
    offer = "Onları da Türkçe yap"
    site.client.post("/language", data={"language": "tr"})
    assert page_languages(site) == {"tr"}
    assert load_settings(Path("club")).language == "en"
    assert offer in site.get()
    site.post("settings", language="tr")
    assert offer not in site.get()


def test_before_any_choice_the_pages_follow_the_federation():
    assert run_cli("init", "club", "--lang", "tr").exit_code == 0
    assert page_languages(Site("club")) == {"tr"}


def test_a_crosstable_writes_half_points_in_the_chosen_language(site):
    Path("club/2026-01").mkdir()
    site.add("2026-01", "type,white,black,result\nstandard,Ann Alder,Ben Birch,1/2-1/2", "draw.csv")
    assert '"figure">0.5<' in site.get("2026-01/event", address="draw.csv")
    site.post("settings", language="tr")
    assert '"figure">0,5<' in site.get("2026-01/event", address="draw.csv")
