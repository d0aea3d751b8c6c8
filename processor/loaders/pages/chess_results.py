"""A page of Chess-Results, as its Excel export would have it."""

import re

from processor.loaders.pages.markup import PageCell, PageLine, PageMarkup, PageTable, css_classes
from processor.loaders.tables.details import field_for_label
from processor.text.vocabulary import Vocabulary

PROGRAM = "Chess-Results"
_DATA = "crs1"
_COLOURS = {"farbewt": "w", "farbest": "b"}
# The page's own address. Its links also lead to the event's other sections.
_OWN_NUMBER = re.compile(r"(?i)(?:<form\b[^<>]{0,300}|saved from url=[^<>]{0,100})(tnr\d+)")


def recognises(markup: PageMarkup) -> bool:
    return "chess-results" in markup.title.lower() or any(
        _DATA in css_classes(own.node) for own in markup.tables
    )


def event_name(markup: PageMarkup) -> str:
    headings = (
        block.text for block in markup.blocks if isinstance(block, PageLine) and block.tag == "h2"
    )
    return next(headings, "")


def event_references(markup: PageMarkup) -> frozenset[str]:
    return frozenset(own.lower() for own in _OWN_NUMBER.findall(markup.html)[:1])


def extract_rows(markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]:
    rows = [
        [PROGRAM],
        ["Event", event_name(markup)],
        *([f"Last update, {own}"] for own in event_references(markup)),
    ]
    for block in markup.blocks:
        if isinstance(block, PageLine):
            if block.is_heading and vocabulary.parse_round_line(block.text):
                rows.append([block.text])
        elif _DATA in css_classes(block.node):
            rows += _with_colours(block)
        else:
            rows += [
                row for row in block.text_rows() if len(row) == 2 and _is_detail(row[0], vocabulary)
            ]
    return rows


def _is_detail(label: str, vocabulary: Vocabulary) -> bool:
    """The site's menus have two cells too, and so has a player's card."""
    return field_for_label(label, vocabulary) in {
        "time_control",
        "date",
        "event_id",
        "city",
        "federation",
        "chief_arbiter",
        "rounds",
    }


def _colour(cells: list[PageCell]) -> str:
    """Of the left-hand player. An empty box beside each name shows it."""
    boxes = (box for cell in cells if cell for box in cell.css("div"))
    shown = [_COLOURS[name] for box in boxes for name in css_classes(box) if name in _COLOURS]
    return shown[0] if len(set(shown)) == 2 else ""


def _with_colours(table: PageTable) -> list[list[str]]:
    rows, colours = table.text_rows(), list(map(_colour, table.cells))
    if not any(colours) or len(rows) != len(colours):
        return rows
    width = max(map(len, rows))
    for row, cells, colour in zip(rows, table.cells, colours, strict=True):
        is_header = any(cell and cell.tag == "th" for cell in cells) and sum(map(bool, row)) > 1
        row += [*[""] * (width - len(row)), "Colour" if is_header else colour]
    return rows
