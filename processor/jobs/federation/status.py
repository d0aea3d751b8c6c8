"""A folder's status: which lists are published, which are open, and which are stale and why."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from processor.archive.carry_in import read_report_as_list
from processor.archive.carry_tables import CarriedPlayers, row_checksums
from processor.archive.federation.digests import file_digest
from processor.archive.federation.folder import (
    ANSWERS_FILE,
    SETTINGS_FILE,
    month_in_name,
    report_name,
)
from processor.archive.federation.records import MonthRecord
from processor.archive.privacy.hidden import SavedHidden, read_saved_hidden
from processor.jobs.federation.accounting import find_folder_problems
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.loose_files import content_digest
from processor.jobs.lessons.staleness import lesson_causes
from processor.jobs.month import parse_recorded_rules
from processor.jobs.reading import open_report
from processor.jobs.register.staleness import register_causes
from processor.model.codes import STANDARD
from processor.model.federation import (
    FolderStatus,
    StaleCause,
    StaleCauseKind,
    rows_in_force,
)
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.text.digest import short_digest
from processor.text.vocabulary import load_vocabulary
from processor.version import __version__

# One cause of these kinds can make every month stale.
_FOLDER_WIDE_CAUSES = (
    StaleCauseKind.REGISTER,
    StaleCauseKind.DETAILS,
    StaleCauseKind.RULES,
    StaleCauseKind.SETTING,
    StaleCauseKind.LESSON,
)
_MAX_CACHED_STATUSES = 8
# The key is a folder's path and its digest.
_status_cache: dict[tuple[Path, str], FolderStatus] = {}


def folder_digest(federation: Federation) -> str:
    """Returns a digest of everything that any list depends on.

    A page that confirms something sends it back, to show what the officer saw.
    """
    folder = federation.folder
    months = folder.months()
    paths = [
        folder.settings_path,
        folder.lessons_path,
        folder.public_names_path,
        federation.options.rules,
        federation.rules_file,
        *folder.loose_files(),
    ]
    for month in months:
        paths += [folder.report_path(month), folder.record_path(month)]
    path_digests = [(path.name, content_digest(path)) for path in paths if path and path.exists()]
    month_digests = [federation.month_digests(month) for month in months]
    hidden = read_saved_hidden(folder) or SavedHidden()
    folder_state = (
        sorted(hidden.names_by_id),
        sorted(hidden.shown_ids),
        federation.options_text,
        federation.override_rows,
        months,
        folder.months_with_folders(),
        path_digests,
        month_digests,
    )
    return short_digest(folder_state)


def folder_status(federation: Federation) -> FolderStatus:
    """Compares each published month's record with the folder as it is now."""
    federation = federation.fresh_copy()
    key = (federation.folder.path.absolute(), folder_digest(federation))
    status = _status_cache.get(key)
    if not status:
        if len(_status_cache) >= _MAX_CACHED_STATUSES:
            _status_cache.clear()
        status = _compute_status(federation)
        _status_cache[key] = status
    return status


def _compute_status(federation: Federation) -> FolderStatus:
    _ = federation.lessons  # A faulty file is refused here, and not taken for some other fault.
    months = federation.folder.months()
    published_months = federation.folder.published_months()
    causes_by_month: dict[Month, list[StaleCause]] = {}
    first_unsettled = None  # This is the first month that is open or stale.
    for month in months:
        if month not in published_months:
            first_unsettled = first_unsettled or month
            continue
        causes = list(_find_stale_causes(federation, month, is_first=month == months[0]))
        if first_unsettled:
            # The register, the rules or a setting may explain the earlier list and this one alike.
            folder_wide_causes = {cause for cause in causes if cause.kind in _FOLDER_WIDE_CAUSES}
            if folder_wide_causes.isdisjoint(causes_by_month.get(first_unsettled, ())):
                causes.append(StaleCause(StaleCauseKind.EARLIER_LIST, str(first_unsettled)))
        if causes:
            causes_by_month[month] = causes
            first_unsettled = first_unsettled or month
    open_months = [month for month in months if month not in published_months]
    problems = find_folder_problems(federation)
    return FolderStatus(published_months, open_months, causes_by_month, problems)


def build_signature(federation: Federation) -> str:
    """Returns the version, language and options that a report would be made with now."""
    return f"{__version__} {federation.options.lang} {short_digest(federation.options_text)}"


def is_reproducible(federation: Federation, period: Month) -> bool:
    """Says whether making an unchanged month again is sure to give exactly its published report.

    A month that is not stale may still differ in form: its report may be in another language, or
    from another release.
    """
    record = federation.month_record(period)
    if not record or record.made_by != build_signature(federation):
        return False
    is_first = period == federation.folder.months()[0]
    return (
        record.report == file_digest(federation.folder.report_path(period))
        and record.settings == federation.rating_settings
        and record.register == rows_in_force(federation.register_rows, period)
        and record.opening == (federation.opening_digests() if is_first else {})
    )


def _find_stale_causes(
    federation: Federation, period: Month, *, is_first: bool
) -> Iterator[StaleCause]:
    """Yields each way in which the folder differs from a published month's record."""
    record = federation.month_record(period)
    if not record or not _is_in_chain(federation, period, record, is_first=is_first):
        yield StaleCause(StaleCauseKind.REPORT, report_name(period))
    if not record:
        return
    if _inspect_report(federation, period).has_edited_details:
        yield StaleCause(StaleCauseKind.REPORT_EDITED, report_name(period))
    yield from _file_causes(record.files, federation.month_digests(period))
    if record.opening is not None:
        opening_digests = federation.opening_digests() if is_first else {}
        yield from _opening_list_causes(record.opening, opening_digests)
    if not has_same_rules(federation, period, record):
        rules_path = federation.options.rules or federation.rules_file
        # FIDE_RULES has no suffix, since it is not a file.
        name = rules_path.name if rules_path and rules_path.suffix else SETTINGS_FILE
        yield StaleCause(StaleCauseKind.RULES, name)
    yield from _setting_causes(federation, record)
    yield from lesson_causes(federation, period, record)
    yield from register_causes(federation, period, record)


def _is_in_chain(
    federation: Federation, period: Month, record: MonthRecord, *, is_first: bool
) -> bool:
    """Says whether the report is the recorded one, and was made from the report now before it."""
    if _inspect_report(federation, period).figures_digest != record.figures:
        return False
    if is_first or not record.follows:
        return True
    previous_digest = _inspect_report(federation, period.previous).figures_digest
    return previous_digest is None or previous_digest == record.follows


@dataclass(frozen=True)
class _ReportCondition:
    """What a published report says as it lies on the disk now."""

    figures_digest: str | None  # This is None if it is unreadable, or its ratings were typed over.
    has_edited_details: bool = False


def _inspect_report(federation: Federation, period: Month) -> _ReportCondition:
    record = federation.month_record(period)
    if not record:
        return _ReportCondition(figures_digest=None)
    path = federation.folder.report_path(period)
    digest = file_digest(path)
    if digest == record.report:
        return _ReportCondition(record.figures)
    # A report that Excel has saved again has other bytes, and so is read to see what it says.
    return _read_report_condition(path, digest)


@lru_cache(maxsize=256)
def _read_report_condition(path: Path, _digest: str) -> _ReportCondition:
    """The digest is only part of the cache's key, so that a changed report is read again."""
    with suppress(Refusal):
        report = open_report(path, Options())
        stored_checksums = report.read_table(CarriedPlayers).check
        is_edited = row_checksums(read_report_as_list(report).players) != stored_checksums
        return _ReportCondition(report.figures_digest, has_edited_details=bool(is_edited.any()))
    return _ReportCondition(figures_digest=None)


def _describe_file_change(name: str, old_names: Collection[str], new_names: Collection[str]) -> str:
    if name not in old_names:
        return "added"
    return "changed" if name in new_names else "removed"


def _file_causes(old_digests: dict[str, str], new_digests: dict[str, str]) -> Iterator[StaleCause]:
    for name in sorted(new_digests.keys() | old_digests.keys()):
        if new_digests.get(name) != old_digests.get(name):
            kind = StaleCauseKind.ANSWERS if name == ANSWERS_FILE else StaleCauseKind.FILE
            file_change = _describe_file_change(name, old_digests, new_digests)
            yield StaleCause(kind, name, file_change=file_change)


def _opening_list_causes(
    old_digests: dict[str, str], new_digests: dict[str, str]
) -> Iterator[StaleCause]:
    """A list may be renamed, so long as its name gives the same month and rating type."""
    old_names = _list_names_by_identity(old_digests)
    new_names = _list_names_by_identity(new_digests)
    all_names = old_names | new_names
    changed_names = {all_names[identity] for identity in old_names.keys() ^ new_names.keys()}
    for name in sorted(changed_names):
        file_change = _describe_file_change(name, old_digests, new_digests)
        yield StaleCause(StaleCauseKind.OPENING_LIST, name, file_change=file_change)


def _list_names_by_identity(digests_by_name: dict[str, str]) -> dict[object, str]:
    """Returns the lists' names by what identifies a list: its month, rating type and content."""
    vocabulary = load_vocabulary()
    return {
        (month_in_name(name), vocabulary.find_rating_type(name), digest): name
        for name, digest in digests_by_name.items()
    }


def has_same_rules(federation: Federation, period: Month, record: MonthRecord) -> bool:
    """Says whether a month's rules are the recorded ones. A change for later lists is no change."""
    try:
        rules = federation.rules_for(period)
        if rules.checksum == record.rules_checksum:
            return True
        recorded_rules = parse_recorded_rules(record.rules_text, record.rules_checksum, "")
        return recorded_rules.agree_until(rules, period)
    except Refusal:
        # A faulty rules file counts as a change. A report too old to hold its rules does not.
        return not (federation.options.rules or federation.rules_file)


def _setting_causes(federation: Federation, record: MonthRecord) -> Iterator[StaleCause]:
    # Every month depends on `from_zero`, which an older record does not name.
    for key in (*record.settings_used, "from_zero"):
        default = STANDARD if key == "type" else ""
        old_value = record.settings.get(key) or default
        new_value = federation.rating_settings[key] or default
        if old_value == new_value:
            continue
        # An opening list that has come or gone is named itself, and explains this.
        if key != "from_zero" or not _has_opening_list_come_or_gone(federation):
            yield StaleCause(StaleCauseKind.SETTING, key)


def _has_opening_list_come_or_gone(federation: Federation) -> bool:
    record = federation.month_record(federation.folder.months()[0])
    if not record or record.opening is None:
        return False
    return bool(record.opening) != bool(federation.opening_digests())
