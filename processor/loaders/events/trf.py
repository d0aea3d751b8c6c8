"""FIDE's tournament report file: TRF06, TRF16 and TRF26, individual and team."""

import re
import unicodedata
from decimal import Decimal

import numpy as np

from processor.loaders.cells import notations
from processor.loaders.cells.dates import parse_date
from processor.loaders.cells.notations import GameCell
from processor.loaders.cells.values import parse_half_points
from processor.loaders.collector import Collector
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import SNIFF_BYTES, Source
from processor.loaders.context import ReaderContext
from processor.loaders.events.mirror import Crosstable, collect_crosstable
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.details import default_event_name
from processor.loaders.tables.players import mark_blanks_unrated, parse_player_columns
from processor.model.codes import NOT_GIVEN
from processor.model.inputs import Entries, EventOrigin, Venue, WrittenDate, WrittenEvent
from processor.model.locations import LineAddresses, Location, line_location
from processor.model.problems import refusal

LAYOUT = Layout(ContentKind.GAMES)

# Characters of a 001 line, counted from 0.
_FIELDS = {
    Entries.sex: slice(9, 10),
    Entries.title: slice(10, 13),
    Entries.name: slice(14, 47),
    Entries.rating: slice(48, 52),
    Entries.federation: slice(53, 56),
    Entries.id: slice(57, 68),
    Entries.birth_year: slice(69, 79),
}
_NUMBER, _POINTS, _FIRST_ROUND, _ROUND = slice(4, 8), slice(80, 84), 90, 10
_RESULT = 8  # within a round
# The code of record 162 for each result.
_CODES = {
    sign: code
    for code, signs in {"W": "1+wf", "D": "=½dh", "L": "0l", "A": "-z", "P": "u", "X": "x?"}.items()
    for sign in signs
}
_USUAL_SCORING = {"W": Decimal(1), "D": Decimal("0.5"), "L": Decimal(0), "A": Decimal(0)}
_GAPS = (8, 47, 52, 56, 68, 79)
_PLAYER = re.compile(r"(?:^|[\r\n])001 [ \d]{3}\d[ \r\n]")

Lines = list[tuple[int, str]]


def claims(document: Document, context: ReaderContext) -> bool:
    start = document.text[:SNIFF_BYTES] if document.file_format is FileFormat.TEXT else ""
    return bool(_PLAYER.search(start) or re.match(r"012 .*[\r\n]+0\d2\b", start))


def read(document: Document, into: Collector, context: ReaderContext) -> bool:
    content, source = document.text, document.source
    reports: list[dict[str, Lines]] = [{}]
    for number, line in enumerate(re.split(r"\r\n?|\n", content.replace("\xa0", " ")), 1):
        code = line[:3]
        if code == "012" and {"012", "001"} <= reports[-1].keys():
            reports.append({})  # several reports pasted into one file
        reports[-1].setdefault("001" if line.lstrip().startswith("001 ") else code, []).append(
            (number, line)
        )
    for records in reports:
        if "001" not in records:
            raise source.unusable_error("no_players")
        _read_report(records, source, into, context)
    return True


def _event(records: dict[str, Lines], source: Source, context: ReaderContext) -> WrittenEvent:
    def said(code: str) -> str:
        return records[code][0][1][3:].strip()[:300] if code in records else ""

    def day(code: str) -> WrittenDate | None:
        return (
            parse_date(
                said(code), context.vocabulary, line_location(source.name, records[code][0][0])
            )
            if said(code)
            else None
        )

    where = line_location(source.name, records.get("012", records["001"])[0][0])
    return WrittenEvent(
        name=said("012") or default_event_name(source),
        has_name=bool(said("012")),
        origin=EventOrigin(where, LineAddresses(), is_mirrored=True),
        type=context.vocabulary.find_rating_type(said("122"))
        or context.vocabulary.find_rating_type(said("092")),
        folder_rating_type=source.folder_rating_type,
        time_control=said("222") or said("122"),
        is_time_in_seconds=bool(said("222")),
        start=day("042"),
        end=day("052"),
        venue=Venue(said("022"), said("032").upper(), said("102")),
    )


def _aligned(line: str) -> str | None:
    """The line with its fields in place. Some programs count a name's bytes, or its accents, as letters."""
    extra = len(line[:47].encode("utf-8", "replace")) - len(line[:47])
    for candidate in (
        line,
        unicodedata.normalize("NFC", line),
        line[: 47 - extra] + " " * extra + line[47 - extra :],
    ):
        padded = candidate.ljust(_FIRST_ROUND)
        sound = re.fullmatch(r"001 +\d+ *", padded[:9]) and re.fullmatch(
            r" *\d*|\d+ +|.*[^\d ].*", padded[48:52]
        )
        if sound and all(padded[gap] == " " for gap in _GAPS) and _rounds_aligned(padded):
            return padded
    return None


def _rounds_aligned(line: str) -> bool:
    return (
        not line[_FIRST_ROUND - 1 :: _ROUND].strip()
        and not line[_FIRST_ROUND + 5 :: _ROUND].strip()
    )


def _national_ratings(records: dict[str, Lines], players: Lines) -> list[str]:
    """TRF26 gives them in lines like a player's, under a federation's code. Empty unless there is just one such."""
    codes = [
        code
        for code in records
        if re.fullmatch(r"[A-Z]{3}", code) and not code.startswith(("XX", "BB"))
    ]
    if len(codes) != 1:
        return []
    rating = {line[_NUMBER].strip(): line[_FIELDS[Entries.rating]] for _, line in records[codes[0]]}
    found = [rating.get(line[_NUMBER].strip(), "") for _, line in players]
    return found if any(own.strip().isdigit() for own in found) else []


def _scoring(lines: Lines) -> dict[str, Decimal] | None:
    """Record 162: the event's points by code. They never change a rating (8.3.2), but the totals rest on them."""
    if not lines:
        return None
    given = re.findall(r"([WDLAPX]) *(\d{1,3}(?:\.\d{1,3})?|\.\d)", lines[0][1][3:].upper())
    scoring = _USUAL_SCORING | {code: Decimal(points) for code, points in given}
    return {"P": scoring["W"], "X": scoring["D"]} | scoring


def _points(
    line: str, results: list[GameCell | None], scoring: dict[str, Decimal] | None
) -> int | None:
    """A total that is right by the event's own scoring is handed on in the usual half points."""
    signs = line[_FIRST_ROUND + _RESULT :: _ROUND].lower()
    if not (scoring or "x" in signs or "?" in signs) or not re.fullmatch(
        r" *\d+(\.\d+)? *", line[_POINTS]
    ):
        return parse_half_points(line[_POINTS])
    points = scoring or _USUAL_SCORING | {"P": _USUAL_SCORING["W"], "X": _USUAL_SCORING["D"]}
    if sum(points[_CODES[sign]] for sign in signs if sign in _CODES) != Decimal(line[_POINTS]):
        return NOT_GIVEN if scoring else parse_half_points(line[_POINTS])
    return sum(cell.score for cell in results if cell)


def _read_report(
    records: dict[str, Lines], source: Source, into: Collector, context: ReaderContext
) -> None:
    event = into.add_event(_event(records, source, context))

    def at(number: int, column: int) -> Location:
        return into.events[event].origin.cell_location(number - 1, column).with_events(event)

    aligned = [(number, _aligned(line.rstrip())) for number, line in records["001"]]
    lines = [(number, line) for number, line in aligned if line]
    if len(lines) < len(aligned):
        for number in [number for number, line in aligned if not line]:
            context.problems.error("trf-columns", at(number, 0))
        return
    numbers = [int(line[_NUMBER]) for _, line in lines]
    if len(set(numbers) - {0}) < len(numbers):
        row = next(
            row for row, number in enumerate(numbers) if not number or number in numbers[:row]
        )
        raise refusal("number-twice", at(lines[row][0], _NUMBER.start), number=numbers[row])

    cells = {column: [line[span] for _, line in lines] for column, span in _FIELDS.items()}
    if context.uses_national_ratings and (national := _national_ratings(records, lines)):
        cells[Entries.rating] = national
    players = parse_player_columns(
        cells, lambda row, column: at(lines[row][0], _FIELDS[column].start), context
    )
    mark_blanks_unrated(players, cells)
    name_at = _FIELDS[Entries.name].start
    players[Entries.row] = np.array([number - 1 for number, _ in lines])
    players[Entries.column] = np.full(len(lines), name_at)
    for row in np.flatnonzero((players[Entries.name] == "") & (players[Entries.id] == "")).tolist():
        context.report_bad_cell(at(lines[row][0], name_at), "", "player")

    starts = range(_FIRST_ROUND, max(len(line) for _, line in lines), _ROUND)
    check_limit("rounds", len(starts), at(lines[0][0], 0))

    def locate(player: int, slot: int) -> Location:
        return at(lines[player][0], _FIRST_ROUND + slot * _ROUND + 1)

    def written(player: int, slot: int) -> str:
        return lines[player][1][starts[slot] : starts[slot] + _ROUND].strip()

    results = [
        [notations.parse_trf_cell(written(player, slot)) for slot in range(len(starts))]
        for player in range(len(lines))
    ]
    for player, row_of_results in enumerate(results):
        for slot in [slot for slot, cell in enumerate(row_of_results) if cell is None]:
            context.report_bad_cell(locate(player, slot), written(player, slot), "trf_cell")
    dates = [
        into.add_date(
            parse_date(
                line[start : start + _ROUND], context.vocabulary, at(number, start + 1), True
            )
        )
        for number, line in records.get("132", [])[:1]
        for start in starts
    ]
    scoring = _scoring(records.get("162", []))
    table = Crosstable(
        players=players,
        cells=results,
        points=[_points(line, row, scoring) for (_, line), row in zip(lines, results, strict=True)],
        slot_columns=[start + 1 for start in starts],
        round_names=[str(number + 1) for number in range(len(starts))],
        locate_cell=locate,
        cell_text=written,
        date_indexes=dates,
    )
    collect_crosstable(table, [numbers], event, into, context)
