"""init, status, withdraw and app."""

import json
import threading
from pathlib import Path

import click

from processor.cli import common
from processor.model.federation import Settings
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
    folder: Path, lists: list[ListArgument], rules: Path | None, lang: str, **given: str | None
) -> None:
    """Make a federation's folder, which remembers its lists, rules and settings.

    The lists and rules are copied in. Without a list, the first month starts from the ratings printed in its files.

    \b
    Example:
      rating-processor init federation --name "Moda Chess Club" --list 2025-12=list.xlsx
    """
    from processor.cli import terminal
    from processor.jobs.federation.setting_up import init_folder

    with common.command_context(lang) as say:
        settings = Settings(language=lang, **{key: value or "" for key, value in given.items()})
        first, problems = init_folder(folder, settings, lists, rules)
        terminal.show_problems(problems, say)
        terminal.print_lines(
            say("folder.made", path=folder),
            say("folder.next", path=folder / str(first or "YYYY-MM")),
        )


@click.command()
@click.argument("folder", type=common.PATH_TYPE)
@click.option("--json", "as_json", is_flag=True, help="Print the months as JSON.")
@common.folder_lang_option
def status(folder: Path, as_json: bool, lang: str | None) -> None:
    """Say which months are published, which are open, and which would now come out differently, and why.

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
        found = folder_status(Federation.at(folder, Options(lang=say.code)))
        terminal.show_problems(problems_for_cli(found), say)
        months = {
            "published": found.published_months,
            "open": found.open_months,
            "changed": list(found.stale_months),
        }
        if as_json:
            why = {
                str(month): list(map(str, causes)) for month, causes in found.stale_months.items()
            }
            click.echo(
                json.dumps({key: list(map(str, own)) for key, own in months.items()} | {"why": why})
            )
            return
        terminal.print_lines(
            *(say(f"folder.{key}", months=describe_months(own)) for key, own in months.items())
        )
        terminal.print_lines(*terminal.stale_cause_lines(found, say))
        if found.stale_months or found.open_months:
            terminal.print_lines(
                say("folder.to_correct" if found.stale_months else "folder.to_publish", path=folder)
            )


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
    from processor.jobs.public.folder import withdraw_list
    from processor.model.options import Options

    with common.command_context(common.resolve_language(folder, lang)) as say:
        with terminal.progress_display(say) as progress:
            month, kept = withdraw_list(
                Federation.at(folder, Options(lang=say.code, progress=progress))
            )
        terminal.print_lines(
            say("folder.withdrawn", month=month), say("folder.report_kept", path=kept)
        )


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

    with common.command_context(common.resolve_language(folder, None)) as say:
        server = start_server(folder, port)
    click.echo(server.address)
    click.echo(say("folder.running"), err=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run()
