"""What a table of games may have: headers that stand twice, and a row for each team match."""

import re

from processor.loaders.cells.values import normalise_symbols, parse_half_points
from processor.loaders.tables.section import OTHER_RATING, PREFERRED_RATING, Section
from processor.model.codes import WIN

_OF_A_PLAYER = {
    "rating",
    PREFERRED_RATING,
    OTHER_RATING,
    "id",
    "fide_id",
    "national_id",
    "federation",
    "title",
    "number",
    "start_number",
}


def assign_columns_to_sides(section: Section) -> None:
    """Renames `No. White Rtg Result Black Rtg No.` so that each column says whose it is."""
    fields = section.fields
    if "white" not in fields and "black" not in fields:
        names = [column for column, name in enumerate(fields) if name == "name"]
        if not names and fields.count("rating") == 2:
            # Team boards: the header is the match itself, with each team's name over its players.
            names = [column - 1 for column, name in enumerate(fields) if name == "rating"]
            if "result" not in fields:
                filled = [
                    column
                    for column, _ in section.sheet.filled_cells(section.header_row)
                    if fields[column] != "colour"
                ]
                fields[filled[-1]] = "result"
        if len(names) == 2:
            fields[names[0]], fields[names[1]] = "white", "black"
    if "white" not in fields or "black" not in fields:
        return
    left, right = sorted((fields.index("white"), fields.index("black")))
    result = section.find_column("result")
    for name in _OF_A_PLAYER:
        columns = [column for column, other in enumerate(fields) if other == name]
        if len(columns) == 2:
            owners = [left, right]
        elif name == "title":
            owners = [
                left if column < (result if result and left < result < right else left) else right
                for column in columns
            ]
        else:
            continue
        for column, owner in zip(columns, owners, strict=True):
            fields[column] = f"{fields[owner]}_{name.removeprefix('start_')}"


def drop_team_score_rows(section: Section, rows: list[int], result: int) -> list[int]:
    """Team pairings put each match's score on a row above its boards."""
    board = section.find_column("board")
    if board is None:
        return rows
    sheet = section.sheet

    def is_board(row: int) -> bool:
        return bool(re.fullmatch(r"\d+[./-]\d+", sheet.text(row, board)))

    def is_match(row: int) -> bool:
        scores = [
            parse_half_points(part)
            for part in re.split(r"[-:]", normalise_symbols(sheet.cell(row, result)))
        ]
        return len(scores) == 2 and None not in scores and sum(score or 0 for score in scores) > WIN

    if any(map(is_board, rows)):
        return [
            row
            for row in rows
            if is_board(row) or not (is_match(row) or sheet.text(row, board).rstrip(".").isdigit())
        ]
    if rows and is_match(rows[0]) and not all(map(is_match, rows[:2])):
        return [row for row in rows if not is_match(row)]
    return rows
