"""`publish`: a federation's `public/`, with every month's lists, the notices of corrections, and the website."""

import io
import zipfile
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from processor.archive.federation.built import Built
from processor.archive.federation.kept import files_in
from processor.jobs.federation.opened import Federation
from processor.jobs.federation.replay import Leave, Replayed, replay
from processor.jobs.federation.status import folder_status, stamp_of
from processor.jobs.public.corrections import corrections_table
from processor.jobs.public.month import list_paths, privacy_of, public_month, rules_of, write_lists
from processor.jobs.reading import open_report
from processor.model.federation import FolderStatus
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.places import Where
from processor.model.problems import refusal
from processor.model.report.public import Letterhead, PublicMonth
from processor.text.language import Language
from processor.writers.atomic import Output, turn_at
from processor.writers.site.months import files_a_month, write_month
from processor.writers.site.shell import write_shell


@dataclass(frozen=True)
class MadePublic:
    site: Path
    lists: list[Path]  # of the latest month
    notices: list[Path]  # of corrections, the latest last


def publish_folder(federation: Federation, may_replace: bool) -> tuple[Replayed | None, MadePublic | None]:
    """Rates the open months first, and those that have changed. With leave to replace, any that may differ."""
    path = federation.folder.path
    with turn_at(path):
        status, months = folder_status(path), federation.folder.months()
        if not months:
            raise refusal("no-month-folders", Where(str(path)), month="2026-01")
        waiting = sorted([*status.changed, *status.open])
        # A change in the register or the settings shows in no month's files.
        start = months[0] if may_replace and _may_differ(federation, status) else next(iter(waiting), None)
        replayed = replay(federation, start, months[-1], Leave.REPLACE if may_replace else Leave.ADD) if start else None
        return replayed, None if replayed and not replayed.published else make_public(federation)


def _may_differ(federation: Federation, status: FolderStatus) -> bool:
    """Leave to replace is for the corrected months, if there are any, unless more has changed since the last list."""
    folder = federation.folder
    sources = [folder.settings, federation.own_rules, *folder.registers()]
    edited = max((path.stat().st_mtime_ns for path in sources if path and path.is_file()), default=0)
    made = [path.stat().st_mtime_ns for path in folder.reports().values()]
    if status.changed:
        return max(made) < edited
    return not status.open or min(made, default=edited) < edited


def make_public(federation: Federation) -> MadePublic:
    with turn_at(federation.folder.path):
        return _Maker(federation).make()


class _Maker:
    def __init__(self, federation: Federation) -> None:
        self.federation, self.folder, settings = federation, federation.folder, federation.settings
        self.say = Language(federation.given.lang, in_app=True)
        self.privacy = privacy_of(settings.public_birth, federation.register, self.say)
        self.head = Letterhead(settings.name, self.folder.path / settings.logo if settings.logo else None)
        if self.head.logo and not self.head.logo.is_file():
            raise refusal("not-found", Where(settings.logo))
        self.site, self.built = self.folder.public / "site", Built(self.folder, set())
        self.reports = {month: path for month, path in self.folder.reports().items() if month in self.folder.months()}
        hidden = [own for own in federation.register.values() if own.hidden]
        self.common = (
            self.say.code,
            settings.name,
            settings.public_birth,
            hidden,
            self.head.logo and stamp_of(self.head.logo)[1:],
        )
        self.latest = cache(lambda: self._public(max(self.reports)))

    def _public(self, period: Month) -> PublicMonth:
        stored = open_report(self.reports[period], self.federation.given)
        return public_month(stored, self.privacy, is_latest=period == max(self.reports))

    def make(self) -> MadePublic:
        revised: set[str] = set()
        notices = []
        for number, versions in sorted(self.folder.replacements().items()):
            path = self.folder.public / f"corrections-{number}.xlsx"
            stamps = [stamp_of(own)[1] for pair in versions.values() for own in pair]
            if months := self.built.part(path.stem, (self.common, stamps), partial(self._notice, path, versions)):
                revised.update(months)
                notices.append(path)
        summaries, sources = {}, []
        for period, path in self.reports.items():
            own = stamp_of(path)[1:], str(period) in revised, files_a_month(len(self.reports))
            # The register's rows that this month could show.
            details = self.federation.register if period == max(self.reports) else {}
            sources.append((self.common, own, details))
            summaries[period] = self.built.part(str(period), sources[-1], partial(self._month, period, own[1]))
        self.built.part("site", sources, partial(self._shell, summaries))
        self.built.clear_the_rest()
        return MadePublic(self.site / "index.html", list_paths(self.folder.public, max(self.reports)), notices)

    def _notice(self, path: Path, versions: dict[Month, tuple[Path, Path]]) -> tuple[list[Path], list[str]]:
        from processor.writers.workbook.public import write_notice  # openpyxl is slow to import

        table = corrections_table(versions, self.privacy, self.say("public.through_other"))
        if not len(table):
            return [], []
        with Output() as output:
            write_notice(table, self.head, self.say, output.file(path))
        return [path], sorted(set(table.period))

    def _month(self, period: Month, is_revised: bool) -> tuple[list[Path], Any]:
        self.federation.given.progress(phrase("progress.public", period=period))
        public = replace(self.latest() if period == max(self.reports) else self._public(period), is_revised=is_revised)
        paths, summary = write_month(public, self.site, files_a_month(len(self.reports)), self.say)
        return paths + write_lists(public, self.head, self.folder.public, self.say), summary

    def _shell(self, summaries: dict[Month, Any]) -> tuple[list[Path], None]:
        rules = rules_of(open_report(self.reports[max(self.reports)], self.federation.given))
        return write_shell(self.latest(), summaries, rules, self.head, self.site, self.say), None


def site_zip(federation: Federation) -> bytes:
    """With `index.html` at its top."""
    site, packed = federation.folder.public / "site", io.BytesIO()
    with (
        turn_at(federation.folder.path),
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, path in files_in(site).items():
            archive.write(path, name)
    return packed.getvalue()
