"""The options that several commands share, and the one way in which a command fails."""

import atexit
import codecs
import gc
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from processor.model.codes import RATING_TYPES
from processor.model.lessons.lesson import can_be_taught
from processor.model.months import Month
from processor.model.options import ListArgument, UnlistedPolicy
from processor.model.problems import Problem, as_refusal
from processor.resources import language_codes
from processor.text.language import Language

PATH_TYPE = click.Path(path_type=Path, readable=False)
RATING_TYPE_CHOICE = click.Choice(RATING_TYPES, case_sensitive=False)

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def parse_month_option(
    _context: click.Context, _option: click.Parameter, value: str | None
) -> Month | None:
    if value is None:
        return None
    month = Month.parse(value)
    if not month:
        raise click.BadParameter(f"{value!r} is not a month. Write it like 2026-01.")
    return month


def _parse_lists_option(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> list[ListArgument]:
    """Parses values such as `list.xlsx` and `2025-12=list.xlsx`. A file's real name comes first."""
    lists = []
    for value in values:
        match = re.fullmatch(r"(?P<month>\d{4}-\d+)=(?P<file>.+)", value)
        if match and not Path(value).exists():
            path = Path(match["file"]).expanduser()
            month = parse_month_option(context, option, match["month"])
            lists.append(ListArgument(path, month))
        else:
            lists.append(ListArgument(Path(value)))
    return lists


def parse_encoding_option(
    _context: click.Context, _option: click.Parameter, value: str | None
) -> str | None:
    """Returns Python's own name for the code page."""
    try:
        # Unlike `codecs.lookup`, this also rejects codecs that are not for text, such as base64.
        "".encode(value or "ascii")
    except (LookupError, UnicodeError):
        raise click.BadParameter(
            f"{value!r} is not a code page. Turkish is cp1254, Western cp1252, Cyrillic cp1251."
        ) from None
    return codecs.lookup(value).name if value else None


def combine_options(*decorators: Decorator) -> Decorator:
    """Returns one decorator that adds all these options, in this order."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


_LANGUAGE_CHOICE = click.Choice(language_codes(), case_sensitive=False)
lang_option = click.option(
    "--lang", type=_LANGUAGE_CHOICE, default="en", help="The language of reports and messages."
)
folder_lang_option = click.option(
    "--lang",
    type=_LANGUAGE_CHOICE,
    help="The language of reports and messages. Default: the folder's.",
)
rules_option = click.option(
    "--rules",
    type=PATH_TYPE,
    metavar="FILE",
    help="A federation's own rules file, or 'fide'. Default: the last report's.",
)
default_type_option = click.option(
    "--type", type=RATING_TYPE_CHOICE, help="The type of events and lists that do not say."
)
lists_option = click.option(
    "--list",
    "lists",
    multiple=True,
    metavar="[YYYY-MM=]FILE",
    callback=_parse_lists_option,
    help="A rating list, or an earlier report or CSV folder. May be repeated.",
)
unlisted_option = click.option(
    "--unlisted",
    type=click.Choice([policy.value for policy in UnlistedPolicy], case_sensitive=False),
    help="What rated players who are on no list count as.",
)
text_options = combine_options(
    click.option(
        "--vocabulary", type=PATH_TYPE, metavar="FILE", help="More words for headers and labels."
    ),
    click.option(
        "--encoding",
        callback=parse_encoding_option,
        help="The code page of text that is not Unicode, such as cp1254.",
    ),
)
reading_options = combine_options(
    default_type_option,
    click.option(
        "--federation",
        metavar="FED",
        help="Only this federation's players are on the list, such as TUR; 'all' for everyone.",
    ),
    rules_option,
    text_options,
)
rating_options = combine_options(
    lists_option,
    click.option(
        "--start-list",
        "start_lists",
        multiple=True,
        type=RATING_TYPE_CHOICE,
        help="This federation has no list of that type yet.",
    ),
    unlisted_option,
    click.option(
        "--skip-invalid", is_flag=True, help="Rate the sound events, and name those left out."
    ),
    click.option(
        "--allow-gap", is_flag=True, help="Accept a latest list that is older than last month's."
    ),
    reading_options,
)
events_argument = click.argument(
    "events", nargs=-1, required=True, type=PATH_TYPE, metavar="PATH..."
)
period_option = click.option(
    "--period",
    callback=parse_month_option,
    metavar="YYYY-MM",
    help="The list to make. Default: the month after the latest list.",
)
decisions_option = click.option(
    "--decisions",
    multiple=True,
    type=PATH_TYPE,
    metavar="FILE",
    help="The officer's recorded answers. May be repeated.",
)
lessons_option = click.option(
    "--lessons",
    type=PATH_TYPE,
    metavar="FILE",
    help="The tables taught in the app: a federation's lessons.toml.",
)
one_month_options = combine_options(
    events_argument, period_option, decisions_option, lessons_option, rating_options, lang_option
)


def mention_teaching(problems: Iterable[Problem], say: Language) -> None:
    """Says that the app can be taught a table, if that might settle one of the errors."""
    if any(problem.is_error and can_be_taught(problem) for problem in problems):
        click.echo(say("terminal.teach"), err=True)


def resolve_language(folder: Path | None, lang: str | None) -> str:
    """Returns the language that --lang names, or else the folder's, or else English."""
    from processor.jobs.federation.federation import load_settings

    with command_context(lang or "en"):
        folder_language = load_settings(folder).language if folder else "en"
    return lang or folder_language


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Stops Python from looking for reference cycles.

    A run makes millions of cells and no cycles; docs/speed.md says what looking for them would
    cost. This holds for the whole process, so it is for a command to choose, and never for a job.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    # There is no need to look for them as Python ends, either.
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def command_context(lang: str, closing_key: str = "") -> Iterator[Language]:
    """Yields the language for a command's work, and handles its failure.

    A failure prints its problems and the text of `closing_key`, and exits with status 1.
    """
    say = Language(lang)
    try:
        with _garbage_collection_paused():
            yield say
    except (BrokenPipeError, click.ClickException, click.exceptions.Exit):
        raise
    except Exception as error:
        from processor.cli.terminal import show_problems

        problems = as_refusal(error).problems
        show_problems(problems, say, all_warnings=True)
        mention_teaching(problems, say)
        if closing_key:
            click.echo(say(closing_key), err=True)
            if any(problem.question and problem.is_error for problem in problems):
                click.echo(say("terminal.ask_check"), err=True)
        raise click.exceptions.Exit(1) from None
