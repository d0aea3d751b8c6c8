"""A federation's folder: the opening list, a folder for each month's events, and the reports."""

import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from processor.archive.decisions import write_decisions
from processor.loaders.containers.discovery import is_hidden
from processor.model.decisions import Decision
from processor.model.months import Month
from processor.model.places import Where
from processor.model.problems import refusal
from processor.writers.atomic import Output

_REPORTS, _REPLACED = "reports", "replaced"


def report_name(period: Month) -> str:
    return f"ratings-{period}.xlsx"


@dataclass(frozen=True)
class FederationFolder:
    path: Path

    def months(self, start: Month | None = None) -> list[Month]:
        """Raises Refusal unless they follow one another, and `start` is one of them."""
        where = Where(str(self.path))
        if not self.path.is_dir():
            raise refusal("not-found", where)
        months = sorted(month for path in self.path.iterdir() if path.is_dir() and (month := Month.parse(path.name)))
        if not months or (start and start not in months):
            raise refusal("no-month-folders", where, month=start or "2026-01")
        if missing := [Month(month) for month in range(months[0], months[-1]) if month not in months]:
            raise refusal("month-missing", where, months=missing)
        return months

    def events(self, period: Month) -> Path:
        return self.path / str(period)

    def report(self, period: Month) -> Path:
        """Where the officer keeps a month's report, or else where it is to go."""
        paths = [place / report_name(period) for place in (self.path / _REPORTS, self.path, self.events(period))]
        return next((path for path in paths if path.exists()), paths[0])

    def reports(self) -> dict[Month, Path]:
        """The published ones, oldest first."""
        found = (path for place in ("", "*/") for path in self.path.glob(f"{place}ratings-*.xlsx"))
        months = sorted({month for path in found if (month := Month.parse(path.stem.removeprefix("ratings-")))})
        return {month: self.report(month) for month in months if self.report(month).exists()}

    @property
    def rules(self) -> Path | None:
        return path if (path := self.path / "rules.toml").is_file() else None

    def loose_files(self) -> list[Path]:
        """What lies beside the month folders, and may be a list."""
        ours = {_REPORTS, *map(report_name, self.months())}
        return [
            path
            for path in sorted(self.path.iterdir())
            if path.name not in ours
            and not (path.is_dir() and Month.parse(path.name))
            and not is_hidden(path)
            and path.suffix.lower() not in (".md", ".toml")
        ]

    def publish(self, fresh: dict[Month, Path], amended: dict[Month, list[Decision]]) -> Path | None:
        """Puts all these reports and decisions in place, or none. Gives the folder that keeps the reports replaced."""
        targets = {self.report(period): path for period, path in fresh.items()}
        replaced = [target for target in targets if target.exists()]
        kept = next(path for n in count(1) if not (path := self.path / _REPORTS / _REPLACED / str(n)).exists())
        with Output() as output:
            for target in replaced:
                shutil.copyfile(target, output.file(kept / target.name))
            for target, path in targets.items():
                shutil.copyfile(path, output.file(target))
            for period, decisions in amended.items():
                names = (self.events(period) / f"corrections-{number}.csv" for number in count(1))
                write_decisions(decisions, output.file(next(path for path in names if not path.exists())))
        return kept if replaced else None
