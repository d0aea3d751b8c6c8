"""The parts of the site that follow the latest list: its one page, the index of names, and the players' records."""

import math
import shutil
import zlib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from processor.model.codes import RATING_TYPES
from processor.model.months import Month
from processor.model.report.public import CensoredMonth, Letterhead
from processor.rules.editions import Rules
from processor.text.language import Language
from processor.text.names.collation import alphabetical_ranks
from processor.text.names.folding import fold_text
from processor.writers.site.data import ASSETS_FOLDER, shard_number, write_data_script
from processor.writers.site.months import month_table_headers
from processor.writers.site.players import player_record, rating_summaries, script_texts
from processor.writers.site.rules_page import rules_page

_PLAYERS_A_FILE, _MOST_FILES = 300, 160
_Series = dict[str, dict[str, dict[Month, int]]]  # by ID and type


def _series(summaries: dict[Month, Any], now: Callable[[str], str]) -> _Series:
    """Only the months in which a rating changes; to 0 when it is lost."""
    found: _Series = defaultdict(lambda: defaultdict(dict))
    first = min(summaries)
    for kind, player, rating in summaries[first]["before"]:
        found[now(player)][kind][first.previous] = rating
    before: dict[str, dict[str, int]] = defaultdict(dict)
    for month, summary in summaries.items():
        for kind in RATING_TYPES:
            ratings = dict(zip(*summary["ratings"].get(kind, ([], [])), strict=True))
            for player in before[kind]:
                if player not in ratings:
                    found[now(player)][kind][month] = 0
            for player, rating in ratings.items():
                if rating != before[kind].get(player):
                    found[now(player)][kind][month] = rating
            before[kind] = ratings
    return found


def write_site_shell(
    latest: CensoredMonth,
    summaries: dict[Month, Any],
    rules: Rules,
    head: Letterhead,
    site: Path,
    say: Language,
) -> list[Path]:
    month, former = latest.month, latest.month.former_ids

    def now(player: str) -> str:
        return former.get(player, player)

    series = _series(summaries, now)
    played: dict[str, dict[Month, str]] = defaultdict(dict)
    for period, summary in summaries.items():
        for player in summary["played"]:
            played[now(player)][period] = player
    standing = rating_summaries(
        month.rating_list, month.tables.pending, month.tables.rule_summaries, say
    )
    people = month.players.rows(
        np.array(
            [own in series or own in played or own in standing for own in month.players.id], bool
        )
    )
    people = people.rows(
        np.argsort(alphabetical_ranks(people.name, np.arange(len(people)), say.alphabet))
    )
    ages = dict(zip(month.rating_list.id, month.rating_list.age_group, strict=True))

    shards = min(math.ceil(len(people) / _PLAYERS_A_FILE) or 1, _MOST_FILES)
    records: list[dict[str, Any]] = [{} for _ in range(shards)]
    columns = (
        people.id,
        people.name,
        people.title,
        people.federation,
        people.birth_year.tolist(),
        people.club,
        people.region,
    )
    for player, name, title, federation, born, club, region in zip(*columns, strict=True):
        facts = (title, f"ID {player}", federation, born or ages.get(player), club, region)
        records[shard_number(player, shards)][player] = player_record(
            name or player, facts, standing[player], series[player], played[player]
        )
    for old, new in former.items():
        records[shard_number(old, shards)].setdefault(old, {"now": new})
    paths = [
        write_data_script(site, f"players/{number}", own) for number, own in enumerate(records)
    ]

    letters = set("".join([*people.name, *people.id])) | set("çğıöşüâîûÇĞİÖŞÜÂÎÛ")
    index = {
        "players": list(
            zip(people.id, people.name, people.sex, people.club, people.region, strict=True)
        ),
        "former": former,
        "plain": {letter: fold_text(letter) for letter in sorted(letters) if not letter.isascii()},
    }
    paths.append(write_data_script(site, "names", index))
    words = script_texts(say)
    words["heads"] |= month_table_headers(say)
    months = {str(period): summary["about"] for period, summary in summaries.items()}
    about = {
        "words": words,
        "months": months,
        "shards": shards,
        "rules": rules_page(rules, month.period, say),
    }
    about["edition"] = zlib.crc32(
        b"".join(path.read_bytes() for path in paths) + repr(months).encode()
    )
    return [*paths, write_data_script(site, "about", about), *_fixed_files(head, site, say)]


def _fixed_files(head: Letterhead, site: Path, say: Language) -> list[Path]:
    copies = {
        site / name: ASSETS_FOLDER / name
        for name in ("site.css", "player.css", "site.js", "player.js")
    }
    logo = f"logo{head.logo.suffix.lower()}" if head.logo else ""
    for target, source in (copies | ({site / logo: head.logo} if head.logo else {})).items():
        shutil.copyfile(source, target)
    page = jinja2.Template(
        (ASSETS_FOLDER / "index.html").read_text(encoding="utf-8"), autoescape=True
    )
    (site / "index.html").write_text(
        page.render(name=head.name, logo=logo, say=say), encoding="utf-8", errors="replace"
    )
    return [*copies, site / "index.html", *([site / logo] if logo else [])]
