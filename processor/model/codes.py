"""The fixed values that the tables hold."""

from enum import IntEnum, IntFlag, StrEnum

STANDARD = "standard"
RATING_TYPES = (STANDARD, "rapid", "blitz")
# This is the blank of a column in which 0 would say something.
NOT_GIVEN = -1
# Scores are held in half points.
WIN = 2
DRAW = 1
LOSS = 0
SCORE_SYMBOLS = ("0", "½", "1")  # The index is the half points.
WHITE = "white"
BLACK = "black"
HUNDREDTHS_PER_POINT = 100
# These are the half points that an event may award for a loss, a draw and a win.
Scoring = tuple[int, int, int]
USUAL_SCORING = (LOSS, DRAW, WIN)
SCORINGS = (USUAL_SCORING, (0, 2, 6), (0, 2, 4), (2, 4, 6))


class CodedEnum(IntEnum):
    """An enumeration that is stored as a number and shown by its name."""

    @property
    def code(self) -> str:
        """Returns the name as reports and language files spell it, such as `both-unrated`."""
        return self.name.lower().replace("_", "-")


class GameStatus(CodedEnum):
    """Says whether a game counts towards a player's rating, and if not, why.

    Where the two sides of a game differ, the summary counts it under the one that comes first here.
    """

    COUNTED = 0
    PENDING = 1  # It goes towards a first rating.
    DISREGARDED = 2  # The player scored zero in their first event (8.2.1).
    UNRATED_OPPONENT = 3
    BOTH_UNRATED = 4
    RATING_GAP = 5  # The gap between the ratings is too wide.
    NOT_RATED = 6
    FORFEIT = 7
    BYE = 8
    UNFINISHED = 9
    EXCLUDED = 10
    ALREADY_RATED = 11


# Until the engine has seen it, a game played over the board has this status.
PLAYED = GameStatus.COUNTED
# The game was played over the board, in an event that is rated.
RATED_EVENT_STATUSES = (
    GameStatus.COUNTED,
    GameStatus.PENDING,
    GameStatus.DISREGARDED,
    GameStatus.UNRATED_OPPONENT,
    GameStatus.BOTH_UNRATED,
    GameStatus.RATING_GAP,
)
OVER_THE_BOARD_STATUSES = (*RATED_EVENT_STATUSES, GameStatus.NOT_RATED)
SET_ASIDE_STATUSES = (GameStatus.EXCLUDED, GameStatus.ALREADY_RATED)


class GameNote(CodedEnum):
    """A remark on how one player's side of a game was treated."""

    NONE = 0
    CAPPED = 1  # The rating difference was capped.
    EXEMPT = 2  # The rating difference is over the cap, but exempt from it.
    MATCH = 3  # The game is part of a match with an unrated player.
    GUEST = 4
    LOST_RATING = 5  # The player has become unrated since the event began.


class RatingSource(CodedEnum):
    """Where a player's own rating in a game comes from."""

    NONE = 0
    LIST = 1
    STANDARD = 2  # The standard rating stands in for a rapid or blitz one.
    PREVIOUS = 3  # It is on the previous list, but was not yet on the list in force.
    PRINTED = 4  # The event's file prints it.
    DECISION = 5
    JOINED = 6  # The event's file prints it, and the player joined the list at it.
    START = 7  # The rules give everyone a starting rating.


class KReason(CodedEnum):
    """Why a K is what it is.

    The first four are the steps of a table like FIDE's. Any other step is explained by its
    `KCondition`s.
    """

    TOP = 0
    JUNIOR = 1
    NOVICE = 2
    ORDINARY = 3
    LISTED = 4  # The list in force published it.
    STANDARD = 5  # The player is new to this list, and starts from their standard rating.
    DECISION = 6
    SEVERAL = 7  # K differs between the lists in force.
    OTHERWISE = 8  # No other step of the table fits.


class KCondition(StrEnum):
    """What a step of the K table may ask of a player.

    As the reason for a K it is stored with its number, as in `rating-under-1600`.
    """

    RATING_FROM = "rating-from"
    RATING_UNDER = "rating-under"
    PEAK_FROM = "peak-from"
    PEAK_UNDER = "peak-under"
    GAMES_FROM = "games-from"  # This is used only as the reason for a last step.
    GAMES_UNDER = "games-under"
    AGE_TO = "age-to"

    @property
    def key(self) -> str:
        """Returns the condition's key in a rules file."""
        return self.name.lower()


class Guess(IntFlag):
    """What nobody told us about a player, and what was assumed instead."""

    GAMES_AT_LEAST = 1  # The total of games is a true minimum.
    GAMES_ASSUMED = 2  # The total starts from the end of a novice's games, on no evidence.
    PEAK_UNKNOWN = 4  # The peak is only the highest rating seen.
    PEAK_TOP = 8  # A K implied that the player has reached the top rating.
    PEAK_JUNIOR = 16  # A K implied that they have reached the rating that ends a junior's K.
    AGE = 32  # No list has confirmed that a player without a birth year is no junior.
    LAST_GAME = 64  # `last_game` is only the list from which idle periods are counted.

    @property
    def code(self) -> str:
        """Returns the name as reports spell it, such as `peak-unknown`."""
        return str(self.name).lower().replace("_", "-")


GAMES_GUESSED = Guess.GAMES_AT_LEAST | Guess.GAMES_ASSUMED
PEAK_IMPLIED = Guess.PEAK_TOP | Guess.PEAK_JUNIOR
PEAK_GUESSED = Guess.PEAK_UNKNOWN | PEAK_IMPLIED
