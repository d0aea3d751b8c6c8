"""Reads the players, results and rounds of any layout that has one game a row."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from processor.loaders.cells import notations
from processor.loaders.cells.dates import parse_date
from processor.loaders.cells.values import (
    CellParsers,
    UnreadableCell,
    normalise_symbols,
    parse_half_points,
    parse_round_name,
    parse_start_number,
)
from processor.loaders.collector import Collector
from processor.loaders.containers.grid import cell_text
from processor.loaders.context import ReaderContext
from processor.loaders.events.game_table import GameTable, collect_events
from processor.loaders.events.two_sides import assign_columns_to_sides, drop_team_score_rows
from processor.loaders.tables.details import read_round_heading
from processor.loaders.tables.players import (
    find_player_columns,
    mark_blanks_unrated,
    parse_player_columns,
)
from processor.loaders.tables.ratings import report_unused_ratings, use_type_column_as_rating
from processor.loaders.tables.rows import (
    refuse_duplicate_columns,
    split_data_and_notes,
    warn_of_skipped_rows,
)
from processor.loaders.tables.section import SIDES, Section
from processor.loaders.trf_extras.match_rows import read_team_boards
from processor.loaders.trf_extras.teams import TeamBoards, mark_team_event
from processor.model.arrays import (
    NO_ROW,
    Array,
    factorize,
    group_rows,
    map_distinct,
    mask_of_rows,
    object_array,
)
from processor.model.codes import DRAW, LOSS, NOT_GIVEN, PLAYED, WIN, GameStatus
from processor.model.inputs import Entries, Pairings
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.model.table import COUNT, FLAG, Column, Columns, Unit
from processor.text.vocabulary import Vocabulary

# These stand in place of an entry, for an empty cell and for a word such as "bye".
_BLANK = -1
_NO_OPPONENT = -2
_SCORES_AND_STATUS = Unit(
    "White's and Black's half points, and the GameStatus",
    np.int8,
    (LOSS, LOSS, GameStatus.UNFINISHED),
)
_UNIQUE_FIELDS = {"result", "event", "type", "start", "end", "date", "round", "time_control"}
_UNIQUE_FIELDS |= {f"{side}{suffix}" for side in SIDES for suffix in ("", "_id", "_rating")}
# Excel turns 1-0 into this date.
_ONE_NIL_AS_DATE = "2000-01-01"
_THREE_NIL = re.compile(r"3 ?[-:] ?0|0 ?[-:] ?3")

# The column of the sheet that holds each of a player's details, by its column in Entries.
_PlayerColumns = dict[Column, int]


def read_game_rows(
    section: Section, into: Collector, context: ReaderContext, *, is_compiled: bool
) -> bool:
    """Reads a table of games, and says whether it had any."""
    use_type_column_as_rating(section)
    assign_columns_to_sides(section)
    refuse_duplicate_columns(section, section.fields, _UNIQUE_FIELDS)
    columns_by_side = _find_columns_of_sides(section)
    for side, columns in columns_by_side.items():
        if _name_or_id_column(columns) is None:
            raise refusal("missing-column", section.location, column=phrase(f"column.{side}"))
    result_column = section.find_column("result")
    if result_column is None:
        raise refusal("missing-column", section.location, column=phrase("column.result"))
    data_rows, note_rows = split_data_and_notes(section, [result_column], context)
    rows = drop_team_score_rows(section, data_rows, result_column)
    if not rows:
        return False
    table = GameTable(section, rows, into, context, is_compiled=is_compiled)
    if not is_compiled:
        table.team_boards = read_team_boards(section, rows, sorted(set(data_rows) - set(rows)))
    _collect_games(table, columns_by_side, result_column, note_rows)
    has_rating_column = any(Entries.rating in columns for columns in columns_by_side.values())
    report_unused_ratings(section, context, has_rating_column=has_rating_column)
    return True


def read_prepared_game_rows(
    section: Section,
    rows: list[int],
    into: Collector,
    context: ReaderContext,
    team_boards: TeamBoards | None = None,
) -> None:
    """Reads a table of our own making, whose columns and rows need no finding."""
    table = GameTable(section, rows, into, context, is_compiled=False)
    table.team_boards = team_boards
    result_column = section.fields.index("result")
    _collect_games(table, _find_columns_of_sides(section), result_column, note_rows=[])


def _find_columns_of_sides(section: Section) -> dict[str, _PlayerColumns]:
    return {
        side: find_player_columns([_strip_side(field, side) for field in section.fields])
        for side in SIDES
    }


def _strip_side(field: str, side: str) -> str:
    """Turns `white_rating` into `rating` for White, and into a blank for Black."""
    if field == side:
        return "name"
    return field.removeprefix(f"{side}_") if field.startswith(f"{side}_") else ""


def _name_or_id_column(columns: _PlayerColumns) -> int | None:
    return columns.get(Entries.name, columns.get(Entries.id))


def _collect_games(
    table: GameTable,
    columns_by_side: dict[str, _PlayerColumns],
    result_column: int,
    note_rows: list[int],
) -> None:
    """Adds the table's events, entries and pairings to the collector."""
    context = table.context
    collect_events(table)
    if table.team_boards:
        for event in set(table.event_numbers.tolist()):
            mark_team_event(table.collector, event, table.team_boards.team_names)
    white_score, black_score, status = _read_results(table, result_column)
    earlier_error_count = len(context.problems.errors)
    white = _collect_side(table, "white", columns_by_side["white"])
    black = _collect_side(table, "black", columns_by_side["black"])
    has_unreadable_players = len(context.problems.errors) > earlier_error_count
    rounds, dates = _read_rounds_and_dates(table, note_rows)

    lacks_white = white < 0
    lacks_black = black < 0
    has_blank_side = (white == _BLANK) | (black == _BLANK)
    has_two_scores = map_distinct(table.cells(result_column), _has_two_scores, bool)
    # A result such as 1-0 against a blank is more likely a lost name than a bye.
    has_lost_name = has_blank_side & has_two_scores & (status == PLAYED)
    for game in np.flatnonzero(has_lost_name | (lacks_white & lacks_black)).tolist():
        side = "white" if lacks_white[game] else "black"
        column = _name_or_id_column(columns_by_side[side]) or 0
        is_reported = has_unreadable_players and table.sheet.text(table.rows[game], column)
        if not is_reported:
            context.report_bad_cell(table.locate(game, column), "", "player")

    is_bye = lacks_white | lacks_black
    left_colour = _read_left_colours(table)
    # The player of a bye is always White, and a single score is that player's on either side.
    swaps_players = lacks_white | ((left_colour == "b") & ~is_bye)
    swaps_scores = swaps_players & (has_two_scores | ~is_bye)
    headers_give_colours = table.is_compiled or (
        "white" in table.section.fields and not table.has_team_boards()
    )
    pairings = {
        Pairings.event: table.event_numbers,
        Pairings.file: table.sheet.source.name,
        Pairings.round: rounds,
        Pairings.written_date: dates,
        Pairings.white: np.maximum(np.where(swaps_players, black, white), NO_ROW),
        Pairings.black: np.where(is_bye, NO_ROW, np.where(swaps_players, white, black)),
        Pairings.white_score: np.where(swaps_scores, black_score, white_score),
        Pairings.black_score: np.where(
            is_bye, LOSS, np.where(swaps_players, white_score, black_score)
        ),
        Pairings.status: np.where(is_bye, GameStatus.BYE, status),
        Pairings.has_colours: headers_give_colours | (left_colour != ""),
        Pairings.white_row: table.rows,
        Pairings.black_row: table.rows,
        Pairings.white_column: result_column,
        Pairings.black_column: result_column,
    }
    if {"white_points", "black_points"} <= set(table.section.fields):
        white_points = table.parse_field("white_points", _parse_points, Pairings.white_points.unit)
        black_points = table.parse_field("black_points", _parse_points, Pairings.black_points.unit)
        pairings[Pairings.white_points] = np.where(swaps_players, black_points, white_points)
        pairings[Pairings.black_points] = np.where(swaps_players, white_points, black_points)
    table.collector.pairings.add(len(table.rows), pairings)


def _parse_points(cell: Any) -> int:
    """Returns a player's half points so far, which Swiss-Chess puts in brackets."""
    half_points = parse_half_points(cell_text(cell).strip("()"))
    return NOT_GIVEN if half_points is None else half_points


def _read_left_colours(table: GameTable) -> Array:
    """Returns the left-hand player's colour, `w` or `b`, where a team's boards give it."""
    column = table.section.find_column("colour")
    if column is None or table.is_compiled or not table.has_team_boards():
        return np.full(len(table.rows), "")
    letters = map_distinct(table.cells(column), lambda cell: normalise_symbols(cell)[:1])
    white_letter = notations.letter_for_white(set(letters))
    colours = np.where(letters == white_letter, "w", "b")
    return np.where(letters == "", "", colours)


def _has_two_scores(result: Any) -> bool:
    return len(normalise_symbols(result)) > 1


def _gives_three_for_a_win(results: list[Any]) -> bool:
    """Says whether some game ends 3-0 or 0-3, and none ends 1-0."""
    if not any(_THREE_NIL.fullmatch(normalise_symbols(result)) for result in results):
        return False
    return not any(
        notations.parse_result(result) == (WIN, LOSS, PLAYED) and _has_two_scores(result)
        for result in results
    )


def _read_results(table: GameTable, column: int) -> tuple[Array, Array, Array]:
    """Returns each game's score for White, its score for Black, and its status."""
    cells = table.cells(column)
    distinct_cells = factorize(cells)[1]
    three_for_a_win = _gives_three_for_a_win(distinct_cells)

    def parse_cell(cell: Any) -> tuple[int, int, GameStatus]:
        if notations.is_half_as_date(cell):
            return DRAW, DRAW, PLAYED
        if isinstance(cell, date) and cell_text(cell) == _ONE_NIL_AS_DATE:
            cell = "1-0"
        if table.context.vocabulary.has_meaning(cell_text(cell), "unfinished"):
            cell = "*"
        result = notations.parse_result(cell, three_for_a_win)
        if result is None:
            raise UnreadableCell("result")
        return result

    results = table.context.parse_column(
        cells, parse_cell, lambda game: table.locate(game, column), _SCORES_AND_STATUS
    )
    white_score, black_score, status = results.T
    is_date = map_distinct(cells, lambda cell: isinstance(cell, date), bool)
    games_with_date = np.flatnonzero(is_date & (status == PLAYED))
    if len(games_with_date):
        location = table.locate(int(games_with_date[0]), column)
        table.context.problems.warn("result-as-date", location, count=len(games_with_date))
    return white_score, black_score, status


def _collect_side(table: GameTable, side: str, columns: _PlayerColumns) -> Array:
    """Adds one side's players to the collector, and returns each game's entry for that side.

    Rows of one event that write a player in the same way share an entry. A game without a player
    on this side has `_BLANK` or `_NO_OPPONENT`.
    """
    cells = {column: table.cells(sheet_column) for column, sheet_column in columns.items()}
    start_numbers = table.parse_field(f"{side}_number", parse_start_number, COUNT)
    if Entries.name in cells and not table.is_compiled:
        is_not_paired = _find_not_paired(table, start_numbers)
        cells[Entries.name] = np.where(is_not_paired, "bye", cells[Entries.name])
    groups, first_games = group_rows(table.event_numbers, start_numbers, *cells.values())

    def locate_cell(group: int, column: Column) -> Location:
        location = table.locate(int(first_games[group]), columns[column])
        return replace(location, game=None)

    distinct_cells = {column: values[first_games].tolist() for column, values in cells.items()}
    players = parse_player_columns(distinct_cells, locate_cell, table.context)
    if not table.is_compiled:
        mark_blanks_unrated(players, distinct_cells)
    if table.team_boards:
        players |= table.team_boards.entry_columns(side, groups, len(first_games))
    is_bye, is_blank = _find_byes_and_blanks(players, len(first_games), table.context.vocabulary)
    is_player = ~is_bye & ~is_blank

    entries = table.collector.entries
    new_entries = entries.row_count + np.cumsum(is_player) - 1
    entry_by_group = np.where(is_player, new_entries, np.where(is_bye, _NO_OPPONENT, _BLANK))
    games_of_players = first_games[is_player]
    details = {column: values[is_player] for column, values in players.items()}
    details |= {
        Entries.event: table.event_numbers[games_of_players],
        Entries.start_number: 0 if table.has_team_boards() else start_numbers[games_of_players],
        Entries.row: table.rows[games_of_players],
        Entries.column: _name_or_id_column(columns),
    }
    if f"{side}_newcomer" in table.section.fields:
        parse_flag = CellParsers(table.context.vocabulary).parse_flag
        is_marked = table.parse_field(f"{side}_newcomer", parse_flag, FLAG)
        details[Entries.is_newcomer] = mask_of_rows(groups[is_marked], len(first_games))[is_player]
    entries.add(len(games_of_players), details)
    entry_by_game: Array = entry_by_group[groups]
    return entry_by_game


def _find_byes_and_blanks(
    players: Columns, row_count: int, vocabulary: Vocabulary
) -> tuple[Array, Array]:
    """Returns masks of the rows that hold a word such as "bye", and of those that are blank."""
    blanks = np.full(row_count, "", object)
    names = players.get(Entries.name, blanks)
    ids = players.get(Entries.id, blanks)

    def means_nobody(word: str) -> bool:
        if word[:1].isdigit():
            return False
        return vocabulary.has_meaning(word, "bye") or vocabulary.has_meaning(word, "not_paired")

    id_flags = (not text or (not text.isdigit() and means_nobody(text)) for text in ids)
    lacks_id = np.fromiter(id_flags, bool, len(ids))
    name_means_nobody = map_distinct(names, lambda name: means_nobody(name) or name == "-", bool)
    is_bye = lacks_id & ((ids != "") | name_means_nobody)
    is_blank = lacks_id & (names == "") & ~is_bye
    return is_bye, is_blank


def _find_not_paired(table: GameTable, start_numbers: Array) -> Array:
    """Returns a mask of the games in which this side's name says "not paired", in any language.

    A pairing program gives such a side no number, and the game only one score. That shows only in
    a table where most games have a number and two scores.
    """
    game_count = len(start_numbers)
    if table.has_team_boards() or 2 * np.count_nonzero(start_numbers) <= game_count:
        return np.zeros(game_count, bool)
    results = table.cells(table.section.fields.index("result"))
    result_lengths = map_distinct(results, lambda cell: len(normalise_symbols(cell)), int)
    most_have_two_scores = 2 * np.count_nonzero(result_lengths > 1) > game_count
    is_not_paired: Array = (start_numbers == 0) & (result_lengths == 1) & most_have_two_scores
    return is_not_paired


def _read_rounds_and_dates(table: GameTable, note_rows: list[int]) -> tuple[Array, Array]:
    """Returns each game's round, and the index of its date among the collector's dates.

    They come from the game's own cells, and failing that from the heading above it.
    """
    vocabulary = table.context.vocabulary
    rounds, dates = _read_round_headings(table, note_rows)
    if table.section.find_column("round") is not None:
        cell_rounds = table.parse_field("round", lambda cell: parse_round_name(cell, vocabulary))
        rounds = np.where(cell_rounds != "", cell_rounds, rounds)
    date_column = table.section.find_column("date")
    if date_column is not None:
        groups, first_games = group_rows(table.event_numbers, table.cells(date_column))
        group_dates = []
        for game in first_games.tolist():
            cell = table.sheet.cell(table.rows[game], date_column)
            written_date = parse_date(cell, vocabulary, table.locate(game, date_column))
            group_dates.append(table.collector.add_date(written_date))
        cell_dates = np.array(group_dates)[groups]
        dates = np.where(cell_dates != NO_ROW, cell_dates, dates)
    return rounds, dates


def _read_round_headings(table: GameTable, note_rows: list[int]) -> tuple[Array, Array]:
    """Returns each game's round and date from the line above it, like `Round 1 on 2026/08/08`."""
    section = table.section
    sheet = table.sheet
    heading_by_row = {section.header_row: (section.details.round, section.details.round_date)}
    skipped_rows = []
    for row in note_rows:
        _, line = sheet.filled_cells(row)[0]
        if heading := read_round_heading(line, sheet.location_at(row), table.context.vocabulary):
            heading_by_row[row] = heading
        else:
            skipped_rows.append(row)
    warn_of_skipped_rows(section, skipped_rows, table.context)
    headings = heading_by_row.values()
    rounds = object_array(round_name for round_name, _ in headings)
    dates = np.array([table.collector.add_date(round_date) for _, round_date in headings])
    heading_by_game = np.searchsorted(list(heading_by_row), table.rows) - 1
    return rounds[heading_by_game], dates[heading_by_game]
