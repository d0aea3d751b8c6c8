"""Where things are in a federation's folder. docs/folder.md shows it."""

import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from processor.loaders.containers.discovery import is_hidden
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import refusal
from processor.writers.atomic import StagedOutput

SETTINGS_FILE, RULES_FILE, ANSWERS_FILE = "federation.toml", "rules.toml", "answers.csv"
REGISTER_FILES = ("players.csv", "players.xlsx")
_REPORTS, _REPLACED, _KEPT, _PUBLIC = "reports", "replaced", "kept", "public"
_RECORDS = "records"
_WITHDRAWN = "withdrawn"
_NEVER_LISTS = (".md", ".toml", ".png", ".jpg", ".jpeg")


def report_name(period: Month) -> str:
    return f"ratings-{period}.xlsx"


def month_in_name(name: str) -> Month | None:
    """Returns the month that an opening list's name begins with."""
    return Month.parse(name[: len("2026-01")])


def _month_folder(path: Path) -> Month | None:
    month = Month.parse(path.name)
    return month if month and str(month) == path.name and path.is_dir() else None


def _first_free(parent: Path) -> Path:
    return next(path for number in count(1) if not (path := parent / str(number)).exists())


@dataclass(frozen=True)
class FederationFolder:
    path: Path

    def months_with_folders(self) -> list[Month]:
        if not self.path.is_dir():
            raise refusal("not-found", Location(str(self.path)))
        return sorted(filter(None, map(_month_folder, self.path.iterdir())))

    def months(self) -> list[Month]:
        """Returns every month from the first folder or report to the last.

        A report up to the opening list's month is from before this folder's time.
        """
        folders = self.months_with_folders()
        reports = self._reports_in(_REPORTS)
        if earlier := [month for month in reports if not folders or month < folders[0]]:
            named = (
                month_in_name(path.name.removeprefix("ratings-")) for path in self.path.glob("*.*")
            )
            opening = max((month for month in named if month and month <= max(earlier)), default=0)
            reports = [month for month in reports if month > opening]
        known = [*folders, *reports]
        return list(map(Month, range(min(known), max(known) + 1))) if known else []

    def published_months(self) -> list[Month]:
        return [month for month in self.months() if self.report_path(month).exists()]

    def record_path(self, period: Month) -> Path:
        return self.path / _REPORTS / _RECORDS / f"{period}.json"

    def month_dir(self, period: Month) -> Path:
        return self.path / str(period)

    def report_path(self, period: Month) -> Path:
        """Where the officer keeps a month's report, or else where it is to go."""
        paths = [
            place / report_name(period)
            for place in (self.path / _REPORTS, self.path, self.month_dir(period))
        ]
        return next((path for path in paths if path.exists()), paths[0])

    def _reports_in(self, pattern: str) -> list[Month]:
        found = self.path.glob(f"{pattern}/ratings-*.xlsx")
        return [
            month for path in found if (month := Month.parse(path.stem.removeprefix("ratings-")))
        ]

    def report_paths(self) -> dict[Month, Path]:
        """The published ones, oldest first."""
        months = sorted({*self._reports_in("."), *self._reports_in("*")})
        return {
            month: self.report_path(month) for month in months if self.report_path(month).exists()
        }

    def replaced_reports(self) -> dict[int, dict[Month, tuple[Path, Path]]]:
        """For each correction, by its number: the reports that it replaced, and what took their places."""
        folders = (
            path for path in (self.path / _REPORTS / _REPLACED).glob("*") if path.name.isdecimal()
        )
        found, following = {}, self.report_paths()
        for number in sorted((int(path.name) for path in folders), reverse=True):
            place = f"{_REPORTS}/{_REPLACED}/{number}"
            old = {
                month: self.path / place / report_name(month) for month in self._reports_in(place)
            }
            found[number] = {
                month: (path, following[month]) for month, path in old.items() if month in following
            }
            following |= old
        return found

    @property
    def settings_path(self) -> Path:
        return self.path / SETTINGS_FILE

    @property
    def kept_dir(self) -> Path:
        return self.path / _KEPT

    @property
    def public_dir(self) -> Path:
        return self.path / _PUBLIC

    @property
    def cache_dir(self) -> Path:
        return self.path / ".cache"

    def register_paths(self) -> list[Path]:
        """In capitals or not, as on Windows."""
        return sorted(
            path
            for path in self.path.glob("*")
            if path.name.lower() in REGISTER_FILES and path.is_file()
        )

    def loose_files(self) -> list[Path]:
        """What lies beside the month folders, and may be a list."""
        ours = {_REPORTS, _KEPT, _PUBLIC, *map(report_name, self.months())}
        return [
            path
            for path in sorted(self.path.iterdir())
            if path.name not in ours
            and not _month_folder(path)
            and not is_hidden(path)
            and path.suffix.lower() not in _NEVER_LISTS
        ]

    def publish(self, fresh: dict[Month, Path], files: dict[Path, bytes]) -> Path | None:
        """Puts all these reports and files in place, or none. Gives the folder that keeps the reports replaced."""
        targets = {self.report_path(period): path for period, path in fresh.items()}
        replaced = [target for target in targets if target.exists()]
        kept = _first_free(self.path / _REPORTS / _REPLACED)
        with StagedOutput() as output:
            for target, content in files.items():
                output.stage_file(target).write_bytes(content)
            for target in replaced:
                shutil.copyfile(target, output.stage_file(kept / target.name))
            for target, path in targets.items():
                shutil.copyfile(path, output.stage_file(target))
        return kept if replaced else None

    def withdraw(self, period: Month) -> Path:
        """Moves a month's report, its record and its replaced versions aside. Returns the report's new path."""
        place = _first_free(self.path / _REPORTS / _WITHDRAWN)
        report = self.report_path(period)
        report.open("rb+").close()  # fails before anything has moved, if Excel has it open
        place.mkdir(parents=True)
        kept = report.rename(place / report.name)
        if self.record_path(period).exists():
            self.record_path(period).rename(place / self.record_path(period).name)
        for replaced in (self.path / _REPORTS / _REPLACED).glob(f"*/{report.name}"):
            replaced.rename(
                place / f"{report.stem} (replaced {replaced.parent.name}){report.suffix}"
            )
        return kept

    def next_corrections_path(self, period: Month) -> Path:
        """A new file for the decisions by which a later sending corrects this month."""
        paths = (self.month_dir(period) / f"corrections-{number}.csv" for number in count(1))
        return next(path for path in paths if not path.exists())
