"""PGN, by its tags alone. Each event's games become the rows of a pairing sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from processor.loaders.cells import notations
from processor.loaders.cells.dates import parse_date
from processor.loaders.collector import Collector
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import Sheet
from processor.loaders.containers.sources import SNIFF_BYTES
from processor.loaders.context import ReaderContext
from processor.loaders.events.game_rows import read_prepared_game_rows
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.details import EventDetails
from processor.loaders.tables.section import Section
from processor.model.codes import PLAYED
from processor.model.inputs import SourceFormat, Venue
from processor.model.locations import GameAddresses, Location, line_location

LAYOUT = Layout(ContentKind.GAMES)

_TAG = re.compile(r'\[\s*(\w+)\s*"(.*?)"\s*\]')
_FIRST_TAG = re.compile(r'(?i)(?:^|[\r\n])\s*\[\s*(?:Event|Site|White)\s+"')
_START_OF_ESSENTIAL_TAG = re.compile(r"\[\s*(?:Event|White|Black|Result|Round)\b")
# A line that begins like a tag, or with either sign for a comment, holds no moves.
_NOT_MOVES = re.compile(r"\[\s*\w|%|;")
_FINAL_RESULT = re.compile(r"(?:^|\s)(1-0|0-1|1/2-1/2)\s*$")
_COMMENT = re.compile(r"\{[^}]*\}?")
_MOVE = re.compile(r"[a-h][1-8]|O-O")
# The time and the increment of the first period, as in "5400+30" or "40/5400+30:1800+30".
_TIME_CONTROL = re.compile(r"(?:\d+/)?(\d{1,6})(?:\+(\d{1,4}))?(?::.*)?")
# Both players' first moves stand within this many characters.
_OPENING_LENGTH = 400
# The result after the moves stands within this many characters of the end of its line.
_ENDING_LENGTH = 20
_LONGEST_NAME = 300
# A loss on time is a "time forfeit", and was played.
_UNPLAYED_TERMINATIONS = {"forfeit", "unplayed", "default", "walkover", "no show"}
_FORFEIT_BY_WIN = {"1-0": "+/-", "0-1": "-/+"}
_ORDINARY_VARIANTS = ("", "standard", "normal", "chess")
# Below this, a time with an increment is in minutes, as in 90+30.
_LEAST_TIME_IN_SECONDS = 180
_FIELD_BY_TAG = {
    "white": "white",
    "whitefideid": "white_id",
    "whiteelo": "white_rating",
    "whitetitle": "white_title",
    "black": "black",
    "blackfideid": "black_id",
    "blackelo": "black_rating",
    "blacktitle": "black_title",
    "round": "round",
    "date": "date",
    "result": "result",
}


@dataclass
class _Game:
    # The index of the line on which the game begins.
    row: int
    # The names are in lower case. A value that says "unknown" is blank.
    tags: dict[str, str] = field(default_factory=dict)
    opening: str = ""
    result_after_moves: str = ""

    def __getitem__(self, tag: str) -> str:
        return self.tags.get(tag, "")

    @property
    def has_moves(self) -> bool:
        """Says whether both players have made a move (5.1)."""
        moves = _MOVE.findall(_COMMENT.sub(" ", self.opening))
        return len(moves) > 1

    @property
    def players(self) -> str:
        return f"{self['white']} - {self['black']}"

    def set_tag(self, name: str, escaped_value: str) -> None:
        value = re.sub(r"\\(.)", r"\1", escaped_value).strip()
        is_unknown = not value.strip("?-. ") or ("date" in name and "?" in value)
        self.tags[name] = "" if is_unknown and name != "result" else value

    def add_moves(self, moves: str) -> None:
        """Takes a line of moves, of which only the game's beginning and its result are kept."""
        self.opening = f"{self.opening} {moves[:_OPENING_LENGTH]}"[:_OPENING_LENGTH]
        result = _FINAL_RESULT.search(moves[-_ENDING_LENGTH:])
        self.result_after_moves = result[1] if result else ""


def claims(document: Document, context: ReaderContext) -> bool:
    start = document.text[:SNIFF_BYTES] if document.file_format is FileFormat.TEXT else ""
    return bool(_FIRST_TAG.search(start))


def read(document: Document, into: Collector, context: ReaderContext) -> bool:
    lines = re.split(r"\r\n?|\n", document.text.replace("\xa0", " "))
    sheet = Sheet(document.source, "", [[] for _ in lines], SourceFormat.PGN, GameAddresses())
    games_by_event: dict[tuple[str, ...], list[_Game]] = defaultdict(list)
    for game in _parse_games(lines, document, context):
        games_by_event[_event_name(game), game["eventdate"], game["timecontrol"]].append(game)
    for games in games_by_event.values():
        _read_event(games, sheet, into, context)
    return bool(games_by_event)


def _parse_games(lines: list[str], document: Document, context: ReaderContext) -> Iterator[_Game]:
    """Yields the games. A new one begins at a tag that follows moves, or that is repeated."""
    game = None
    is_past_tags = False
    for row, raw_line in enumerate(lines):
        line = raw_line.strip(" \t\ufeff")
        tags = list(_TAG.finditer(line)) if line.startswith("[") else []
        if not tags and _START_OF_ESSENTIAL_TAG.match(line):
            context.report_bad_cell(line_location(document.source.name, row + 1), line, "pgn_tag")
        for tag in tags:
            name = tag[1].lower()
            if game is None or is_past_tags or name in game.tags:
                if game:
                    yield game
                game = _Game(row)
                is_past_tags = False
            game.set_tag(name, tag[2])
        moves = line[tags[-1].end() :] if tags else line
        if game and moves and not _NOT_MOVES.match(moves):
            is_past_tags = True
            game.add_moves(moves)
    if game:
        yield game


def _event_name(game: _Game) -> str:
    event = game["event"]
    if event.endswith(f": {game.players}"):
        # A broadcast may name each game's Event for its players.
        event = ""
    parts = (game["broadcastname"] or event, game["section"])
    return " - ".join(part for part in parts if part)


def _read_event(games: list[_Game], sheet: Sheet, into: Collector, context: ReaderContext) -> None:
    _drop_board_numbers(games)
    for game in games:
        if game["termination"].lower() in _UNPLAYED_TERMINATIONS:
            game.tags["result"] = _FORFEIT_BY_WIN.get(game["result"], "-/-")
        sheet.rows[game.row].extend(game[tag] for tag in _FIELD_BY_TAG)
    section = Section(
        sheet,
        header_row=games[0].row,
        fields=list(_FIELD_BY_TAG.values()),
        rows=range(0),
        details=_read_event_details(games[0], sheet, context),
    )
    event = len(into.events)
    first_game = into.pairings.row_count
    read_prepared_game_rows(section, [game.row for game in games], into, context)

    for number, game in enumerate(games, first_game):
        _check_result(game, sheet.location_at(game.row).with_events(event, game=number), context)
    _warn_of_wins_without_moves(games, sheet, event, context)
    _warn_of_variants(games, sheet, event, context)


def _check_result(game: _Game, location: Location, context: ReaderContext) -> None:
    """Reports a Result tag that is missing, or that the result after the moves contradicts."""
    if "result" not in game.tags:
        context.report_bad_cell(location, "", "pgn_result")
        return
    ending = game.result_after_moves
    if not ending:
        return
    result = notations.parse_result(game["result"])
    if result is None:
        return
    _, _, status = result
    if status == PLAYED and notations.parse_result(ending) != result:
        context.problems.error(
            "pgn-two-results", location, game=game.players, tag=game["result"], ending=ending
        )


def _warn_of_wins_without_moves(
    games: list[_Game], sheet: Sheet, event: int, context: ReaderContext
) -> None:
    """Where most games have their moves, a win without any may be a forfeit."""
    wins_without_moves = [
        game
        for game in games
        if game["result"] in _FORFEIT_BY_WIN
        and not context.vocabulary.has_meaning(game["black"], "bye")
        and not game.has_moves
    ]
    if wins_without_moves and 2 * sum(1 for game in games if game.has_moves) > len(games):
        location = sheet.location_at(wins_without_moves[0].row).with_events(event)
        names = [game.players for game in wins_without_moves]
        context.problems.warn("pgn-without-moves", location, names=names)


def _warn_of_variants(games: list[_Game], sheet: Sheet, event: int, context: ReaderContext) -> None:
    variant_games = [game for game in games if game["variant"].lower() not in _ORDINARY_VARIANTS]
    if variant_games:
        location = sheet.location_at(variant_games[0].row).with_events(event)
        variant = variant_games[0]["variant"]
        context.problems.warn("pgn-variant", location, variant=variant, count=len(variant_games))


def _drop_board_numbers(games: list[_Game]) -> None:
    """Shortens a Round such as `3.12`, which is round 3 and board 12, to the round.

    But where players have both 3.1 and 3.2, those are two games of a match, and stay as they are.
    """
    labels_by_player_and_round = defaultdict(set)
    for game in games:
        round_name = game["round"].partition(".")[0]
        for side in ("white", "black"):
            player = (game[side], game[f"{side}fideid"])
            labels_by_player_and_round[player, round_name].add(game["round"])
    match_count = sum(1 for labels in labels_by_player_and_round.values() if len(labels) > 1)
    if 4 * match_count <= len(labels_by_player_and_round):
        for game in games:
            game.tags["round"] = game["round"].partition(".")[0]


def _read_event_details(game: _Game, sheet: Sheet, context: ReaderContext) -> EventDetails:
    name = _event_name(game)[:_LONGEST_NAME]
    time_control = game["timecontrol"]
    round_count = game["eventrounds"]
    return EventDetails(
        titles=[name] if name else [],
        type=context.vocabulary.find_rating_type(f"{game['eventtype']} {time_control}"),
        time_control=time_control,
        is_time_in_seconds=_is_in_seconds(time_control),
        start=parse_date(game["eventdate"], context.vocabulary, sheet.location_at(game.row)),
        round_count=int(round_count) if re.fullmatch(r"[0-9]{1,3}", round_count) else 0,
        venue=_parse_site(game["site"]),
    )


def _is_in_seconds(time_control: str) -> bool:
    match = _TIME_CONTROL.fullmatch(time_control)
    if not match:
        return False
    time = int(match[1])
    increment = int(match[2] or 0)
    return time >= _LEAST_TIME_IN_SECONDS or increment <= 1


def _parse_site(site: str) -> Venue:
    """Reads a Site such as `Ankara TUR`. A web address is no city."""
    match = re.fullmatch(r"(.*?),? ([A-Z]{3})", site)
    city, federation = match.groups() if match else (site, "")
    return Venue("" if "://" in city else city, federation)
