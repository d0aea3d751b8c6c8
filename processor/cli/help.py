"""Shows --help in the user's language.

The English is in the commands themselves, and `[help]` in a language's file has the translation.
"""

import copy
import locale
import os
import re
import textwrap
from collections.abc import Sequence

import click

from processor.resources import language_codes
from processor.text.language import language_texts

_KEYS_BY_HEADING = {
    "Usage:": "usage",
    "Options:": "options",
    "Commands:": "commands",
    "Example:": "example",
}


def requested_language(arguments: Sequence[str]) -> str:
    """Returns the language that --lang names, or else the computer's, or else English."""
    named_codes = re.findall(r"--lang[= ](\w+)", " ".join(arguments).lower())
    system_locale = (locale.getlocale()[0] or os.environ.get("LANG", "")).lower()
    # Windows spells out the language's name.
    system_code = "tr" if system_locale.startswith("turkish") else system_locale[:2]
    return next((code for code in (*named_codes, system_code) if code in language_codes()), "en")


def help_key(command: click.Command, option: click.Option, texts: dict[str, str]) -> str:
    """Returns the key of an option's help, which may be specific to one command."""
    option_name = option.opts[-1]
    command_key = f"help.{command.name}{option_name}"
    return command_key if command_key in texts else f"help.{option_name}"


def _translate_command(command: click.Command, texts: dict[str, str]) -> click.Command:
    """Returns a copy of the command with its help translated. The examples stay as they are."""
    translation = copy.copy(command)
    translation.help = texts[f"help.{command.name}"]
    # The examples follow "\b", which tells click not to wrap them.
    _, _, examples = (command.help or "").partition("\b")
    if examples:
        translation.help += f"\n\n\b{textwrap.dedent(examples)}"
    translation.params = [copy.copy(parameter) for parameter in command.params]
    for parameter in translation.params:
        if isinstance(parameter, click.Option):
            parameter.help = texts[help_key(command, parameter, texts)]
    if isinstance(translation, click.Group):
        translation.commands = {
            name: _translate_command(subcommand, texts)
            for name, subcommand in translation.commands.items()
        }
    return translation


def show_help(context: click.Context, _option: click.Parameter, is_requested: bool) -> None:
    if not is_requested or context.resilient_parsing:
        return
    texts = language_texts(context.meta.get("language", "en"))
    if "help.usage" in texts:
        page = _translate_command(context.command, texts).get_help(context)
        for heading, key in _KEYS_BY_HEADING.items():
            page = page.replace(heading, texts[f"help.{key}"])
    else:
        page = context.get_help()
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
