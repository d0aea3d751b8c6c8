"""Two quirks of tables of games: headers that appear twice, and a row for each team match."""

import re

from processor.loaders.cells.values import normalise_symbols, parse_half_points
from processor.loaders.tables.section import OTHER_RATING, PREFERRED_RATING, Section
from processor.model.codes import WIN

# A board of a team match is numbered like "3.1", for match 3 and board 1.
TEAM_BOARD = re.compile(r"\d+[./-]\d+")

_PLAYER_FIELDS = {
    "rating",
    PREFERRED_RATING,
    OTHER_RATING,
    "id",
    "fide_id",
    "national_id",
    "federation",
    "title",
    "points",
    "number",
    "start_number",
}


def assign_columns_to_sides(section: Section) -> None:
    """Renames the fields of `No. White Rtg Result Black Rtg No.` so that each says whose it is."""
    fields = section.fields
    if "white" not in fields and "black" not in fields:
        _label_name_columns(section)
    if "white" not in fields or "black" not in fields:
        return
    left_name, right_name = sorted((fields.index("white"), fields.index("black")))
    result_column = section.find_column("result")
    # A title before this column is the left-hand player's.
    divider = left_name
    if result_column and left_name < result_column < right_name:
        divider = result_column
    for field in _PLAYER_FIELDS:
        columns = _columns_of_field(fields, field)
        if len(columns) == 2:
            name_columns = [left_name, right_name]
        elif field == "title":
            name_columns = [left_name if column < divider else right_name for column in columns]
        else:
            continue
        for column, name_column in zip(columns, name_columns, strict=True):
            side = fields[name_column]
            fields[column] = f"{side}_{field.removeprefix('start_')}"


def _columns_of_field(fields: list[str], field: str) -> list[int]:
    return [column for column, name in enumerate(fields) if name == field]


def _label_name_columns(section: Section) -> None:
    """Takes the two columns of names as White's and Black's, where no header says so."""
    fields = section.fields
    name_columns = _columns_of_field(fields, "name")
    if not name_columns and fields.count("rating") == 2:
        # On team boards the header is the match itself, with each team's name over its players.
        name_columns = [column - 1 for column in _columns_of_field(fields, "rating")]
        if "result" not in fields:
            headers = section.sheet.filled_cells(section.header_row)
            headed_columns = [column for column, _ in headers if fields[column] != "colour"]
            fields[headed_columns[-1]] = "result"
    if len(name_columns) == 2:
        fields[name_columns[0]] = "white"
        fields[name_columns[1]] = "black"


def drop_team_score_rows(section: Section, rows: list[int], result_column: int) -> list[int]:
    """Returns the rows of games. Team pairings put each match's score on a row above its boards."""
    board_column = section.find_column("board")
    if board_column is None:
        return rows
    sheet = section.sheet

    def has_team_board(row: int) -> bool:
        return bool(TEAM_BOARD.fullmatch(sheet.text(row, board_column)))

    def has_match_number(row: int) -> bool:
        return sheet.text(row, board_column).rstrip(".").isdigit()

    def has_match_score(row: int) -> bool:
        result = normalise_symbols(sheet.cell(row, result_column))
        scores = [parse_half_points(part) for part in re.split(r"[-:]", result)]
        if len(scores) != 2 or None in scores:
            return False
        return sum(score or 0 for score in scores) > WIN

    def is_game(row: int) -> bool:
        return has_team_board(row) or not (has_match_score(row) or has_match_number(row))

    if any(map(has_team_board, rows)):
        return [row for row in rows if is_game(row)]
    if rows and has_match_score(rows[0]) and not all(map(has_match_score, rows[:2])):
        return [row for row in rows if not has_match_score(row)]
    return rows
