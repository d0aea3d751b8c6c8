"""Reads a TRF file's teams, and picks out the records that a report for FIDE may repeat."""

import re
import unicodedata
from collections.abc import Iterable

from processor.loaders.trf_extras.teams import WrittenTeam
from processor.model.report.trf_extras import TrfRecord

_TEAM = "013"
_NEW_TEAM = "310"
_TEAM_COUNT = "082"
# These two name the pairing system, in words and as a code.
_SYSTEM_CODES = ("092", "192")
# The report has these from the event's own details, players and games.
_REWRITTEN_CODES = frozenset(
    {"001", "012", "022", "032", "042", "052", "062", "072", "102", "132", "142", "222"}
    | {_TEAM, _TEAM_COUNT}
)
# This begins the line that names the columns, as a ruler.
_RULER = "DDD"
_RECORD = re.compile(r"([0-9]{3}|[A-Z]{3}) +\S")
_LONGEST_RECORD = 5000

_NAME_SPAN_BY_CODE = {_TEAM: slice(4, 36), _NEW_TEAM: slice(8, 40)}
_FIRST_PLAYER_BY_CODE = {_TEAM: 36, _NEW_TEAM: 73}
_START_NUMBER = re.compile(r"(?<!\S)[0-9]{1,4}(?!\S)")
_NUMBER_AFTER_GAP = re.compile(r"\S {2,}[0-9]")


def find_records(lines: Iterable[str]) -> list[TrfRecord]:
    """Returns the lines that are records, and not comments, rulers or blanks."""
    texts = (unicodedata.normalize("NFC", line[:_LONGEST_RECORD]).rstrip() for line in lines)
    matches = filter(None, map(_RECORD.match, texts))
    return [TrfRecord(match[1], _align_team(match.string, match[1])) for match in matches]


def records_to_keep(records: list[TrfRecord]) -> tuple[TrfRecord, ...]:
    return tuple(record for record in records if record.code not in {*_REWRITTEN_CODES, _RULER})


def _align_team(line: str, code: str) -> str:
    """Pads a team's name, where a program counted its bytes as letters and so cut it short."""
    span = _NAME_SPAN_BY_CODE.get(code)
    if not span or line.isascii():
        return line
    name = line[: span.stop].encode("utf-8", "replace")[: span.stop].decode("utf-8", "ignore")
    rest = line[len(name) :]
    first_player = _FIRST_PLAYER_BY_CODE[code]
    padded_line = name.ljust(span.stop) + rest
    has_slipped = _NUMBER_AFTER_GAP.search(line[span]) or not _is_in_columns(line[first_player:])
    return padded_line if has_slipped and _is_in_columns(padded_line[first_player:]) else line


def _is_in_columns(start_numbers: str) -> bool:
    """Each number takes four places, and a gap follows it."""
    return bool(re.fullmatch(r"(?:[ 0-9]{3}[0-9](?: |$))*", start_numbers))


def read_teams(records: list[TrfRecord]) -> list[WrittenTeam]:
    """Returns the teams of the old record, or else of the one that TRF26 brought in."""
    code = _TEAM if any(record.code == _TEAM for record in records) else _NEW_TEAM
    return [_read_team(record) for record in records if record.code == code]


def _read_team(record: TrfRecord) -> WrittenTeam:
    numbers = _START_NUMBER.findall(record.text[_FIRST_PLAYER_BY_CODE[record.code] :])
    return WrittenTeam(record.text[_NAME_SPAN_BY_CODE[record.code]], list(map(int, numbers)))


def tells_of_teams(records: list[TrfRecord]) -> bool:
    """Says whether the file is of a team event, even if it does not list the teams."""
    return any(
        record.code in _NAME_SPAN_BY_CODE
        or (record.code == _TEAM_COUNT and re.match(r"082 +[1-9]", record.text))
        or (record.code in _SYSTEM_CODES and "team" in record.text.lower())
        for record in records
    )
