"""Works out what a correction changed, from the reports that it replaced."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from processor.archive.published import read_published_month
from processor.jobs.public.register import RegisterView
from processor.jobs.reading import open_report
from processor.model.months import Month
from processor.model.options import Options
from processor.model.report.fields import fill_blanks
from processor.model.report.public import CorrectionsTable, UncensoredMonth
from processor.report.privacy import Censor, PrivacySettings

_PlayerKey = tuple[str, str]  # This is a rating type and an ID.


def build_corrections_table(
    versions: dict[Month, tuple[Path, Path]],
    privacy: PrivacySettings,
    registers: dict[Month, RegisterView],
    default_cause: str,
) -> CorrectionsTable:
    """Returns a row for each rating that changed on each list.

    `versions` holds each list's report before and after the correction. A change lasts into the
    later lists, so their rows name the event that caused it too. A player none of whose games
    changed gets `default_cause`.
    """
    rows = []
    # The inner dicts serve as sets that keep their order.
    changed_events_by_player: dict[_PlayerKey, dict[str, None]] = defaultdict(dict)
    for period, (old_path, new_path) in sorted(versions.items()):
        old_month = _read_censored_month(old_path, privacy, registers[period])
        new_month = _read_censored_month(new_path, privacy, registers[period])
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
    return CorrectionsTable.from_rows(rows)


def _read_censored_month(
    path: Path, privacy: PrivacySettings, register: RegisterView
) -> UncensoredMonth:
    month = read_published_month(open_report(path, Options()))
    return Censor(register.applied_to(month), privacy.with_names_of(month.players)).censor_month()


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
