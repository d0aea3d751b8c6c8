"""Times the app's pages through Flask's test client."""

from processor.web import tasks
from processor.web.application import make_app
from tests.benchmarks import inputs
from tests.benchmarks.timing import Stopwatch
from tests.support.layouts import save_file


class TimedClient:
    """Opens the pages of one federation, checks that each has an expected text, and times it."""

    def __init__(self, federation):
        # With so long a wait, each response is the finished page, and not its progress.
        tasks._WAIT_SECONDS = 3600
        self.client = make_app(federation).test_client()
        self.root = self.client.get("/begin").location

    def time_page(self, path, expected_text, **request):
        stopwatch = Stopwatch()
        response = self.client.open(self.root + path, follow_redirects=True, **request)
        timing = stopwatch.elapsed()
        assert response.status_code == 200, path
        assert expected_text in response.text, path
        return timing

    def time_answer(self, guest_name, expected_text):
        """Times the answer that a player is a guest, from the click to the page that follows."""
        headers = {"Referer": f"http://localhost{self.root}2026-01/questions"}
        form = {"kind": "guest", "name": guest_name}
        return self.time_page(
            "2026-01/answer", expected_text, method="POST", data=form, headers=headers
        )

    def time_search(self, search_text, expected_text):
        return self.time_page("players", expected_text, query_string={"q": search_text})


def time_answering(federation):
    """Adds a file with two rated players who are on no list, and times the two questions."""
    first_guest = "Far, Away"
    second_guest = "Long, Gone"
    rows = [
        ["event", "type", "start", "round", "white", "white_rating", "black_id", "result"],
        ["Cup", "standard", "2025-12-06", 1, first_guest, 1900, inputs.FIRST_ID, "1-0"],
        ["Cup", "standard", "2025-12-06", 1, second_guest, 1900, inputs.FIRST_ID + 1, "1-0"],
    ]
    save_file(federation / "2026-01" / "cup.csv", rows)
    client = TimedClient(federation)
    return {
        "opening the month": client.time_page("2026-01/questions", expected_text=first_guest),
        "an answer": client.time_answer(first_guest, expected_text=second_guest),
        "the last answer": client.time_answer(second_guest, expected_text="2026-01/review"),
        "the review": client.time_page("2026-01/review", expected_text="2026-01/publish"),
    }


def time_lookups(federation):
    """Times searches and a player's page.

    The first search and the first page also take in the reports that the app has not yet seen.
    """
    players = inputs.make_players(50_000)
    first, second = [player for player in players if player.rating][:2]
    client = TimedClient(federation)
    return {
        "first search": client.time_search(first.name, expected_text=first.id),
        "search": client.time_search(second.name, expected_text=second.id),
        "search, two letters": client.time_search("ak", expected_text="player?id="),
        "first player's page": client.time_page(
            "player", first.name, query_string={"id": first.id}
        ),
        "player's page": client.time_page("player", second.name, query_string={"id": second.id}),
    }
