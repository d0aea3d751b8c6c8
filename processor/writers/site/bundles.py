"""Joins the files of each folder in `assets/` into one script and one style sheet."""

from pathlib import Path, PurePosixPath

ASSETS_FOLDER = Path(__file__).parent / "assets"
# The app uses the first two as well.
BUNDLE_NAMES = ("player.css", "player.js", "site.css", "site.js")


def bundle_text(name: str) -> str:
    """Returns a bundle. For example, `site.js` is all of `assets/site/*.js` in order of name."""
    bundle = PurePosixPath(name)
    paths = sorted((ASSETS_FOLDER / bundle.stem).glob(f"*{bundle.suffix}"))
    opening = ['"use strict";\n'] if bundle.suffix == ".js" else []
    return "\n".join([*opening, *(path.read_text(encoding="utf-8") for path in paths)])
