"""Works out what a correction changed, from the reports that it replaced."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from processor.archive.published import read_published_month
from processor.jobs.compare import changes_of_id
from processor.jobs.privacy.audit import Audit
from processor.jobs.public.register import RegisterView
from processor.jobs.reading import open_report
from processor.model.arrays import Array, object_array
from processor.model.months import Month
from processor.model.options import Options
from processor.model.report.fields import fill_blanks
from processor.model.report.public import CorrectionsTable, UncensoredMonth
from processor.report.privacy.censor import Censor, with_names_of
from processor.report.privacy.settings import PrivacySettings

_PlayerKey = tuple[str, str]  # This is a rating type and an ID.


def build_corrections_table(
    versions: dict[Month, tuple[Path, Path]],
    privacy: PrivacySettings,
    registers: dict[Month, RegisterView],
    audit: Audit,
    default_cause: str,
    present_ids: Collection[str],
) -> tuple[CorrectionsTable, list[str]]:
    """Returns a row for each rating that changed on each list, and the hidden IDs it met.

    `versions` holds each list's report before and after the correction. A change lasts into the
    later lists, so their rows name the event that caused it too. A player none of whose games
    changed gets `default_cause`. `present_ids` are those that the latest list knows.
    """
    hidden_ids: set[str] = set()

    def censored(month: UncensoredMonth) -> UncensoredMonth:
        month_privacy = with_names_of(privacy, month.players)
        month = registers[month.period].applied_to(month)
        censor = Censor(month, month_privacy, present_ids=present_ids)
        hidden_ids.update(audit.watch(censor).hidden_ids)
        return censor.censor_month()

    rows = []
    # The inner dicts serve as sets that keep their order.
    changed_events_by_player: dict[_PlayerKey, dict[str, None]] = defaultdict(dict)
    for period, (old_path, new_path) in sorted(versions.items()):
        old_month = read_published_month(open_report(old_path, Options()))
        new_month = read_published_month(open_report(new_path, Options()))
        old_month = censored(_with_ids_of(new_month, old_month))
        new_month = censored(new_month)
        old_games = _count_games(old_month)
        new_games = _count_games(new_month)
        changed_games = (old_games - new_games) + (new_games - old_games)
        for game_type, game_player_id, event, *_ in changed_games:
            changed_events_by_player[str(game_type), str(game_player_id)][str(event)] = None

        old_ratings = _ratings_by_player(old_month)
        new_ratings = _ratings_by_player(new_month)
        names = _names_by_player(old_month) | _names_by_player(new_month)
        for player, name in names.items():
            old_rating = old_ratings.get(player)
            new_rating = new_ratings.get(player)
            if old_rating == new_rating:
                continue
            rating_type, player_id = player
            difference = new_rating - old_rating if old_rating and new_rating else None
            cause = "; ".join(changed_events_by_player[player]) or default_cause
            rows.append(
                {
                    CorrectionsTable.period: str(period),
                    CorrectionsTable.type: rating_type,
                    CorrectionsTable.id: player_id,
                    CorrectionsTable.name: name,
                    CorrectionsTable.before: old_rating,
                    CorrectionsTable.after: new_rating,
                    CorrectionsTable.difference: difference,
                    CorrectionsTable.through: cause,
                }
            )
    return CorrectionsTable.from_rows(rows), sorted(hidden_ids)


def _with_ids_of(new_month: UncensoredMonth, month: UncensoredMonth) -> UncensoredMonth:
    """Gives the players, list and games the new IDs, since a change of ID changes no rating."""
    new_ids = changes_of_id(month.players.id, new_month.former_ids)

    def renamed(ids: Array) -> Array:
        return object_array(map(new_ids.get, ids, ids))

    ids = renamed(month.players.id)
    # A new ID may be a national one, which must not be shown.
    national_ids = dict(zip(new_month.players.id, new_month.players.national_id, strict=True))
    national_ids = {new_id: national_ids.get(new_id, "") for new_id in new_ids.values()}
    national_id = object_array(map(national_ids.get, ids, month.players.national_id))
    games = month.tables.games
    games = replace(games, id=renamed(games.id), opponent_id=renamed(games.opponent_id))
    return replace(
        month,
        players=replace(month.players, id=ids, national_id=national_id),
        rating_list=replace(month.rating_list, id=renamed(month.rating_list.id)),
        tables=replace(month.tables, games=games),
        former_ids={old: new_ids.get(new, new) for old, new in month.former_ids.items()} | new_ids,
    )


def _count_games(month: UncensoredMonth) -> Counter[tuple[object, ...]]:
    """Counts the games by their details, which begin with the type, the ID and the event."""
    games = month.tables.games
    # Blanks become 0, since NaN never equals itself.
    details = zip(
        games.type,
        games.id,
        games.event,
        games.opponent_id,
        np.nan_to_num(games.score).tolist(),
        np.nan_to_num(games.change).tolist(),
        np.nan_to_num(games.opponent_rating).tolist(),
        games.status,
        strict=True,
    )
    return Counter(details)


def _ratings_by_player(month: UncensoredMonth) -> dict[_PlayerKey, int]:
    rating_list = month.rating_list
    players = zip(rating_list.type, rating_list.id, strict=True)
    return dict(zip(players, fill_blanks(rating_list.rating).tolist(), strict=True))


def _names_by_player(month: UncensoredMonth) -> dict[_PlayerKey, str]:
    rating_list = month.rating_list
    players = zip(rating_list.type, rating_list.id, strict=True)
    return dict(zip(players, rating_list.name, strict=True))
