"""`calc` and `first` as forms."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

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
from processor.text.statement import calculator_remarks
from processor.web.request_context import (
    current_federation,
    current_language,
    federation_blueprint,
    request_value,
    uploaded_files,
)
from processor.web.statements import statement_view

pages, pages_in_federation = (
    Blueprint("calculators", __name__),
    federation_blueprint("calculators_within"),
)
_RESULTS = {"win": (WIN, False), "draw": (DRAW, False), "loss": (LOSS, False)}
_RESULTS |= {"forfeit_win": (WIN, True), "forfeit_loss": (LOSS, True)}
_FEWEST_ROWS, _SPARE_ROWS = 5, 3
_HIGHEST = setting("plausible", "highest_rating")
_RANGES = {
    "rating": (0, _HIGHEST),
    "opponent_rating": (0, _HIGHEST),
    "standard_rating": (0, _HIGHEST),
    "peak": (0, _HIGHEST),
    "birth_year": (setting("plausible", "earliest_birth_year"), 9999),
    "total_games": (0, 100_000),
    "other_games": (0, 1000),
    "k": (1, setting("plausible", "highest_k")),
}


def _number(name: str, written: str | None = None) -> int | None:
    written, (least, most) = (
        request_value(name) if written is None else written.strip(),
        _RANGES[name],
    )
    if written and not (re.fullmatch(r"[0-9]{1,6}", written) and least <= int(written) <= most):
        raise refusal(
            "bad-number",
            field=phrase(f"calculator.{name}"),
            value=written[:20],
            least=least,
            most=most,
        )
    return int(written) if written else None


def _player(which: str, rows: list[tuple[str, str]]) -> CalculatorPlayer:
    games = [
        CalculatorGame(_number("opponent_rating", rating) or 0, *_RESULTS[result])
        for rating, result in rows
        if rating and result
    ]
    if not games or len(games) < len(rows) or (which == "change" and not request_value("rating")):
        raise refusal("calculator-incomplete")
    player = CalculatorPlayer(
        type=request_value("type") if request_value("type") in RATING_TYPES else STANDARD,
        period=Month.parse(request_value("period")) or Month.after_today(),
        games=games,
        birth_year=_number("birth_year"),
    )
    if which == "first":
        return replace(player, standard_rating=_number("standard_rating") or 0)
    return replace(
        player,
        rating=_number("rating"),
        total_games=_number("total_games"),
        peak=_number("peak"),
        k=_number("k"),
        other_games=_number("other_games") or 0,
    )


@contextmanager
def _rules() -> Iterator[Path | None]:
    """A file that was given, else the open federation's."""
    content = next((upload.content for upload in uploaded_files("rules_file")), None)
    if content is None and "federation" in g and request_value("rules") != FIDE_RULES:
        content = current_rules(current_federation()).text.encode() or None
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "rules.toml")
        path.write_bytes(content or b"")
        yield None if content is None else path


@pages.route("/calculator/<any(change, first):which>", methods=["GET", "POST"])
@pages_in_federation.route("/calculator/<any(change, first):which>", methods=["GET", "POST"])
def calculator(which: str) -> ResponseReturnValue:
    """It changes nothing. The form is posted only when it has a rules file in it."""
    given = zip_longest(
        request.values.getlist("opponent"), request.values.getlist("result"), fillvalue=""
    )
    rows = [
        (rating, result if result in _RESULTS else "")
        for rating, result in given
        if rating.strip() or result
    ]
    shown: dict[str, object] = {"problems": [], "answer": None}
    try:
        if "type" in request.values:
            shown |= _answer(_player(which, rows))
    except Refusal as refused:
        shown["problems"] = refused.problems
    rows += [("", "")] * max(_FEWEST_ROWS - len(rows), _SPARE_ROWS)
    coming = Month.after_today()
    months = sorted({*map(Month, range(coming - 36, coming + 13))}, reverse=True)
    return render_template(
        "calculator.html",
        which=which,
        rows=rows,
        results=_RESULTS,
        ranges=_RANGES,
        months=months,
        coming=coming,
        has_own_rules="federation" in g and bool(current_rules(current_federation()).text),
        **shown,
    )


def _answer(player: CalculatorPlayer) -> dict[str, object]:
    with _rules() as rules:
        if advice := wrong_calculator_advice(player, rules):
            return {"problems": [advice]}
        done = calculate_player(player, rules)
    return {
        "answer": statement_view(done.statement, link_opponents=False),
        "remarks": calculator_remarks(player, done.statement, current_language()),
        "problems": [problem for problem in done.problems if problem.severity is Severity.WARNING],
    }
