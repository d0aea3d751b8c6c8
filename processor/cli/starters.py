"""demo and template."""

from pathlib import Path

import click

from processor.cli import common
from processor.model.options import Options


@click.command()
@click.argument("folder", type=common.PATH, default="demo", metavar="[DIR]")
@common.lang
def demo(folder: Path, lang: str) -> None:
    """Copy three invented months to DIR, rate them, and say what to open.

    \b
    Example:
      rating-processor demo
      rating-processor demo deneme --lang tr
    """
    from processor.cli import terminal
    from processor.jobs.demo import run_demo

    with common.speaking(lang) as say:
        with terminal.progress(say) as progress:
            replayed, public = run_demo(folder, Options(lang=lang, progress=progress))
        months = replayed.months
        terminal.show(say("demo.intro", path=folder))
        for month in months:
            terminal.show(
                "", *terminal.summary_lines(month.period, month.summary, month.problems, say)
            )
        reports = " ".join(f'"{month.target}"' for month in months[:2])
        terminal.show(
            "", say("terminal.open", path=months[0].target), say("terminal.site", path=public.site)
        )
        terminal.show(say("demo.next", reports=reports))


@click.command()
@click.argument("folder", type=common.PATH, default="templates", metavar="[DIR]")
@common.lang
def template(folder: Path, lang: str) -> None:
    """Write workbooks to fill in: list, game list, crosstable and decisions.

    \b
    Example:
      rating-processor template
    """
    from processor.cli import terminal
    from processor.jobs.forms import write_templates

    with common.speaking(lang) as say:
        for own in write_templates(folder, say):
            terminal.show(
                say(
                    f"form.{own.name}_written" if own.written else "terminal.left_as_is",
                    path=own.path,
                )
            )
        terminal.show(say("form.overwrite_example"))
