"""Reads one sheet by a lesson that is not saved yet, and lays out what was read."""

from dataclasses import replace

import numpy as np

from processor.loaders.collector import Collector
from processor.loaders.containers.grid import Sheet
from processor.loaders.context import ReaderContext, report_file_errors
from processor.loaders.files import read_lists
from processor.loaders.lessons.applying import apply_lessons
from processor.loaders.registry import TABLE_READERS, FileContents
from processor.loaders.tables.finder import find_tables
from processor.loaders.tables.section import Section
from processor.model.arrays import NO_ROW
from processor.model.codes import DRAW, LOSS, PLAYED, WIN, GameStatus
from processor.model.inputs import Players, SuppliedList, WrittenGames
from processor.model.lessons.lesson import Lesson, TableKind
from processor.model.lessons.trial import ReadRows
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem, Problems, Severity
from processor.resources import setting

_FIGURE_BY_SCORE = {WIN: "1", DRAW: "½", LOSS: "0"}
_PLAYER_COLUMNS = (
    *(Players.name, Players.id, Players.national_id, Players.birth_year, Players.sex),
    *(Players.title, Players.federation, Players.club, Players.region),
)
_LIST_FACTS = ("rating", "k", "games", "total_games", "peak")


def read_taught_tables(
    sheet: Sheet, lesson: Lesson, context: ReaderContext
) -> tuple[ReadRows, list[Problem]]:
    """Returns what the readers make of the lesson's tables, and their errors and warnings."""
    context = replace(context, lessons=(lesson,), problems=Problems())
    read_rows = ReadRows()
    with report_file_errors(sheet.source, context):
        taught = apply_lessons(sheet, context)
        parts = [
            part
            for part in find_tables(taught.sheet, TABLE_READERS, context, taught.tables)
            if isinstance(part.content, Section) and part.content.header_row in taught.tables
        ]
        if lesson.kind is TableKind.LIST:
            read_rows = _player_rows(read_lists(FileContents(sheet.source, parts), None, context))
        else:
            collector = Collector()
            for part in parts:
                part.read(collector, context)
            read_rows = _game_rows(collector.build_games())
    problems = [problem for problem in context.problems if problem.severity is not Severity.NOTE]
    return read_rows, problems


def _game_rows(games: WrittenGames) -> ReadRows:
    pairings = games.pairings
    entries = games.entries
    has_colours = bool(pairings.has_colours.any())
    white_key, black_key = ("white", "black") if has_colours else ("name", "opponent")
    records = []
    for game in range(min(len(pairings), setting("lessons", "previewed_rows"))):
        date_index = pairings.written_date[game]
        status = GameStatus(pairings.status[game])
        record: dict[str, object] = {
            "round": pairings.round[game],
            "date": "" if date_index == NO_ROW else games.dates[date_index].text,
        }
        for key, entry in ((white_key, pairings.white[game]), (black_key, pairings.black[game])):
            details = () if entry == NO_ROW else (entries.id[entry], max(entries.rating[entry], 0))
            name = "" if entry == NO_ROW else entries.name[entry]
            known_details = ", ".join(str(detail) for detail in details if detail)
            record[key] = f"{name} ({known_details})" if known_details else name
            record.setdefault(
                "result", _result(status, pairings.white_score[game], pairings.black_score[game])
            )
        records.append(record)
    read_rows = _lay_out(records, len(pairings), int((pairings.status == PLAYED).sum()))
    names = dict.fromkeys(event.name for event in games.events if event.has_name)
    return replace(read_rows, event_names=list(names))


def _result(status: GameStatus, white_score: int, black_score: int) -> str | Phrase:
    white_figure = _FIGURE_BY_SCORE[white_score]
    score = f"{white_figure}-{_FIGURE_BY_SCORE[black_score]}"
    if status is GameStatus.BYE:
        return phrase("lesson.bye", score=white_figure)
    if status is GameStatus.FORFEIT:
        return phrase("lesson.forfeit", score=score)
    return phrase("lesson.no_result") if status is GameStatus.UNFINISHED else score


def _player_rows(lists: list[SuppliedList]) -> ReadRows:
    limit = setting("lessons", "previewed_rows")
    records: list[dict[str, object]] = []
    rated_count = 0
    for supplied_list in lists:
        players = supplied_list.players
        list_records: list[dict[str, object]] = [
            {column.name: getattr(players, column.name)[row] for column in _PLAYER_COLUMNS}
            for row in range(min(len(players), limit - len(records)))
        ]
        is_rated = np.zeros(len(players), bool)
        has_several_types = len({part.type for part in supplied_list.parts}) > 1
        for part in supplied_list.parts:
            is_rated[part.rows[part.facts.rating > 0]] = True
            prefix = f"{part.type} " if has_several_types and part.type else ""
            for index in np.flatnonzero(part.rows < len(list_records)).tolist():
                list_records[part.rows[index]] |= {
                    prefix + fact: max(getattr(part.facts, fact)[index], 0) for fact in _LIST_FACTS
                }
        records += list_records
        rated_count += int(is_rated.sum())
    return _lay_out(records, sum(len(each.players) for each in lists), rated_count)


def _lay_out(records: list[dict[str, object]], count: int, rated_count: int) -> ReadRows:
    """Returns the records as rows, without the columns that are blank throughout.

    A key is one under [column] in the language files, perhaps after a rating type.
    """
    all_keys = dict.fromkeys(key for record in records for key in record)
    keys = [key for key in all_keys if any(record.get(key) for record in records)]
    # The rating is what a list is checked for, so it goes beside the name.
    keys[1:] = sorted(keys[1:], key=lambda key: not key.endswith("rating"))
    rows = [[record.get(key) or "" for key in keys] for record in records]
    return ReadRows(list(map(_heading, keys)), rows, count, rated_count)


def _heading(key: str) -> Phrase:
    rating_type, _, name = key.rpartition(" ")
    column = phrase(f"column.{name}")
    if not rating_type:
        return column
    return phrase("lesson.of_type", column=column, type=phrase(f"type.{rating_type}"))
