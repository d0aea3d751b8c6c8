"""Writes docs/commands.md from the commands themselves:  python -m tests.make_reference"""

import inspect

import click

from processor.cli import main
from tests.support.running import REPO_ROOT

HEAD = """# Command reference

This page is written by `python -m tests.make_reference` from the commands' own `--help`. [Scripting](scripting.md) has
exit codes, JSON and the Python API, and [a month at the command line](month.md) shows the commands in use.
"""


def _cell(text):
    return text.replace("|", "\\|")


def _options(command, context):
    rows = [own.get_help_record(context) for own in command.params if isinstance(own, click.Option)]
    return [
        f"| `{_cell(names)}` | {_cell(meaning)} |"
        for names, meaning in rows
        if "--help" not in names
    ]


def _section(name, command):
    context = click.Context(command, info_name=name)
    description, _, examples = inspect.cleandoc(command.help).partition("\b")
    usage = " ".join(["rating-processor", name, *command.collect_usage_pieces(context)])
    examples = inspect.cleandoc(examples.partition("Example:")[2])
    options = ["| Option | Meaning |", "|---|---|", *_options(command, context)]
    return "\n\n".join(
        [
            f"## {name}",
            f"`{usage}`",
            description.strip(),
            "\n".join(options),
            f"```text\n{examples}\n```",
        ]
    )


def reference():
    contents = " · ".join(f"[{name}](#{name})" for name in main.commands)
    sections = [_section(name, command) for name, command in main.commands.items()]
    return "\n\n".join([HEAD.strip(), contents, *sections]) + "\n"


if __name__ == "__main__":
    (REPO_ROOT / "docs" / "commands.md").write_text(reference(), encoding="utf-8", newline="\n")
