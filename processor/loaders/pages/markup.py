"""A page's lines and tables, in order. Nothing is fetched, and nothing is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from processor.loaders.containers.grid import check_limit
from processor.model.locations import Location
from processor.text.vocabulary import Vocabulary

_UNSEEN = ["script", "style", "noscript", "template", "select", "svg"]
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
_BLOCKS = {
    *_HEADINGS,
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
_NESTING = re.compile(
    r"(?i)<(/?)(?:div|table|section|ul|ol|dl|center|blockquote|nav|main|article|fieldset)\b"
)
_BREAK = "\u2028"
_WIDEST_CELL = 50  # columns; a title may claim to span any number

PageCell = LexborNode | None  # None under a cell that spans several


@dataclass(frozen=True)
class PageLine:
    text: str
    tag: str = ""  # of a heading, or of text that keeps its spacing

    @property
    def is_heading(self) -> bool:
        return self.tag in _HEADINGS


@dataclass(frozen=True)
class PageTable:
    node: LexborNode
    cells: list[list[PageCell]]

    def text_rows(self) -> list[list[str]]:
        """A title that fills a row may have several lines, and each becomes a row."""
        found: list[list[str]] = []
        for cells in self.cells:
            filled = [cell for cell in cells if cell and node_text(cell)]
            if len(filled) == 1 and _BREAK in filled[0].text():
                found += [
                    [words] for line in filled[0].text().split(_BREAK) if (words := _tidy(line))
                ]
            else:
                found.append(list(map(node_text, cells)))
        return found


def _tidy(words: str) -> str:
    return " ".join(words.split())


def node_text(node: PageCell) -> str:
    return _tidy(node.text()) if node else ""


def css_classes(node: LexborNode) -> set[str]:
    return set((node.attributes.get("class") or "").lower().split())


def check_nesting(html: str, location: Location) -> None:
    """Refuses a page that is nested so deeply that parsing it would take minutes."""
    steps = (-1 if is_closing else 1 for is_closing in _NESTING.findall(html))
    depths = accumulate(steps, lambda depth, step: max(depth + step, 0))
    check_limit("page_depth", max(depths, default=0), location)


class PageMarkup:
    def __init__(self, content: str, where: Location, vocabulary: Vocabulary) -> None:
        check_nesting(content, where)
        self.html, self._where, self._vocabulary = content, where, vocabulary
        self.tree = LexborHTMLParser(_without_php(content))
        self.tree.strip_tags(_UNSEEN)
        self.title = node_text(self.tree.css_first("title"))
        self.blocks = list(self._blocks(self.tree.body)) if self.tree.body else []

    @property
    def tables(self) -> list[PageTable]:
        return [block for block in self.blocks if isinstance(block, PageTable)]

    def _blocks(self, body: LexborNode) -> Iterator[PageLine | PageTable]:
        waiting: list[LexborNode | None] = [body]  # None ends a line
        words: list[str] = []
        while waiting:
            node = waiting.pop()
            if node is None or node.tag in _BLOCKS:
                if line := _tidy("".join(words)):
                    yield PageLine(line)
                words = []
            if node is None:
                continue
            if node.tag == "-text":
                words.append(node.text_content or "")
            elif node.tag == "pre":
                yield PageLine(node.text(), "pre")
            elif node.tag in _HEADINGS and not node.css_first("table"):
                yield from _heading(node)
            elif node.tag == "table" and self._holds_data(node):
                for caption in [own for own in node.iter() if own.tag == "caption"]:
                    yield from _heading(caption)
                yield self._table(node)
            else:
                waiting += [None] if node.tag in _BLOCKS or node is body else []
                waiting += reversed(list(node.iter(include_text=True)))

    def _holds_data(self, table: LexborNode) -> bool:
        """A table with tables in it only lays the page out, unless it has a header of its own."""
        rows = _rows_of(table)
        if not any(cell.css_first("table") for row in rows for cell in row):
            return any(len(row) > 1 for row in rows)
        plain = ([cell for cell in row if not cell.css_first("table")] for row in rows)
        return any(
            sum(bool(self._vocabulary.field_for_header(node_text(cell))) for cell in row) > 1
            for row in plain
        )

    def _table(self, table: LexborNode) -> PageTable:
        rows = _rows_of(table)
        for inner in reversed(table.css("td table, th table")):
            if len(_rows_of(inner)) > 1 and inner.mem_id != table.mem_id:
                inner.remove()  # a player's card, which the page shows on a click
        for gap in table.css("br, div, p"):
            gap.insert_after(_BREAK if gap.tag == "br" else " ")
        cells = _spread(rows, self._where)
        check_limit("cells", sum(map(len, cells)), self._where)
        return PageTable(table, cells)


def _without_php(content: str) -> str:
    """Vega writes each page a second time, for a server."""
    first, *others = content.split("<?php")
    return first + "".join(part.partition("?>")[2] for part in others)


def _heading(node: LexborNode) -> list[PageLine]:
    for gap in node.css("br"):
        gap.insert_after(_BREAK)
    return [
        PageLine(words, node.tag or "")
        for line in node.text().split(_BREAK)
        if (words := _tidy(line))
    ]


def _rows_of(table: LexborNode) -> list[list[LexborNode]]:
    rows = [row for part in table.iter() for row in part.iter() if row.tag == "tr"]
    return [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]


def _span(cell: LexborNode, name: str) -> int:
    written = (cell.attributes.get(name) or "").strip()
    return max(int(written), 1) if re.fullmatch(r"[0-9]{1,4}", written) else 1


def _spread(rows: list[list[LexborNode]], where: Location) -> list[list[PageCell]]:
    """Every cell in its own column, whatever spans the rows and columns before it."""
    covered_until: dict[int, int] = {}  # by column, the row
    grid = []
    for number, row in enumerate(rows):
        cells: list[PageCell] = []
        for cell in row:
            while covered_until.get(len(cells), 0) > number:
                cells.append(None)
            width, height = min(_span(cell, "colspan"), _WIDEST_CELL), _span(cell, "rowspan")
            if height > 1:
                covered_until |= dict.fromkeys(
                    range(len(cells), len(cells) + width), number + height
                )
            cells += [cell, *[None] * (width - 1)]
            check_limit("columns", len(cells), where)
        grid.append(cells)
    return grid
