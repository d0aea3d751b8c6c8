"""The reports' pages in the app."""

import io

import openpyxl
import pytest

from tests.support.running import run_cli, write_file
from tests.web.site_client import Site


@pytest.fixture
def site(club):
    return Site("club")


def download_cells(site, kind, **query):
    response = site.client.get(f"{site.root}committee/{kind}.xlsx", query_string=query)
    workbook = openpyxl.load_workbook(io.BytesIO(response.data))
    return {cell for sheet in workbook for row in sheet.values for cell in row}


def test_the_season_can_be_narrowed_to_a_group(site):
    page = site.get("committee/season", min_games=1)
    assert page.count("<svg") == 2
    assert "Demir, Ali" in page
    page = site.get("committee/season", min_games=1, group="club:Işık Koleji")
    assert "Gökbudak, Nergül" in page
    assert "Demir, Ali" not in page


def test_a_download_obeys_the_form_and_the_register_as_they_are_now(site):
    assert "Gökbudak, Nergül" in download_cells(site, "selection", public=1)
    write_file("club/players.csv", "id,hidden\n3,yes")
    assert "Gökbudak, Nergül" not in download_cells(site, "selection", public=1)
    assert "Gökbudak, Nergül" in download_cells(site, "selection")
    assert "Demir, Ali" not in download_cells(site, "selection", sex="F")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"born_from": "12"}, "must be a whole number from 1900"),
        ({"places": "four"}, "must be a whole number from 0"),
        ({"born_from": "2014", "born_to": "2010"}, "Swap the two years"),
        ({"period": "2031-01"}, "has no report for the list of January 2031"),
    ],
)
def test_a_slip_keeps_the_form_as_it_was_typed(site, query, message):
    page = site.get("committee/selection", club="<Moda>", **query)
    assert message in page
    assert 'value="&lt;Moda&gt;"' in page


def test_each_page_says_so_when_nothing_is_published():
    assert run_cli("init", "new").exit_code == 0
    for kind in ("season", "selection", "health"):
        assert "Publish a month first" in Site("new").get(f"committee/{kind}")
