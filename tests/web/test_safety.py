"""The running server refuses what it should, as plain HTTP requests show."""

import http.client
from urllib.parse import urlsplit

import pytest

from tests.support.running import run_cli
from tests.web.conftest import running_app_command


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Returns the folder in which the server would make its federations."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def address(home):
    """Starts the server, and yields the parts of the address that it prints."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RATING_PROCESSOR_HOME", str(home))
        with running_app_command() as printed_address:
            yield urlsplit(printed_address)


@pytest.fixture
def key(address):
    return address.query.removeprefix("key=")


def send_request(address, path, method="GET", headers=None):
    connection = http.client.HTTPConnection(address.hostname, address.port)
    connection.request(method, path, headers=headers or {})
    return connection.getresponse()


def test_the_printed_address_leads_into_the_app(address, key):
    assert address.hostname == "127.0.0.1"
    assert send_request(address, f"/?{address.query}").getheader("Location") == f"/{key}/begin"
    response = send_request(address, f"/{key}/")
    assert response.status == 200
    assert "default-src 'self'" in response.getheader("Content-Security-Policy")


@pytest.mark.parametrize(
    "path", ["/", "/?key=", "/?key=0", "/new", "/static/app.css", "/0/", "/demo", "/%C5%9F/"]
)
def test_a_request_without_the_key_is_refused(address, home, path):
    assert send_request(address, path, "GET").status == 403
    assert send_request(address, path, "POST").status == 403
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_request_for_another_host_or_from_another_site_is_refused(address, home, key, headers):
    assert send_request(address, f"/{key}/", "GET", headers).status == 403
    assert send_request(address, f"/{key}/demo", "POST", headers).status == 403
    assert list(home.iterdir()) == []


def test_the_app_refuses_a_port_in_use_and_a_folder_that_is_no_federation(address):
    assert "port-in-use" in run_cli("app", "--port", address.port, "--no-browser").stderr
    assert "not-a-federation" in run_cli("app", ".", "--no-browser").stderr
