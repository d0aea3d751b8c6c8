"""A federation's folder with its settings, register and records read, and what each month is made with."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from pathlib import Path

from processor.archive.federation.digests import digests, file_digest
from processor.archive.federation.folder import RULES, FederationFolder, month_in_name
from processor.archive.federation.hidden import hidden_before
from processor.archive.federation.month_folder import MonthFolder
from processor.archive.federation.records import MonthRecord, read_record, record_from_report
from processor.archive.federation.register import read_register, register_file
from processor.archive.federation.settings import read_settings
from processor.archive.stored_report import StoredReport
from processor.jobs.federation.loose_files import LooseFile, LooseKind, classified
from processor.jobs.month import recorded_rules, stored_rules
from processor.jobs.reading import open_report, reading_context
from processor.model.federation import (
    Register,
    RegisterEntry,
    RegisterRows,
    Settings,
    register_of,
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
from processor.writers.atomic import BRIEF_WAIT, turn_at


def settings_of(path: Path) -> Settings:
    """A folder from before there were settings is named for itself."""
    return read_settings(FederationFolder(path)) or Settings(name=path.resolve().name)


@dataclass(frozen=True)
class Federation:
    """It reads its settings and register once. `reopened` gives one that reads them again."""

    folder: FederationFolder
    given: Options  # these outrank the settings
    trial_rows: RegisterRows | None = None  # in place of the register's, to see what they would do

    @classmethod
    def at(cls, path: Path, given: Options | None = None) -> "Federation":
        return cls(FederationFolder(path), given or Options(lang=settings_of(path).language))

    def reporting(self, progress: Progress) -> "Federation":
        return replace(self, given=replace(self.given, progress=progress))

    def reopened(self) -> "Federation":
        return replace(self)

    @cached_property
    def settings(self) -> Settings:
        return settings_of(self.folder.path)

    @property
    def rating_settings(self) -> dict[str, str]:
        """Returns the settings that a month's report can rest on."""
        settings = self.settings
        return {"code": settings.code.upper(), "type": settings.type, "unlisted": settings.unlisted}

    @property
    def options_given(self) -> str:
        """Describes the command's options, which the folder does not remember."""
        given = {option.name: getattr(self.given, option.name) for option in fields(Options)}
        return repr({name: value for name, value in given.items() if value and name != "progress"})

    @cached_property
    def _register(self) -> tuple[RegisterRows, list[Problem]]:
        context = reading_context(self.given)
        return read_register(self.folder, context), context.problems.found

    @property
    def rows(self) -> RegisterRows:
        return self._register[0] if self.trial_rows is None else self.trial_rows

    @cached_property
    def register(self) -> Register:
        """Returns what all the rows say, whichever lists they hold for."""
        return register_of(self.rows)

    @property
    def hidden_ids(self) -> set[str]:
        """Returns the IDs that have a row which hides them."""
        return {row.id for row in self.rows if row.hidden}

    def no_longer_hidden(self) -> list[str]:
        """Returns those who were hidden in the last public files, and whose rows have lost that since."""
        return sorted(hidden_before(self.folder) - self.hidden_ids)

    def rows_still_hiding(self) -> RegisterRows:
        """Returns the register's rows, and one to hide each of those players."""
        return *self.rows, *(
            RegisterEntry(player_id, hidden=True) for player_id in self.no_longer_hidden()
        )

    def register_for(self, period: Month) -> Register:
        return register_of(rows_in_force(self.rows, period))

    def register_problems(self, period: Month, known_ids: Collection[str]) -> list[Problem]:
        """`known_ids` are those of the latest month."""
        problems = Problems(list(self._register[1]))
        rows = register_of(row for row in self.rows if (row.since or period) <= period)
        if unknown := sorted(rows.keys() - set(known_ids) if rows else []):
            problems.warn("register-id-unknown", ids=unknown)
        return problems.found

    def published(self, period: Month) -> StoredReport | None:
        """Returns None if the month has no report, or one that cannot be read."""
        try:
            return open_report(self.folder.report(period), self.given)
        except Refusal:
            return None

    def month_digests(self, period: Month) -> dict[str, str]:
        """Returns the SHA-256 of each of the month's events and answers."""
        return digests(MonthFolder(self.folder, period).files())

    def record(self, period: Month) -> MonthRecord | None:
        """Returns what a published month was made from; None if it is open, or nothing readable says."""
        report = self.folder.report(period)
        if not report.exists():
            return None
        return read_record(self.folder.record(period)) or self._record_from_report(period)

    def _record_from_report(self, period: Month) -> MonthRecord | None:
        files = MonthFolder(self.folder, period).files()
        report = self.folder.report(period)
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
            name: path for name, path in unnamed.items() if classified(path, self.given).period
        }
        settings = self.rating_settings
        if settings["code"] not in ("", ALL_FEDERATIONS):
            settings |= record.settings
        # A folder without settings may have been given its opening list by --list.
        in_folder = [
            self.folder.settings,
            *(self.folder.path / name for name in record.opening or {}),
        ]
        opening = (
            record.opening if not is_first or any(path.exists() for path in in_folder) else None
        )
        return replace(
            record, files=record.files | digests(reports), settings=settings, opening=opening
        )

    @contextmanager
    def changing(self, period: Month) -> Iterator[MonthFolder]:
        """Locks the folder for a change to a month. A published one is first copied, so that it can be put back."""
        month = MonthFolder(self.folder, period)
        with turn_at(self.folder.path, BRIEF_WAIT):
            if (record := self.record(period)) and record.files == self.month_digests(period):
                month.keep_as_published()
            yield month

    def month_state(self, period: Month) -> MonthState:
        if not self.folder.report(period).exists():
            return MonthState.OPEN
        record = self.record(period)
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
        return path if (path := self.folder.path / RULES).is_file() else None

    def rules_for(self, period: Month) -> Rules:
        """Returns the rules that a month is made with.

        They are the command's, or else the folder's. If neither names any, a published month keeps its
        own and hands them on, unless they were in a file that has since been taken out of the folder.
        """
        if named := self.given.rules or self.rules_file:
            return load_rules(Options(rules=named).rules_file)
        for month in reversed([month for month in self.folder.published() if month <= period]):
            if record := self.record(month):
                if record.rules_from_folder and self.folder.settings.exists():
                    break
                return recorded_rules(
                    record.rules_text, record.rules_checksum, self.folder.report(month).name
                )
        lists = (
            given.file
            for given in self.given.lists or self.opening_lists()
            if isinstance(given.file, Path)
        )
        reports = {
            found.period: path
            for path in lists
            if path.exists() and (found := classified(path, self.given)).period
        }
        return (
            stored_rules(open_report(reports[max(filter(None, reports))], self.given))
            if reports
            else fide_rules()
        )

    def month_options(self, period: Month, lists: list[ListArgument]) -> Options:
        given = self.given
        events = self.folder.events(period)
        return replace(
            given,
            period=period,
            lists=lists,
            events=[events] if events.is_dir() else [],
            rules=given.rules or self.rules_file,
            type=given.type or self.settings.type or None,
            unlisted=given.unlisted or self.settings.unlisted or None,
            federation=given.federation or self.settings.code or None,
            register=self.register_for(period),
            state=self.month_state(period),
            arrivals=MonthFolder(self.folder, period).arrivals(),
        )

    def lists_before(self, period: Month) -> list[ListArgument]:
        months = self.folder.months()
        if months and period > months[0]:
            return [ListArgument(self.folder.report(period.previous))]
        lists = list(self.given.lists) or self.opening_lists()
        if not lists and not self.folder.settings.exists():
            raise refusal("no-opening-list", Location(str(self.folder.path)))
        return lists

    def loose_files(self) -> list[LooseFile]:
        """Returns what lies beside the month folders, but for the register."""
        registers = self.folder.registers()
        if not self.folder.settings.exists():
            registers = list(
                filter(None, [register_file(self.folder, reading_context(self.given))])
            )
        months = self.folder.months()
        record = read_record(self.folder.record(months[0])) if months else None
        known = (record.opening or {}) if record and not record.follows else {}
        return [
            # A long list is slow to recognise, and the record says that it is one.
            LooseFile(path, LooseKind.LIST)
            if known.get(path.name) == file_digest(path)
            else classified(path, self.given)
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
        return [ListArgument(path, month_in_name(path.name), found=True) for path in found]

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
