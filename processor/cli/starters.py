"""demo and template."""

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
            replayed, public = run_demo(folder, Options(lang=lang, progress=progress))
        months = replayed.months
        terminal.print_lines(say("demo.intro", path=folder))
        for month in months:
            terminal.print_lines(
                "", *terminal.summary_lines(month.period, month.summary, month.problems, say)
            )
        reports = " ".join(f'"{month.report_path}"' for month in months[:2])
        terminal.print_lines(
            "",
            say("terminal.open", path=months[0].report_path),
            say("terminal.site", path=public.site_index),
        )
        terminal.print_lines(say("demo.next", reports=reports))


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
        for own in write_templates(folder, say):
            terminal.print_lines(
                say(
                    f"form.{own.name}_written" if own.is_new else "terminal.left_as_is",
                    path=own.path,
                )
            )
        terminal.print_lines(say("form.overwrite_example"))
