"""The running server, spoken to directly."""

import http.client
from urllib.parse import urlsplit

import pytest

from tests.support.running import run_cli
from tests.web.conftest import running_app


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RATING_PROCESSOR_HOME", str(home))
        with running_app() as address:
            yield urlsplit(address), home


def ask(address, path, method="GET", **headers):
    connection = http.client.HTTPConnection(address.hostname, address.port)
    connection.request(
        method, path, headers={name.replace("_", "-"): value for name, value in headers.items()}
    )
    return connection.getresponse()


def test_the_printed_address_leads_in(server):
    address, _ = server
    key = address.query.removeprefix("key=")
    assert (address.hostname, ask(address, f"/?{address.query}").getheader("Location")) == (
        "127.0.0.1",
        f"/{key}/begin",
    )
    page = ask(address, f"/{key}/")
    assert (page.status, "default-src 'self'" in page.getheader("Content-Security-Policy")) == (
        200,
        True,
    )


@pytest.mark.parametrize(
    "path", ["/", "/?key=", "/?key=0", "/new", "/static/app.css", "/0/", "/demo", "/%C5%9F/"]
)
def test_nothing_without_the_key(server, path):
    address, home = server
    assert (
        [ask(address, path, method).status for method in ("GET", "POST")],
        list(home.iterdir()),
    ) == ([403, 403], [])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_nothing_for_other_hosts_and_sites(server, headers):
    address, home = server
    key = address.query.removeprefix("key=")
    found = [
        ask(address, f"/{key}/", **headers).status,
        ask(address, f"/{key}/demo", "POST", **headers).status,
    ]
    assert (found, list(home.iterdir())) == ([403, 403], [])


def test_a_port_in_use_or_a_folder_that_is_none(server):
    assert "port-in-use" in run_cli("app", "--port", server[0].port, "--no-browser").stderr
    assert "not-a-federation" in run_cli("app", ".", "--no-browser").stderr
