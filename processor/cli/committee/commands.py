"""The commands `season`, `select` and `health`."""

from pathlib import Path
from typing import Any

import click

from processor.cli import common
from processor.model.committee.requests import (
    BIRTH_YEARS,
    HealthRequest,
    RankedBy,
    Request,
    SeasonRequest,
    SelectionRequest,
)
from processor.model.months import Month
from processor.model.options import Options

_COUNT = click.IntRange(min=0)
_YEAR = click.IntRange(BIRTH_YEARS[0], BIRTH_YEARS[-1])


def _month_option(*names: str, help_text: str) -> common.Decorator:
    return click.option(
        *names, callback=common.parse_month_option, metavar="YYYY-MM", help=help_text
    )


_folder_argument = click.argument("folder", type=common.PATH_TYPE)
_to_option = _month_option("--to", "last", help_text="The last list. Default: the latest.")
_output_option = click.option(
    "-o",
    "--output",
    type=common.PATH_TYPE,
    metavar="FILE.xlsx",
    help="Write the report as a workbook.",
)
_file_options = common.combine_options(
    _output_option,
    click.option(
        "--csv", type=common.PATH_TYPE, metavar="DIR", help="Write its tables as CSV files."
    ),
    click.option(
        "--public", is_flag=True, help="Make a copy for the public, by the privacy settings."
    ),
    common.folder_lang_option,
)


@click.command()
@_folder_argument
@_month_option("--from", "first", help_text="The first list. Default: a year's lists up to --to.")
@_to_option
@click.option(
    "--min-games", type=_COUNT, metavar="N", help="The most improved need so many counted games."
)
@_file_options
def season(first: Month | None, last: Month | None, min_games: int | None, **values: Any) -> None:
    """Report on a season: most improved, most active, best performances, winners and newcomers.

    \b
    Example:
      rating-processor season federation --from 2025-10 --to 2026-09 -o season.xlsx
    """
    _run(SeasonRequest(first, last, min_games), **values)


@click.command()
@_folder_argument
@_month_option("--period", help_text="The list to select from. Default: the latest.")
@click.option("--type", type=common.RATING_TYPE_CHOICE, help="The rating type.")
@click.option("--born-from", type=_YEAR, metavar="YEAR", help="Born in this year or later.")
@click.option("--born-to", type=_YEAR, metavar="YEAR", help="Born in this year or earlier.")
@click.option("--sex", type=click.Choice("FM", case_sensitive=False), help="Only this sex.")
@click.option("--club", metavar="TEXT", help="A club's name, or a part of it.")
@click.option("--region", metavar="TEXT", help="A region's name, or a part of it.")
@click.option("--min-games", type=_COUNT, metavar="N", help="At least so many rated games.")
@click.option(
    "--months",
    type=click.IntRange(min=1),
    metavar="N",
    help="Games, average and peak are of so many lists. Default: a year's.",
)
@click.option(
    "--by",
    type=click.Choice([choice.value for choice in RankedBy], case_sensitive=False),
    default=RankedBy.RATING.value,
    help="What the players are ranked by.",
)
@click.option(
    "--places", type=click.IntRange(min=1), metavar="N", help="The team's size. Default: no limit."
)
@_file_options
def select(
    folder: Path,
    output: Path | None,
    csv: Path | None,
    public: bool,
    lang: str | None,
    by: str,
    **criteria: Any,
) -> None:
    """Rank the players who meet some criteria, and say who just missed and why.

    \b
    Example:
      rating-processor select federation --born-from 2010 --sex F --min-games 9 --places 4
    """
    given_criteria = {name: value for name, value in criteria.items() if value}
    _run(SelectionRequest(by=RankedBy(by), **given_criteria), folder, lang, output, csv, public)


@click.command()
@_folder_argument
@_month_option("--from", "first", help_text="The first list. Default: the earliest.")
@_to_option
@_output_option
@click.option("--json", "as_json", is_flag=True, help="Print the measures as JSON.")
@common.folder_lang_option
def health(first: Month | None, last: Month | None, **values: Any) -> None:
    """Say whether results agree with the ratings: for favourites, juniors and newcomers.

    \b
    Example:
      rating-processor health federation -o health.xlsx
    """
    _run(HealthRequest(first, last), **values)


def _run(
    request: Request,
    folder: Path,
    lang: str | None,
    output: Path | None,
    csv: Path | None = None,
    public: bool = False,
    as_json: bool = False,
) -> None:
    import json
    from dataclasses import replace

    from processor.cli import terminal
    from processor.cli.committee.printing import document_lines
    from processor.jobs.committee.reports import make_report
    from processor.jobs.committee.saving import check_outputs, save_document
    from processor.jobs.federation.federation import Federation

    with common.command_context(common.resolve_language(folder, lang)) as say:
        # A report is for a committee, and so spells its months out as the app does.
        report_say = replace(say, in_app=True)
        with terminal.progress_display(say) as progress:
            federation = Federation.at(folder, Options(lang=say.code, progress=progress))
            check_outputs(federation, output, csv)
            report = make_report(federation, request, report_say, is_public=public)
            save_document(report.document, report_say, output, csv)
        document = report.document
        terminal.show_problems([*document.warnings, *document.officers_warnings], say)
        terminal.warn_of_workbook_name(output, say)
        if as_json:
            click.echo(json.dumps(report.figures))
        elif paths := [path for path in (output, csv) if path]:
            terminal.print_lines(*(say("terminal.open", path=path) for path in paths))
            if report.is_private:
                terminal.print_lines(say("committee.private"))
        else:
            terminal.print_lines(*document_lines(document, report_say))
