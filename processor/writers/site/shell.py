"""Writes the parts of the site that follow the latest list.

They are its one page, the index of names and the players' records.
"""

import math
import shutil
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from processor.model.codes import RATING_TYPES
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.public import CensoredMonth, Letterhead, UncensoredMonth
from processor.rules.editions import Rules
from processor.text.language import Language
from processor.text.names.collation import alphabetical_ranks
from processor.text.names.folding import fold_text
from processor.writers.site.data import ASSETS_FOLDER, shard_number, write_data_script
from processor.writers.site.months import month_table_headers
from processor.writers.site.players import player_record, rating_summaries, script_texts
from processor.writers.site.rules_page import rules_page

_PLAYERS_PER_SHARD = 300
_MAX_SHARDS = 160
_COPIED_ASSETS = ("site.css", "player.css", "site.js", "player.js")
# A visitor may type these in a search even if no name has them.
_TURKISH_LETTERS = "çğıöşüâîûÇĞİÖŞÜÂÎÛ"

_RatingHistory = dict[str, dict[Month, int]]  # The key is the rating type.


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
    careers = _Careers(month, summaries, say)
    players = careers.select_players()
    shards = careers.make_record_shards(players)
    paths = [
        write_data_script(site_folder, f"players/{number}", records)
        for number, records in enumerate(shards)
    ]
    paths.append(write_data_script(site_folder, "names", _name_index(players, month.former_ids)))

    texts = script_texts(say)
    texts["heads"] |= month_table_headers(say)
    months = {str(period): summary["about"] for period, summary in summaries.items()}
    checksum = zlib.crc32(b"".join(path.read_bytes() for path in paths) + repr(months).encode())
    about = {
        "words": texts,
        "months": months,
        "shards": len(shards),
        "rules": rules_page(rules, month.period, say),
        "edition": checksum,
    }
    paths.append(write_data_script(site_folder, "about", about))
    return paths + _write_fixed_files(letterhead, site_folder, say)


class _Careers:
    """What all the site's months say of each player, under the ID that they have today."""

    def __init__(
        self, latest_month: UncensoredMonth, summaries: dict[Month, Any], say: Language
    ) -> None:
        self._month = latest_month
        self._alphabet = say.alphabet
        self._histories_by_id = self._collect_rating_histories(summaries)
        self._months_played_by_id = self._collect_months_played(summaries)
        tables = latest_month.tables
        self._rating_summaries_by_id = rating_summaries(
            latest_month.rating_list, tables.pending, tables.rule_summaries, say
        )

    def _current_id(self, player_id: str) -> str:
        return self._month.former_ids.get(player_id, player_id)

    def _collect_rating_histories(self, summaries: dict[Month, Any]) -> dict[str, _RatingHistory]:
        """Returns each player's ratings in the months in which they change. A lost one is 0."""
        histories: dict[str, _RatingHistory] = defaultdict(lambda: defaultdict(dict))
        first_month = min(summaries)
        for rating_type, player_id, rating in summaries[first_month]["before"]:
            histories[self._current_id(player_id)][rating_type][first_month.previous] = rating

        previous_ratings_by_type: dict[str, dict[str, int]] = defaultdict(dict)
        for month, summary in summaries.items():
            for rating_type in RATING_TYPES:
                ids, ratings = summary["ratings"].get(rating_type, ([], []))
                rating_by_id = dict(zip(ids, ratings, strict=True))
                previous_ratings = previous_ratings_by_type[rating_type]
                for player_id in previous_ratings:
                    if player_id not in rating_by_id:
                        histories[self._current_id(player_id)][rating_type][month] = 0
                for player_id, rating in rating_by_id.items():
                    if rating != previous_ratings.get(player_id):
                        histories[self._current_id(player_id)][rating_type][month] = rating
                previous_ratings_by_type[rating_type] = rating_by_id
        return histories

    def _collect_months_played(self, summaries: dict[Month, Any]) -> dict[str, dict[Month, str]]:
        """Returns the months in which each player played, with the ID that they had then."""
        months_played: dict[str, dict[Month, str]] = defaultdict(dict)
        for month, summary in summaries.items():
            for player_id in summary["played"]:
                months_played[self._current_id(player_id)][month] = player_id
        return months_played

    def select_players(self) -> Players:
        """Returns the players of whom there is anything to show, in alphabetical order."""
        players = self._month.players
        has_career = [
            player_id in self._histories_by_id
            or player_id in self._months_played_by_id
            or player_id in self._rating_summaries_by_id
            for player_id in players.id
        ]
        players = players.rows(np.array(has_career, bool))
        name_ranks = alphabetical_ranks(players.name, np.arange(len(players)), self._alphabet)
        return players.rows(np.argsort(name_ranks))

    def make_record_shards(self, players: Players) -> list[dict[str, Any]]:
        """Returns the records by ID, in shards. A former ID's record points to the current ID."""
        rating_list = self._month.rating_list
        age_group_by_id = dict(zip(rating_list.id, rating_list.age_group, strict=True))
        shard_count = min(math.ceil(len(players) / _PLAYERS_PER_SHARD) or 1, _MAX_SHARDS)
        shards: list[dict[str, Any]] = [{} for _ in range(shard_count)]
        rows = zip(
            players.id,
            players.name,
            players.title,
            players.federation,
            players.birth_year.tolist(),
            players.club,
            players.region,
            strict=True,
        )
        for player_id, name, title, federation, birth_year, club, region in rows:
            year_or_age_group = birth_year or age_group_by_id.get(player_id)
            shards[shard_number(player_id, shard_count)][player_id] = player_record(
                name=name or player_id,
                facts=(title, f"ID {player_id}", federation, year_or_age_group, club, region),
                summaries_by_type=self._rating_summaries_by_id[player_id],
                ratings_by_type=self._histories_by_id[player_id],
                id_by_month_played=self._months_played_by_id[player_id],
            )
        for old_id, new_id in self._month.former_ids.items():
            shards[shard_number(old_id, shard_count)].setdefault(old_id, {"now": new_id})
        return shards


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
    for name in _COPIED_ASSETS:
        shutil.copyfile(ASSETS_FOLDER / name, site_folder / name)
    page_path = site_folder / "index.html"
    paths = [*(site_folder / name for name in _COPIED_ASSETS), page_path]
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
