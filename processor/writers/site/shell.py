"""Writes the parts of the site that follow the latest list.

They are its one page, the index of names and the players' records.
"""

import shutil
import zlib
from pathlib import Path
from typing import Any

import jinja2

from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.public import CensoredMonth, Letterhead
from processor.rules.editions import Rules
from processor.text.language import Language
from processor.text.names.folding import fold_text
from processor.writers.site.bundles import ASSETS_FOLDER, BUNDLE_NAMES, bundle_text
from processor.writers.site.careers import Careers
from processor.writers.site.data import write_data_script
from processor.writers.site.months import month_table_headers
from processor.writers.site.players import script_texts
from processor.writers.site.rules_page import rules_page

# A visitor may type these in a search even if no name has them.
_TURKISH_LETTERS = "çğıöşüâîûÇĞİÖŞÜÂÎÛ"


def write_site_shell(
    latest: CensoredMonth,
    summaries: dict[Month, Any],
    rules: Rules,
    letterhead: Letterhead,
    site_folder: Path,
    say: Language,
) -> list[Path]:
    """Writes the files and returns them. Each month's summary is from `write_site_month`."""
    month = latest.month
    careers = Careers(month, summaries, say)
    players = careers.select_players()
    paths, shard_count = careers.write_shards(site_folder)
    paths.append(write_data_script(site_folder, "names", _name_index(players, month.former_ids)))

    texts = script_texts(say)
    texts["heads"] |= month_table_headers(say)
    months = {str(period): summary["about"] for period, summary in summaries.items()}
    checksum = zlib.crc32(b"".join(path.read_bytes() for path in paths) + repr(months).encode())
    about = {
        "words": texts,
        "months": months,
        "shards": shard_count,
        "rules": rules_page(rules, month.period, say),
        "edition": checksum,
    }
    paths.append(write_data_script(site_folder, "about", about))
    return paths + _write_fixed_files(letterhead, site_folder, say)


def _name_index(players: Players, former_ids: dict[str, str]) -> dict[str, Any]:
    """Returns what the search needs, including the plain form of every letter outside ASCII."""
    columns = (players.id, players.name, players.sex, players.club, players.region)
    letters = set("".join([*players.name, *players.id, _TURKISH_LETTERS]))
    return {
        "players": list(zip(*columns, strict=True)),
        "former": former_ids,
        "plain": {letter: fold_text(letter) for letter in sorted(letters) if not letter.isascii()},
    }


def _write_fixed_files(letterhead: Letterhead, site_folder: Path, say: Language) -> list[Path]:
    """Writes the page with its styles, scripts and logo, and returns their paths."""
    for name in BUNDLE_NAMES:
        (site_folder / name).write_text(bundle_text(name), encoding="utf-8-sig")
    page_path = site_folder / "index.html"
    paths = [*(site_folder / name for name in BUNDLE_NAMES), page_path]
    logo_name = ""
    if letterhead.logo:
        logo_name = f"logo{letterhead.logo.suffix.lower()}"
        shutil.copyfile(letterhead.logo, site_folder / logo_name)
        paths.append(site_folder / logo_name)
    template_text = (ASSETS_FOLDER / "index.html").read_text(encoding="utf-8")
    template = jinja2.Template(template_text, autoescape=True)
    page = template.render(name=letterhead.name, logo=logo_name, say=say)
    page_path.write_text(page, encoding="utf-8", errors="replace")
    return paths
