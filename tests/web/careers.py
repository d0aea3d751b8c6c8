"""Reads players' pages in a browser, and works out separately what they should say.

The expected figures come from the public CSV lists and the reports' sheets, read with openpyxl.
"""

import calendar
import re
from collections import Counter, defaultdict
from typing import NamedTuple

import openpyxl

from tests.support.running import read_csv
from tests.web.visitor import site_address

NO_GAME_STATUSES = {"forfeit", "bye", "no result", "left out by decision", "already rated"}
RESULT_WORDS = {1: "Won", 0.5: "Drew", 0: "Lost"}
COLOUR_WORDS = {"White": "had White", "Black": "had Black", "Not known": "colour not known"}

# This makes each player's page, presses its buttons, and returns what it showed by player ID.
_READ_PAGES = """async (ids) => {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const texts = (root, selector) => all(root, selector).map((element) => element.textContent);
  const rows = (root, selector) => all(root, `${selector} tbody tr`).map((row) => texts(row, "td"));

  function readRecord(card, button) {
    button.click();
    return { colours: rows(card, ".tally"), wins: rows(card, ".best-wins") };
  }

  async function readOpponents(card) {
    card.querySelector("button").click();
    while (!card.querySelector(".opponent-choices")) await new Promise(queueTask);
    const opponents = [];
    for (let index = 0; ; index++) {
      card.querySelector(".opponent-choices + button")?.click();
      const choice = all(card, ".opponent-choices button")[index];
      if (!choice) return opponents;
      choice.click();
      const games = all(card, ".meetings li").map((game) => texts(game, "b, a, small"));
      opponents.push({ name: texts(card, "h3")[0], totals: rows(card, ".tally"), games });
      all(card, "button").pop().click();
    }
  }

  const queueTask = (resolve) => setTimeout(resolve);
  // The browser would not let the history be written so often.
  history.replaceState = () => {};
  const pages = {};
  for (const id of ids) {
    const main = document.createElement("main");
    main.append(...(await renderPlayer(new URLSearchParams({ id }))));
    const byType = (selector, read) => Object.fromEntries(all(main, selector).map(read));
    const recordCard = main.querySelector(".record");
    const opponentsCard = main.querySelector(".opponents");
    pages[id] = {
      graph: byType(".graph g", (line) => [line.getAttribute("class"), texts(line, "title")]),
      lineCount: all(main, ".graph polyline").length,
      past: byType(".standing", (card) => [texts(card, "h2")[0], texts(card, ".past")]),
      records: byType(".record-types button", (button) => [
        button.textContent,
        readRecord(recordCard, button),
      ]),
      opponents: opponentsCard ? await readOpponents(opponentsCard) : [],
    };
  }
  return pages;
}"""


class Game(NamedTuple):
    period: str
    type: str
    event: str
    round: str
    opponent_id: str
    opponent_name: str
    opponent_rating: int
    colour: str
    score: float


def read_pages(page, folder, player_ids):
    page.goto("about:blank")
    page.goto(site_address(folder))
    page.wait_for_selector("h1")
    return page.evaluate(_READ_PAGES, list(player_ids))


def month_name(period):
    return f"{calendar.month_name[int(period[5:])]} {period[:4]}"


def short_month_name(period):
    return f"{month_name(period)[:3]} {period[:4]}"


def _sheet_rows(report_path, title):
    workbook = openpyxl.load_workbook(report_path, read_only=True)
    header, *rows = workbook[title].values
    workbook.close()
    return [defaultdict(lambda: None, zip(header, cells, strict=False)) for cells in rows]


def present_ids(folder):
    """Returns the ID that each changed one has become, by the latest English report."""
    decisions = _sheet_rows(max(folder.glob("reports/ratings-*.xlsx")), "Carry-over decisions")
    return {row["ID"]: row["Value"] for row in decisions if row["Decision"] == "same-person"}


def listed_ratings(folder, new_ids=None):
    """Returns the ratings of the public CSV lists, by ID, then type, then period."""
    ratings = defaultdict(lambda: defaultdict(dict))
    for path in sorted(folder.glob("public/ratings-*.csv")):
        for row in read_csv(path):
            player_id = (new_ids or {}).get(row["id"], row["id"])
            ratings[player_id][row["type"]][row["period"]] = int(row["rating"])
    return ratings


def played_games(folder):
    """Returns the games in the English reports that were played, by the player's present ID."""
    new_ids = present_ids(folder)
    games_by_id = defaultdict(list)
    for path in sorted(folder.glob("reports/ratings-*.xlsx")):
        for row in _sheet_rows(path, "Games"):
            # The sheet of a month without games has only a note.
            if not row["Status"] or row["Status"] in NO_GAME_STATUSES:
                continue
            game = Game(
                period=path.stem.removeprefix("ratings-"),
                type=row["Type"],
                event=row["Event"],
                round=row["Round"],
                opponent_id=new_ids.get(row["Opponent's ID"], row["Opponent's ID"]),
                opponent_name=row["Opponent"],
                opponent_rating=row["Opponent's rating"],
                colour=row["Colour"] or "Not known",
                score=row["Score"],
            )
            games_by_id[new_ids.get(row["ID"], row["ID"])].append(game)
    return games_by_id


def tally_row(label, games):
    counts = Counter(game.score for game in games)
    percentage = int(100 * sum(game.score for game in games) / len(games) + 0.5)
    return [label, *map(str, (len(games), counts[1], counts[0.5], counts[0])), f"{percentage}%"]


def _tally_rows(games, labels, label_of):
    groups = {label: [game for game in games if label_of(game) == label] for label in labels}
    return [tally_row(label, group) for label, group in groups.items() if group]


def check_graph(shown, ratings_by_type, opening_points=()):
    """Checks every point. `opening_points` are the types and texts that may precede the lists."""
    expected = {
        (rating_type, f"{month_name(period)}: {rating}")
        for rating_type, ratings in ratings_by_type.items()
        for period, rating in ratings.items()
    }
    points = {(line, text) for line, texts in shown["graph"].items() for text in texts}
    if points:
        assert points - set(opening_points) == expected
    else:
        # One list is too little for a graph.
        assert len({text.partition(":")[0] for _, text in expected}) <= 1


def check_peaks(shown, ratings_by_type):
    expected = {}
    for rating_type, ratings in ratings_by_type.items():
        peak = max(ratings.values())
        period = min(period for period, rating in ratings.items() if rating == peak)
        expected[rating_type] = f"Peak on this site's lists: {peak}, in {month_name(period)}."
    peaks = {
        title.lower(): sentence
        for title, sentences in shown["past"].items()
        for sentence in sentences
        if sentence.startswith("Peak")
    }
    assert peaks == expected


def earlier_peaks(shown):
    """Returns the peaks that are said to be from before the site's lists, by type."""
    return {
        title.lower(): int(match[1])
        for title, sentences in shown["past"].items()
        if (match := re.search(r"Highest known rating: (\d+)", " ".join(sentences)))
    }


def check_records(shown, games, names_by_id):
    assert shown["records"].keys() == {game.type for game in games}
    for rating_type, record in shown["records"].items():
        games_of_type = [game for game in games if game.type == rating_type]
        colour_rows = _tally_rows(games_of_type, COLOUR_WORDS, lambda game: game.colour)
        assert record["colours"] == [*colour_rows, tally_row("Total", games_of_type)]

        best_by_opponent = {}
        wins = [game for game in games_of_type if game.score == 1 and game.opponent_rating]
        for game in sorted(wins, key=lambda game: (game.opponent_rating, game.period)):
            best_by_opponent[game.opponent_id] = game
        best_wins = sorted(best_by_opponent.values(), key=lambda game: -game.opponent_rating)
        shown_ratings = [int(rating) for _, rating, _ in record["wins"]]
        assert shown_ratings == [game.opponent_rating for game in best_wins[:5]]
        possible_rows = [
            [
                names_by_id[game.opponent_id],
                str(game.opponent_rating),
                short_month_name(game.period),
            ]
            for game in best_wins
        ]
        assert all(row in possible_rows for row in record["wins"])


def _game_texts(game):
    facts = [
        game.type,
        game.round and f"round {game.round}",
        COLOUR_WORDS[game.colour],
        game.opponent_rating and f"opponent rated {game.opponent_rating}",
    ]
    facts_text = " · ".join(filter(None, facts))
    return [RESULT_WORDS[game.score], short_month_name(game.period), facts_text]


def check_opponents(shown, games, names_by_id):
    expected = []
    for opponent_id in {game.opponent_id for game in games}:
        meetings = [game for game in games if game.opponent_id == opponent_id]
        totals = _tally_rows(meetings, ("Standard", "Rapid", "Blitz"), lambda game: game.type)
        if len(totals) > 1:
            totals.append(tally_row("Total", meetings))
        expected.append((names_by_id[opponent_id], totals, sorted(map(_game_texts, meetings))))
    found = [
        (
            opponent["name"],
            opponent["totals"],
            sorted([result, month, facts] for result, _, month, facts in opponent["games"]),
        )
        for opponent in shown["opponents"]
    ]
    assert sorted(found) == sorted(expected)


def check_every_page(page, folder, opening_points_by_id):
    """Checks everyone who is on a list or has a page, and returns what was read by ID."""
    ratings_by_id = listed_ratings(folder, present_ids(folder))
    games_by_id = played_games(folder)
    all_games = sorted(
        (game for games in games_by_id.values() for game in games), key=lambda game: game.period
    )
    names_by_id = {game.opponent_id: game.opponent_name for game in all_games}
    players = _sheet_rows(max(folder.glob("reports/ratings-*.xlsx")), "Carry-over players")
    names_by_id |= {row["ID"]: row["Name"] for row in players}

    pages_by_id = read_pages(page, folder, sorted({*ratings_by_id, *games_by_id}))
    for player_id, shown in pages_by_id.items():
        check_graph(shown, ratings_by_id[player_id], opening_points_by_id.get(player_id, ()))
        check_peaks(shown, ratings_by_id[player_id])
        if shown["records"] or ratings_by_id[player_id]:
            check_records(shown, games_by_id[player_id], names_by_id)
            check_opponents(shown, games_by_id[player_id], names_by_id)
    return pages_by_id
