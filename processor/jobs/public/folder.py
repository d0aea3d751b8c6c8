"""The jobs behind `publish` and `withdraw`, which keep a federation's `public/` up to date.

That folder holds every month's lists, the notices of corrections, and the website.
"""

import io
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from processor.archive.federation.build_notes import BuildNotes
from processor.archive.federation.digests import file_digest
from processor.archive.federation.hidden import save_hidden_ids
from processor.archive.federation.month_folder import MonthFolder, files_in
from processor.archive.stored_report import StoredReport
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import ReplayMode, ReplayResult, check_folder, replay
from processor.jobs.federation.status import folder_status, is_reproducible
from processor.jobs.public.corrections import build_corrections_table
from processor.jobs.public.month import (
    build_privacy_settings,
    censor_report,
    public_list_paths,
    report_rules_or_fide,
    write_public_lists,
)
from processor.jobs.public.register import RegisterView, view_register
from processor.jobs.reading import open_report
from processor.model.federation import FolderStatus
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problem, refusal
from processor.model.report.public import CensoredMonth, Letterhead
from processor.text.language import Language
from processor.writers.atomic import StagedOutput, folder_lock
from processor.writers.site.bundles import BUNDLE_NAMES
from processor.writers.site.months import max_files_per_month, write_site_month
from processor.writers.site.shell import write_site_shell


@dataclass(frozen=True)
class PublicFiles:
    site_index: Path
    list_files: list[Path]  # These are the latest month's.
    notices: list[Path]  # These tell of corrections, and the latest comes last.

    def notice_for(self, replay_result: ReplayResult) -> Path | None:
        """Returns the correction's notice, or None if it moved no rating that the public sees."""
        if not replay_result.backup_folder:
            return None
        stem = f"corrections-{replay_result.backup_folder.name}"
        return next((path for path in self.notices if path.stem == stem), None)


@dataclass(frozen=True)
class PublishResult:
    status_before: FolderStatus
    status_after: FolderStatus
    warnings: list[Problem]  # These are about the folder itself.
    replay_result: ReplayResult | None  # This is None if no month had to be made.
    # This is None if a published list would have changed without permission.
    public_files: PublicFiles | None


def publish_folder(federation: Federation, may_replace: bool) -> PublishResult:
    """Makes the open and the stale months, and then the public files.

    With `may_replace`, the result is the same as if every month had been made from nothing.
    """
    with folder_lock(federation.folder.path):
        warnings = check_folder(federation)
        status_before = folder_status(federation)
        replay_result = None
        if months := _months_to_make(federation, status_before, may_replace):
            mode = ReplayMode.REPLACE if may_replace else ReplayMode.ADD
            last_month = federation.folder.months()[-1]
            replay_result = replay(federation, min(months), last_month, mode)
        public_files = None
        if not replay_result or replay_result.is_published:
            # The command obeys the register about who is hidden, and has warned of any change.
            save_hidden_ids(federation.folder, federation.hidden_ids)
            public_files = build_public_files(federation)
        status_after = folder_status(federation)
        return PublishResult(status_before, status_after, warnings, replay_result, public_files)


def _months_to_make(federation: Federation, status: FolderStatus, may_replace: bool) -> list[Month]:
    months = [*status.open_months, *status.blocking_months]
    if may_replace:
        months.extend(status.stale_months)
        months.extend(
            month for month in status.published_months if not is_reproducible(federation, month)
        )
    return months


def withdraw_list(federation: Federation, period: Month | None = None) -> tuple[Month, Path]:
    """Takes back the latest list, and returns its month and the path where its report is kept.

    `period` is the list that the officer was looking at, so that a second click does not take back
    another.
    """
    folder = federation.folder
    with folder_lock(folder.path):
        published_months = folder.published_months()
        if not published_months:
            raise refusal("nothing-to-withdraw", Location(str(folder.path)))
        latest_month = published_months[-1]
        if period is not None and period != latest_month:
            raise refusal("out-of-date")

        record = federation.month_record(latest_month)
        backup_path = folder.withdraw(latest_month)
        MonthFolder(folder, latest_month).delete_snapshot()
        if not record or not record.files:
            # A month without events is open only if it has a folder.
            folder.month_dir(latest_month).mkdir(exist_ok=True)

        for path in public_list_paths(folder.public_dir, latest_month):
            path.unlink(missing_ok=True)
        if folder.published_months():
            build_public_files(federation)
        else:
            site_files = ["index.html", *BUNDLE_NAMES]
            BuildNotes(folder, set()).delete_public_files(site_files)
        return latest_month, backup_path


def build_public_files(federation: Federation) -> PublicFiles:
    """Brings `public/` up to date with the published reports.

    Whoever was hidden last time stays hidden until the officer says otherwise, even if their row of
    the register is lost.
    """
    with folder_lock(federation.folder.path):
        register_rows = federation.fresh_copy().rows_with_hidden_restored()
        federation = replace(federation, override_rows=register_rows)
        save_hidden_ids(federation.folder, federation.hidden_ids)
        return _PublicFolderBuilder(federation).build()


class _PublicFolderBuilder:
    """Writes the parts of `public/` whose sources have changed.

    Each `_write` method returns the files that it wrote, and whatever later parts need to know.
    """

    def __init__(self, federation: Federation) -> None:
        settings = federation.settings
        self.federation = federation
        self.folder = federation.folder
        self.say = Language(federation.options.lang, in_app=True)
        self.privacy = build_privacy_settings(settings.public_birth, federation.register, self.say)
        logo = self.folder.path / settings.logo if settings.logo else None
        if logo and not logo.is_file():
            raise refusal("not-found", Location(settings.logo))
        self.letterhead = Letterhead(settings.name, logo)
        self.site_dir = self.folder.public_dir / "site"
        self.build_notes = BuildNotes(self.folder, set())
        self.report_paths_by_month = {
            month: self.folder.report_path(month) for month in self.folder.published_months()
        }
        self.registers_by_month = view_register(federation)
        hidden_entries = [entry for entry in federation.register.values() if entry.hidden]
        logo_digest = file_digest(logo) if logo else None
        # A change in any of these makes every part stale.
        self.shared_sources = (
            self.say.code,
            settings.name,
            settings.public_birth,
            hidden_entries,
            logo_digest,
        )

    def build(self) -> PublicFiles:
        notices, revised_months = self._build_notices()
        summaries_by_month = {}
        site_sources = []
        for period, report_path in self.report_paths_by_month.items():
            is_revised = str(period) in revised_months
            report_sources = (file_digest(report_path), is_revised, self._max_files_per_month)
            month_sources = (self.shared_sources, report_sources, self.registers_by_month[period])
            site_sources.append(month_sources)
            write_month = partial(self._write_month, period, is_revised)
            summaries_by_month[period] = self.build_notes.build_if_stale(
                str(period), month_sources, write_month
            )
        write_shell = partial(self._write_site_shell, summaries_by_month)
        self.build_notes.build_if_stale("site", site_sources, write_shell)
        self.build_notes.delete_unused_files()
        list_files = public_list_paths(self.folder.public_dir, self._latest_period)
        return PublicFiles(self.site_dir / "index.html", list_files, notices)

    def _build_notices(self) -> tuple[list[Path], set[str]]:
        """Returns the notices of corrections, and the months whose ratings those changed."""
        notices = []
        revised_months: set[str] = set()
        for number, versions in sorted(self.folder.replaced_reports().items()):
            path = self.folder.public_dir / f"corrections-{number}.xlsx"
            digests = [file_digest(report) for reports in versions.values() for report in reports]
            registers = [self.registers_by_month[period] for period in versions]
            sources = (self.shared_sources, digests, registers)
            write_notice = partial(self._write_notice, path, versions)
            if months := self.build_notes.build_if_stale(path.stem, sources, write_notice):
                revised_months.update(months)
                notices.append(path)
        return notices, revised_months

    @property
    def _latest_period(self) -> Month:
        return max(self.report_paths_by_month)

    @property
    def _max_files_per_month(self) -> int:
        return max_files_per_month(len(self.report_paths_by_month))

    @cached_property
    def _latest_month(self) -> CensoredMonth:
        return self._read_censored_month(self._latest_period)

    def _open_report(self, period: Month) -> StoredReport:
        return open_report(self.report_paths_by_month[period], self.federation.options)

    def _read_censored_month(self, period: Month) -> CensoredMonth:
        report = self._open_report(period)
        return censor_report(report, self.privacy, self.registers_by_month[period], self.say)

    def _write_notice(
        self, path: Path, versions: dict[Month, tuple[Path, Path]]
    ) -> tuple[list[Path], list[str]]:
        # This is imported here because openpyxl is slow to import.
        from processor.writers.workbook.public import write_correction_notice

        default_cause = self.say("public.through_other")
        table = build_corrections_table(
            versions, self.privacy, self.registers_by_month, default_cause
        )
        if not len(table):
            return [], []
        with StagedOutput() as output:
            write_correction_notice(table, self.letterhead, self.say, output.stage_file(path))
        return [path], sorted(set(table.period))

    def _write_month(self, period: Month, is_revised: bool) -> tuple[list[Path], Any]:
        self.federation.options.progress(phrase("progress.public", period=period))
        is_latest = period == self._latest_period
        month = self._latest_month if is_latest else self._read_censored_month(period)
        month = replace(month, is_revised=is_revised)
        site_paths, summary = write_site_month(
            month, self.site_dir, self._max_files_per_month, self.say
        )
        list_paths = write_public_lists(month, self.letterhead, self.folder.public_dir, self.say)
        return site_paths + list_paths, summary

    def _write_site_shell(self, summaries_by_month: dict[Month, Any]) -> tuple[list[Path], None]:
        report = self._open_report(self._latest_period)
        rules = report_rules_or_fide(report)
        latest = self._latest_month
        register = self.registers_by_month[self._latest_period]
        if register.membership:
            # The earlier lists need the names of those who have left.
            everyone = censor_report(report, self.privacy, RegisterView(register.details), self.say)
            latest = replace(latest, month=replace(latest.month, players=everyone.month.players))
        paths = write_site_shell(
            latest, summaries_by_month, rules, self.letterhead, self.site_dir, self.say
        )
        return paths, None


def zip_site(federation: Federation) -> bytes:
    """Returns the website as a zip file with `index.html` at its top."""
    site_dir = federation.folder.public_dir / "site"
    buffer = io.BytesIO()
    with (
        folder_lock(federation.folder.path),
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, path in files_in(site_dir).items():
            archive.write(path, name)
    return buffer.getvalue()
