"""Reads a time control, whether it is free text or a code, into each player's periods."""

import re

from processor.model.clocks import ClockPeriod, Clocks
from processor.text.names.folding import fold_text
from processor.text.vocabulary import Vocabulary

_SECONDS_BY_UNIT = {"hours": 3600, "minutes": 60, "seconds": 1}
_UNITS_BY_SIGN = {"'": "minutes", "''": "seconds", '"': "seconds"}
_MAX_TEXT_LENGTH = 300
_MAX_INCREMENT_SECONDS = 60
# A number without a unit is judged by its size: 180+2 and 300 are in seconds, 150+30 and 180 are
# in minutes, and 40/2 is in hours.
_MIN_BARE_SECONDS = 180
_MIN_LONE_BARE_SECONDS = 300
_MAX_BARE_HOURS = 3

# TRF26 codes a period as `40/6000+30`, joins periods by colons, and may give `W…-B…`.
_CODED_PERIOD = re.compile(
    r"(?:(?P<moves>\d{1,3})/)?(?P<seconds>\d{1,6})(?:\+(?P<increment>\d{1,4}))?"
)
_SEVERAL_CODED_PERIODS = re.compile(r"\d{3}(\+\d+)?:\d")
_CODE_FOR_EACH_COLOUR = re.compile(r"w ?(?P<white>[\d/+:]+) ?- ?b ?(?P<black>[\d/+:]+)")

# These say when the increment starts: "from move 41", "ab dem 1. Zug", "1. hamleden".
_FROM_LATER_MOVE = re.compile(r"(?:from|after) move (?P<move>\d{2})\b")
_FROM_FIRST_MOVE = re.compile(
    r"(?:from|after|ab|desde)(?: the| dem| la)? (?:move |zug |jugada )?1(?:st|\.)?(?!\d)"
)
_FROM_ANY_MOVE = re.compile(r"(?:from|after) move \d+|\b\d+\. ?(?:hamleden|zug)")
# This matches `1:30`, `1:30:00` and `1h30m`.
_HOURS_AND_MINUTES = re.compile(
    r"\b(?P<hours>\d) ?[:h] ?(?P<minutes>\d\d)(?::00|m(?:in)?\b)?(?!\d)"
)
# This matches the x of `90x40` and `90'x40`.
_TIMES_SIGN = re.compile(r"(?<=\d)x(?=\d)|(?<=')x")
# This matches `d5` and `inc30`.
_DELAY_OR_INCREMENT = re.compile(r"\b(?:d|inc)(\d+)")
_PER_MOVE = re.compile(
    r"[ ./]*(?:per|a|each|every|for each|pro|por|/)? ?(?:move|zug|jugada|lance)\b(?!s)"
)
_SLASH_AND_DIGIT = re.compile(r" ?/ ?\d")
# This matches a number with the sign or word after it, if there is one: `90'`, `1.5 h`, `40`.
_QUANTITY = re.compile(r"(?P<number>\d+(?:[.,]5)?)[ .]?(?P<unit>''|\"|'|[a-z]+)?")


def parse_time_control(
    control: str, vocabulary: Vocabulary, is_in_seconds: bool = False
) -> Clocks | None:
    """Returns the clocks, or None if the text cannot be understood.

    The last argument says that the text is known to be a code in seconds, such as `5400+30`.
    """
    text = fold_text(control.replace("″", '"').replace("´", "'"))
    if len(text) > _MAX_TEXT_LENGTH:
        return None
    if codes := _CODE_FOR_EACH_COLOUR.fullmatch(text.strip()):
        white = _parse_code(codes["white"])
        black = _parse_code(codes["black"])
    elif is_in_seconds or _SEVERAL_CODED_PERIODS.search(text):
        white = black = _parse_code(text)
    else:
        white = black = _parse_free_text(text, vocabulary)
    return Clocks(white, black) if _has_time(white) and _has_time(black) else None


def _has_time(periods: list[ClockPeriod]) -> bool:
    return any(period.seconds for period in periods)


def _parse_code(code: str) -> list[ClockPeriod]:
    """Reads a TRF26 code such as `40/6000+30:900+30`, where each period has its own increment."""
    periods = []
    for part in code.split(":"):
        match = _CODED_PERIOD.fullmatch(part.strip())
        if not match:
            return []
        period = ClockPeriod(
            seconds=int(match["seconds"]),
            moves=int(match["moves"] or 0),
            increment=int(match["increment"] or 0),
        )
        periods.append(period)
    return periods


def _parse_free_text(text: str, vocabulary: Vocabulary) -> list[ClockPeriod]:
    """Reads a text such as `90 min/40 moves + 30 min, 30 sec per move`.

    The increment runs from the first move, unless it is said to begin with a later period.
    """
    periods, increment = _read_periods_and_increment(_normalise(text), vocabulary)
    late_start = _FROM_LATER_MOVE.search(text)
    last_move = 0
    for period in periods:
        last_move += period.moves
        ends_before_increment = late_start and period.moves and last_move <= int(late_start["move"])
        period.increment = 0 if ends_before_increment else increment
    return periods


def _normalise(text: str) -> str:
    """Drops the move at which the increment starts, and rewrites shorthand in the usual forms."""
    text = _FROM_FIRST_MOVE.sub(" ", text)
    text = _FROM_ANY_MOVE.sub(" ", text)
    text = _HOURS_AND_MINUTES.sub(_format_as_minutes, text)
    text = _TIMES_SIGN.sub(" / ", text)
    return _DELAY_OR_INCREMENT.sub(r"+\1sec", text)


def _format_as_minutes(time: re.Match[str]) -> str:
    minutes = int(time["hours"]) * 60 + int(time["minutes"])
    return f"{minutes}min"


def _read_periods_and_increment(
    text: str, vocabulary: Vocabulary
) -> tuple[list[ClockPeriod], float]:
    """Takes each number in turn as a count of moves, as the increment, or as a period's time."""
    quantities = list(_QUANTITY.finditer(text))
    periods: list[ClockPeriod] = []
    increment = 0.0
    next_period_moves = 0
    for quantity in quantities:
        value = float(quantity["number"].replace(",", "."))
        unit_text = quantity["unit"] or ""
        unit = _UNITS_BY_SIGN.get(unit_text) or vocabulary.time_units.get(unit_text, "")
        text_before = text[: quantity.start()].rstrip()
        text_after = text[quantity.end() :]
        last_period_lacks_moves = bool(periods) and not periods[-1].moves

        # A count of moves stands before its time, as in `40/90`, or after it, as in `90 min/40`.
        precedes_time = bool(_SLASH_AND_DIGIT.match(text_after))
        follows_time = last_period_lacks_moves and not precedes_time
        is_placed_like_moves = precedes_time or (follows_time and text_before.endswith("/"))
        if unit == "moves" or (not unit and is_placed_like_moves):
            if follows_time:
                periods[-1].moves = int(value)
            else:
                next_period_moves = int(value)
            continue

        is_last = quantity is quantities[-1]
        is_bare_increment = not unit and is_last and text_before.endswith(("+", "|"))
        is_few_seconds = unit == "seconds" and value <= _MAX_INCREMENT_SECONDS
        if periods and (is_bare_increment or is_few_seconds or _PER_MOVE.match(text_after)):
            increment = increment or value * _SECONDS_BY_UNIT.get(unit, 1)
            continue

        if not unit:
            unit = _guess_unit(value, is_alone=len(quantities) == 1, moves=next_period_moves)
        seconds = value * _SECONDS_BY_UNIT[unit]
        if last_period_lacks_moves and not next_period_moves:
            # The time comes in parts, as in "1 hour 30 minutes" or "90 min + 30 min".
            periods[-1].seconds += seconds
        else:
            periods.append(ClockPeriod(seconds, next_period_moves))
        next_period_moves = 0
    return periods, increment


def _guess_unit(time: float, is_alone: bool, moves: int) -> str:
    """Returns the unit of a time that has none. `moves` is the count that stands before it."""
    min_seconds = _MIN_LONE_BARE_SECONDS if is_alone else _MIN_BARE_SECONDS
    if time >= min_seconds:
        return "seconds"
    if moves and time <= _MAX_BARE_HOURS:
        return "hours"
    return "minutes"
