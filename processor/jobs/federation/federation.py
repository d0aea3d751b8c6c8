"""A federation's folder with its settings, register and records read, and what each month is made with."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from pathlib import Path

from processor.archive.federation.digests import file_digest, file_digests
from processor.archive.federation.folder import RULES_FILE, FederationFolder, month_in_name
from processor.archive.federation.hidden import read_saved_hidden_ids
from processor.archive.federation.month_folder import MonthFolder
from processor.archive.federation.records import MonthRecord, read_record, record_from_report
from processor.archive.federation.register import find_register_path, read_register
from processor.archive.federation.settings import read_settings
from processor.archive.stored_report import StoredReport
from processor.jobs.federation.loose_files import LooseFile, LooseKind, classify_loose_file
from processor.jobs.month import parse_recorded_rules, rules_of_report
from processor.jobs.reading import open_report, reader_context_for
from processor.model.federation import (
    Register,
    RegisterEntry,
    RegisterRows,
    Settings,
    build_register,
    rows_in_force,
)
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import (
    ALL_FEDERATIONS,
    FIDE_RULES,
    ListArgument,
    MonthState,
    Options,
    Progress,
)
from processor.model.problems import Problem, Problems, Refusal, refusal
from processor.rules.editions import Rules
from processor.rules.files import fide_rules, load_rules
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock


def load_settings(path: Path) -> Settings:
    """A folder from before there were settings is named for itself."""
    return read_settings(FederationFolder(path)) or Settings(name=path.resolve().name)


@dataclass(frozen=True)
class Federation:
    """It reads its settings and register once. `reopened` gives one that reads them again."""

    folder: FederationFolder
    options: Options  # these outrank the settings
    override_rows: RegisterRows | None = (
        None  # in place of the register's, to see what they would do
    )

    @classmethod
    def at(cls, path: Path, given: Options | None = None) -> "Federation":
        return cls(FederationFolder(path), given or Options(lang=load_settings(path).language))

    def with_progress(self, progress: Progress) -> "Federation":
        return replace(self, options=replace(self.options, progress=progress))

    def fresh_copy(self) -> "Federation":
        return replace(self)

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.folder.path)

    @property
    def rating_settings(self) -> dict[str, str]:
        """Returns the settings that a month's report can rest on."""
        settings = self.settings
        return {
            "code": settings.code.upper(),
            "type": settings.type,
            "unlisted": settings.unlisted,
            "encoding": settings.encoding,
        }

    @property
    def reading_options(self) -> Options:
        """Returns the command's options, with the settings that say how the folder's text is read."""
        return replace(
            self.options,
            encoding=self.options.encoding or self.settings.encoding or None,
            federation=self.options.federation or self.settings.code or None,
        )

    @property
    def options_text(self) -> str:
        """Describes the command's options, which the folder does not remember."""
        given = {option.name: getattr(self.options, option.name) for option in fields(Options)}
        return repr({name: value for name, value in given.items() if value and name != "progress"})

    @cached_property
    def _register(self) -> tuple[RegisterRows, list[Problem]]:
        context = reader_context_for(self.reading_options)
        return read_register(self.folder, context), context.problems.items

    @property
    def register_rows(self) -> RegisterRows:
        return self._register[0] if self.override_rows is None else self.override_rows

    @cached_property
    def register(self) -> Register:
        """Returns what all the rows say, whichever lists they hold for."""
        return build_register(self.register_rows)

    @property
    def hidden_ids(self) -> set[str]:
        """Returns the IDs that have a row which hides them."""
        return {row.id for row in self.register_rows if row.hidden}

    def no_longer_hidden_ids(self) -> list[str]:
        """Returns those who were hidden in the last public files, and whose rows have lost that since."""
        return sorted(read_saved_hidden_ids(self.folder) - self.hidden_ids)

    def rows_with_hidden_restored(self) -> RegisterRows:
        """Returns the register's rows, and one to hide each of those players."""
        return *self.register_rows, *(
            RegisterEntry(player_id, hidden=True) for player_id in self.no_longer_hidden_ids()
        )

    def register_for(self, period: Month) -> Register:
        return build_register(rows_in_force(self.register_rows, period))

    def register_problems(self, period: Month, known_ids: Collection[str]) -> list[Problem]:
        """`known_ids` are those of the latest month."""
        problems = Problems(list(self._register[1]))
        rows = build_register(row for row in self.register_rows if (row.since or period) <= period)
        if unknown := sorted(rows.keys() - set(known_ids) if rows else []):
            problems.warn("register-id-unknown", ids=unknown)
        return problems.items

    def published_report(self, period: Month) -> StoredReport | None:
        """Returns None if the month has no report, or one that cannot be read."""
        try:
            return open_report(self.folder.report_path(period), self.options)
        except Refusal:
            return None

    def month_digests(self, period: Month) -> dict[str, str]:
        """Returns the SHA-256 of each of the month's events and answers."""
        return file_digests(MonthFolder(self.folder, period).files())

    def month_record(self, period: Month) -> MonthRecord | None:
        """Returns what a published month was made from; None if it is open, or nothing readable says."""
        report = self.folder.report_path(period)
        if not report.exists():
            return None
        return read_record(self.folder.record_path(period)) or self._record_from_report(period)

    def _record_from_report(self, period: Month) -> MonthRecord | None:
        files = MonthFolder(self.folder, period).files()
        report = self.folder.report_path(period)
        rows: RegisterRows = ()
        with suppress(Refusal):  # a faulty register is told of when a list is made
            rows = self._register[0]
        is_first = [period] == self.folder.months()[:1]
        if not (
            record := _from_report(report, file_digest(report), frozenset(files), rows, is_first)
        ):
            return None
        # A report among the events is passed over, and so the month's report does not name it.
        unnamed = {name: path for name, path in files.items() if name not in record.files}
        reports = {
            name: path
            for name, path in unnamed.items()
            if classify_loose_file(path, self.reading_options).period
        }
        settings = self.rating_settings
        if settings["code"] not in ("", ALL_FEDERATIONS):
            settings |= record.settings
        # A folder without settings may have been given its opening list by --list.
        in_folder = [
            self.folder.settings_path,
            *(self.folder.path / name for name in record.opening or {}),
        ]
        opening = (
            record.opening if not is_first or any(path.exists() for path in in_folder) else None
        )
        return replace(
            record, files=record.files | file_digests(reports), settings=settings, opening=opening
        )

    @contextmanager
    def edit_month(self, period: Month) -> Iterator[MonthFolder]:
        """Locks the folder for a change to a month. A published one is first copied, so that it can be put back."""
        month = MonthFolder(self.folder, period)
        with folder_lock(self.folder.path, SHORT_LOCK_TIMEOUT):
            if (record := self.month_record(period)) and record.files == self.month_digests(period):
                month.save_snapshot()
            yield month

    def month_state(self, period: Month) -> MonthState:
        if not self.folder.report_path(period).exists():
            return MonthState.OPEN
        record = self.month_record(period)
        is_unchanged = record and record.files == self.month_digests(period)
        if record and record.opening is not None and period == self.folder.months()[0]:
            is_unchanged = is_unchanged and {*self.opening_digests().values()} <= {
                *record.opening.values()
            }
        return MonthState.PUBLISHED if is_unchanged else MonthState.CORRECTED

    @cached_property
    def rules_file(self) -> Path | None:
        """Returns the file that the folder names, which may be FIDE_RULES; None if it names none."""
        if self.settings.rules:
            return (
                Path(FIDE_RULES)
                if self.settings.rules == FIDE_RULES
                else self.folder.path / self.settings.rules
            )
        return path if (path := self.folder.path / RULES_FILE).is_file() else None

    def rules_for(self, period: Month) -> Rules:
        """Returns the rules that a month is made with.

        They are the command's, or else the folder's. If neither names any, a published month keeps its
        own and hands them on, unless they were in a file that has since been taken out of the folder.
        """
        if named := self.options.rules or self.rules_file:
            return load_rules(Options(rules=named).rules_file)
        for month in reversed(
            [month for month in self.folder.published_months() if month <= period]
        ):
            if record := self.month_record(month):
                if record.rules_from_folder and self.folder.settings_path.exists():
                    break
                return parse_recorded_rules(
                    record.rules_text, record.rules_checksum, self.folder.report_path(month).name
                )
        lists = (
            given.file
            for given in self.options.lists or self.opening_lists()
            if isinstance(given.file, Path)
        )
        reports = {
            found.period: path
            for path in lists
            if path.exists() and (found := classify_loose_file(path, self.reading_options)).period
        }
        return (
            rules_of_report(open_report(reports[max(filter(None, reports))], self.options))
            if reports
            else fide_rules()
        )

    def month_options(self, period: Month, lists: list[ListArgument]) -> Options:
        given = self.reading_options
        events = self.folder.month_dir(period)
        return replace(
            given,
            period=period,
            lists=lists,
            events=[events] if events.is_dir() else [],
            rules=given.rules or self.rules_file,
            type=given.type or self.settings.type or None,
            unlisted=given.unlisted or self.settings.unlisted or None,
            register=self.register_for(period),
            state=self.month_state(period),
            upload_order=MonthFolder(self.folder, period).upload_order(),
        )

    def lists_before(self, period: Month) -> list[ListArgument]:
        months = self.folder.months()
        if months and period > months[0]:
            return [ListArgument(self.folder.report_path(period.previous))]
        lists = list(self.options.lists) or self.opening_lists()
        if not lists and not self.folder.settings_path.exists():
            raise refusal("no-opening-list", Location(str(self.folder.path)))
        return lists

    def loose_files(self) -> list[LooseFile]:
        """Returns what lies beside the month folders, but for the register."""
        registers = self.folder.register_paths()
        if not self.folder.settings_path.exists():
            registers = list(
                filter(
                    None,
                    [find_register_path(self.folder, reader_context_for(self.reading_options))],
                )
            )
        months = self.folder.months()
        record = read_record(self.folder.record_path(months[0])) if months else None
        known = (record.opening or {}) if record and not record.follows else {}
        return [
            # A long list is slow to recognise, and the record says that it is one.
            LooseFile(path, LooseKind.LIST)
            if known.get(path.name) == file_digest(path)
            else classify_loose_file(path, self.reading_options)
            for path in self.folder.loose_files()
            if path not in registers
        ]

    def is_opening_list(self, loose: LooseFile) -> bool:
        """A copy of one of the folder's own reports is none."""
        if loose.period:
            return all(loose.period < month for month in self.folder.months()[:1])
        return loose.kind is LooseKind.LIST

    def opening_lists(self) -> list[ListArgument]:
        """A damaged file is among them, since it may have been one and must stop the first month."""
        found = [
            loose.path
            for loose in self.loose_files()
            if self.is_opening_list(loose) or loose.kind is LooseKind.DAMAGED
        ]
        return [
            ListArgument(path, month_in_name(path.name), is_auto_detected=True) for path in found
        ]

    def opening_digests(self) -> dict[str, str]:
        return {
            loose.path.name: file_digest(loose.path)
            for loose in self.loose_files()
            if self.is_opening_list(loose)
        }


@lru_cache(1 << 8)
def _from_report(
    path: Path, _digest: str, files: frozenset[str], rows: RegisterRows, is_first: bool
) -> MonthRecord | None:
    with suppress(Refusal):
        return record_from_report(open_report(path, Options()), files, rows, is_first)
    return None
