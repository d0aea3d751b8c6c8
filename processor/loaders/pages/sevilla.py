"""A page of the site that Sevilla writes for an event.

Its words are in the organiser's language, so the tables and columns are known by their markup.
"""

import re
from typing import NamedTuple

from processor.loaders.cells.values import normalise_symbols
from processor.loaders.pages.markup import PageMarkup, PageTable, css_classes, node_text
from processor.text.vocabulary import Vocabulary

PROGRAM = "Sevilla"
_DATE = re.compile(r"\d{1,4}[./-]\d{1,2}[./-]\d{2,4}")
_NAME_CLASSES = {"gm_white", "gm_black", "plt_name"}


class _Heading(NamedTuple):
    """The two lines above every page: the event, and then `Group 1 - Round 3 - 17-1-2025`."""

    event: str
    group: str
    subject: str  # This is the round's name, or whatever else the page shows.
    date: str


class _Evening:
    """An evening for postponed games, which has no number and may share its name with others."""

    def __init__(self, heading: _Heading) -> None:
        self._name = f"{heading.subject} {heading.date}".strip()
        self._last_turn_by_player: dict[str, int] = {}

    def add_game(self, sides: list[str]) -> str:
        """Returns the game's round. A player's second game of the evening is in another."""
        players = list(filter(None, sides))
        turns = [self._last_turn_by_player.get(player, 0) for player in players]
        turn = max(turns, default=0) + 1
        self._last_turn_by_player.update(dict.fromkeys(players, turn))
        return self._name if turn == 1 else f"{self._name} ({turn})"


def recognises(markup: PageMarkup) -> bool:
    return "Sevilla" in markup.html and bool(markup.tree.css_first("#MainTitleTable"))


def event_name(markup: PageMarkup) -> str:
    heading = _read_heading(markup)
    return " - ".join(filter(None, (heading.event, heading.group)))


def event_references(markup: PageMarkup) -> frozenset[str]:
    return frozenset()


def extract_rows(markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]:
    heading = _read_heading(markup)
    round_names = _round_names_in_menu(markup)
    rows = [["Event", event_name(markup)], *_rows_of_dates(markup)]
    if last_round := max(map(vocabulary.round_number, round_names), default=0):
        rows.append(["Number of rounds", str(last_round)])
    for table in markup.tables:
        match table.node.id:
            case "GamesTable" if not _is_one_players_games(table, heading):
                rows += _rows_of_round(table, heading, vocabulary)
            case "GameFileTable":
                rows += _rows_of_crosstable(table, is_grid=False)
            case "XTable":
                rows += _rows_of_crosstable(table, is_grid=True)
            case "RankColumn":
                rows += _rows_of_ranking(table)
    return rows


def _read_heading(markup: PageMarkup) -> _Heading:
    """The page's title is either the group or the subject, which shows where the one ends."""
    event, subtitle, *_ = [*map(node_text, markup.tree.css("#MainTitleTable tr")), "", ""]
    before_date, _, date = subtitle.rpartition(" - ")
    if _DATE.fullmatch(date):
        subtitle = before_date
    else:
        date = ""
    title = markup.title
    if subtitle.startswith(f"{title} - "):
        return _Heading(event, title, subtitle.removeprefix(f"{title} - "), date)
    if title and subtitle.endswith(title):
        return _Heading(event, subtitle.removesuffix(title).strip(" -"), title, date)
    group, _, subject = subtitle.partition(" - ")
    return _Heading(event, group, subject, date)


def _round_names_in_menu(markup: PageMarkup) -> set[str]:
    return set(map(node_text, markup.tree.css("#MenuTable a[href*='-Rd']")))


def _rows_of_dates(markup: PageMarkup) -> list[list[str]]:
    """The table of details has the start and then the end."""
    cells = map(node_text, markup.tree.css("#GroupInfoTable td"))
    dates = filter(_DATE.fullmatch, cells)
    return [[label, date] for label, date in zip(("Start", "End"), dates, strict=False)]


def _find_columns(table: PageTable, header_row: int, classes: set[str]) -> list[int]:
    headers = table.cells[header_row]
    return [column for column, cell in enumerate(headers) if cell and css_classes(cell) & classes]


def _is_one_players_games(table: PageTable, heading: _Heading) -> bool:
    """A player's page has a table of games too. It is headed with their name, and has no date."""
    is_in_every_game = all(heading.subject in row for row in table.text_rows()[1:])
    has_both_sides = len(_find_columns(table, 0, _NAME_CLASSES)) == 2
    return not heading.date and (is_in_every_game or not has_both_sides)


def _rows_of_round(table: PageTable, heading: _Heading, vocabulary: Vocabulary) -> list[list[str]]:
    columns = _find_columns(table, 0, _NAME_CLASSES) + _find_columns(table, 0, {"gm_result"})
    if len(columns) != 3:
        return table.text_rows()
    is_numbered = vocabulary.round_number(heading.subject)
    evening = _Evening(heading)
    rows = [["Board", "Round", "Date", "White", "Black", "Result"]]
    for board, cells in enumerate(table.cells[1:], 1):
        texts = [node_text(cells[column]) for column in columns if column < len(cells)]
        # Sevilla writes a double forfeit as 0-0.
        texts = ["-/-" if normalise_symbols(text) == "0-0" else text for text in texts]
        if any(texts):
            round_name = heading.subject if is_numbered else evening.add_game(texts[:2])
            rows.append([str(board), round_name, heading.date, *texts])
    return rows


def _rows_of_crosstable(table: PageTable, *, is_grid: bool) -> list[list[str]]:
    """The names stand under the page's title, and a grid's opponents under their initials."""
    header, *players = table.text_rows()
    headers = header[2:]
    if is_grid:
        headers[: len(players)] = map(str, range(1, len(players) + 1))
    return [["No.", "Name", *headers], *players]


def _rows_of_ranking(table: PageTable) -> list[list[str]]:
    """Counts the points from the wins and draws, since the score may be of any system."""
    columns = [
        column
        for css_class in ("rc_name", "rc_wins", "rc_draws")
        for column in _find_columns(table, min(1, len(table.cells) - 1), {css_class})
    ]
    if len(columns) != 3:
        return []
    rows = [["Rank", "Name", "Points"]]
    for rank, cells in enumerate(table.cells[2:], 1):
        if len(cells) > max(columns):
            name, wins, draws = (node_text(cells[column]) for column in columns)
            if re.fullmatch(r"[0-9]{1,3} [0-9]{1,3}", f"{wins} {draws}"):
                rows.append([str(rank), name, f"{int(wins) + int(draws) / 2:g}"])
    return rows
