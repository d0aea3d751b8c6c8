"""The commands `init`, `status`, `withdraw` and `app`, which work on a federation's folder."""

import json
import threading
from pathlib import Path

import click

from processor.cli import common
from processor.model.federation import FolderStatus, Settings
from processor.model.months import Month
from processor.model.options import ListArgument


@click.command()
@click.argument("folder", type=common.PATH_TYPE)
@click.option("--name", default="", help="The federation's name. Default: the folder's.")
@click.option(
    "--federation",
    "code",
    default="",
    metavar="FED",
    help="Only its players are on the list, such as TUR.",
)
@common.lang_option
@common.lists_option
@click.option(
    "--rules", type=common.PATH_TYPE, metavar="FILE", help="A federation's own rules file."
)
@common.default_type_option
@common.unlisted_option
@click.option(
    "--encoding",
    callback=common.parse_encoding_option,
    help="The code page of text that is not Unicode, such as cp1254.",
)
def init(
    folder: Path,
    lists: list[ListArgument],
    rules: Path | None,
    lang: str,
    **option_values: str | None,
) -> None:
    """Make a federation's folder, which remembers its lists, rules and settings.

    The lists and rules are copied in. Without a list, the first month starts from the ratings
    printed in its files.

    \b
    Example:
      rating-processor init federation --name "Moda Chess Club" --list 2025-12=list.xlsx
    """
    from processor.cli import terminal
    from processor.jobs.demo import untouched_demo_settings
    from processor.jobs.federation.setting_up import init_folder

    with common.command_context(lang) as say:
        setting_values = {name: value or "" for name, value in option_values.items()}
        settings = Settings(language=lang, **setting_values)
        first_month, problems = init_folder(
            folder, settings, lists, rules, disposable_settings=untouched_demo_settings()
        )
        terminal.show_problems(problems, say)
        first_month_dir = folder / str(first_month or "YYYY-MM")
        terminal.print_lines(say("folder.made", path=folder))
        terminal.print_lines(say("folder.next", path=first_month_dir))


@click.command()
@click.argument("folder", type=common.PATH_TYPE)
@click.option("--json", "as_json", is_flag=True, help="Print the months as JSON.")
@common.folder_lang_option
def status(folder: Path, as_json: bool, lang: str | None) -> None:
    """Say which months are published or open, and which would now come out differently and why.

    \b
    Example:
      rating-processor status federation
    """
    from processor.cli import terminal
    from processor.jobs.federation.accounting import problems_for_cli
    from processor.jobs.federation.federation import Federation
    from processor.jobs.federation.status import folder_status
    from processor.model.options import Options
    from processor.text.wording import describe_months

    with common.command_context(common.resolve_language(folder, lang)) as say:
        federation = Federation.at(folder, Options(lang=say.code))
        current_status = folder_status(federation)
        terminal.show_problems(problems_for_cli(current_status), say)
        if as_json:
            click.echo(json.dumps(_status_json(current_status)))
            return
        for state, months in _months_by_state(current_status).items():
            terminal.print_lines(say(f"folder.{state}", months=describe_months(months)))
        terminal.print_lines(*terminal.stale_cause_lines(current_status, say))
        if current_status.stale_months:
            terminal.print_lines(say("folder.to_correct", path=folder))
        elif current_status.open_months:
            terminal.print_lines(say("folder.to_publish", path=folder))


def _months_by_state(folder_status: FolderStatus) -> dict[str, list[Month]]:
    return {
        "published": folder_status.published_months,
        "open": folder_status.open_months,
        "changed": list(folder_status.stale_months),
    }


def _status_json(folder_status: FolderStatus) -> dict[str, object]:
    months_by_state = {
        state: [str(month) for month in months]
        for state, months in _months_by_state(folder_status).items()
    }
    causes_by_month = {
        str(month): [str(cause) for cause in causes]
        for month, causes in folder_status.stale_months.items()
    }
    return {**months_by_state, "why": causes_by_month}


@click.command()
@click.argument("folder", type=common.PATH_TYPE)
@common.folder_lang_option
def withdraw(folder: Path, lang: str | None) -> None:
    """Take back the latest list.

    Its report is kept, its public files go, and the month is open again.

    \b
    Example:
      rating-processor withdraw federation
    """
    from processor.cli import terminal
    from processor.jobs.federation.federation import Federation
    from processor.jobs.public.publishing import withdraw_list
    from processor.model.options import Options

    with common.command_context(common.resolve_language(folder, lang)) as say:
        with terminal.progress_display(say) as progress:
            federation = Federation.at(folder, Options(lang=say.code, progress=progress))
            month, backup_path = withdraw_list(federation)
        terminal.print_lines(say("folder.withdrawn", month=month))
        terminal.print_lines(say("folder.report_kept", path=backup_path))


@click.command()
@click.argument("folder", type=common.PATH_TYPE, required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="0 takes any free port. Default: 8642, if free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def app(folder: Path | None, port: int | None, no_browser: bool) -> None:
    """Do the month by clicking, in your browser. It runs on this computer only.

    \b
    Example:
      rating-processor app
      rating-processor app federation
    """
    import webbrowser

    from processor.web.server import start_server

    with common.command_context(common.resolve_language(folder, lang=None)) as say:
        server = start_server(folder, port)
    click.echo(server.address)
    click.echo(say("folder.running"), err=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run()
