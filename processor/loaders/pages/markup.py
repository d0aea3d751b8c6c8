"""A page's lines and tables, in order. Nothing is fetched, and nothing is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from processor.loaders.containers.grid import check_limit
from processor.model.locations import Location
from processor.text.vocabulary import Vocabulary

_INVISIBLE_TAGS = ["script", "style", "noscript", "template", "select", "svg"]
_HEADING_TAGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
# Each of these begins and ends a line.
_BLOCK_TAGS = {
    *_HEADING_TAGS,
    "br",
    "div",
    "p",
    "li",
    "tr",
    "td",
    "th",
    "table",
    "center",
    "section",
    "hr",
    "pre",
}
# An opening or closing tag of an element that can be nested. The group is the closing slash.
_NESTING_TAG = re.compile(
    r"(?i)<(/?)(?:div|table|section|ul|ol|dl|center|blockquote|nav|main|article|fieldset)\b"
)
# This marks a <br> in a node's text, where an ordinary newline means nothing.
_LINE_BREAK = "\u2028"
# A title may claim to span any number of columns.
_MAX_COLUMN_SPAN = 50

# It is None in the places that are covered by a cell that spans several.
PageCell = LexborNode | None


@dataclass(frozen=True)
class PageLine:
    text: str
    # This is set only for a heading, and for text that keeps its spacing ("pre").
    tag: str = ""

    @property
    def is_heading(self) -> bool:
        return self.tag in _HEADING_TAGS


@dataclass(frozen=True)
class PageTable:
    node: LexborNode
    cells: list[list[PageCell]]

    def text_rows(self) -> list[list[str]]:
        """Returns the cells' texts. A title that fills a row gives a row for each of its lines."""
        rows: list[list[str]] = []
        for cells in self.cells:
            filled_cells = [cell for cell in cells if cell and node_text(cell)]
            if len(filled_cells) == 1 and _LINE_BREAK in filled_cells[0].text():
                rows += [[line] for line in _split_lines(filled_cells[0])]
            else:
                rows.append(list(map(node_text, cells)))
        return rows


def _collapse_spaces(text: str) -> str:
    return " ".join(text.split())


def _split_lines(node: LexborNode) -> list[str]:
    """Returns the lines of a node whose breaks have been marked, leaving out the blank ones."""
    lines = map(_collapse_spaces, node.text().split(_LINE_BREAK))
    return [line for line in lines if line]


def node_text(node: PageCell) -> str:
    return _collapse_spaces(node.text()) if node else ""


def css_classes(node: LexborNode) -> set[str]:
    return set((node.attributes.get("class") or "").lower().split())


def find_descendants(node: LexborNode, selector: str) -> list[LexborNode]:
    """Returns the matches inside the node. Unlike `node.css`, it leaves out the node itself."""
    return [match for match in node.css(selector) if match.mem_id != node.mem_id]


def _check_nesting(html: str, location: Location) -> None:
    """Refuses a page that is nested so deeply that parsing it would take minutes."""
    steps = (-1 if is_closing else 1 for is_closing in _NESTING_TAG.findall(html))
    depths = accumulate(steps, lambda depth, step: max(depth + step, 0))
    check_limit("page_depth", max(depths, default=0), location)


class PageMarkup:
    """A parsed page. Its `blocks` are its lines of text and its tables of data, in order."""

    def __init__(self, html: str, location: Location, vocabulary: Vocabulary) -> None:
        _check_nesting(html, location)
        self.html = html
        self._location = location
        self._vocabulary = vocabulary
        self.tree = LexborHTMLParser(_strip_php(html))
        self.tree.strip_tags(_INVISIBLE_TAGS)
        self.title = node_text(self.tree.css_first("title"))
        self.blocks = list(self._read_blocks(self.tree.body)) if self.tree.body else []

    @property
    def tables(self) -> list[PageTable]:
        return [block for block in self.blocks if isinstance(block, PageTable)]

    def first_heading(self, tag: str) -> str:
        """Returns the text of the first heading with this tag, or a blank if there is none."""
        for block in self.blocks:
            if isinstance(block, PageLine) and block.tag == tag:
                return block.text
        return ""

    def _read_blocks(self, body: LexborNode) -> Iterator[PageLine | PageTable]:
        # The stack holds the nodes that are still to be visited. A None in it ends a line.
        stack: list[LexborNode | None] = [body]
        line_parts: list[str] = []
        while stack:
            node = stack.pop()
            if node is None or node.tag in _BLOCK_TAGS:
                if line := _collapse_spaces("".join(line_parts)):
                    yield PageLine(line)
                line_parts = []
            if node is None:
                continue
            if node.tag == "-text":
                line_parts.append(node.text_content or "")
            elif node.tag == "pre":
                yield PageLine(node.text(), "pre")
            elif node.tag in _HEADING_TAGS and not node.css_first("table"):
                yield from _read_heading(node)
            elif node.tag == "table" and self._holds_data(node):
                captions = [child for child in node.iter() if child.tag == "caption"]
                for caption in captions:
                    yield from _read_heading(caption)
                yield self._read_table(node)
            else:
                if node.tag in _BLOCK_TAGS or node is body:
                    stack.append(None)
                children = list(node.iter(include_text=True))
                stack += reversed(children)

    def _holds_data(self, table: LexborNode) -> bool:
        """A table with tables in it only lays the page out, unless it has a header of its own."""
        rows = _cells_by_row(table)
        has_inner_table = any(cell.css_first("table") for row in rows for cell in row)
        if has_inner_table:
            return any(map(self._is_header, rows))
        return any(len(row) > 1 for row in rows)

    def _is_header(self, row: list[LexborNode]) -> bool:
        texts = [node_text(cell) for cell in row if not cell.css_first("table")]
        return sum(1 for text in texts if self._vocabulary.field_for_header(text)) > 1

    def _read_table(self, table: LexborNode) -> PageTable:
        rows = _cells_by_row(table)
        for inner_table in reversed(find_descendants(table, "td table, th table")):
            if len(_cells_by_row(inner_table)) > 1:
                # This is a player's card, which the page shows on a click.
                inner_table.remove()
        for separator in table.css("br, div, p"):
            separator.insert_after(_LINE_BREAK if separator.tag == "br" else " ")
        cells = _expand_spans(rows, self._location)
        check_limit("cells", sum(map(len, cells)), self._location)
        return PageTable(table, cells)


def _strip_php(html: str) -> str:
    """Vega writes each page a second time, with PHP in it for a server."""
    before_php, *parts = html.split("<?php")
    return before_php + "".join(part.partition("?>")[2] for part in parts)


def _read_heading(node: LexborNode) -> list[PageLine]:
    for line_break in node.css("br"):
        line_break.insert_after(_LINE_BREAK)
    return [PageLine(line, node.tag or "") for line in _split_lines(node)]


def _cells_by_row(table: LexborNode) -> list[list[LexborNode]]:
    rows = [row for row_group in table.iter() for row in row_group.iter() if row.tag == "tr"]
    return [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]


def _read_span(cell: LexborNode, attribute: str) -> int:
    text = (cell.attributes.get(attribute) or "").strip()
    return max(int(text), 1) if re.fullmatch(r"[0-9]{1,4}", text) else 1


def _expand_spans(rows: list[list[LexborNode]], location: Location) -> list[list[PageCell]]:
    """Puts every cell in its own column, whatever spans the rows and columns before it."""
    next_free_row_by_column: dict[int, int] = {}
    grid = []
    for row_number, row in enumerate(rows):
        cells: list[PageCell] = []
        for cell in row:
            while next_free_row_by_column.get(len(cells), 0) > row_number:
                cells.append(None)
            width = min(_read_span(cell, "colspan"), _MAX_COLUMN_SPAN)
            height = _read_span(cell, "rowspan")
            if height > 1:
                for column in range(len(cells), len(cells) + width):
                    next_free_row_by_column[column] = row_number + height
            cells.append(cell)
            cells += [None] * (width - 1)
            check_limit("columns", len(cells), location)
        grid.append(cells)
    return grid
