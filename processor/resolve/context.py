"""What every step is given once the period is known."""

from dataclasses import dataclass

from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Problems
from processor.resolve.decisions import Decisions
from processor.rules.editions import Rules


@dataclass(frozen=True)
class MonthContext:
    period: Month
    options: Options
    rules: Rules
    decisions: Decisions
    problems: Problems

    def floor(self, kind: str) -> int:
        return self.rules.of_list(kind, self.period).floor.rating
