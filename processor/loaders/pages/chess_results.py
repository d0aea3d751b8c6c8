"""A page of Chess-Results, as its Excel export would have it."""

import re

from processor.loaders.pages.markup import PageCell, PageLine, PageMarkup, PageTable, css_classes
from processor.loaders.tables.details import field_for_label
from processor.text.vocabulary import Vocabulary

PROGRAM = "Chess-Results"
_DATA_TABLE_CLASS = "crs1"
_COLOUR_BY_CLASS = {"farbewt": "w", "farbest": "b"}
# The event's number is taken from the page's own address, which stands in its form and in the
# comment that a browser adds on saving. The page's links also lead to the event's other sections.
_EVENT_NUMBER = re.compile(r"(?i)(?:<form\b[^<>]{0,300}|saved from url=[^<>]{0,100})(tnr\d+)")
_DETAIL_FIELDS = {
    "time_control",
    "date",
    "event_id",
    "city",
    "federation",
    "chief_arbiter",
    "rounds",
}


def recognises(markup: PageMarkup) -> bool:
    return "chess-results" in markup.title.lower() or any(map(_is_data_table, markup.tables))


def event_name(markup: PageMarkup) -> str:
    return markup.first_heading("h2")


def event_references(markup: PageMarkup) -> frozenset[str]:
    match = _EVENT_NUMBER.search(markup.html)
    return frozenset([match[1].lower()]) if match else frozenset()


def extract_rows(markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]:
    rows = [[PROGRAM], ["Event", event_name(markup)]]
    rows += [[f"Last update, {reference}"] for reference in event_references(markup)]
    for block in markup.blocks:
        if isinstance(block, PageLine):
            if block.is_heading and vocabulary.parse_round_line(block.text):
                rows.append([block.text])
        elif _is_data_table(block):
            rows += _rows_with_colours(block)
        else:
            rows += [row for row in block.text_rows() if _is_event_detail(row, vocabulary)]
    return rows


def _is_data_table(table: PageTable) -> bool:
    return _DATA_TABLE_CLASS in css_classes(table.node)


def _is_event_detail(row: list[str], vocabulary: Vocabulary) -> bool:
    """The label is checked because the site's menus and a player's card have two cells too."""
    return len(row) == 2 and field_for_label(row[0], vocabulary) in _DETAIL_FIELDS


def _left_player_colour(cells: list[PageCell]) -> str:
    """Returns `w`, `b` or a blank. An empty box beside each name shows that player's colour."""
    boxes = (box for cell in cells if cell for box in cell.css("div"))
    classes = (css_class for box in boxes for css_class in css_classes(box))
    colours = [_COLOUR_BY_CLASS[name] for name in classes if name in _COLOUR_BY_CLASS]
    return colours[0] if len(set(colours)) == 2 else ""


def _rows_with_colours(table: PageTable) -> list[list[str]]:
    """Returns the table's rows, with a Colour column added if the page shows the colours."""
    rows = table.text_rows()
    colours = list(map(_left_player_colour, table.cells))
    if not any(colours) or len(rows) != len(colours):
        return rows
    width = max(map(len, rows))
    for row, cells, colour in zip(rows, table.cells, colours, strict=True):
        has_header_cell = any(cell and cell.tag == "th" for cell in cells)
        filled_count = len(row) - row.count("")
        is_header = has_header_cell and filled_count > 1
        row.extend([""] * (width - len(row)))
        row.append("Colour" if is_header else colour)
    return rows
