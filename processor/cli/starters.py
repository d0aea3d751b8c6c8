"""The commands `demo` and `template`, which give a new user something to start from."""

from pathlib import Path

import click

from processor.cli import common
from processor.model.options import Options


@click.command()
@click.argument("folder", type=common.PATH_TYPE, default="demo", metavar="[DIR]")
@common.lang_option
def demo(folder: Path, lang: str) -> None:
    """Copy three invented months to DIR, rate them, and say what to open.

    \b
    Example:
      rating-processor demo
      rating-processor demo deneme --lang tr
    """
    from processor.cli import terminal
    from processor.jobs.demo import run_demo

    with common.command_context(lang) as say:
        with terminal.progress_display(say) as progress:
            replay_result, public_files = run_demo(folder, Options(lang=lang, progress=progress))
        months = replay_result.months
        terminal.print_lines(say("demo.intro", path=folder))
        for month in months:
            summary = terminal.summary_lines(month.period, month.summary, month.problems, say)
            terminal.print_lines("", *summary)
        first_two_reports = " ".join(f'"{month.report_path}"' for month in months[:2])
        terminal.print_lines(
            "",
            say("terminal.open", path=months[0].report_path),
            say("terminal.site", path=public_files.site_index),
            say("demo.next", reports=first_two_reports),
        )


@click.command()
@click.argument("folder", type=common.PATH_TYPE, default="templates", metavar="[DIR]")
@common.lang_option
def template(folder: Path, lang: str) -> None:
    """Write workbooks to fill in: list, game list, crosstable and decisions.

    \b
    Example:
      rating-processor template
    """
    from processor.cli import terminal
    from processor.jobs.forms import write_templates

    with common.command_context(lang) as say:
        for form in write_templates(folder, say):
            key = f"form.{form.name}_written" if form.is_new else "terminal.left_as_is"
            terminal.print_lines(say(key, path=form.path))
        terminal.print_lines(say("form.overwrite_example"))
