"""The command `trf`, which writes events as reports for FIDE."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from processor.cli import common
from processor.model.options import Options


def _parse_round_dates(
    _context: click.Context, _option: click.Parameter, value: str | None
) -> tuple[date, ...]:
    if not value:
        return ()
    try:
        return tuple(date.fromisoformat(text.strip()) for text in value.split(","))
    except ValueError:
        raise click.BadParameter(
            "Write a date for each round, like 2025-12-06,2025-12-06,2025-12-07."
        ) from None


@click.command()
@common.events_argument
@common.lists_option
@common.decisions_option
@click.option("--city", default="", help="Where it was played.")
@click.option(
    "--host", default="", metavar="FED", help="The federation in which it was played, such as TUR."
)
@click.option("--arbiter", default="", help="The chief arbiter.")
@click.option("--name", default="", help="The event's name, if its file has none.")
@click.option(
    "--round-dates",
    callback=_parse_round_dates,
    metavar="DATE,...",
    help="Each round's date, if the file has none.",
)
@click.option(
    "--all-rounds",
    is_flag=True,
    help="Write a continued event whole, with the games that an earlier list had.",
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=common.PATH_TYPE,
    metavar="DIR",
    help="The folder to write to.",
)
@common.period_option
@common.default_type_option
@common.text_options
@common.lang_option
def trf(
    city: str,
    host: str,
    arbiter: str,
    name: str,
    round_dates: tuple[date, ...],
    all_rounds: bool,
    output: Path,
    **option_values: Any,
) -> None:
    """Write each event as the TRF file that FIDE wants, and say what it still lacks.

    An incomplete event is written as NAME.draft.trf, and the exit status is then 1.

    \b
    Example:
      rating-processor trf open.html --list players_list.zip -o fide
      rating-processor trf open.html --city Ankara --host TUR --arbiter "Ece Tan" -o fide
    """
    from processor.cli import terminal
    from processor.jobs.trf import write_trf_files
    from processor.model.inputs import Venue
    from processor.model.report.trf import TrfSupplement

    venue = Venue(city.strip(), host.strip().upper(), arbiter.strip())
    supplement = TrfSupplement(name.strip(), venue, round_dates, has_all_rounds=all_rounds)
    with common.command_context(option_values["lang"]) as say:
        with terminal.progress_display(say) as progress:
            options = Options(**option_values, progress=progress)
            files, problems = write_trf_files(options, supplement, output)
        terminal.show_problems(problems, say, all_warnings=True)
        for file in files:
            report = file.report
            terminal.show_problems(report.objections, say, all_warnings=True)
            if report.is_complete:
                key = "trf.complete"
            elif report.can_be_written:
                key = "trf.draft"
            else:
                key = "trf.unwritten"
            event_name = report.name or file.event.name
            terminal.print_lines(say(key, name=event_name, path=output / file.name))
    are_all_complete = all(file.report.is_complete for file in files)
    has_errors = any(problem.is_error for problem in problems)
    raise click.exceptions.Exit(0 if are_all_complete and not has_errors else 1)
