"""A change to a federation's rules: what it would have done to the published months, and saving it."""

import tempfile
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from processor.archive.federation.folder import RULES_FILE
from processor.archive.published import read_published_list
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import ReplayMode, ReplayResult, replay
from processor.jobs.federation.setting_up import change_settings
from processor.jobs.reading import open_report
from processor.model.months import Month
from processor.model.options import FIDE_RULES, UnlistedPolicy, Upload
from processor.model.problems import refusal
from processor.report.summary import count_by_rating_band
from processor.resources import setting
from processor.rules.amending import RulesChange, amended_rules_text
from processor.rules.editions import Rules
from processor.rules.files import parse_rules
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock

_ALWAYS = date(setting("plausible", "earliest_event_year"), 1, 1)


@dataclass(frozen=True)
class RatingBand:
    lowest_rating: int
    before: int
    after: int


@dataclass(frozen=True)
class RulesPreview:
    replay_result: ReplayResult
    bands: dict[str, list[RatingBand]]  # of the latest list, by type


def current_rules(federation: Federation) -> Rules:
    """Returns the rules of the next list."""
    return federation.rules_for(max(federation.folder.months(), default=Month.after_today()).next)


def last_custom_rules_name(federation: Federation) -> str:
    """The last that was saved, if FIDE's rules have been chosen since."""
    files = (
        federation.folder.path.glob(f"{Path(RULES_FILE).stem}*.toml")
        if federation.settings.rules == FIDE_RULES
        else []
    )
    latest = max(files, key=lambda path: (len(path.name), path.name), default=None)
    return latest.name if latest else ""


def checked_rules_text(
    federation: Federation, change: RulesChange, since: Month | None = None
) -> str:
    """The rules file after the change, which without `since` has always held. Raises Refusal if it is faulty."""
    text = amended_rules_text(
        current_rules(federation), change, since.first_day if since else _ALWAYS
    )
    parse_rules(text, RULES_FILE)
    return text


def preview_rules(federation: Federation, change: RulesChange) -> RulesPreview:
    """Makes every published list again under the changed rules, and writes nothing."""
    published = federation.folder.published_months()
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, RULES_FILE)).write_text(
            checked_rules_text(federation, change), encoding="utf-8"
        )
        # A lower floor brings in printed ratings that nobody was ever asked about.
        unlisted = federation.settings.unlisted or UnlistedPolicy.UNRATED
        options = replace(federation.options, rules=path, unlisted=unlisted)
        replayed = replay(
            replace(federation, options=options), published[0], published[-1], ReplayMode.DRY_RUN
        )
    latest = replayed.months[-1]
    types, after = latest.summary.types, latest.summary.rating_bands
    before = count_by_rating_band(
        read_published_list(open_report(latest.report_path, federation.options)), types
    )
    nobody, lows = [0] * len(types), sorted(before.keys() | after.keys(), key=int, reverse=True)
    bands = {
        kind: [
            RatingBand(int(low), before.get(low, nobody)[at], after.get(low, nobody)[at])
            for low in lows
        ]
        for at, kind in enumerate(types)
    }
    return RulesPreview(replayed, bands)


def save_rules(
    federation: Federation, change: RulesChange, since: Month | None, checksum: str
) -> None:
    """`checksum` is that of the rules which the officer was changing."""
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        rules = current_rules(federation)
        # The choice of column has no date.
        if checksum != rules.checksum or (since and change.printed_rating != rules.printed_rating):
            raise refusal("out-of-date")
        text = checked_rules_text(federation, change, since)
        change_settings(federation.folder.path, {}, Upload(RULES_FILE, text.encode()))
