"""Keeps a federation's `public/` up to date with its published reports.

That folder holds every month's lists, the notices of corrections, and the website.
"""

import io
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from processor.archive.federation.build_notes import BuildNotes
from processor.archive.federation.digests import file_digest
from processor.archive.federation.month_folder import files_in
from processor.archive.federation.month_tables import MonthTables
from processor.archive.privacy.hidden import read_stand_ins, save_stand_ins
from processor.archive.stored_report import StoredReport
from processor.jobs.federation.federation import Federation
from processor.jobs.privacy.audit import FIND_CODES, Audit, CensorNotes
from processor.jobs.privacy.findings import QUESTION_CODES, Findings
from processor.jobs.privacy.precautions import recover_hidden
from processor.jobs.privacy.secrets import Secrets
from processor.jobs.public.corrections import build_corrections_table
from processor.jobs.public.month import (
    censor_report,
    public_list_paths,
    read_public_rows,
    report_rules_or_fide,
    write_public_lists,
)
from processor.jobs.public.register import RegisterView, view_register
from processor.jobs.reading import open_report
from processor.jobs.replaying.results import ReplayResult
from processor.model.federation import BirthDisplay
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problem, Problems, Refusal
from processor.model.report.privacy import PublicEvent
from processor.model.report.public import CensoredMonth, Letterhead
from processor.report.privacy.ids import IdPolicy
from processor.rules.editions import Rules
from processor.text.language import Language
from processor.writers.atomic import StagedOutput, folder_lock
from processor.writers.logo import read_logo
from processor.writers.site.months import max_files_per_month, write_site_month
from processor.writers.site.shell import write_site_shell

_PRIVATE_AGE_COLUMNS = {
    BirthDisplay.YEAR: (),
    BirthDisplay.AGE_GROUP: ("birth_year",),
    BirthDisplay.NONE: ("birth_year", "age_group"),
}


@dataclass(frozen=True)
class PublicFiles:
    site_index: Path
    list_files: list[Path]  # These are the latest month's.
    notices: list[Path]  # These tell of corrections, and the latest comes last.
    events: list[PublicEvent]
    id_policy: IdPolicy
    # The files were made by the safer reading of each of these.
    problems: list[Problem]
    # These say what to upload again, if the earlier files had something that is now private.
    upload_warnings: list[Problem]

    @property
    def questions(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_error]

    @property
    def doubts(self) -> list[Problem]:
        """Returns the questions, with those about an earlier release's lists, which only warn."""
        return [problem for problem in self.problems if problem.code in QUESTION_CODES]

    def notice_for(self, replay_result: ReplayResult) -> Path | None:
        """Returns the correction's notice, or None if it moved no rating that the public sees."""
        if not replay_result.backup_folder:
            return None
        stem = f"corrections-{replay_result.backup_folder.name}"
        return next((path for path in self.notices if path.stem == stem), None)


def build_public_files(federation: Federation) -> PublicFiles:
    """Brings `public/` up to date with the published reports.

    Whoever was hidden last time stays hidden until the officer says otherwise, even if their row of
    the register is lost.
    """
    with folder_lock(federation.folder.path):
        recover_hidden(federation.fresh_copy())
        return _PublicFolderBuilder(federation.fresh_copy()).build()


class _PublicFolderBuilder:
    """Writes the parts of `public/` whose sources have changed.

    Each `_write` method returns the files that it wrote, and whatever later parts need to know.
    """

    def __init__(self, federation: Federation) -> None:
        settings = federation.settings
        self.federation = federation
        self.folder = federation.folder
        self.say = Language(federation.options.lang, in_app=True)
        logo = self.folder.path / settings.logo if settings.logo else None
        logo_picture = read_logo(logo) if logo else b""
        self.letterhead = Letterhead(settings.name, logo_picture, settings.about)
        self.build_notes = BuildNotes(self.folder)
        self.staging_dir = self.build_notes.staging_dir
        self.site_dir = self.staging_dir / "site"
        self.report_paths_by_month = {
            month: self.folder.report_path(month) for month in self.folder.published_months()
        }
        self.registers_by_month = view_register(federation)
        self.secrets = Secrets(federation, self._latest_report)
        self.secrets.check_register()
        self.privacy = self.secrets.privacy_settings(self.say)
        self.audit = Audit(self.privacy)
        self.findings = Findings()
        logo_digest = file_digest(logo) if logo else None
        # A change in any of these makes every part stale.
        self.shared_sources = (
            self.say.code,
            settings.name,
            self.privacy,
            logo_digest,
        )

    def build(self) -> PublicFiles:
        public_dir = self.folder.public_dir
        stand_ins = self.privacy.stand_ins.by_id
        if stand_ins and not read_stand_ins(self.folder):
            # Whatever was made before may have other stand-ins.
            self.build_notes.forget_all()
        old_files = self.build_notes.generated_files()
        upload_warnings = self._check_last_public_list(old_files)
        try:
            with self.build_notes.staging():
                notices = self._build_parts()
                save_stand_ins(self.folder, stand_ins)
        except Refusal as failure:
            if any(problem.code in FIND_CODES for problem in failure.problems):
                self._delete_files_with_finds(old_files)
            raise
        if names := self.findings.files_naming(self.secrets.newly_hidden_ids, old_files):
            upload_warnings.warn(
                "sent-copies-name-hidden", names=names, players=self.secrets.newly_hidden_names
            )
        self.secrets.save()
        return PublicFiles(
            site_index=public_dir / "site" / "index.html",
            list_files=public_list_paths(public_dir, self._latest_period),
            notices=notices,
            events=self.findings.events,
            id_policy=self.privacy.id_policy,
            problems=self.findings.problems(self.federation, self.secrets),
            upload_warnings=list(upload_warnings),
        )

    def _check_last_public_list(self, old_files: Iterable[Path]) -> Problems:
        """Warns if that list has IDs or ages that have since been declared private."""
        warnings = Problems()
        lists = [path for path in old_files if path.match("ratings-*.csv")]
        private_ids = self.privacy.stand_ins.by_id
        private_columns = _PRIVATE_AGE_COLUMNS[self.privacy.birth_display]
        has_ids = False
        has_ages = False
        for row in read_public_rows(max(lists)) if lists else ():
            has_ids |= row.get("id") in private_ids
            has_ages |= any(map(row.get, private_columns))
        if has_ids:
            warnings.warn("sent-copies-have-ids")
        if has_ages:
            warnings.warn("sent-copies-have-ages")
        return warnings

    def _delete_files_with_finds(self, paths: Iterable[Path]) -> None:
        """Hiding takes effect even though no new files could be made."""
        for path in filter(self.audit.has_find, paths):
            path.unlink()

    def _build_part(
        self, name: str, sources: object, write: Callable[[], tuple[list[Path], Any]]
    ) -> Any:
        def write_and_search() -> tuple[list[Path], Any]:
            paths, result = write()
            self.audit.check(paths)
            return paths, result

        return self.build_notes.build_if_stale(name, sources, write_and_search)

    def _build_parts(self) -> list[Path]:
        """Builds whatever is stale, and returns the notices of corrections."""
        notices, revised_months = self._build_notices()
        summaries_by_month = {}
        site_sources = []
        for period, report_path in self.report_paths_by_month.items():
            is_revised = str(period) in revised_months
            self.privacy = replace(self.privacy, withheld_events=self.findings.withheld_names)
            digests = list(map(file_digest, [*self.folder.earlier_reports(period), report_path]))
            report_sources = (digests, is_revised, self._max_files_per_month)
            register = self.registers_by_month[period]
            month_sources = (self.shared_sources, report_sources, register, self.privacy)
            site_sources.append(month_sources)
            write_month = partial(self._write_month, period, is_revised)
            summary, saved_notes = self._build_part(str(period), month_sources, write_month)
            summaries_by_month[period] = summary
            notes = CensorNotes.from_json(saved_notes)
            self.audit.values.allow(notes.lookalikes)
            self.findings.add(
                public_list_paths(self.folder.public_dir, period), notes.events, notes.hidden_ids
            )
        write_shell = partial(self._write_site_shell, summaries_by_month)
        shell_sources = (site_sources, self.letterhead.about, self._next_rules.checksum)
        self._build_part("site", shell_sources, write_shell)
        return notices

    def _build_notices(self) -> tuple[list[Path], set[str]]:
        """Returns the notices of corrections, and the months whose ratings those changed."""
        notices = []
        revised_months: set[str] = set()
        for number, versions in sorted(self.folder.replaced_reports().items()):
            path = self.folder.public_dir / f"corrections-{number}.xlsx"
            digests = [file_digest(report) for reports in versions.values() for report in reports]
            registers = [self.registers_by_month[period] for period in versions]
            sources = (self.shared_sources, digests, registers)
            write_notice = partial(self._write_notice, self.staging_dir / path.name, versions)
            months, hidden_ids = self._build_part(path.stem, sources, write_notice)
            self.findings.add([path], [], hidden_ids)
            if months:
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
    def _latest_report(self) -> StoredReport:
        return open_report(self.report_paths_by_month[self._latest_period], self.federation.options)

    @cached_property
    def _next_rules(self) -> Rules:
        """Returns the rules of the next list, which may have been saved since the latest."""
        try:
            return self.federation.rules_for(self._latest_period.next)
        except Refusal:
            # A faulty rules file stops the next month, but must not keep anyone from being hidden.
            return report_rules_or_fide(self._latest_report)

    @cached_property
    def _latest_month(self) -> tuple[CensoredMonth, CensorNotes]:
        return self._censor(self._latest_report, self.registers_by_month[self._latest_period])

    def _censor(
        self, report: StoredReport, register: RegisterView
    ) -> tuple[CensoredMonth, CensorNotes]:
        earlier_reports = self.folder.earlier_reports(report.period)
        cache = MonthTables(self.folder, report.period, lambda: report)
        return censor_report(
            report, self.privacy, register, self.audit, self.say, earlier_reports, cache
        )

    def _read_censored_month(self, period: Month) -> tuple[CensoredMonth, CensorNotes]:
        if period == self._latest_period:
            return self._latest_month
        report = open_report(self.report_paths_by_month[period], self.federation.options)
        return self._censor(report, self.registers_by_month[period])

    def _write_notice(
        self, path: Path, versions: dict[Month, tuple[Path, Path]]
    ) -> tuple[list[Path], Any]:
        # This is imported here because openpyxl is slow to import.
        from processor.writers.workbook.public import write_correction_notice

        default_cause = self.say("public.through_other")
        table, hidden_ids = build_corrections_table(
            versions,
            self.privacy,
            self.registers_by_month,
            self.audit,
            default_cause,
            self.secrets.present_ids,
        )
        if not len(table):
            return [], ([], hidden_ids)
        with StagedOutput() as output:
            write_correction_notice(table, self.letterhead, self.say, output.stage_file(path))
        return [path], (sorted(set(table.period)), hidden_ids)

    def _write_month(self, period: Month, is_revised: bool) -> tuple[list[Path], Any]:
        self.federation.options.progress(phrase("progress.public", period=period))
        month, notes = self._read_censored_month(period)
        month = replace(month, is_revised=is_revised)
        site_paths, summary = write_site_month(
            month, self.site_dir, self._max_files_per_month, self.say
        )
        list_paths = write_public_lists(month, self.letterhead, self.staging_dir, self.say)
        return site_paths + list_paths, (summary, notes)

    def _write_site_shell(self, summaries_by_month: dict[Month, Any]) -> tuple[list[Path], None]:
        report = self._latest_report
        rules = report_rules_or_fide(report)
        latest, _ = self._latest_month
        register = self.registers_by_month[self._latest_period]
        if register.membership:
            # The earlier lists need the names of those who have left.
            everyone, _ = self._censor(report, RegisterView(register.details))
            latest = replace(latest, month=replace(latest.month, players=everyone.month.players))
        paths = write_site_shell(
            latest,
            summaries_by_month,
            rules,
            self._next_rules,
            self.letterhead,
            self.site_dir,
            self.say,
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
