"""Says where things are in a federation's folder. docs/folder.md shows the layout."""

import re
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from processor.loaders.containers.discovery import is_hidden
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import refusal
from processor.writers.atomic import StagedOutput

SETTINGS_FILE = "federation.toml"
RULES_FILE = "rules.toml"
ANSWERS_FILE = "answers.csv"
LESSONS_FILE = "lessons.toml"
REGISTER_FILES = ("players.csv", "players.xlsx")

_REPORTS_DIR = "reports"
_KEPT_DIR = "kept"
_PUBLIC_DIR = "public"
# These three are inside `reports/`.
_RECORDS_DIR = "records"
_REPLACED_DIR = "replaced"
_WITHDRAWN_DIR = "withdrawn"

_NON_LIST_SUFFIXES = (".md", ".toml", ".png", ".jpg", ".jpeg")


def report_name(period: Month) -> str:
    return f"ratings-{period}.xlsx"


def month_in_name(name: str) -> Month | None:
    """Returns the month that an opening list's name begins with."""
    return Month.parse(name[: len("2026-01")])


def next_numbered_dir(parent: Path) -> Path:
    """Returns the first of `parent/1`, `parent/2` and so on that does not exist."""
    paths = (parent / str(number) for number in count(1))
    return next(path for path in paths if not path.exists())


def _month_of_folder(path: Path) -> Month | None:
    """Returns the month of a folder that is named exactly like `2026-01`, or else None."""
    month = Month.parse(path.name)
    if month and str(month) == path.name and path.is_dir():
        return month
    return None


@dataclass(frozen=True)
class FederationFolder:
    """The paths of a federation's files, and the moves that publish and withdraw its reports."""

    path: Path

    def months_with_folders(self) -> list[Month]:
        if not self.path.is_dir():
            raise refusal("not-found", Location(str(self.path)))
        return sorted(filter(None, map(_month_of_folder, self.path.iterdir())))

    def months(self) -> list[Month]:
        """Returns every month from the first folder or report to the last.

        A report up to the opening list's month is from before this folder's time.
        """
        folder_months = self.months_with_folders()
        report_months = self._report_months_in(_REPORTS_DIR)
        months_before_folders = [
            month for month in report_months if not folder_months or month < folder_months[0]
        ]
        if months_before_folders:
            opening_month = self._opening_month(no_later_than=max(months_before_folders))
            if opening_month:
                report_months = [month for month in report_months if month > opening_month]
        months = [*folder_months, *report_months]
        if not months:
            return []
        return [Month(number) for number in range(min(months), max(months) + 1)]

    def _opening_month(self, no_later_than: Month) -> Month | None:
        """Returns the latest month in the name of a list or report beside the month folders."""
        names = (path.name.removeprefix("ratings-") for path in self.path.glob("*.*"))
        months = filter(None, map(month_in_name, names))
        return max((month for month in months if month <= no_later_than), default=None)

    def published_months(self) -> list[Month]:
        return [month for month in self.months() if self.report_path(month).exists()]

    def record_path(self, period: Month) -> Path:
        return self.path / _REPORTS_DIR / _RECORDS_DIR / f"{period}.json"

    def month_dir(self, period: Month) -> Path:
        return self.path / str(period)

    def report_path(self, period: Month) -> Path:
        """Returns where the officer keeps a month's report, or else where it is to go."""
        name = report_name(period)
        usual_path = self.path / _REPORTS_DIR / name
        paths = (usual_path, self.path / name, self.month_dir(period) / name)
        return next((path for path in paths if path.exists()), usual_path)

    def _report_months_in(self, dir_pattern: str) -> list[Month]:
        """Returns the months of the reports in the folders that match a glob pattern."""
        paths = self.path.glob(f"{dir_pattern}/ratings-*.xlsx")
        months = (Month.parse(path.stem.removeprefix("ratings-")) for path in paths)
        return [month for month in months if month]

    def report_paths(self) -> dict[Month, Path]:
        """Returns the published reports, oldest first."""
        months = sorted({*self._report_months_in("."), *self._report_months_in("*")})
        paths_by_month = {month: self.report_path(month) for month in months}
        return {month: path for month, path in paths_by_month.items() if path.exists()}

    def replaced_reports(self) -> dict[int, dict[Month, tuple[Path, Path]]]:
        """Returns the reports that each correction replaced, by its number and then by month.

        Each is a pair: the old report, and the one that took its place.
        """
        names = (path.name for path in self._replaced_dir.glob("*"))
        numbers = [int(name) for name in names if name.isdecimal()]
        versions_by_correction = {}
        # Going back in time, these are the reports as they were just after each correction.
        newer_paths = self.report_paths()
        for number in sorted(numbers, reverse=True):
            correction_dir = f"{_REPORTS_DIR}/{_REPLACED_DIR}/{number}"
            older_paths = {
                month: self.path / correction_dir / report_name(month)
                for month in self._report_months_in(correction_dir)
            }
            versions_by_correction[number] = {
                month: (older_path, newer_paths[month])
                for month, older_path in older_paths.items()
                if month in newer_paths
            }
            newer_paths |= older_paths
        return versions_by_correction

    def earlier_reports(self, period: Month) -> list[Path]:
        """Returns the month's reports that were withdrawn or replaced, oldest first."""

        def age_order(path: Path) -> tuple[object, ...]:
            # Beside a withdrawn report lie its replaced versions, with numbers in their names.
            numbers = re.findall(r"[0-9]+", f"{path.parent.name} {path.name}")
            return int(numbers[0]), path.name == report_name(period), int(numbers[-1])

        pattern = f"[0-9]*/{report_name(period).replace('.', '*.')}"
        dirs = (self.path / _REPORTS_DIR / _WITHDRAWN_DIR, self._replaced_dir)
        return [path for parent in dirs for path in sorted(parent.glob(pattern), key=age_order)]

    @property
    def _replaced_dir(self) -> Path:
        return self.path / _REPORTS_DIR / _REPLACED_DIR

    @property
    def settings_path(self) -> Path:
        return self.path / SETTINGS_FILE

    @property
    def lessons_path(self) -> Path:
        return self.path / LESSONS_FILE

    @property
    def public_names_path(self) -> Path:
        return self.path / "public-names.toml"

    @property
    def waiting_dir(self) -> Path:
        """Returns the folder for an opening list that cannot be read until it has been taught."""
        return self.kept_dir / "waiting"

    @property
    def kept_dir(self) -> Path:
        return self.path / _KEPT_DIR

    @property
    def public_dir(self) -> Path:
        return self.path / _PUBLIC_DIR

    @property
    def cache_dir(self) -> Path:
        return self.path / ".cache"

    def register_paths(self) -> list[Path]:
        """Returns the files that are named like a register, in capitals or not, as on Windows."""
        return sorted(
            path
            for path in self.path.glob("*")
            if path.name.lower() in REGISTER_FILES and path.is_file()
        )

    def loose_files(self) -> list[Path]:
        """Returns whatever lies beside the month folders and may be a list."""
        reserved_names = {_REPORTS_DIR, _KEPT_DIR, _PUBLIC_DIR, *map(report_name, self.months())}
        return [
            path
            for path in sorted(self.path.iterdir())
            if path.name not in reserved_names
            and not _month_of_folder(path)
            and not is_hidden(path)
            and path.suffix.lower() not in _NON_LIST_SUFFIXES
        ]

    def publish(
        self, new_reports: dict[Month, Path], contents_by_path: dict[Path, bytes]
    ) -> Path | None:
        """Puts all these reports and other files in place, or none of them.

        Returns the folder that keeps the replaced reports, or None if none was replaced.
        """
        sources_by_target = {self.report_path(period): path for period, path in new_reports.items()}
        old_reports = [target for target in sources_by_target if target.exists()]
        backup_dir = next_numbered_dir(self._replaced_dir)
        with StagedOutput() as output:
            for target, content in contents_by_path.items():
                output.stage_file(target).write_bytes(content)
            for old_report in old_reports:
                shutil.copyfile(old_report, output.stage_file(backup_dir / old_report.name))
            for target, source in sources_by_target.items():
                shutil.copyfile(source, output.stage_file(target))
        return backup_dir if old_reports else None

    def withdraw(self, period: Month) -> Path:
        """Moves a month's report, its record and its replaced versions aside.

        Returns the report's new path.
        """
        target_dir = next_numbered_dir(self.path / _REPORTS_DIR / _WITHDRAWN_DIR)
        report = self.report_path(period)
        # If Excel has the report open, this fails before anything has moved.
        report.open("rb+").close()
        target_dir.mkdir(parents=True)
        withdrawn_report = report.rename(target_dir / report.name)
        record = self.record_path(period)
        if record.exists():
            record.rename(target_dir / record.name)
        for old_report in self._replaced_dir.glob(f"*/{report.name}"):
            correction_number = old_report.parent.name
            new_name = f"{report.stem} (replaced {correction_number}){report.suffix}"
            old_report.rename(target_dir / new_name)
        return withdrawn_report

    def next_corrections_path(self, period: Month) -> Path:
        """Returns a new path for the decisions by which a later submission corrects this month."""
        paths = (self.month_dir(period) / f"corrections-{number}.csv" for number in count(1))
        return next(path for path in paths if not path.exists())
