"""The calculators of the `calc` and `first` commands, as forms."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, g, render_template, request
from flask.typing import ResponseReturnValue

from processor.jobs.federation.own_rules import current_rules
from processor.jobs.one_player import calculate_player, wrong_calculator_advice
from processor.model.codes import DRAW, LOSS, RATING_TYPES, STANDARD, WIN
from processor.model.months import Month
from processor.model.options import FIDE_RULES, CalculatorGame, CalculatorPlayer
from processor.model.phrase import phrase
from processor.model.problems import Refusal, Severity, refusal
from processor.resources import setting
from processor.rules.files import load_rules
from processor.text.statement import calculator_remarks
from processor.web.request_context import (
    Notice,
    current_federation,
    current_language,
    federation_blueprint,
    request_value,
    uploaded_file,
)
from processor.web.statements import StatementView, statement_view

# The same page is served with and without an open federation.
pages = Blueprint("calculators", __name__)
pages_in_federation = federation_blueprint("calculators_within")


class _GameResult(NamedTuple):
    score: int
    is_forfeit: bool


class _GameRow(NamedTuple):
    """One game as the form holds it. Either field may be blank."""

    opponent_rating: str = ""
    result: str = ""


class _Range(NamedTuple):
    minimum: int
    maximum: int


class _RulesFile(NamedTuple):
    """A file that was chosen. The form carries it on, since a browser sends it only once."""

    name: str
    text: str


@dataclass(frozen=True)
class _Outcome:
    """What the page shows above the form."""

    notices: Sequence[Notice] = ()
    statement_view: StatementView | None = None
    remarks: Sequence[str] = ()


_RESULTS_BY_CODE = {
    "win": _GameResult(WIN, is_forfeit=False),
    "draw": _GameResult(DRAW, is_forfeit=False),
    "loss": _GameResult(LOSS, is_forfeit=False),
    "forfeit_win": _GameResult(WIN, is_forfeit=True),
    "forfeit_loss": _GameResult(LOSS, is_forfeit=True),
}
_RATING_RANGE = _Range(0, setting("plausible", "highest_rating"))
_RANGES_BY_FIELD = {
    "rating": _RATING_RANGE,
    "opponent_rating": _RATING_RANGE,
    "standard_rating": _RATING_RANGE,
    "peak": _RATING_RANGE,
    "birth_year": _Range(setting("plausible", "earliest_birth_year"), 9999),
    "total_games": _Range(0, 100_000),
    "other_games": _Range(0, 1000),
    "k": _Range(1, setting("plausible", "highest_k")),
}
_FILE_RULES = "file"  # This is the choice of rules that stands for the chosen file.
_MIN_GAME_ROWS = 5
_MIN_BLANK_ROWS = 3
# The form offers these months on either side of the next list.
_MONTHS_BACK = 36
_MONTHS_AHEAD = 12


@pages.route("/calculator/<any(change, first):which>", methods=["GET", "POST"])
@pages_in_federation.route("/calculator/<any(change, first):which>", methods=["GET", "POST"])
def calculator(which: str) -> ResponseReturnValue:
    """Shows the calculator of a rating's "change" or of a "first" rating.

    It changes nothing, and its form is posted only when it holds a rules file.
    """
    game_rows = _read_game_rows()
    outcome = _Outcome()
    rules_choice = request_value("rules")
    rules_file = _RulesFile(request_value("rules_name"), request_value("rules_text"))
    is_submitted = "type" in request.values
    if is_submitted:
        try:
            if upload := uploaded_file("rules_file"):
                with _temporary_rules_file(upload.content) as path:
                    rules_file = _RulesFile(upload.name, load_rules(path).text)
                rules_choice = _FILE_RULES
            rules_text = _chosen_rules_text(rules_choice, rules_file)
            outcome = _calculate(_read_player(which, game_rows), rules_text)
        except Refusal as failure:
            outcome = _Outcome(notices=failure.problems)
    blank_row_count = max(_MIN_GAME_ROWS - len(game_rows), _MIN_BLANK_ROWS)
    next_month = Month.after_today()
    offsets = range(-_MONTHS_BACK, _MONTHS_AHEAD + 1)
    return render_template(
        "calculator.html",
        which=which,
        outcome=outcome,
        game_rows=game_rows + [_GameRow()] * blank_row_count,
        result_codes=list(_RESULTS_BY_CODE),
        ranges_by_field=_RANGES_BY_FIELD,
        month_choices=[next_month.plus(offset) for offset in reversed(offsets)],
        next_month=next_month,
        rules_file=rules_file,
        rules_options=_rules_options(rules_file),
        rules_choice=rules_choice,
    )


def _federation_rules_text() -> str:
    """Returns the open federation's own rules, or a blank for FIDE's."""
    return current_rules(current_federation()).text if "federation" in g else ""


def _rules_options(rules_file: _RulesFile) -> list[tuple[str, str]]:
    say = current_language()
    options = [(FIDE_RULES, say("app.fide_rules"))]
    if _federation_rules_text():
        options.insert(0, ("", say("app.our_rules")))
    if rules_file.text:
        options.append((_FILE_RULES, rules_file.name))
    return options


def _chosen_rules_text(choice: str, rules_file: _RulesFile) -> str:
    if choice == _FILE_RULES:
        return rules_file.text
    return "" if choice == FIDE_RULES else _federation_rules_text()


def _read_game_rows() -> list[_GameRow]:
    """Returns the form's rows that are not wholly blank."""
    ratings = request.values.getlist("opponent")
    results = request.values.getlist("result")
    return [
        _GameRow(rating, result if result in _RESULTS_BY_CODE else "")
        for rating, result in zip_longest(ratings, results, fillvalue="")
        if rating.strip() or result
    ]


def _read_player(which: str, game_rows: list[_GameRow]) -> CalculatorPlayer:
    games = [_parse_game(row) for row in game_rows if row.opponent_rating and row.result]
    has_incomplete_row = len(games) < len(game_rows)
    lacks_rating = which == "change" and not request_value("rating")
    if not games or has_incomplete_row or lacks_rating:
        raise refusal("calculator-incomplete")
    rating_type = request_value("type")
    player = CalculatorPlayer(
        type=rating_type if rating_type in RATING_TYPES else STANDARD,
        period=Month.parse(request_value("period")) or Month.after_today(),
        games=games,
        birth_year=_read_number("birth_year"),
    )
    if which == "first":
        return replace(player, standard_rating=_read_number("standard_rating") or 0)
    return replace(
        player,
        rating=_read_number("rating"),
        total_games=_read_number("total_games"),
        peak=_read_number("peak"),
        k=_read_number("k"),
        other_games=_read_number("other_games") or 0,
    )


def _parse_game(row: _GameRow) -> CalculatorGame:
    opponent_rating = _parse_number("opponent_rating", row.opponent_rating.strip()) or 0
    result = _RESULTS_BY_CODE[row.result]
    return CalculatorGame(opponent_rating, result.score, result.is_forfeit)


def _read_number(field: str) -> int | None:
    return _parse_number(field, request_value(field))


def _parse_number(field: str, text: str) -> int | None:
    """Returns None for a blank, and refuses anything but a whole number in the field's range."""
    if not text:
        return None
    minimum, maximum = _RANGES_BY_FIELD[field]
    if re.fullmatch(r"[0-9]{1,6}", text) and minimum <= int(text) <= maximum:
        return int(text)
    label = phrase(f"calculator.{field}")
    raise refusal("bad-number", field=label, value=text[:20], least=minimum, most=maximum)


def _calculate(player: CalculatorPlayer, rules_text: str) -> _Outcome:
    with _temporary_rules_file(rules_text.encode() or None) as rules_file:
        if advice := wrong_calculator_advice(player, rules_file):
            return _Outcome(notices=[advice])
        calculation = calculate_player(player, rules_file)
    warnings = [problem for problem in calculation.problems if problem.severity is Severity.WARNING]
    return _Outcome(
        notices=warnings,
        statement_view=statement_view(calculation.statement, link_opponents=False),
        remarks=calculator_remarks(player, calculation.statement, current_language()),
    )


@contextmanager
def _temporary_rules_file(content: bytes | None) -> Iterator[Path | None]:
    """Yields a file with this content. None stands for FIDE's rules, which need no file."""
    with tempfile.TemporaryDirectory() as scratch_dir:
        path = Path(scratch_dir, "rules.toml")
        path.write_bytes(content or b"")
        yield None if content is None else path
