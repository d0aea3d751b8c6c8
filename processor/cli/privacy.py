"""The command `public-name`, and what the commands say about the public files' privacy."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from processor.cli import common
from processor.model.months import Month
from processor.model.options import Options
from processor.text.language import Language

if TYPE_CHECKING:
    from processor.jobs.public.folder import PublicFiles


def show_privacy_findings(public_files: "PublicFiles", say: Language) -> None:
    """Says what must be uploaded again, and exits with status 1 if there is a question."""
    from processor.cli import terminal

    terminal.show_problems([*public_files.upload_warnings, *public_files.problems], say)
    if public_files.questions:
        raise click.exceptions.Exit(1)


@click.command("public-name")
@click.argument("folder", type=common.PATH_TYPE)
@click.argument("name")
@click.argument("new_name", required=False)
@click.option(
    "--keep", is_flag=True, help="Publish the name as it is, though it is like a hidden player's."
)
@click.option(
    "--period",
    callback=common.parse_month_option,
    metavar="YYYY-MM",
    help="The event's list, if several lists have an event of that name.",
)
@common.folder_lang_option
def public_name(
    folder: Path,
    name: str,
    new_name: str | None,
    keep: bool,
    period: Month | None,
    lang: str | None,
) -> None:
    """Give an event another name in the public files. A blank name brings back its own.

    \b
    Example:
      rating-processor public-name federation "Melis's Birthday Cup" "Spring Cup"
    """
    from processor.cli import terminal
    from processor.jobs.federation.federation import Federation
    from processor.jobs.privacy.naming import name_event
    from processor.jobs.public.folder import build_public_files

    if keep == (new_name is not None):
        raise click.UsageError("Give either NEW_NAME or --keep.")
    with common.command_context(common.resolve_language(folder, lang)) as say:
        with terminal.progress_display(say) as progress:
            federation = Federation.at(folder, Options(lang=say.code, progress=progress))
            name_event(federation, name, period, new_name)
            public_files = build_public_files(federation)
        terminal.print_lines(say("privacy.named"))
        show_privacy_findings(public_files, say)
