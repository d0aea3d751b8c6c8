"""A page of the site that Vega writes for an event."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from processor.loaders.pages.markup import (
    PageCell,
    PageLine,
    PageMarkup,
    PageTable,
    css_classes,
    find_descendants,
    node_text,
)
from processor.text.vocabulary import Vocabulary

PROGRAM = "Vega"
_COLOUR_BY_CLASS = {"cw": "w", "cb": "b"}
_FORFEIT_CLASS = "cf"
_DATE = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})")
# A city and its federation, such as "Ankara (TUR)".
_VENUE = re.compile(r"(.*?) ?\(([A-Z]{3})\)")
# These select what stands beside the name in a name's cell.
_NUMBER_SELECTOR = ".idn, .sort-num"
_RATING_SELECTOR = ".rating"
_TITLE_SELECTOR = ".title, .title2, .notitle, .notitle2"
_EXTRAS_SELECTOR = ".player-data-box, .fed, .title-box"
_WITHDRAWN_MARK = "(W)"
_NAME_FIELDS = ("name", "white", "black")


def recognises(markup: PageMarkup) -> bool:
    return "vegachess" in markup.html.lower() or bool(markup.tree.css_first("td div.res"))


def event_name(markup: PageMarkup) -> str:
    return markup.title or markup.first_heading("h1")


def event_references(markup: PageMarkup) -> frozenset[str]:
    return frozenset()


def extract_rows(markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]:
    rows = [["Event", event_name(markup)]]
    is_only_table = len(markup.tables) == 1
    for block in markup.blocks:
        if isinstance(block, PageLine):
            rows += _rows_of_heading(block, vocabulary)
        elif _is_worth_reading(block, is_only_table, vocabulary):
            rows += _rows_of_table(block, vocabulary)
    return rows


def _rows_of_heading(line: PageLine, vocabulary: Vocabulary) -> list[list[str]]:
    """Returns rows for the round, the dates or the venue, if the line is a heading with one."""
    if not line.is_heading:
        return []
    if vocabulary.parse_round_line(line.text):
        return [[line.text]]
    if _DATE.match(line.text):
        dates = [f"{year}-{month}-{day}" for day, month, year in _DATE.findall(line.text)]
        return [["Date", " to ".join(dates)]]
    venue = _VENUE.fullmatch(line.text)
    if venue and line.tag == "h5":
        city, federation = venue.groups()
        return [["Location", city], ["Federation", federation]]
    return []


def _is_worth_reading(table: PageTable, is_only_table: bool, vocabulary: Vocabulary) -> bool:
    """Says whether this is a crosstable, a table of pairings, or the table of players.

    Players' cards and rating reports may be out of date.
    """
    top_rows = table.text_rows()[:2]
    fields = [vocabulary.field_for_header(cell) for row in top_rows for cell in row]
    name_column_count = sum(1 for field in fields if field in _NAME_FIELDS)
    if name_column_count == 2:
        return "result" in fields
    is_crosstable = bool(table.node.css_first("div.res, .hole")) or {"1", "2"} <= set(top_rows[0])
    is_player_table = is_only_table and {"k", "games", "result"}.isdisjoint(fields)
    return is_crosstable or is_player_table


def _rows_of_table(table: PageTable, vocabulary: Vocabulary) -> list[list[str]]:
    header_row = _find_header_row(table)
    title_rows = [[node_text(cells[0])] for cells in table.cells[:header_row] if cells]
    headers = list(map(node_text, table.cells[header_row]))
    body = table.cells[header_row + 1 :]
    columns: list[list[str]] = []
    for column, header in enumerate(headers):
        cells = [row[column] if column < len(row) else None for row in body]
        if vocabulary.field_for_header(header) in _NAME_FIELDS:
            columns += _split_name_column(header, cells, headers, vocabulary)
        else:
            texts = list(map(_read_cell, cells))
            has_start_numbers = bool(table.node.css_first(_NUMBER_SELECTOR))
            columns.append([_translate_header(header, texts, has_start_numbers), *texts])
    return title_rows + [list(row) for row in zip(*columns, strict=True)]


def _find_header_row(table: PageTable) -> int:
    """Returns the first row that has more than two cells. Those above it are titles."""
    for row, cells in enumerate(table.cells):
        if sum(1 for cell in cells if cell) > 2:
            return row
    return 0


@dataclass(frozen=True)
class _NameCell:
    number: str = ""
    title: str = ""
    name: str = ""
    rating: str = ""


def _split_name_column(
    header: str, cells: list[PageCell], all_headers: list[str], vocabulary: Vocabulary
) -> list[list[str]]:
    """Returns a column for the names, and columns for the titles, numbers and ratings beside them.

    Each begins with its header. A column that the table has already is not made again.
    """
    players = list(map(_parse_name_cell, cells))
    table_fields = set(map(vocabulary.field_for_header, all_headers))
    numbers = [player.number for player in players]
    ratings = [player.rating for player in players]
    columns = []
    if "title" not in table_fields:
        columns.append(["Title", *(player.title for player in players)])
    columns.append([header, *(player.name for player in players)])
    if any(numbers) and "N" not in all_headers:
        columns.append(["SNo.", *numbers])
    if any(ratings) and "rating" not in table_fields:
        columns.append(["Rtg", *ratings])
    return columns


def _parse_name_cell(cell: PageCell) -> _NameCell:
    """Takes the cell apart. Only the name is left in it afterwards."""
    if cell is None:
        return _NameCell()
    number = node_text(cell.css_first(_NUMBER_SELECTOR))
    title = node_text(cell.css_first(_TITLE_SELECTOR)).strip("-")
    rating = node_text(cell.css_first(_RATING_SELECTOR))
    for selector in (_NUMBER_SELECTOR, _TITLE_SELECTOR, _RATING_SELECTOR, _EXTRAS_SELECTOR):
        for node in reversed(find_descendants(cell, selector)):
            node.remove()
    name = node_text(cell).replace(_WITHDRAWN_MARK, "").strip()
    # Words in brackets, such as "( half point bye )", name nobody.
    if re.fullmatch(r"\(.*\)", name):
        name = "bye"
    return _NameCell(number, title, name, rating)


def _translate_header(header: str, cells: list[str], has_start_numbers: bool) -> str:
    """Returns the header as an export would have it.

    `N` is the starting number, and so is an `ID` that only counts the players. `#` counts the rows,
    so it is a rank if the names have their starting numbers beside them.
    """
    counts_players = set(cells) == {str(number) for number in range(1, len(cells) + 1)}
    if header == "N" or (header == "ID" and counts_players):
        return "No."
    return "Rk." if header == "#" and has_start_numbers else header


def _read_cell(cell: PageCell) -> str:
    """Returns a cell's text, with a round's game put into Chess-Results' notation.

    Only a CSS class tells a forfeit from a game.
    """
    if cell is None:
        return ""
    score_node = cell.css_first(".res")
    if not score_node:
        return _read_cell_without_opponent(cell)
    opponent_nodes = [node for node in cell.css("div") if "res" not in css_classes(node)]
    if not opponent_nodes:
        return _read_cell_without_opponent(cell)
    score = node_text(score_node)
    opponent = node_text(opponent_nodes[-1])
    classes = css_classes(opponent_nodes[-1])
    is_forfeit = _FORFEIT_CLASS in classes
    if not opponent.isdigit():
        is_bye = is_forfeit or not opponent.strip("-")
        return f"-{score.strip('-')}" if is_bye else node_text(cell)
    if is_forfeit:
        return opponent + ("+" if score.startswith(("1", "+")) else "-")
    colour = next((letter for name, letter in _COLOUR_BY_CLASS.items() if name in classes), "?")
    return f"{opponent}{colour}{score}"


def _read_cell_without_opponent(cell: LexborNode) -> str:
    """Returns the text of any other cell, such as a round robin's, with its forfeits as signs."""
    for forfeit in find_descendants(cell, f".{_FORFEIT_CLASS}"):
        forfeit.replace_with(_as_forfeit(node_text(forfeit)))
    text = node_text(cell)
    return _as_forfeit(text) if _FORFEIT_CLASS in css_classes(cell) else text


def _as_forfeit(text: str) -> str:
    """Turns a result such as `1 - 0` into `+ - -`. A longer text is left as it is."""
    if len(text) > len("1 - 0"):
        return text
    return text.replace("1", "+").replace("0", "-").replace("½", "-")
