"""Previewing a change to a federation's rules on its published months, and saving the change."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from processor.archive.federation.folder import RULES_FILE
from processor.archive.published import read_published_list
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import replay
from processor.jobs.federation.setting_up import change_settings
from processor.jobs.reading import open_report
from processor.jobs.replaying.results import ReplayedMonth, ReplayMode, ReplayResult
from processor.model.months import Month
from processor.model.options import FIDE_RULES, UnlistedPolicy, Upload
from processor.model.phrase import Phrase
from processor.model.problems import refusal
from processor.model.report.month import MonthReport
from processor.model.report.tables import GamesTable
from processor.report.committee.prediction import PairedErrors, compare_predictions, pair_errors
from processor.report.committee.prediction_words import tell_prediction
from processor.report.summary import count_by_rating_band
from processor.resources import data_path
from processor.rules.amending import RulesChange, amended_rules_text
from processor.rules.editions import EARLIEST_DAY, Rules
from processor.rules.files import load_rules, parse_rules
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock


@dataclass(frozen=True)
class RatingBand:
    """The number of players in a band of ratings, before and after a change of rules."""

    lowest_rating: int
    before: int
    after: int


@dataclass(frozen=True)
class RulesPreview:
    """What a change of rules would have done to the published lists."""

    replay_result: ReplayResult
    bands: dict[str, list[RatingBand]]  # These are the latest list's, by rating type.
    # These say which rules predicted each type's results better. The first sentence is the verdict.
    predictions: dict[str, list[Phrase]]


def current_rules(federation: Federation) -> Rules:
    """Returns the rules of the next list."""
    last_month = max(federation.folder.months(), default=Month.after_today())
    return federation.rules_for(last_month.next)


def saved_rules_paths(federation: Federation) -> list[Path]:
    """Returns the rules files that have been saved in the folder, the latest first."""
    paths = federation.folder.path.glob(f"{Path(RULES_FILE).stem}*.toml")
    # Sorting by length first puts `rules (10).toml` ahead of `rules (9).toml` and `rules.toml`.
    return sorted(paths, key=lambda path: (len(path.name), path.name), reverse=True)


def last_custom_rules_name(federation: Federation) -> str:
    """Returns the name of the last rules file saved, if FIDE's rules have been chosen since."""
    if federation.settings.rules != FIDE_RULES:
        return ""
    paths = saved_rules_paths(federation)
    return paths[0].name if paths else ""


def checked_rules_text(
    federation: Federation, change: RulesChange, since: Month | None = None
) -> str:
    """Returns the text of the rules file after the change, and refuses it if it is faulty.

    Without `since`, the change has always held.
    """
    first_day = since.first_day if since else EARLIEST_DAY
    text = amended_rules_text(current_rules(federation), change, first_day)
    parse_rules(text, RULES_FILE)
    return text


def club_rules() -> Rules:
    """Returns the rules that a new club starts with, if it wants rules of its own."""
    return load_rules(data_path("config", "club_rules.toml"))


def club_rules_file(name: str) -> Upload:
    """Returns those rules as the file of the club with this name."""
    rules = club_rules()
    text = amended_rules_text(rules, RulesChange(name, str(rules.printed_rating)), EARLIEST_DAY)
    return Upload(RULES_FILE, text.encode())


def preview_rules(federation: Federation, change: RulesChange) -> RulesPreview:
    """Makes every published list again under the changed rules, and writes nothing."""
    months = federation.folder.published_months()
    errors_by_month: dict[Month, PairedErrors] = {}

    def pair_with_published(report: MonthReport) -> None:
        published = open_report(federation.folder.report_path(report.period), federation.options)
        published_games = published.words_to_codes(published.read_table(GamesTable))
        errors_by_month[report.period] = pair_errors(published_games, report.tables.games)

    with tempfile.TemporaryDirectory() as scratch:
        rules_path = Path(scratch, RULES_FILE)
        rules_path.write_text(checked_rules_text(federation, change), encoding="utf-8")
        # A lower floor brings in printed ratings that nobody was ever asked about.
        unlisted_policy = federation.settings.unlisted or UnlistedPolicy.UNRATED
        options = replace(federation.options, rules=rules_path, unlisted=unlisted_policy)
        changed_federation = replace(federation, options=options)
        result = replay(
            changed_federation,
            months[0],
            months[-1],
            ReplayMode.DRY_RUN,
            inspect=pair_with_published,
        )
    predictions = compare_predictions(list(errors_by_month.values()))
    return RulesPreview(
        result,
        _compare_bands(federation, result.months[-1]),
        {rating_type: tell_prediction(each) for rating_type, each in predictions.items()},
    )


def _compare_bands(federation: Federation, month: ReplayedMonth) -> dict[str, list[RatingBand]]:
    """Counts the players in each band, on the published list and on the one just made."""
    rating_types = month.summary.types
    published_list = read_published_list(open_report(month.report_path, federation.options))
    # Both have a band's lowest rating as their key, and a count for each rating type.
    counts_before = count_by_rating_band(published_list, rating_types)
    counts_after = month.summary.rating_bands
    no_players = [0] * len(rating_types)
    lowest_ratings = sorted(counts_before.keys() | counts_after.keys(), key=int, reverse=True)
    bands_by_type = {}
    for type_index, rating_type in enumerate(rating_types):
        bands_by_type[rating_type] = [
            RatingBand(
                int(lowest_rating),
                before=counts_before.get(lowest_rating, no_players)[type_index],
                after=counts_after.get(lowest_rating, no_players)[type_index],
            )
            for lowest_rating in lowest_ratings
        ]
    return bands_by_type


def save_rules(
    federation: Federation, change: RulesChange, since: Month | None, checksum: str
) -> None:
    """Saves the changed rules. `checksum` is that of the rules which the officer was changing."""
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        rules = current_rules(federation)
        # The choice of a file's rating column cannot be given a date.
        changes_rating_column = change.printed_rating != rules.printed_rating
        if checksum != rules.checksum or (since and changes_rating_column):
            raise refusal("out-of-date")
        # The lists that were to keep the old rules may have been withdrawn meanwhile.
        since = since if federation.folder.published_months() else None
        text = checked_rules_text(federation, change, since)
        change_settings(federation.folder.path, {}, rules=Upload(RULES_FILE, text.encode()))
