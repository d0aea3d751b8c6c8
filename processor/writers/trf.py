"""Writes FIDE's tournament report file (TRF), in its 2026 form.

Each line begins with a code of three characters that says what it holds.
"""

from datetime import date
from decimal import Decimal

from processor.model.report.trf import TrfGame, TrfPlayer, TrfReport, TrfRound, TrfTeam
from processor.model.report.trf_extras import TrfRecord, is_national_code
from processor.text.names.folding import to_ascii

DRAFT_WARNING = "### DRAFT: something that FIDE needs is missing. Do not send this file."
_ROUNDS_OFFSET = 89  # This many characters come before the gap that begins round 1.
_ROUND_WIDTH = 10
_POINTS_WIDTH = 4
_COLOUR_LETTERS = {True: "w", False: "b", None: "-"}  # The key is `TrfGame.is_white`.
_SEX_LETTERS = {"M": "m", "F": "w"}
# From this code on, and under letters, the records are tables. They follow the players.
_FIRST_TABLE_CODE = "240"
_NEW_TEAM = "310"
_TEAM_NAME_SPAN = slice(8, 40)
_PLAYER_NAME_SPAN = slice(14, 47)


def trf_bytes(report: TrfReport) -> bytes:
    """Returns the file in ASCII, so that a letter is a byte.

    A line ends in CR, as the specification asks, and then LF.
    """
    kept_details = [record for record in report.kept_records if record.code < _FIRST_TABLE_CODE]
    kept_tables = [record for record in report.kept_records if record.code >= _FIRST_TABLE_CODE]
    kept_codes = {record.code for record in kept_details}
    details = [record for record in _build_details(report) if record.code not in kept_codes]
    details = sorted(details + kept_details, key=lambda record: record.code)
    lines = [to_ascii(record.text) for record in details]
    lines.append(_format_round_dates(report.rounds))
    lines += map(_format_player, report.players)
    lines += map(_format_team, report.teams)
    lines += map(_format_table_record, kept_tables)
    if not report.is_complete:
        lines.append(DRAFT_WARNING)
    return "".join(f"{line}\r\n" for line in lines).encode("ascii")


def _build_details(report: TrfReport) -> list[TrfRecord]:
    rated_players = [player for player in report.players if player.person.rating > 0]
    clock_code = report.clocks.trf_code if report.clocks else ""
    value_by_code = {
        "012": report.name,
        "022": report.venue.city,
        "032": report.venue.federation,
        "042": _format_day(report.start),
        "052": _format_day(report.end),
        "062": len(report.players),
        "072": len(rated_players),
        "082": len(report.teams) or "",
        "092": f"Team {report.type.title()}".strip() if report.teams else report.type.title(),
        "102": report.venue.chief_arbiter,
        # The time control in words is left out if it would only repeat the code in line 222.
        "122": "" if report.time_control == clock_code else report.time_control,
        "142": len(report.rounds),
        "222": clock_code,
    }
    return [
        TrfRecord(code, f"{code} {value}") for code, value in value_by_code.items() if value != ""
    ]


def _format_day(day: date | None) -> str:
    return f"{day:%Y/%m/%d}" if day else ""


def _format_round_dates(rounds: list[TrfRound]) -> str:
    """Returns line 132, in which each date stands above the games of its round."""
    cells = [f"  {day:%y/%m/%d}" if day else " " * _ROUND_WIDTH for _, day in rounds]
    line = "132".ljust(_ROUNDS_OFFSET) + "".join(cells)
    return line.rstrip()


def _format_player(player: TrfPlayer) -> str:
    person = player.person
    sex = _SEX_LETTERS.get(person.sex, " ")
    name = to_ascii(person.name)
    rating = person.rating or ""
    birth_date = f"{person.birth_year}/00/00" if person.birth_year else ""
    points = _format_points(player.points)
    games = "".join(map(_format_game, player.games))
    return (
        f"001 {player.number:4} {sex}{player.title:>3} {name:33.33} {rating:>4}"
        f" {person.federation:3} {person.id:>11} {birth_date:10} {points} {player.rank:4}{games}"
    )


def _format_points(points: Decimal) -> str:
    """A total of 100 or more has no room for its decimal."""
    return f"{points:.1f}"[:_POINTS_WIDTH].rstrip(".").rjust(_POINTS_WIDTH)


def _format_game(game: TrfGame) -> str:
    return f"  {game.opponent or '0000':>4} {_COLOUR_LETTERS[game.is_white]} {game.sign}"


def _format_team(team: TrfTeam) -> str:
    numbers = " ".join(f"{number:4}" for number in team.numbers)
    return f"013 {to_ascii(team.name):31.31} {numbers}"


def _format_table_record(record: TrfRecord) -> str:
    """Returns a kept line in ASCII. One letter may become two, and no column may move for that."""
    text = record.text
    if record.code == _NEW_TEAM or is_national_code(record.code):
        span = _TEAM_NAME_SPAN if record.code == _NEW_TEAM else _PLAYER_NAME_SPAN
        width = len(text[span])
        name = to_ascii(text[span])[:width].ljust(width)
        text = text[: span.start] + name + text[span.stop :]
    return "".join(to_ascii(letter)[:1] or " " for letter in text)
