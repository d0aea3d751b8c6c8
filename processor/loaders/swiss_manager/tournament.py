"""Makes an event of a Swiss-Manager file: a Swiss, a round robin or a team event."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from processor.loaders.cells.dates import parse_date
from processor.loaders.collector import Collector
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import Source
from processor.loaders.context import MAX_REPORTED_ROWS, ReaderContext
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.swiss_manager.records import (
    PairingRecord,
    PlayerRecord,
    TournamentRecord,
    parse_tournament,
)
from processor.loaders.tables.details import default_event_name
from processor.loaders.tables.players import (
    SURNAME,
    CellsByColumn,
    mark_blanks_unrated,
    parse_player_columns,
)
from processor.loaders.trf_extras.teams import WrittenTeam, collect_teams
from processor.model.arrays import NO_ROW, Array
from processor.model.codes import DRAW, LOSS, PLAYED, WIN, GameStatus
from processor.model.decisions import GAME_CORRECTIONS, Question
from processor.model.inputs import (
    Entries,
    EventOrigin,
    Pairings,
    SourceFormat,
    Venue,
    WrittenDate,
    WrittenEvent,
)
from processor.model.locations import Location
from processor.model.phrase import Phrase, phrase
from processor.model.problems import refusal
from processor.model.table import Column, Columns

LAYOUT = Layout(ContentKind.GAMES)

_FEMALE = 1
_UNMARKED = 0
_DATE_PER_YEAR = 10_000
_LONGEST_DETAIL = 300
_PLAYERS_COLUMN = 0


class _Result(NamedTuple):
    white_score: int
    black_score: int
    status: GameStatus


_NO_RESULT = _Result(LOSS, LOSS, GameStatus.UNFINISHED)
_RESULT_BY_CODE = {
    0: _NO_RESULT,
    1: _Result(WIN, LOSS, PLAYED),
    2: _Result(DRAW, DRAW, PLAYED),
    3: _Result(LOSS, WIN, PLAYED),
    4: _Result(WIN, LOSS, GameStatus.FORFEIT),
    5: _Result(LOSS, WIN, GameStatus.FORFEIT),
    6: _Result(LOSS, LOSS, GameStatus.FORFEIT),
}
_BYE_CODE = 9  # Between two players it is not understood.


@dataclass(frozen=True)
class BoardAddresses:
    """Names a board, whose column is its round, as in `R3/12`. Column 0 has the players."""

    sheet: str = ""

    def place(self, row: int, column: int) -> Phrase:
        if column == _PLAYERS_COLUMN:
            return phrase("common.start_number", number=row + 1)
        return phrase("common.round_board", round=column, board=row + 1)

    def row_affixes(self, column: int) -> tuple[str, str]:
        return ("" if column == _PLAYERS_COLUMN else f"R{column}/"), ""


class _Board(NamedTuple):
    """A pairing, and where it stands."""

    round: int
    row: int
    pairing: PairingRecord

    @property
    def is_game(self) -> bool:
        return bool(self.pairing.white and self.pairing.black)

    @property
    def result(self) -> _Result:
        """A player without an opponent has a bye, whatever code gives them their points."""
        result = _RESULT_BY_CODE.get(self.pairing.result_code, _NO_RESULT)
        if self.is_game:
            return result
        score = result.white_score if self.pairing.white else result.black_score
        return _Result(
            WIN if self.pairing.result_code == _BYE_CODE else score, LOSS, GameStatus.BYE
        )

    @property
    def is_empty(self) -> bool:
        """Says whether it has neither a game nor a bye that scores."""
        has_player = self.pairing.white or self.pairing.black
        return not (self.is_game or (has_player and self.result.white_score))


def claims(document: Document, context: ReaderContext) -> bool:
    return document.file_format is FileFormat.SWISS_MANAGER


def read(document: Document, into: Collector, context: ReaderContext) -> bool:
    source = document.source
    check_limit("swiss_manager_megabytes", source.megabytes, source.location)
    tournament = parse_tournament(source.read(), source.location)
    all_boards = (
        _Board(number, row, pairing)
        for number, round_record in enumerate(tournament.rounds, 1)
        for row, pairing in enumerate(round_record.pairings)
    )
    boards = [board for board in all_boards if not board.is_empty]
    if not any(board.is_game for board in boards):
        raise refusal("no-games", source.location, seems=phrase("seems.not_paired"))

    event = into.add_event(_build_event(tournament, source, context))
    origin = into.events[event].origin
    players = _read_players(tournament.players, origin, event, context)
    if tournament.team_names is not None:
        teams = _list_teams(tournament.team_names, tournament.players)
        players |= collect_teams(teams, players[Entries.start_number].tolist(), event, into)
    date_indexes = [
        into.add_date(_read_date(round_record.date, source.location, context))
        for round_record in tournament.rounds
    ]
    games = _build_games(boards, into.entries.row_count, date_indexes)
    first_game = into.pairings.row_count
    into.entries.add(len(tournament.players), players | {Entries.event: event})
    into.pairings.add(len(boards), games | {Pairings.event: event, Pairings.file: source.name})

    unknown_results = [
        (game, board)
        for game, board in enumerate(boards, first_game)
        if board.is_game and board.pairing.result_code not in _RESULT_BY_CODE
    ]
    if len(unknown_results) > MAX_REPORTED_ROWS:
        location = source.location.with_events(event)
        context.problems.error("swiss-manager-damaged", location, part=phrase("file_part.pairings"))
        return True
    for game, board in unknown_results:
        location = origin.cell_location(board.row, board.round).with_events(event, game=game)
        _ask_for_result(board, players[Entries.name], location, context)
    return True


def _list_teams(names: list[str], players: list[PlayerRecord]) -> list[WrittenTeam]:
    teams = [WrittenTeam(name, []) for name in names]
    for number, player in sorted(enumerate(players, 1), key=lambda pair: pair[1].board):
        if 0 < player.team <= len(teams):
            teams[player.team - 1].start_numbers.append(number)
    return teams


def _read_date(number: int, location: Location, context: ReaderContext) -> WrittenDate | None:
    return parse_date(f"{number:08}", context.vocabulary, location)


def _build_event(
    tournament: TournamentRecord, source: Source, context: ReaderContext
) -> WrittenEvent:
    time_control = tournament.time_control[:_LONGEST_DETAIL]
    number = tournament.chess_results_number
    # Like a crosstable, the file is the whole event, and gives nobody two games in a round.
    origin = EventOrigin(
        source.location, BoardAddresses(), is_mirrored=True, source_format=SourceFormat.OWN_FILE
    )
    return WrittenEvent(
        name=tournament.name[:_LONGEST_DETAIL] or default_event_name(source),
        has_name=bool(tournament.name),
        origin=origin,
        type=context.vocabulary.find_rating_type(time_control),
        folder_rating_type=source.folder_rating_type,
        time_control=time_control,
        start=_read_date(tournament.start, source.location, context),
        end=_read_date(tournament.end, source.location, context),
        references=frozenset([f"tnr{number}"] if number else []),
        round_count=len(tournament.rounds),
        venue=Venue(
            tournament.place[:_LONGEST_DETAIL],
            tournament.federation[:_LONGEST_DETAIL].upper(),
            tournament.chief_arbiter[:_LONGEST_DETAIL],
        ),
    )


def _read_players(
    records: list[PlayerRecord], origin: EventOrigin, event: int, context: ReaderContext
) -> Columns:
    """Returns columns of Entries, with a row for each record."""

    def locate(row: int, _column: Column) -> Location:
        return origin.cell_location(row, _PLAYERS_COLUMN).with_events(event)

    def title_of(record: PlayerRecord) -> str:
        # The field also holds national categories, whose "I" is no old code for IM.
        return record.title if context.vocabulary.has_meaning(record.title, "titles") else ""

    ratings = _choose_ratings(records, origin.location, context)
    cells: CellsByColumn = {
        SURNAME: [record.surname for record in records],
        Entries.name: [record.given_name for record in records],
        Entries.id: [record.fide_id for record in records],
        Entries.national_id: [record.national_id for record in records],
        Entries.federation: [record.federation for record in records],
        Entries.club: [record.club for record in records],
        Entries.title: list(map(title_of, records)),
        Entries.birth_year: [record.birth_date // _DATE_PER_YEAR for record in records],
        Entries.rating: [rating or "" for rating in ratings],
    }
    players = parse_player_columns(cells, locate, context)
    mark_blanks_unrated(players, cells)
    is_anonymous = (players[Entries.name] == "") & (players[Entries.id] == "")
    for row in np.flatnonzero(is_anonymous)[:MAX_REPORTED_ROWS].tolist():
        context.report_bad_cell(locate(row, Entries.name), "", "player")
    rows = np.arange(len(records))
    return players | {
        Entries.sex: _read_sexes(records),
        Entries.start_number: rows + 1,
        Entries.row: rows,
        Entries.column: _PLAYERS_COLUMN,
    }


def _choose_ratings(
    records: list[PlayerRecord], location: Location, context: ReaderContext
) -> list[int]:
    """Returns the ratings that the rules count, and warns if the file has only the other kind."""
    fide_ratings = [record.fide_rating for record in records]
    national_ratings = [record.national_rating for record in records]
    if context.uses_national_ratings:
        if any(fide_ratings) and not any(national_ratings):
            context.problems.warn("rating-column-fide", location, header="RtgI")
        return national_ratings
    if any(national_ratings) and not any(fide_ratings):
        context.problems.warn("rating-column-national", location, header="RtgN")
    return fide_ratings


def _read_sexes(records: list[PlayerRecord]) -> list[str]:
    """Only women are marked. Where nobody is, the arbiter may just not have filled it in."""
    has_marks = any(record.sex == _FEMALE for record in records)
    sex_by_code = {_FEMALE: "F", _UNMARKED: "M"} if has_marks else {}
    return [sex_by_code.get(record.sex, "") for record in records]


def _build_games(boards: list[_Board], first_entry: int, date_indexes: list[int]) -> Columns:
    """Returns columns of Pairings.

    White stands first on team boards too: the two teams change places from board to board.
    """
    whites = [board.pairing.white or board.pairing.black for board in boards]
    blacks = np.array([board.pairing.black for board in boards])
    is_game = np.array([board.is_game for board in boards])
    results = [board.result for board in boards]
    rows = [board.row for board in boards]
    rounds = [board.round for board in boards]
    return {
        Pairings.white: np.array(whites) - 1 + first_entry,
        Pairings.black: np.where(is_game, blacks - 1 + first_entry, NO_ROW),
        Pairings.white_score: [result.white_score for result in results],
        Pairings.black_score: [result.black_score for result in results],
        Pairings.status: [result.status for result in results],
        Pairings.has_colours: is_game,
        Pairings.round: list(map(str, rounds)),
        Pairings.written_date: [date_indexes[number - 1] for number in rounds],
        Pairings.white_row: rows,
        Pairings.black_row: rows,
        Pairings.white_column: rounds,
        Pairings.black_column: rounds,
    }


def _ask_for_result(
    board: _Board, names: Array, location: Location, context: ReaderContext
) -> None:
    white = names[board.pairing.white - 1]
    black = names[board.pairing.black - 1]
    question = Question(
        GAME_CORRECTIONS, name=white, opponent=black, event=location.file, round=str(board.round)
    )
    context.problems.error(
        "unknown-result-code",
        location,
        question,
        round=board.round,
        board=board.row + 1,
        white=white,
        black=black,
        value=board.pairing.result_code,
    )
