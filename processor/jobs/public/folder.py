"""`publish`: a federation's `public/`, with every month's lists, the notices of corrections, and the website."""

import io
import zipfile
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from processor.archive.federation.build_notes import BuildNotes
from processor.archive.federation.digests import file_digest
from processor.archive.federation.hidden import save_hidden_ids
from processor.archive.federation.month_folder import MonthFolder, files_in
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
from processor.jobs.reading import open_report
from processor.model.federation import FolderStatus, Register
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problem, refusal
from processor.model.report.public import CensoredMonth, Letterhead
from processor.text.language import Language
from processor.writers.atomic import StagedOutput, folder_lock
from processor.writers.site.data import ASSETS_FOLDER
from processor.writers.site.months import max_files_per_month, write_site_month
from processor.writers.site.shell import write_site_shell


@dataclass(frozen=True)
class PublicFiles:
    site_index: Path
    list_files: list[Path]  # of the latest month
    notices: list[Path]  # of corrections, the latest last

    def notice_for(self, replayed: ReplayResult) -> Path | None:
        """Returns None if the correction moved no rating that the public sees."""
        wanted = f"corrections-{replayed.backup_folder.name}" if replayed.backup_folder else ""
        return next((path for path in self.notices if path.stem == wanted), None)


@dataclass(frozen=True)
class PublishResult:
    status_before: FolderStatus
    status_after: FolderStatus
    warnings: list[Problem]  # about the folder itself
    replay_result: ReplayResult | None  # None if no month had to be made
    public_files: PublicFiles | None  # None if a published list would have changed without leave


def publish_folder(federation: Federation, may_replace: bool) -> PublishResult:
    """Makes the open and the stale months. With leave to replace, it gives what a start from nothing gives."""
    with folder_lock(federation.folder.path):
        warnings = check_folder(federation)
        status = folder_status(federation)
        to_make = [*status.open_months, *status.blocking_months]
        if may_replace:
            to_make += [
                *status.stale_months,
                *(
                    month
                    for month in status.published_months
                    if not is_reproducible(federation, month)
                ),
            ]
        mode = ReplayMode.REPLACE if may_replace else ReplayMode.ADD
        replayed = (
            replay(federation, min(to_make), federation.folder.months()[-1], mode)
            if to_make
            else None
        )
        public = None
        if not replayed or replayed.is_published:
            save_hidden_ids(
                federation.folder, federation.hidden_ids
            )  # the command obeys the register, and has warned
            public = build_public_files(federation)
        return PublishResult(status, folder_status(federation), warnings, replayed, public)


def withdraw_list(federation: Federation, period: Month | None = None) -> tuple[Month, Path]:
    """Takes back the latest list, and returns it and where its report is kept.

    `period` is the list that the officer was looking at, so that a second click takes back no other.
    """
    folder = federation.folder
    with folder_lock(folder.path):
        if not (published := folder.published_months()):
            raise refusal("nothing-to-withdraw", Location(str(folder.path)))
        latest = published[-1]
        if period not in (latest, None):
            raise refusal("out-of-date")
        record = federation.month_record(latest)
        kept = folder.withdraw(latest)
        MonthFolder(folder, latest).delete_snapshot()
        if not (record and record.files):
            folder.month_dir(latest).mkdir(
                exist_ok=True
            )  # a month without events is open only if it has a folder
        for path in public_list_paths(folder.public_dir, latest):
            path.unlink(missing_ok=True)
        if folder.published_months():
            build_public_files(federation)
        else:
            BuildNotes(folder, set()).delete_public_files(
                ["index.html", *(path.name for path in ASSETS_FOLDER.iterdir())]
            )
        return latest, kept


def build_public_files(federation: Federation) -> PublicFiles:
    """Whoever was hidden last time stays so until the officer says otherwise, even if their row is lost."""
    with folder_lock(federation.folder.path):
        federation = replace(
            federation, override_rows=federation.fresh_copy().rows_with_hidden_restored()
        )
        save_hidden_ids(federation.folder, federation.hidden_ids)
        return _Maker(federation).make()


class _Maker:
    def __init__(self, federation: Federation) -> None:
        self.federation, self.folder, settings = federation, federation.folder, federation.settings
        self.say = Language(federation.options.lang, in_app=True)
        self.privacy = build_privacy_settings(settings.public_birth, federation.register, self.say)
        self.head = Letterhead(
            settings.name, self.folder.path / settings.logo if settings.logo else None
        )
        if self.head.logo and not self.head.logo.is_file():
            raise refusal("not-found", Location(settings.logo))
        self.site, self.built = self.folder.public_dir / "site", BuildNotes(self.folder, set())
        self.reports = {
            month: self.folder.report_path(month) for month in self.folder.published_months()
        }
        hidden = [own for own in federation.register.values() if own.hidden]
        self.common = (
            self.say.code,
            settings.name,
            settings.public_birth,
            hidden,
            self.head.logo and file_digest(self.head.logo),
        )
        self.latest = cache(lambda: self._public(max(self.reports)))

    def _details(self, period: Month) -> Register:
        """The latest list shows the register's details; an earlier one stays as it was published."""
        return self.federation.register_for(period) if period == max(self.reports) else {}

    def _public(self, period: Month) -> CensoredMonth:
        stored = open_report(self.reports[period], self.federation.options)
        return censor_report(stored, self.privacy, self._details(period), self.say)

    def make(self) -> PublicFiles:
        revised: set[str] = set()
        notices = []
        for number, versions in sorted(self.folder.replaced_reports().items()):
            path = self.folder.public_dir / f"corrections-{number}.xlsx"
            stamps = [file_digest(own) for pair in versions.values() for own in pair]
            if months := self.built.build_if_stale(
                path.stem, (self.common, stamps), partial(self._notice, path, versions)
            ):
                revised.update(months)
                notices.append(path)
        summaries, sources = {}, []
        for period, path in self.reports.items():
            own = file_digest(path), str(period) in revised, max_files_per_month(len(self.reports))
            sources.append((self.common, own, self._details(period)))
            summaries[period] = self.built.build_if_stale(
                str(period), sources[-1], partial(self._month, period, own[1])
            )
        self.built.build_if_stale("site", sources, partial(self._shell, summaries))
        self.built.delete_unused_files()
        return PublicFiles(
            self.site / "index.html",
            public_list_paths(self.folder.public_dir, max(self.reports)),
            notices,
        )

    def _notice(
        self, path: Path, versions: dict[Month, tuple[Path, Path]]
    ) -> tuple[list[Path], list[str]]:
        from processor.writers.workbook.public import (
            write_correction_notice,  # openpyxl is slow to import
        )

        table = build_corrections_table(versions, self.privacy, self.say("public.through_other"))
        if not len(table):
            return [], []
        with StagedOutput() as output:
            write_correction_notice(table, self.head, self.say, output.stage_file(path))
        return [path], sorted(set(table.period))

    def _month(self, period: Month, is_revised: bool) -> tuple[list[Path], Any]:
        self.federation.options.progress(phrase("progress.public", period=period))
        public = replace(
            self.latest() if period == max(self.reports) else self._public(period),
            is_revised=is_revised,
        )
        paths, summary = write_site_month(
            public, self.site, max_files_per_month(len(self.reports)), self.say
        )
        return paths + write_public_lists(
            public, self.head, self.folder.public_dir, self.say
        ), summary

    def _shell(self, summaries: dict[Month, Any]) -> tuple[list[Path], None]:
        rules = report_rules_or_fide(
            open_report(self.reports[max(self.reports)], self.federation.options)
        )
        return write_site_shell(
            self.latest(), summaries, rules, self.head, self.site, self.say
        ), None


def zip_site(federation: Federation) -> bytes:
    """With `index.html` at its top."""
    site, packed = federation.folder.public_dir / "site", io.BytesIO()
    with (
        folder_lock(federation.folder.path),
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, path in files_in(site).items():
            archive.write(path, name)
    return packed.getvalue()
