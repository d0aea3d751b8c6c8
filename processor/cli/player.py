"""The commands `calc` and `first`, which work out one player's rating without any files."""

import json
import re
from pathlib import Path
from typing import Any

import click

from processor.cli import common
from processor.model.codes import DRAW, LOSS, WIN
from processor.model.months import Month
from processor.model.options import CalculatorGame, CalculatorPlayer
from processor.resources import setting

_PLAYED_SCORES = {
    "1": WIN,
    "1.0": WIN,
    "0": LOSS,
    "0.0": LOSS,
    "0.5": DRAW,
    "0,5": DRAW,
    ".5": DRAW,
    "½": DRAW,
    "=": DRAW,
    "1/2": DRAW,
}
_FORFEIT_SCORES = {"+": WIN, "-": LOSS}
_SCORES_BY_RESULT = _PLAYED_SCORES | _FORFEIT_SCORES
_HIGHEST_RATING = setting("plausible", "highest_rating")
_RATING_RANGE = click.IntRange(0, _HIGHEST_RATING)
_MAX_TOTAL_GAMES = 100_000
_MAX_OTHER_GAMES = 1000


def _parse_games(
    _context: click.Context, _option: click.Parameter, values: tuple[str, ...]
) -> list[CalculatorGame]:
    return [_parse_game(value) for value in values]


def _parse_game(value: str) -> CalculatorGame:
    """Parses the opponent's rating and the result, such as `1920:0.5`."""
    rating, _, result = value.partition(":")
    is_rating_valid = re.fullmatch(r"\d{1,4}", rating) and int(rating) <= _HIGHEST_RATING
    if not is_rating_valid or result not in _SCORES_BY_RESULT:
        raise click.BadParameter(
            f"{value!r} is not a game. "
            "Write the opponent's rating, a colon, and 1, 0.5, 0, + or -: 1920:1"
        )
    return CalculatorGame(int(rating), _SCORES_BY_RESULT[result], forfeit=result in _FORFEIT_SCORES)


_calculator_options = common.combine_options(
    click.argument("games", nargs=-1, required=True, callback=_parse_games, metavar="GAME..."),
    click.option(
        "--type",
        type=common.RATING_TYPE_CHOICE,
        default="standard",
        help="Which list. Default: standard.",
    ),
    click.option("--name", default="", help="The player's name, for the heading."),
    click.option(
        "--birth-year",
        type=click.IntRange(1, 9999),
        metavar="YEAR",
        help="A junior has a higher K.",
    ),
    click.option(
        "--period",
        callback=common.parse_month_option,
        metavar="YYYY-MM",
        help="The list on which the games are rated. Default: next month's.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON."),
    common.rules_option,
    common.lang_option,
)


def _run_calculator(
    name: str,
    as_json: bool,
    rules: Path | None,
    lang: str,
    period: Month | None,
    **player_details: Any,
) -> None:
    from processor.cli import statement, terminal
    from processor.jobs.one_player import calculate_player, wrong_calculator_advice

    with common.command_context(lang) as say:
        player = CalculatorPlayer(period=period or Month.after_today(), **player_details)
        if advice := wrong_calculator_advice(player, rules):
            raise click.UsageError(say.format_value(advice))
        calculation = calculate_player(player, rules)
        terminal.show_problems(calculation.problems, say)
        if as_json:
            figures = statement.calculation_json(player, calculation)
            click.echo(json.dumps({"name": name or None} | figures, indent=2))
        else:
            lines = statement.calculation_lines(name, player, calculation.statement, say)
            terminal.print_lines(*lines)


@click.command()
@click.argument("rating", type=_RATING_RANGE)
@_calculator_options
@click.option(
    "--total-games",
    type=click.IntRange(0, _MAX_TOTAL_GAMES),
    metavar="N",
    help="Counted games before this period.",
)
@click.option(
    "--peak", type=_RATING_RANGE, metavar="RATING", help="The highest rating ever published."
)
@click.option(
    "--other-games",
    type=click.IntRange(0, _MAX_OTHER_GAMES),
    default=0,
    metavar="N",
    help="The period's other counted games, which may limit K.",
)
@click.option(
    "--k",
    type=click.IntRange(1, setting("plausible", "highest_k")),
    metavar="K",
    help="Use this K instead of the automatic one.",
)
def calc(**option_values: Any) -> None:
    """Work out one rated player's change.

    A GAME is the opponent's rating and the result: 1, 0.5 or 0, or + or - for a forfeit.
    Rating 0 is unrated.

    \b
    Example:
      rating-processor calc 1850 1920:1 1780:0.5 2010:0 --birth-year 1990 --total-games 120
    """
    _run_calculator(**option_values)


@click.command()
@_calculator_options
@click.option(
    "--standard-rating",
    type=_RATING_RANGE,
    default=0,
    metavar="RATING",
    help="For rapid or blitz: the player's standard rating.",
)
def first(**option_values: Any) -> None:
    """Work out an unrated player's first rating.

    A GAME is the opponent's rating and the result: 1, 0.5 or 0, or + or - for a forfeit.
    Rating 0 is unrated.

    \b
    Example:
      rating-processor first 1902:0.5 1877:0.5 1884:1 2012:0 1832:1
    """
    _run_calculator(**option_values)
