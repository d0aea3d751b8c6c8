"""Takes the bytes of a Swiss-Manager file apart.

The format is not published. The layout is from github.com/echecsjs/tunx and from real files.
Numbers are little-endian, and a date is the number YYYYMMDD, or 0. Each section must begin just
where the one before it ends, so a wrong count or length cannot go unnoticed.
"""

from copy import copy
from dataclasses import dataclass
from struct import Struct
from typing import NamedTuple

from processor.loaders.containers.grid import check_limit
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal

# A section begins with a byte of its own, and then these three.
_MARK = b"\xff\x89\x44"
_SETTINGS_MARK = b"\x95" + _MARK
_ROUNDS_MARK = b"\xa3" + _MARK
_PLAYERS_MARK = b"\xa5" + _MARK
_PAIRINGS_MARK = b"\xb3" + _MARK
_TEAMS_MARK = b"\xb5" + _MARK
_END_MARK = b"\xe3" + _MARK

# An x is a byte that we do not need, or do not understand.
_HEADER = Struct("<32x I 72x")  # The event's number on Chess-Results.
_SETTINGS = Struct("<H 17x H 50x I I")  # Rounds, players, start and end.
_ROUND = Struct("<30x I 2x H 68x")  # The date, and the number of pairings.
_PLAYER = Struct("<6x B x H H 2x I 6x I H H 78x")  # The numbers of a PlayerRecord.
_PAIRING = Struct("<H H H 15x")
_TEAM = Struct("<96x")
_TEXT_LENGTH = Struct("<H")  # It counts UTF-16 units.
_BYTES_PER_UNIT = 2

_EVENT_TEXT_COUNT = 22  # There are more, which we do not need.
_PLAYER_TEXT_COUNT = 30
_TEAM_TEXT_COUNT = 5  # The first is the name.
# These stand for an empty board in a team match, for "not paired" and for the bye.
_NOBODY = (0, 0xFFFE, 0xFFFF)


class PlayerRecord(NamedTuple):
    surname: str
    given_name: str
    title: str
    national_id: str
    club: str
    federation: str
    sex: int
    fide_rating: int
    national_rating: int
    birth_date: int
    fide_id: int
    team: int  # The teams are counted from 1.
    board: int


class PairingRecord(NamedTuple):
    """The players are start numbers, or 0 for nobody."""

    white: int
    black: int
    result_code: int


class RoundRecord(NamedTuple):
    date: int
    pairings: list[PairingRecord]


@dataclass(frozen=True)
class TournamentRecord:
    name: str
    place: str
    time_control: str
    federation: str
    chief_arbiter: str
    chess_results_number: int
    start: int
    end: int
    players: list[PlayerRecord]
    rounds: list[RoundRecord]
    team_names: list[str] | None  # This is None in an individual event.


class _Cursor:
    """Reads on through a file, and raises Refusal where it is not as it must be."""

    def __init__(self, content: bytes, location: Location) -> None:
        self._content = content
        self._location = location
        self._position = 0
        self._part = "details"  # A key under [file_part] in the language files.

    def damage(self) -> Refusal:
        part = phrase(f"file_part.{self._part}")
        return refusal("swiss-manager-damaged", self._location, part=part)

    def _take(self, size: int) -> bytes:
        chunk = self._content[self._position : self._position + size]
        if len(chunk) < size:
            raise self.damage()
        self._position += size
        return chunk

    def numbers(self, layout: Struct) -> tuple[int, ...]:
        return layout.unpack(self._take(layout.size))

    def texts(self, count: int) -> list[str]:
        return [self._text() for _ in range(count)]

    def _text(self) -> str:
        (length,) = self.numbers(_TEXT_LENGTH)
        try:
            return " ".join(self._take(length * _BYTES_PER_UNIT).decode("utf-16-le").split())
        except UnicodeDecodeError:
            raise self.damage() from None

    def enter(self, mark: bytes, part: str) -> None:
        """Steps over the mark that must stand here, into the next part of the file."""
        if self._take(len(mark)) != mark:
            raise self.damage()
        self._part = part

    def skip_to(self, mark: bytes, part: str) -> None:
        """Passes over what we do not understand, and steps into the part that the mark begins."""
        position = self._content.find(mark, self._position)
        if position < 0:
            raise self.damage()
        self._position = position
        self.enter(mark, part)

    def is_at_section(self) -> bool:
        return self._content.startswith(_MARK, self._position + 1)

    def finish(self) -> None:
        """Checks that some further section begins here, and that the file has its end."""
        if not self.is_at_section():
            raise self.damage()
        self._part = "end"
        self.skip_to(_END_MARK, "end")
        if self._position < len(self._content.rstrip(b"\0\r\n")):
            raise self.damage()


def parse_tournament(content: bytes, location: Location) -> TournamentRecord:
    """Raises Refusal for a file that is damaged, or is not laid out as we know them."""
    cursor = _Cursor(content, location)
    (chess_results_number,) = cursor.numbers(_HEADER)
    texts = cursor.texts(_EVENT_TEXT_COUNT)
    cursor.skip_to(_SETTINGS_MARK, "details")
    round_count, player_count, start, end = cursor.numbers(_SETTINGS)
    check_limit("rounds", round_count, location)

    cursor.skip_to(_ROUNDS_MARK, "rounds")
    schedule = [_parse_round(cursor) for _ in range(round_count)]
    cursor.enter(_PLAYERS_MARK, "players")
    players = [_parse_player(cursor) for _ in range(player_count)]
    cursor.enter(_PAIRINGS_MARK, "pairings")
    rounds = [
        RoundRecord(date, _parse_pairings(cursor, pairing_count, player_count))
        for date, pairing_count in schedule
    ]
    team_names = _parse_team_names(copy(cursor))
    cursor.finish()
    return TournamentRecord(
        name=texts[0],
        place=texts[10] or texts[5],  # The city, or else the venue.
        time_control=texts[14],
        federation=texts[20],
        chief_arbiter=texts[21],
        chess_results_number=chess_results_number,
        start=start,
        end=end,
        players=players,
        rounds=rounds,
        team_names=team_names,
    )


def _parse_team_names(cursor: _Cursor) -> list[str] | None:
    """No rating rests on the teams, so a section that we cannot read only leaves them unnamed."""
    try:
        cursor.enter(_TEAMS_MARK, "end")
    except Refusal:
        return None
    names = []
    try:
        while not cursor.is_at_section():
            names.append(cursor.texts(_TEAM_TEXT_COUNT)[0])
            cursor.numbers(_TEAM)
    except Refusal:
        return []
    return names


def _parse_round(cursor: _Cursor) -> tuple[int, ...]:
    cursor.texts(1)  # This is the time of day.
    return cursor.numbers(_ROUND)


def _parse_player(cursor: _Cursor) -> PlayerRecord:
    texts = cursor.texts(_PLAYER_TEXT_COUNT)
    sex, fide_rating, national_rating, birth_date, fide_id, team, board = cursor.numbers(_PLAYER)
    return PlayerRecord(
        surname=texts[0],
        given_name=texts[1],
        title=texts[4],
        national_id=texts[5],
        club=texts[9],
        federation=texts[10],
        sex=sex,
        fide_rating=fide_rating,
        national_rating=national_rating,
        birth_date=birth_date,
        fide_id=fide_id,
        team=team,
        board=board,
    )


def _parse_pairings(cursor: _Cursor, count: int, player_count: int) -> list[PairingRecord]:
    """Returns one round's pairings, in which every number must be a player's, and only once."""
    pairings = []
    seated_players = set()
    for _ in range(count):
        *sides, result_code = cursor.numbers(_PAIRING)
        white, black = (0 if side in _NOBODY else side for side in sides)
        for player in filter(None, (white, black)):
            if player > player_count or player in seated_players:
                raise cursor.damage()
            seated_players.add(player)
        pairings.append(PairingRecord(white, black, result_code))
    return pairings
