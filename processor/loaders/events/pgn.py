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
from processor.model.locations import GameAddresses, line_location

LAYOUT = Layout(ContentKind.GAMES)

_TAG = re.compile(r'\[\s*(\w+)\s*"(.*?)"\s*\]')
_BROKEN_TAG = re.compile(r"\[\s*(?:Event|White|Black|Result|Round)\b")
_ENDING = re.compile(r"(?:^|\s)(1-0|0-1|1/2-1/2)\s*$")
_COMMENT, _MOVE = re.compile(r"\{[^}]*\}?"), re.compile(r"[a-h][1-8]|O-O")
_OPENING = 400  # characters, in which both players' first moves stand
# A loss on time is a "time forfeit", and was played.
_UNPLAYED = {"forfeit", "unplayed", "default", "walkover", "no show"}
_AS_FORFEIT = {"1-0": "+/-", "0-1": "-/+"}
_LEAST_IN_SECONDS = 180  # below this, a time with an increment is in minutes, as in 90+30
_OF_A_SIDE = {
    "": "",
    "fideid": "_id",
    "elo": "_rating",
    "title": "_title",
}
_COLUMNS = {
    side + tag: side + name for side in ("white", "black") for tag, name in _OF_A_SIDE.items()
}
_COLUMNS |= {"round": "round", "date": "date", "result": "result"}


@dataclass
class _Game:
    row: int
    tags: dict[str, str] = field(
        default_factory=dict
    )  # in lower case; a value that says "unknown" is blank
    opening: str = ""
    ending: str = ""

    def __getitem__(self, tag: str) -> str:
        return self.tags.get(tag, "")

    @property
    def has_moves(self) -> bool:
        """Of both players (5.1)."""
        return len(_MOVE.findall(_COMMENT.sub(" ", self.opening))) > 1

    @property
    def players(self) -> str:
        return f"{self['white']} - {self['black']}"


def claims(document: Document, context: ReaderContext) -> bool:
    start = document.text[:SNIFF_BYTES] if document.file_format is FileFormat.TEXT else ""
    return bool(re.search(r'(?i)(?:^|[\r\n])\s*\[\s*(?:Event|Site|White)\s+"', start))


def read(document: Document, into: Collector, context: ReaderContext) -> bool:
    lines = re.split(r"\r\n?|\n", document.text.replace("\xa0", " "))
    sheet = Sheet(document.source, "", [[] for _ in lines], SourceFormat.PGN, GameAddresses())
    events: dict[tuple[str, ...], list[_Game]] = defaultdict(list)
    for game in _games(lines, document, context):
        events[_name(game), game["eventdate"], game["timecontrol"]].append(game)
    for games in events.values():
        _read_event(games, sheet, into, context)
    return bool(events)


def _games(lines: list[str], document: Document, context: ReaderContext) -> Iterator[_Game]:
    game, is_past_tags = None, False
    for row, line in enumerate(line.strip(" \t\ufeff") for line in lines):
        found = list(_TAG.finditer(line)) if line.startswith("[") else []
        if not found and _BROKEN_TAG.match(line):
            context.report_bad_cell(line_location(document.source.name, row + 1), line, "pgn_tag")
        for tag in found:
            name, value = tag[1].lower(), re.sub(r"\\(.)", r"\1", tag[2]).strip()
            if game is None or is_past_tags or name in game.tags:
                yield from [game] if game else []
                game, is_past_tags = _Game(row), False
            is_unknown = not value.strip("?-. ") or ("date" in name and "?" in value)
            game.tags[name] = "" if is_unknown and name != "result" else value
        moves = line[found[-1].end() :] if found else line
        if game and moves and not re.match(r"\[\s*\w|%|;", moves):
            is_past_tags = True
            game.opening = f"{game.opening} {moves[:_OPENING]}"[:_OPENING]
            game.ending = ending[1] if (ending := _ENDING.search(moves[-20:])) else ""
    yield from [game] if game else []


def _name(game: _Game) -> str:
    """A broadcast may name each game's Event for its players."""
    is_of_the_game = game["event"].endswith(f": {game.players}")
    event = game["broadcastname"] or ("" if is_of_the_game else game["event"])
    return " - ".join(filter(None, (event, game["section"])))


def _read_event(games: list[_Game], sheet: Sheet, into: Collector, context: ReaderContext) -> None:
    _drop_boards(games)
    for game in games:
        if game["termination"].lower() in _UNPLAYED:
            game.tags["result"] = _AS_FORFEIT.get(game["result"], "-/-")
        sheet.rows[game.row].extend(game[tag] for tag in _COLUMNS)
    section = Section(
        sheet, games[0].row, list(_COLUMNS.values()), range(0), _details(games[0], sheet, context)
    )
    event, first = len(into.events), into.pairings.row_count
    read_prepared_game_rows(section, [game.row for game in games], into, context)

    for number, game in enumerate(games, first):
        where = sheet.location_at(game.row).with_events(event, game=number)
        if "result" not in game.tags:
            context.report_bad_cell(where, "", "pgn_result")
        elif (
            game.ending
            and _is_played(game)
            and notations.parse_result(game.ending) != notations.parse_result(game["result"])
        ):
            context.problems.error(
                "pgn-two-results", where, game=game.players, tag=game["result"], ending=game.ending
            )
    won = [
        game
        for game in games
        if game["result"] in _AS_FORFEIT
        and not context.vocabulary.has_meaning(game["black"], "bye")
    ]
    bare = [game for game in won if not game.has_moves]
    if bare and 2 * sum(game.has_moves for game in games) > len(games):
        where = sheet.location_at(bare[0].row).with_events(event)
        context.problems.warn("pgn-without-moves", where, names=[game.players for game in bare])
    if other := [
        game for game in games if game["variant"].lower() not in ("", "standard", "normal", "chess")
    ]:
        where = sheet.location_at(other[0].row).with_events(event)
        context.problems.warn("pgn-variant", where, variant=other[0]["variant"], count=len(other))


def _is_played(game: _Game) -> bool:
    result = notations.parse_result(game["result"])
    return result is not None and result[2] == PLAYED


def _drop_boards(games: list[_Game]) -> None:
    """`3.12` is round 3, board 12; but where a player has 3.1 and 3.2, those are two games of a match."""
    labels = defaultdict(set)
    for game in games:
        for side in ("white", "black"):
            labels[game[side], game[f"{side}fideid"], game["round"].partition(".")[0]].add(
                game["round"]
            )
    twice = sum(len(own) > 1 for own in labels.values())
    if 4 * twice <= len(labels):
        for game in games:
            game.tags["round"] = game["round"].partition(".")[0]


def _details(game: _Game, sheet: Sheet, context: ReaderContext) -> EventDetails:
    control = game["timecontrol"]
    time = re.fullmatch(r"(?:\d+/)?(\d{1,6})(?:\+(\d{1,4}))?(?::.*)?", control)
    place = re.fullmatch(r"(.*?),? ([A-Z]{3})", game["site"])
    city = place[1] if place else game["site"]
    return EventDetails(
        titles=list(filter(None, [_name(game)[:300]])),
        type=context.vocabulary.find_rating_type(f"{game['eventtype']} {control}"),
        time_control=control,
        is_time_in_seconds=bool(
            time and (int(time[1]) >= _LEAST_IN_SECONDS or int(time[2] or 0) <= 1)
        ),
        start=parse_date(game["eventdate"], context.vocabulary, sheet.location_at(game.row)),
        round_count=int(game["eventrounds"])
        if re.fullmatch(r"[0-9]{1,3}", game["eventrounds"])
        else 0,
        venue=Venue("" if "://" in city else city, place[2] if place else ""),
    )
