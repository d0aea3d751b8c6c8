"""A time control in free text, as each player's periods."""

import re

from processor.model.clocks import ClockPeriod, Clocks
from processor.text.names.folding import fold_text
from processor.text.vocabulary import Vocabulary

_SECONDS = {"hours": 3600, "minutes": 60, "seconds": 1}
_LONGEST = 300
# Numbers without a unit: 180+2 and 300 are in seconds, 150+30 and 180 in minutes, and 40/2 in hours.
_BARE_SECONDS_FROM, _ALONE_SECONDS_FROM, _BARE_HOURS_TO = 180, 300, 3
_LONGEST_INCREMENT = 60
_PER_MOVE = re.compile(
    r"[ ./]*(?:per|a|each|every|for each|pro|por|/)? ?(?:move|zug|jugada|lance)\b(?!s)"
)
_NUMBER = re.compile(r"(\d+(?:[.,]5)?)[ .]?(''|\"|'|[a-z]+)?")


def parse_time_control(control: str, vocabulary: Vocabulary, coded: bool = False) -> Clocks | None:
    """None if the text cannot be understood."""
    written = fold_text(control.replace("″", '"').replace("´", "'"))
    if len(written) > _LONGEST:
        return None
    if each := re.fullmatch(r"w ?([\d/+:]+) ?- ?b ?([\d/+:]+)", written.strip()):
        white, black = _coded(each[1]), _coded(each[2])
    else:
        in_code = coded or re.search(r"\d{3}(\+\d+)?:\d", written)
        white = black = _coded(written) if in_code else _free(written, vocabulary)
    return (
        Clocks(white, black)
        if all(any(own.seconds for own in side) for side in (white, black))
        else None
    )


def _coded(written: str) -> list[ClockPeriod]:
    """TRF26: `40/6000+30:900+30`. Each period has its own increment."""
    parts = [
        re.fullmatch(r"(?:(\d{1,3})/)?(\d{1,6})(?:\+(\d{1,4}))?", part.strip())
        for part in written.split(":")
    ]
    found = [
        ClockPeriod(int(part[2]), int(part[1] or 0), int(part[3] or 0)) for part in parts if part
    ]
    return found if len(found) == len(parts) else []


def _free(written: str, vocabulary: Vocabulary) -> list[ClockPeriod]:
    """An increment is taken to run from the first move, unless it is said to begin with a later period."""
    late = re.search(r"(?:from|after) move (\d{2})\b", written)
    written = re.sub(
        r"(?:from|after|ab|desde)(?: the| dem| la)? (?:move |zug |jugada )?1(?:st|\.)?(?!\d)",
        " ",
        written,
    )
    written = re.sub(r"(?:from|after) move \d+|\b\d+\. ?(?:hamleden|zug)", " ", written)
    written = re.sub(
        r"\b(\d) ?[:h] ?(\d\d)(?::00|m(?:in)?\b)?(?!\d)",
        lambda t: f"{int(t[1]) * 60 + int(t[2])}min",
        written,
    )
    written = re.sub(r"(?<=\d)x(?=\d)|(?<=')x", " / ", written)
    written = re.sub(r"\b(?:d|inc)(\d+)", r"+\1sec", written)
    numbers = list(_NUMBER.finditer(written))
    periods: list[ClockPeriod] = []
    increment, waiting_moves = 0.0, 0
    for at, number in enumerate(numbers):
        value, mark = float(number[1].replace(",", ".")), number[2] or ""
        unit = {"'": "minutes", "''": "seconds", '"': "seconds"}.get(
            mark
        ) or vocabulary.time_units.get(mark, "")
        before, after = written[: number.start()].rstrip(), written[number.end() :]
        heads_time = re.match(r" ?/ ?\d", after)  # 40/90
        follows_time = periods and not periods[-1].moves and not heads_time
        if unit == "moves" or (
            not unit and (heads_time or (follows_time and before.endswith("/")))
        ):
            if follows_time:
                periods[-1].moves = int(value)
            else:
                waiting_moves = int(value)
            continue
        last = at == len(numbers) - 1
        bare_increment = not unit and before.endswith(("+", "|")) and last
        short = unit == "seconds" and value <= _LONGEST_INCREMENT
        if periods and (bare_increment or short or _PER_MOVE.match(after)):
            increment = increment or value * _SECONDS.get(unit, 1)
            continue
        if not unit:
            in_seconds = value >= _BARE_SECONDS_FROM and (
                len(numbers) > 1 or value >= _ALONE_SECONDS_FROM
            )
            unit = (
                "seconds"
                if in_seconds
                else "hours"
                if waiting_moves and value <= _BARE_HOURS_TO
                else "minutes"
            )
        if periods and not periods[-1].moves and not waiting_moves:
            periods[-1].seconds += (
                value * _SECONDS[unit]
            )  # "1 hour 30 minutes", or "90 min + 30 min"
        else:
            periods.append(ClockPeriod(value * _SECONDS[unit], waiting_moves))
        waiting_moves = 0
    played = 0
    for period in periods:
        is_before = late and period.moves and played + period.moves <= int(late[1])
        period.increment = 0 if is_before else increment
        played += period.moves
    return periods
