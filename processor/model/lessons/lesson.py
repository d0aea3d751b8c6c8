"""A lesson says what the columns and the result words mean in the tables of one shape."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problem


class TableKind(StrEnum):
    GAMES = "games"  # It has a row for each game.
    CROSSTABLE = "crosstable"  # It has a row for each player, and a column for each round.
    GRID = "grid"  # It has a row and a column for each player.
    LIST = "list"


# Most fields are keys under [columns] in `config/vocabulary.toml`. These are a lesson's own.
UNUSED = "unused"
BY_HEADER = "header"  # The column means whatever the vocabulary says of its header.
BLACK_SCORE = "black_score"  # It is the second half of the result.
ROUND_CELL = "round_cell"  # In a grid, it is the column of one opponent.
ROUND_PART = "round_part"  # It continues the round on its left.
# In a crosstable's result word, this stands for the opponent's number.
OPPONENT_MARK = "#"

_PLAYER_FIELDS = (
    *("name", "last_name", "first_name", "id", "fide_id", "national_id", "rating"),
    *("birth_year", "sex", "title", "federation"),
)
_CROSSTABLE_FIELDS = (ROUND_CELL, ROUND_PART, "number", "rank", "points", *_PLAYER_FIELDS)
FIELDS_BY_KIND = {
    TableKind.GAMES: (
        *("white", "black", "result", BLACK_SCORE, "round", "date", "board"),
        *("white_rating", "black_rating", "white_id", "black_id"),
        *("white_national_id", "black_national_id"),
        *("white_last_name", "white_first_name", "black_last_name", "black_first_name"),
        *("event", "type", "time_control", "start", "end"),
    ),
    TableKind.CROSSTABLE: _CROSSTABLE_FIELDS,
    TableKind.GRID: _CROSSTABLE_FIELDS,
    TableKind.LIST: (
        *_PLAYER_FIELDS,
        *("standard", "rapid", "blitz", "k", "games", "total_games", "peak", "club", "region"),
        *("inactive", "last_game", "type", "period"),
    ),
}
REPEATABLE_FIELDS = (UNUSED, BY_HEADER, ROUND_CELL, ROUND_PART)

_GAME_MEANINGS = (
    *("white-won", "draw", "black-won", "white-by-forfeit", "black-by-forfeit", "both-absent"),
    *("not-played", "bye"),
)
_PLAYER_MEANINGS = ("won", "draw", "lost", "won-by-forfeit", "lost-by-forfeit", "not-played")
_UNPAIRED_MEANINGS = ("bye", "half-bye", "not-paired")


def possible_meanings(kind: TableKind, word: str) -> tuple[str, ...]:
    """Returns what a result word can mean in a table of this kind."""
    if kind is TableKind.LIST:
        return ()
    if kind is TableKind.GAMES:
        return _GAME_MEANINGS
    if kind is TableKind.GRID:
        return _PLAYER_MEANINGS
    return (*_PLAYER_MEANINGS, *_UNPAIRED_MEANINGS) if OPPONENT_MARK in word else _UNPAIRED_MEANINGS


def field_phrase(kind: TableKind, field: str) -> Phrase:
    if kind is TableKind.GRID and field in (ROUND_CELL, ROUND_PART):
        return phrase(f"lesson_field.grid_{field}")
    return phrase(f"lesson_field.{field}")


@dataclass(frozen=True, order=True)
class TaughtColumn:
    # The column is known by a digest of its header, or else by the kind of its cells. The header's
    # text is not kept, since a row of players may have been marked as the header by mistake.
    mark: str
    field: str


@dataclass(frozen=True)
class Lesson:
    id: str
    kind: TableKind
    has_header: bool
    columns: tuple[TaughtColumn, ...]
    results: tuple[tuple[str, str], ...] = ()  # Each is a result word and its meaning.
    taught_on: str = ""  # This is a file's name, by which the officer knows the lesson.
    since: Month | None = None  # In a federation's folder, it holds from this list on.
    # These are digests of the tables without a header that the officer has seen it read.
    seen_tables: tuple[str, ...] = ()
    is_forgotten: bool = False  # It is kept only so that it can be brought back.

    @property
    def fields(self) -> list[str]:
        return [column.field for column in self.columns]

    @property
    def facts(self) -> dict[str, str]:
        """Returns what a month can depend on: the columns as a whole, and each result word."""
        columns = sorted(set(self.columns)) if self.has_header else self.columns
        layout = " ".join(f"{column.mark}={column.field}" for column in columns)
        meanings = {word_fact(self.id, word): meaning for word, meaning in self.results}
        return {self.id: f"{self.kind} {layout}"} | meanings


Lessons = tuple[Lesson, ...]


def word_fact(lesson_id: str, word: str) -> str:
    return f"{lesson_id} {word}"


def lesson_id_of_fact(fact: str) -> str:
    return fact.partition(" ")[0]


def lessons_in_force(lessons: Iterable[Lesson], period: Month | None = None) -> Lessons:
    """Returns the lessons that hold for a list, or without a period those that hold for any."""
    return tuple(
        lesson
        for lesson in lessons
        if not lesson.is_forgotten and not (period and lesson.since and period < lesson.since)
    )


# A table that was read by a lesson has one of these problems, with the facts that were used.
READ_BY_LESSON = ("read-by-lesson", "read-without-header")


def facts_used(problems: Iterable[Problem]) -> dict[str, str]:
    """Returns the facts of the lessons by which a run's tables were read."""
    return {
        fact: value
        for problem in problems
        if problem.code in READ_BY_LESSON
        for fact, value in problem.details["facts"].items()
    }


_COLUMN_PROBLEMS = {
    *("not-a-list", "sheet-without-list", "missing-column", "column-twice"),
    *("list-without-names", "list-without-ratings"),
    *("rating-column-unknown", "rating-column-maybe-national"),
}
# A file that seems to be one of these may be a table whose headers we do not know.
_POSSIBLE_TABLES = {
    f"seems.{key}"
    for key in (
        *("unknown", "unread_crosstable", "web_page", "chess_results_page"),
        *("ranking", "player_card", "teams"),
    )
}
_RESULT_EXPECTATIONS = {f"expected.{key}" for key in ("result", "round_cell", "grid_cell")}


def is_unknown_result(problem: Problem) -> bool:
    return problem.code == "bad-cell" and problem.details["expected"].key in _RESULT_EXPECTATIONS


def can_be_taught(problem: Problem) -> bool:
    """Says whether a lesson might settle a problem."""
    description = problem.details.get("seems")
    if isinstance(description, Phrase):
        return description.key in _POSSIBLE_TABLES
    return problem.code in _COLUMN_PROBLEMS or is_unknown_result(problem)
