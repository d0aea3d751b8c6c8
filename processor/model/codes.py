"""The fixed values that the tables hold."""

from enum import IntEnum, IntFlag, StrEnum

STANDARD = "standard"
RATING_TYPES = (STANDARD, "rapid", "blitz")
NOT_GIVEN = -1
WIN, DRAW, LOSS = 2, 1, 0  # half points
HUNDREDTHS_PER_POINT = 100  # hundredths


class CodedEnum(IntEnum):
    """Stored as a number, shown as its name."""

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


class GameStatus(CodedEnum):
    """In the order in which a game with two different sides is counted in the summary."""

    COUNTED = 0
    PENDING = 1
    DISREGARDED = 2
    UNRATED_OPPONENT = 3
    BOTH_UNRATED = 4
    RATING_GAP = 5
    NOT_RATED = 6
    FORFEIT = 7
    BYE = 8
    UNFINISHED = 9
    EXCLUDED = 10
    ALREADY_RATED = 11


# Until the engine has seen it, a game played over the board has this status.
PLAYED = GameStatus.COUNTED


class GameNote(CodedEnum):
    NONE = 0
    CAPPED = 1
    EXEMPT = 2
    MATCH = 3
    GUEST = 4
    LOST_RATING = 5


class RatingSource(CodedEnum):
    """Where a player's own rating in a game comes from."""

    NONE = 0
    LIST = 1
    STANDARD = 2
    PREVIOUS = 3
    PRINTED = 4
    DECISION = 5
    JOINED = 6  # printed, and the player joined the list at it
    START = 7  # the rules give everyone a starting rating


class KReason(CodedEnum):
    """Why a K is what it is. The first four are the steps of a table like FIDE's; any other step has `KCondition`s."""

    TOP = 0
    JUNIOR = 1
    NOVICE = 2
    ORDINARY = 3
    LISTED = 4
    STANDARD = 5
    DECISION = 6
    SEVERAL = 7
    OTHERWISE = 8


class KCondition(StrEnum):
    """What a step of the K table may ask of a player. As a reason it is stored with its number: `rating-under-1600`."""

    RATING_FROM = "rating-from"
    RATING_UNDER = "rating-under"
    PEAK_FROM = "peak-from"
    PEAK_UNDER = "peak-under"
    GAMES_FROM = "games-from"  # only as the reason for a last step
    GAMES_UNDER = "games-under"
    AGE_TO = "age-to"

    @property
    def key(self) -> str:
        """In a rules file."""
        return self.name.lower()


class Guess(IntFlag):
    """What nobody told us about a player, and what was taken instead."""

    GAMES_AT_LEAST = 1  # the total is a true minimum
    GAMES_ASSUMED = 2  # the total starts from the end of the novice's games, on no evidence
    PEAK_UNKNOWN = 4  # the peak is only the highest rating seen
    PEAK_TOP = 8  # a K implied the top rating
    PEAK_JUNIOR = 16  # a K implied the rating that ends a junior's K
    AGE = 32  # no list has confirmed that a player without a birth year is no junior
    LAST_GAME = 64  # `last_game` is the list from which idle periods are counted

    @property
    def code(self) -> str:
        return str(self.name).lower().replace("_", "-")


GAMES_GUESSED = Guess.GAMES_AT_LEAST | Guess.GAMES_ASSUMED
PEAK_IMPLIED = Guess.PEAK_TOP | Guess.PEAK_JUNIOR
PEAK_GUESSED = Guess.PEAK_UNKNOWN | PEAK_IMPLIED
