"""Joins the files of each folder in `assets/` into one script and one style sheet."""

import re
from pathlib import Path, PurePosixPath

ASSETS_FOLDER = Path(__file__).parent / "assets"
# The app uses the first two as well.
BUNDLE_NAMES = ("player.css", "player.js", "site.css", "site.js")

_UNNEEDED_TEXT = re.compile(r"^ *(?://.*|/\*.*\*/)?\n|^ +", re.MULTILINE)


def bundle_text(name: str) -> str:
    """Returns a bundle. For example, `site.js` is all of `assets/site/*.js` in order of name.

    It has no indentation and no lines of comment, which are a fifth of a visitor's first load. So
    no string in a script may span lines.
    """
    bundle = PurePosixPath(name)
    paths = sorted((ASSETS_FOLDER / bundle.stem).glob(f"*{bundle.suffix}"))
    opening = '"use strict";\n' if bundle.suffix == ".js" else ""
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    return opening + _UNNEEDED_TEXT.sub("", text)
