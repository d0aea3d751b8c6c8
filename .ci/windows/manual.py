"""The manual as web pages, since Windows would open Markdown in Notepad, without its pictures and tables."""

import html
import re
import shutil
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

STYLE = """
body { font: 17px/1.5 "Segoe UI", sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em; color: #1c2430 }
img { max-width: 100%; border: 1px solid #ccd }
table { border-collapse: collapse; margin: 1em 0 }
th, td { border: 1px solid #ccd; padding: .3em .6em; text-align: left; vertical-align: top }
pre { background: #f3f4f7; padding: .8em; overflow-x: auto }
"""
OPENER = '<!doctype html><meta http-equiv="refresh" content="0; url=manual/docs/{page}.html">'


def write_manual(root: Path, folder: Path) -> None:
    """In the project's own layout, so that its links hold. One file beside the programs opens it in each language."""
    markdown, manual = MarkdownIt("js-default").use(anchors_plugin, max_level=4), folder / "manual"
    shutil.copytree(root / "docs" / "pictures", manual / "docs" / "pictures")
    shutil.copytree(root / "config", manual / "config", ignore=shutil.ignore_patterns("languages"))
    for source in (root / "README.md", *(root / "docs").glob("*.md")):
        text = source.read_text("utf-8")
        title = html.escape(text.splitlines()[0].lstrip("# "))
        body = re.sub(r'(href="[^":]*)\.md\b', r"\1.html", markdown.render(text))
        contents = '<a href="../README.html#manual">Contents</a>' if source.parent != root else ""
        page = f'<!doctype html><meta charset="utf-8"><title>{title}</title><style>{STYLE}</style>{contents}{body}'
        (manual / source.relative_to(root)).with_suffix(".html").write_text(page, "utf-8")
    for name, page in (("Manual", "app"), ("Kilavuz", "hizli-baslangic")):
        (folder / f"{name}.html").write_text(OPENER.format(page=page), "utf-8")
