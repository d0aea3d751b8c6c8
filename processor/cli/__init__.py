"""Options in, exit status out. Commands import the rest only when they run, so that --help is instant."""

import codecs
import glob
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

import click

from processor.cli import common, folder, month, player, reports, starters, trf
from processor.cli.help import help_option, requested_language
from processor.version import __version__


def _nearest_letters(error: UnicodeError) -> tuple[str, int]:
    """A console that lacks ş shows s."""
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    return anyascii(error.object[error.start : error.end]) or "?", error.end


def make_streams_safe() -> None:
    codecs.register_error("nearest-letters", _nearest_letters)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest-letters")


def expand_argument(argument: str) -> list[str]:
    """What a shell would make of it, since Windows has none that does. Brackets are part of a name there."""
    argument = os.path.expandvars(os.path.expanduser(argument))  # noqa: PTH111
    if "*" not in argument and "?" not in argument:
        return [argument]
    return sorted(glob.glob(argument.replace("[", "[[]"), recursive=True)) or [argument]  # noqa: PTH207


class _Program(click.Group):
    def main(self, args: Sequence[str] | None = None, *others: Any, **options: Any) -> Any:
        if args is None and sys.platform == "win32":
            args = [own for argument in sys.argv[1:] for own in expand_argument(argument)]
        options["windows_expand_args"] = False
        return super().main(args, *others, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        make_streams_safe()
        ctx.meta["language"] = requested_language(args)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Program, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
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
    folder.status,
    month.publish,
    folder.withdraw,
    month.replay,
    trf.trf,
    reports.explain,
    reports.compare,
    player.calc,
    player.first,
    starters.demo,
    starters.template,
):
    main.add_command(help_option(command))
