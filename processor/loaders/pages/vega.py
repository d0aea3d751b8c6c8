"""A page of the site that Vega writes for an event."""

import re
from dataclasses import dataclass

from processor.loaders.pages.markup import (
    PageCell,
    PageLine,
    PageMarkup,
    PageTable,
    css_classes,
    node_text,
)
from processor.text.vocabulary import Vocabulary

PROGRAM = "Vega"
_COLOURS = {"cw": "w", "cb": "b"}
_FORFEIT = "cf"
_DAY = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})")
# What stands in a name's cell beside the name.
_NUMBER, _RATING = ".idn, .sort-num", ".rating"
_TITLE = ".title, .title2, .notitle, .notitle2"
_TRIMMINGS = ".player-data-box, .fed, .title-box"
_NAMES = ("name", "white", "black")


def recognises(markup: PageMarkup) -> bool:
    return "vegachess" in markup.html.lower() or bool(markup.tree.css_first("td div.res"))


def event_name(markup: PageMarkup) -> str:
    headings = (
        block.text for block in markup.blocks if isinstance(block, PageLine) and block.tag == "h1"
    )
    return markup.title or next(headings, "")


def event_references(markup: PageMarkup) -> frozenset[str]:
    return frozenset()


def extract_rows(markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]:
    rows = [["Event", event_name(markup)]]
    for block in markup.blocks:
        if isinstance(block, PageLine):
            rows += _details(block, vocabulary)
        elif _is_wanted(block, len(markup.tables), vocabulary):
            rows += _table_rows(block, vocabulary)
    return rows


def _details(line: PageLine, vocabulary: Vocabulary) -> list[list[str]]:
    if not line.is_heading:
        return []
    if vocabulary.parse_round_line(line.text):
        return [[line.text]]
    if _DAY.match(line.text):
        days = [f"{year}-{month}-{day}" for day, month, year in _DAY.findall(line.text)]
        return [["Date", " to ".join(days)]]
    place = re.fullmatch(r"(.*?) ?\(([A-Z]{3})\)", line.text)
    return [["Location", place[1]], ["Federation", place[2]]] if place and line.tag == "h5" else []


def _is_wanted(table: PageTable, on_page: int, vocabulary: Vocabulary) -> bool:
    """Crosstables, pairings, and the table of players. Cards and rating reports may be out of date."""
    fields = [vocabulary.field_for_header(cell) for row in table.text_rows()[:2] for cell in row]
    if sum(field in _NAMES for field in fields) == 2:
        return "result" in fields
    is_crosstable = bool(table.node.css_first("div.res, .hole")) or {"1", "2"} <= set(
        table.text_rows()[0]
    )
    return is_crosstable or (on_page == 1 and not {"k", "games", "result"} & set(fields))


@dataclass(frozen=True)
class _Named:
    number: str
    title: str
    name: str
    rating: str


def _taken_apart(cell: PageCell) -> _Named:
    if cell is None:
        return _Named("", "", "", "")
    number, title, rating = (node_text(cell.css_first(part)) for part in (_NUMBER, _TITLE, _RATING))
    for part in (_NUMBER, _TITLE, _RATING, _TRIMMINGS):
        for node in reversed(cell.css(part)):
            if node.mem_id != cell.mem_id:
                node.remove()
    name = re.sub(r"\(W\)", "", node_text(cell)).strip()  # withdrawn
    is_nobody = re.fullmatch(r"\(.*\)", name)  # such as "( half point bye )"
    return _Named(number, title.strip("-"), "bye" if is_nobody else name, rating)


def _table_rows(table: PageTable, vocabulary: Vocabulary) -> list[list[str]]:
    """Each name's cell gives a column for the number, title and rating in it, unless the table has that column."""
    at = next((at for at, cells in enumerate(table.cells) if sum(map(bool, cells)) > 2), 0)
    titles = [[node_text(cells[0])] for cells in table.cells[:at] if cells]
    header, body = list(map(node_text, table.cells[at])), table.cells[at + 1 :]
    columns: list[list[str]] = []
    for column, words in enumerate(header):
        cells = [row[column] if column < len(row) else None for row in body]
        if vocabulary.field_for_header(words) not in _NAMES:
            shown = list(map(_result, cells))
            columns.append(
                [_header(words, shown, has_own_numbers=bool(table.node.css_first(_NUMBER))), *shown]
            )
            continue
        named, taken = list(map(_taken_apart, cells)), set(map(vocabulary.field_for_header, header))
        columns += [["Title", *(own.title for own in named)]] if "title" not in taken else []
        columns.append([words, *(own.name for own in named)])
        if any(own.number for own in named) and "N" not in header:
            columns.append(["SNo.", *(own.number for own in named)])
        if any(own.rating for own in named) and "rating" not in taken:
            columns.append(["Rtg", *(own.rating for own in named)])
    return titles + [list(row) for row in zip(*columns, strict=True)]


def _header(words: str, cells: list[str], has_own_numbers: bool) -> str:
    """`N` is the starting number, and so is an `ID` that only counts the players. `#` counts the rows."""
    counts_players = set(cells) == {str(number) for number in range(1, len(cells) + 1)}
    if words == "N" or (words == "ID" and counts_players):
        return "No."
    return "Rk." if words == "#" and has_own_numbers else words


def _result(cell: PageCell) -> str:
    """A round's cell in Chess-Results' notation. Only a class tells a forfeit from a game."""
    if cell is None:
        return ""
    score = cell.css_first(".res")
    opponents = [own for own in cell.css("div") if "res" not in css_classes(own)] if score else []
    if not opponents:
        return _in_grid(cell)
    points, opponent, classes = (
        node_text(score),
        node_text(opponents[-1]),
        css_classes(opponents[-1]),
    )
    if not opponent.isdigit():
        return (
            f"-{points.strip('-')}"
            if _FORFEIT in classes or not opponent.strip("-")
            else node_text(cell)
        )
    if _FORFEIT in classes:
        return opponent + ("+" if points.startswith(("1", "+")) else "-")
    colour = next((letter for name, letter in _COLOURS.items() if name in classes), "?")
    return f"{opponent}{colour}{points}"


def _in_grid(cell: PageCell) -> str:
    if cell is None:
        return ""
    for forfeit in [own for own in cell.css(f".{_FORFEIT}") if own.mem_id != cell.mem_id]:
        forfeit.replace_with(_as_forfeit(node_text(forfeit)))
    return _as_forfeit(node_text(cell)) if _FORFEIT in css_classes(cell) else node_text(cell)


def _as_forfeit(words: str) -> str:
    return (
        words.replace("1", "+").replace("0", "-").replace("½", "-")
        if len(words) <= len("1 - 0")
        else words
    )
