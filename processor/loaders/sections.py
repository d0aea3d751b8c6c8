"""Finds the tables on a sheet, and tells each one's layout from its header."""

import re
from dataclasses import dataclass
from itertools import pairwise

from processor.arrays import distinct
from processor.loaders.context import Context
from processor.loaders.details import Details, is_footer, label_of, read_details
from processor.loaders.grid import Sheet, cell_text
from processor.loaders.notations import looks_like_game
from processor.loaders.values import Unreadable, Values, half_points
from processor.loaders.vocabulary import Vocabulary
from processor.rules import TYPES

# Every row this near the top is tried as a header; further down, only those that repeat a word of one.
_SEARCHED_ROWS = 3000
_SAMPLED_ROWS = 30
_NAMES = {"name", "last_name", "first_name"}
_IDS = {"id", "fide_id"}
_RATINGS = {"rating", "fide_rating", *TYPES}
_FACTS = {"k", "total_games", "peak", "birth_year"}
_HEADS = {*_NAMES, *_IDS, "team", "decision", "result", "board", "white", "black", "white_id", "black_id"}
_DATA = re.compile(r"(?!19|20)\d{4}|\d{5,}|(1|0|1/2|½) ?- ?(1|0|1/2|½)")
_MOST_POINTS = 200  # half points; a "Puan" column with larger numbers holds ratings


@dataclass
class Section:
    sheet: Sheet
    header: int
    fields: list[str]  # what each column's header names; "" if nothing we know
    rows: range
    details: Details
    layout: str = ""

    def find(self, *names: str) -> int | None:
        """The first column of the first of these fields that the table has."""
        return next((self.fields.index(name) for name in names if name in self.fields), None)

    def player_columns(self, fields: list[str] | None = None) -> dict[str, int]:
        """The columns of a player's details. Beside a FIDE ID, a plain ID is the national one."""
        fields = fields or self.fields
        found = {name: fields.index(name) for name in fields if name}
        if "fide_id" in found:
            if "id" in found:
                found.setdefault("national_id", found["id"])
            found["id"] = found["fide_id"]
        if "fide_rating" in found:
            found["rating"] = found["fide_rating"]
        if "name" not in found and "first_name" in found:
            found["name"] = found.pop("first_name")
        wanted = ("id", "national_id", "name", "last_name", "rating", "federation", "sex", "title", "birth_year")
        return {name: found[name] for name in wanted if name in found}

    def sample(self, column: int) -> list[str]:
        return [words for row in self.rows[:_SAMPLED_ROWS] if (words := self.sheet.text(row, column))]


def is_note(sheet: Sheet, row: int, vocabulary: Vocabulary) -> bool:
    """A blank row, a line of text, or a label with its value: not a row of a table."""
    filled = sheet.filled(row)
    if not filled:
        return True
    label, colon, _ = filled[0][1].partition(":")
    if len(filled) == 1:
        return bool(re.search(r"[^\W\d_]{2}", filled[0][1]))
    if len(filled) == 2 and re.search(r"[^\W\d_]{3}.* ", filled[0][1]) and vocabulary.round_line(filled[0][1]):
        return True
    return bool((colon or len(filled) == 2) and len(label) > 1 and label_of(label, vocabulary))


def _header_fields(sheet: Sheet, row: int, vocabulary: Vocabulary) -> list[str] | None:
    fields = [vocabulary.column(cell) for cell in sheet.rows[row]]
    known = set(fields) - {""}
    # A player may be called "White" or "Player"; no header has a rating or a result beside it.
    if not known & _HEADS or ("board" not in known and any(_DATA.fullmatch(words) for _, words in sheet.filled(row))):
        return None
    sides = sum(any(name.startswith(side) for name in known) for side in ("white", "black"))
    if sides == 2 or (sides and "result" in known) or ("board" in known and fields.count("rating") == 2):
        return fields if len(known) > 2 or "board" in known or "result" in known or len(sheet.filled(row)) > 2 else None
    if (known & (_NAMES | _IDS | {"team"}) and len(known) > 1) or "decision" in known:
        return fields
    rounds = sum(1 for _, words in sheet.filled(row) if vocabulary.round_number(words))
    return fields if known & _NAMES and rounds > 1 else None


def _headers(sheet: Sheet, vocabulary: Vocabulary) -> dict[int, list[str]]:
    tried = range(min(len(sheet.rows), _SEARCHED_ROWS))
    found = {row: fields for row in tried if (fields := _header_fields(sheet, row, vocabulary))}
    if found and len(sheet.rows) > _SEARCHED_ROWS:
        fields = found[max(found)]
        key = next(fields.index(name) for name in ("result", "rating", *TYPES, "name", *fields) if name in fields)
        rest = list(range(_SEARCHED_ROWS, len(sheet.rows)))
        codes, cells = distinct(sheet.column(rest, key))
        for code in [code for code, cell in enumerate(cells) if vocabulary.column(cell)]:
            rows = (rest[at] for at in (codes == code).nonzero()[0])
            found |= {row: other for row in rows if (other := _header_fields(sheet, row, vocabulary))}
    return dict(sorted(found.items()))


def find_sections(sheet: Sheet, context: Context) -> list[Section]:
    vocabulary, headers = context.vocabulary, _headers(sheet, context.vocabulary)
    sections: list[Section] = []
    top = 0
    for header, following in pairwise([*headers, len(sheet.rows)]):
        end = following
        while end > header + 1 and is_note(sheet, end - 1, vocabulary):
            end -= 1
        # The notes between two tables belong to the second, but for the first one's footer.
        footers = [row + 1 for row in range(end, following) if any(is_footer(w) for _, w in sheet.filled(row))]
        bottom = following if following == len(sheet.rows) else max(footers, default=end)
        details = read_details(sheet, range(top, header), range(end, bottom), context)
        section = Section(sheet, header, headers[header], range(header + 1, end), details)
        _settle_by_cells(section, vocabulary)
        section.layout = _layout(section, vocabulary)
        if section.layout in ("list", "games", "decisions"):
            section.rows = range(header + 1, bottom)
        bare = not any(sheet.filled(row) for row in range(top, header))
        top = bottom
        if sections and bare and _continues(sections[-1], section):
            sections[-1].rows = range(sections[-1].rows.start, end)
            sections[-1].details.references |= details.references
            continue
        if sections and details.says_nothing:
            _inherit(section, sections, context)
        sections.append(section)
    return sections


def _continues(above: Section, section: Section) -> bool:
    """A crosstable's header repeated at a page break."""
    number = section.find("rank", "number", "start_number")
    same = section.sheet.rows[above.header] == section.sheet.rows[section.header]
    return same and above.layout == "crosstable" and number is not None and section.sample(number)[:1] != ["1"]


def _inherit(section: Section, earlier: list[Section], context: Context) -> None:
    own = section.details
    source = earlier[-1] if not own.titles else next((s for s in earlier[::-1] if s.details.banner), earlier[0])
    section.details = own.under(source.details)
    if own.titles and (source.details.start or source.details.time_control or source.details.type):
        context.problems.warn("details-inherited", section.sheet.at(section.header), name=section.details.titles[0])


def _settle_by_cells(section: Section, vocabulary: Vocabulary) -> None:
    """Headers that mean two things are told by what stands under them."""
    fields, values = section.fields, Values(vocabulary)
    for column, name in enumerate(fields):
        cells = section.sample(column) if name in ("", "points", "round") else []
        header = section.sheet.text(section.header, column)
        if name == "points" and any(
            cell.isdigit() and (half_points(cell) or 999) > _MOST_POINTS for cell in cells if cell != "0"
        ):
            fields[column] = "rating"
        elif name == "round" and cells and all(map(vocabulary.type, cells)):
            fields[column] = "type"
        elif name == "rank" and "rapid_games" in fields[column - 1 : column]:
            fields[column] = "rapid_k"  # FIDE's "Rk"
        elif not header and cells and all(vocabulary.means(cell, "titles") for cell in cells):
            fields[column] = "title"
        elif not name and re.fullmatch(r"[A-Za-z]{3}\d\d", header) and not _RATINGS & set(fields):
            try:
                values.month(header)
            except Unreadable:
                continue
            fields[column], section.details.period = "rating", header  # FIDE's "MAR26"


def round_columns(section: Section, vocabulary: Vocabulary) -> dict[int, int]:
    """Each round column's number; a column known only by its cells has 0."""
    found = {}
    width = max((len(section.sheet.rows[row]) for row in (section.header, *section.rows[:_SAMPLED_ROWS])), default=0)
    for column in range(width):
        if column < len(section.fields) and section.fields[column] not in ("", "round"):
            continue
        number = vocabulary.round_number(cell_text(section.sheet.cell(section.header, column)))
        cells = [] if number else section.sample(column)
        if number or 2 * sum(map(looks_like_game, cells)) > len(cells):
            found[column] = number
    return found


def _layout(section: Section, vocabulary: Vocabulary) -> str:
    """One that we read (crosstable, games, pairings, list, starting_rank, decisions), or what it seems to be."""
    fields = section.fields
    known = set(fields)
    if "decision" in known:
        return "decisions"
    sides = any(name.startswith(("white", "black")) for name in known)
    if sides or fields.count("name") == 2 or ("board" in known and fields.count("rating") == 2):
        return "pairings" if "board" in known or section.details.round or not sides else "games"
    if not known & (_NAMES | _IDS) or ("team" in known and not known & _NAMES):
        return "teams"
    if "result" in known:
        return "player_card"
    if round_columns(section, vocabulary) and known & _NAMES:
        return "teams" if "board" in known else "crosstable"
    if "points" in known:
        return "ranking"
    if known & {"number", "start_number"} and known & _NAMES and not known & {"k", "total_games", *TYPES}:
        return "starting_rank"
    return "list" if known & (_RATINGS | _FACTS | _IDS) else "unknown"
