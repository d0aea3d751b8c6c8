"""The command line, which turns options into jobs, and their results into text and an exit status.

Each command imports the rest of the program only when it runs, so that --help is instant.
"""

import codecs
import glob
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

import click

from processor.cli import (
    backup,
    common,
    folder,
    importing,
    month,
    player,
    privacy,
    reports,
    starters,
    trf,
)
from processor.cli.committee import commands as committee
from processor.cli.help import help_option, requested_language
from processor.version import __version__


def _replace_with_ascii(error: UnicodeError) -> tuple[str, int]:
    """Handles an encoding error with the nearest letters: a console that lacks ş shows s."""
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    unprintable_text = error.object[error.start : error.end]
    return anyascii(unprintable_text) or "?", error.end


def make_streams_safe() -> None:
    """Makes sure that printing never fails on a letter that the console lacks."""
    codecs.register_error("nearest-letters", _replace_with_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest-letters")


def expand_argument(argument: str) -> list[str]:
    """Expands `~`, variables and wildcards, which no shell does on Windows.

    Square brackets are part of a name there, and not a pattern.
    """
    argument = os.path.expandvars(os.path.expanduser(argument))  # noqa: PTH111
    if "*" not in argument and "?" not in argument:
        return [argument]
    pattern = argument.replace("[", "[[]")
    matches = sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207
    return matches or [argument]


class _CommandGroup(click.Group):
    def main(self, args: Sequence[str] | None = None, *other_args: Any, **kwargs: Any) -> Any:
        if args is None and sys.platform == "win32":
            args = [word for argument in sys.argv[1:] for word in expand_argument(argument)]
        kwargs["windows_expand_args"] = False
        return super().main(args, *other_args, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        make_streams_safe()
        ctx.meta["language"] = requested_language(args)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Lists the commands in the order in which they were added, and not alphabetically."""
        return list(self.commands)


@click.group(
    cls=_CommandGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="rating-processor")
@common.folder_lang_option
@help_option
@click.pass_context
def main(context: click.Context, lang: str | None) -> None:
    """Rate a month of chess by FIDE's rules: crosstables in, the next rating list out.

    \b
    Example:
      rating-processor app
      rating-processor demo
      rating-processor rate december --list list.xlsx -o january.xlsx
    """
    if lang:
        context.default_map = {name: {"lang": lang} for name in main.commands}


for command in (
    folder.app,
    month.rate,
    month.check,
    folder.init,
    importing.import_,
    folder.status,
    month.publish,
    folder.withdraw,
    privacy.public_name,
    month.replay,
    committee.season,
    committee.select,
    committee.health,
    backup.backup,
    backup.restore,
    trf.trf,
    reports.explain,
    reports.compare,
    player.calc,
    player.first,
    starters.demo,
    starters.template,
):
    main.add_command(help_option(command))
