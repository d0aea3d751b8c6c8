"""Writes the manual as web pages.

Windows would open Markdown in Notepad, without its pictures and tables.
"""

import html
import re
import shutil
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

STYLE = (
    "\n"
    'body { font: 17px/1.5 "Segoe UI", sans-serif; max-width: 56em; margin: 2em auto; '
    "padding: 0 1em; color: #1c2430 }\n"
    "img { max-width: 100%; border: 1px solid #ccd }\n"
    "table { border-collapse: collapse; margin: 1em 0 }\n"
    "th, td { border: 1px solid #ccd; padding: .3em .6em; text-align: left; vertical-align: top }\n"
    "pre { background: #f3f4f7; padding: .8em; overflow-x: auto }\n"
)
CONTENTS_LINK = '<a href="../README.html#manual">Contents</a>'
REDIRECT = '<!doctype html><meta http-equiv="refresh" content="0; url=manual/docs/{page}.html">'
# Each language has a shortcut beside the programs, which opens its first page.
FIRST_PAGE_BY_SHORTCUT = {"Manual": "app", "Kilavuz": "hizli-baslangic"}


def write_manual(project_root: Path, folder: Path) -> None:
    """Writes the pages in the project's own layout, so that their links hold, and the shortcuts."""
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=4)
    manual_dir = folder / "manual"
    shutil.copytree(project_root / "docs" / "pictures", manual_dir / "docs" / "pictures")
    skip_languages = shutil.ignore_patterns("languages")
    shutil.copytree(project_root / "config", manual_dir / "config", ignore=skip_languages)
    for source in (project_root / "README.md", *(project_root / "docs").glob("*.md")):
        navigation = "" if source.parent == project_root else CONTENTS_LINK
        page = render_page(markdown, source.read_text("utf-8"), navigation)
        target = (manual_dir / source.relative_to(project_root)).with_suffix(".html")
        target.write_text(page, "utf-8")
    for shortcut, first_page in FIRST_PAGE_BY_SHORTCUT.items():
        (folder / f"{shortcut}.html").write_text(REDIRECT.format(page=first_page), "utf-8")


def render_page(markdown: MarkdownIt, text: str, navigation: str) -> str:
    title = html.escape(text.splitlines()[0].lstrip("# "))
    # Links to other pages now end in .html. A link with a colon leads outside, and is left alone.
    body = re.sub(r'(href="[^":]*)\.md\b', r"\1.html", markdown.render(text))
    head = f'<!doctype html><meta charset="utf-8"><title>{title}</title><style>{STYLE}</style>'
    return f"{head}{navigation}{body}"
