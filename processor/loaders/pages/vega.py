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
from processor.text.names.folding import fold_alphanumeric, strip_title
from processor.text.vocabulary import Vocabulary

PROGRAM = "Vega"
_COLOUR_BY_CLASS = {"cw": "w", "cb": "b"}
_FORFEIT_CLASS = "cf"
_DATE = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})")
# A city and its federation, such as "Ankara (TUR)".
_VENUE = re.compile(r"(.*?) ?\(([A-Z]{3})\)")
# These select what stands beside the name in a name's cell.
_NUMBER_SELECTOR = ".idn, .sort-num, .idwhite, .idblack"
_RATING_SELECTOR = ".rating"
_TITLE_SELECTOR = ".title, .title2, .notitle, .notitle2"
_EXTRAS_SELECTOR = ".player-data-box, .fed, .title-box"
_NUMBERED_NAME = re.compile(r"([0-9]{1,4}) (.+)")
_WITHDRAWN_MARK = "(W)"
_NAME_FIELDS = ("name", "white", "black")
# In the table of players, a name links to the player's page at FIDE.
_FIDE_LINK = re.compile(r"ratings\.fide\.com/(?:card\.phtml\?event=|profile/)(\d+)")
# The pages of statistics and of the play system have these labels, here without their spaces.
_LABEL_BY_VEGAS_LABEL = {
    "datebegin": "Start",
    "dateend": "End",
    "rounds": "Number of rounds",
    "numberofrounds": "Number of rounds",
    "moverate": "Time control",
    "place": "Location",
    "federation": "Federation",
}


def recognises(markup: PageMarkup) -> bool:
    return "vegachess" in markup.html.lower() or bool(markup.tree.css_first("td div.res"))


def event_name(markup: PageMarkup) -> str:
    return markup.title or markup.first_heading("h1")


def event_references(markup: PageMarkup) -> frozenset[str]:
    return frozenset()


def extract_rows(markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]:
    rows = extract_details(markup)
    is_only_table = len(markup.tables) == 1
    for block in markup.blocks:
        if isinstance(block, PageLine):
            rows += rows_of_round_heading(block, vocabulary)
        elif _is_worth_reading(block, is_only_table, vocabulary):
            rows += rows_of_table(block, vocabulary)
    return rows


def extract_details(markup: PageMarkup) -> list[list[str]]:
    """Returns a label and a value for each thing that the page says of the whole event."""
    rows = [["Event", event_name(markup)]]
    for block in markup.blocks:
        if isinstance(block, PageTable):
            rows += _details_in_table(block)
        elif block.is_heading:
            rows += _details_in_heading(block)
    return [[label, value] for label, value in rows if value]


def _with_iso_dates(text: str) -> str:
    """Vega always writes the day first, so its dates need not be in doubt."""
    return _DATE.sub(r"\3/\2/\1", text)


def _details_in_table(table: PageTable) -> list[list[str]]:
    pairs = (map(node_text, cells) for cells in table.cells if len(cells) == 2)
    return [
        [label, _with_iso_dates(value)]
        for vegas_label, value in pairs
        if (label := _LABEL_BY_VEGAS_LABEL.get(fold_alphanumeric(vegas_label)))
    ]


def _details_in_heading(line: PageLine) -> list[list[str]]:
    if _DATE.match(line.text):
        return [["Date", _with_iso_dates(line.text)]]
    venue = _VENUE.fullmatch(line.text)
    if venue and line.tag == "h5":
        city, federation = venue.groups()
        return [["Location", city], ["Federation", federation]]
    return []


def rows_of_round_heading(line: PageLine, vocabulary: Vocabulary) -> list[list[str]]:
    is_round_heading = line.is_heading and vocabulary.parse_round_line(line.text)
    return [[_with_iso_dates(line.text)]] if is_round_heading else []


def _is_worth_reading(table: PageTable, is_only_table: bool, vocabulary: Vocabulary) -> bool:
    """Says whether this is a crosstable, a table of pairings, or the table of players.

    Players' cards and rating reports may be out of date. The summaries by federation repeat some
    pairings, each under a caption.
    """
    top_rows = table.text_rows()[:2]
    fields = [vocabulary.field_for_header(cell) for row in top_rows for cell in row]
    name_column_count = sum(1 for field in fields if field in _NAME_FIELDS)
    if name_column_count == 2:
        return "result" in fields and (is_only_table or not table.node.css_first("caption"))
    is_crosstable = bool(table.node.css_first("div.res, .hole")) or {"1", "2"} <= set(top_rows[0])
    is_report = bool({"k", "games", "result"} & set(fields)) or "ARO" in top_rows[0]
    is_player_table = is_only_table and name_column_count == 1 and not is_report
    return is_crosstable or is_player_table


def rows_of_table(table: PageTable, vocabulary: Vocabulary) -> list[list[str]]:
    header_row = _find_header_row(table)
    title_rows = [[node_text(cells[0])] for cells in table.cells[:header_row] if cells]
    headers = list(map(node_text, table.cells[header_row]))
    body = table.cells[header_row + 1 :]
    # Reading a name takes its number out of the cell, so this is looked at first.
    has_start_numbers = any(
        cell and cell.css_first(_NUMBER_SELECTOR)
        for row in body
        for header, cell in zip(headers, row, strict=False)
        if vocabulary.field_for_header(header) in _NAME_FIELDS
    )
    columns: list[list[str]] = []
    for column, header in enumerate(headers):
        cells = [row[column] if column < len(row) else None for row in body]
        if vocabulary.field_for_header(header) in _NAME_FIELDS:
            columns += _split_name_column(header, cells, headers, vocabulary)
        else:
            texts = list(map(_read_cell, cells))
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
    fide_id: str = ""


def _split_name_column(
    header: str, cells: list[PageCell], all_headers: list[str], vocabulary: Vocabulary
) -> list[list[str]]:
    """Returns a column for the names, and columns for whatever else stands in their cells.

    Each begins with its header. A column that the table has already is not made again.
    """
    players = list(map(_parse_name_cell, cells))
    table_fields = set(map(vocabulary.field_for_header, all_headers))
    numbers = [player.number for player in players]
    ratings = [player.rating for player in players]
    fide_ids = [player.fide_id for player in players]
    columns = []
    if "title" not in table_fields:
        columns.append(["Title", *(player.title for player in players)])
    columns.append([header, *(player.name for player in players)])
    if any(numbers) and "N" not in all_headers:
        columns.append(["SNo.", *numbers])
    if any(ratings) and "rating" not in table_fields:
        columns.append(["Rtg", *ratings])
    if any(fide_ids) and "fide_id" not in table_fields:
        columns.append(["FIDE ID", *fide_ids])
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
    # Each version of Vega has another class for the start number before a name.
    if numbered_name := _NUMBERED_NAME.fullmatch(name):
        number, name = numbered_name.groups()
    # Words in brackets, such as "( half point bye )", name nobody.
    if re.fullmatch(r"\(.*\)", name):
        name = "bye"
    # On some pages, nothing but a space parts the title from the name.
    plain_name = strip_title(name)
    if name.endswith(plain_name):
        title = title or name.removesuffix(plain_name).strip()
        name = plain_name
    link = _FIDE_LINK.search(cell.html or "")
    return _NameCell(number, title, name, rating, link[1] if link else "")


def _translate_header(header: str, cells: list[str], has_start_numbers: bool) -> str:
    """Returns the header as an export would have it.

    `N`, `NW` and `NB` are starting numbers, and so is an `ID` that only counts the players. `#`
    counts the rows, so it is a rank if the names have their starting numbers beside them.
    """
    counts_players = set(cells) == {str(number) for number in range(1, len(cells) + 1)}
    if header in ("N", "NW", "NB") or (header == "ID" and counts_players):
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
