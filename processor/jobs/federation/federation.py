"""A federation's settings, register and records, and what each of its months is made with."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

from processor.archive.federation.digests import file_digest, file_digests
from processor.archive.federation.folder import RULES_FILE, FederationFolder, month_in_name
from processor.archive.federation.lessons import read_lessons
from processor.archive.federation.month_folder import MonthFolder
from processor.archive.federation.records import MonthRecord, read_record, record_from_report
from processor.archive.federation.register import read_shown_ids
from processor.archive.federation.settings import read_settings
from processor.archive.stored_report import StoredReport
from processor.jobs.federation.loose_files import LooseFile, LooseKind, classify_loose_file
from processor.jobs.month import parse_recorded_rules, rules_of_report
from processor.jobs.privacy.hidden_ids import HiddenIds
from processor.jobs.reading import open_report, reader_context_for
from processor.jobs.register.register_file import (
    RegisterFile,
    find_register_paths,
    find_unknown_ids,
    load_register_file,
    with_published_zeros,
)
from processor.model.federation import (
    FromZero,
    Register,
    RegisterEntry,
    RegisterRows,
    Settings,
    build_register,
    rows_in_force,
)
from processor.model.lessons.lesson import Lessons, lessons_in_force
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
from processor.model.phrase import phrase
from processor.model.problems import Problem, Problems, Refusal, refusal
from processor.rules.editions import Rules
from processor.rules.files import fide_rules, load_rules
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock


def load_settings(path: Path) -> Settings:
    """Reads a folder's settings. If it has none, the federation takes the folder's name."""
    return read_settings(FederationFolder(path)) or Settings(name=path.resolve().name)


@dataclass(frozen=True)
class Federation:
    """A federation's folder, with the options of the command that is working on it.

    It reads its settings and register once. `fresh_copy` gives one that reads them again.
    """

    folder: FederationFolder
    options: Options  # These outrank the settings.
    # These rows take the place of the register's, to see what they would do.
    override_rows: RegisterRows | None = None

    @classmethod
    def at(cls, path: Path, options: Options | None = None) -> "Federation":
        """Opens the federation in a folder. Without options, it uses its own language."""
        return cls(FederationFolder(path), options or Options(lang=load_settings(path).language))

    def with_progress(self, progress: Progress) -> "Federation":
        return replace(self, options=replace(self.options, progress=progress))

    def fresh_copy(self) -> "Federation":
        """Returns a copy that has cached nothing."""
        return replace(self)

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.folder.path)

    @property
    def rating_settings(self) -> dict[str, str]:
        """Returns the settings that a month's report can depend on."""
        settings = self.settings
        return {
            "code": settings.code.upper(),
            "type": settings.type,
            "unlisted": settings.unlisted,
            "encoding": settings.encoding,
            "encoding_language": self._encoding_language,
            "from_zero": FromZero.YES.value if self.is_from_zero else "",
        }

    @property
    def _encoding_language(self) -> str:
        return self.settings.encoding_language or self.settings.language

    @cached_property
    def is_from_zero(self) -> bool:
        """Says whether the federation has no past but its own months."""
        if self.settings.from_zero == FromZero.AUTO:
            return not (self.options.lists or any(map(self.is_opening_list, self.loose_files())))
        return self.settings.from_zero == FromZero.YES

    @cached_property
    def lessons(self) -> Lessons:
        """Returns all the folder's lessons, the forgotten ones too."""
        path = self.folder.lessons_path
        return read_lessons(path) if path.exists() else ()

    @property
    def reading_options(self) -> Options:
        """Returns the command's options, with the settings and lessons by which files are read."""
        has_settings = self.folder.settings_path.exists()
        return replace(
            self.options,
            encoding=self.options.encoding or self.settings.encoding or None,
            encoding_language=self._encoding_language if has_settings else "",
            federation=self.options.federation or self.settings.code or None,
            lessons=lessons_in_force(self.lessons),
        )

    @property
    def options_text(self) -> str:
        """Describes the command's options, which the folder does not remember."""
        values = {option.name: getattr(self.options, option.name) for option in fields(Options)}
        return repr({name: value for name, value in values.items() if value and name != "progress"})

    @cached_property
    def _register_file(self) -> RegisterFile:
        return load_register_file(self.folder, self.reading_options)

    @cached_property
    def register_rows(self) -> RegisterRows:
        if self.override_rows is not None:
            return self.override_rows
        return with_published_zeros(self._register_file.rows, self.folder)

    @cached_property
    def register(self) -> Register:
        """Returns what all the rows say, whichever lists they hold for."""
        return build_register(self.register_rows)

    @cached_property
    def rows_by_id(self) -> dict[str, list[RegisterEntry]]:
        rows_by_id: dict[str, list[RegisterEntry]] = {}
        for row in self.register_rows:
            rows_by_id.setdefault(row.id, []).append(row)
        return rows_by_id

    @property
    def hidden_ids(self) -> set[str]:
        """Returns the IDs that have a row which hides them."""
        return {row.id for row in self.register_rows if row.hidden}

    @cached_property
    def hiding(self) -> HiddenIds:
        context = reader_context_for(self.reading_options)
        read_shown = partial(read_shown_ids, self.folder, context)
        return HiddenIds(self.folder, self.register, self.hidden_ids, read_shown)

    def register_for(self, period: Month) -> Register:
        """Returns the register that this period's list is made with."""
        return build_register(rows_in_force(self.register_rows, period))

    def register_problems(self, period: Month, known_ids: Collection[str]) -> list[Problem]:
        """Returns the register's own problems, and a warning about its IDs that are not known.

        `known_ids` are the IDs of the latest month's players.
        """
        problems = Problems(list(self._register_file.problems))
        if unknown_ids := find_unknown_ids(self.register_rows, period, known_ids):
            problems.warn("register-id-unknown", ids=unknown_ids)
        return problems.items

    def open_report(self, period: Month) -> StoredReport:
        self.options.progress(phrase("progress.reading_list", period=period))
        return open_report(self.folder.report_path(period), self.options)

    def month_digests(self, period: Month) -> dict[str, str]:
        """Returns the SHA-256 of each of the month's files of events and answers, by name."""
        return file_digests(MonthFolder(self.folder, period).files())

    def month_record(self, period: Month) -> MonthRecord | None:
        """Returns what a published month was made from.

        It returns None if the month is open, or if neither its record nor its report can be read.
        """
        if not self.folder.report_path(period).exists():
            return None
        return read_record(self.folder.record_path(period)) or self._infer_record(period)

    def _infer_record(self, period: Month) -> MonthRecord | None:
        """Works out a missing record from the month's report and from the folder as it is now."""
        paths_by_name = MonthFolder(self.folder, period).files()
        report_path = self.folder.report_path(period)
        rows: RegisterRows = ()
        with suppress(Refusal):  # A faulty register is reported when a list is made.
            rows = self._register_file.rows
        is_first = period in self.folder.months()[:1]
        record = _read_record_from_report(
            report_path, file_digest(report_path), frozenset(paths_by_name), rows, is_first
        )
        if not record:
            return None

        # A report among the events is passed over, and so the month's report does not name it.
        stray_reports = {
            name: path
            for name, path in paths_by_name.items()
            if name not in record.files and classify_loose_file(path, self.reading_options).period
        }
        settings = self.rating_settings
        if settings["code"] not in ("", ALL_FEDERATIONS):
            settings |= record.settings
        opening = record.opening
        if is_first and self._may_have_used_list_option(record):
            opening = None
        files = record.files | file_digests(stray_reports)
        return replace(record, files=files, settings=settings, opening=opening)

    def _may_have_used_list_option(self, record: MonthRecord) -> bool:
        """Says whether the opening lists may have come from --list.

        That is possible in a folder that has neither settings nor any of the recorded lists.
        """
        if self.folder.settings_path.exists():
            return False
        return not any((self.folder.path / name).exists() for name in record.opening or {})

    @contextmanager
    def edit_month(self, period: Month) -> Iterator[MonthFolder]:
        """Locks the folder for a change to a month.

        A month that is as it was published is first copied, so that it can be put back.
        """
        month_folder = MonthFolder(self.folder, period)
        with folder_lock(self.folder.path, SHORT_LOCK_TIMEOUT):
            record = self.month_record(period)
            if record and record.files == self.month_digests(period):
                month_folder.save_snapshot()
            yield month_folder

    def month_state(self, period: Month) -> MonthState:
        if not self.folder.report_path(period).exists():
            return MonthState.OPEN
        record = self.month_record(period)
        if not record:
            return MonthState.CORRECTED
        is_unchanged = record.files == self.month_digests(period)
        is_first_month = period in self.folder.months()[:1]
        if record.opening is not None and is_first_month and is_unchanged:
            is_unchanged = set(self.opening_digests().values()) <= set(record.opening.values())
        return MonthState.PUBLISHED if is_unchanged else MonthState.CORRECTED

    @cached_property
    def rules_file(self) -> Path | None:
        """Returns the rules file that the folder names, if any. It may be FIDE_RULES."""
        if self.settings.rules == FIDE_RULES:
            return Path(FIDE_RULES)
        if self.settings.rules:
            return self.folder.path / self.settings.rules
        default_path = self.folder.path / RULES_FILE
        return default_path if default_path.is_file() else None

    def rules_for(self, period: Month) -> Rules:
        """Returns the rules that a month is made with.

        They are the command's, or else the folder's. If neither names any, a published month keeps
        its own and hands them on, unless they were in a file that has since left the folder.
        """
        if rules_path := self.options.rules or self.rules_file:
            return load_rules(Options(rules=rules_path).rules_file)
        months_so_far = [month for month in self.folder.published_months() if month <= period]
        for month in reversed(months_so_far):
            record = self.month_record(month)
            if not record:
                continue
            if record.rules_from_folder and self.folder.settings_path.exists():
                break
            report_name = self.folder.report_path(month).name
            return parse_recorded_rules(record.rules_text, record.rules_checksum, report_name)
        return self._opening_rules()

    def _opening_rules(self) -> Rules:
        """Returns the rules of the latest report among the opening lists, or else FIDE's."""
        reports_by_period: dict[Month, Path] = {}
        for opening_list in self.options.lists or self.opening_lists():
            path = opening_list.file
            if not isinstance(path, Path) or not path.exists():
                continue
            if period := classify_loose_file(path, self.reading_options).period:
                reports_by_period[period] = path
        if not reports_by_period:
            return fide_rules()
        latest_report = reports_by_period[max(reports_by_period)]
        return rules_of_report(open_report(latest_report, self.options))

    def month_options(self, period: Month, lists: list[ListArgument]) -> Options:
        """Returns the options for rating a month from these lists."""
        options = self.reading_options
        month_dir = self.folder.month_dir(period)
        return replace(
            options,
            period=period,
            lists=lists,
            events=[month_dir] if month_dir.is_dir() else [],
            rules=options.rules or self.rules_file,
            type=options.type or self.settings.type or None,
            unlisted=options.unlisted or self.settings.unlisted or None,
            is_from_zero=self.is_from_zero,
            register=self.register_for(period),
            lessons=lessons_in_force(self.lessons, period),
            state=self.month_state(period),
            upload_order=MonthFolder(self.folder, period).upload_order(),
        )

    def lists_before(self, period: Month) -> list[ListArgument]:
        """Returns what a month starts from: the previous report, or else the opening lists."""
        months = self.folder.months()
        if months and period > months[0]:
            return [ListArgument(self.folder.report_path(period.previous))]
        lists = list(self.options.lists) or self.opening_lists()
        if not lists and not self.folder.settings_path.exists():
            raise refusal("no-opening-list", Location(str(self.folder.path)))
        return lists

    def loose_files(self) -> list[LooseFile]:
        """Returns what lies beside the month folders, except for the register."""
        register_paths = find_register_paths(self.folder, self.reading_options)
        list_digests = self._recorded_list_digests()
        # A lesson for later lists must not make an opening list of a file that was passed over.
        first_month = min(self.folder.months(), default=None)
        options = replace(self.reading_options, lessons=lessons_in_force(self.lessons, first_month))
        loose_files = []
        for path in self.folder.loose_files():
            if path in register_paths or path == self.folder.path / self.settings.logo:
                continue
            if list_digests.get(path.name) == file_digest(path):
                # A long list is slow to recognise, and the record says that this is one.
                loose_files.append(LooseFile(path, LooseKind.LIST))
            else:
                loose_files.append(classify_loose_file(path, options))
        return loose_files

    def _recorded_list_digests(self) -> dict[str, str]:
        """Returns the first month's recorded opening lists, unless it followed on from a report."""
        months = self.folder.months()
        record = read_record(self.folder.record_path(months[0])) if months else None
        if not record or record.follows:
            return {}
        return record.opening or {}

    def is_opening_list(self, loose_file: LooseFile) -> bool:
        """Says whether a file is a rating list, or a report from before the first month.

        A copy of one of the folder's own reports is therefore not an opening list.
        """
        if loose_file.period:
            months = self.folder.months()
            return not months or loose_file.period < months[0]
        return loose_file.kind is LooseKind.LIST

    def opening_lists(self) -> list[ListArgument]:
        """Returns the lists that the first month starts from.

        A damaged file is among them, since it may have been a list and must stop the first month.
        """
        paths = [
            loose_file.path
            for loose_file in self.loose_files()
            if self.is_opening_list(loose_file) or loose_file.kind is LooseKind.DAMAGED
        ]
        return [
            ListArgument(path, month_in_name(path.name), is_auto_detected=True) for path in paths
        ]

    def opening_digests(self) -> dict[str, str]:
        """Returns the SHA-256 of each opening list, by name."""
        return {
            loose_file.path.name: file_digest(loose_file.path)
            for loose_file in self.loose_files()
            if self.is_opening_list(loose_file)
        }


@lru_cache(maxsize=256)
def _read_record_from_report(
    path: Path, _digest: str, file_names: frozenset[str], rows: RegisterRows, is_first: bool
) -> MonthRecord | None:
    """The digest is only part of the cache's key, so that a changed report is read again."""
    with suppress(Refusal):
        return record_from_report(open_report(path, Options()), file_names, rows, is_first)
    return None
