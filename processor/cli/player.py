"""calc and first: one player, no files."""

import json
from pathlib import Path
from typing import Any

import click

from processor.cli import common
from processor.months import next_month
from processor.resources import setting

_HALF = (1, False)
# Half points, and whether it is a forfeit.
_RESULTS = {"1": (2, False), "0": (0, False), "+": (2, True), "-": (0, True), "1.0": (2, False), "0.0": (0, False)}
_RESULTS |= dict.fromkeys(("0.5", "0,5", ".5", "½", "=", "1/2"), _HALF)
_RATING = click.IntRange(0, setting("plausible", "highest_rating"))
_MOST_GAMES = 100_000


def _games(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[tuple[int, int, bool]]:
    games = []
    for value in values:
        rating, _, result = value.partition(":")
        if not (
            rating.isdecimal()
            and len(rating) < 5
            and int(rating) <= setting("plausible", "highest_rating")
            and result in _RESULTS
        ):
            raise click.BadParameter(
                f"{value!r} is not a game. Write the opponent's rating, a colon, and 1, 0.5, 0, + or -: 1920:1"
            )
        games.append((int(rating), *_RESULTS[result]))
    return games


_shared = common.together(
    click.argument("games", nargs=-1, required=True, callback=_games, metavar="GAME..."),
    click.option("--type", type=common.TYPE, default="standard", help="Which list. Default: standard."),
    click.option("--name", default="", help="The player's name, for the heading."),
    click.option("--birth-year", type=click.IntRange(1, 9999), metavar="YEAR", help="A junior has a higher K."),
    click.option(
        "--period",
        callback=common.month,
        metavar="YYYY-MM",
        help="The list on which the games are rated. Default: next month's.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON."),
    common.rules,
    common.lang,
)


def _answer(name: str, as_json: bool, rules: Path | None, lang: str, period: int, **given: Any) -> None:
    from processor.jobs import one_player
    from processor.rules import load_rules
    from processor.writers import terminal

    with common.speaking(lang) as say:
        player, loaded = one_player.Player(period=period or next_month(), **given), load_rules(rules)
        edition = loaded.of_list(player.type, player.period - 1)
        if "rating" in given and player.rating < edition.floor.rating:
            raise click.UsageError(say("statement.use_first", rating=player.rating, floor=edition.floor.rating))
        if player.standard_rating and not edition.standard_start.applies:
            raise click.UsageError(say("statement.use_calc"))
        calculation = one_player.calculate(player, loaded, say)
        terminal.show_problems(calculation.problems, say)
        if as_json:
            figures = one_player.change_as_json if player.rating else one_player.first_as_json
            click.echo(json.dumps({"name": name or None} | figures(calculation, player), indent=2))
        else:
            terminal.show(*one_player.as_lines(name, player, calculation, say))


@click.command()
@click.argument("rating", type=_RATING)
@_shared
@click.option(
    "--total-games", type=click.IntRange(0, _MOST_GAMES), metavar="N", help="Counted games before this period."
)
@click.option("--peak", type=_RATING, metavar="RATING", help="The highest rating ever published.")
@click.option(
    "--other-games",
    type=click.IntRange(0, 1000),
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
def calc(**given: Any) -> None:
    """Work out one rated player's change.

    A GAME is the opponent's rating and the result: 1, 0.5 or 0, or + or - for a forfeit. Rating 0 is unrated.

    \b
    Example:
      rating-processor calc 1850 1920:1 1780:0.5 2010:0 --birth-year 1990 --total-games 120
    """
    _answer(**given)


@click.command()
@_shared
@click.option(
    "--standard-rating",
    type=_RATING,
    default=0,
    metavar="RATING",
    help="For rapid or blitz: the player's standard rating.",
)
def first(**given: Any) -> None:
    """Work out an unrated player's first rating.

    A GAME is the opponent's rating and the result: 1, 0.5 or 0, or + or - for a forfeit. Rating 0 is unrated.

    \b
    Example:
      rating-processor first 1902:0.5 1877:0.5 1884:1 2012:0 1832:1
    """
    _answer(**given)
