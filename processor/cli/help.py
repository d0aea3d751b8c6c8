"""--help in another language. The English stands in the commands; `[help]` in a language's file has the rest."""

import copy
import locale
import os
import re
import textwrap
from collections.abc import Sequence

import click

from processor.resources import language_codes
from processor.text.language import language_texts

_LABELS = {"Usage:": "usage", "Options:": "options", "Commands:": "commands", "Example:": "example"}


def requested_language(arguments: Sequence[str]) -> str:
    """By --lang, or else the computer's own."""
    named = re.findall(r"--lang[= ](\w+)", " ".join(arguments).lower())
    system = (locale.getlocale()[0] or os.environ.get("LANG", "")).lower()
    own = "tr" if system.startswith("turkish") else system[:2]  # Windows spells it out
    return next((code for code in (*named, own) if code in language_codes()), "en")


def help_key(command: click.Command, option: click.Option, words: dict[str, str]) -> str:
    """An option may mean something else in one command."""
    own = f"help.{command.name}{option.opts[-1]}"
    return own if own in words else f"help.{option.opts[-1]}"


def _translated(command: click.Command, words: dict[str, str]) -> click.Command:
    own = copy.copy(command)
    example = (command.help or "").partition("\b")[2]
    own.help = words[f"help.{command.name}"] + (
        f"\n\n\b{textwrap.dedent(example)}" if example else ""
    )
    own.params = [copy.copy(param) for param in command.params]
    for option in [param for param in own.params if isinstance(param, click.Option)]:
        option.help = words[help_key(command, option, words)]
    if isinstance(own, click.Group):
        own.commands = {name: _translated(inner, words) for name, inner in own.commands.items()}
    return own


def show_help(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if not wanted or context.resilient_parsing:
        return
    words = language_texts(context.meta.get("language", "en"))
    if "help.usage" not in words:
        click.echo(context.get_help())
        context.exit()
    page = _translated(context.command, words).get_help(context)
    for label, key in _LABELS.items():
        page = page.replace(label, words[f"help.{key}"])
    click.echo(page)
    context.exit()


help_option = click.option(
    "-h",
    "--help",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=show_help,
    help="Show this message and exit.",
)
