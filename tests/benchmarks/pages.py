"""The app's pages, timed through Flask's test client."""

from processor.web import tasks
from processor.web.application import make_app
from tests.benchmarks import inputs
from tests.benchmarks.timing import Stopwatch
from tests.support.layouts import save_file


class Visitor:
    def __init__(self, federation):
        tasks._PATIENCE = 3600  # so that each answer is the finished page, and not its progress
        self.client = make_app(federation).test_client()
        self.root = self.client.get("/begin").location

    def time(self, path, expected, **request):
        watch = Stopwatch()
        response = self.client.open(self.root + path, follow_redirects=True, **request)
        took = watch.read()
        assert response.status_code == 200, path
        assert expected in response.text, path
        return took

    def answer(self, name, expected):
        """From the click to the page of questions that follows it."""
        came_from = {"Referer": f"http://localhost{self.root}2026-01/questions"}
        form = {"kind": "guest", "name": name}
        return self.time("2026-01/answer", expected, method="POST", data=form, headers=came_from)


def answering(federation):
    """One more file brings two rated players who are on no list, and so two questions."""
    one, other = "Far, Away", "Long, Gone"
    header = ["event", "type", "start", "round", "white", "white_rating", "black_id", "result"]
    games = [
        ["Cup", "standard", "2025-12-06", 1, name, 1900, 20_000_000 + n, "1-0"]
        for n, name in enumerate([one, other])
    ]
    save_file(federation / "2026-01" / "cup.csv", [header, *games])
    visitor = Visitor(federation)
    return {
        "opening the month": visitor.time("2026-01/questions", one),
        "an answer": visitor.answer(one, other),
        "the last answer": visitor.answer(other, "2026-01/review"),
        "the review": visitor.time("2026-01/review", "2026-01/publish"),
    }


def looking_up(federation):
    """The first search also takes in the reports that the app has not yet seen."""
    everyone, visitor = inputs.players(50_000), Visitor(federation)
    one, other = [player for player in everyone if player.rating][:2]
    return {
        "first search": visitor.time("players", one.id, query_string={"q": one.name}),
        "search": visitor.time("players", other.id, query_string={"q": other.name}),
        "search, two letters": visitor.time("players", "player?id=", query_string={"q": "ak"}),
        "player's page": visitor.time("player", other.name, query_string={"id": other.id}),
    }
