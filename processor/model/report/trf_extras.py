"""What an event's files say that no rating rests on, and that its report for FIDE repeats."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

# Record 162 gives points to six letters, and each letter covers some of the signs for a result.
_SIGNS_BY_LETTER = {"W": "1+WF", "D": "=½DH", "L": "0L", "A": "-Z", "P": "U", "X": "X?"}
SCORING_LETTER_BY_SIGN = {
    sign: letter for letter, signs in _SIGNS_BY_LETTER.items() for sign in signs
}
TrfScoring = dict[str, Decimal]  # These are the points, by those letters.
_USUAL_SCORING = {"W": Decimal(1), "D": Decimal("0.5"), "L": Decimal(0), "A": Decimal(0)}


def complete_scoring(scoring: TrfScoring) -> TrfScoring:
    """Fills in a scoring. An allocated bye (P) is a win, and an unknown result (X) a draw."""
    scoring = _USUAL_SCORING | scoring
    return {"P": scoring["W"], "X": scoring["D"]} | scoring


def is_national_code(code: str) -> bool:
    """Says whether a line with this code has a player's national rating, as TRF26 allows.

    The others of three letters are programs' own, or the ruler that names the columns.
    """
    return bool(re.fullmatch(r"(?!XX|BB|DDD)[A-Z]{3}", code))


@dataclass(frozen=True)
class TrfRecord:
    """A line of a TRF file."""

    code: str
    text: str  # This is the whole line, with its code.


@dataclass(frozen=True)
class TrfSource:
    """What is kept of the TRF file that an event came in."""

    file: str = ""
    records: tuple[TrfRecord, ...] = ()  # These are the lines that we do not write ourselves.
    scoring: TrfScoring | None = field(default=None, hash=False)
    named_rating_type: str = ""  # Record 092 names this beside the pairing system.


@dataclass(frozen=True)
class TrfExtras:
    is_team_event: bool = False
    teams: tuple[str, ...] = ()  # These are their names. `Entries.teams` says who is in which.
    source: TrfSource = TrfSource()

    def filled_from(self, other: "TrfExtras") -> "TrfExtras":
        """Returns these extras together with those of another view of the event."""
        return TrfExtras(
            self.is_team_event or other.is_team_event,
            tuple(dict.fromkeys(self.teams + other.teams)),
            self.source if self.source.file else other.source,
        )
