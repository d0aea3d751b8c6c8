"""Writes the parts of the site that follow the latest list.

They are its frame, the names, the search's index and the players' records.
"""

import zlib
from pathlib import Path
from typing import Any

from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.public import CensoredMonth, Letterhead
from processor.rules.editions import Rules
from processor.text.language import Language
from processor.writers.site.calculator import write_calculator_data
from processor.writers.site.careers import Careers
from processor.writers.site.data import files_checksum, write_data_script
from processor.writers.site.events import event_index
from processor.writers.site.frame import Frame
from processor.writers.site.lists import age_filters
from processor.writers.site.months import month_table_headers
from processor.writers.site.players import script_texts
from processor.writers.site.rules_page import rules_page
from processor.writers.site.search import search_files

# Some hosts allow 2,000 files. This leaves room for the fixed ones.
_MAX_DATA_FILES = 1975


def write_site_shell(
    latest: CensoredMonth,
    summaries: dict[Month, Any],
    rules: Rules,
    next_rules: Rules,
    letterhead: Letterhead,
    site_folder: Path,
    say: Language,
) -> list[Path]:
    """Writes the files and returns them. Each month's summary is from `write_site_month`."""
    month = latest.month
    careers = Careers(month, summaries, say)
    players = careers.select_players()
    paths, shard_count = careers.write_shards(site_folder)
    paths += write_calculator_data(month, players, next_rules, site_folder, say)
    paths.append(write_data_script(site_folder, "names", _name_index(players, month.former_ids)))
    events_by_month = {period: summary["events"] for period, summary in summaries.items()}
    paths.append(write_data_script(site_folder, "events", event_index(events_by_month)))

    month_file_count = sum(summary["file_count"] for summary in summaries.values())
    spare_files = _MAX_DATA_FILES - month_file_count - len(paths)
    search_index = search_files(players, month.rating_list, month.former_ids, spare_files)
    for name, data in search_index.items():
        paths.append(write_data_script(site_folder, name, data))

    texts = script_texts(say)
    texts["heads"] |= month_table_headers(say)
    months = {str(period): summary["about"] for period, summary in summaries.items()}
    has_ages = any(summary["has_ages"] for summary in summaries.values())
    about = {
        "words": texts,
        "months": months,
        "shards": shard_count,
        "rules": rules_page(rules, month.period, say),
        "ageFilters": age_filters() if has_ages else {},
        "text": letterhead.about,
    }
    paths.append(write_data_script(site_folder, "about", about))

    frame = Frame(latest, letterhead, site_folder, say)
    paths += frame.write_assets()
    paths += frame.write_plain_lists()
    # The edition changes with any file of the site. See `assets/site/data.js` for its use.
    checksums = [files_checksum(paths), *(summary["checksum"] for summary in summaries.values())]
    edition = zlib.crc32(repr(checksums).encode())
    return [*paths, *frame.write_page(edition), write_data_script(site_folder, "edition", edition)]


def _name_index(players: Players, former_ids: dict[str, str]) -> dict[str, Any]:
    """Returns the details that the lists of every month share."""
    columns = (players.id, players.name, players.sex, players.club, players.region)
    return {"players": list(zip(*columns, strict=True)), "former": former_ids}
