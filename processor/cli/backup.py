"""The commands `backup` and `restore`."""

from pathlib import Path

import click

from processor.cli import common


@click.command()
@click.argument("folder", type=common.PATH_TYPE)
@click.option(
    "-o",
    "--output",
    type=common.PATH_TYPE,
    metavar="FILE",
    help="The zip to write. Default: beside the folder, with its name and today's date.",
)
@common.folder_lang_option
def backup(folder: Path, output: Path | None, lang: str | None) -> None:
    """Write a federation's whole folder as one zip. It holds private details.

    \b
    Example:
      rating-processor backup federation -o federation.zip
    """
    from processor.cli import terminal
    from processor.jobs.backup.packing import backup_name, save_backup

    with common.command_context(common.resolve_language(folder, lang)) as say:
        output = output or folder.resolve().parent / backup_name(folder)
        save_backup(folder, output)
        terminal.print_lines(say("folder.backed_up", path=output), say("app.backup_private"))


@click.command()
@click.argument("file", type=common.PATH_TYPE)
@click.argument("place", type=common.PATH_TYPE, default=".")
@common.lang_option
def restore(file: Path, place: Path, lang: str) -> None:
    """Unpack a backup as a new folder in PLACE, or else here. Nothing is overwritten.

    \b
    Example:
      rating-processor restore federation.zip
    """
    from processor.cli import terminal
    from processor.jobs.backup.unpacking import restore_backup
    from processor.model.locations import Location
    from processor.model.problems import refusal

    with common.command_context(lang) as say:
        if not file.is_file():
            raise refusal("not-found", Location(str(file)))
        with file.open("rb") as content:
            folder = restore_backup(content, file.name, place)
        terminal.print_lines(say("folder.made", path=folder))
        terminal.print_lines(say("folder.restored"))
