"""Writes docs/commands.md from the commands themselves:  python -m tests.make_reference"""

import inspect

import click

from processor.cli import main
from tests.support.running import REPO_ROOT

TITLE = "# Command reference"
INTRODUCTION = (
    "This page is written by `python -m tests.make_reference` from the commands' own `--help`."
    " [Scripting](scripting.md) has\n"
    "exit codes, JSON and the Python API, and [a month at the command line](month.md)"
    " shows the commands in use."
)


def _escape_cell(text):
    return text.replace("|", "\\|")


def _options_table(command, context):
    lines = ["| Option | Meaning |", "|---|---|"]
    for parameter in command.params:
        if not isinstance(parameter, click.Option):
            continue
        names, meaning = parameter.get_help_record(context)
        if "--help" not in names:
            lines.append(f"| `{_escape_cell(names)}` | {_escape_cell(meaning)} |")
    return "\n".join(lines)


def _command_section(name, command):
    context = click.Context(command, info_name=name)
    usage = " ".join(["rating-processor", name, *command.collect_usage_pieces(context)])
    # A command's help ends with its examples, after the \b that stops click from wrapping them.
    description, _, unwrapped_text = inspect.cleandoc(command.help).partition("\b")
    _, _, examples = unwrapped_text.partition("Example:")
    paragraphs = [
        f"## {name}",
        f"`{usage}`",
        description.strip(),
        _options_table(command, context),
        f"```text\n{inspect.cleandoc(examples)}\n```",
    ]
    return "\n\n".join(paragraphs)


def command_reference():
    """Returns the text of docs/commands.md."""
    contents = " · ".join(f"[{name}](#{name})" for name in main.commands)
    sections = [_command_section(name, command) for name, command in main.commands.items()]
    return "\n\n".join([TITLE, INTRODUCTION, contents, *sections]) + "\n"


if __name__ == "__main__":
    path = REPO_ROOT / "docs" / "commands.md"
    path.write_text(command_reference(), encoding="utf-8", newline="\n")
