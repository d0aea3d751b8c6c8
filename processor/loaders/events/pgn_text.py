"""Splits the text of a PGN file into games, in one pass."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from processor.loaders.context import MAX_REPORTED_ROWS, ReaderContext
from processor.model.locations import Location, line_location

_ESSENTIAL_TAG = r"\[[ \t]*(?:Event|White|Black|Result|Round)\b"
_START_OF_ESSENTIAL_TAG = re.compile(_ESSENTIAL_TAG)
_LINE_OF_ESSENTIAL_TAG = re.compile(rf'\n[ \t]*{_ESSENTIAL_TAG}[ \t]*"')
# Whatever is tried and fails here ends with its line, and `broken_tag` then takes that whole line.
# So no stretch of text is searched more than a few times.
_TOKEN = re.compile(
    r"""
    (?P<line_comment>(?:^[ \t]*+%|;).*)
    | (?P<comment>\{[^{}]*+\}?)
    | (?P<tag>
        \[[ \t]*+(?P<name>\w++)[ \t]*+"
        # Some programs do not escape their quotation marks and backslashes.
        (?P<value>(?:[^"\\\n]|\\.)*+|.*?)
        "[ \t]*+\]
    )
    | (?P<broken_tag>\[[ \t]*+\w.*)
    | (?P<moves>\S[^\[{;\n]*)
    """,
    re.MULTILINE | re.VERBOSE,
)
_ESCAPE = re.compile(r'\\(["\\])')
_FINAL_RESULT = re.compile(r"(?:^|\s)(1-0|0-1|1/2-1/2)$")
_MOVE = re.compile(r"[a-h][1-8]|O-O")
# Both players' first moves stand within this many characters.
_OPENING_LENGTH = 400
# The result after the moves stands within this many characters of their end.
_ENDING_LENGTH = 20


@dataclass
class Game:
    # The index of the line on which the game begins. Games that share a line take the next ones.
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
        return len(_MOVE.findall(self.opening)) > 1

    @property
    def players(self) -> str:
        return f"{self['white']} - {self['black']}"

    def set_tag(self, name: str, escaped_value: str) -> None:
        value = _ESCAPE.sub(r"\1", escaped_value).strip()
        is_unknown = not value.strip("?-. ")
        self.tags[name] = "" if is_unknown and name != "result" else value

    def add_moves(self, moves: str) -> None:
        """Takes some moves, of which only the game's beginning and its result are kept."""
        self.opening = f"{self.opening} {moves[:_OPENING_LENGTH]}"[:_OPENING_LENGTH]
        result = _FINAL_RESULT.search(moves.rstrip()[-_ENDING_LENGTH:])
        self.result_after_moves = result[1] if result else ""


class GameSplitter:
    """Finds the games of one file, and reports its broken tags and comments."""

    def __init__(self, text: str, file: str, context: ReaderContext) -> None:
        # Files that were pasted together may each have begun with a byte order mark.
        self._text = re.sub(r"\r\n?", "\n", text).replace("\xa0", " ").replace("\ufeff", "")
        self._file = file
        self._context = context
        self._fault_count = 0

    def split(self) -> list[Game]:
        """Returns the games that have a player. Any other is a fault."""
        games = []
        for game in self._read_games():
            if game.tags.keys() & {"white", "black", "whitefideid", "blackfideid"}:
                games.append(game)
            else:
                self._report_fault(game.row, "", "pgn_tag")
        return games

    def _read_games(self) -> Iterator[Game]:
        """Yields the games. A new one begins at a tag that follows moves, or that is repeated."""
        game = None
        for row, token in self._tokens():
            if token["tag"]:
                name = token["name"].lower()
                if game is None:
                    game = Game(row)
                elif game.opening or name in game.tags:
                    yield game
                    game = Game(max(row, game.row + 1))
                game.set_tag(name, token["value"])
            elif token["moves"] and game:
                game.add_moves(token["moves"])
            elif token["broken_tag"] and _START_OF_ESSENTIAL_TAG.search(token[0]):
                self._report_fault(row, token[0], "pgn_tag")
        if game:
            yield game

    def _tokens(self) -> Iterator[tuple[int, re.Match[str]]]:
        """Yields each token with the index of its line."""
        row = 0
        counted_to = 0
        position = 0
        while token := _TOKEN.search(self._text, position):
            row += self._text.count("\n", counted_to, token.start())
            counted_to = token.start()
            position = self._end_of_comment(token, row) if token["comment"] else token.end()
            yield row, token

    def _end_of_comment(self, comment: re.Match[str], row: int) -> int:
        """Returns where to read on, and reports a comment that has a game in it.

        If its bracket is not closed, nobody can tell whether the game was meant to be hidden.
        """
        tag = _LINE_OF_ESSENTIAL_TAG.search(comment[0])
        if not tag:
            return comment.end()
        if comment[0].endswith("}"):
            self._context.problems.warn("pgn-game-in-comment", self._locate(row))
            return comment.end()
        self._context.problems.error("pgn-open-comment", self._locate(row))
        return comment.start() + tag.start()

    def _locate(self, row: int) -> Location:
        return line_location(self._file, row + 1)

    def _report_fault(self, row: int, text: str, expected: str) -> None:
        self._fault_count += 1
        if self._fault_count <= MAX_REPORTED_ROWS:
            self._context.report_bad_cell(self._locate(row), text, expected)
