"""demo and template."""

from pathlib import Path

import click

from processor.cli import common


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
    from processor.jobs.demo import run_demo
    from processor.writers import terminal

    with common.speaking(lang) as say:
        terminal.show(*run_demo(folder, say))


@click.command()
@click.argument("folder", type=common.PATH, default="templates", metavar="[DIR]")
@common.lang
def template(folder: Path, lang: str) -> None:
    """Write workbooks to fill in: list, game list, crosstable and decisions.

    \b
    Example:
      rating-processor template
    """
    from processor.writers import atomic, forms, terminal

    with common.speaking(lang) as say:
        targets = {name: folder / f"{name}.xlsx" for name in forms.TEMPLATES}
        lines = [
            say("terminal.left_as_is" if path.exists() else f"form.{name}_written", path=path)
            for name, path in targets.items()
        ]
        with atomic.Output() as output:
            for name, path in targets.items():
                if not path.exists():
                    forms.write_template(name, say, output.file(path))
        terminal.show(*lines, say("form.overwrite_example"))
