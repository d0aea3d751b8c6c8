"""PGN, by its tags alone. Each event's games become the rows of a pairing sheet."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import takewhile

from processor.loaders.cells import notations
from processor.loaders.cells.dates import parse_date
from processor.loaders.collector import Collector
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import Sheet, check_limit
from processor.loaders.containers.sources import SNIFF_BYTES
from processor.loaders.context import ReaderContext
from processor.loaders.events.game_rows import read_prepared_game_rows
from processor.loaders.events.pgn_text import Game, GameSplitter
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.details import EventDetails
from processor.loaders.tables.section import Section
from processor.loaders.trf_extras.teams import find_matches
from processor.model.codes import PLAYED
from processor.model.inputs import Pairings, SourceFormat, Venue
from processor.model.locations import GameAddresses, Location
from processor.model.months import Month
from processor.resources import setting

LAYOUT = Layout(ContentKind.GAMES)

_FIRST_TAG = re.compile(r'(?i)(?:^|[\r\n])[ \t]*+\[\s*+(?:Event|Site|White)\s+"')
# The time and the increment of the first period, as in "5400+30" or "40/5400+30:1800+30".
_TIME_CONTROL = re.compile(r"(?:\d+/)?(\d{1,6})(?:\+(\d{1,4}))?(?::.*)?")
# A date whose day is unknown, as in "2026.01.??".
_YEAR_AND_MONTH = re.compile(r"([0-9]{4})[./-]([0-9]{1,2})(?:[./-](?:\?+|00))?")
# A date of which no more than the year is known.
_VAGUE_DATE = re.compile(r".*\?.*|[0-9]{4}(?:[./-]00){0,2}")
_DATE_TAGS = ("eventdate", "date")
_LONGEST_NAME = 300
# A loss on time is a "time forfeit", and was played.
_UNPLAYED_TERMINATIONS = {"forfeit", "unplayed", "default", "walkover", "no show"}
_FORFEIT_BY_WIN = {"1-0": "+/-", "0-1": "-/+"}
_ORDINARY_VARIANTS = ("", "standard", "normal", "chess")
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


def claims(document: Document, context: ReaderContext) -> bool:
    start = document.text[:SNIFF_BYTES] if document.file_format is FileFormat.TEXT else ""
    return bool(_FIRST_TAG.search(start))


def read(document: Document, into: Collector, context: ReaderContext) -> bool:
    all_games = GameSplitter(document.text, document.source.name, context).split()
    row_count = all_games[-1].row + 1 if all_games else 0
    rows: list[list[str]] = [[] for _ in range(row_count)]
    sheet = Sheet(document.source, "", rows, SourceFormat.PGN, GameAddresses())
    games_by_event: dict[tuple[str, ...], list[Game]] = defaultdict(list)
    for game in all_games:
        key = (_event_name(game), _full_date(game["eventdate"]), game["timecontrol"])
        games_by_event[key].append(game)
    check_limit("pgn_events", len(games_by_event), document.location)
    for games in games_by_event.values():
        _read_event(games, sheet, into, context)
    return bool(games_by_event)


def _event_name(game: Game) -> str:
    event = game["event"]
    if event.endswith(f": {game.players}"):
        # A broadcast may name each game's Event for its players.
        event = ""
    parts = (game["broadcastname"] or event, game["section"])
    return " - ".join(part for part in parts if part)


def _read_event(games: list[Game], sheet: Sheet, into: Collector, context: ReaderContext) -> None:
    start_month = _earliest_month_without_day(games)
    labels = [_round_label(game["round"]) for game in games]
    for game, round_name in zip(games, _drop_board_numbers(games, labels), strict=True):
        game.tags["round"] = round_name
        game.tags |= {tag: _full_date(game[tag]) for tag in _DATE_TAGS}
        _mark_forfeit(game)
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
    team_boards = find_matches(
        rounds=[game["round"] for game in games],
        white_teams=[game["whiteteam"] for game in games],
        black_teams=[game["blackteam"] for game in games],
    )
    read_prepared_game_rows(section, [game.row for game in games], into, context, team_boards)
    into.pairings.add_to_last_rows({Pairings.round_label: labels})
    into.events[event] = replace(into.events[event], start_month=start_month)

    for number, game in enumerate(games, first_game):
        _check_result(game, sheet.location_at(game.row).with_events(event, game=number), context)
    _warn_of_wins_without_moves(games, sheet, event, context)
    _warn_of_variants(games, sheet, event, context)


def _mark_forfeit(game: Game) -> None:
    """Rewrites the result of a game that was not played. Sevilla's double forfeit is `0-0`."""
    is_double_forfeit = game["result"] == "0-0" and not game.has_moves
    if is_double_forfeit or game["termination"].lower() in _UNPLAYED_TERMINATIONS:
        game.tags["result"] = _FORFEIT_BY_WIN.get(game["result"], "-/-")


def _full_date(text: str) -> str:
    """Returns a date's text, or a blank if a part of it is unknown."""
    return "" if _YEAR_AND_MONTH.fullmatch(text) or _VAGUE_DATE.fullmatch(text) else text


def _earliest_month_without_day(games: list[Game]) -> Month | None:
    matches = (_YEAR_AND_MONTH.fullmatch(game[tag]) for game in games for tag in _DATE_TAGS)
    months = (Month.parse(f"{match[1]}-{match[2]:0>2}") for match in matches if match)
    return min(filter(None, months), default=None)


def _check_result(game: Game, location: Location, context: ReaderContext) -> None:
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
    games: list[Game], sheet: Sheet, event: int, context: ReaderContext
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


def _warn_of_variants(games: list[Game], sheet: Sheet, event: int, context: ReaderContext) -> None:
    variant_games = [game for game in games if game["variant"].lower() not in _ORDINARY_VARIANTS]
    if variant_games:
        location = sheet.location_at(variant_games[0].row).with_events(event)
        variant = variant_games[0]["variant"]
        context.problems.warn("pgn-variant", location, variant=variant, count=len(variant_games))


def _round_label(text: str) -> str:
    """Returns a Round up to its first unknown part: `3.?` is round 3, and `?.8` says nothing."""
    return ".".join(takewhile(lambda part: part.strip("?- "), text.split(".")))


def _drop_board_numbers(games: list[Game], labels: list[str]) -> list[str]:
    """Shortens each label such as `3.12`, which is round 3 and board 12, to the round.

    But where players have both 3.1 and 3.2, those are two games of a match, and stay as they are.
    """
    round_names = [label.partition(".")[0] for label in labels]
    labels_by_player_and_round = defaultdict(set)
    for game, label, round_name in zip(games, labels, round_names, strict=True):
        for side in ("white", "black"):
            player = (game[side], game[f"{side}fideid"])
            labels_by_player_and_round[player, round_name].add(label)
    match_count = sum(1 for labels in labels_by_player_and_round.values() if len(labels) > 1)
    if 4 * match_count > len(labels_by_player_and_round):
        return labels
    return round_names


def _read_event_details(game: Game, sheet: Sheet, context: ReaderContext) -> EventDetails:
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
    """The standard says seconds, but people also type minutes, as in `90+30` and `15+10`."""
    match = _TIME_CONTROL.fullmatch(time_control)
    if not match:
        return False
    time = int(match[1])
    increment = int(match[2] or 0)
    if time >= setting("plausible", "pgn_seconds") or increment <= 1:
        return True
    is_increment_small = time >= increment * setting("plausible", "pgn_time_per_increment")
    return is_increment_small and time >= setting("plausible", "pgn_least_seconds")


def _parse_site(site: str) -> Venue:
    """Reads a Site such as `Ankara TUR`. A web address is no city."""
    match = re.fullmatch(r"(.*?),? ([A-Z]{3})", site)
    city, federation = match.groups() if match else (site, "")
    return Venue("" if "://" in city else city, federation)
