"""Writes what the site's calculator starts from: the rules' numbers, and each player's standing."""

import math
from collections import defaultdict
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from processor.model.arrays import Array, map_distinct
from processor.model.codes import RATING_TYPES, WIN, Guess
from processor.model.inputs import Players
from processor.model.months import Month, parse_month_number
from processor.model.report.fields import fill_blanks
from processor.model.report.public import PublicList, UncensoredMonth, is_stand_in
from processor.model.rules.k_table import UNKNOWN_AGE, KStep, KTable
from processor.resources import load_config, setting
from processor.rules.editions import Rules
from processor.text.language import Language, language_texts
from processor.writers.site.data import shard_number, write_data_script

_PLAYERS_PER_SHARD = 500
_MAX_SHARDS = 24
_TEXT_SECTION = "site_calculator."

_ByIdAndType = dict[str, dict[str, Any]]


class _Ages(NamedTuple):
    """The ages that a player may turn in the latest list's year, for all that the public knows."""

    youngest: int = 0
    oldest: int = UNKNOWN_AGE

    def settle(self, steps: tuple[KStep, ...]) -> bool:
        """Says whether all these ages are on one side of every age limit."""
        return not any(self.youngest <= step.age_to < self.oldest for step in steps if step.age_to)


def write_calculator_data(
    month: UncensoredMonth, players: Players, rules: Rules, site_folder: Path, say: Language
) -> list[Path]:
    """Writes the files and returns them.

    `month` is the latest, once it has been censored, and `rules` are those of the list after it.
    """
    shards = _make_record_shards(month, players, rules)
    rating_list_ks = {0, *fill_blanks(month.rating_list.k, 0).tolist()}
    setup = {
        "words": {
            key.removeprefix(_TEXT_SECTION): text
            for key, text in language_texts(say.code).items()
            if key.startswith(_TEXT_SECTION)
        },
        "shards": len(shards),
        "highest": {
            "rating": setting("plausible", "highest_rating"),
            "k": max(setting("plausible", "highest_k"), *rating_list_ks),
        },
        "rules": {
            rating_type: calculator_rules(rules, rating_type, month.period)
            for rating_type in RATING_TYPES
        },
    }
    data_by_file = {"setup": setup} | dict(enumerate(shards))
    return [
        write_data_script(site_folder, f"calculator/{name}", data)
        for name, data in data_by_file.items()
    ]


def calculator_rules(rules: Rules, rating_type: str, latest: Month) -> dict[str, Any]:
    """Returns the numbers for games that are played in the latest list's month."""
    latest_edition = rules.edition_for_list(rating_type, latest)
    next_edition = rules.edition_for_list(rating_type, latest.next)
    return {
        "type": rating_type,
        "month": int(latest.next),
        "birthdays": latest.next.year - latest.year,
        "latest_floor": latest_edition.floor.rating,
        "latest_steps": [asdict(step) for step in latest_edition.k.steps],
        "floor": asdict(next_edition.floor),
        "k": asdict(next_edition.k),
        "first_rating": asdict(next_edition.first_rating),
        "starting_rating": next_edition.first_rating.starting_rating,
        "borrows_standard": next_edition.standard_start.applies,
        "by_start": _rules_by_start_day(rules, rating_type, latest),
    }


def _rules_by_start_day(rules: Rules, rating_type: str, month: Month) -> list[dict[str, Any]]:
    """Returns the rules that go by an event's first day, from each day of the month they change."""
    days = {month.first_day, *(day for day in rules.edition_dates if Month.from_date(day) == month)}
    changes: dict[int, dict[str, Any]] = {}
    for day in sorted(days):
        edition = rules.edition_on(rating_type, day)
        numbers = {
            "cap": asdict(edition.gap_cap),
            "exclusion": asdict(edition.gap_exclusion),
            "largest_gaps": edition.expected_score.largest_gaps,
        }
        if not changes or numbers != changes[max(changes)]:
            changes[day.day] = numbers
    return [{"day": day, **numbers} for day, numbers in changes.items()]


def _make_record_shards(
    month: UncensoredMonth, players: Players, rules: Rules
) -> list[dict[str, Any]]:
    """Returns the records by ID, in shards. A former ID has only the present one."""
    ages_by_id = _find_public_ages(month, players)
    ratings_by_id = _collect_ratings(month, ages_by_id, rules)
    pending_by_id = _collect_pending_games(month)
    shard_count = min(math.ceil(len(players) / _PLAYERS_PER_SHARD) or 1, _MAX_SHARDS)
    shards: list[dict[str, Any]] = [{} for _ in range(shard_count)]
    for player_id, name in zip(players.id, players.name, strict=True):
        shards[shard_number(player_id, shard_count)][player_id] = (
            name or ("–" if is_stand_in(player_id) else player_id),
            ages_by_id[player_id],
            ratings_by_id[player_id],
            pending_by_id[player_id],
        )
    present_ids = set(players.id)
    for old_id, new_id in month.former_ids.items():
        if new_id in present_ids:
            shards[shard_number(old_id, shard_count)].setdefault(old_id, new_id)
    return shards


def _find_public_ages(month: UncensoredMonth, players: Players) -> dict[str, _Ages]:
    """Returns what each player's public year of birth or age group says of their age."""
    ages_by_id: dict[str, _Ages] = defaultdict(_Ages)
    rating_list = month.rating_list
    if any(rating_list.age_group):
        ages_by_group = _ages_by_group()
        any_age = _Ages()
        for player_id, group in zip(rating_list.id, rating_list.age_group, strict=True):
            ages_by_id[player_id] = ages_by_group.get(group, any_age)
    for player_id, birth_year in zip(players.id, players.birth_year.tolist(), strict=True):
        if birth_year:
            age = month.period.year - birth_year
            ages_by_id[player_id] = _Ages(age, age)
    return ages_by_id


def _ages_by_group() -> dict[str, _Ages]:
    """Returns each age group's ages. With no group, a player is no junior, or counts as none."""
    settings = load_config("settings.toml")["ready_lists"]
    ages_by_group = {f"{limit}+": _Ages(limit) for limit in settings["senior_ages"]}
    youngest = 0
    for limit in sorted(settings["junior_ages"]):
        ages_by_group[f"U{limit}"] = _Ages(youngest, limit)
        youngest = limit + 1
    return ages_by_group | {"": _Ages(youngest)}


def _collect_ratings(
    month: UncensoredMonth, ages_by_id: dict[str, _Ages], rules: Rules
) -> _ByIdAndType:
    """Returns each rating and K, and then the games and the peak as far as they bear on K.

    Beside a K, those two could tell an age. So they go only where the age is public enough already.
    """
    ratings_by_id: _ByIdAndType = defaultdict(dict)
    for rating_type in RATING_TYPES:
        listed_steps = month.tables.rule_summaries[rating_type].k_steps
        next_table = rules.edition_for_list(rating_type, month.period.next).k
        steps = (*listed_steps, *next_table.steps)
        most_games = max(step.games_under for step in steps)
        rating_list = month.rating_list.rows(month.rating_list.type == rating_type)
        entries = zip(
            fill_blanks(rating_list.rating, 0).tolist(),
            fill_blanks(rating_list.k, 0).tolist(),
            np.minimum(fill_blanks(rating_list.total_games, 0), most_games).tolist(),
            _peak_limits_reached(rating_list, steps, next_table).tolist(),
            strict=True,
        )
        ids = rating_list.id.tolist()
        ages = [ages_by_id[player_id] for player_id in ids]
        are_settled = map_distinct(ages, partial(_Ages.settle, steps=listed_steps), bool)
        for player_id, entry, is_settled in zip(ids, entries, are_settled.tolist(), strict=True):
            ratings_by_id[player_id][rating_type] = entry if is_settled else entry[:2]
    return ratings_by_id


def _peak_limits_reached(
    rating_list: PublicList, steps: tuple[KStep, ...], k_table: KTable
) -> Array:
    """Returns the highest of the steps' limits that each player's peak has reached, or 0."""
    limits = np.unique(
        [0, *(step.peak_from for step in steps), *(step.peak_under for step in steps)]
    )
    implied_peaks = map_distinct(rating_list.guessed, partial(_implied_peak, k_table=k_table), int)
    peaks = np.maximum(fill_blanks(rating_list.peak, 0), implied_peaks)
    reached_limits: Array = limits[np.searchsorted(limits, peaks, side="right") - 1]
    return reached_limits


def _implied_peak(guessed: str, k_table: KTable) -> int:
    """Returns the peak that the K on a supplied list once implied, or 0."""
    peaks = [0]
    if k_table.top_step and Guess.PEAK_TOP.code in guessed:
        peaks.append(k_table.top_step.peak_from)
    if k_table.junior_step and Guess.PEAK_JUNIOR.code in guessed:
        peaks.append(k_table.junior_step.peak_under)
    return max(peaks)


def _collect_pending_games(month: UncensoredMonth) -> _ByIdAndType:
    """Returns each unrated player's games that count: their list, opponent's rating and score.

    A player whose only games were disregarded is here too, with none.
    """
    games_by_id: _ByIdAndType = defaultdict(dict)
    pending = month.tables.pending
    for player_id, rating_type in zip(pending.id, pending.type, strict=True):
        games_by_id[player_id][rating_type] = []
    games = month.tables.first_rating_games
    rows = zip(
        games.id,
        games.type,
        map(parse_month_number, games.period),
        fill_blanks(games.opponent_rating, 0).tolist(),
        (games.score * WIN).astype(int).tolist(),
        strict=True,
    )
    for player_id, rating_type, *game in rows:
        # The table also has the games behind the first ratings that have just been published.
        if rating_type in games_by_id[player_id]:
            games_by_id[player_id][rating_type].append(game)
    return games_by_id
