"""Finds the teams in a table of board pairings, where each match's row stands above its boards."""

import re
from bisect import bisect

from processor.loaders.events.two_sides import TEAM_BOARD
from processor.loaders.tables.section import SIDES, Section
from processor.loaders.trf_extras.teams import TeamBoards, clean_team_name

_BOARD_NUMBER = re.compile(r"\d{1,3}$")


def read_team_boards(
    section: Section, game_rows: list[int], match_rows: list[int]
) -> TeamBoards | None:
    """Returns the teams of each game, or None if the table is not of a team event.

    Only where boards are numbered like "3.1" does a team keep to its side of the table.
    """
    sheet = section.sheet
    board_column = section.find_column("board")
    if board_column is None:
        return None
    labels = [sheet.text(row, board_column) for row in game_rows]
    if not match_rows and not any(map(TEAM_BOARD.fullmatch, labels)):
        return None
    heading_rows = sorted([section.header_row, *match_rows])

    def team_above(row: int, label: str, side: str) -> str:
        column = section.find_column(side)
        if column is None or not TEAM_BOARD.fullmatch(label):
            return ""
        heading_row = heading_rows[bisect(heading_rows, row) - 1]
        if heading_row == section.header_row and not _is_match_header(section):
            return ""
        return clean_team_name(sheet.text(heading_row, column))

    teams_by_side = {
        side: [team_above(row, label, side) for row, label in zip(game_rows, labels, strict=True)]
        for side in SIDES
    }
    numbers = map(_BOARD_NUMBER.search, labels)
    return TeamBoards(teams_by_side, [int(number[0]) if number else 0 for number in numbers])


def _is_match_header(section: Section) -> bool:
    """Says whether the header is the match itself: it has a score, and no word for the result."""
    header = section.sheet.text(section.header_row, section.fields.index("result"))
    return not any(map(str.isalpha, header))
